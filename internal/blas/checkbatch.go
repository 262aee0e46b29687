package blas

import (
	"slices"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// shift returns how far matrix i of a slot's batch lies from the view given.
func (args *Args) shift(slot uint8, i int) int {
	if list := args.Offsets[slot]; list != nil {
		return list[i]
	}
	return i * args.Ints[StrideA+slot]
}

// bounds returns the first and the last position in storage of a slot's whole batch.
func (args *Args) bounds(slot uint8) (first, last float64) {
	if list := args.Offsets[slot]; list != nil {
		first, last = float64(slices.Min(list)), float64(slices.Max(list))
	} else {
		end := float64(args.Ints[Batch]-1) * float64(args.Ints[StrideA+slot])
		first, last = min(end, 0), max(end, 0)
	}
	o := &args.Views[slot]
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
	first, last := k.bounds(slot)
	switch length := k.call.StorageLength(o); {
	case first < 0 || last >= float64(length):
		k.call.Failf(core.ErrIndex, "%s takes the batch to elements %g to %g of a storage that has %d", p.Name, first, last, length)
	case slot == C && k.batchOverlaps():
		k.call.Failf(core.ErrArgument, "%s makes targets of the batch overlap each other", p.Name)
	}
}

// batchOverlaps reports whether two targets of the batch share an element.
func (args *Args) batchOverlaps() bool {
	// Two copies of a view overlap if they lie i·outer + j·inner apart, with |i| < lines
	// and |j| < length.
	o := args.Views[C]
	if o.Rows == 1 || o.Cols > 1 && abs(o.RowStride) < abs(o.ColStride) {
		o = o.T()
	}
	lines, outer, inner := o.Rows, abs(o.RowStride), max(1, abs(o.ColStride))
	if lines == 1 {
		outer = 1
	}
	width := (o.Cols - 1) * inner
	overlap := func(distance int) bool {
		for i := max(1-lines, (distance-width)/outer); i < lines && i*outer <= distance+width; i++ {
			if rest := abs(distance - i*outer); rest <= width && rest%inner == 0 {
				return true
			}
		}
		return false
	}

	extent := (lines-1)*outer + width
	if args.Offsets[C] == nil {
		for i := 1; i < args.Ints[Batch] && abs(args.shift(C, i)) <= extent; i++ {
			if overlap(abs(args.shift(C, i))) {
				return true
			}
		}
		return false
	}
	return anyOverlap(args.Offsets[C], outer, width, extent, overlap)
}

// anyOverlap reports whether overlap holds for the distance between any two offsets.
// It can hold only within width of a multiple of outer, and up to extent, so the
// search skips the rest: matrices side by side would else take quadratic time.
func anyOverlap(offsets []int, outer, width, extent int, overlap func(distance int) bool) bool {
	offsets = slices.Clone(offsets)
	slices.Sort(offsets)
	for i, start := range offsets {
		for j := i + 1; j < len(offsets) && offsets[j]-start <= extent; {
			distance := offsets[j] - start
			if overlap(distance) {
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

// copyBatchIfOverlapping copies the range of storage that a batch of sources covers, if
// it overlaps that of the targets.
func (k *checker) copyBatchIfOverlapping(slot uint8) {
	source := &k.Views[slot]
	if isEmpty(*source) || isEmpty(k.Views[C]) || k.Ints[Batch] == 0 {
		return
	}
	first, last := k.bounds(slot)
	if targetFirst, targetLast := k.bounds(C); first > targetLast || last < targetFirst {
		return
	}
	// A listed batch need not include the view itself, but the view's offset must stay valid.
	extent := driver.Dense(source.Buf, source.Type, 1, 0)
	extent.Offset = min(int(first), source.Offset)
	extent.Cols = int(last) + 1 - extent.Offset
	source.Buf, source.Offset = k.call.Clone(extent).Buf, source.Offset-extent.Offset
}
