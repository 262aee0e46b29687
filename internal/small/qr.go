package small

import "math"

// leadersAreEven reports whether none of the first count magnitudes is far under the
// largest of all. A reflection mixes its leading row with all the others, and would lose
// a small one in their rounding errors.
//
//go:noinline
func (l *Limits) leadersAreEven(magnitudes []float64, count int) bool {
	least, _ := extremes(magnitudes[:count])
	_, most := extremes(magnitudes)
	return most < l.RowRatio/2*least
}

// factorQR reflects each column onto the diagonal.
func (f *Factors) factorQR(w *Workspace, limits *Limits) bool {
	a := &f.packed
	steps, sums := min(a.Rows, a.Cols), w.norms(a)
	least, most := extremes(sums.columns)
	if !limits.safe(least) || !limits.safe(most) || !limits.leadersAreEven(sums.rows, steps) || !limits.leadersAreEven(sums.columns, a.Cols) {
		return false
	}
	f.q = w.newReflectors(steps, a.Rows, 0)
	for k := range steps {
		beta := f.q.find(k, a.from(k, k), a.Stride)
		if math.Abs(beta)*limits.Condition < sums.columns[k] {
			return false
		}
		f.q.reflect(w, k, a, k+1)
		a.Data[k*a.Stride+k] = beta
	}
	return true
}

// upperNorm returns the 1-norm of the upper triangle of a matrix that is not wide.
func (a *Matrix) upperNorm(w *Workspace) float64 {
	sums := w.vector(a.Cols)[:a.Cols]
	for i := range sums {
		for j, x := range a.Row(i)[i:] {
			sums[i+j] += math.Abs(x)
		}
	}
	_, norm := extremes(sums)
	return norm
}
