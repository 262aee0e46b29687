package cpu

import "github.com/tilemat/tilemat/internal/driver"

func (d *Device) search(op *driver.Search) {
	count := op.Dst.Rows * op.Dst.Cols
	if count == 0 {
		return
	}
	d.eachMember(&op.Dst, count*op.Steps(), func(d *Device, member int) {
		single := *op
		toMember(member, &single.Dst, &single.Sorted, &single.Values)
		if op.Values.Type == driver.Float64 {
			searchSorted[uint64](d, &single)
		} else {
			searchSorted[uint32](d, &single)
		}
	})
}

func searchSorted[K sortKey](d *Device, op *driver.Search) {
	length, count, size := op.Sorted.Cols, op.Dst.Rows*op.Dst.Cols, keyBits[K]()/8
	k := newKeying[K](op.Values.Type, false)
	// keysOf returns the keys of a tile, in scratch.
	keysOf := func(o *driver.Operand, t tile, scratch []byte) []K {
		k.encode(cast[K](scratch), cast[K](fetch(o, t, scratch)))
		return cast[K](scratch)[:t.size()]
	}
	shared := newArena()
	defer shared.release()
	// A few searches do not repay making keys of all the elements.
	var sorted []K
	if length > 0 && length/64 < count {
		sorted = keysOf(&op.Sorted, tile{rows: 1, cols: length}, shared.take(length*size))
	}
	g := newTiling(op.Dst.Rows, op.Dst.Cols, false, tileSize, tileSize)
	parallelFor(d.workers(4*float64(count)*float64(op.Steps())), g.count(), func(mem *arena, task int) {
		t := g.tile(task)
		places, probe := mem.take(4*t.size()), mem.take(size)
		for i, key := range keysOf(&op.Values, t, mem.take(t.size()*size)) {
			before := 0
			if op.Right && key == ^K(0) {
				before = length
			} else if op.Right {
				key++
			}
			for left := length - before; left > 0; left /= 2 {
				var other K
				if middle := before + left/2; sorted != nil {
					other = sorted[middle]
				} else {
					other = keysOf(&op.Sorted, tile{j: middle, rows: 1, cols: 1}, probe)[0]
				}
				before += -int(boolToInt(other < key)) & (left - left/2) // with no branch, which would be a guess
			}
			cast[int32](places)[i] = int32(before)
		}
		store(&op.Dst, t, places, t.cols)
	})
}
