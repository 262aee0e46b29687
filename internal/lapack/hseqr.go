package lapack

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/lapack/schur"
)

// Hseqr takes the upper Hessenberg matrix H to Schur form by the QR algorithm,
//
//	H = U·T·Uᴴ,
//
// and reports whether that converged. T is upper triangular, but for a standardized 2×2
// block for each pair of complex eigenvalues of a real H.
//
// On entry h holds H, which is triangular outside the block from lo up to hi. On exit it holds T,
// and z has been multiplied by U. If z is nil, only the blocks on the diagonal of T are right.
//
// The solver works on the host, on a window of the diagonal at a time. Each costs one wait, and
// the device applies its transformation to the rest of h and to z.
func (c *Courier) Hseqr(solver *schur.Solver, h, z *View, lo, hi int) bool {
	s := &hessenbergStore{Courier: c, h: h, z: z}
	ok := true
	if c.Call.Dry() {
		s.rehearse(solver.Whole)
	} else {
		ok = solver.Iterate(s, h.Rows, h.Type.IsComplex(), z != nil, lo, hi)
	}
	s.flush()
	if s.scratch != nil {
		c.Free(s.scratch)
	}
	return ok
}

// hessenbergStore is the schur.Store for a matrix on the device.
//
// The next window needs at most one of a window's three products. The others are
// queued after it has been read, so that the device does them while the host works.
type hessenbergStore struct {
	*Courier
	h, z *View
	// The last window, from first up to end, has still to apply u to the parts that are not nil.
	first, end             int
	u                      *View
	beside, above, vectors *View
	// scratch has room for the largest product so far.
	scratch *View
}

func (s *hessenbergStore) Load(m *schur.Matrix, first int) {
	end := first + m.Rows
	if first < s.end && s.end < end {
		s.update(&s.beside, true)
	}
	if first < s.first && s.first < end {
		s.update(&s.above, false)
	}
	s.Fetch(m, s.h.Sub(first, first, m.Rows, m.Rows))
	s.flush()
}

func (s *hessenbergStore) Save(w *schur.Window, first, top, right int) {
	t, n := s.h.Type, w.H.Rows
	s.first, s.end = first, first+n
	block := s.h.Sub(first, first, n, n)
	if s.z == nil && right-top == n {
		s.Send(block, &w.H)
		return
	}
	// One upload takes both matrices.
	data := s.Stage(t, 2*n*n)
	Encode(data, t, &w.H)
	for i := range n {
		encodeUnitVectors(data[(n+i)*n*t.Size():], t.Real(), w.U.Row(i))
	}
	both := &View{s.Call.Upload(t, 2*n, n, data)}
	s.Copy(block, both.SubRows(0, n))
	s.u, s.beside, s.above = both.SubRows(n, n), s.h.Sub(first, s.end, n, right-s.end), s.h.Sub(top, first, first-top, n)
	if s.z != nil {
		s.vectors = s.z.SubCols(first, n)
	}
}

// update multiplies a part by u from the left, or by its adjoint from the right, and sets it to nil.
func (s *hessenbergStore) update(part **View, fromLeft bool) {
	c := *part
	if *part = nil; c == nil || c.Rows == 0 || c.Cols == 0 {
		return
	}
	left, right := s.u, c
	if !fromLeft {
		left, right = c, s.u.Adjoint()
	}
	if s.scratch == nil || s.scratch.Cols < s.u.Cols {
		if s.scratch != nil {
			s.Free(s.scratch)
		}
		s.scratch = s.Alloc(c.Type, s.h.Rows, s.u.Cols)
	}
	product := &View{driver.Dense(s.scratch.Buf, c.Type, c.Cols, c.Rows).T()}
	s.Gemm(product, 1, left, right, 0)
	s.Copy(c, product)
}

// flush queues all that is left of the last window's work.
func (s *hessenbergStore) flush() {
	s.update(&s.beside, true)
	s.update(&s.above, false)
	s.update(&s.vectors, false)
	if s.u != nil {
		s.Free(s.u)
		s.u = nil
	}
}

// rehearse is for a dry run, and meets the kernels of a window of up to that order.
func (s *hessenbergStore) rehearse(order int) {
	var w schur.Window
	n := s.h.Rows
	order = min(order, n)
	w.H.Reset(order, order, s.h.Type.IsComplex())
	w.Start(true)
	s.Save(&w, (n-order)/2, 0, n)
}

// Eigenvalues waits for the Schur form t, and returns its eigenvalues as [schur.Values] does.
func (c *Courier) Eigenvalues(t *View) []complex128 {
	// Column 0 is the subdiagonal, 1 the diagonal and 2 the superdiagonal.
	n := t.Rows
	band := c.Zeros(t.Type, n, 3)
	c.Copy(band.Sub(0, 0, n-1, 1), t.rowsFrom(1).Diagonal())
	c.Copy(band.SubCols(1, 1), t.Diagonal())
	c.Copy(band.Sub(0, 2, n-1, 1), t.SubCols(1, n-1).Diagonal())
	var m schur.Matrix
	c.Fetch(&m, band)
	c.Free(band)
	return schur.Values(nil, n, func(i, j int) complex128 { return m.At(min(i, j), j-i+1) })
}
