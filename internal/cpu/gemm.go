package cpu

import (
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
)

// product is one product of a batch, with its offsets resolved.
type product struct {
	c, a, b     driver.Operand
	alpha, beta complex128
}

// multiplyAddWork is the work of one multiply-add in a large product.
const multiplyAddWork = 1.0 / 16

func (d *Device) gemm(op *driver.Gemm) {
	m, n, k := op.C.Rows, op.C.Cols, op.A.Cols
	if m == 0 || n == 0 {
		return
	}
	if op.Batch <= 1 && op.Table == nil && multiplyTiny(&op.C, &op.A, &op.B, op.Alpha, op.Beta) {
		return
	}
	// Reading the operands counts too: it is all the work of a skinny product.
	each := float64(m)*float64(n)*float64(k)*multiplyAddWork + float64(m*k+k*n+m*n)/2
	each *= float64(op.C.Type.Compute().Size() / 4 * parts(op.C.Type))
	batch := max(op.Batch, 1)
	workers := d.workers((each + 100) * float64(batch))
	if workers == 1 || batch < 2*workers && each > threadWork {
		multiplyRange(op, 0, batch, d.workers(each))
		return
	}
	step := ceilDiv(batch, 4*workers)
	share(workers, ceilDiv(batch, step), func(_ *arena, task int) {
		multiplyRange(op, task*step, min(batch, (task+1)*step), 1)
	})
}

// multiplyRange computes the products in [first, end) of a batch, each on so many workers.
func multiplyRange(op *driver.Gemm, first, end, workers int) {
	for n := first; n < end; n++ {
		p := product{op.C, op.A, op.B, op.Alpha, op.Beta}
		p.a.Offset += n * p.a.BatchStride
		p.b.Offset += n * p.b.BatchStride
		p.c.Offset += n * p.c.BatchStride
		if table := op.Table; table != nil {
			offsets := Slice[int32](table.Offsets.Buf)[table.Offsets.Offset+3*n:]
			p.a.Offset += int(offsets[0])
			p.b.Offset += int(offsets[1])
			p.c.Offset += int(offsets[2])
			scalars := &table.Scalars
			p.alpha = scalarAt(bytesOf(scalars.Buf), scalars.Type, scalars.Offset+2*n)
			p.beta = scalarAt(bytesOf(scalars.Buf), scalars.Type, scalars.Offset+2*n+1)
		}
		if !multiplyTiny(&p.c, &p.a, &p.b, p.alpha, p.beta) {
			p.multiply(workers)
		}
	}
}

func (p *product) transpose() { p.c, p.a, p.b = p.c.T(), p.b.T(), p.a.T() }

func (p *product) multiply(workers int) {
	if p.alpha == 0 || p.a.Cols == 0 {
		p.scaleOnly()
		return
	}
	// Kernels are wide along the rows of C, so those should be adjacent in
	// memory; but a vector goes on the right, where it costs least to pack.
	if p.c.Cols > 1 && (p.c.Rows == 1 || columnMajor(&p.c)) {
		p.transpose()
	}
	if t := p.c.Type.Compute(); p.c.Cols == 1 && (t == driver.Float32 || t == driver.Float64) {
		p.multiplyVector(workers)
		return
	}
	p.multiplyBlocks(workers)
}

// scaleOnly computes C = β·C.
func (p *product) scaleOnly() {
	if p.beta == 1 {
		return
	}
	g := newTiling(p.c.Rows, p.c.Cols, columnMajor(&p.c), tileSize, tileSize)
	mem := newArena()
	spare := mem.take(g.tileSize() * p.c.Type.Compute().Size())
	for n := range g.count() {
		if t := g.tile(n); !unstored(&p.c, t) {
			_, length := t.lines()
			p.loadScaled(spare, t)
			store(&p.c, t, spare, length)
		}
	}
	mem.release()
}

// loadScaled reads β times a tile of C into dst, with no gaps between lines.
func (p *product) loadScaled(dst []byte, t tile) {
	dst = dst[:t.size()*p.c.Type.Compute().Size()]
	if p.beta == 0 {
		clear(dst)
		return
	}
	_, length := t.lines()
	load(dst, length, &p.c, t)
	scale(dst, p.c.Type.Compute(), p.beta)
}

// scale multiplies values of the Compute type t by a factor.
func scale(values []byte, t driver.DType, factor complex128) {
	switch {
	case factor == 1:
	case t == driver.Complex64 && imag(factor) != 0:
		scaleComplex(cast[pair[float32]](values), factor)
	case t == driver.Complex128 && imag(factor) != 0:
		scaleComplex(cast[pair[float64]](values), factor)
	case t.Real() == driver.Float32:
		simd.Scale(float32(real(factor)), cast[float32](values))
	case t.Real() == driver.Float64:
		simd.Scale(real(factor), cast[float64](values))
	default:
		for i, ints := 0, cast[int32](values); i < len(ints); i++ {
			ints[i] *= int32(real(factor))
		}
	}
}

func scaleComplex[T simd.Float](values []pair[T], factor complex128) {
	f := narrow[T](factor)
	for i, z := range values {
		values[i] = pair[T]{z.re*f.re - z.im*f.im, z.re*f.im + z.im*f.re}
	}
}

// depthRange returns the range of the inner index outside which a tile of C
// meets only zeros that A or B does not store.
func (p *product) depthRange(t tile) (first, end int) {
	first, end = 0, p.a.Cols
	if s := p.a.Storage; s != nil {
		lo, hi := nonzeroDiagonals(s)
		first, end = max(first, t.i+lo), min(end, t.i+t.rows+hi)
	}
	if s := p.b.Storage; s != nil {
		lo, hi := nonzeroDiagonals(s)
		first, end = max(first, t.j-hi), min(end, t.j+t.cols-lo)
	}
	return first, end
}

func nonzeroDiagonals(s *driver.Storage) (lo, hi int) {
	lo, hi = s.Lo, s.Hi
	if s.Mirror != driver.Zeros {
		lo, hi = min(lo, -hi), max(hi, -lo)
	}
	if s.Unit {
		lo, hi = min(lo, 0), max(hi, 0)
	}
	return lo, hi
}

// multiplyTiny computes a product of general real matrices straight from their
// memory, and reports whether it did: only if that is faster than packing them.
func multiplyTiny(c, a, b *driver.Operand, alpha, beta complex128) bool {
	if c.Rows*c.Cols > 64 || c.Rows*c.Cols*a.Cols > 256 || a.Cols == 0 || alpha == 0 ||
		c.Storage != nil || a.Storage != nil || b.Storage != nil {
		return false
	}
	switch c.Type {
	case driver.Float32:
		multiplyTinyAs(c, a, b, float32(real(alpha)), float32(real(beta)))
	case driver.Float64:
		multiplyTinyAs(c, a, b, real(alpha), real(beta))
	default:
		return false
	}
	return true
}

func multiplyTinyAs[T simd.Float](c, a, b *driver.Operand, alpha, beta T) {
	cs, as, bs := Slice[T](c.Buf), Slice[T](a.Buf), Slice[T](b.Buf)
	// Two rows and two columns at a time; past an odd edge, the last is done twice.
	for i := 0; i < c.Rows; i += 2 {
		down := min(1, c.Rows-1-i)
		for j := 0; j < c.Cols; j += 2 {
			right := min(1, c.Cols-1-j)
			var s00, s01, s10, s11 T
			at, below := a.Offset+i*a.RowStride, down*a.RowStride
			bt, beside := b.Offset+j*b.ColStride, right*b.ColStride
			for range a.Cols {
				a0, a1, b0, b1 := as[at], as[at+below], bs[bt], bs[bt+beside]
				s00, s01, s10, s11 = s00+a0*b0, s01+a0*b1, s10+a1*b0, s11+a1*b1
				at, bt = at+a.ColStride, bt+b.RowStride
			}
			s00, s01, s10, s11 = alpha*s00, alpha*s01, alpha*s10, alpha*s11
			top := c.Offset + i*c.RowStride + j*c.ColStride
			bottom, next := top+down*c.RowStride, right*c.ColStride
			if beta != 0 {
				s00, s01, s10, s11 = s00+beta*cs[top], s01+beta*cs[top+next], s10+beta*cs[bottom], s11+beta*cs[bottom+next]
			}
			cs[top], cs[top+next], cs[bottom], cs[bottom+next] = s00, s01, s10, s11
		}
	}
}
