package cpu

import (
	"math"

	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
)

func (d *Device) distances(op *driver.Distances) {
	rows, finish := op.Dst.Members()*op.Dst.Rows, byPrecision(op.Dst.Type, finishDistances[float32], finishDistances[float64])
	step := ceilDiv(tileSize, max(op.Dst.Cols, 1))
	parallelFor(d.workers(8*float64(rows*op.Dst.Cols)), ceilDiv(rows, step), func(_ *arena, task int) {
		for row := task * step; row < min(rows, (task+1)*step); row++ {
			finish(op, row/op.Dst.Rows, row%op.Dst.Rows)
		}
	})
}

// finishDistances computes row i of a member.
func finishDistances[T simd.Float](op *driver.Distances, member, i int) {
	dst, a, b, squaresB := Slice[T](op.Dst.Buf), Slice[T](op.A.Buf), Slice[T](op.B.Buf), Slice[T](op.SquaresB.Buf)
	squareA := Slice[T](op.SquaresA.Buf)[rowStart(&op.SquaresA, member, i)]
	at, square := rowStart(&op.Dst, member, i), rowStart(&op.SquaresB, member, 0)
	for j := range op.Dst.Cols {
		squares := squareA + squaresB[square]
		sum := float64(squares - 2*dst[at])
		if !(sum > driver.Cancellation*float64(squares) && sum <= math.MaxFloat64) {
			sum = 0
			x, y := rowStart(&op.A, member, i), rowStart(&op.B, member, j)
			for range op.A.Cols {
				difference := float64(a[x] - b[y])
				sum += difference * difference
				x, y = x+op.A.ColStride, y+op.B.ColStride
			}
		}
		if op.Root {
			sum = math.Sqrt(sum)
		}
		dst[at] = T(sum)
		at, square = at+op.Dst.ColStride, square+op.SquaresB.RowStride
	}
}

// rowStart returns the position of the first element in row i of a member. Inlining
// it would add to the wasm download.
//
//go:noinline
func rowStart(o *driver.Operand, member, i int) int {
	return o.Offset + member*o.BatchStride + i*o.RowStride
}
