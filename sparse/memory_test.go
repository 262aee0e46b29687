package sparse_test

import (
	"errors"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	untyped "github.com/tilemat/tilemat/internal/sparse"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/sparse"
)

// monitored returns a CPU that counts its buffers, and fails the test at the use of a freed one.
func monitored(t *testing.T) (*tilemat.Device, *devicetest.Monitor) {
	monitor := devicetest.NewMonitor(t, devicetest.Driver(devicetest.Device(t, "cpu")), driver.Limits{})
	return devicetest.Over(monitor), monitor
}

func TestAMatrixBelongsToAScope(t *testing.T) {
	dev, monitor := monitored(t)
	outer := dev.NewScope()
	inner := outer.NewScope()
	a := upload[float64](inner, diagonal(1, 2))
	kept, second, dropped := a.Scale(3), a.In(outer), a.T()
	inner.Keep(kept, (*sparse.Matrix[float64])(nil), new(sparse.Matrix[float64]))
	inner.Close()
	expectError(t, dropped.Err(), tilemat.ErrFreed, "")
	devicetest.Expect(t, kept.Add(second).Sum(tilemat.PerRow), 0, 4, 8)
	outer.Close()
	if buffers, _ := monitor.Usage(); buffers != 0 {
		t.Errorf("%d buffers are left", buffers)
	}
}

func TestNothingLeaksWhereverTheDeviceFails(t *testing.T) {
	check := func(t *testing.T, solve solver[float32], _ *triplets) {
		dev, monitor := monitored(t)
		for calls, failed := 0, true; failed; calls += 1 + calls/40 {
			s := dev.NewScope()
			monitor.FailAfter(calls, tilemat.ErrDeviceLost)
			a := upload[float32](s, uneven(laplacian[float32](4)))
			a = a.Add(a.H())
			var op sparse.Operator[float32] = a
			if calls%2 == 1 {
				op = sparse.Function(dev, 16, 16, a.MatMul, a.MatMul)
			}
			x, err := solve(t.Context(), op, a.Sum(tilemat.PerRow))
			if failed = monitor.Disarm(); failed != errors.Is(err, tilemat.ErrDeviceLost) && err != nil {
				t.Fatalf("after %d calls: %v", calls, err)
			}
			x.Free()
			s.Close()
			if buffers, _ := monitor.Usage(); buffers != 0 {
				t.Fatalf("after %d calls, %d buffers are left", calls, buffers)
			}
		}
	}
	eachSolver(t, check)
	check(t, eigenvectors, nil)
}

func TestALongSolveHoldsNoMoreThanAShortOne(t *testing.T) {
	eachSolver(t, func(t *testing.T, solve solver[float64], _ *triplets) {
		var peaks [2]int64
		for i, steps := range []int{24, 96} {
			dev, monitor := monitored(t)
			a := upload[float64](dev, laplacian[float64](40))
			op := sparse.Function(dev, a.Rows(), a.Cols(), a.MatMul, a.MatMul)
			_, err := solve(t.Context(), op, tilemat.Ones[float64](dev, a.Rows(), 1), sparse.MaxSteps(steps), sparse.Restart(4), sparse.Tolerance(0))
			expectError(t, err, sparse.ErrNoConvergence, "limit on steps")
			_, peaks[i] = monitor.Usage()
		}
		if peaks[1] > peaks[0] {
			t.Errorf("the peak grew from %d to %d bytes", peaks[0], peaks[1])
		}
	})
}

func TestAMatrixTravelsInParts(t *testing.T) {
	a, other := convection(uneven(laplacian[float64](3))), devicetest.Over(devicetest.Driver(devicetest.Device(t, "cpu")))
	m := untyped.FromTriplets((*core.Device)(devicetest.Device(t, "cpu")), driver.Float64, a.rows, a.cols, a.i, a.j, core.Bytes(narrow[float64](a.values)))
	values, tables, numbers := m.Parts()
	m.Handle().Free()
	op := untyped.FromParts(values.To(t.Context(), (*core.Device)(other)), tables.To(t.Context(), (*core.Device)(other)), numbers)
	want := small[float64](a.cols, 1)
	b := (*core.Matrix)(column[float64](other, a.times(want, 1)...))
	x, err := untyped.LSMR(t.Context(), op, b, untyped.Options{})
	y, second := untyped.GMRES(t.Context(), op, b, untyped.Options{})
	if err := errors.Join(err, second); err != nil {
		t.Fatal(err)
	}
	const condition = 100
	devicetest.Expect(t, (*tilemat.Matrix[float64])(x.VStack(y)), condition*defaultTolerance[float64]()*norm(want), append(want, want...)...)
}
