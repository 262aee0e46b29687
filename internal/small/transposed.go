package small

// SolveTransposed returns the x with Aᵀ·x = b; or by QR, the shortest such x. It may
// overwrite b. A is not wide, and should be WellConditioned.
func (f *Factors) SolveTransposed(w *Workspace, b *Matrix) *Matrix {
	if f.Method == QR {
		r := f.packed.upper()
		r.transpose()
		r.solve(b)
		x := w.Zeros(f.packed.Rows, b.Cols)
		copyRows(x.Data, x.Stride, b.Data, b.Stride, b.Rows, b.Cols)
		f.q.apply(w, x, false)
		return x
	}
	var both [2]triangle
	f.triangles(&both)
	for i := 1; i >= 0; i-- {
		both[i].transpose()
		both[i].solve(b)
	}
	for i := len(f.swaps) - 1; i >= 0; i-- {
		if f.swaps[i] != i {
			b.swapRows(i, f.swaps[i])
		}
	}
	return b
}
