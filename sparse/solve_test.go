package sparse_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/linalg"
	"github.com/tilemat/tilemat/sparse"
)

type solver[T sparse.Number] func(context.Context, sparse.Operator[T], *tilemat.Matrix[T], ...sparse.Option) (*tilemat.Matrix[T], error)

// eachSolver runs test with each solver, and a matrix of 64 rows that it takes.
func eachSolver[T sparse.Number](t *testing.T, test func(t *testing.T, solve solver[T], a *triplets)) {
	symmetric := uneven(laplacian[T](8))
	t.Run("CG", func(t *testing.T) { test(t, sparse.CG, symmetric) })
	t.Run("GMRES", func(t *testing.T) { test(t, sparse.GMRES, convection(symmetric)) })
	t.Run("BiCGStab", func(t *testing.T) { test(t, sparse.BiCGStab, convection(symmetric)) })
	t.Run("LSMR", func(t *testing.T) { test(t, sparse.LSMR, convection(laplacian[T](8))) })
}

func defaultTolerance[T sparse.Number]() float64 {
	if epsilon[T]() > 1e-10 {
		return 1e-4
	}
	return 1e-8
}

// residual returns ‖b − a·x‖/‖b‖, and how far that of the device may be from it.
func residual[T sparse.Number](t *testing.T, a *triplets, x *tilemat.Matrix[T], b []complex128) (relative, slack float64) {
	t.Helper()
	values := devicetest.Values(t, x)
	return norm(minus(b, a.times(values, 1))) / norm(b), 4 * epsilon[T]() * (1 + norm(a.values)/norm(b)*norm(values)/math.Sqrt(float64(a.cols)))
}

// expectSolution solves a·x = b through op, and checks the residual on the host.
func expectSolution[T sparse.Number](t *testing.T, solve solver[T], op sparse.Operator[T], a *triplets, b []complex128, opts ...sparse.Option) (stats sparse.Stats) {
	t.Helper()
	x, err := solve(t.Context(), op, column[T](op.Device(), b...), append(opts, sparse.Report(&stats))...)
	if err != nil {
		t.Fatal(err)
	}
	if r, slack := residual(t, a, x, b); !(r <= defaultTolerance[T]()+slack && math.Abs(r-stats.Residual) <= slack) {
		t.Errorf("the residual is %g ± %g, and is reported as %+v", r, slack, stats)
	}
	return stats
}

func TestSolversReachTheTolerance(t *testing.T) {
	eachType(t, 1, testSolvers[float32], testSolvers[complex64], testSolvers[float64], testSolvers[complex128])
}

func testSolvers[T sparse.Number](t *testing.T, dev *tilemat.Device) {
	eachSolver(t, func(t *testing.T, solve solver[T], a *triplets) {
		m, b := upload[T](dev, a), small[T](a.rows, 1)
		first := expectSolution(t, solve, m, a, b)
		if first.Steps < 5 || first.Steps > 2*a.rows {
			t.Errorf("it took %d steps", first.Steps)
		}
		if again := expectSolution(t, solve, m, a, b); again != first {
			t.Errorf("one run gave %+v, and the next %+v", first, again)
		}
		if sampled(dev) {
			return
		}
		expectSolution(t, solve, m.ToDense(), a, b)
		expectSolution(t, solve, sparse.Function(dev, a.rows, a.cols, m.MatMul, m.H().MatMul), a, b)
	})
}

func TestSolverOptions(t *testing.T) {
	eachType(t, 0, testOptions[float32], testOptions[complex64], testOptions[float64], testOptions[complex128])
}

func testOptions[T sparse.Number](t *testing.T, dev *tilemat.Device) {
	eachSolver(t, func(t *testing.T, solve solver[T], a *triplets) {
		m, b := upload[T](dev, a), small[T](a.rows, 1)
		inverse, err := linalg.Inverse(t.Context(), m.ToDense())
		if err != nil {
			t.Fatal(err)
		}
		if stats := expectSolution(t, solve, m, a, b, sparse.Preconditioner(inverse)); stats.Steps > 2 {
			t.Errorf("with the inverse as preconditioner it took %d steps", stats.Steps)
		}
		if stats := expectSolution(t, solve, m, a, b, sparse.Guess(inverse.MatMul(column[T](dev, b...)))); stats.Steps > 0 {
			t.Errorf("with the solution as guess it took %d steps", stats.Steps)
		}
		expectSolution(t, solve, m, a, b, sparse.Guess(column[T](dev, small[T](a.cols, 2)...)), sparse.Restart(7))
		jacobi, plain := expectSolution(t, solve, m, a, b), expectSolution(t, solve, m, a, b, sparse.NoPreconditioner())
		if constant := a.dense()[0] == a.dense()[a.cols+1]; !constant && jacobi.Steps >= plain.Steps {
			t.Errorf("it took %d steps with Jacobi's preconditioner, and %d without", jacobi.Steps, plain.Steps)
		}

		// Each column has a scale of its own, and one is 0.
		columns := slices.Concat(b, make([]complex128, a.rows), diagonal(b...).times(slices.Repeat([]complex128{0x1p-30}, a.rows), 1))
		x, err := solve(t.Context(), m, tilemat.FromSlice(dev, 3, a.rows, narrow[T](columns)).T().Link())
		if err != nil {
			t.Fatal(err)
		}
		devicetest.Expect(t, x.Col(1), 0, columns[a.rows:2*a.rows]...)
		for _, j := range []int{0, 2} {
			if r, slack := residual(t, a, x.Col(j), columns[j*a.rows:][:a.rows]); !(r <= defaultTolerance[T]()+slack) {
				t.Errorf("column %d has the residual %g", j, r)
			}
		}
	})
}

// ownOperator is a type that the package does not know.
type ownOperator struct{ *sparse.Matrix[float32] }

// The identity converges in the first of the steps that a GPU queues, and the rest divide by 0.
func TestTrivialSystems(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		identity, zeros := upload[float32](dev, diagonal(1, 1, 1)), column[float32](dev, 0, 0, 0)
		eachSolver(t, func(t *testing.T, solve solver[float32], _ *triplets) {
			expect := func(a sparse.Operator[float32], b *tilemat.Matrix[float32], opts []sparse.Option, want ...complex128) {
				t.Helper()
				x, err := solve(t.Context(), a, b, opts...)
				if err != nil {
					t.Fatal(err)
				}
				devicetest.Expect(t, x, 16*epsilon[float32](), want...)
			}
			expect(identity, zeros, nil, 0, 0, 0)
			expect(identity, zeros, []sparse.Option{sparse.Guess(column[float32](dev, 1, 2, 3))}, 0, 0, 0)
			expect(identity, column[float32](dev, 1, 2, 3), nil, 1, 2, 3)
			expect(identity, column[float32](dev, 0, 2, 0), nil, 0, 2, 0)
			expect(upload[float32](dev, diagonal(4)), column[float32](dev, 2), nil, 0.5)
			expect(upload[float32](dev, diagonal()), column[float32](dev), nil)
			expect(identity, tilemat.Zeros[float32](dev, 3, 0), nil)
		})
		expectSolution(t, sparse.CG, sparse.Operator[float32](ownOperator{identity}), diagonal(1, 1, 1), []complex128{1, 2, 3})
	})
}

func TestExtremeMagnitudes(t *testing.T) {
	eachType(t, 0, testMagnitudes[float32](0x1p90), testMagnitudes[complex64](0x1p90), testMagnitudes[float64](0x1p900))
}

func testMagnitudes[T sparse.Number](huge complex128) deviceTest {
	return func(t *testing.T, dev *tilemat.Device) {
		eachSolver(t, func(t *testing.T, solve solver[T], a *triplets) {
			for _, scales := range [][2]complex128{{huge, 1}, {1 / huge, 1}, {1, huge}, {1, 1 / huge}, {huge, huge}, {1 / huge, 1 / huge}} {
				scaled := a.with(func(_, _ int, v complex128) complex128 { return v * scales[0] })
				b := diagonal(slices.Repeat(scales[1:], a.rows)...).times(small[T](a.rows, 1), 1)
				expectSolution(t, solve, upload[T](dev, scaled), scaled, b)
			}
			tiny := a.with(func(_, _ int, v complex128) complex128 { return v / huge })
			_, err := solve(t.Context(), upload[T](dev, tiny), column[T](dev, slices.Repeat([]complex128{huge}, a.rows)...))
			expectError(t, err, tilemat.ErrNotFinite, "not finite")
		})
	}
}

func TestHopelessSystemsEndWithAnErrorAndTheLastIterate(t *testing.T) {
	eachType(t, 1, testHopeless[float32], testHopeless[complex64], testHopeless[float64])
}

func testHopeless[T sparse.Number](t *testing.T, dev *tilemat.Device) {
	const n = 12
	shift, first := &triplets{rows: n, cols: n}, make([]complex128, n)
	for k := range n {
		shift.add((k+1)%n, k, 1)
	}
	first[0] = 1
	grid, noisy := laplacian[T](6), small[T](36, 1)
	indefinite := grid.with(func(i, j int, v complex128) complex128 { return v - complex(float64(max(1-(i-j)*(i-j), 0)), 0) })
	for _, c := range []struct {
		name   string
		solve  solver[T]
		a      *triplets
		b      []complex128
		option sparse.Option
		cause  error
		text   string
	}{
		{"CG, indefinite", sparse.CG[T], indefinite, noisy, sparse.Option{}, tilemat.ErrNotPositiveDefinite, "not positive definite"},
		{"CG, no curvature", sparse.CG[T], diagonal(1, -1), []complex128{1, 1}, sparse.Option{}, tilemat.ErrNotPositiveDefinite, "after 0 steps"},
		{"CG, zero", sparse.CG[T], &triplets{rows: n, cols: n}, first, sparse.Option{}, tilemat.ErrNotPositiveDefinite, "singular"},
		{"CG, singular", sparse.CG[T], freePath(n), first, sparse.Option{}, sparse.ErrNoConvergence, "singular"},
		{"CG, out of steps", sparse.CG[T], grid, noisy, sparse.MaxSteps(3), sparse.ErrNoConvergence, "after 3 steps"},
		{"CG, too exact", sparse.CG[T], grid, noisy, sparse.Tolerance(0), sparse.ErrNoConvergence, "no longer falls"},
		{"GMRES, singular", sparse.GMRES[T], diagonal(1, 2, 0), []complex128{1, 1, 1}, sparse.Option{}, tilemat.ErrSingular, "singular"},
		{"GMRES, free path", sparse.GMRES[T], freePath(n), first, sparse.Option{}, sparse.ErrNoConvergence, "singular"},
		{"GMRES, stagnating", sparse.GMRES[T], shift, first, sparse.Restart(4), sparse.ErrNoConvergence, "longer restart"},
		{"GMRES, out of steps", sparse.GMRES[T], grid, noisy, sparse.MaxSteps(3), sparse.ErrNoConvergence, "after 3 steps"},
		{"BiCGStab, breakdown", sparse.BiCGStab[T], shift, first, sparse.Option{}, sparse.ErrNoConvergence, "breaks down"},
		{"BiCGStab, singular", sparse.BiCGStab[T], freePath(n), first, sparse.Option{}, sparse.ErrNoConvergence, ""},
		{"LSMR, out of steps", sparse.LSMR[T], grid, noisy, sparse.MaxSteps(3), sparse.ErrNoConvergence, "after 3 steps"},
	} {
		if sampled(dev) && c.name == "BiCGStab, singular" {
			continue // It takes hundreds of steps.
		}
		t.Run(c.name, func(t *testing.T) {
			var stats sparse.Stats
			x, err := c.solve(t.Context(), upload[T](dev, c.a), column[T](dev, c.b...), c.option, sparse.Report(&stats))
			expectError(t, err, sparse.ErrNoConvergence, "no convergence")
			expectError(t, err, c.cause, c.text)
			if r, slack := residual(t, c.a, x, c.b); !(math.Abs(r-stats.Residual) <= slack) {
				t.Errorf("the iterate has the residual %g ± %g, reported as %+v", r, slack, stats)
			}
		})
	}
	expectSolution(t, sparse.GMRES[T], upload[T](dev, shift), shift, first)
	expectSolution(t, sparse.GMRES[T], upload[T](dev, indefinite), indefinite, noisy, sparse.Restart(36))
	first[n-1] = -1 // which makes the singular system consistent
	expectSolution(t, sparse.CG[T], upload[T](dev, freePath(n)), freePath(n), first)
}

// In float32, no x of this smooth problem has a residual of 10⁻⁴.
func TestOnlyTheDefaultToleranceAllowsForRounding(t *testing.T) {
	dev, a := devicetest.Device(t, "cpu"), freePath(300)
	a.add(0, 0, 0.75)
	b := slices.Repeat([]complex128{0.1}, a.rows)
	x, err := sparse.CG(t.Context(), upload[float32](dev, a), column[float32](dev, b...))
	if r, slack := residual(t, a, x, b); err != nil || !(r <= slack) {
		t.Errorf("the residual is %g, and rounding explains %g: %v", r, slack, err)
	}
	_, err = sparse.CG(t.Context(), upload[float32](dev, a), column[float32](dev, b...), sparse.Tolerance(1e-4))
	expectError(t, err, sparse.ErrNoConvergence, "no longer falls")
}

func TestLSMRGivesTheShortestLeastSquaresSolution(t *testing.T) {
	eachType(t, 0, testLeastSquares[float32], testLeastSquares[complex64], testLeastSquares[float64], testLeastSquares[complex128])
}

func testLeastSquares[T sparse.Number](t *testing.T, dev *tilemat.Device) {
	for _, a := range []*triplets{scattered[T](90, 30, 600, 1), scattered[T](30, 90, 600, 2), freePath(5), {rows: 3, cols: 2}, {rows: 3}} {
		m, b := upload[T](dev, a), column[T](dev, small[T](a.rows, 3)...)
		x, err := sparse.LSMR(t.Context(), m, b)
		want, other := linalg.Lstsq(t.Context(), m.ToDense(), b)
		if err != nil || other != nil {
			t.Fatal(m, err, other)
		}
		const condition = 10 // bounds that of each matrix, apart from its null space
		solution := devicetest.Values(t, want)
		devicetest.Expect(t, x, condition*condition*defaultTolerance[T]()*norm(solution), solution...)
	}
}

// A line is fitted to points that lie off it, above and below in turn.
func TestLSMRHeedsShortColumns(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		const unit = 0x1p15 // which passes 1/tolerance
		a, b := &triplets{rows: 64, cols: 3}, make([]complex128, 64)
		for i := range b {
			x := complex(float64(i/2)/16, 0)
			a.add(i, 0, 1)
			a.add(i, 2, x*unit)
			b[i] = 3 + 2*x + complex(float64(i%2)-0.5, 0)
		}
		x, err := sparse.LSMR(t.Context(), upload[float32](dev, a), column[float32](dev, b...))
		if err != nil {
			t.Fatal(err)
		}
		const condition = 4 // with columns of equal length
		devicetest.Expect(t, x.MulElem(column[float32](dev, 1, 1, unit)), condition*condition*unit*epsilon[float32](), 3, 0, 2)
	})
}

// The matrix is a saddle point with a tiny regularization, and well conditioned.
func TestJacobiIsDroppedWhereItHarms(t *testing.T) {
	dev, a := devicetest.Device(t, "cpu"), laplacian[float64](6)
	for k := range 9 {
		a.add(a.rows, 4*k, 1)
		a.add(4*k, a.rows, 1)
		a.add(a.rows, a.rows, -1e-18)
		a.rows, a.cols = a.rows+1, a.cols+1
	}
	expectSolution(t, sparse.GMRES[float64], upload[float64](dev, a), a, small[float64](a.rows, 1))
	expectSolution(t, sparse.BiCGStab[float64], upload[float64](dev, a), a, small[float64](a.rows, 1))
}

func TestProgressAndCancellation(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		a := upload[float32](dev, laplacian[float32](20))
		b := column[float32](dev, small[float32](a.Rows(), 1)...)
		check := func(t *testing.T, solve solver[float32], _ *triplets) {
			var fractions []float64
			_, err := solve(t.Context(), a, b, sparse.Progress(func(f float64) { fractions = append(fractions, f) }))
			if err != nil || len(fractions) < 2 || !slices.IsSorted(fractions) || fractions[0] <= 0 || fractions[len(fractions)-1] != 1 {
				t.Errorf("the progress was %v: %v", fractions, err)
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			if x, err := solve(ctx, a, b, sparse.Progress(func(float64) { cancel() })); x != nil || !errors.Is(err, context.Canceled) {
				t.Errorf("cancelled, it gave %v and %v", x, err)
			}
		}
		eachSolver(t, check)
		check(t, eigenvectors, nil)
	})
}

// eigenvectors is Eigsh in the form of a solver.
func eigenvectors(ctx context.Context, a sparse.Operator[float32], _ *tilemat.Matrix[float32], opts ...sparse.Option) (*tilemat.Matrix[float32], error) {
	values, vectors, err := sparse.Eigsh(ctx, a, 2, append(opts, sparse.Smallest())...)
	values.Free()
	return vectors, err
}

func TestSolversRefuseBadArguments(t *testing.T) {
	dev, nan := devicetest.Device(t, "cpu"), complex(math.NaN(), 0)
	type matrix = *tilemat.Matrix[float64]
	a, b := upload[float64](dev, diagonal(1, 2)), column[float64](dev, 1, 2)
	function := func(f func(matrix) matrix) sparse.Operator[float64] { return sparse.Function(dev, 2, 2, f, f) }
	badIndex := tilemat.FromSlice(dev, 2, 1, []int32{0, 2})
	eachSolver(t, func(t *testing.T, solve solver[float64], _ *triplets) {
		refuse := func(cause error, text string, a sparse.Operator[float64], b matrix, opts ...sparse.Option) {
			t.Helper()
			x, err := solve(t.Context(), a, b, opts...)
			if expectError(t, err, cause, text); x != nil {
				t.Errorf("%v came with a result", err)
			}
		}
		refuse(tilemat.ErrArgument, "nil", nil, b)
		refuse(tilemat.ErrArgument, "nil", (*sparse.Matrix[float64])(nil), b)
		refuse(tilemat.ErrArgument, "nil", function(nil), b)
		refuse(tilemat.ErrArgument, "nil", function(func(matrix) matrix { return nil }), b)
		refuse(tilemat.ErrShape, "returned 1×2", function(func(x matrix) matrix { return x.T() }), b)
		refuse(tilemat.ErrIndex, "", function(func(x matrix) matrix { return x.GatherRows(badIndex) }), b)
		refuse(tilemat.ErrShape, "negative", sparse.Function(dev, -2, -2, a.MatMul, a.MatMul), b)
		refuse(tilemat.ErrArgument, "device", sparse.Function(nil, 2, 2, a.MatMul, a.MatMul), b)
		refuse(tilemat.ErrArgument, "nil", a, nil)
		refuse(tilemat.ErrShape, "must have 2 rows", a, b.T())
		refuse(tilemat.ErrShape, "batch", a, b.Batched(1))
		refuse(tilemat.ErrShape, "batch", a.ToDense().Batched(1), b)
		refuse(tilemat.ErrNotFinite, "the matrix", upload[float64](dev, diagonal(1, nan)), b)
		refuse(tilemat.ErrNotFinite, "right-hand side", a, column[float64](dev, 1, nan))
		refuse(tilemat.ErrNotFinite, "guess", a, b, sparse.Guess(column[float64](dev, 1, nan)))
		refuse(tilemat.ErrShape, "guess", a, b, sparse.Guess(b.T()))
		refuse(tilemat.ErrType, "float32", a, b, sparse.Guess(column[float32](dev, 1, 2)))
		refuse(tilemat.ErrShape, "preconditioner", a, b, sparse.Preconditioner(b))
		refuse(tilemat.ErrArgument, "tolerance", a, b, sparse.Tolerance(math.NaN()))
		refuse(tilemat.ErrArgument, "at least 1", a, b, sparse.MaxSteps(0))
		refuse(tilemat.ErrArgument, "at least 1", a, b, sparse.Restart(-1))
	})
	_, err := sparse.GMRES(t.Context(), b, b)
	expectError(t, err, tilemat.ErrShape, "LSMR takes any shape")
	_, err = sparse.LSMR(t.Context(), sparse.Function(dev, 2, 2, a.MatMul, nil), b)
	expectError(t, err, tilemat.ErrArgument, "adjoint")
	_, err = sparse.CG(t.Context(), tilemat.FromRows(dev, [][]float64{{2, 1}, {0, 2}}), b)
	expectError(t, err, tilemat.ErrNotSymmetric, "GMRES")
}
