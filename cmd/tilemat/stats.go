package main

import (
	"context"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

var statNames = []string{"count", "mean", "std", "min", "max"}

func newStatsCommand() *cobra.Command {
	j := newJob("stats A", "Give each column's count, mean, standard deviation, minimum and maximum",
		"The result has those five rows. NaN is skipped, and the deviation divides by n - 1.")
	j.cmd.Example = "  tilemat stats survey.csv"
	j.computeType = atLeastFloat32
	j.cmd.RunE = j.onTables(statsWorkload, stats)
	return j.cmd
}

func stats(ctx context.Context, dev *core.Device, in []*table.Table) (*table.Table, error) {
	a := in[0]
	if a.Type.IsComplex() {
		return nil, fmt.Errorf("stats needs real numbers: %v values have no minimum or maximum", a.Type)
	}
	if columns := a.Members() * a.Cols; columns > driver.MaxElements/len(statNames) {
		return nil, fmt.Errorf("stats of %d columns would be too large: a matrix holds at most %d elements", columns, driver.MaxElements)
	}
	resultType := a.Type
	if a.Rows > 1<<24 { // past which float32 cannot count
		resultType = driver.Float64
	}
	values, err := table.Array{Rows: len(statNames), Cols: a.Cols, IsBatch: a.IsBatch, Count: a.Count}.Zeros(resultType)
	if err != nil {
		return nil, err
	}
	result := &table.Table{Array: values, Header: a.Header, RowNames: statNames}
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
	for i, row := range []*core.Matrix{count, m.Mean(axis, options), m.Std(axis, options), m.Min(axis, options), m.Max(axis, options)} {
		values, err := download(ctx, row)
		if err != nil {
			return nil, err
		}
		for k := range values.Len() {
			member, j := k/a.Cols, k%a.Cols
			result.Set((member*result.Rows+i)*a.Cols+j, values.At(k))
		}
	}
	return result, nil
}
