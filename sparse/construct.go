package sparse

import (
	"context"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/sparse"
)

// place returns p untyped, or for nil a place where every operation fails.
func place(p tilemat.Place) core.Place {
	if scope, ok := p.(*tilemat.Scope); ok {
		return (*core.Scope)(scope)
	}
	dev, _ := p.(*tilemat.Device)
	return (*core.Device)(dev)
}

// FromTriplets returns the rows×cols matrix that has values[k] in row i[k] and column j[k].
// They may come in any order, and repeats add up.
func FromTriplets[T Number](p tilemat.Place, rows, cols int, i, j []int, values []T, _ ...Option) *Matrix[T] {
	return typed[T](sparse.FromTriplets(place(p), core.TypeOf[T](), rows, cols, i, j, core.Bytes(values)))
}

// FromCSR returns a matrix from compressed rows: row i has values[k] in columns[k], for k from
// starts[i] up to starts[i+1]. A row's entries may come in any order, and repeats add up.
func FromCSR[T Number](p tilemat.Place, rows, cols int, starts, columns []int, values []T, _ ...Option) *Matrix[T] {
	return typed[T](sparse.FromCSR(place(p), core.TypeOf[T](), rows, cols, starts, columns, core.Bytes(values)))
}

// Diagonals returns the rows×cols matrix that has diagonals[k] at offsets[k] above the main
// diagonal, or below it if that is negative. Each is as long as its place, or has one value
// that is repeated.
func Diagonals[T Number](p tilemat.Place, rows, cols int, offsets []int, diagonals [][]T, _ ...Option) *Matrix[T] {
	bytes := make([][]byte, len(diagonals))
	for k, diagonal := range diagonals {
		bytes[k] = core.Bytes(diagonal)
	}
	return typed[T](sparse.Diagonals(place(p), core.TypeOf[T](), rows, cols, offsets, bytes))
}

// FromDense waits for m, and returns a sparse matrix of its elements that are not 0.
func FromDense[T Number](ctx context.Context, m *tilemat.Matrix[T], _ ...Option) (*Matrix[T], error) {
	a := typed[T](sparse.FromDense(ctx, (*core.Matrix)(m)))
	return a, a.Err()
}
