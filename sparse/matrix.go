package sparse

import (
	"context"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/sparse"
)

// Number is an element type that a sparse matrix can have.
type Number interface {
	float32 | float64 | complex64 | complex128
}

// Matrix is a handle on a sparse matrix on a device, or on the error that took its place.
// Its entries are the elements that are stored. An entry may be 0. The other elements are
// absent, not 0, so a product never multiplies them by NaN or an infinity.
type Matrix[T Number] struct {
	scoped
	m *sparse.Matrix
}

// scoped lets [tilemat.Scope.Keep] take a Matrix.
type scoped = tilemat.AnyMatrix

func typed[T Number](m *sparse.Matrix) *Matrix[T] { return &Matrix[T]{dense[T](m.Handle()), m} }

func dense[T Number](m *core.Matrix) *tilemat.Matrix[T] { return (*tilemat.Matrix[T])(m) }

func (a *Matrix[T]) untyped() *sparse.Matrix {
	if a == nil {
		return nil
	}
	return a.m
}

// Shape returns the counts of rows and columns, which are 0 if a carries an error.
func (a *Matrix[T]) Shape() (rows, cols int) { return a.untyped().Shape() }

// Rows returns the count of rows.
func (a *Matrix[T]) Rows() int {
	rows, _ := a.Shape()
	return rows
}

// Cols returns the count of columns.
func (a *Matrix[T]) Cols() int {
	_, cols := a.Shape()
	return cols
}

// Entries returns the count of stored elements.
func (a *Matrix[T]) Entries() int { return a.untyped().Entries() }

// Device returns the device that a is on.
func (a *Matrix[T]) Device() *tilemat.Device { return (*tilemat.Device)(a.untyped().Handle().Device()) }

// Err returns the error that a carries, or that any use of it would give.
func (a *Matrix[T]) Err() error { return a.untyped().Handle().Err() }

// Free drops this handle, and using it is then an error. A second Free does nothing.
func (a *Matrix[T]) Free() { a.untyped().Handle().Free() }

// In returns a second handle on a that belongs to s, as will all that is made from it.
func (a *Matrix[T]) In(s *tilemat.Scope) *Matrix[T] {
	return typed[T](a.untyped().In((*core.Scope)(s)))
}

// String gives the shape, the type, the count of entries and the device.
func (a *Matrix[T]) String() string { return a.untyped().String() }

// MatMul returns the product a·b, for a dense matrix or a batch b.
func (a *Matrix[T]) MatMul(b *tilemat.Matrix[T]) *tilemat.Matrix[T] {
	return dense[T](a.untyped().MatMul((*core.Matrix)(b)))
}

// T returns the transpose. It is a copy, whose entries the host has to sort, so make it once.
func (a *Matrix[T]) T() *Matrix[T] { return typed[T](a.untyped().T()) }

// H returns the conjugate transpose, as a copy.
func (a *Matrix[T]) H() *Matrix[T] { return typed[T](a.untyped().H()) }

// Add returns a + b, which has an entry wherever either has one.
func (a *Matrix[T]) Add(b *Matrix[T]) *Matrix[T] { return typed[T](a.untyped().Add(b.untyped())) }

// Scale returns a with each entry multiplied by s.
func (a *Matrix[T]) Scale(s T) *Matrix[T] { return typed[T](a.untyped().Scale(core.Widen(s))) }

// ScaleRows returns a with row i multiplied by element i of factors, which is a column or a row.
func (a *Matrix[T]) ScaleRows(factors *tilemat.Matrix[T]) *Matrix[T] {
	return typed[T](a.untyped().ScaleRows((*core.Matrix)(factors)))
}

// ScaleCols returns a with column j multiplied by element j of factors, which is a column or a row.
func (a *Matrix[T]) ScaleCols(factors *tilemat.Matrix[T]) *Matrix[T] {
	return typed[T](a.untyped().ScaleCols((*core.Matrix)(factors)))
}

// Diagonal returns the main diagonal as a dense column.
func (a *Matrix[T]) Diagonal() *tilemat.Matrix[T] { return dense[T](a.untyped().Diagonal()) }

// Sum returns the sums along an axis, as a dense 1×1 matrix, column or row.
func (a *Matrix[T]) Sum(axis tilemat.Axis, _ ...Option) *tilemat.Matrix[T] {
	return dense[T](a.untyped().Sum(driver.Axis(axis)))
}

// ToDense returns a dense matrix with the same elements.
func (a *Matrix[T]) ToDense() *tilemat.Matrix[T] { return dense[T](a.untyped().ToDense()) }

// Triplets waits for a, and returns the row, the column and the value of each entry, by rows
// and within a row by columns.
func (a *Matrix[T]) Triplets(ctx context.Context, _ ...Option) (i, j []int, values []T, err error) {
	rows, cols, err := a.untyped().Indices()
	if err == nil {
		values, err = dense[T](a.untyped().Handle()).Data(ctx)
	}
	if err != nil {
		return nil, nil, nil, err
	}
	return widen(rows), widen(cols), values, nil
}

func widen(indices []int32) []int {
	wide := make([]int, len(indices))
	for k, index := range indices {
		wide[k] = int(index)
	}
	return wide
}
