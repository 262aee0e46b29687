package schur

// iteration is one run of the multishift QR algorithm.
type iteration struct {
	*Solver
	store Store
	// host is the matrix if it lies on the host. Bulges are then chased in it, and not in copies of its parts.
	host               *Window
	isComplex, vectors bool
	// split marks each row whose subdiagonal element is known to be 0.
	split []bool
	// lo and hi bound the active block: the last one that has no split and is not yet solved.
	lo, hi int
	// fruitless counts the sweeps since an eigenvalue was last found.
	fruitless int
}

// The counts of fruitless sweeps after which the iteration tries unusual shifts, and counts as stalled.
const multishiftRetry, multishiftStall = 4, 12

const (
	// A sweep has a bulge for so many rows of the active block, and the window for deflation has so
	// many rows for each bulge. Only the best two thirds of its eigenvalues then become shifts.
	rowsPerBulge, windowPerBulge = 12, 3
	// If more than one in so many of them has converged, another deflation gains more than a sweep.
	goodYield = 7
	// bulgeSpacing is the least distance at which two bulges leave each other alone.
	bulgeSpacing = 3
)

func (s *Solver) begin(store Store, n int, isComplex, vectors bool) *iteration {
	return &iteration{Solver: s, store: store, isComplex: isComplex, vectors: vectors, split: make([]bool, n)}
}

// run solves the rows from lo up to hi, from the bottom. Blocks up to the small order are solved whole.
func (it *iteration) run(lo, hi, small int) bool {
	if lo < hi {
		it.split[lo] = true
	}
	for it.hi = hi; it.hi > lo; {
		// This takes the last block, and as many before it as are small together.
		it.lo = it.hi
		for k := it.hi - 1; k >= lo && (it.lo == it.hi || it.hi-k <= small); k-- {
			if it.split[k] {
				it.lo = k
			}
		}
		if it.hi-it.lo <= small {
			if !it.solveWhole() {
				return false
			}
			it.hi, it.fruitless = it.lo, 0
			continue
		}
		bulges := max(1, min((it.hi-it.lo)/rowsPerBulge, it.Bulges))
		window := bulges * windowPerBulge
		found, ok := it.deflate(window, bulges)
		if it.fruitless++; found > 0 {
			it.fruitless = 0
		}
		if !ok || it.fruitless > it.Patience || !it.goOn(found) {
			return false
		}
		if it.hi -= found; found*goodYield <= window && it.hi-it.lo > small && !it.sweep() {
			return false
		}
	}
	return true
}

// load fills the window with the block from first up to end.
func (it *iteration) load(first, end int, vectors bool) *Window {
	w := &it.window
	w.H.Reset(end-first, end-first, it.isComplex)
	it.store.Load(&w.H, first)
	w.Start(vectors)
	return w
}

// save puts the window back. For eigenvalues alone, only the active block is kept up to date.
func (it *iteration) save(first int) {
	if it.vectors {
		it.store.Save(&it.window, first, 0, len(it.split))
	} else {
		it.store.Save(&it.window, first, it.lo, it.hi)
	}
}

// solveWhole solves the active rows at once.
func (it *iteration) solveWhole() bool {
	if it.host != nil {
		return it.francis(it.host, it.lo, it.hi) && it.goOn(it.hi-it.lo)
	}
	w := it.load(it.lo, it.hi, it.vectors)
	if !it.nested(it.Continue).Solve(w, 0, w.H.Rows) {
		return false
	}
	it.save(it.lo)
	return it.goOn(0)
}

// sweep chases a bulge for each pair of shifts through the active block. They go in a train, a window at a
// time, so that one product with U takes the place of all their reflections outside it.
func (it *iteration) sweep() bool {
	lo, hi, train := it.lo, it.hi, bulgeSpacing*(len(it.shifts)-1)
	// The products cost least for each step of the train if it fills half of the window.
	span := alignUp(2*bulgeSpacing*len(it.shifts) + 4)
	// Bulge i takes its next step at place(head, i).
	place := func(head, i int) int { return max(lo, min(head-bulgeSpacing*i, hi-1)) }
	for head := lo; head-train < hi-1; {
		first := max(lo, head-train-1)
		end := min(first+span, hi)
		// Step k fills row k+3.
		next, settled := end-3, max(lo, end-3-train)
		if end == hi {
			next, settled = hi+train, hi
		}
		w, origin := it.host, 0
		if w == nil {
			w, origin = it.load(first, end, true), first
		}
		for i, pair := range it.shifts {
			w.chase(pair, lo-origin, hi-origin, place(head, i)-origin, place(next, i)-origin)
		}
		it.findSplits(&w.H, origin, first+1, settled)
		if it.host == nil {
			it.save(first)
		}
		if head = next; !it.goOn(0) {
			return false
		}
	}
	return true
}

// findSplits clears the negligible subdiagonal elements of the rows from first up to end. Row 0 of h is row origin.
func (it *iteration) findSplits(h *Matrix, origin, first, end int) {
	for k := first; k < end; k++ {
		if it.split[k] = it.negligible(h, k-origin, it.fruitless >= multishiftStall); it.split[k] {
			h.Set(k-origin, k-origin-1, 0)
		}
	}
}
