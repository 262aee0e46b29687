package schur

// deflate is aggressive early deflation. It takes a window of that order, at the bottom of the
// active block, to Schur form. That spreads the one element to its left over a column, the spike.
// An eigenvalue has converged if its part of the spike is negligible while it is last.
//
// It returns how many have, and leaves them at the bottom. The others give the shifts for so many bulges.
func (it *iteration) deflate(order, bulges int) (found int, ok bool) {
	// Row and column 0 are not part of the window, and hold the spike.
	first := it.hi - order - 1
	w := it.load(first, it.hi, true)
	h, n := &w.H, order+1
	coupling := h.At(1, 0)
	h.Set(1, 0, 0)
	if !it.nested(nil).Solve(w, 1, n) {
		return 0, false
	}

	// The rows above top have been tried, and those from end on have converged.
	top, end := 1, n
	for top < end {
		rows := h.blockBefore(end, top)
		k := end - rows
		if it.converged(w, k, rows, size(coupling)) {
			if rows == 2 {
				it.standardize(w, k)
			}
			end = k
			continue
		}
		if !w.moveUp(k, rows, top) {
			break
		}
		top += rows
	}
	it.chooseShifts(h, end, bulges, size(coupling))
	if end == n {
		return 0, true // The matrix stays as it was.
	}
	for i := 1; i < end; i++ {
		h.Set(i, 0, coupling*w.U.At(i, 1))
	}
	w.Reduce(0, end)
	it.save(first)
	return n - end, true
}

// converged reports whether the spike is negligible beside the block of so many rows at k.
func (it *iteration) converged(w *Window, k, rows int, coupling float64) bool {
	spike, value := size(w.U.At(k, 1)), size(w.H.At(k, k))
	if rows == 2 {
		spike, value = max(spike, size(w.U.At(k+1, 1))), size(w.H.eigenvalues(k)[1])
	}
	if value == 0 {
		value = coupling
	}
	if it.fruitless >= multishiftStall {
		value = max(value, 1)
	}
	return coupling*spike <= max(it.Tiny, it.Epsilon*value)
}

// moveUp moves the block of so many rows at k to row top, and reports whether it got there.
func (w *Window) moveUp(k, rows, top int) bool {
	for k > top {
		above := w.H.blockBefore(k, top)
		if k -= above; !w.swap(k, above, rows) {
			return false
		}
	}
	return true
}

// chooseShifts pairs up the first eigenvalues in the rows of h from 1 up to end. Those were the
// first that the window's iteration found, and so are the nearest to converging.
func (it *iteration) chooseShifts(h *Matrix, end, bulges int, coupling float64) {
	it.shifts = it.shifts[:0]
	single := 0 // the row of a value that has no partner yet
	for k := 1; k < end && len(it.shifts) < bulges; k++ {
		switch {
		case k+1 < end && h.At(k+1, k) != 0:
			it.shifts = append(it.shifts, h.eigenvalues(k))
			k++
		case single == 0:
			single = k
		default:
			it.shifts, single = append(it.shifts, shifts{h.At(single, single), h.At(k, k)}), 0
		}
	}
	for i, pair := range it.shifts {
		if (it.fruitless+1)%multishiftRetry == 0 {
			it.shifts[i] = unusualShifts(pair[0], coupling, it.fruitless)
		} else if h.Complex && it.fruitless >= multishiftRetry {
			it.shifts[i][0] = pair[1] // as in francis
		}
	}
}
