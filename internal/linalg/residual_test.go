package linalg_test

import (
	"context"
	"errors"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/linalg"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

var defaults linalg.Options

// regular reports that the problem's matrix is far from singular.
func (p *problem) regular() bool {
	return slices.Contains(regularKinds, p.kind)
}

func (p *problem) upperTriangular(what string, a *dense) {
	p.Helper()
	for k, v := range a.data {
		if k/a.cols > k%a.cols && v != 0 {
			p.Fatalf("%s is not triangular", what)
		}
	}
}

// solves checks the backward error of a solve, which may refuse or warn only if
// the matrix is not regular.
func (p *problem) solves(a *dense, solve func(b *core.Matrix) (*core.Matrix, error)) {
	p.Helper()
	b := a.times(random(p.random, p.t, p.cols, 3).shifted(-3)).rounded(p.t)
	result, err := solve(p.upload(b))
	if !p.regular() && errors.Is(err, core.ErrSingular) {
		return
	}
	if p.regular() || !errors.Is(err, core.ErrIllConditioned) {
		p.must(err)
	}
	// Where pivots are rounding errors of rounding errors, the answer may overflow.
	if x := p.download(result, p.cols, 3, 0); err == nil || x.norm() <= math.MaxFloat64 {
		p.small("A·x − b", a.times(x).minus(b), a.norm()*x.norm())
	}
}

func TestLU(t *testing.T) {
	eachProblem(t, false, allKinds, func(p *problem) {
		a := p.matrix(false)
		f, err := linalg.LU(p.Context(), p.upload(a), defaults)
		p.must(err)
		factors, err := f.Factors(p.Context(), defaults)
		p.must(err)
		p.checkLU(a, factors)
		if p.rows == p.cols {
			p.solves(a, func(b *core.Matrix) (*core.Matrix, error) { return f.Solve(p.Context(), b, defaults) })
		}
	})
}

func TestInverseAndCondition(t *testing.T) {
	eachProblem(t, true, regularKinds, func(p *problem) {
		if p.rows == 0 {
			return
		}
		a := p.matrix(false)
		if p.kind == "huge" {
			p.shift -= 40 // keeps the inverse from underflowing
		}
		m := p.upload(a)
		result, err := linalg.Inverse(p.Context(), m, defaults)
		p.must(err)
		x := p.download(result, p.rows, p.rows, -p.shift)
		cond := a.norm() * x.norm()
		p.small("A·A⁻¹ − I", a.times(x).minus(identity(p.rows)), cond)
		estimate, err := linalg.CondEstimate(p.Context(), m, defaults)
		p.must(err)
		if !(cond/3 <= estimate && estimate <= cond*1.01) {
			p.Errorf("the condition number is %g, and its estimate %g", cond, estimate)
		}
	})
}

func TestCholesky(t *testing.T) {
	eachProblem(t, true, allKinds, func(p *problem) {
		root := p.matrix(false)
		a := p.positiveDefinite(root)
		a = p.placed(a)
		f, err := linalg.Cholesky(p.Context(), p.upload(a), defaults)
		p.must(err)
		factors, err := f.Factors(p.Context(), defaults)
		p.must(err)
		p.checkCholesky(a, factors[0])
		p.solves(a, func(b *core.Matrix) (*core.Matrix, error) { return f.Solve(p.Context(), b, defaults) })
	})
}

func TestQR(t *testing.T) {
	eachProblem(t, false, allKinds, func(p *problem) {
		a := p.matrix(false)
		f, err := linalg.QR(p.Context(), p.upload(a), defaults)
		p.must(err)
		factors, err := f.Factors(p.Context(), defaults)
		p.must(err)
		p.checkQR(a, factors)
		if p.rows >= p.cols {
			p.solves(a, func(b *core.Matrix) (*core.Matrix, error) { return f.Solve(p.Context(), b, defaults) })
		}
	})
}

func TestLstsq(t *testing.T) {
	eachProblem(t, false, allKinds, func(p *problem) {
		a := p.matrix(false)
		b := random(p.random, p.t, p.rows, 2).shifted(-3).rounded(p.t)
		result, rank, err := linalg.Lstsq(p.Context(), p.upload(a), p.upload(b), defaults)
		p.must(err)
		x, short := p.download(result, p.cols, 2, 0), min(p.rows, p.cols)
		gradient := a.adjoint().times(a.times(x).minus(b))
		p.small("Aᴴ·(A·x − b)", gradient, a.adjoint().norm()*(a.norm()*x.norm()+b.norm()))

		want, known := map[string]int{"deficient": short / 2, "zero": 0, "ones": min(1, short)}[p.kind]
		if p.regular() {
			want, known = short, true
		}
		if !known {
			return
		}
		if rank != want {
			p.Fatalf("the rank is %d, want %d", rank, want)
		}
		if p.shift == 0 && p.kind != "random" {
			// The pseudo-inverse reaches the shortest solution by another way.
			inverse, err := linalg.Pinv(p.Context(), p.upload(a), defaults)
			p.must(err)
			pinv := p.download(inverse, p.cols, p.rows, 0)
			cond := a.norm() * pinv.norm()
			p.small("A·A⁺·A − A", a.times(pinv).times(a).minus(a), a.norm()*cond)
			p.small("x − A⁺·b", x.minus(pinv.times(b)), pinv.norm()*b.norm()*cond)
		}
	})
}

// ordered requires real values that rise, or with a sign of −1 fall.
func (p *problem) ordered(values *dense, sign float64) {
	p.Helper()
	for i, v := range values.data {
		if imag(v) != 0 || i > 0 && sign*real(v) < sign*real(values.data[i-1]) {
			p.Fatalf("value %d, %v, is complex or out of order", i, v)
		}
	}
}

func TestEigh(t *testing.T) {
	eachProblem(t, true, allKinds, func(p *problem) { p.checkEigh(p.matrix(true)) })
}

func (p *problem) checkEigh(a *dense) {
	n := p.rows
	m := p.upload(a)
	results, err := linalg.Eigh(p.Context(), m, true, defaults)
	p.must(err)
	values := p.checkEigenpairs(a, results)
	results, err = linalg.Eigh(p.Context(), m, false, defaults)
	p.must(err)
	p.small("the change in the values alone", p.download(results[0], n, 1, p.shift).minus(values), 0)
}

func TestSVD(t *testing.T) {
	eachProblem(t, false, allKinds, func(p *problem) { p.checkSVD(p.matrix(false)) })
}

func (p *problem) checkSVD(a *dense) {
	k := min(p.rows, p.cols)
	m := p.upload(a)
	results, err := linalg.SVD(p.Context(), m, true, defaults)
	p.must(err)
	s := p.checkSingularTriplets(a, results)
	results, err = linalg.SVD(p.Context(), m, false, defaults)
	p.must(err)
	p.small("the change in the values alone", p.download(results[0], k, 1, p.shift).minus(s), 0)
}

func TestExpmAndPower(t *testing.T) {
	eachProblem(t, true, unscaledKinds, func(p *problem) {
		// With a norm of up to 16, the device has to scale and square.
		const doublings = 4
		a := p.matrix(false)
		want, term := identity(p.rows), identity(p.rows)
		for k := 1; k < 19 && p.rows < 200; k++ {
			next := term.times(a)
			term = generate(p.rows, p.rows, func(i, j int) complex128 { return next.at(i, j) / complex(float64(k), 0) })
			want = generate(p.rows, p.rows, func(i, j int) complex128 { return want.at(i, j) + term.at(i, j) })
		}
		if p.rows < 200 {
			for range doublings {
				want = want.times(want)
			}
			result, err := linalg.Expm(p.Context(), p.upload(a.shifted(doublings)), defaults)
			p.must(err)
			p.small("the error in eᴬ", p.download(result, p.rows, p.rows, 0).minus(want), want.norm()*(1<<doublings))
		}
		square := a.times(a)
		result, err := linalg.Power(p.Context(), p.upload(a), 5, defaults)
		p.must(err)
		p.small("the error in A⁵", p.download(result, p.rows, p.rows, 0).minus(square.times(square).times(a)), math.Pow(a.norm(), 5))
	})
}

// Undoing the scales here takes a factor that is out of range, and meets a 0.
func TestScalesFarApart(t *testing.T) {
	drivertest.Each(t, func(t *testing.T, drv driver.Device) {
		dev := core.NewDevice(drv)
		a := core.FromBytes(dev, driver.Float32, 2, 2, core.Bytes([]float32{0x1p-100, 0, 0, 1}))
		b := core.FromBytes(dev, driver.Float32, 2, 2, core.Bytes([]float32{0, 0x1p-100, 0x1p100, 0}))
		for _, factor := range []func(context.Context, *core.Matrix, linalg.Options) (*linalg.Factorization, error){linalg.LU, linalg.Cholesky} {
			f, err := factor(t.Context(), a, defaults)
			if err != nil {
				t.Fatal(err)
			}
			x, err := f.Solve(t.Context(), b, defaults)
			if err != nil {
				t.Fatal(err)
			}
			got, want := download(t, x).data, []complex128{0, 1, 0x1p100, 0}
			if !slices.EqualFunc(got, want, func(g, w complex128) bool { return cmplx.Abs(g-w) <= 1e-6*real(w) }) {
				t.Errorf("got %v, want %v", got, want)
			}
		}
	})
}

func (p *problem) checkLU(a *dense, factors []*core.Matrix) {
	k := min(p.rows, p.cols)
	order := p.download(factors[0], p.rows, 1, 0)
	l, u := p.download(factors[1], p.rows, k, 0), p.download(factors[2], k, p.cols, p.shift)
	p.upperTriangular("L", l.adjoint())
	p.upperTriangular("U", u)
	if slices.ContainsFunc(l.data, func(v complex128) bool { return cmplx.Abs(v) > 1.4143 }) {
		p.Error("a multiplier is larger than pivoting allows")
	}
	permuted := generate(p.rows, p.cols, func(i, j int) complex128 { return a.at(int(real(order.data[i])), j) })
	p.small("L·U − P·A", l.times(u).minus(permuted), a.norm())
}

// positiveDefinite returns about root·rootᴴ.
func (p *problem) positiveDefinite(root *dense) *dense {
	a := root.times(root.adjoint())
	for i := range p.rows {
		// This keeps it positive definite through rounding.
		lift := 4 * float64(p.rows) * p.t.Epsilon()
		if p.regular() || p.kind == "zero" {
			lift = 0.01
		}
		a.data[i*p.rows+i] = complex(real(a.at(i, i))*(1+lift)+lift*lift, 0)
	}
	return a
}

func (p *problem) checkCholesky(a *dense, factor *core.Matrix) {
	l := p.download(factor, p.rows, p.rows, p.shift/2)
	p.upperTriangular("L", l.adjoint())
	p.small("L·Lᴴ − A", l.times(l.adjoint()).minus(a), a.norm())
}

func (p *problem) checkQR(a *dense, factors []*core.Matrix) {
	k := min(p.rows, p.cols)
	q, r := p.download(factors[0], p.rows, k, 0), p.download(factors[1], k, p.cols, p.shift)
	p.orthonormal("Q", q)
	p.upperTriangular("R", r)
	p.small("Q·R − A", q.times(r).minus(a), a.norm())
}

// checkEigenpairs returns the values.
func (p *problem) checkEigenpairs(a *dense, results []*core.Matrix) *dense {
	n := p.rows
	values, vectors := p.download(results[0], n, 1, p.shift), p.download(results[1], n, n, 0)
	p.ordered(values, 1)
	p.orthonormal("V", vectors)
	p.small("V·Λ·Vᴴ − A", vectors.times(diagonal(values).times(vectors.adjoint())).minus(a), a.norm())
	return values
}

// checkSingularTriplets returns the values.
func (p *problem) checkSingularTriplets(a *dense, results []*core.Matrix) *dense {
	k := min(p.rows, p.cols)
	s := p.download(results[0], k, 1, p.shift)
	u, v := p.download(results[1], p.rows, k, 0), p.download(results[2], p.cols, k, 0)
	p.ordered(s, -1)
	if k > 0 && real(s.data[k-1]) < 0 {
		p.Error("a singular value is negative")
	}
	p.orthonormal("U", u)
	p.orthonormal("V", v)
	p.small("U·S·Vᴴ − A", u.times(diagonal(s).times(v.adjoint())).minus(a), a.norm())
	return s
}
