package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/blas"
)

type float interface{ float32 | float64 }

// problem is one call, in both libraries. Its last matrix holds the result.
type problem[T float] struct {
	name, size string
	shapes     [][2]int
	// triangular keeps the first matrix near the identity, so that repeated calls
	// leave the numbers in range.
	triangular bool
	ours       func(m []*tilemat.Matrix[T]) error
	theirs     func(b []uintptr) int32
}

// data returns matrix i. Its elements are positive, so that no sum cancels.
func (p problem[T]) data(i int) []T {
	rows, cols := p.shapes[i][0], p.shapes[i][1]
	data, rng := make([]T, rows*cols), rand.New(rand.NewPCG(uint64(i), 1))
	for k := range data {
		data[k] = T(rng.Float32())
		if p.triangular && i == 0 {
			data[k] /= T(16 * rows)
			if k/cols == k%cols {
				data[k]++
			}
		}
	}
	return data
}

// keep makes a reduction's result the problem's last matrix.
func keep[T float](m []*tilemat.Matrix[T], result *tilemat.Matrix[T]) error {
	m[len(m)-1].Free()
	m[len(m)-1] = result
	return result.Err()
}

// problems returns the calls. Both libraries get column-major data, which is
// CLBlast's own layout; a matrix made from it is the transpose.
func problems[T float](lib *routines[T], shrink int) []problem[T] {
	type matrices = []*tilemat.Matrix[T]
	const layout, plain, lower, left, nonUnit = blas.ColMajor, blas.NoTrans, blas.Lower, blas.Left, blas.NonUnit
	length, wide, n := 1<<25/(shrink*shrink), 8192/shrink, 4096/shrink
	const small = 64
	count := max(1, 4096/(shrink*shrink))
	vector, one, square, stack := [2]int{length, 1}, [2]int{1, 1}, [2]int{n, n}, [2]int{count * small, small}
	long, level2, level3 := fmt.Sprint(length), fmt.Sprint(wide, "²"), fmt.Sprint(n, "²")
	q := lib.queue

	return []problem[T]{{
		name: "axpy", size: long, shapes: [][2]int{vector, vector},
		ours:   func(m matrices) error { return blas.Axpy(0.5, m[0], m[1]) },
		theirs: func(b []uintptr) int32 { return lib.axpy(length, 0.5, b[0], 0, 1, b[1], 0, 1, q, nil) },
	}, {
		name: "dot", size: long, shapes: [][2]int{vector, vector, one},
		ours:   func(m matrices) error { return keep(m, blas.Dot(m[0], m[1])) },
		theirs: func(b []uintptr) int32 { return lib.dot(length, b[2], 0, b[0], 0, 1, b[1], 0, 1, q, nil) },
	}, {
		name: "nrm2", size: long, shapes: [][2]int{vector, one},
		ours:   func(m matrices) error { return keep(m, blas.Nrm2(m[0])) },
		theirs: func(b []uintptr) int32 { return lib.nrm2(length, b[1], 0, b[0], 0, 1, q, nil) },
	}, {
		name: "gemv", size: level2, shapes: [][2]int{{wide, wide}, {wide, 1}, {wide, 1}},
		ours: func(m matrices) error { return blas.Gemv(1, m[0].T(), m[1], 0.5, m[2]) },
		theirs: func(b []uintptr) int32 {
			return lib.gemv(layout, plain, wide, wide, 1, b[0], 0, wide, b[1], 0, 1, 0.5, b[2], 0, 1, q, nil)
		},
	}, {
		name: "ger", size: level2, shapes: [][2]int{{wide, 1}, {wide, 1}, {wide, wide}},
		ours: func(m matrices) error { return blas.Ger(0.5, m[0], m[1], m[2].T()) },
		theirs: func(b []uintptr) int32 {
			return lib.ger(layout, wide, wide, 0.5, b[0], 0, 1, b[1], 0, 1, b[2], 0, wide, q, nil)
		},
	}, {
		name: "symm", size: level3, shapes: [][2]int{square, square, square},
		ours: func(m matrices) error { return blas.Symm(left, lower, 1, m[0].T(), m[1].T(), 0.5, m[2].T()) },
		theirs: func(b []uintptr) int32 {
			return lib.symm(layout, left, lower, n, n, 1, b[0], 0, n, b[1], 0, n, 0.5, b[2], 0, n, q, nil)
		},
	}, {
		name: "syrk", size: level3, shapes: [][2]int{square, square},
		ours: func(m matrices) error { return blas.Syrk(lower, 1, m[0].T(), 0.5, m[1].T()) },
		theirs: func(b []uintptr) int32 {
			return lib.syrk(layout, lower, plain, n, n, 1, b[0], 0, n, 0.5, b[1], 0, n, q, nil)
		},
	}, {
		name: "trmm", size: level3, shapes: [][2]int{square, square}, triangular: true,
		ours: func(m matrices) error { return blas.Trmm(left, lower, plain, nonUnit, 1, m[0].T(), m[1].T()) },
		theirs: func(b []uintptr) int32 {
			return lib.trmm(layout, left, lower, plain, nonUnit, n, n, 1, b[0], 0, n, b[1], 0, n, q, nil)
		},
	}, {
		name: "trsm", size: level3, shapes: [][2]int{square, square}, triangular: true,
		ours: func(m matrices) error { return blas.Trsm(left, lower, plain, nonUnit, 1, m[0].T(), m[1].T()) },
		theirs: func(b []uintptr) int32 {
			return lib.trsm(layout, left, lower, plain, nonUnit, n, n, 1, b[0], 0, n, b[1], 0, n, q, nil)
		},
	}, {
		name: "gemmStridedBatched", size: fmt.Sprintf("%d × %d²", count, small), shapes: [][2]int{stack, stack, stack},
		ours: func(m matrices) error {
			first := func(i int) *tilemat.Matrix[T] { return blas.General(layout, m[i], small, small, 0, small) }
			return blas.GemmStridedBatched(count, 1, first(0), small*small, first(1), small*small, 0, first(2), small*small)
		},
		theirs: func(b []uintptr) int32 {
			return lib.gemmStridedBatched(layout, plain, plain, small, small, small,
				1, b[0], 0, small, small*small, b[1], 0, small, small*small, 0, b[2], 0, small, small*small, count, q, nil)
		},
	}}
}
