package linalg

// reflectors is the unitary product of I − v·vᴴ over the columns of v, which is
// lower triangular.
type reflectors struct {
	v *view
	// t has, side by side, the triangle that makes each block of columns act as
	// I − V·T·Vᴴ. Its height is the width of a block.
	t *view
}

// newReflectors returns count reflectors of 0, and room for their triangles.
func (j *job) newReflectors(like *view, length, count int) *reflectors {
	// On a GPU a wider block costs its steps nothing, and makes better products.
	block := 128
	if j.onCPU() {
		block = 48
	}
	return &reflectors{v: j.zeros(like.Type, length, count), t: j.zeros(like.Type, min(block, count), count)}
}

// block returns V and T for the block that starts at column lo.
func (h *reflectors) block(lo int) (v, t *view) {
	width := min(h.t.Rows, h.v.Cols-lo)
	return h.v.block(lo, lo, h.v.Rows-lo, width), h.t.block(0, lo, width, width)
}

// closeBlock computes T for a block whose reflectors are all known. It is the
// inverse of the upper triangle of Vᴴ·V, with a unit diagonal.
func (h *reflectors) closeBlock(j *job, lo int) {
	v, t := h.block(lo)
	gram := j.product(v.adjoint(), v)
	j.fill(t.diagonal(), 1)
	j.substitute(gram.upper(true), t)
	j.free(gram)
}

// close is closeBlock for every block.
func (h *reflectors) close(j *job) {
	for lo := 0; lo < h.v.Cols; lo += h.t.Rows {
		h.closeBlock(j, lo)
	}
}

// applyBlock multiplies c by a block of the product, or by its adjoint.
func (h *reflectors) applyBlock(j *job, lo int, c *view, adjoint bool) {
	v, t := h.block(lo)
	if adjoint {
		t = t.adjoint()
	}
	c = c.below(lo)
	projected := j.product(v.adjoint(), c)
	weighed := j.product(t, projected)
	j.gemm(c, -1, v, weighed, 1)
	j.free(projected, weighed)
}

// apply replaces c by Q·c, or by Qᴴ·c.
func (h *reflectors) apply(j *job, c *view, adjoint bool) {
	width := max(h.t.Rows, 1)
	blocks := (h.v.Cols + width - 1) / width
	for i := range blocks {
		if !adjoint {
			i = blocks - 1 - i
		}
		h.applyBlock(j, i*width, c, adjoint)
	}
}

// triangularize returns the thin factors of w = Q·R, and overwrites w.
func (j *job) triangularize(w *view) (q *reflectors, r *view) {
	steps := min(w.Rows, w.Cols)
	q = j.newReflectors(w, w.Rows, steps)
	diagonal := j.alloc(w.Type, steps, 1)
	for lo := 0; lo < steps && j.err == nil; lo += q.t.Rows {
		hi := min(lo+q.t.Rows, steps)
		for k := lo; k < hi; k++ {
			j.reflect(w.block(k, k+1, w.Rows-k, hi-k-1), w.tail(k, k), q.v.tail(k, k), diagonal.rows(k, 1))
		}
		q.closeBlock(j, lo)
		q.applyBlock(j, lo, w.columns(hi, w.Cols-hi), true)
	}
	r = j.clone(w.rows(0, steps).upper(false))
	j.assign(r.diagonal(), diagonal)
	return q, r
}
