package cpu

import (
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
)

func (d *Device) scatter(op *driver.Scatter) {
	if op.Dst.Members() > 1 {
		d.scatterBatch(op)
		return
	}
	src, index := &op.Src, Slice[int32](op.Index.Buf)
	if src.Rows == 0 || src.Cols == 0 {
		return
	}
	if op.Repeats == driver.AddUp {
		d.scatterAdd(op)
		return
	}
	g := newTiling(src.Rows, src.Cols, false, tileSize, tileSize)
	size, workers := src.Type.Compute().Size(), d.workers(float64(src.Rows*src.Cols))
	if op.Repeats == driver.KeepLast {
		workers = 1 // which takes the rows in order
	}
	parallelFor(workers, g.down, func(mem *arena, row int) {
		scratch := mem.take(g.tileSize() * size)
		for col := range g.across {
			t := g.at(row, col)
			values := fetch(src, t, scratch)
			for r := range t.rows {
				if i := int(index[op.Index.Index(t.i+r, 0)]); uint(i) < uint(op.Dst.Rows) {
					store(&op.Dst, tile{i: i, j: t.j, rows: 1, cols: t.cols}, values[r*t.cols*size:], t.cols)
				}
			}
		}
	})
}

// scatterAdd sorts the rows by index, and then adds up each segment of one index.
func (d *Device) scatterAdd(op *driver.Scatter) {
	src, dst, index := &op.Src, &op.Dst, Slice[int32](op.Index.Buf)
	indexOf := func(row int) int { return int(index[op.Index.Offset+row*op.Index.RowStride]) }
	if src.Type == driver.Int32 { // whose sums are exact, and so need no sort
		from, to := Slice[int32](src.Buf), Slice[int32](dst.Buf)
		for row := range src.Rows {
			for i, j := indexOf(row), 0; j < src.Cols && uint(i) < uint(dst.Rows); j++ {
				to[dst.Offset+i*dst.RowStride+j*dst.ColStride] += from[src.Offset+row*src.RowStride+j*src.ColStride]
			}
		}
		return
	}
	shared := newArena()
	defer shared.release()
	order := cast[int32](shared.take(4 * src.Rows))
	d.sort(&driver.Sort{Dst: driver.Dense(Wrap(order), driver.Int32, 1, src.Rows), Src: op.Index.T(), Indices: true})

	// A task takes the segments that start in its share of the sorted rows.
	g := newTiling(src.Rows, src.Cols, false, tileSize, tileSize)
	compute := src.Type.Compute()
	add := byPrecision(compute.Real(), addParts[float32], addParts[float64])
	round := byPrecision(compute.Real(), roundSums[float32], roundSums[float64])
	parallelFor(d.workers(8*float64(src.Rows*src.Cols)), g.count(), func(mem *arena, task int) {
		t := g.tile(task)
		scratch := mem.take(t.cols * compute.Size())
		sums := cast[compensatedSum](mem.take(t.cols * realsPerElement(compute) * 16))
		at, end := t.i, t.i+t.rows
		for at > 0 && at < end && indexOf(int(order[at])) == indexOf(int(order[t.i-1])) {
			at++
		}
		for at < end {
			i := indexOf(int(order[at]))
			if uint(i) >= uint(dst.Rows) {
				at++
				continue
			}
			target := tile{i: i, j: t.j, rows: 1, cols: t.cols}
			clear(sums)
			add(sums, fetch(dst, target, scratch))
			for ; at < len(order) && indexOf(int(order[at])) == i; at++ {
				add(sums, fetch(src, tile{i: int(order[at]), j: t.j, rows: 1, cols: t.cols}, scratch))
			}
			round(scratch, sums)
			store(dst, target, scratch, t.cols)
		}
	})
}

func addParts[T simd.Float](sums []compensatedSum, parts []byte) {
	for n, x := range cast[T](parts)[:len(sums)] {
		sums[n] = sums[n].plus(float64(x))
	}
}

func roundSums[T simd.Float](parts []byte, sums []compensatedSum) {
	for n, s := range sums {
		cast[T](parts)[n] = T(s.sum + s.lost)
	}
}
