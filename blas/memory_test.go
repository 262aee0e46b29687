package blas_test

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/blas"
	"github.com/tilemat/tilemat/internal/core"
)

var nan = complex(math.NaN(), math.NaN())

func pick[E any](rng *rand.Rand, choices ...E) E { return choices[rng.IntN(len(choices))] }

// draw returns a value of T whose parts lie between −1 and 1.
func draw[T blas.Float](rng *rand.Rand) complex128 {
	return core.Widen(core.Narrow[T](complex(2*rng.Float64()-1, 2*rng.Float64()-1)))
}

// array is raw memory, full of NaN at first, and a way to view it.
type array[T blas.Float] struct {
	memory   []complex128
	position func(i, j int) int
	// conjugated is set if the view shows the conjugates of the memory.
	conjugated bool
	view       func(data *tilemat.Matrix[T]) *tilemat.Matrix[T]
}

func vectorArray[T blas.Float](rng *rand.Rand, n int) *array[T] {
	offset, inc, asRow := rng.IntN(4), pick(rng, 1, 1, 2, -1, -3), rng.IntN(3) == 0
	return &array[T]{
		memory: slices.Repeat([]complex128{nan}, offset+max(0, n-1)*max(inc, -inc)+1+rng.IntN(3)),
		position: func(i, _ int) int {
			if inc < 0 {
				return offset + (n-1-i)*-inc
			}
			return offset + i*inc
		},
		view: func(data *tilemat.Matrix[T]) *tilemat.Matrix[T] {
			if asRow {
				return blas.Vector(data, n, offset, inc).T()
			}
			return blas.Vector(data, n, offset, inc)
		},
	}
}

func matrixArray[T blas.Float](rng *rand.Rand, rows, cols int) *array[T] {
	layout, trans := pick(rng, blas.RowMajor, blas.ColMajor), pick(rng, blas.NoTrans, blas.Trans, blas.ConjTrans)
	byRows := (layout == blas.RowMajor) == (trans == blas.NoTrans)
	lines, width := rows, cols
	if !byRows {
		lines, width = cols, rows
	}
	offset, ld := rng.IntN(4), max(1, width)+rng.IntN(3)
	return &array[T]{
		memory:     slices.Repeat([]complex128{nan}, offset+max(0, lines-1)*ld+width+rng.IntN(3)),
		conjugated: trans == blas.ConjTrans,
		position: func(i, j int) int {
			if byRows {
				return offset + i*ld + j
			}
			return offset + j*ld + i
		},
		view: func(data *tilemat.Matrix[T]) *tilemat.Matrix[T] {
			if trans == blas.NoTrans {
				return blas.Op(trans, blas.General(layout, data, rows, cols, offset, ld))
			}
			return blas.Op(trans, blas.General(layout, data, cols, rows, offset, ld))
		},
	}
}

// bandArray holds a rows×cols matrix with kl diagonals below the main one and ku above.
func bandArray[T blas.Float](rng *rand.Rand, layout blas.Layout, rows, cols, kl, ku int) *array[T] {
	if layout == blas.RowMajor {
		a := matrixArray[T](rng, min(rows, cols+kl), kl+ku+1)
		inArray := a.position
		a.position = func(i, j int) int { return inArray(i, kl+j-i) }
		return a
	}
	a := matrixArray[T](rng, kl+ku+1, min(cols, rows+ku))
	inArray := a.position
	a.position = func(i, j int) int { return inArray(ku+i-j, j) }
	return a
}

func packedArray[T blas.Float](rng *rand.Rand, layout blas.Layout, uplo blas.Uplo, n int) *array[T] {
	a, places := vectorArray[T](rng, n*(n+1)/2), make([]int, n*n)
	next := 0
	for at := range places {
		i, j := at/n, at%n
		if layout == blas.ColMajor {
			i, j = j, i
		}
		if i == j || (i < j) == (uplo == blas.Upper) {
			places[i*n+j] = a.position(next, 0)
			next++
		}
	}
	a.position = func(i, j int) int { return places[i*n+j] }
	return a
}

func (a *array[T]) set(i, j int, v complex128) {
	if a.conjugated {
		v = cmplx.Conj(v)
	}
	a.memory[a.position(i, j)] = v
}

func (a *array[T]) upload(p tilemat.Place) *tilemat.Matrix[T] {
	return tilemat.Generate(p, 1, len(a.memory), func(_, j int) T { return core.Narrow[T](a.memory[j]) })
}
