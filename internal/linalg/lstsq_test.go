package linalg_test

import (
	"errors"
	"math"
	"math/cmplx"
	"testing"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/linalg"
)

// fit returns the least-squares solution, and requires the rank.
func (p *problem) fit(a, b *dense, wantRank int) *dense {
	p.Helper()
	x, rank, err := linalg.Lstsq(p.Context(), p.put(a), p.put(b), defaults)
	if p.must(err); rank != wantRank {
		p.Errorf("a %d×%d matrix has rank %d, want %d", a.rows, a.cols, rank, wantRank)
	}
	return download(p.T, x)
}

func TestLstsqOnHardCases(t *testing.T) {
	eachType(t, 2, func(p *problem) {
		tolerance := 100 * p.t.Epsilon()
		x := p.fit(matrixOf(3, 1e-20, 8, 0, 1, 3, 0, 2, 6, 0, 7), matrixOf(1, 1e-20, 10, 7, 20), 2)
		p.near("x beside a zero column", x, matrixOf(1, 1, 1, 0, 2), tolerance)
		x = p.fit(matrixOf(3, 1e-7, -3, 0, 9, 4, 0, -8, 4, 0, 3, 0, 0, -1), matrixOf(1, 1e-7, 7, -7, 9, 2), 2)
		p.near("an inexact fit beside a zero column", x, matrixOf(1, 1.0/4146, 4753, 0, 5293), tolerance)

		a, b := matrixOf(5, 1, 0, -500, 0, 70, 0, 0, 0, -7, 0, 0, -0.003, 0, -2, 0, 0), matrixOf(1, 1, -8, 1, -7)
		p.near("A·x for a wide A", a.times(p.fit(a, b, 3)), b, 8*tolerance)

		x = p.fit(matrixOf(3, 1, 0, 0, 0, 3e30, 0, 2e-10, 0, 3e-10, 0), matrixOf(1, 1, 0, 3e30, 3e-10), 2)
		p.near("x for scales far apart", x, matrixOf(1, 1, 1, 1, 0), tolerance)
	})
}

// A running sum over a constant column errs enough to hide that it depends on another.
func TestLstsqFindsLostRankInLongColumns(t *testing.T) {
	eachType(t, 2, func(p *problem) {
		const rows = 1_000_000
		a := generate(rows, 3, func(_, j int) complex128 {
			if j == 2 {
				return complex(p.random.NormFloat64(), 0)
			}
			return [...]complex128{0.1, 1}[j]
		})
		b := generate(rows, 1, func(i, _ int) complex128 { return 1 + 2*a.at(i, 2) })
		p.near("x", p.fit(a, b, 2), matrixOf(1, 1, 0.1/1.01, 1/1.01, 2), math.Sqrt(rows)*p.t.Epsilon())
	})
}

func TestLstsqIgnoresPowersOfTwoAndZeros(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		for trial := range p.trials() {
			m, n := 1+p.random.IntN(7), 1+p.random.IntN(7)
			a, b, rank := p.wellConditioned(m, n, false), random(p.random, p.t, m, 2), min(m, n)
			if trial%3 == 1 && rank > 1 {
				rank--
				a = p.wellConditioned(m, rank, false).times(p.wellConditioned(rank, n, false))
			}
			if trial%2 == 1 {
				scales := p.units(n, 3)
				a = a.times(scales)
			}
			a, b = a.rounded(p.t), b.rounded(p.t)
			want := p.fit(a, b, rank)

			reach := int(2.5 * p.digitsOfRange())
			shift := p.random.IntN(2*reach) - reach
			p.near("x after scaling", p.fit(a.shifted(shift), b.shifted(shift), rank), want, 0)

			rows, columns := p.withZeroRow(m), p.withZeroRow(n)
			padded := rows.times(a).times(columns.adjoint())
			p.near("x with a row and a column of zeros",
				p.fit(padded.shifted(shift), rows.times(b).shifted(shift), rank), columns.times(want), 0)
		}
	})
}

// withZeroRow returns the identity with a row of zeros put in at random.
func (p *problem) withZeroRow(n int) *dense {
	at := p.random.IntN(n + 1)
	return generate(n+1, n, func(i, j int) complex128 {
		if i < at && j == i || i > at && j == i-1 {
			return 1
		}
		return 0
	})
}

// shuffle returns a random permutation matrix.
func (p *problem) shuffle(n int) *dense {
	order, one := p.random.Perm(n), identity(n)
	return generate(n, n, func(i, j int) complex128 { return one.at(order[i], j) })
}

func TestLstsqKeepsSmallRowsAndColumns(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		tolerance := 300 * p.t.Epsilon()
		for range p.trials() {
			// Two problems of any shapes and far scales, shuffled together. The
			// shortest solution lies in the span of the rows.
			m, n, top, left := 4, 4, 1+p.random.IntN(3), 1+p.random.IntN(3)
			large, small := p.wellConditioned(top, left, false), p.wellConditioned(m-top, n-left, false)
			a := generate(m, n, func(i, j int) complex128 {
				switch {
				case i < top && j < left:
					return large.at(i, j)
				case i >= top && j >= left:
					return small.at(i-top, j-left)
				}
				return 0
			})
			want := a.adjoint().times(random(p.random, p.t, m, 2))
			scales := diagonal(generate(m, 1, func(i, _ int) complex128 {
				if i < top {
					return complex(math.Pow(10, p.digitsOfRange()), 0)
				}
				return 1e-10
			}))
			columns := p.shuffle(n)
			a, want = p.shuffle(m).times(scales).times(a).times(columns.adjoint()), columns.times(want)
			p.near("x for blocks", p.fit(a, a.times(want), min(top, left)+min(m-top, n-left)), want, tolerance)

			// A wide system in any units satisfies each equation to its own rounding.
			rowScales := p.units(3, 4)
			columnScales := p.units(5, 4)
			a = rowScales.times(p.wellConditioned(3, 5, false)).times(columnScales).rounded(p.t)
			b := rowScales.times(random(p.random, p.t, 3, 1)).rounded(p.t)
			x := p.fit(a, b, 3)
			sizes := magnitudes(a).times(magnitudes(x))
			for i, residual := range a.times(x).minus(b).data {
				if !(cmplx.Abs(residual) <= tolerance*real(sizes.data[i])) {
					p.Errorf("equation %d is off by %g, in terms of size %g", i, residual, real(sizes.data[i]))
				}
			}

			// Heavy weights on the last rows must not bury the others.
			a, want = p.wellConditioned(8, 4, false), random(p.random, p.t, 4, 1)
			for k := 7 * a.cols; k < len(a.data); k++ {
				a.data[k] = complex(float64(1+k%2)/math.Sqrt(p.t.Epsilon()), 0)
			}
			f, err := linalg.QR(p.Context(), p.put(a), defaults)
			p.must(err)
			p.near("x by QR with weights", p.get(f.Solve(p.Context(), p.put(a.times(want)), defaults)), want, tolerance)
			factors, err := f.Factors(p.Context(), defaults)
			p.must(err)
			p.small("Q·R − A with weights", download(p.T, factors[0]).times(download(p.T, factors[1])).minus(a), a.norm())
		}
	})
}

func magnitudes(a *dense) *dense {
	return generate(a.rows, a.cols, func(i, j int) complex128 { return complex(cmplx.Abs(a.at(i, j)), 0) })
}

func TestOverflowIsAnError(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		ctx, large := p.Context(), math.Pow(10, p.digitsOfRange())
		a, b := p.put(matrixOf(2, 1/large, 2, 1, 1, 2)), p.put(matrixOf(1, large, 1, 1))
		expect := func(what string, err error) {
			if !errors.Is(err, core.ErrNotFinite) {
				p.Errorf("%s: got %v, want an overflow", what, err)
			}
		}
		_, _, err := linalg.Lstsq(ctx, a, b, defaults)
		expect("Lstsq", err)
		_, err = linalg.Solve(ctx, a, b, defaults)
		expect("Solve", err)
		for name, factor := range factorizations {
			f, err := factor(ctx, a, defaults)
			p.must(err)
			_, err = f.Solve(ctx, b, defaults)
			expect(name, err)
		}

		top := math.MaxFloat32
		if p.digitsOfRange() > 38 {
			top = math.MaxFloat64
		}
		small, huge := p.put(matrixOf(2, 100/top, 1, 1, 1, 1.001)), p.put(matrixOf(2, top, 0.9, 0.9, 0.9, -0.9))
		_, err = linalg.Inverse(ctx, small, defaults)
		expect("Inverse", err)
		_, err = linalg.Pinv(ctx, small, defaults)
		expect("Pinv", err)
		_, err = linalg.SVD(ctx, huge, false, defaults)
		expect("SVD", err)
		_, err = linalg.Eigh(ctx, huge, false, defaults)
		expect("Eigh", err)
		for _, name := range []string{"LU", "QR"} {
			f, err := factorizations[name](ctx, huge, defaults)
			p.must(err)
			_, err = f.Factors(ctx, defaults)
			expect("the factors of "+name, err)
		}
	})
}
