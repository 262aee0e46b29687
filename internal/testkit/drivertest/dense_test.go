package drivertest

import (
	"math"
	"math/cmplx"
	"slices"
)

// dense is a matrix on the host, as its rows. Its methods are the textbook's, in complex128.
type dense [][]complex128

func newDense(rows, cols int, value func(i, j int) complex128) dense {
	a := make(dense, rows)
	for i := range a {
		a[i] = make([]complex128, cols)
		for j := range a[i] {
			a[i][j] = value(i, j)
		}
	}
	return a
}

func identityOf(n int) dense {
	return newDense(n, n, func(i, j int) complex128 { return complex(float64(flagOf(i == j)), 0) })
}

func (a dense) cols() int { return len(a[0]) }

func (a dense) mapped(f func(i, j int, x complex128) complex128) dense {
	return newDense(len(a), a.cols(), func(i, j int) complex128 { return f(i, j, a[i][j]) })
}

func (a dense) clone() dense {
	return a.mapped(func(_, _ int, x complex128) complex128 { return x })
}

// scaled multiplies each element by a power of 2.
func (a dense) scaled(exponent func(i, j int) int) dense {
	return a.mapped(func(i, j int, x complex128) complex128 {
		return complex(math.Ldexp(real(x), exponent(i, j)), math.Ldexp(imag(x), exponent(i, j)))
	})
}

func (a dense) adjoint() dense {
	return newDense(a.cols(), len(a), func(i, j int) complex128 { return cmplx.Conj(a[j][i]) })
}

// hermitian returns (A + Aᴴ)/2.
func (a dense) hermitian() dense {
	return a.mapped(func(i, j int, x complex128) complex128 { return x/2 + cmplx.Conj(a[j][i])/2 })
}

func (a dense) times(b dense) dense {
	return newDense(len(a), b.cols(), func(i, j int) (sum complex128) {
		for k, x := range a[i] {
			sum += x * b[k][j]
		}
		return sum
	})
}

// timesDiagonal multiplies column j by element j of a column.
func (a dense) timesDiagonal(d dense) dense {
	return a.mapped(func(_, j int, x complex128) complex128 { return x * d[j][0] })
}

func (a dense) minus(b dense) dense {
	return a.mapped(func(i, j int, x complex128) complex128 { return x - b[i][j] })
}

func (a dense) column(j int) dense {
	return newDense(len(a), 1, func(i, _ int) complex128 { return a[i][j] })
}

// norm returns the 1-norm, which is NaN if an element is.
func (a dense) norm() (norm float64) {
	for j := range a.cols() {
		sum := 0.0
		for i := range a {
			sum += cmplx.Abs(a[i][j])
		}
		norm = max(norm, sum)
	}
	return norm
}

func (a dense) finite() bool {
	return !slices.ContainsFunc(slices.Concat(a...), func(x complex128) bool { return cmplx.IsNaN(x) || cmplx.IsInf(x) })
}

// innerProduct returns xᴴ·y.
func innerProduct(x, y []complex128) (sum complex128) {
	for i := range x {
		sum += cmplx.Conj(x[i]) * y[i]
	}
	return sum
}

// orthonormalized makes the rows orthonormal, by two rounds of Gram and Schmidt's method.
func (a dense) orthonormalized() dense {
	q := a.clone()
	for i, row := range q {
		for _, earlier := range slices.Concat(q[:i], q[:i]) {
			along := innerProduct(earlier, row)
			for j := range row {
				row[j] -= along * earlier[j]
			}
		}
		length := cmplx.Sqrt(innerProduct(row, row))
		for j := range row {
			row[j] /= length
		}
	}
	return q
}

// eliminate returns the determinant, as a phase and a logarithm, and the condition
// number in the 1-norm, by Gauss and Jordan's method.
func (a dense) eliminate() (phase complex128, logarithm, condition float64) {
	w, inverse := a.clone(), identityOf(len(a))
	phase = 1
	for k := range w {
		for i := k + 1; i < len(w); i++ {
			if cmplx.Abs(w[i][k]) > cmplx.Abs(w[k][k]) {
				w[i], w[k], inverse[i], inverse[k], phase = w[k], w[i], inverse[k], inverse[i], -phase
			}
		}
		pivot := w[k][k]
		if pivot == 0 {
			return 0, -infinity, infinity
		}
		phase, logarithm = phase*pivot/complex(cmplx.Abs(pivot), 0), logarithm+math.Log(cmplx.Abs(pivot))
		for j := range w {
			w[k][j], inverse[k][j] = w[k][j]/pivot, inverse[k][j]/pivot
		}
		for i := range w {
			for j, factor := 0, w[i][k]; j < len(w) && i != k; j++ {
				w[i][j], inverse[i][j] = w[i][j]-factor*w[k][j], inverse[i][j]-factor*inverse[k][j]
			}
		}
	}
	return phase, logarithm, a.norm() * inverse.norm()
}

// singularValues returns them in ascending order, by rotating pairs of rows until
// all are orthogonal: the one-sided Jacobi method.
func (a dense) singularValues() []float64 {
	if len(a) > a.cols() {
		a = a.adjoint()
	}
	w, negligible := a.clone(), 0x1p-120*a.norm()*a.norm()
	for sweep, rotated := 0, true; sweep < 40 && rotated; sweep++ {
		rotated = false
		for i, x := range w {
			for _, y := range w[:i] {
				xx, yy, xy := real(innerProduct(x, x)), real(innerProduct(y, y)), innerProduct(x, y)
				if cmplx.Abs(xy) <= 0x1p-51*math.Sqrt(xx*yy)+negligible {
					continue
				}
				rotated = true
				sin, cos := math.Sincos(math.Atan(2*cmplx.Abs(xy)/(xx-yy)) / 2)
				c, s := complex(cos, 0), xy*complex(sin/cmplx.Abs(xy), 0)
				for j := range x {
					x[j], y[j] = c*x[j]+cmplx.Conj(s)*y[j], c*y[j]-s*x[j]
				}
			}
		}
	}
	var values []float64
	for _, row := range w {
		values = append(values, math.Sqrt(real(innerProduct(row, row))))
	}
	slices.Sort(values)
	return values
}

// eigenvalues returns those of a Hermitian matrix, in ascending order. A shift makes them singular values.
func (a dense) eigenvalues() []float64 {
	shift := a.norm()
	values := a.mapped(func(i, j int, x complex128) complex128 { return x + complex(shift*float64(flagOf(i == j)), 0) }).singularValues()
	for i := range values {
		values[i] -= shift
	}
	return values
}
