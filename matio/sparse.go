package matio

import (
	"cmp"
	"context"
	"io"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/matfile"
	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/sparse"
)

// LoadSparse reads the file at path into a sparse matrix at p. A Matrix Market file of
// coordinates takes time and memory in proportion to its entries and rows. Any other
// is read as [Load] reads it, and gives its elements that are not 0.
func LoadSparse[T sparse.Number](ctx context.Context, p tilemat.Place, path string, opts ...ReadOption) (*sparse.Matrix[T], error) {
	return readSparse[T](ctx, p, opts, fileParser(ctx, path))
}

// ReadSparse is [LoadSparse] for a reader.
func ReadSparse[T sparse.Number](ctx context.Context, p tilemat.Place, r io.Reader, opts ...ReadOption) (*sparse.Matrix[T], error) {
	return readSparse[T](ctx, p, opts, streamParser(ctx, r))
}

// readSparse returns a matrix that carries any error, as well as the error.
func readSparse[T sparse.Number](ctx context.Context, p tilemat.Place, opts []ReadOption, parse parser) (*sparse.Matrix[T], error) {
	probe, t := readTable[T](ctx, p, opts, func(o *table.Options) (*table.Table, error) {
		o.Sparse = func(_, _, _ int64) bool { return true }
		t, err := parse(o)
		if err != nil {
			return nil, err
		}
		return t.Sparse()
	})
	defer probe.Free()
	if t == nil {
		failed, _ := sparse.FromDense(ctx, (*tilemat.Matrix[T])(probe))
		return failed, probe.Err()
	}
	values := make([]T, len(t.Entries.Row))
	copy(core.Bytes(values), t.Entries.Values)
	a := sparse.FromTriplets(p, t.Rows, t.Cols, convertIndices[int](t.Entries.Row), convertIndices[int](t.Entries.Col), values)
	return a, a.Err()
}

func convertIndices[To, From int | int32](indices []From) []To {
	converted := make([]To, len(indices))
	for k, index := range indices {
		converted[k] = To(index)
	}
	return converted
}

// SaveSparse waits for a and writes its entries as Matrix Market coordinates, to a path
// that ends in .mtx or .mtx.gz. If it fails, any old file stays whole.
func SaveSparse[T sparse.Number](ctx context.Context, path string, a *sparse.Matrix[T], opts ...WriteOption) error {
	c := configureWrite(opts)
	return c.save(ctx, path, func() error { return fetchSparse(ctx, &c.table, a) })
}

// WriteSparse waits for a and writes its entries to w as Matrix Market coordinates.
func WriteSparse[T sparse.Number](ctx context.Context, w io.Writer, a *sparse.Matrix[T], opts ...WriteOption) error {
	if w == nil {
		return errNil("writer")
	}
	c := configureWrite(opts)
	if err := fetchSparse(ctx, &c.table, a); err != nil {
		return err
	}
	return matfile.Write(ctx, w, &c.table, cmp.Or(c.format, matfile.MTX), "")
}

func fetchSparse[T sparse.Number](ctx context.Context, t *table.Table, a *sparse.Matrix[T]) error {
	i, j, values, err := a.Triplets(ctx)
	t.Array = table.Array{Type: core.TypeOf[T](), Rows: a.Rows(), Cols: a.Cols()}
	t.Entries = &table.Entries{Row: convertIndices[int32](i), Col: convertIndices[int32](j), Values: core.Bytes(values)}
	return err
}
