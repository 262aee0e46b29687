package simd

import "math/bits"

// SortColumns sorts each column of a, whose count lines are whole vectors of floats of the
// given size. A column with a NaN or −0 may come out with other elements.
// Width must not be 0, and wasm lacks the routine.
//
// It is Batcher's merge exchange: a sorting network, whose steps do not depend on the
// data, so that each lane of a vector can follow a column of its own.
func SortColumns(size int, a []byte, count int) {
	if count < 2 {
		return
	}
	s, line := Active(), len(a)/count
	// step orders each line i, for which i&run is first, with the line so far below it.
	step := func(run, first, distance int) {
		end := count - distance
		whole := max(end-first+run, 0) / (2 * run)
		p := args{dst: pointer(a[first*line:]), length: run * line, lines: whole, dstStride: 2 * run * line, bStride: distance * line}
		s.run(orderPairsRoutine.sized(size), &p)
		if rest := first + 2*run*whole; rest < end {
			p.dst, p.length, p.lines = pointer(a[rest*line:]), (end-rest)*line, 1
			s.run(orderPairsRoutine.sized(size), &p)
		}
	}
	top := 1 << (bits.Len(uint(count-1)) - 1)
	for run := top; run > 0; run /= 2 {
		step(run, 0, run)
		for reach := top; reach > run; reach /= 2 {
			step(run, run, reach-run)
		}
	}
}
