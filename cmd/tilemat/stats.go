package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

var statNames = []string{"count", "mean", "std", "min", "max"}

func newStatsCommand() *cobra.Command {
	j := newJob("stats A", "Give each column's count, mean, standard deviation, minimum and maximum",
		"The result has those five rows, and then one for each quantile. NaN is skipped, and the\n"+
			"deviation divides by n - 1.")
	j.cmd.Example = "  tilemat stats survey.csv\n  tilemat stats survey.csv --quantiles 0.25,0.5,0.75"
	var quantiles quantileList
	j.cmd.Flags().Var(&quantiles, "quantiles", "add a row for each of a `LIST` of quantiles from 0 to 1, such as 0.25,0.5,0.75")
	j.computeType = atLeastFloat32
	j.cmd.RunE = j.onTables(statsWorkload, func(ctx context.Context, dev *core.Device, in []*table.Table) (*table.Table, error) {
		return stats(ctx, dev, in[0], quantiles)
	})
	return j.cmd
}

// quantileList is the value of --quantiles.
type quantileList []float64

func (*quantileList) Type() string { return "list" }

func (l *quantileList) String() string { return strings.Join(l.names(), ",") }

func (l *quantileList) Set(text string) error {
	for field := range strings.SplitSeq(text, ",") {
		q, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		if err != nil || !(q >= 0 && q <= 1) {
			return fmt.Errorf("%q is not a number from 0 to 1: the median is 0.5", field)
		}
		*l = append(*l, q)
	}
	return nil
}

// names returns the quantiles as percentages, without the digits that multiplying by 100 adds.
func (l *quantileList) names() (names []string) {
	for _, q := range *l {
		names = append(names, strconv.FormatFloat(100*q, 'g', 14, 64)+"%")
	}
	return names
}

func stats(ctx context.Context, dev *core.Device, a *table.Table, quantiles quantileList) (*table.Table, error) {
	names := slices.Concat(statNames, quantiles.names())
	if a.Type.IsComplex() {
		return nil, fmt.Errorf("stats needs real numbers: %v values have no minimum or maximum", a.Type)
	}
	if columns := a.Members() * a.Cols; columns > driver.MaxElements/len(names) {
		return nil, fmt.Errorf("stats of %d columns would be too large: a matrix holds at most %d elements", columns, driver.MaxElements)
	}
	resultType := a.Type
	if a.Rows > 1<<24 { // past which float32 cannot count
		resultType = driver.Float64
	}
	values, err := table.Array{Rows: len(names), Cols: a.Cols, IsBatch: a.IsBatch, Count: a.Count}.Zeros(resultType)
	if err != nil {
		return nil, err
	}
	result := &table.Table{Array: values, Header: a.Header, RowNames: names}
	if a.Rows == 0 {
		for i := range result.Len() {
			if isCount := i/a.Cols%result.Rows == 0; !isCount {
				result.Set(i, complex(math.NaN(), 0))
			}
		}
		return result, nil
	}

	const axis = driver.PerColumn
	m, options := upload(dev, a.Array), core.ReduceOptions{SkipNaN: true, DDOF: 1}
	count := m.CountEqual(m, axis, options) // NaN alone differs from itself
	parts := []*core.Matrix{count, m.Mean(axis, options), m.Std(axis, options), m.Min(axis, options), m.Max(axis, options)}
	if len(quantiles) > 0 {
		parts = append(parts, m.Quantiles(quantiles, axis, options))
	}
	for firstRow, part := range parts { // each has one row, but for the last
		values, err := download(ctx, part)
		if err != nil {
			return nil, err
		}
		for k, each := 0, values.Rows*a.Cols; k < values.Len(); k++ {
			result.Set((k/each*result.Rows+firstRow)*a.Cols+k%each, values.At(k))
		}
	}
	return result, nil
}
