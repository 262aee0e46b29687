package linalg

import (
	"context"
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/elementary"
)

// Logm returns the principal logarithm.
func Logm(ctx context.Context, m *core.Matrix, options Options) (*core.Matrix, error) {
	return principalFunction(ctx, "Logm", m, options, 14, (*job).logarithm)
}

func (j *job) logarithm(t driver.DType, c *coefficient) *view {
	// logOf takes an eigenvalue of c.w, and returns the logarithm of the matrix's own.
	logOf := func(value complex128, size float64) complex128 {
		small := modulus(value) <= eigenvalueNoise(t, c.w.Rows, size)
		exact := c.triangular && modulus(value) >= math.Ldexp(1, -maxExponent(t))
		if value == 0 || small && isNegative(value) && !t.IsComplex() {
			j.fail(core.ErrSingular, "the matrix is singular to the precision of %v, and so has no logarithm", t)
		} else if small && !exact {
			j.warnOfFunction("logarithm")
		}
		j.requireOffTheCut(t, value, c.exponent, "logarithm")
		// Adding the exponent's logarithm would cancel digits where the eigenvalue is near 1.
		const nearOne = 64
		near := max(-nearOne, min(c.exponent, nearOne))
		value = complex(math.Ldexp(real(value), near), math.Ldexp(imag(value), near))
		return elementary.ComplexLog(value) + complex(float64(c.exponent-near)*math.Ln2, 0)
	}
	if c.hermitian {
		x := j.hermitianFunction(t, c, func(value, size float64) complex128 { return logOf(complex(value, 0), size) })
		return j.unbalancedResult(t, x, c, c, 0)
	}

	f := j.triangularized(j.schur(c.w))
	f.snapToTheCut()
	logs, scaledLogs := make([]complex128, len(f.values)), make([]complex128, len(f.values))
	for i, value := range f.values {
		logs[i] = logOf(value, f.size)
		if j.OK() {
			scaledLogs[i] = elementary.ComplexLog(value)
		}
	}
	root, _ := j.firstRoot(f, "logarithm")
	// A factor of the matrix changes only the diagonal of its logarithm.
	l := j.triangularLog(root, scaledLogs)
	j.setDiagonal(l, logs)
	return j.unbalancedResult(t, j.transformed(f.z, l, f.z.Adjoint()), c, c, 0)
}
