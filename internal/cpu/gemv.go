package cpu

import (
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
)

// multiplyVector computes a real product with one column. It streams A once,
// along its rows or down its columns, whichever are adjacent in memory.
func (p *product) multiplyVector(workers int) {
	m := p.c.Rows
	rows := 64
	if columnMajor(&p.a) && p.a.Storage == nil {
		rows = min(2048, roundUp(ceilDiv(m, workers), 64))
	}
	if workers == 1 {
		mem := newArena()
		for i := 0; i < m; i += rows {
			mem.reset()
			p.multiplyRows(tile{i: i, rows: min(rows, m-i), cols: 1, byColumn: true}, mem)
		}
		mem.release()
		return
	}
	shared := *p
	parallelFor(workers, ceilDiv(m, rows), func(mem *arena, task int) {
		shared.multiplyRows(tile{i: task * rows, rows: min(rows, m-task*rows), cols: 1, byColumn: true}, mem)
	})
}

func (p *product) multiplyRows(t tile, mem *arena) {
	if p.c.Type == driver.Float64 {
		multiplyRowsAs[float64](p, t, mem)
	} else {
		multiplyRowsAs[float32](p, t, mem)
	}
}

// multiplyRowsAs computes the part t of the column C.
func multiplyRowsAs[T simd.Float](p *product, t tile, mem *arena) {
	size := p.c.Type.Compute().Size()
	byColumn := columnMajor(&p.a)
	first, end := p.depthRange(t)
	depth := 2048
	if a, _ := inPlace(&p.a, tile{0, t.i, 0, t.rows, p.a.Cols, byColumn}); byColumn {
		depth = 64
	} else if a == nil {
		depth = 256
	}
	depth = max(1, min(depth, end-first))
	// Each slice is summed apart, which keeps the error of a long sum down.
	sums, part, y := mem.take(t.rows*size), mem.take(t.rows*size), mem.take(t.rows*size)
	scratchX := mem.take(depth * size)
	var scratchA []byte
	clear(sums)
	for k := first; k < end; k += depth {
		slice := tile{0, t.i, k, t.rows, min(depth, end-k), byColumn}
		x := cast[T](fetch(&p.b, tile{i: k, rows: slice.cols, cols: 1, byColumn: true}, scratchX))
		a, stride := inPlace(&p.a, slice)
		if a == nil {
			if scratchA == nil {
				scratchA = mem.take(t.rows * depth * size)
			}
			_, stride = slice.lines()
			a = fetch(&p.a, slice, scratchA)
		}
		if byColumn {
			clear(part)
			simd.AddLines(cast[T](part), cast[T](a), stride, x)
		} else {
			simd.DotLines(cast[T](part), cast[T](a), stride, x)
		}
		simd.Axpy(1, cast[T](part), cast[T](sums))
	}
	p.loadScaled(y, t)
	simd.Axpy(T(real(p.alpha)), cast[T](sums), cast[T](y))
	store(&p.c, t, y, t.rows)
}
