package tilemat_test

import (
	"errors"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

func expectBuffers(t *testing.T, monitor *devicetest.Monitor, want int) {
	t.Helper()
	if got, _ := monitor.Usage(); got != want {
		t.Fatalf("%d buffers are live, want %d", got, want)
	}
}

func TestStorageLivesUntilItsLastUse(t *testing.T) {
	dev, monitor := monitored(t, cpu(t), driver.Limits{})
	m := counting(dev, 2, 2)
	view, source := m.Row(1), m.Link()
	link := source.Neg()
	m.Free()
	m.Free()
	source.Free()
	exactly(t, view, 2, 3)
	view.Free()
	exactly(t, link, 0, -1, -2, -3)
	expectBuffers(t, monitor, 1)
	link.Free()
	expectBuffers(t, monitor, 0)
}

func TestScopes(t *testing.T) {
	dev, monitor := monitored(t, cpu(t), driver.Limits{})
	weights := counting(dev, 1, 2)
	outer := dev.NewScope()
	inner := outer.NewScope()
	a, b := row[float32](outer, 1, 1), row[float32](inner, 2, 2)
	ofOuter, ofBoth, adopted := weights.Add(a), a.Add(b), weights.In(inner).Neg()
	kept, keptTwice := b.Scale(2), b.Scale(3)
	inner.Keep(kept, keptTwice, weights)
	inner.Close()
	for _, m := range []*matrix32{b, ofBoth, adopted, row[float32](inner, 1), weights.In(inner)} {
		expectError(t, m.Err(), tilemat.ErrFreed)
	}
	exactly(t, ofOuter.Add(kept), 5, 6)
	outer.Keep(keptTwice)
	outer.Close()
	outer.Close()
	expectError(t, kept.Err(), tilemat.ErrFreed)
	expectBuffers(t, monitor, 2)
	exactly(t, keptTwice.Add(weights), 6, 7)
}

// train takes steps like those of a network, and frees nothing unless given scopes.
func train(t *testing.T, dev *tilemat.Device, steps int, scoped bool) {
	data, weights := tilemat.Ones[float32](dev, 64, 16), tilemat.Zeros[float32](dev, 16, 16)
	batch := tilemat.RandomPermutation(dev, 64, 1).RowRange(0, 16)
	for range steps {
		scope, x := dev.NewScope(), data
		if scoped {
			x = x.In(scope)
		}
		x = x.GatherRows(batch)
		miss := x.MatMul(weights).Sub(x)
		next := weights.Sub(x.T().MatMul(miss).Scale(1.0 / 512))
		if scoped {
			weights.Free()
		}
		weights = next
		scope.Keep(weights)
		scope.Close()
	}
	devicetest.Expect(t, weights.Block(0, 0, 1, 1), 1e-6, 1.0/16)
}

func TestMemoryStaysBounded(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		steps := 1000
		if thorough(dev) {
			steps = 100_000
		}
		if runtime.GOOS == "js" {
			steps = min(steps, 25_000)
		}
		dev = apart(dev)
		train(t, dev, steps, false)
		// Without the collector, each 25,000 steps would leave 150 MB.
		if p := dev.Profile(); p.PeakBytes > 96<<20 {
			t.Errorf("after %d steps:\n%v", steps, p)
		}
		(*core.Device)(dev).Collect()
		if p := dev.Profile(); p.LiveBytes > 1<<20 {
			t.Errorf("after a collection:\n%v", p)
		}
	})
}

func TestForgottenResultsDoNotPileUp(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		if dev.Info().Kind == tilemat.CPU {
			t.Skip("its matrices are in Go's heap, whose collector is off")
		}
		const size, steps = 1 << 20, 300
		dev = apart(dev)
		x := tilemat.Zeros[float32](dev, 512, size/4/512)
		for range steps {
			x = x.AddScalar(1)
		}
		if peak := dev.Profile().PeakBytes; peak > 4*size+128<<20 {
			t.Errorf("the peak was %d bytes", peak)
		}
		everywhere(t, x, steps)
	})
}

func TestScopesNeedNoCollector(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	dev, monitor := monitored(t, cpu(t), driver.Limits{})
	train(t, dev, 1000, true)
	if buffers, peak := monitor.Usage(); buffers > 25 || peak > 16<<10 {
		t.Errorf("%d buffers are left, and the peak was %d bytes", buffers, peak)
	}
}

func TestCollectorIsPromptedAsMemoryFills(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	dev, monitor := monitored(t, cpu(t), driver.Limits{Memory: 1 << 30})
	for range 200 {
		must(t, tilemat.Zeros[float32](dev, 512, 512).Err())
	}
	if _, peak := monitor.Usage(); peak > 80<<20 {
		t.Errorf("the peak was %d bytes", peak)
	}
}

func TestCollectorIsPromptedBeforeFailing(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		dev, _ = monitored(t, dev, driver.Limits{Memory: 8 << 20})
		kept := tilemat.Zeros[float32](dev, 512, 512)
		for range 50 {
			kept = kept.AddScalar(1)
		}
		everywhere(t, kept, 50)

		var held []*matrix32
		for len(held) == 0 || held[len(held)-1].Err() == nil {
			held = append(held, kept.Copy())
		}
		expectError(t, held[len(held)-1].Err(), tilemat.ErrOutOfMemory, "512×512")
		held[0].Free()
		everywhere(t, kept.Copy(), 50)
		runtime.KeepAlive(held)
	})
}

// TestInjectedFaults fails each call to the back end in turn.
func TestInjectedFaults(t *testing.T) {
	host := apart(cpu(t))
	program := func(dev *tilemat.Device, scope *tilemat.Scope) error {
		a := counting(scope, 4, 4)
		chain := a.Link()
		for range 20 {
			chain = chain.Add(a.GatherRows(row[int32](scope, 3, 2, 1, 0))).T()
		}
		b := chain.MatMul(a).Var(tilemat.PerRow, tilemat.SkipNaN()).HStack(a.Softmax(), a.CumSum(tilemat.All))
		halves := row(scope, make([]tilemat.Float16, 3)...)
		return errors.Join(
			a.Assign(a.T()), a.Gemm(1, a, a, 1), a.SetRows([]int{1, 0}, a.RowRange(0, 2)), a.Col(1).SetData(make([]float32, 4)),
			second(b.Text(ctx)), second(b.T().Data(ctx)), halves.Wait(ctx), b.To(host).Err(), a.CopyFrom(ctx, counting(host, 4, 4)),
			second(counting(host, 9, 9).MatMulOn(ctx, dev, counting(host, 9, 2))), dev.Wait(ctx),
		)
	}
	for _, fault := range []error{driver.ErrDeviceLost, driver.ErrValidation} {
		dev, monitor := monitored(t, cpu(t), driver.Limits{MaxBuffer: 256, MaxBindings: 4})
		for calls, reached := 0, true; reached; calls++ {
			scope := dev.NewScope()
			monitor.FailAfter(calls, fault)
			err := program(dev, scope)
			reached = monitor.Disarm()
			scope.Close()
			if reached != errors.Is(err, fault) || !reached && (err != nil || calls < 100) {
				t.Fatalf("with a fault after %d calls: got %v", calls, err)
			}
			expectBuffers(t, monitor, 0)
		}
	}
}

func TestProfile(t *testing.T) {
	for _, name := range drivertest.Names() {
		t.Run(name, func(t *testing.T) {
			dev, err := tilemat.Open(name, tilemat.Timing())
			if err != nil {
				drivertest.Missing(t, err)
			}
			defer dev.Close()
			a := counting(dev, 512, 512)
			dev.ClearProfile()
			for range 3 {
				a.Add(a).Free()
			}
			must(t, dev.Wait(ctx))
			const size = 512 * 512 * 4
			p := dev.Profile()
			add := p.Total()
			// A browser rounds times to about 0.1 ms, in which a real GPU does all this.
			timed := dev.Info().Timing && (runtime.GOOS != "js" || dev.Info().Kind == tilemat.SoftwareGPU)
			// The CPU back end is timed by Go's clock, which on Windows ticks at most every half millisecond.
			timed = timed && (runtime.GOOS != "windows" || name != "cpu")
			if len(p.Operations) != 1 || p.Operations[0].Name != "Add" || add.Calls != 3 || add.Launches != 3 || add.Bytes != 3*2*size ||
				p.LiveBytes != size || p.PeakBytes != 2*size || timed && add.Time <= 0 {
				t.Errorf("got\n%v", p)
			}
			runtime.KeepAlive(a)
		})
	}
}
