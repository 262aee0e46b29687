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

// schurOperation is one of those that rest on the Schur form, with a for each of its arguments.
type schurOperation func(ctx context.Context, a *tilemat.Matrix[float32], opts ...linalg.Option) (*tilemat.Matrix[float32], error)

var schurOperations = map[string]schurOperation{
	"Sqrtm": linalg.Sqrtm[float32],
	"Logm":  linalg.Logm[float32],
	"SolveSylvester": func(ctx context.Context, a *tilemat.Matrix[float32], opts ...linalg.Option) (*tilemat.Matrix[float32], error) {
		return linalg.SolveSylvester(ctx, a, a, a, opts...)
	},
	"SolveLyapunov": func(ctx context.Context, a *tilemat.Matrix[float32], opts ...linalg.Option) (*tilemat.Matrix[float32], error) {
		return linalg.SolveLyapunov(ctx, a, a, append(opts, linalg.DiscreteTime())...)
	},
}

func TestSchurOperationsTakeViewsAndBatches(t *testing.T) {
	eachDevice(t, func(t *testing.T, shared *tilemat.Device) {
		dev, ok := devicetest.Over(devicetest.Driver(shared)), must[*tilemat.Matrix[float32]](t)
		scope := dev.NewScope()
		data, nan := []float32{4, 1, -2, 5}, float32(math.NaN())
		for name, call := range schurOperations {
			a := tilemat.FromSlice(scope, 2, 2, data)
			want := devicetest.Values(t, ok(call(t.Context(), a)))
			devicetest.Expect(t, ok(call(t.Context(), a.Link().Scale(1))), 0, want...)
			for _, view := range devicetest.Views {
				laid := devicetest.Lay(scope, view, 2, 2, data)
				devicetest.Expect(t, ok(call(t.Context(), laid)), 0, want...)
				devicetest.Expect(t, laid, 0, devicetest.Widen(data)...)
			}

			// The third member has no root, and eigenvalues of 0 and 1.
			members := slices.Concat([]float32{nan, 0, 0, 0, 0, 0, 0, 0, 0}, []float32{4, 1, 0, -2, 5, 0, 0, 0, 3}, []float32{0, 1, 0, 0, 0, 0, 0, 0, 1})
			batch := tilemat.FromSlice(scope, 9, 3, members).Batched(3)
			x, err := call(t.Context(), batch)
			failed, _ := errors.AsType[*linalg.BatchError](err)
			if failed == nil || !slices.Equal(failed.Members, []int{0, 2}) || !slices.Equal(failed.Causes, []error{linalg.ErrNotFinite, linalg.ErrSingular}) {
				t.Fatalf("%s of a batch: got %v", name, err)
			}
			devicetest.Expect(t, x.Member(1), 0, devicetest.Values(t, ok(call(t.Context(), batch.Member(1))))...)
			if first := devicetest.Values(t, x.Member(2))[0]; !math.IsNaN(real(first)) {
				t.Errorf("%s: a member that failed holds %v", name, first)
			}
			if none := ok(call(t.Context(), batch.Members(0, 0))); none.Count() != 0 {
				t.Errorf("%s of no members gave a %v", name, none)
			}
		}
		scope.Close()
		if live := dev.Profile().LiveBuffers; live != 0 {
			t.Errorf("%d buffers outlive the scope", live)
		}
	})
}

func TestSchurOperationsRefuseBadInput(t *testing.T) {
	dev := devicetest.Device(t, "cpu")
	good, wide := tilemat.Identity[float32](dev, 2), tilemat.Ones[float32](dev, 2, 3)
	for name, call := range schurOperations {
		for a, want := range map[*tilemat.Matrix[float32]]error{
			nil: tilemat.ErrArgument, wide: tilemat.ErrShape, wide.MatMul(wide): tilemat.ErrShape,
			good.Scale(float32(math.NaN())): linalg.ErrNotFinite,
		} {
			if x, err := call(t.Context(), a); x != nil || !errors.Is(err, want) {
				t.Errorf("%s: got %v, want %v", name, err, want)
			}
		}
	}
	if _, err := linalg.SolveSylvester(t.Context(), good, wide, good); err == nil || !strings.Contains(err.Error(), "B is 2×3") {
		t.Errorf("a wide B: got %v", err)
	}
	for q, want := range map[*tilemat.Matrix[float32]]error{
		nil: tilemat.ErrArgument, wide: tilemat.ErrShape, good.Scale(float32(math.Inf(1))): linalg.ErrNotFinite,
	} {
		_, sylvester := linalg.SolveSylvester(t.Context(), good, good, q)
		if _, lyapunov := linalg.SolveLyapunov(t.Context(), good, q); !errors.Is(sylvester, want) || !errors.Is(lyapunov, want) {
			t.Errorf("a bad right side: got %v and %v, want %v", sylvester, lyapunov, want)
		}
	}
}

func TestSchurOperationsReportProgressAndStop(t *testing.T) {
	dev := devicetest.Device(t, "cpu")
	const n = 60
	a := tilemat.RandomNormal[float32](dev, n, n, 1).Add(tilemat.Identity[float32](dev, n).Scale(20))
	for name, call := range schurOperations {
		var fractions []float64
		_, err := call(t.Context(), a, linalg.Progress(func(f float64) { fractions = append(fractions, f) }))
		if err != nil || len(fractions) < 3 || !slices.IsSorted(fractions) || slices.Index(fractions, 1) != len(fractions)-1 {
			t.Fatalf("%s: got %v, and progress went %v", name, err, fractions)
		}
		// Each stage must bear to be stopped.
		for _, stop := range fractions[:len(fractions)-2] {
			ctx, cancel := context.WithCancel(t.Context())
			_, err := call(ctx, a, linalg.Progress(func(f float64) {
				if f >= stop {
					cancel()
				}
			}))
			if cancel(); !errors.Is(err, context.Canceled) {
				t.Errorf("%s, stopped at %v: got %v", name, stop, err)
			}
		}
	}
}

// A device that fails at any point gives its error, and leaks nothing.
func TestSchurOperationsSurviveAFailingDevice(t *testing.T) {
	monitor := devicetest.NewMonitor(t, devicetest.Driver(devicetest.Device(t, "cpu")), driver.Limits{})
	dev := devicetest.Over(monitor)
	scope := dev.NewScope()
	for kind, data := range map[string][]float32{
		"general":         {4, 1, 0, -2, 5, 1, 1, 0, 3},
		"symmetric":       {4, 1, 0, 1, 5, 1, 0, 1, 3},
		"of rank 1":       {1, 2, 3, 2, 4, 6, 1, 2, 3},
		"unbalanced":      {4, 1e6, 0, 1e-6, 5, 1e6, 0, 1e-6, 3},
		"nearly singular": {1, 0, 0, 0, 1, 0, 0, 0, 5e-7},
	} {
		a := tilemat.FromSlice(scope, 3, 3, data)
		for name, call := range schurOperations {
			expectEachFault(t, monitor, 1, name+" of a matrix that is "+kind, func() error {
				_, err := call(t.Context(), a)
				return err
			})
		}
	}
	scope.Close()
	if buffers, _ := monitor.Usage(); buffers != 0 {
		t.Errorf("%d buffers are left", buffers)
	}
}
