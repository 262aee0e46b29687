package blas

import (
	"slices"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// shift returns how far matrix i of a slot's batch lies from the view given.
func (c *Args) shift(slot uint8, i int) int {
	if list := c.Offsets[slot]; list != nil {
		return list[i]
	}
	return i * c.Ints[StrideA+slot]
}

// reach returns the first and the last position in storage of a slot's whole batch.
func (c *Args) reach(slot uint8) (first, last float64) {
	if list := c.Offsets[slot]; list != nil {
		first, last = float64(slices.Min(list)), float64(slices.Max(list))
	} else {
		end := float64(c.Ints[Batch]-1) * float64(c.Ints[StrideA+slot])
		first, last = min(end, 0), max(end, 0)
	}
	o := &c.Views[slot]
	down, across := (o.Rows-1)*o.RowStride, (o.Cols-1)*o.ColStride
	return first + float64(o.Offset+min(down, 0)+min(across, 0)), last + float64(o.Offset+max(down, 0)+max(across, 0))
}

// checkBatch checks the stride or the offsets p of the view in a slot.
func (k *checker) checkBatch(p *Param, slot uint8) {
	k.batched = true
	o := k.Views[slot]
	if isEmpty(o) || k.Ints[Batch] == 0 {
		return
	}
	first, last := k.reach(slot)
	switch length := k.op.StorageLength(o); {
	case first < 0 || last >= float64(length):
		k.op.Failf(core.ErrIndex, "%s takes the batch to elements %g to %g of a storage that has %d", p.Name, first, last, length)
	case slot == C && k.batchOverlaps():
		k.op.Failf(core.ErrArgument, "%s makes targets of the batch overlap each other", p.Name)
	}
}

// batchOverlaps reports whether two targets of the batch share an element.
func (c *Args) batchOverlaps() bool {
	// Two copies of a view meet if they lie i·outer + j·inner apart, with |i| < lines
	// and |j| < length.
	o := c.Views[C]
	if o.Rows == 1 || o.Cols > 1 && abs(o.RowStride) < abs(o.ColStride) {
		o = o.T()
	}
	lines, outer, inner := o.Rows, abs(o.RowStride), max(1, abs(o.ColStride))
	if lines == 1 {
		outer = 1
	}
	width := (o.Cols - 1) * inner
	meet := func(distance int) bool {
		for i := max(1-lines, (distance-width)/outer); i < lines && i*outer <= distance+width; i++ {
			if rest := abs(distance - i*outer); rest <= width && rest%inner == 0 {
				return true
			}
		}
		return false
	}

	extent := (lines-1)*outer + width
	if c.Offsets[C] == nil {
		for i := 1; i < c.Ints[Batch] && abs(c.shift(C, i)) <= extent; i++ {
			if meet(abs(c.shift(C, i))) {
				return true
			}
		}
		return false
	}
	return anyMeet(c.Offsets[C], outer, width, extent, meet)
}

// anyMeet reports whether meet holds for the distance between any two offsets.
// It can hold only within width of a multiple of outer, and up to extent, so the
// search skips the rest: matrices side by side would else take quadratic time.
func anyMeet(offsets []int, outer, width, extent int, meet func(distance int) bool) bool {
	offsets = slices.Clone(offsets)
	slices.Sort(offsets)
	for i, start := range offsets {
		for j := i + 1; j < len(offsets) && offsets[j]-start <= extent; {
			distance := offsets[j] - start
			if meet(distance) {
				return true
			}
			j++
			next := (max(0, distance-width)+outer-1)/outer*outer - width
			skip, _ := slices.BinarySearch(offsets[j:], start+next)
			j += skip
		}
	}
	return false
}

// separateBatch copies the stretch of storage that a batch of sources covers, if
// it meets that of the targets.
func (k *checker) separateBatch(slot uint8) {
	source := &k.Views[slot]
	if isEmpty(*source) || isEmpty(k.Views[C]) || k.Ints[Batch] == 0 {
		return
	}
	first, last := k.reach(slot)
	if targetFirst, targetLast := k.reach(C); first > targetLast || last < targetFirst {
		return
	}
	// A listed batch need not include the view itself, but the view's offset must stay valid.
	stretch := driver.Dense(source.Buf, source.Type, 1, 0)
	stretch.Offset = min(int(first), source.Offset)
	stretch.Cols = int(last) + 1 - stretch.Offset
	source.Buf, source.Offset = k.op.Clone(stretch).Buf, source.Offset-stretch.Offset
}
