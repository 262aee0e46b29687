package linalg_test

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
	"github.com/tilemat/tilemat/linalg"
)

// These tests hold known answers and the API's behaviour. The residual suite is
// in internal/linalg.

type matrix = *tilemat.Matrix[float64]

func rows(dev *tilemat.Device, values ...[]float64) matrix { return tilemat.FromRows(dev, values) }

func column(dev *tilemat.Device, values ...float64) matrix {
	return tilemat.FromSlice(dev, len(values), 1, values)
}

// eachDevice is devicetest.Each, but by default leaves out a browser's software
// GPU. That is slow to compile emulated float64, and runs the same kernels in
// float32 in the residual suite.
func eachDevice(t *testing.T, test func(t *testing.T, dev *tilemat.Device)) {
	for _, name := range drivertest.Names() {
		if runtime.GOOS != "js" || name == "cpu" || drivertest.Full() {
			t.Run(name, func(t *testing.T) { test(t, devicetest.Device(t, name)) })
		}
	}
}

func must[V any](t *testing.T) func(V, error) V {
	return func(v V, err error) V {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func near(t *testing.T, what string, got, want, relative float64) {
	t.Helper()
	if got != want && !(math.Abs(got-want) <= relative*math.Abs(want)) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// TestFaultsOfOtherLibraries has inputs on which they are known to have failed.
func TestFaultsOfOtherLibraries(t *testing.T) {
	eachDevice(t, func(t *testing.T, dev *tilemat.Device) {
		ctx, ok := t.Context(), must[matrix](t)

		qr := must[*linalg.QRFactorization[float64]](t)(linalg.QR(ctx, column(dev, 0, 0, 1)))
		q, r, err := qr.Factors(ctx)
		devicetest.Expect(t, ok(q, err), 1e-15, 0, 0, 1)
		devicetest.Expect(t, r, 1e-15, 1)

		own := rows(dev, []float64{1, 0, 0}, []float64{0, -1, 1}, []float64{0, 0, 1})
		devicetest.Expect(t, ok(linalg.Inverse(ctx, own)), 0, 1, 0, 0, 0, -1, 1, 0, 0, 1)

		u, s, v, err := linalg.SVD(ctx, rows(dev, []float64{1, 2}, []float64{2, 4}))
		devicetest.Expect(t, ok(s, err), 4e-15, 5, 0)
		devicetest.Expect(t, u.T().MatMul(u), 2e-15, 1, 0, 0, 1)
		devicetest.Expect(t, v.T().MatMul(v), 2e-15, 1, 0, 0, 1)

		a := rows(dev, []float64{1, 2, 3}, []float64{2, 4, 6}, []float64{1, 1, 1}, []float64{3, 5, 7})
		rank := 0
		x := ok(linalg.Lstsq(ctx, a, column(dev, 1, 2, 3, 4), linalg.ReportRank(&rank)))
		devicetest.Expect(t, x, 1e-13, 65.0/21, 37.0/42, -4.0/3)
		if counted := must[int](t)(linalg.Rank(ctx, a)); rank != 2 || counted != 2 {
			t.Errorf("the rank is %d and %d, want 2", rank, counted)
		}
	})
}

// operations calls each function that takes one square matrix, or that and a column.
func operations(ctx context.Context, a, b matrix, opts ...linalg.Option) map[string]func() error {
	return map[string]func() error{
		"Solve":          func() error { _, err := linalg.Solve(ctx, a, b, opts...); return err },
		"Lstsq":          func() error { _, err := linalg.Lstsq(ctx, a, b, opts...); return err },
		"Inverse":        func() error { _, err := linalg.Inverse(ctx, a, opts...); return err },
		"Pinv":           func() error { _, err := linalg.Pinv(ctx, a, opts...); return err },
		"Det":            func() error { _, err := linalg.Det(ctx, a, opts...); return err },
		"LogDet":         func() error { _, _, err := linalg.LogDet(ctx, a, opts...); return err },
		"Rank":           func() error { _, err := linalg.Rank(ctx, a, opts...); return err },
		"Cond":           func() error { _, err := linalg.Cond(ctx, a, opts...); return err },
		"CondEstimate":   func() error { _, err := linalg.CondEstimate(ctx, a, opts...); return err },
		"Power":          func() error { _, err := linalg.Power(ctx, a, 3, opts...); return err },
		"Expm":           func() error { _, err := linalg.Expm(ctx, a, opts...); return err },
		"Eigh":           func() error { _, _, err := linalg.Eigh(ctx, a, opts...); return err },
		"EighValues":     func() error { _, err := linalg.EighValues(ctx, a, opts...); return err },
		"SVD":            func() error { _, _, _, err := linalg.SVD(ctx, a, opts...); return err },
		"SingularValues": func() error { _, err := linalg.SingularValues(ctx, a, opts...); return err },
		"LU":             func() error { _, err := linalg.LU(ctx, a, opts...); return err },
		"Cholesky":       func() error { _, err := linalg.Cholesky(ctx, a, opts...); return err },
		"QR":             func() error { _, err := linalg.QR(ctx, a, opts...); return err },
	}
}

func TestBadInputFailsEveryOperation(t *testing.T) {
	eachDevice(t, func(t *testing.T, dev *tilemat.Device) {
		expect := func(want error, calls map[string]func() error, names ...string) {
			t.Helper()
			for name, call := range calls {
				if len(names) > 0 && !slices.Contains(names, name) {
					continue
				}
				if err := call(); !errors.Is(err, want) {
					t.Errorf("%s: got %v, want %v", name, err, want)
				}
			}
		}
		ctx, b, good := t.Context(), column(dev, 1, 2, 3), tilemat.Identity[float64](dev, 3)
		for _, bad := range []float64{math.NaN(), math.Inf(1)} {
			for _, at := range []int{0, 2, 6} {
				data := []float64{1, 1, 1, 1, 1, 1, 1, 1, 1}
				data[at] = bad
				expect(linalg.ErrNotFinite, operations(ctx, tilemat.FromSlice(dev, 3, 3, data), b))
			}
			expect(linalg.ErrNotFinite, operations(ctx, good, column(dev, 1, bad, 1)), "Solve", "Lstsq")
		}
		expect(tilemat.ErrArgument, operations(ctx, nil, b))
		expect(tilemat.ErrShape, operations(ctx, b.MatMul(b), b))
		expect(tilemat.ErrArgument, operations(ctx, good, b, linalg.Tolerance(math.NaN())))
		expect(tilemat.ErrShape, operations(ctx, good, b.T()), "Solve", "Lstsq")
		expect(tilemat.ErrShape, operations(ctx, b, b), "Solve", "Inverse", "Det", "CondEstimate", "Power", "Expm", "Eigh", "Cholesky")
		cancelled, cancel := context.WithCancel(ctx)
		cancel()
		expect(context.Canceled, operations(cancelled, good, b))

		for _, scale := range []float64{1, 1e-290, 1e290} {
			of := func(values ...float64) map[string]func() error {
				return operations(ctx, tilemat.FromSlice(dev, 2, 2, values).Scale(scale), column(dev, 1, 1))
			}
			expect(linalg.ErrSingular, of(1, 2, 2, 4), "Solve", "Inverse")
			expect(linalg.ErrNotPositiveDefinite, of(1, 2, 2, 1), "Cholesky")
			expect(linalg.ErrNotPositiveDefinite, of(0, 0, 0, 1), "Cholesky")
			expect(linalg.ErrNotSymmetric, of(2, 1, 1+1e-7, 2), "Cholesky", "Eigh", "EighValues")
			expect(nil, of(2, 1, 1+2e-8, 2), "Cholesky", "Eigh")
		}
		// A large element must not hide the asymmetry of small ones from a solve.
		expect(linalg.ErrNotSymmetric, operations(ctx, rows(dev, []float64{1e20, 0, 0}, []float64{0, 2, 1}, []float64{0, -1, 2}), b), "Cholesky")
		expect(linalg.ErrNotFinite, operations(ctx, good.Scale(1e200), b), "Power", "Expm")
	})
}

func TestNearlySingularSolveWarnsAndAnswers(t *testing.T) {
	eachDevice(t, func(t *testing.T, dev *tilemat.Device) {
		ctx := t.Context()
		for n, want := range map[int]error{10: nil, 13: linalg.ErrIllConditioned} {
			a := tilemat.Generate(dev, n, n, func(i, j int) float64 { return 1 / float64(i+j+1) })
			b := a.MatMul(tilemat.Ones[float64](dev, n, 1))
			lu := must[*linalg.LUFactorization[float64]](t)(linalg.LU(ctx, a))
			qr := must[*linalg.QRFactorization[float64]](t)(linalg.QR(ctx, a))
			// The second solve with LU uses what the first found out.
			for _, solve := range []func(context.Context, matrix, ...linalg.Option) (matrix, error){lu.Solve, lu.Solve, qr.Solve} {
				x, err := solve(ctx, b)
				if !errors.Is(err, want) {
					t.Fatalf("order %d: got %v, want %v", n, err, want)
				}
				// x may be far from the ones, but it solves a problem that is near.
				size := must[float64](t)(x.Norm(tilemat.InfNorm).Item(ctx))
				devicetest.Expect(t, a.MatMul(x), 30*float64(n)*0x1p-53*size, devicetest.Values(t, b)...)
			}
		}
		nearlyOne := rows(dev, []float64{1, 1}, []float64{1, 1 + 0x1p-52})
		x, err := must[*linalg.CholeskyFactorization[float64]](t)(linalg.Cholesky(ctx, nearlyOne)).Solve(ctx, column(dev, 1, 1))
		if !errors.Is(err, linalg.ErrIllConditioned) || !strings.Contains(err.Error(), "1e16") {
			t.Errorf("got %v", err)
		}
		devicetest.Expect(t, x, 1e-15, 1, 0)
	})
}

func TestMeasures(t *testing.T) {
	eachDevice(t, func(t *testing.T, dev *tilemat.Device) {
		ctx, number := t.Context(), must[float64](t)
		swapped := rows(dev, []float64{0, 2e200, 0}, []float64{3e200, 0, 0}, []float64{0, 0, 1e-300})
		near(t, "a determinant whose partial products overflow", number(linalg.Det(ctx, swapped)), -6e100, 1e-14)
		sign, logAbs, err := linalg.LogDet(ctx, swapped.Block(0, 0, 2, 2))
		near(t, "its sign", number(sign, err), -1, 0)
		near(t, "its logarithm", logAbs, math.Log(6)+400*math.Ln10, 1e-14)
		near(t, "the empty determinant", number(linalg.Det(ctx, tilemat.Zeros[float64](dev, 0, 0))), 1, 0)

		singular := rows(dev, []float64{1, 2}, []float64{2, 4})
		sign, logAbs, err = linalg.LogDet(ctx, singular)
		if number(sign, err) != 0 || !math.IsInf(logAbs, -1) || !math.IsInf(number(linalg.CondEstimate(ctx, singular)), 1) {
			t.Errorf("a singular matrix has the sign %v and the logarithm %v, or a finite condition", sign, logAbs)
		}

		definite := rows(dev, []float64{4, 2}, []float64{2, 10})
		near(t, "Cond", number(linalg.Cond(ctx, definite)), (7+math.Sqrt(13))/(7-math.Sqrt(13)), 1e-14)
		for _, scale := range []float64{1, 0x1p-400} {
			f := must[*linalg.CholeskyFactorization[float64]](t)(linalg.Cholesky(ctx, definite.Scale(scale)))
			near(t, "Cholesky's determinant", number(f.Det()), 36*scale*scale, 1e-14)
			near(t, "Cholesky's condition", number(f.CondEstimate(ctx)), 4, 1e-14)
		}
		if rank := must[int](t)(linalg.Rank(ctx, definite, linalg.Tolerance(0.5))); rank != 1 {
			t.Errorf("the rank is %d under a tolerance that leaves one value", rank)
		}
	})
}

func TestTriangleOptions(t *testing.T) {
	dev := devicetest.Device(t, "cpu")
	a := rows(dev, []float64{2, 1}, []float64{3, 2})
	devicetest.Expect(t, must[matrix](t)(linalg.EighValues(t.Context(), a, linalg.LowerTriangle())), 1e-14, -1, 5)
	devicetest.Expect(t, must[matrix](t)(linalg.EighValues(t.Context(), a, linalg.UpperTriangle())), 1e-14, 1, 3)
}

func TestComplexDeterminant(t *testing.T) {
	a := tilemat.FromRows(devicetest.Device(t, "cpu"), [][]complex64{{1, 2i}, {2, 1 + 1i}})
	if d := must[complex64](t)(linalg.Det(t.Context(), a)); d != 1-3i {
		t.Errorf("got %v, want 1−3i", d)
	}
}

func TestFunctions(t *testing.T) {
	eachDevice(t, func(t *testing.T, dev *tilemat.Device) {
		ctx, ok := t.Context(), must[matrix](t)
		fibonacci := rows(dev, []float64{1, 1}, []float64{1, 0})
		devicetest.Expect(t, ok(linalg.Power(ctx, fibonacci, 0)), 0, 1, 0, 0, 1)
		devicetest.Expect(t, ok(linalg.Power(ctx, fibonacci, 10)), 0, 89, 55, 55, 34)
		devicetest.Expect(t, ok(linalg.Power(ctx, fibonacci, -3)), 0, -1, 2, 2, -3)
		devicetest.Expect(t, ok(linalg.Power(ctx, rows(dev, []float64{-1}), math.MinInt)), 0, 1)

		sin, cos := math.Sincos(100)
		turn := ok(linalg.Expm(ctx, rows(dev, []float64{0, -100}, []float64{100, 0})))
		devicetest.Expect(t, turn, 1e-13, complex(cos, 0), complex(-sin, 0), complex(sin, 0), complex(cos, 0))
		// Halving by the norm alone would lose eight digits of the diagonal.
		steep := ok(linalg.Expm(ctx, rows(dev, []float64{1, 1e9}, []float64{0, -1})))
		devicetest.Expect(t, steep.Diagonal(), 1e-14, math.E, 1/math.E)
		devicetest.Expect(t, ok(linalg.Expm(ctx, rows(dev, []float64{-1e300}))), 0, 0)
		_, err := linalg.Expm(ctx, rows(dev, []float64{0x1p60, 0x1p60}, []float64{-0x1p60, -0x1p60}))
		if !errors.Is(err, linalg.ErrSingular) || !strings.Contains(err.Error(), "too sensitive") {
			t.Errorf("an exponential that rounding destroys: got %v", err)
		}
	})
}

func TestLstsqWithBadlyScaledColumns(t *testing.T) {
	eachDevice(t, func(t *testing.T, dev *tilemat.Device) {
		ctx, ok := t.Context(), must[matrix](t)
		for _, scale := range []float64{1e6, 1e-6, 1e40, 1e-40} {
			// The first two columns are one, and the last is in other units.
			a := tilemat.Generate(dev, 9, 3, func(i, j int) float64 { return []float64{1, 1, scale * float64(i)}[j] })
			b := tilemat.Generate(dev, 9, 1, func(i, _ int) float64 { return 4 + 3*float64(i) })
			rank := 0
			x := ok(linalg.Lstsq(ctx, a, b, linalg.ReportRank(&rank)))
			if rank != 2 {
				t.Errorf("at a scale of %g the rank is %d, want 2", scale, rank)
			}
			devicetest.Expect(t, a.MatMul(x), 1e-6, devicetest.Values(t, b)...)
			if math.Abs(math.Log10(scale)) < 10 {
				devicetest.Expect(t, x.MulElem(column(dev, 1, 1, scale)), 1e-2, 2, 2, 3)
			}
		}
		// Of the solutions of x + 8y = 65, the shortest.
		devicetest.Expect(t, ok(linalg.Lstsq(ctx, rows(dev, []float64{1, 8}), column(dev, 65))), 1e-13, 1, 8)
		twice := rows(dev, []float64{1, 8, 0}, []float64{1, 8, 0})
		devicetest.Expect(t, ok(linalg.Lstsq(ctx, twice, column(dev, 60, 70))), 1e-13, 1, 8, 0)
	})
}

func TestViewsAndMemory(t *testing.T) {
	eachDevice(t, func(t *testing.T, shared *tilemat.Device) {
		dev := devicetest.Over(devicetest.Driver(shared))
		data := []float64{4, 1, 0, 1, 5, 2, 0, 2, 6}
		scope := dev.NewScope()
		for _, view := range devicetest.Views {
			a, b := devicetest.Lay(scope, view, 3, 3, data), devicetest.Lay(scope, view, 3, 1, []float64{6, 17, 22})
			for name, call := range operations(t.Context(), a, b) {
				if err := call(); err != nil {
					t.Errorf("%s of a %s view: %v", name, view, err)
				}
			}
			devicetest.Expect(t, must[matrix](t)(linalg.Solve(t.Context(), a.Link().Scale(2), b)), 1e-14, 0.5, 1, 1.5)
			devicetest.Expect(t, a, 0, devicetest.Widen(data)...)
		}
		scope.Close()
		if live := dev.Profile().LiveBuffers; live != 0 {
			t.Errorf("%d buffers outlive the scope", live)
		}
	})
}

func TestFactorizationIsSharedThenFreed(t *testing.T) {
	eachDevice(t, func(t *testing.T, dev *tilemat.Device) {
		ctx, a := t.Context(), rows(dev, []float64{1, 2}, []float64{3, 4})
		lu := must[*linalg.LUFactorization[float64]](t)(linalg.LU(ctx, a))
		a.Free()
		var group sync.WaitGroup
		results := make([]matrix, 4)
		for i := range results {
			group.Go(func() { results[i], _ = lu.Solve(ctx, column(dev, 1, 3).Scale(float64(i))) })
		}
		group.Wait()
		for i, x := range results {
			devicetest.Expect(t, x, 1e-14, complex(float64(i), 0), 0)
		}
		lu.Free()
		if _, err := lu.Solve(ctx, column(dev, 1, 3)); !errors.Is(err, tilemat.ErrFreed) {
			t.Errorf("after Free: got %v", err)
		}
		for _, unmade := range []*linalg.LUFactorization[float64]{nil, {}} {
			_, _, _, factorsErr := unmade.Factors(ctx)
			_, solveErr := unmade.Solve(ctx, column(dev, 1))
			if _, err := unmade.Det(); !errors.Is(err, tilemat.ErrArgument) || factorsErr == nil || solveErr == nil {
				t.Errorf("a factorization that was never made: got %v, %v and %v", err, factorsErr, solveErr)
			}
			unmade.Free()
		}
	})
}

func TestProgressAndCancellation(t *testing.T) {
	eachDevice(t, func(t *testing.T, shared *tilemat.Device) {
		dev := devicetest.Over(devicetest.Driver(shared))
		var fractions []float64
		record := linalg.Progress(func(f float64) { fractions = append(fractions, f) })
		must[matrix](t)(linalg.SingularValues(t.Context(), tilemat.RandomNormal[float64](dev, 40, 40, 1), record))
		if !slices.IsSorted(fractions) || slices.Index(fractions, 1) != len(fractions)-1 {
			t.Errorf("progress went %v", fractions)
		}

		// Each is several times the work that such a device queues at once.
		n := map[tilemat.DeviceKind]int{tilemat.SoftwareGPU: 300, tilemat.CPU: 300, tilemat.IntegratedGPU: 1500, tilemat.DiscreteGPU: 3500}[dev.Info().Kind]
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		dev.ClearProfile()
		_, err := linalg.SingularValues(ctx, tilemat.RandomNormal[float64](dev, n, n, 1), linalg.Progress(func(float64) { cancel() }))
		var launches int64
		for _, op := range dev.Profile().Operations {
			launches += op.Launches
		}
		if !errors.Is(err, context.Canceled) || launches > int64(n) {
			t.Errorf("got %v after %d of about %d launches", err, launches, 2*n)
		}
	})
}

func TestSolveOfATallMatrixNamesLstsq(t *testing.T) {
	tall := tilemat.Ones[float64](devicetest.Device(t, "cpu"), 6, 2)
	for _, a := range []*tilemat.Matrix[float64]{tall, tall.Batched(2)} {
		if _, err := linalg.Solve(t.Context(), a, a); !errors.Is(err, tilemat.ErrShape) || !strings.Contains(err.Error(), "Lstsq") {
			t.Errorf("of a %v: got %v", a, err)
		}
	}
}
