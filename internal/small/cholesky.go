package small

import "math"

// factorCholesky computes each row of U from those above it.
func (f *Factors) factorCholesky(w *Workspace, limits *Limits) bool {
	a := &f.packed
	asymmetry := a.Symmetrize()
	least, most := extremes(w.norms(a).columns)
	if !limits.safe(least) || !limits.safe(most) {
		return false
	}
	f.norm = most
	for k := range a.Rows {
		row := a.Row(k)[k:]
		// Against the diagonal, a large element elsewhere hides no asymmetry.
		if asymmetry > limits.Asymmetry*row[0] {
			return false
		}
		if k > 0 {
			a.block(0, k, k).Combine(a.from(k, k), -1, a.from(0, k), a.Stride)
		}
		if !(row[0]*limits.Condition > f.norm) {
			return false
		}
		root := math.Sqrt(row[0])
		for j := range row {
			row[j] /= root
		}
		row[0] = root
	}
	return true
}
