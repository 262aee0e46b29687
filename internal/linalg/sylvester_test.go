package linalg_test

import (
	"errors"
	"math"
	"testing"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/linalg"
)

// regularCoefficient returns a matrix of the problem's kind, two of which make a regular equation.
func (p *problem) regularCoefficient(n int, discrete bool) *dense {
	a := p.offAxis(n)
	if p.kind == "unbalanced" { // Its eigenvalues are near 4·√n, whatever its norm.
		return a.rounded(p.t)
	}
	if a = p.placed(a); discrete {
		p.shift = 0 // The equation is not homogeneous.
		return a
	}
	if p.kind == "permutation" || p.kind == "grcar" || p.kind == "companion" || p.kind == "random" {
		a = a.plus(identity(n), 0.3) // Their pseudospectra reach the imaginary axis.
	}
	return a.rounded(p.t)
}

func (p *problem) checkEquation(a, b, q, x *dense, discrete bool) {
	p.Helper()
	if discrete {
		p.small("A·X·B − X + Q", a.times(x).times(b).minus(x).plus(q, 1), (a.norm()*b.norm()+1)*x.norm())
	} else {
		p.small("A·X + X·B − Q", a.times(x).plus(x.times(b), 1).minus(q), (a.norm()+b.norm())*x.norm())
	}
}

func TestSylvesterResiduals(t *testing.T) {
	eachProblemOf(t, false, offAxisKinds, 5, func(p *problem) {
		discrete := p.random.IntN(2) == 0
		q := p.placed(random(p.random, p.t, p.rows, p.cols))
		a, b := p.regularCoefficient(p.rows, discrete), p.regularCoefficient(p.cols, discrete)
		x, err := linalg.SolveSylvester(p.Context(), p.upload(a), p.upload(b), p.upload(q), linalg.Options{DiscreteTime: discrete})
		p.tolerate(err)
		p.checkEquation(a, b, q, p.download(x, p.rows, p.cols, 0), discrete)
	})
}

func TestLyapunovResiduals(t *testing.T) {
	eachProblemOf(t, true, offAxisKinds, 3, func(p *problem) {
		discrete, hermitian := p.random.IntN(2) == 0, p.random.IntN(3) > 0
		q := random(p.random, p.t, p.rows, p.rows)
		if hermitian {
			q = q.plus(q.adjoint(), 1)
		}
		q, a := p.placed(q), p.regularCoefficient(p.rows, discrete)
		solution, err := linalg.SolveLyapunov(p.Context(), p.upload(a), p.upload(q), linalg.Options{DiscreteTime: discrete})
		p.tolerate(err)
		x := p.download(solution, p.rows, p.rows, 0)
		p.checkEquation(a, a.adjoint(), q, x, discrete)
		if hermitian {
			p.exactlyHermitian("X", x)
		}
	})
}

func TestEquationsOfUnequalMagnitudes(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		large := math.Pow(10, p.digitsOfRange())
		for _, c := range []struct {
			a, b, q, want float64
			discrete      bool
		}{
			{0, 1 / large, 1, large, false},
			{large, 1 / large, 1, 1 / large, false},
			{large, 0.5 / large, 1, 2, true},
			{large, large, large, -1 / large, true},
			{1 / large, 1 / large, large, large, true},
			{0, large, 3, 3, true},
		} {
			scalar := func(x float64) *core.Matrix { return p.put(matrixOf(1, 1, x)) }
			x := p.get(linalg.SolveSylvester(p.Context(), scalar(c.a), scalar(c.b), scalar(c.q), linalg.Options{DiscreteTime: c.discrete}))
			p.near("x", x, matrixOf(1, 1, c.want), 8*p.t.Epsilon()*math.Abs(c.want))
		}
		unbalanced, zeros := matrixOf(2, 1, 3, large, 1/large, 2), matrixOf(2, 0, 0, 0, 0, 0)
		p.near("the solution for Q = 0", p.get(linalg.SolveLyapunov(p.Context(), p.put(unbalanced), p.put(zeros), linalg.Options{})), zeros, 0)
		small := p.put(matrixOf(1, 1, 1/large))
		if _, err := linalg.SolveLyapunov(p.Context(), small, p.put(matrixOf(1, 1, large)), linalg.Options{}); !errors.Is(err, core.ErrNotFinite) {
			p.Errorf("a solution that overflows: got %v", err)
		}
	})
}

// At this order, rounding might make a singular equation look as regular as these. They must be told from it.
func TestLargeEquationsThatKeepTheirDigitsGiveNoWarning(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		const n = 121
		gap := complex(80*p.t.Epsilon(), 0)
		for discrete, first := range map[bool]complex128{false: gap - 1, true: 1 - gap} {
			values := ones(n).shifted(-1)
			values.data[0] = first
			x := p.get(linalg.SolveSylvester(p.Context(), p.put(diagonal(values)), p.put(ones(1)), p.put(ones(n)), linalg.Options{DiscreteTime: discrete}))
			p.near("the large element times the gap", matrixOf(1, real(gap), real(x.data[0])), ones(1), 8*p.t.Epsilon())
		}
	})
}

func TestEquationsWithoutAUniqueSolution(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		lyapunov := func(a *dense, discrete bool) error {
			return errorOf(linalg.SolveLyapunov(p.Context(), p.put(a), p.put(identity(a.rows)), linalg.Options{DiscreteTime: discrete}))
		}
		a := matrixOf(2, 1, 1, 2, 3, 4)
		for name, err := range map[string]error{
			"a commutator":  errorOf(linalg.SolveSylvester(p.Context(), p.put(a), p.put(a.plus(a, -2)), p.put(a), linalg.Options{})),
			"zeros":         lyapunov(a.minus(a), false),
			"an integrator": lyapunov(matrixOf(2, 1, 0, 1, 0, -1), false),
			"an oscillator": lyapunov(matrixOf(2, 1, 0, 1, -4, 0), false),
			"a rotation":    lyapunov(matrixOf(2, 1, 0.6, 0.8, -0.8, 0.6), true),
			"reciprocals":   lyapunov(matrixOf(2, 1, 4, 1, 0, 0.25), true),
		} {
			if !errors.Is(err, core.ErrSingular) {
				p.Errorf("%s: got %v", name, err)
			}
		}

		// Rounding may hide that these are singular, but not that they are nearly so.
		for trial := range p.trials() {
			n, discrete := 2+trial/2, trial%2 == 0
			p.rows, p.cols = n, n
			a := p.spectrum(true, func(i int) float64 {
				if i == 0 && discrete {
					return 0.5
				} else if i == 0 {
					return -2
				}
				return float64(1 + i)
			})
			if err := lyapunov(a, discrete); !errors.Is(err, core.ErrSingular) && !errors.Is(err, core.ErrIllConditioned) {
				p.Errorf("order %d, discrete %v: got %v", n, discrete, err)
			}
		}

		// No sum of eigenvalues is small here: only the estimate can tell.
		n := int(-math.Log2(p.t.Epsilon()) / 2.5)
		chain := generate(n, n, func(i, j int) complex128 { return map[int]complex128{0: -0.25, 1: 1}[j-i] })
		x, err := linalg.SolveLyapunov(p.Context(), p.put(chain), p.put(identity(n)), linalg.Options{})
		if !errors.Is(err, core.ErrIllConditioned) {
			p.Fatalf("a long chain: got %v", err)
		}
		p.checkEquation(chain, chain.adjoint(), identity(n), download(p.T, x), false)
	})
}
