package cpu

import (
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
)

// Many short rows of floats are sorted side by side, one in each lane of a vector.

const (
	// A network's work grows faster than a radix sort's. It wins up to a length of
	// networkReach times the square of the count of lanes.
	networkReach = 64
	// networkBlockBytes of rows are taken together, if that is more than a vector of them.
	networkBlockBytes = 16 << 10
)

// suitsNetwork reports whether op is quicker with sortByNetwork.
func suitsNetwork(op *driver.Sort) bool {
	size := op.Src.Type.Compute().Size()
	lanes := simd.Width() / size
	return lanes > 0 && !op.Indices && op.Src.Type != driver.Int32 && op.Dst.Cols == op.Src.Cols &&
		2*op.Src.Rows > lanes && op.Src.Cols <= networkReach*lanes*lanes
}

func sortByNetwork[K sortKey](d *Device, op *driver.Sort) {
	src, dst := &op.Src, op.Dst
	length, size := src.Cols, keyBits[K]()/8
	lanes := simd.Width() / size
	height := min(max(networkBlockBytes/(length*size)/lanes, 1)*lanes, roundUp(src.Rows, lanes))
	down := ceilDiv(src.Rows, height)
	if op.Descending {
		dst.Offset, dst.ColStride = dst.Index(0, length-1), -dst.ColStride
	}
	k, sign := newKeying[K](src.Type, op.Descending), ^(^K(0) >> 1)
	parallelFor(d.workers(sortWork/2*float64(dst.Members()*src.Rows*length)), dst.Members()*down, func(mem *arena, task int) {
		t := tile{member: task / down, i: task % down * height, cols: length, byColumn: true}
		t.rows = min(height, src.Rows-t.i)
		block := mem.take(length * height * size)
		if t.rows < height {
			clear(block)
		}
		load(block, height, src, t)
		// The network keeps neither NaN nor the order of zeros. Rows with those are sorted again.
		again := mem.take(height)
		clear(again)
		for at, v := range cast[K](block) {
			if v == sign || v&^sign > k.infinity {
				again[at%height] = 1
			}
		}
		simd.SortColumns(size, block, length)
		store(&dst, t, block, height)

		line, result := mem.take(length*size), mem.take(length*size)
		for r := range t.rows {
			if row := (tile{member: t.member, i: t.i + r, rows: 1, cols: length}); again[r] != 0 {
				k.sortLine(op, result, cast[K](fetch(src, row, line)), 1, mem)
				store(&op.Dst, row, result, length)
			}
		}
	})
}
