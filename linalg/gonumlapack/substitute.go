package gonumlapack

import (
	"gonum.org/v1/gonum/blas"

	"github.com/tilemat/tilemat/internal/cpu/simd"
)

// A solve for a few columns reads each element of its triangle once, so it runs on the
// host, straight from the caller's slice. One thread solves with a block on the diagonal,
// and all share the rest of that block's rows.

const (
	// blockRows weighs the work of the one thread against the count of times that all meet.
	blockRows = 96
	// A task takes so many of a block's rows, or of its columns.
	taskRows, taskColumns = 4, 128
)

// factor is a triangle or its transpose.
type factor struct {
	matrix
	transposed bool
}

// adjointOf returns the factors of the transpose of a product.
func adjointOf(factors []factor) []factor {
	adjoint := make([]factor, len(factors))
	for i, f := range factors {
		adjoint[len(factors)-1-i] = factor{f.matrix, !f.transposed}
	}
	return adjoint
}

// substitute divides each vector, from the left, by the product of the factors.
func (im *Implementation) substitute(factors []factor, vectors ...[]float64) {
	for _, f := range factors {
		blocks := (f.rows + blockRows - 1) / blockRows
		for block := range blocks {
			if f.backwards() {
				block = blocks - 1 - block
			}
			lo, hi := block*blockRows, min((block+1)*blockRows, f.rows)
			if f.transposed {
				f.solveBlock(lo, hi, vectors)
				im.subtractFromRest(f, lo, hi, vectors)
			} else {
				im.subtractRest(f, lo, hi, vectors)
				f.solveBlock(lo, hi, vectors)
			}
		}
	}
}

// backwards reports that the last unknown is found first.
func (f factor) backwards() bool { return (f.uplo == blas.Upper) != f.transposed }

// beside returns the columns, within a range, in which the rows from lo up to hi reach past their block.
func (f factor) beside(lo, hi, first, end int) (int, int) {
	if f.uplo == blas.Upper {
		return hi, end
	}
	return first, lo
}

func (f factor) solveBlock(lo, hi int, vectors [][]float64) {
	for step := range hi - lo {
		i := lo + step
		if f.backwards() {
			i = hi - 1 - step
		}
		first, end := f.beside(i, i+1, lo, hi)
		row := f.data[i*f.stride:]
		for _, x := range vectors {
			if !f.transposed {
				x[i] -= simd.Dot(row[first:end], x[first:])
			}
			if !f.unit {
				x[i] /= row[i]
			}
			if f.transposed {
				simd.Axpy(-x[i], row[first:end], x[first:])
			}
		}
	}
}

// subtractRest takes the unknowns that have been found out of the equations from lo up to hi.
func (im *Implementation) subtractRest(f factor, lo, hi int, vectors [][]float64) {
	first, end := f.beside(lo, hi, 0, f.cols)
	if first == end {
		return
	}
	var sums [blockRows]float64
	work := float64(hi-lo) * float64(end-first) * substitutionWork
	im.router.CPU.Parallel((hi-lo+taskRows-1)/taskRows, work, func(task int) {
		top := lo + task*taskRows
		part := sums[top-lo : min(top+taskRows, hi)-lo]
		for _, x := range vectors {
			simd.DotLines(part, f.data[top*f.stride+first:], f.stride, x[first:end])
			for i, sum := range part {
				x[top+i] -= sum
			}
		}
	})
}

// subtractFromRest takes the unknowns from lo up to hi out of the equations that remain.
func (im *Implementation) subtractFromRest(f factor, lo, hi int, vectors [][]float64) {
	first, end := f.beside(lo, hi, 0, f.cols)
	if first == end {
		return
	}
	var negated [fewColumns][blockRows]float64
	for k, x := range vectors {
		simd.Axpy(-1, x[lo:hi], negated[k][:])
	}
	work := float64(hi-lo) * float64(end-first) * substitutionWork
	im.router.CPU.Parallel((end-first+taskColumns-1)/taskColumns, work, func(task int) {
		left := first + task*taskColumns
		for k, x := range vectors {
			simd.AddLines(x[left:min(left+taskColumns, end)], f.data[lo*f.stride+left:], f.stride, negated[k][:hi-lo])
		}
	})
}

// substitutionWork is the cost of an element of the triangle, in additions. It is high because
// the element comes from memory, and because each loop keeps the threads awake for the next.
const substitutionWork = 4

// substituteColumns is substitute for the columns of b. Row i of the right-hand side is row
// from[i] of b, and row i of the solution goes to row to[i]; an order that is nil changes nothing.
func (im *Implementation) substituteColumns(factors []factor, b matrix, from, to []int32) {
	at := func(order []int32, i, k int) *float64 {
		if order != nil {
			i = int(order[i])
		}
		return &b.data[i*b.stride+k]
	}
	vectors := make([][]float64, b.cols)
	for k := range vectors {
		vectors[k] = make([]float64, b.rows)
		for i := range b.rows {
			vectors[k][i] = *at(from, i, k)
		}
	}
	im.substitute(factors, vectors...)
	for k, x := range vectors {
		for i := range x {
			*at(to, i, k) = x[i]
		}
	}
}
