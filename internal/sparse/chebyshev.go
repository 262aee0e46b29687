package sparse

import "math"

// crowdedGain is the least factor by which a filter of full degree favours the wanted eigenvectors.
const crowdedGain = 16

// filter multiplies x by a Chebyshev polynomial in the matrix, of at most the given degree,
// to bring the wanted residuals within the tolerance. The polynomial stays within ±1
// from a cutoff to the ceiling, and grows quickly below the cutoff.
//
// The cutoff is the block's last value, unless the block is crowded: that is too near the last wanted
// value for the degree to tell them apart, as when an eigenvalue repeats past the end of the block.
func (e *eigensolver) filter(most int) (crowded bool) {
	const overshoot = 4
	last, cutoff := e.values[e.wanted-1], e.values[len(e.values)-1]
	// At a small fraction f of the interval below it, the polynomial is about exp(2·degree·√f)/2.
	root := math.Log(2*crowdedGain) / float64(2*most)
	if least := last + (e.ceiling-last)*min(root*root, 0.5); cutoff < least {
		cutoff, crowded = least, true
	}
	centre, radius := (e.ceiling+cutoff)/2, (e.ceiling-cutoff)/2
	// growth returns the logarithm of the factor that each degree adds at a value.
	growth := func(value float64) float64 {
		t := max((centre-value)/radius, 1)
		return math.Log(t + math.Sqrt(t*t-1))
	}
	degreeFor := func(gain, value float64) int { return int(max(1, min(math.Log(2*gain)/growth(value), float64(most)))) }
	degree := min(degreeFor(overshoot*e.excess, last)+1, most)

	// The lowest eigenvector grows fastest, and must not drown the others in its rounding errors.
	// If that cuts the degree by much, those that have converged are projected out at each step.
	safeGain, converged := math.Pow(e.t.Epsilon(), -0.6), 0
	safe := degreeFor(safeGain, e.lowest)
	for converged < e.wanted-1 && e.residuals[converged] <= e.noise() {
		converged++
	}
	var locked *view
	if rest := degreeFor(safeGain, e.values[converged]); converged > 0 && min(rest, degree) > 3*safe {
		safe, locked = rest, e.Clone(e.x.SubCols(0, converged))
		defer e.Free(locked)
	}

	previous, current, product := e.set(e.matrix(e.x.Rows, e.x.Cols), 0.0), e.x, e.matrix(e.x.Rows, e.x.Cols)
	nextLook := e.stepsToNextLook(e.x.Cols)
	for step := 1; step <= min(degree, safe) && e.OK(); step++ {
		e.a.times(product, current)
		weight := float64(min(step, 2)) / radius
		e.set(previous, sub(mul(sub(product, mul(current, e.sign*centre)), e.sign*weight), previous))
		previous, current = current, previous
		if locked != nil {
			overlap := e.Product(locked.Adjoint(), current)
			e.Gemm(current, -1, locked, overlap, 1)
			e.Free(overlap)
		}
		if e.steps++; step == nextLook { // The read keeps the queue short, and notices cancellation.
			e.read(current.Sub(0, 0, 1, 1))
			e.report(e.stats.Residual*math.Exp(-growth(last)*float64(step)/2), e.stats.Residual/e.excess)
			nextLook += e.stepsToNextLook(e.x.Cols)
		}
	}
	if e.x = current; locked != nil {
		e.Copy(e.x.SubCols(0, converged), locked)
	}
	e.Free(previous, product)
	return crowded
}
