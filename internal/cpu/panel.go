package cpu

import (
	"math"
	"math/cmplx"

	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
)

func (d *Device) luPanel(op *driver.LUPanel) {
	if op.A.Members() > 1 {
		d.luPanelBatch(op)
		return
	}
	d.panels(op.A.Type).factorLU(op)
}

func (d *Device) choleskyPanel(op *driver.CholeskyPanel) {
	if op.L.Members() > 1 {
		d.choleskyPanelBatch(op)
		return
	}
	d.panels(op.A.Type).factorCholesky(op)
}

func (d *Device) reflect(op *driver.Reflect) {
	if op.V.Members() > 1 {
		d.reflectBatch(op)
		return
	}
	d.panels(op.A.Type).reflect(op)
}

// panels runs the steps of the factorizations for one element type.
type panels interface {
	factorLU(op *driver.LUPanel)
	factorCholesky(op *driver.CholeskyPanel)
	reflect(op *driver.Reflect)
	tridiagonalStep(op *driver.TridiagonalStep)
}

func (d *Device) panels(t driver.DType) panels {
	if t.Real() == driver.Float64 {
		return &panelsOf[float64]{d, realsPerElement(t)}
	}
	return &panelsOf[float32]{d, realsPerElement(t)}
}

// panelsOf works on slices of T in which an element takes one or two places.
type panelsOf[T simd.Float] struct {
	*Device
	parts int
}

// line returns the memory of n adjacent elements, from (i, j) on.
func (p *panelsOf[T]) line(o *driver.Operand, i, j, n int) []T {
	return p.from(o, i, j)[:n*p.parts]
}

// from returns all the memory from element (i, j) on.
func (p *panelsOf[T]) from(o *driver.Operand, i, j int) []T {
	return Slice[T](o.Buf)[(o.Offset+i*o.RowStride+j*o.ColStride)*p.parts:]
}

func (p *panelsOf[T]) get(x []T, i int) complex128 {
	if p.parts == 1 {
		return complex(float64(x[i]), 0)
	}
	return complex(float64(x[2*i]), float64(x[2*i+1]))
}

func (p *panelsOf[T]) set(x []T, i int, v complex128) {
	x[i*p.parts] = T(real(v))
	if p.parts == 2 {
		x[2*i+1] = T(imag(v))
	}
}

// axpy adds alpha·x to y.
func (p *panelsOf[T]) axpy(alpha complex128, x, y []T) {
	re, im := T(real(alpha)), T(imag(alpha))
	if im == 0 {
		simd.Axpy(re, x, y)
		return
	}
	for i := 0; i < len(x); i += 2 {
		y[i] += re*x[i] - im*x[i+1]
		y[i+1] += re*x[i+1] + im*x[i]
	}
}

// dot returns xᴴ·y. It sums by halves, as the error of a running sum of like terms
// grows with their count, and would pass for an independent part of a column.
func (p *panelsOf[T]) dot(x, y []T) complex128 {
	leaf := 1024 // which simd.Dot spreads over many partial sums
	if p.parts == 2 {
		leaf = 128
	}
	if len(x) > leaf {
		half := ceilDiv(len(x), 2*leaf) * leaf
		return p.dot(x[:half], y[:half]) + p.dot(x[half:], y[half:])
	}
	var im T
	for i := 0; p.parts == 2 && i < len(x); i += 2 {
		im += x[i]*y[i+1] - x[i+1]*y[i]
	}
	return complex(float64(simd.Dot(x, y[:len(x)])), float64(im))
}

// sumOfSquares sums by halves, as dot does, but in float64.
func sumOfSquares[T simd.Float](x []T) (sum float64) {
	if len(x) > 32 {
		return sumOfSquares(x[:len(x)/2]) + sumOfSquares(x[len(x)/2:])
	}
	for _, value := range x {
		sum += float64(value) * float64(value)
	}
	return sum
}

// addLines adds to y the lines of a, which are stride elements apart, each
// times its weight.
func (p *panelsOf[T]) addLines(y, a []T, stride int, weights []T) {
	if p.parts == 1 && len(y) > 0 && len(weights) > 0 {
		simd.AddLines(y, a, stride, weights)
		return
	}
	for k := range len(weights) / p.parts {
		p.axpy(p.get(weights, k), a[k*stride*p.parts:][:len(y)], y)
	}
}

// divide divides x by a pivot, whose reciprocal might overflow.
func (p *panelsOf[T]) divide(x []T, pivot complex128) {
	if imag(pivot) == 0 {
		for i := range x {
			x[i] /= T(real(pivot))
		}
		return
	}
	for i := range len(x) / 2 {
		p.set(x, i, p.get(x, i)/pivot)
	}
}

// pivot returns the position of the first element with the largest |re| + |im|.
func (p *panelsOf[T]) pivot(x []T) int {
	at, best := 0, 0.0
	for i := 0; i < len(x); i += p.parts {
		size := math.Abs(float64(x[i]))
		if p.parts == 2 {
			size += math.Abs(float64(x[i+1]))
		}
		if size > best {
			at, best = i, size
		}
	}
	return at / p.parts
}

// swapRows applies the swaps of steps from first on to the columns from lo up to hi.
func (p *panelsOf[T]) swapRows(a *driver.Operand, lo, hi, first int, pivots []int32) {
	for j := lo; j < hi; j++ {
		x := p.line(a, 0, j, a.Rows)
		if p.parts == 2 {
			swapAll(cast[pair[T]](x), first, pivots)
		} else {
			swapAll(x, first, pivots)
		}
	}
}

func swapAll[E any](x []E, first int, pivots []int32) {
	for k, row := range pivots {
		x[first+k], x[row] = x[row], x[first+k]
	}
}

// factorLU is left-looking: a column is written once, and stays in cache while
// those before it stream past.
func (p *panelsOf[T]) factorLU(op *driver.LUPanel) {
	a, start, width := &op.A, op.Start, op.Pivots.Rows
	pivots := Slice[int32](op.Pivots.Buf)[op.Pivots.Offset:][:width]
	weights := make([]T, width*p.parts)
	for k := range width {
		j := start + k
		p.swapRows(a, j, j+1, start, pivots[:k])
		top := p.line(a, start, j, k)
		for i := range k {
			weight := -p.get(top, i)
			p.set(weights, i, weight)
			p.axpy(weight, p.line(a, start+i+1, start+i, k-i-1), top[(i+1)*p.parts:])
		}
		rest := p.line(a, j, j, a.Rows-j)
		p.addLines(rest, p.from(a, j, start), a.ColStride, weights[:k*p.parts])
		pivots[k] = int32(j + p.pivot(rest))
		p.swapRows(a, start, j+1, j, pivots[k:k+1])
		if pivot := p.get(rest, 0); pivot != 0 {
			p.divide(rest[p.parts:], pivot)
		}
	}
	const linesPerTask = 32
	p.Parallel(ceilDiv(a.Cols, linesPerTask), float64(8*a.Cols*width), func(task int) {
		lo, hi := task*linesPerTask, min((task+1)*linesPerTask, a.Cols)
		p.swapRows(a, lo, min(hi, start), start, pivots)
		p.swapRows(a, max(lo, start+width), hi, start, pivots)
	})
}

func (p *panelsOf[T]) factorCholesky(op *driver.CholeskyPanel) {
	l := &op.L
	weights := make([]T, l.Cols*p.parts)
	for j := range l.Cols {
		column, row := p.line(l, j, j, l.Rows-j), p.from(l, j, 0)
		copy(column, p.line(&op.A, j, j, l.Rows-j))
		for k := range j {
			p.set(weights, k, -cmplx.Conj(p.get(row, k*l.ColStride)))
		}
		p.addLines(column, row, l.ColStride, weights[:j*p.parts])
		if positive := column[0] > 0; !positive {
			clear(column)
			continue
		}
		root := math.Sqrt(float64(column[0]))
		p.set(column, 0, complex(root, 0))
		simd.Scale(T(1/root), column[p.parts:])
	}
}

// householder stores the V and Beta of op, and returns V unless it is 0.
func (p *panelsOf[T]) householder(op *driver.Reflect) []T {
	v, x := p.line(&op.V, 0, 0, op.V.Rows), p.from(&op.X, 0, 0)
	for i := range op.V.Rows {
		value := p.get(x, i*op.X.RowStride)
		if op.X.Conj {
			value = cmplx.Conj(value)
		}
		p.set(v, i, value)
	}
	beta, first, squares := p.from(&op.Beta, 0, 0), p.get(v, 0), sumOfSquares(v)
	if squares < driver.Negligible(op.V.Type) {
		p.set(beta, 0, first)
		clear(v)
		return nil
	}
	norm, size := math.Sqrt(squares), cmplx.Abs(first)
	shift := complex(norm, 0)
	if size > 0x1p-1000 {
		shift = complex(real(first)/size*norm, imag(first)/size*norm)
	}
	p.set(beta, 0, -shift)
	p.set(v, 0, first+shift)
	simd.Scale(T(1/math.Sqrt(norm*(norm+size))), v)
	return v
}

func (p *panelsOf[T]) reflect(op *driver.Reflect) {
	a, v := &op.A, p.householder(op)
	if v == nil || a.Cols == 0 {
		return
	}
	conjugate := v
	if p.parts == 2 {
		conjugate = make([]T, len(v))
		for i := range a.Rows {
			p.set(conjugate, i, cmplx.Conj(p.get(v, i)))
		}
	}
	if a.Conj {
		v, conjugate = conjugate, v
	}
	const linesPerTask = 64
	work := float64(len(v) * a.Cols)
	if a.RowStride == 1 {
		p.Parallel(ceilDiv(a.Cols, linesPerTask), work, func(task int) {
			for j := task * linesPerTask; j < min((task+1)*linesPerTask, a.Cols); j++ {
				column := p.line(a, 0, j, a.Rows)
				p.axpy(-p.dot(v, column), v, column)
			}
		})
		return
	}
	// Rows are contiguous, so each task sums some, in parts that are then added
	// in a fixed order. A few parts are enough to keep the threads busy.
	width, step := a.Cols*p.parts, max(linesPerTask, ceilDiv(a.Rows, 16))
	tasks := ceilDiv(a.Rows, step)
	mem := newArena()
	defer mem.release()
	sums := cast[T](mem.take(tasks * a.Cols * a.Type.Size()))
	p.Parallel(tasks, work/2, func(task int) {
		lo, hi, part := task*step, min((task+1)*step, a.Rows), sums[task*width:][:width]
		clear(part)
		p.addLines(part, p.from(a, lo, 0), a.RowStride, conjugate[lo*p.parts:hi*p.parts])
	})
	for task := 1; task < tasks; task++ {
		simd.Axpy(1, sums[task*width:][:width], sums)
	}
	p.Parallel(tasks, work/2, func(task int) {
		for i := task * step; i < min((task+1)*step, a.Rows); i++ {
			p.axpy(-p.get(v, i), sums[:width], p.line(a, i, 0, a.Cols))
		}
	})
}
