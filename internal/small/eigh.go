package small

// Eigh returns the ascending eigenvalues of a symmetric matrix as a column, and on
// request its eigenvectors. The values are nil unless a is well behaved.
func (w *Workspace) Eigh(a *Matrix, wantVectors bool, limits *Limits) (values, vectors *Matrix) {
	asymmetry := a.Symmetrize()
	if _, norm := extremes(w.norms(a).columns); !limits.safe(norm) || !a.reaches(asymmetry/limits.Asymmetry) {
		return nil, nil
	}
	n := a.Rows
	b, q := w.newBand(n), w.newReflectors(n-1, n, 1)
	w.tridiagonalize(a, &b, &q)
	b.normalize()
	var z *Matrix
	if wantVectors {
		z = w.Identity(n, n)
	}
	rotations := w.vector(2 * n)
	for lo, hi := b.nextBlock(); lo < hi; lo, hi = b.nextBlock() {
		if b.sweepsLeft < 0 {
			return nil, nil
		}
		tridiagonalSweep(b.d[lo:hi+1], b.e[lo:hi+1], rotations)
		if wantVectors {
			z.block(lo, 0, hi+1-lo).Rotate(rotations)
		}
	}
	values, positions := b.sorted(w, 1)
	if wantVectors {
		vectors = q.vectors(w, z, positions)
	}
	return values, vectors
}

// tridiagonalize sets b and q so that A = Q·B·Qᵀ. It updates both triangles, as whole
// rows suit the vector routines.
func (w *Workspace) tridiagonalize(a *Matrix, b *band, q *reflectors) {
	n := a.Rows
	for k := range n - 1 {
		b.d[k], b.e[k] = a.Row(k)[k], q.find(k, a.from(k, k+1), 1)
		tau, v, length := q.get(k)
		if tau == 0 {
			continue
		}
		// H·A·H is A − v·pᵀ − p·vᵀ, where p is τ·A·v less a multiple of v.
		rest, p := a.block(k+1, k+1, length), w.borrow(length)
		rest.Combine(p, tau, v, 1)
		multiple := 0.0
		for i, x := range v[:length] {
			multiple += x * p[i]
		}
		multiple /= 2
		for i, x := range v[:length] {
			p[i] -= multiple * (tau * x) // for a tiny v, multiple·τ would overflow
		}
		rest.AddOuter(-1, v, 1, p)
		rest.AddOuter(-1, p, 1, v)
		clear(p)
	}
	b.d[n-1] = a.Row(n - 1)[n-1]
}

// tridiagonalSweep makes one step of the QR algorithm, by chasing a bulge down the
// band. It stores the cosine and the sine of each rotation.
func tridiagonalSweep(d, e, rotations []float64) {
	last := len(d) - 1
	x, bulge := d[0]-wilkinsonShift(d[last-1], e[last-1], d[last]), e[0]
	upper, beside := d[0], e[0]
	for i := range last {
		cos, sin, r := rotation(x, bulge)
		rotations[2*i], rotations[2*i+1] = cos, sin
		if i > 0 {
			e[i-1] = r
		}
		// The rotation keeps the trace of the 2×2 block: one element gains what the other loses.
		t := (d[i+1]-upper)*sin + 2*cos*beside
		d[i], upper = upper+sin*t, d[i+1]-sin*t
		x = cos*t - beside
		bulge, beside = sin*e[i+1], cos*e[i+1]
	}
	d[last], e[last-1] = upper, x
}
