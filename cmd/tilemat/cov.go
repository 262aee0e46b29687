package main

import (
	"context"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

func newCovCommand() *cobra.Command {
	return newColumnPairsCommand("cov", "Give the covariance of each two columns, over n - 1", (*core.Matrix).Cov)
}

func newCorrCommand() *cobra.Command {
	return newColumnPairsCommand("corr", "Give the correlation coefficient of each two columns", (*core.Matrix).Corr)
}

// newColumnPairsCommand returns a command whose result has a row and a column for each column of its file.
func newColumnPairsCommand(name, short string, compute func(*core.Matrix) *core.Matrix) *cobra.Command {
	j := newJob(name+" A", short, "A row with a missing value is left out, and a warning counts such rows. A column with no\n"+
		"value at all gives NaN, and leaves out no row.")
	j.cmd.Example = "  tilemat " + name + " survey.csv"
	j.computeType = atLeastFloat32
	j.cmd.RunE = j.onTables(covarianceWorkload, func(ctx context.Context, dev *core.Device, in []*table.Table) (*table.Table, error) {
		result, err := ofCompleteRows(j.cmd, in[0].Array, func(a table.Array) (*table.Table, error) {
			return download(ctx, compute(upload(dev, a)))
		})
		if err != nil {
			return nil, err
		}
		result.Header, result.RowNames = in[0].Header, in[0].Header
		return result, nil
	})
	return j.cmd
}

// ofCompleteRows applies compute to the complete rows of each member of a, and warns of the others.
func ofCompleteRows(cmd *cobra.Command, a table.Array, compute func(table.Array) (*table.Table, error)) (*table.Table, error) {
	result, err := compute(a)
	if err != nil {
		return nil, err
	}
	dropped := 0
	var incomplete []int
	for member := range a.Members() {
		if !hasNaNOnDiagonal(result.Array, member) { // which any missing value would have put there
			continue
		}
		rows, err := completeRows(a, member)
		if err != nil {
			return nil, err
		}
		if rows.Rows == a.Rows {
			continue
		}
		dropped, incomplete = dropped+a.Rows-rows.Rows, append(incomplete, member)
		part, err := compute(rows)
		if err != nil {
			return nil, err
		}
		copy(result.Data[member*len(part.Data):], part.Data)
	}
	if dropped > 0 {
		where := ""
		if a.IsBatch {
			where = fmt.Sprintf(" (in %s)", listMembers(incomplete))
		}
		say(cmd, "warning: left out %d of %d rows for their missing values%s", dropped, a.Members()*a.Rows, where)
	}
	return result, nil
}

func hasNaNOnDiagonal(square table.Array, member int) bool {
	for i := range square.Rows {
		if isMissing(square.At((member*square.Rows+i)*square.Cols + i)) {
			return true
		}
	}
	return false
}

func isMissing(v complex128) bool { return math.IsNaN(real(v)) || math.IsNaN(imag(v)) }

// completeRows returns the rows of a member that have a value in every column that has any.
func completeRows(a table.Array, member int) (table.Array, error) {
	first := member * a.Rows
	hasValues := make([]bool, a.Cols)
	for k := range a.Rows * a.Cols {
		hasValues[k%a.Cols] = hasValues[k%a.Cols] || !isMissing(a.At(first*a.Cols+k))
	}
	kept, err := table.NewArray(a.Type, a.Rows, a.Cols)
	if err != nil {
		return kept, err
	}
	kept.Rows = 0
	rowBytes := a.Cols * a.Type.Size()
	for i := first; i < first+a.Rows; i++ {
		complete := true
		for j, counts := range hasValues {
			if counts && isMissing(a.At(i*a.Cols+j)) {
				complete = false
			}
		}
		if complete {
			copy(kept.Data[kept.Rows*rowBytes:], a.Data[i*rowBytes:][:rowBytes])
			kept.Rows++
		}
	}
	kept.Data = kept.Data[:kept.Rows*rowBytes]
	return kept, nil
}
