package gonumlapack

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"gonum.org/v1/gonum/blas"

	"github.com/tilemat/tilemat/internal/cpu/simd"
)

// A solve for a few columns reads each element of its triangle once, so it runs on the
// host, straight from the caller's slice. Each thread takes a block of equations, and takes
// the earlier unknowns out of them as other threads find those. So the threads never meet,
// and only the two blocks of the triangle nearest the diagonal keep the next thread waiting.

// blockRows weighs that wait against the count of times that one thread hands over to another.
const blockRows = 64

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
		s := &substitution{factor: f, vectors: vectors, blocks: (f.rows + blockRows - 1) / blockRows}
		s.progress.L = &s.mu
		// Blocks start in order, whatever the order of the tasks, so none waits for one that has not started.
		im.router.CPU.Parallel(s.blocks, f.size()/2, func(int) { s.solve(int(s.started.Add(1)) - 1) })
	}
}

// substitution is a solve with one factor. It numbers the blocks in the order that they are solved.
type substitution struct {
	factor
	vectors         [][]float64
	blocks          int
	started, solved atomic.Int64
	// progress, under mu, wakes the threads that have given up polling solved.
	mu       sync.Mutex
	progress sync.Cond
}

// backwards reports that the last unknown is found first.
func (f factor) backwards() bool { return (f.uplo == blas.Upper) != f.transposed }

// unknowns returns the range of those in the blocks from first up to end.
func (s *substitution) unknowns(first, end int) (lo, hi int) {
	if s.backwards() {
		first, end = s.blocks-end, s.blocks-first
	}
	return first * blockRows, min(end*blockRows, s.rows)
}

func (s *substitution) solve(block int) {
	lo, hi := s.unknowns(block, block+1)
	if int(s.solved.Load()) < block {
		s.prefetch(block)
	}
	// Long runs read memory best, and the last must be short. Their lengths do not depend
	// on timing, and so neither does the order of a sum.
	for first := 0; first < block; {
		end := first + max(1, (block-first)/2)
		s.await(end)
		from, to := s.unknowns(first, end)
		s.subtract(lo, hi, from, to)
		first = end
	}
	s.solveDiagonal(lo, hi)
	s.mu.Lock()
	s.solved.Add(1)
	s.mu.Unlock()
	s.progress.Broadcast()
}

// await returns once so many blocks are solved. It polls at first, as a block takes less time
// than waking a thread does. A longer wait means that the other thread needs this one's core.
func (s *substitution) await(blocks int) {
	const pollTime = 150 * time.Microsecond
	ready := func() bool { return int(s.solved.Load()) >= blocks }
	if ready() {
		return
	}
	for start := time.Now(); time.Since(start) < pollTime; {
		if ready() {
			return
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for !ready() {
		s.progress.Wait()
	}
}

// prefetch brings into the cache what a block reads after its last wait.
func (s *substitution) prefetch(block int) {
	const perCacheLine = 8
	top, bottom := s.unknowns(block, block+1)
	left, right := s.unknowns(block-1, block+1)
	if s.transposed {
		top, bottom, left, right = left, right, top, bottom
	}
	var sum float64
	for i := top; i < bottom; i++ {
		row, first := s.row(i)
		for j := max(left-first, 0); j < min(right-first, len(row)); j += perCacheLine {
			sum += row[j]
		}
	}
	runtime.KeepAlive(sum)
}

// subtract takes a range of unknowns out of the equations from lo up to hi.
func (s *substitution) subtract(lo, hi, from, to int) {
	var block [blockRows]float64
	sums := block[:hi-lo]
	for _, x := range s.vectors {
		if s.transposed {
			clear(sums)
			simd.AddLines(sums, s.data[from*s.stride+lo:], s.stride, x[from:to])
		} else {
			simd.DotLines(sums, s.data[lo*s.stride+from:], s.stride, x[from:to])
		}
		simd.Axpy(-1, sums, x[lo:])
	}
}

// solveDiagonal finds the unknowns from lo up to hi, once no others remain in their equations.
func (s *substitution) solveDiagonal(lo, hi int) {
	for step := range hi - lo {
		i := lo + step
		if s.backwards() {
			i = hi - 1 - step
		}
		row, first, end := s.data[i*s.stride:], lo, i
		if s.uplo == blas.Upper {
			first, end = i+1, hi
		}
		for _, x := range s.vectors {
			if !s.transposed {
				x[i] -= simd.Dot(row[first:end], x[first:])
			}
			if !s.unit {
				x[i] /= row[i]
			}
			if s.transposed {
				simd.Axpy(-x[i], row[first:end], x[first:])
			}
		}
	}
}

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
