package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/hostmem"
	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/sparse"
)

// A sparseMode is how a command works if one of its files is used as a sparse matrix.
type sparseMode struct {
	// files is how many of the first files may be that one.
	files int
	// denseCopies is how many matrices of its size the dense method keeps.
	denseCopies int64
	// possible, if set, reports whether the other flags allow the mode.
	possible func() bool
	// pays reports whether the mode is far faster for a matrix that is large and nearly empty.
	pays     func(in []*table.Table) bool
	estimate estimator
	compute  func(ctx context.Context, dev *core.Device, in []*table.Table) (*core.Matrix, error)

	// asked is the flag --sparse.
	asked bool
	// nearlyEmpty is set if the first file is such a matrix, and was read dense.
	nearlyEmpty bool
	// tooLarge is set if the last coordinate file is past the limits on a dense matrix.
	tooLarge bool
}

func (j *job) addSparseMode(mode sparseMode) {
	j.sparse = &mode
	j.cmd.Flags().BoolVar(&mode.asked, "sparse", false, "use the matrix as a sparse one (default: only a coordinate file that would not fit dense)")
}

func (m *sparseMode) computeTable(ctx context.Context, dev *core.Device, in []*table.Table) (*table.Table, error) {
	result, err := m.compute(ctx, dev, in)
	if err != nil {
		return nil, err
	}
	return download(ctx, result)
}

func isSparse(t *table.Table) bool { return t.Entries != nil }

// chooser returns the function that tells the reader whether to keep the next file sparse, given
// those before it. It is nil where that is out of the question, as for a command without a mode.
func (m *sparseMode) chooser(before []*table.Table, o *table.Options) func(rows, cols, entries int64) bool {
	if m == nil || len(before) >= m.files || slices.ContainsFunc(before, isSparse) || m.possible != nil && !m.possible() {
		return nil
	}
	return func(rows, cols, entries int64) bool {
		// The reader adds up entries in double precision, whatever the type.
		elements := float64(rows) * float64(cols)
		bytes, memory := elements*float64(max(o.TypeOr(driver.Float64).Size(), driver.Float64.Size())), hostmem.Limit()
		m.tooLarge = bytes > float64(o.Limit()) || elements > driver.MaxElements
		if m.asked || m.tooLarge || memory > 0 && bytes > float64(memory/m.denseCopies) {
			return true
		}
		const leastSide, mostFilled = 2000, 0.01
		m.nearlyEmpty = m.nearlyEmpty || len(before) == 0 && min(rows, cols) >= leastSide && float64(entries) <= mostFilled*elements
		return false
	}
}

// settleSparse applies --sparse to the first file if no coordinate file has taken it, and says
// which one is sparse, or should be.
func (j *job) settleSparse(args []string, in []*table.Table) (err error) {
	m := j.sparse
	if m == nil {
		return nil
	}
	if m.asked && !slices.ContainsFunc(in, isSparse) {
		if in[0], err = in[0].Sparse(); err != nil {
			return err
		}
	}
	switch i := slices.IndexFunc(in, isSparse); {
	case i >= 0 && slices.ContainsFunc(in[i+1:], isSparse) && m.tooLarge:
		return fmt.Errorf("%s: %d×%d would not fit dense, and only one of the two matrices can be sparse", displayName(args[i]), in[i].Rows, in[i].Cols)
	case i >= 0 && !m.asked: // even with --quiet, as the result may be less exact
		say(j.cmd, "%s: %d×%d would not fit dense, so it is used as a sparse matrix", displayName(args[i]), in[i].Rows, in[i].Cols)
	case i >= 0:
		j.note("%s: used as a sparse matrix", displayName(args[i]))
	case m.nearlyEmpty && m.pays(in):
		j.note("%s: nearly all its elements are 0, so --sparse should be far faster", displayName(args[0]))
	}
	return nil
}

// note is say for what --quiet leaves out.
func (j *job) note(format string, args ...any) {
	if !j.input.quiet {
		say(j.cmd, format, args...)
	}
}

// convertEntries is Array.As for a sparse table, in place.
func convertEntries(t *table.Table, to driver.DType) error {
	values, err := t.EntryValues().As(to)
	t.Type, t.Entries.Values = to, values.Data
	return err
}

func uploadSparse(dev *core.Device, t *table.Table) *sparse.Matrix {
	return sparse.FromTriplets(dev, t.Type, t.Rows, t.Cols, t.Entries.Row, t.Entries.Col, t.Entries.Values)
}

// uploadDense is upload for a file that may also be the sparse operand.
func uploadDense(dev *core.Device, t *table.Table) *core.Matrix {
	if isSparse(t) {
		return uploadSparse(dev, t).ToDense()
	}
	return upload(dev, t.Array)
}

// fewColumns reports whether the second file is narrow enough for a sparse method to pay.
func fewColumns(in []*table.Table) bool { return !in[1].IsBatch && in[1].Cols <= in[0].Rows/100 }
