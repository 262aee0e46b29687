package linalg_test

import (
	"context"
	"errors"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/linalg"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

// These tests are for the transposed, triangular and banded solves.

type factoring = func(context.Context, *core.Matrix, linalg.Options) (*linalg.Factorization, error)

func (a *dense) conjugate() *dense {
	return generate(a.rows, a.cols, func(i, j int) complex128 { return cmplx.Conj(a.at(i, j)) })
}

// transposed returns aᵀ, or aᴴ.
func (a *dense) transposed(conjugate bool) *dense {
	if conjugate {
		return a.adjoint()
	}
	return a.adjoint().conjugate()
}

// within returns a with zeros outside so many diagonals under and over its main one.
func (a *dense) within(lower, upper int) *dense {
	return generate(a.rows, a.cols, func(i, j int) complex128 {
		if i-j > lower || j-i > upper {
			return 0
		}
		return a.at(i, j)
	})
}

func (p *problem) solvesTransposed(a *dense, factor factoring) {
	f, err := factor(p.Context(), p.upload(a), defaults)
	p.must(err)
	turned := *p
	turned.rows, turned.cols = p.cols, p.rows
	for _, conjugate := range []bool{false, true} {
		turned.solves(a.transposed(conjugate), func(b *core.Matrix) (*core.Matrix, error) {
			return f.SolveTransposed(p.Context(), b, conjugate, defaults)
		})
	}
}

func TestTransposedSolves(t *testing.T) {
	someProblems(t, false, allKinds, func(p *problem) {
		a := p.matrix(false)
		if p.rows >= p.cols {
			p.solvesTransposed(a, linalg.QR)
		}
		if p.rows == p.cols {
			p.solvesTransposed(a, linalg.LU)
			p.solvesTransposed(p.placed(p.positiveDefinite(a)), linalg.Cholesky)
		}
	})
}

// solvesInUnits requires the x with rows·w·columns·x = b, for a well-conditioned w, to be right in its own units.
func (p *problem) solvesInUnits(w, rows, columns *dense, solve func(b *core.Matrix) (*core.Matrix, error)) {
	p.Helper()
	x := p.get(solve(p.put(rows.times(w).times(ones(w.cols)))))
	p.near("the solution in its units", columns.times(x), ones(w.cols), 100*float64(w.rows)*p.t.Epsilon())
}

func TestTransposedSolvesAfterFactoringAgain(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		const n = 60
		// LU scales the first of these, and turns to QR for the second, whose U grows.
		growing := generate(n, n, func(i, j int) complex128 {
			if i == j || j == n-1 {
				return 1
			}
			return -identityAt(min(i, j), j)
		})
		for _, c := range []struct {
			w      *dense
			digits float64
		}{{p.wellConditioned(n, n, false), p.digitsOfRange() / 3}, {growing, 0}} {
			rows, columns := p.units(n, c.digits), p.units(n, c.digits)
			f, err := linalg.LU(p.Context(), p.put(rows.times(c.w).times(columns)), defaults)
			p.must(err)
			for _, conjugate := range []bool{false, true} {
				p.solvesInUnits(c.w.transposed(conjugate), columns, rows, func(b *core.Matrix) (*core.Matrix, error) {
					return f.SolveTransposed(p.Context(), b, conjugate, defaults)
				})
			}
		}
	})
}

func TestTransposedSolveByQRIsTheShortest(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		for _, shape := range [][2]int{{7, 3}, {150, 40}} {
			// The small rows make QR reorder them.
			a := p.wellConditioned(shape[0], shape[1], false)
			if a.rows > 100 {
				a = diagonal(generate(a.rows, 1, func(i, _ int) complex128 { return 1 - 0.999999*identityAt(i, 0) })).times(a)
			}
			f, err := linalg.QR(p.Context(), p.put(a), defaults)
			p.must(err)
			want := a.times(ones(a.cols)) // which has no part in the null space of aᴴ
			p.near("x", p.get(f.SolveTransposed(p.Context(), p.put(a.adjoint().times(want)), true, defaults)), want, 1000*p.t.Epsilon())
		}
	})
}

// triangle returns one triangle of a. If the problem is regular, that stays so.
func (p *problem) triangle(a *dense, lower bool) *dense {
	a = a.within(p.rows, 0)
	for i := 0; i < p.rows && p.regular(); i++ {
		a.data[i*p.rows+i] += 2
	}
	if !lower {
		a = a.adjoint()
	}
	return p.placed(a)
}

func TestSolveTriangular(t *testing.T) {
	someProblems(t, true, allKinds, func(p *problem) {
		for _, part := range []linalg.Triangle{linalg.LowerTriangle, linalg.UpperTriangle} {
			a := p.triangle(p.matrix(false), part == linalg.LowerTriangle)
			p.solves(a, func(b *core.Matrix) (*core.Matrix, error) {
				return linalg.SolveTriangular(p.Context(), p.upload(a), b, defaults)
			})
			spoiled := generate(p.rows, p.cols, func(i, j int) complex128 {
				if i != j && i < j == (part == linalg.LowerTriangle) {
					return cmplx.NaN()
				}
				return a.at(i, j)
			})
			p.solves(a, func(b *core.Matrix) (*core.Matrix, error) {
				return linalg.SolveTriangular(p.Context(), p.upload(spoiled), b, linalg.Options{Triangle: part})
			})
		}
	})
}

// band returns SciPy's storage of a, with NaN in the corners.
func (a *dense) band(lower, upper int) *dense {
	return generate(lower+upper+1, a.cols, func(row, j int) complex128 {
		if i := row - upper + j; i >= 0 && i < a.rows {
			return a.at(i, j)
		}
		return cmplx.NaN()
	})
}

// banded returns a band of a. If the problem is regular, that stays so, but needs pivoting where it can have it.
func (p *problem) banded(a *dense, lower, upper int) *dense {
	a = a.within(lower, upper)
	for i := 0; i < p.rows && p.regular(); i++ {
		if j := i ^ min(lower, upper, 1); j < p.rows {
			a.data[i*p.rows+j] += 2
		} else {
			a.data[i*p.rows+i] += 2
		}
	}
	return p.placed(a)
}

func (p *problem) solvesBanded(a *dense, lower, upper int) {
	p.solves(a, func(b *core.Matrix) (*core.Matrix, error) {
		return linalg.SolveBanded(p.Context(), lower, upper, p.upload(a.band(lower, upper)), b, defaults)
	})
}

func TestSolveBanded(t *testing.T) {
	someProblems(t, true, allKinds, func(p *problem) {
		widths := [][2]int{{1, 1}, {14, 3}, {0, 2}, {2, 0}, {0, 0}}
		if p.sampled() {
			widths = widths[:2]
		}
		for _, w := range widths {
			p.solvesBanded(p.banded(p.matrix(false), w[0], w[1]), w[0], w[1])
		}
	})
}

// These bands are eliminated on the device, in several blocks.
func TestSolveWideBands(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		cases := [][3]int{{300, 90, 40}, {257, 150, 0}, {256, 0, 130}, {100, 120, 120}, {400, 3, 140}}
		if p.sampled() {
			cases = cases[:1]
		}
		for i, c := range cases {
			if i > 0 && (i+int(p.t))%2 == 0 && !drivertest.Full() { // The types take the other cases by turns.
				continue
			}
			p.rows, p.cols, p.kind = c[0], c[0], "random"
			a := p.matrix(false)
			p.solvesBanded(p.banded(a, c[1], c[2]), c[1], c[2])
			if min(c[1], c[2]) > 0 {
				p.kind = "irregular" // The pivots then lie anywhere, and the band may be ill-conditioned.
				p.solvesBanded(p.banded(a, c[1], c[2]), c[1], c[2])
			}
		}
	})
}

func TestStructuredSolvesInAnyUnits(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		const n = 30
		p.rows, p.cols, p.kind = n, n, "random"
		for _, digits := range [][2]float64{{p.digitsOfRange() / 2, 0}, {0, p.digitsOfRange() / 2}} {
			rows, columns := p.units(n, digits[0]), p.units(n, digits[1])
			triangle, band := p.triangle(p.matrix(false), true), p.banded(p.matrix(false), 2, 1)
			p.solvesInUnits(triangle, rows, columns, func(b *core.Matrix) (*core.Matrix, error) {
				return linalg.SolveTriangular(p.Context(), p.put(rows.times(triangle).times(columns)), b, defaults)
			})
			p.solvesInUnits(band, rows, columns, func(b *core.Matrix) (*core.Matrix, error) {
				return linalg.SolveBanded(p.Context(), 2, 1, p.put(rows.times(band).times(columns).band(2, 1)), b, defaults)
			})
		}
	})
}

func TestStructuredSolvesRefuseAndWarn(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		const n = 140
		// Its inverse has elements up to 2ⁿ⁻², though all its pivots are 1.
		doubling := generate(n, n, func(i, j int) complex128 { return 2*identityAt(i, j) - identityAt(min(i, j), i) })
		singular := identity(n)
		singular.data[133*n+133] = 0
		for want, a := range map[error]*dense{core.ErrIllConditioned: doubling, core.ErrSingular: singular} {
			_, err := linalg.SolveTriangular(p.Context(), p.put(a), p.put(ones(n)), defaults)
			errs := []error{err}
			for _, upper := range []int{20, n - 1} {
				errs = append(errs, errorOf(linalg.SolveBanded(p.Context(), 0, upper, p.put(a.band(0, upper)), p.put(ones(n)), defaults)))
			}
			if slices.ContainsFunc(errs, func(err error) bool { return !errors.Is(err, want) }) {
				p.Errorf("got %v, want %v", errs, want)
			}
		}
		if _, err := linalg.SolveTriangular(p.Context(), p.put(matrixOf(2, 1, 2, 1, 1e-20, 2)), p.put(ones(2)), defaults); !errors.Is(err, core.ErrArgument) {
			p.Errorf("a matrix that is not triangular gave %v", err)
		}
	})
}

func TestALongTridiagonalSystem(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		const n = 20000
		band := p.put(matrixOf(1, 1, 1, 4, 1)).BroadcastTo(3, n)
		b := generate(n, 1, func(i, _ int) complex128 { return 6 - identityAt(i, 0) - identityAt(i, n-1) })
		p.near("x", p.get(linalg.SolveBanded(p.Context(), 1, 1, band, p.put(b), defaults)), ones(n), 8*p.t.Epsilon())
	})
}

func TestBatchesOfFurtherSolves(t *testing.T) {
	someBatches(t, false, func(b *batch) {
		conjugate := b.rows%2 == 0
		// The matrices of b.solves are the transposes of those that are factored.
		transposedSolves := func(a *core.Matrix, factor factoring) {
			b.solves(a, func(a, right *core.Matrix) (*core.Matrix, error) {
				if a = a.T(); conjugate {
					a = a.T().H()
				}
				f, err := factor(b.Context(), a, defaults)
				if f == nil {
					return nil, err
				}
				return f.SolveTransposed(b.Context(), right, conjugate, defaults)
			})
		}
		if b.rows <= b.cols {
			transposedSolves(b.fill(false, batchKinds, nil), linalg.QR)
		}
		if b.rows != b.cols {
			return
		}
		transposedSolves(b.fill(false, batchKinds, nil), linalg.LU)
		transposedSolves(b.fill(false, batchKinds, (*problem).positiveDefinite), linalg.Cholesky)

		// The members' triangles differ.
		count := 0
		b.solves(b.fill(false, slices.DeleteFunc(slices.Clone(batchKinds), func(kind string) bool { return kind == "infinite" }), func(p *problem, a *dense) *dense {
			count++
			return p.triangle(a, count%4 != 0)
		}), func(a, right *core.Matrix) (*core.Matrix, error) {
			return linalg.SolveTriangular(b.Context(), a, right, defaults)
		})

		for _, kinds := range [][]string{batchKinds, {"random", "repeated", "tiny", "units"}} {
			a := b.fill(false, kinds, func(p *problem, a *dense) *dense { return p.banded(a, 2, 1) })
			bands := b.stack(func(m *member) *dense { return m.a.band(2, 1) })
			alone := 0
			b.solves(a, func(a, right *core.Matrix) (*core.Matrix, error) {
				band := bands
				if !a.IsBatch() {
					band, alone = bands.Member(alone), alone+1
				}
				return linalg.SolveBanded(b.Context(), 2, 1, band, right, defaults)
			})
		}
	})
}
