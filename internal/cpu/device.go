// Package cpu is the back end that computes on Go slices. Every primitive runs
// at once, on as many threads as its size repays, and gives the same bits
// whatever their count.
package cpu

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/hostmem"
)

// Device implements driver.Device.
type Device struct {
	info    driver.Info
	threads int
	closed  atomic.Bool
	freed   freedBuffers
}

// compact is set where the size of the program counts for more than the speed of
// uncommon work. The compiler drops the fast paths that it rules out.
const compact = !Native

var errClosed = driver.Errorf(driver.ErrClosed, "the cpu device is closed")

// Open returns a new device. It holds no resources.
func Open(opts driver.Options) *Device {
	threads := opts.Threads
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	return &Device{threads: threads, info: driver.Info{
		Backend:       "cpu",
		Name:          "CPU (" + runtime.GOARCH + ", " + simd.Active().Name + ")",
		Architecture:  runtime.GOARCH,
		Driver:        runtime.Version(),
		Kind:          driver.CPU,
		NativeFloat64: true,
		Timestamps:    opts.Timing,
		Limits: driver.Limits{
			MaxBuffer:    maxBuffer(hostmem.Total()),
			Memory:       hostmem.Limit(),
			MaxBindings:  64,
			ComputeUnits: threads,
		},
	}}
}

// Info implements driver.Device.
func (d *Device) Info() *driver.Info { return &d.info }

// Run implements driver.Device. The work is done when it returns.
func (d *Device) Run(op driver.Op, meter *driver.Meter) error {
	if d.closed.Load() {
		return errClosed
	}
	if meter == nil {
		return d.dispatch(op)
	}
	meter.Launches.Add(1)
	if !d.info.Timestamps {
		return d.dispatch(op)
	}
	start := time.Now()
	err := d.dispatch(op)
	meter.Nanos.Add(int64(time.Since(start)))
	return err
}

func (d *Device) dispatch(op driver.Op) (err error) {
	defer hostmem.Recover(&err)
	if Native && d.runBandPrimitive(op) {
		return nil
	}
	switch op := op.(type) {
	case *driver.Gemm:
		d.gemm(op)
	case *driver.TriangularSolve:
		d.triangularSolve(op)
	case *driver.Map:
		d.mapExpr(op)
	case *driver.Reduce:
		d.reduce(op)
	case *driver.Scan:
		d.scan(op)
	case *driver.Softmax:
		d.softmax(op)
	case *driver.Scatter:
		d.scatter(op)
	case *driver.Sort:
		d.sort(op)
	case *driver.Search:
		d.search(op)
	case *driver.FourierPass:
		d.fourierPass(op)
	case *driver.LUPanel:
		d.luPanel(op)
	case *driver.CholeskyPanel:
		d.choleskyPanel(op)
	case *driver.QRPanel:
		for j := range op.A.Cols {
			d.reflect(op.Reflection(j))
		}
	case *driver.TridiagonalStep:
		d.tridiagonalStep(op)
	case *driver.Reflect:
		d.reflect(op)
	case *driver.Small:
		d.solveSmall(op)
	case *driver.Distances:
		d.distances(op)
	case *driver.SparseProduct:
		d.sparseProduct(op)
	case *driver.CGStep:
		byPrecision(op.X.Type, cgStep[float32], cgStep[float64])(d, op)
	case *Convolution:
		d.convolve(op)
	default:
		if Native && d.runNative(op) {
			return nil
		}
		return driver.Errorf(driver.ErrUnsupported, "the cpu device cannot run %s", op.Name())
	}
	return nil
}

// Prepare implements driver.Device. There is nothing to compile.
func (d *Device) Prepare(driver.Op) {}

// Wait implements driver.Device. There is never anything to wait for.
func (d *Device) Wait(ctx context.Context) error {
	if d.closed.Load() {
		return errClosed
	}
	return ctx.Err()
}

// Stalls implements driver.Device. The CPU neither waits nor compiles.
func (d *Device) Stalls() driver.Stalls { return driver.Stalls{} }

// Close implements driver.Device.
func (d *Device) Close() error {
	d.closed.Store(true)
	return nil
}
