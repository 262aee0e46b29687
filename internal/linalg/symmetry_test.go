package linalg_test

import (
	"errors"
	"math"
	"math/cmplx"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/linalg"
)

// choleskyProduct returns L·Lᴴ for the factor of a.
func (p *problem) choleskyProduct(a *core.Matrix, options linalg.Options) *dense {
	p.Helper()
	f, err := linalg.Cholesky(p.Context(), a, options)
	p.must(err)
	factors, err := f.Factors(p.Context(), defaults)
	p.must(err)
	l := download(p.T, factors[0])
	return l.times(l.adjoint())
}

// eighProduct returns V·Λ·Vᴴ for the eigenvalues and vectors of a.
func (p *problem) eighProduct(a *core.Matrix, options linalg.Options) *dense {
	p.Helper()
	results, err := linalg.Eigh(p.Context(), a, true, options)
	p.must(err)
	vectors := download(p.T, results[1])
	return vectors.times(diagonal(download(p.T, results[0]))).times(vectors.adjoint())
}

func TestGaussianProcessIsSymmetricEnough(t *testing.T) {
	eachType(t, 2, func(p *problem) {
		if p.t.IsComplex() {
			return
		}
		// kernel relates two sets of points spread over [0, 6].
		kernel := func(rows, cols int, jitter complex128) *dense {
			return generate(rows, cols, func(i, j int) complex128 {
				distance := 6 * (float64(i)/float64(rows-1) - float64(j)/float64(cols-1))
				if i == j {
					return complex(math.Exp(-distance*distance/2), 0) + jitter
				}
				return complex(math.Exp(-distance*distance/2), 0)
			})
		}
		inverse, err := linalg.Inverse(p.Context(), p.put(kernel(200, 200, 0.01)), defaults)
		p.must(err)
		_, err = linalg.Cholesky(p.Context(), inverse, defaults)
		p.must(err)
		_, err = linalg.Eigh(p.Context(), inverse, false, defaults)
		p.must(err)
		if p.t == driver.Float64 { // in float32, no digit of the posterior is right
			cross := kernel(50, 200, 0)
			posterior := kernel(50, 50, 1e-6).minus(cross.times(download(p.T, inverse)).times(cross.adjoint()))
			p.near("L·Lᴴ", p.choleskyProduct(p.put(posterior), defaults), posterior, 1e-10)
		}
	})
}

func TestAsymmetryIsAveragedOrRefused(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		mean := matrixOf(3, 1, 8, 1, 0, 1, 2, 1, 0, 1, 2)
		skewed := func(fraction float64) *core.Matrix {
			return p.put(mean.minus(matrixOf(3, 8*fraction/2, 0, 0, 0, 0, 0, 1, 0, -1, 0)))
		}
		accepted := skewed(0.95 * math.Sqrt(p.t.Epsilon()))
		p.near("L·Lᴴ", p.choleskyProduct(accepted, defaults), mean, 100*p.t.Epsilon())
		p.near("V·Λ·Vᴴ", p.eighProduct(accepted, defaults), mean, 100*p.t.Epsilon())

		for fraction, size := range map[float64]string{1.1 * math.Sqrt(p.t.Epsilon()): "", 0.02: "by 0.02 times"} {
			_, choleskyErr := linalg.Cholesky(p.Context(), skewed(fraction), defaults)
			_, eighErr := linalg.Eigh(p.Context(), skewed(fraction), false, defaults)
			for _, err := range []error{choleskyErr, eighErr} {
				if !errors.Is(err, core.ErrNotSymmetric) || !strings.Contains(err.Error(), size) || !strings.Contains(err.Error(), "one triangle") {
					p.Errorf("an asymmetry of %g: got %v", fraction, err)
				}
			}
		}
	})
}

func TestOneTriangleIsRead(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		const n = 7
		a := p.wellConditioned(n, n, true)
		for _, triangle := range []linalg.Triangle{linalg.LowerTriangle, linalg.UpperTriangle} {
			half := p.upload(generate(n, n, func(i, j int) complex128 {
				switch {
				case i == j:
					return complex(real(a.at(i, i)), math.NaN())
				case (i > j) == (triangle == linalg.LowerTriangle):
					return a.at(i, j)
				}
				return cmplx.NaN()
			}))
			options := linalg.Options{Triangle: triangle}
			p.small("L·Lᴴ − A", p.choleskyProduct(half, options).minus(a), a.norm())
			p.small("V·Λ·Vᴴ − A", p.eighProduct(half, options).minus(a), a.norm())
		}
	})
}
