package gonumblas

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// FromDense returns a copy of a at p, which is a device or a scope. Beside a
// [mat.Dense], a may be any of gonum's real matrices.
func FromDense(p tilemat.Place, a mat.Matrix, opts ...tilemat.MatrixOption) *tilemat.Matrix[float64] {
	if dense, ok := a.(*mat.Dense); a == nil || ok && dense == nil {
		return failed[float64]("FromDense")
	}
	rows, cols := a.Dims()
	if raw, ok := a.(mat.RawMatrixer); ok && raw.RawMatrix().Stride == cols {
		return tilemat.FromSlice(p, rows, cols, raw.RawMatrix().Data[:rows*cols], opts...)
	}
	return tilemat.Generate(p, rows, cols, a.At, opts...)
}

// FromCDense is [FromDense] for complex matrices.
func FromCDense(p tilemat.Place, a mat.CMatrix, opts ...tilemat.MatrixOption) *tilemat.Matrix[complex128] {
	if dense, ok := a.(*mat.CDense); a == nil || ok && dense == nil {
		return failed[complex128]("FromCDense")
	}
	rows, cols := a.Dims()
	return tilemat.Generate(p, rows, cols, a.At, opts...)
}

func failed[T tilemat.Element](name string) *tilemat.Matrix[T] {
	err := driver.Errorf(tilemat.ErrArgument, "gonumblas.%s: the matrix is nil", name)
	return (*tilemat.Matrix[T])(core.Failed(nil, core.TypeOf[T](), err))
}

// ToDense waits for m and returns its values. As gonum has no shapes with one
// dimension of 0, any empty matrix gives the empty [mat.Dense].
func ToDense(ctx context.Context, m *tilemat.Matrix[float64]) (*mat.Dense, error) {
	return convert(ctx, m, mat.NewDense)
}

// ToCDense is [ToDense] for complex matrices.
func ToCDense(ctx context.Context, m *tilemat.Matrix[complex128]) (*mat.CDense, error) {
	return convert(ctx, m, mat.NewCDense)
}

func convert[T tilemat.Element, D any](ctx context.Context, m *tilemat.Matrix[T], build func(rows, cols int, data []T) *D) (*D, error) {
	data, err := m.Data(ctx)
	switch {
	case err != nil:
		return nil, err
	case len(data) == 0:
		return new(D), nil
	}
	return build(m.Rows(), m.Cols(), data), nil
}
