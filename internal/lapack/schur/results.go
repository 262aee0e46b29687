package schur

import (
	"math"
	"slices"
)

// Eigenpair is an eigenvalue, with what it takes to find and normalize its vector.
type Eigenpair struct {
	Value   complex128
	modulus float64
	// The vector takes width columns from column on. If mirrored is set, it is the conjugate of those.
	column, width int
	mirrored      bool
	// factor takes it to a norm of 1, and the element in row peak to the positive real axis.
	factor complex128
	peak   int
	// largest and sum are its largest square, and the sum of all.
	largest, sum float64
}

// Sorted returns the eigenpairs by falling magnitude, and then by falling real and imaginary parts,
// but that the conjugates of a real matrix stay together. It reuses pairs.
func Sorted(pairs []Eigenpair, values []complex128, isComplex bool) []Eigenpair {
	pairs = pairs[:0]
	for j := 0; j < len(values); {
		value := values[j]
		p := Eigenpair{Value: value, modulus: math.Hypot(real(value), imag(value)), column: j, width: 1}
		if !isComplex && imag(value) != 0 {
			p.width = 2
		}
		// Insertion takes little time beside the rest, and far less code than a general sort.
		at := len(pairs)
		for at > 0 && p.precedes(&pairs[at-pairs[at-1].width]) {
			at -= pairs[at-1].width
		}
		for range p.width {
			pairs = append(pairs, p)
			copy(pairs[at+1:], pairs[at:])
			pairs[at] = p
			p.Value, p.mirrored, at, j = conj(value), true, at+1, j+1
		}
	}
	return pairs
}

func (p *Eigenpair) precedes(q *Eigenpair) bool {
	switch {
	case p.modulus != q.modulus:
		return p.modulus > q.modulus
	case real(p.Value) != real(q.Value):
		return real(p.Value) > real(q.Value)
	}
	return imag(p.Value) > imag(q.Value)
}

// Measure finds the factors that normalize the vectors in v. Their squares must be in range.
func Measure(pairs []Eigenpair, v *Matrix) {
	for i := range v.Rows {
		for k := range pairs {
			p := &pairs[k]
			square := squared(v.element(i, p.column, p.width))
			if p.sum += square; square > p.largest {
				p.largest, p.peak = square, i
			}
		}
	}
	for k := range pairs {
		p := &pairs[k]
		p.factor = times(conj(v.element(p.peak, p.column, p.width)), 1/math.Sqrt(p.largest)/math.Sqrt(p.sum))
	}
}

// Row stores row i of the normalized vectors, in the order of the pairs, after Measure.
func Row(dst []complex128, pairs []Eigenpair, v *Matrix, i int) {
	for k := range pairs {
		p := &pairs[k]
		if p.mirrored {
			dst[k] = conj(dst[k-1])
			continue
		}
		dst[k] = v.element(i, p.column, p.width) * p.factor
		if p.peak == i || p.width == 1 && !v.Complex {
			dst[k] = complex(real(dst[k]), 0)
		}
	}
}

// Equalize scales each eigenvector in v to a 1-norm of about 1.
func Equalize(v *Matrix, values []complex128) {
	norms := v.vectorNorms(values)
	for i := range v.Rows {
		for j := range v.Cols {
			v.Set(i, j, times(v.At(i, j), 1/norms[j]))
		}
	}
}

// vectorNorms returns about the 1-norm of each column. Those of a pair of values are taken together.
func (m *Matrix) vectorNorms(values []complex128) []float64 {
	norms := make([]float64, m.Cols)
	for i := range m.Rows {
		for j := range norms {
			norms[j] += size(m.At(i, j))
		}
	}
	for j := 0; j < len(values); j += m.width(values[j]) {
		if m.width(values[j]) == 2 {
			norms[j] += norms[j+1]
			norms[j+1] = norms[j]
		}
	}
	return norms
}

// Residual returns about the largest ‖A·x − λ·x‖₁/‖A‖₁ of the eigenvectors in v, after Equalize.
// It takes A·v in product, and destroys that.
func Residual(a, v, product *Matrix, values []complex128) float64 {
	for i := range v.Rows {
		for j := 0; j < v.Cols; j += v.width(values[j]) {
			width := v.width(values[j])
			product.setElement(i, j, width, product.element(i, j, width)-values[j]*v.element(i, j, width))
		}
	}
	return slices.Max(product.vectorNorms(values)) / slices.Max(a.vectorNorms(nil))
}
