package linalg_test

import (
	"errors"
	"math"
	"testing"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/linalg"
)

// plusOuter returns a + x·xᴴ.
func (a *dense) plusOuter(x *dense) *dense {
	return a.minus(generate(x.rows, 1, func(i, _ int) complex128 { return -x.data[i] }).times(x.adjoint()))
}

func (p *problem) factorOf(f *linalg.Factorization, err error) *core.Matrix {
	p.Helper()
	p.must(err)
	factors, err := f.Factors(p.Context(), defaults)
	p.must(err)
	l := download(p.T, factors[0])
	for i := range l.rows {
		if z := l.at(i, i); !(real(z) > 0) || imag(z) != 0 {
			p.Fatalf("element %d of the diagonal is %v", i, z)
		}
	}
	return factors[0]
}

func TestCholeskyUpdateAndDowndate(t *testing.T) {
	someProblems(t, true, allKinds, func(p *problem) {
		n := p.rows
		a := p.placed(p.positiveDefinite(p.matrix(false)))
		f, err := linalg.Cholesky(p.Context(), p.upload(a), defaults)
		l := p.download(p.factorOf(f, err), n, n, p.shift/2)
		put := func(x *dense) *core.Matrix { return p.put(x.shifted(p.shift / 2)) }

		// Where a is ill-conditioned, L⁻¹·x is huge.
		x := random(p.random, p.t, n, 1).shifted(-5).rounded(p.t)
		updated, err := f.Update(p.Context(), put(x), false, defaults)
		p.checkCholesky(a.plusOuter(x), p.factorOf(updated, err))
		p.solves(a.plusOuter(x), func(b *core.Matrix) (*core.Matrix, error) { return updated.Solve(p.Context(), b, defaults) })

		// This takes nine tenths from a in one direction.
		x = l.times(generate(n, 1, func(i, _ int) complex128 { return complex(math.Sqrt(0.9/float64(n)), 0) })).rounded(p.t)
		downdated, err := f.Update(p.Context(), put(x), true, defaults)
		rest := p.download(p.factorOf(downdated, err), n, n, p.shift/2)
		p.upperTriangular("L", rest.adjoint())
		p.small("L·Lᴴ + x·xᴴ − A", rest.times(rest.adjoint()).plusOuter(x).minus(a), a.norm())
		if _, err := f.Update(p.Context(), put(x.shifted(1)), true, defaults); n > 0 && !errors.Is(err, core.ErrNotPositiveDefinite) {
			p.Errorf("taking too much gave %v", err)
		}
		p.checkCholesky(a, p.factorOf(f, nil))
	})
}

func TestAnUpdateMayChangeTheScale(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		size := math.Pow(10, p.digitsOfRange()/2)
		f, err := linalg.Cholesky(p.Context(), p.put(matrixOf(2, 1, 4, 0, 0, 1/size)), defaults)
		p.must(err)
		f, err = f.Update(p.Context(), p.put(matrixOf(1, size, 0, 1)), false, defaults)
		p.must(err)
		p.near("x", p.get(f.Solve(p.Context(), p.put(matrixOf(1, 1, 4, size*size)), defaults)), ones(2), 16*p.t.Epsilon())
		d, err := f.Det()
		p.must(err)
		if _, log := d.Log(); math.Abs(log-2*math.Log(2*size)) > 1e-5 {
			p.Errorf("the logarithm of the determinant is %g", log)
		}
	})
}

func TestBatchesOfUpdates(t *testing.T) {
	someBatches(t, true, func(b *batch) {
		a := b.fill(false, batchKinds, (*problem).positiveDefinite)
		columns := map[*member]*dense{}
		x := b.stack(func(m *member) *dense {
			if columns[m] = random(b.random, b.t, b.rows, 1).shifted(-4).rounded(b.t); m.kind == "repeated" {
				columns[m].data[0] = complex(math.NaN(), 0)
			}
			return columns[m].shifted(m.shift/2 - m.shift)
		})
		// The operation adds x·xᴴ twice, and takes it away once.
		operation := func(in ...*core.Matrix) ([]*core.Matrix, error) {
			f, err := linalg.Cholesky(b.Context(), in[0], defaults)
			for _, downdate := range []bool{false, false, true} {
				if f != nil {
					f, err = f.Update(b.Context(), in[1], downdate, defaults)
				}
			}
			if f == nil {
				return nil, err
			}
			return f.Factors(b.Context(), defaults)
		}
		b.run(operation, []*core.Matrix{a, x}, func(m *member, _ []*core.Matrix) { m.checkCholesky(m.a.plusOuter(columns[m]), m.results[0]) })

		shared := b.members[0]
		results, err := operation(a.Member(0), x.Members(0, 1).Stack(x.Member(0)))
		b.must(err)
		shared.T = b.T
		shared.checkCholesky(shared.a.plusOuter(columns[shared]), results[0].Member(1))
	})
}
