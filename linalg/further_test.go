package linalg_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/linalg"
)

// furtherOperations calls each of the partial decompositions and special solves, for a positive definite a and a short column b.
func furtherOperations(ctx context.Context, a, b matrix, opts ...linalg.Option) map[string]func() error {
	with := func(o linalg.Option) []linalg.Option { return append(slices.Clone(opts), o) }
	cholesky := func(use func(f *linalg.CholeskyFactorization[float64]) error) func() error {
		return func() error {
			f, err := linalg.Cholesky(ctx, a)
			if err != nil {
				return err
			}
			return use(f)
		}
	}
	return map[string]func() error{
		"full SVD": func() error {
			_, _, _, err := linalg.SVD(ctx, a.ColRange(0, 2), with(linalg.FullMatrices())...)
			return err
		},
		"Eigh of a range": func() error { _, _, err := linalg.Eigh(ctx, a, with(linalg.IndexRange(1, 2))...); return err },
		"NullSpace":       func() error { _, err := linalg.NullSpace(ctx, a.RowRange(0, 2), opts...); return err },
		"TruncatedSVD":    func() error { _, _, _, err := linalg.TruncatedSVD(ctx, a, 2, opts...); return err },
		"EighGeneralized": func() error { _, _, err := linalg.EighGeneralized(ctx, a, a, opts...); return err },
		"PivotedQR": func() error {
			_, _, _, err := linalg.PivotedQR(ctx, a.ColRange(0, 2), with(linalg.FullMatrices())...)
			return err
		},
		"SolveTriangular": func() error { _, err := linalg.SolveTriangular(ctx, a.Tril(0), b, opts...); return err },
		"SolveBanded":     func() error { _, err := linalg.SolveBanded(ctx, a.Rows()/2, (a.Rows()-1)/2, a, b, opts...); return err },
		"LU.SolveT": func() error {
			f, err := linalg.LU(ctx, a)
			if err == nil {
				_, err = f.SolveT(ctx, b, opts...)
			}
			return err
		},
		"QR.SolveH": func() error {
			f, err := linalg.QR(ctx, a)
			if err == nil {
				_, err = f.SolveH(ctx, b, opts...)
			}
			return err
		},
		"Cholesky.SolveT": cholesky(func(f *linalg.CholeskyFactorization[float64]) error { _, err := f.SolveT(ctx, b, opts...); return err }),
		"Cholesky.Update": cholesky(func(f *linalg.CholeskyFactorization[float64]) error { _, err := f.Update(ctx, b, opts...); return err }),
		"Cholesky.Downdate": cholesky(func(f *linalg.CholeskyFactorization[float64]) error {
			_, err := f.Downdate(ctx, b, opts...)
			return err
		}),
	}
}

// takesColumn reports whether the operation of that name uses b.
func takesColumn(name string) bool {
	return strings.Contains(name, "Solve") || strings.HasSuffix(name, "date")
}

var definiteValues = []float64{9, 2, 1, 2, 7, 3, 1, 3, 8}

func TestFurtherOperationsRefuseBadInput(t *testing.T) {
	eachDevice(t, func(t *testing.T, dev *tilemat.Device) {
		ctx, good, b := t.Context(), tilemat.FromSlice(dev, 3, 3, definiteValues), column(dev, 1, 1, 1)
		expect := func(want error, calls map[string]func() error, onlyColumn bool) {
			t.Helper()
			for name, call := range calls {
				if onlyColumn && !takesColumn(name) {
					continue
				}
				if err := call(); !errors.Is(err, want) {
					t.Errorf("%s: got %v, want %v", name, err, want)
				}
			}
		}
		for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
			data := slices.Clone(definiteValues)
			data[4] = bad
			expect(linalg.ErrNotFinite, furtherOperations(ctx, tilemat.FromSlice(dev, 3, 3, data), b), false)
			expect(linalg.ErrNotFinite, furtherOperations(ctx, good, column(dev, 1, bad, 1)), true)
		}
		expect(tilemat.ErrShape, furtherOperations(ctx, good, column(dev, 1, 1)), true)
		expect(tilemat.ErrArgument, furtherOperations(ctx, good, nil), true)
		expect(tilemat.ErrShape, furtherOperations(ctx, b.MatMul(b), b), false)
		expect(tilemat.ErrArgument, furtherOperations(ctx, good, b, linalg.Tolerance(-1)), false)
		cancelled, cancel := context.WithCancel(ctx)
		cancel()
		expect(context.Canceled, furtherOperations(cancelled, good, b), false)

		for _, a := range []matrix{good, tilemat.Stack(good, good)} {
			expect(tilemat.ErrArgument, map[string]func() error{
				"a range past the end":    func() error { _, err := linalg.EighValues(ctx, a, linalg.IndexRange(0, 4)); return err },
				"a range backwards":       func() error { _, _, err := linalg.Eigh(ctx, a, linalg.IndexRange(2, 1)); return err },
				"a negative range":        func() error { _, _, err := linalg.EighGeneralized(ctx, a, a, linalg.IndexRange(-1, 1)); return err },
				"too many triplets":       func() error { _, _, _, err := linalg.TruncatedSVD(ctx, a, math.MaxInt); return err },
				"a negative k":            func() error { _, _, _, err := linalg.TruncatedSVD(ctx, a, -8); return err },
				"a negative bandwidth":    func() error { _, err := linalg.SolveBanded(ctx, -1, 3, a, b); return err },
				"a missing matrix":        func() error { _, _, err := linalg.EighGeneralized(ctx, nil, a); return err },
				"a missing factorization": func() error { _, err := (*linalg.CholeskyFactorization[float64])(nil).Update(ctx, a); return err },
				"another":                 func() error { _, err := (*linalg.LUFactorization[float64])(nil).SolveT(ctx, a); return err },
			}, false)
			expect(tilemat.ErrShape, map[string]func() error{
				"a band of another height": func() error { _, err := linalg.SolveBanded(ctx, math.MaxInt, math.MaxInt, a, b); return err },
				"a smaller B":              func() error { _, _, err := linalg.EighGeneralized(ctx, a, a.Block(0, 0, 2, 2)); return err },
				"a wide QR": func() error {
					_, err := must[*linalg.QRFactorization[float64]](t)(linalg.QR(ctx, a.RowRange(0, 2))).SolveT(ctx, b)
					return err
				},
			}, false)
		}
	})
}

func TestFurtherOperationsOfViewsAndBatches(t *testing.T) {
	eachDevice(t, func(t *testing.T, shared *tilemat.Device) {
		dev := devicetest.Over(devicetest.Driver(shared))
		scope := dev.NewScope()
		run := func(what string, a, b matrix) {
			var last float64
			for name, call := range furtherOperations(t.Context(), a, b, linalg.Progress(func(f float64) { last = f })) {
				last = 0
				if err := call(); name == "NullSpace" && a.IsBatch() {
					if !errors.Is(err, tilemat.ErrShape) {
						t.Errorf("NullSpace of %s: got %v", what, err)
					}
				} else if err != nil || last != 1 {
					t.Errorf("%s of %s: got %v, and the progress ended at %g", name, what, err, last)
				}
			}
		}
		var a, b matrix
		for _, view := range devicetest.Views {
			a, b = devicetest.Lay(scope, view, 3, 3, definiteValues), devicetest.Lay(scope, view, 3, 1, []float64{1, -1, 1})
			if dev.Info().Kind == tilemat.CPU || view == devicetest.Reversed {
				run("a "+string(view)+" view", a, b)
			}
			devicetest.Expect(t, a, 0, devicetest.Widen(definiteValues)...)
			devicetest.Expect(t, b, 0, 1, -1, 1)
		}
		if dev.Info().Kind == tilemat.CPU {
			run("links", a.Link().Scale(2), b.Link().Scale(0.5))
			for count := range 3 {
				as, bs := tilemat.Stack(a, a).Members(0, count), tilemat.Stack(b, b).Members(0, count)
				run("batches", as, bs)
				run("a batch and a column", as, b)
				run("a matrix and a batch", a, bs)
			}
		}
		scope.Close()
		if live := dev.Profile().LiveBuffers; live != 0 {
			t.Errorf("%d buffers outlive the scope", live)
		}
	})
}

// The device fails at one call after another, of each operation.
func TestFurtherOperationsSurviveAFailingDevice(t *testing.T) {
	monitor := devicetest.NewMonitor(t, devicetest.Driver(devicetest.Device(t, "cpu")), driver.Limits{})
	dev := devicetest.Over(monitor)
	// The larger size takes Lanczos's method, and the blocks of a wide band.
	for _, c := range []struct{ n, members, step int }{{3, 0, 1}, {3, 2, 1}, {140, 0, 41}} {
		scope := dev.NewScope()
		g := tilemat.RandomNormal[float64](scope, c.n, c.n, 1)
		a, b := g.MatMul(g.T()).Add(tilemat.Identity[float64](scope, c.n)), tilemat.Full(scope, c.n, 1, 0.01)
		if c.members > 0 {
			a = tilemat.Stack(a, a)
		}
		for name, call := range furtherOperations(t.Context(), a, b) {
			if c.n < 10 || name == "TruncatedSVD" || name == "SolveBanded" {
				expectEachFault(t, monitor, c.step, name+" of "+a.String(), call)
			}
		}
		scope.Close()
	}
	if buffers, _ := monitor.Usage(); buffers != 0 {
		t.Errorf("%d buffers are left", buffers)
	}
}

// expectEachFault has the device fail at every step-th of its calls in turn, and wants that error from call.
func expectEachFault(t *testing.T, monitor *devicetest.Monitor, step int, what string, call func() error) {
	t.Helper()
	fault := errors.New("the device has failed")
	for calls := 0; ; calls += step {
		monitor.FailAfter(calls, fault)
		err := call()
		if !monitor.Disarm() {
			return
		}
		if !errors.Is(err, fault) {
			t.Fatalf("%s, with a fault after %d calls: got %v", what, calls, err)
		}
	}
}

// Options that change the shapes of one operation's results must not reach its use within another.
func TestOtherOperationsPassOverTheShapeOptions(t *testing.T) {
	dev := devicetest.Device(t, "cpu")
	tall := tilemat.RandomNormal[float64](dev, 2*150, 130, 1).Batched(2)
	want := must[matrix](t)(linalg.Pinv(t.Context(), tall))
	devicetest.Expect(t, must[matrix](t)(linalg.Pinv(t.Context(), tall, linalg.FullMatrices(), linalg.IndexRange(7, 3))), 0, devicetest.Values(t, want)...)
}
