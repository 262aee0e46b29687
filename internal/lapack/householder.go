package lapack

import "github.com/tilemat/tilemat/internal/driver"

// Reflectors is a unitary matrix as a product of Householder reflectors,
//
//	Q = H₀·H₁·…,  Hᵢ = I − vᵢ·vᵢᴴ.
//
// Each vᵢᴴ·vᵢ is 2, so there is no τ as in LAPACK; or vᵢ is 0, where a column needed
// no reflection.
type Reflectors struct {
	// V has the vᵢ as its columns, and is 0 above its diagonal.
	V *View
	// T has, side by side, an upper triangle for each block of columns of V, with
	// which the block's product is I − V·T·Vᴴ. Its height is the width of a block.
	T *View
	// hasT is set once T has been computed.
	hasT bool
	// measureLengths has T made with the computed vᵢᴴ·vᵢ/2 in place of 1. That costs a launch for
	// each block, and keeps the rounding errors of the lengths from making Q less unitary.
	measureLengths bool
	// firstRow counts the leading rows that Q leaves alone, and V leaves out.
	firstRow int
}

// The widths of a block. On a GPU a wider one makes better products, and makes no
// single reflection slower.
const (
	cpuReflectorBlock = 48
	gpuReflectorBlock = 128
)

// newReflectors returns count reflectors of 0, for a Q of order n.
func (ws *Workspace) newReflectors(t driver.DType, n, firstRow, count int) *Reflectors {
	width := gpuReflectorBlock
	if ws.OnCPU() {
		width = cpuReflectorBlock
	}
	return &Reflectors{V: ws.Zeros(t, n-firstRow, count), T: ws.Zeros(t, min(width, count), count), firstRow: firstRow}
}

// block returns V and T for the block that starts at column lo.
func (q *Reflectors) block(lo int) (v, t *View) {
	width := min(q.T.Rows, q.V.Cols-lo)
	return q.V.Sub(lo, lo, q.V.Rows-lo, width), q.T.Sub(0, lo, width, width)
}

// reflect finds the reflector H that takes the column x to β·e₁, and replaces a by
// H·a. It stores the reflector's vector in v, and β in beta. This is LAPACK's larfg
// and larf in one primitive.
func (ws *Workspace) reflect(a, x, v, beta *View) {
	ws.Run(&driver.Reflect{A: a.Operand, X: x.Operand, V: v.Operand, Beta: beta.Operand})
}

// larft computes T for the block that starts at column lo, whose reflectors are all
// known. T is the inverse of the upper triangle of Vᴴ·V, taken with a unit diagonal.
func (ws *Workspace) larft(q *Reflectors, lo int) {
	v, t := q.block(lo)
	gram := ws.Product(v.Adjoint(), v)
	ws.Fill(t.Diagonal(), 1)
	if q.measureLengths {
		m := &driver.Map{Dst: gram.Diagonal().Operand}
		e, typ := &m.Expr, gram.Type
		square := e.Load(m.Dst)
		e.Apply(driver.Select, e.Apply(driver.Equal, square, e.Scalar(typ, 0)), e.Scalar(typ, 1), e.Apply(driver.Mul, square, e.Scalar(typ, 0.5)))
		ws.Run(m)
	}
	ws.Trsm(gram.Upper(!q.measureLengths), t)
	ws.Free(gram)
}

// larfb multiplies c from the left by I − V·T·Vᴴ, or by its adjoint, for the block
// that starts at column lo.
func (ws *Workspace) larfb(q *Reflectors, lo int, c *View, adjoint bool) {
	v, t := q.block(lo)
	if adjoint {
		t = t.Adjoint()
	}
	c = c.rowsFrom(q.firstRow + lo)
	vc := ws.Product(v.Adjoint(), c)
	tvc := ws.Product(t, vc)
	ws.Gemm(c, -1, v, tvc, 1)
	ws.Free(vc, tvc)
}

// Unmqr replaces the matrix C in c by
//
//	Q·C,  or if adjoint is set,  Qᴴ·C,
//
// where Q is the whole square matrix from Geqrf, Hetrd or Gebrd. So it also does the
// work of LAPACK's unmtr and unmbr.
//
// Hetrd and Gebrd leave T to the first call, as a caller that wants no vectors
// needs none. The Reflectors of Geqrf are only read.
func (ws *Workspace) Unmqr(q *Reflectors, c *View, adjoint bool) {
	if !adjoint && ws.applyInPackedBlocks(q, c) {
		return
	}
	width := max(q.T.Rows, 1)
	blocks := (q.V.Cols + width - 1) / width
	if !q.hasT {
		for i := range blocks {
			ws.larft(q, i*width)
		}
		q.hasT = true
	}
	for i := range blocks {
		if !adjoint { // the last reflector acts first
			i = blocks - 1 - i
		}
		ws.larfb(q, i*width, c, adjoint)
	}
}

// Ungqr forms the first len(scales) columns of Q in new scratch, each multiplied by
// its element of scales.
func (ws *Workspace) Ungqr(q *Reflectors, scales []complex128) *View {
	t, k := q.V.Type, len(scales)
	columns := ws.Zeros(t, q.firstRow+q.V.Rows, k)
	ws.Copy(columns.Diagonal(), ws.Upload(t, k, 1, scales))
	ws.Unmqr(q, columns, false)
	return columns
}
