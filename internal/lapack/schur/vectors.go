package schur

import "math"

// The eigenvectors of a real matrix are kept in a real matrix. For a pair of conjugate values, its two
// columns are the real and the imaginary part of the first one's vector.

// Values appends the eigenvalues of the Schur form of order n whose elements are given by at.
// Of a pair, that with the positive imaginary part comes first.
func Values(values []complex128, n int, at func(i, j int) complex128) []complex128 {
	for k := 0; k < n; k++ {
		value := at(k, k)
		if k+1 < n && at(k+1, k) != 0 {
			value += complex(0, math.Sqrt(size(at(k+1, k)))*math.Sqrt(size(at(k, k+1))))
			values, value = append(values, value), conj(value)
			k++
		}
		values = append(values, value)
	}
	return values
}

// width returns how many columns of m the eigenvector of a value takes, if it is not the second of a pair.
func (m *Matrix) width(value complex128) int {
	if !m.Complex && imag(value) != 0 {
		return 2
	}
	return 1
}

// element returns row i of the vector that takes so many columns from j on.
func (m *Matrix) element(i, j, width int) complex128 {
	if at := i*m.stride + j; width == 2 {
		return complex(m.data[at], m.data[at+1])
	} else if !m.Complex {
		return complex(m.data[at], 0)
	}
	return m.At(i, j)
}

func (m *Matrix) setElement(i, j, width int, z complex128) {
	if at := i*m.stride + j; width == 2 {
		m.data[at], m.data[at+1] = real(z), imag(z)
	} else {
		m.Set(i, j, z)
	}
}

// An eigenvector is scaled down once an element passes mostGrowth. No divisor is under
// leastDivisor. Together they keep float64 from overflowing, and float32 in products with T.
const mostGrowth, leastDivisor = 0x1p20, 0x1p-900

// BackSubstitute finds some rows of the upper triangular matrix X of the eigenvectors of a Schur
// form T. Those under them must be known. Here t is the block on the diagonal of T in those
// rows, and values and the columns of x start where it does.
//
// On entry x holds T·X for the known rows alone, and on exit the new rows of X. If a column
// had to be scaled down, the result has the factors by which the known rows are to be scaled too.
func (p *Precision) BackSubstitute(x, t *Matrix, values []complex128) (factors []complex128) {
	for end := t.Rows; end > 0; {
		rows := t.blockBefore(end, 0)
		i := end - rows
		for r := i; r < end && end < t.Rows; r++ {
			x.addRows(x.from(r, alignDown(end)), end, alignDown(end), t.Rows-end, t.from(r, end))
		}
		a, b, c := t.At(i, i), t.At(i, i+1), t.At(i+1, i)
		for j := end; j < x.Cols; j += x.width(values[j]) {
			value, width := values[j], x.width(values[j])
			// A divisor of 0 comes from a repeated value, which may be moved by a rounding error.
			least := p.Epsilon*size(value) + leastDivisor
			var y, z complex128
			if rows == 1 {
				y = over(x.element(i, j, width), atLeast(value-a, least))
			} else {
				y, z = solve2(value-a, -b, -c, x.element(i, j, width), x.element(i+1, j, width), least)
				x.setElement(i+1, j, width, z)
			}
			x.setElement(i, j, width, y)
			if growth := size(y) + size(z); growth > mostGrowth {
				factors = x.scaleDown(j, width, 1/growth, factors)
			}
		}
		// The block's own vector starts here. That of a pair is (1, i·ω/b), scaled so that no element exceeds 1.
		x.Set(i, i, 1)
		if omega := complex(imag(values[i]), 0); rows == 2 && size(b) >= size(c) {
			x.Set(i+1, i+1, over(omega, b))
		} else if rows == 2 {
			x.Set(i, i, over(b, omega))
			x.Set(i+1, i+1, 1)
		}
		end = i
	}
	return factors
}

func atLeast(divisor complex128, least float64) complex128 {
	if size(divisor) < least {
		return complex(least, 0)
	}
	return divisor
}

// solve2 solves (a b; c a)·(x; y) = (u; v) with complete pivoting, and no pivot under least.
func solve2(a, b, c, u, v complex128, least float64) (x, y complex128) {
	d := a
	swapsColumns := size(b) > size(a) && size(b) >= size(c)
	if swapsColumns {
		a, b, c, d = b, a, d, c
	} else if size(c) > size(a) {
		a, b, c, d, u, v = c, d, a, b, v, u
	}
	inverse := over(1, atLeast(a, least))
	factor := c * inverse
	y = over(v-factor*u, atLeast(d-factor*b, least))
	if x = u*inverse - (b*inverse)*y; swapsColumns {
		return y, x
	}
	return x, y
}

// scaleDown multiplies so many columns of m from j on by f, and their factors, which are 1 if nil.
func (m *Matrix) scaleDown(j, width int, f float64, factors []complex128) []complex128 {
	for len(factors) < m.Cols {
		factors = append(factors, 1)
	}
	for at := j * m.parts(); at < len(m.data); at += m.stride * m.parts() {
		for k := at; k < at+width*m.parts(); k++ {
			m.data[k] *= f
		}
	}
	for k := j; k < j+width; k++ {
		factors[k] = times(factors[k], f)
	}
	return factors
}
