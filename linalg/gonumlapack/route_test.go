package gonumlapack_test

import (
	"context"
	"errors"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/linalg/gonumlapack"
)

// watchedDevice is a back end that counts the transfers of matrices, and can fail half-way through one.
type watchedDevice struct {
	driver.Device
	info driver.Info
	// A transfer counts from leastBytes on. The others are of pivots, values and the like.
	leastBytes, uploads, downloads int
	failsAtDownload                int
}

func watch(drv driver.Device, leastBytes int) *watchedDevice {
	return &watchedDevice{Device: drv, info: *drv.Info(), leastBytes: leastBytes}
}

// fakeGPU is the CPU back end, passing for a GPU beside a host of one thread.
func fakeGPU(t *testing.T, leastBytes int) *watchedDevice {
	w := watch(devicetest.Driver(devicetest.Device(t, "cpu")), leastBytes)
	w.info.Kind, w.info.Limits.ComputeUnits = driver.DiscreteGPU, 1
	return w
}

func (w *watchedDevice) Info() *driver.Info { return &w.info }

func (w *watchedDevice) Close() error { return nil } // the back end is shared

func (w *watchedDevice) Write(b driver.Buffer, offset int, src []byte) error {
	if len(src) >= w.leastBytes {
		w.uploads++
	}
	return w.Device.Write(b, offset, src)
}

func (w *watchedDevice) Read(ctx context.Context, b driver.Buffer, offset int, dst []byte) error {
	if len(dst) >= w.leastBytes {
		if w.downloads++; w.downloads == w.failsAtDownload {
			clear(dst[:len(dst)/2])
			return driver.ErrDeviceLost
		}
	}
	return w.Device.Read(ctx, b, offset, dst)
}

// largeLU repays the transfers to a fakeGPU. Its rows have no gaps, so that a download could land in them.
func largeLU() call {
	const n = 400
	return call{"Dgetrf", []any{n, n, input(randomDense(n, n, 1).RawMatrix().Data), n, make([]int, n)}}
}

func TestOnlyLargeCallsGoToTheDevice(t *testing.T) {
	dev := devicetest.Over(fakeGPU(t, 1))
	for _, c := range allCalls(50, 45, 3) {
		c.on(gonumlapack.New(dev))
	}
	if p := dev.Profile(); len(p.Operations) > 0 {
		t.Errorf("small calls reached the device:\n%v", p)
	}
	largeLU().compare(t, gonumlapack.New(dev))
	if p := dev.Profile(); callCount(dev, "Dgetrf") != 1 || p.LiveBuffers != 0 {
		t.Errorf("want one Dgetrf and no live buffer, got\n%v", p)
	}
}

func TestFailingDevice(t *testing.T) {
	open := func(spoil func(*watchedDevice)) func() *tilemat.Device {
		return func() *tilemat.Device {
			w := fakeGPU(t, 1)
			spoil(w)
			return devicetest.Over(w)
		}
	}
	for name, test := range map[string]struct {
		open  func() *tilemat.Device
		cause error
	}{
		"small buffers":       {open(func(w *watchedDevice) { w.info.Limits.MaxBuffer = 1024 }), tilemat.ErrTooLarge},
		"lost in the factors": {open(func(w *watchedDevice) { w.failsAtDownload = 1 }), tilemat.ErrDeviceLost},
		"lost in the pivots":  {open(func(w *watchedDevice) { w.failsAtDownload = 2 }), tilemat.ErrDeviceLost},
		"nil":                 {func() *tilemat.Device { return nil }, tilemat.ErrArgument},
		"closed": {func() *tilemat.Device {
			dev := devicetest.Over(fakeGPU(t, 1))
			if err := dev.Close(); err != nil {
				t.Error(err)
			}
			return dev
		}, tilemat.ErrClosed},
	} {
		t.Run(name, func(t *testing.T) {
			largeLU().compare(t, gonumlapack.New(test.open()))
			if err, _ := largeLU().on(forced(test.open())).panicked.(error); !errors.Is(err, test.cause) {
				t.Errorf("with AlwaysOnDevice, the panic is %v", err)
			}
		})
	}
}

// Each call of the back end fails in turn. That must give the error, and leave no buffer behind.
func TestEveryFailureIsClean(t *testing.T) {
	dev := devicetest.Device(t, "cpu")
	monitor := devicetest.NewMonitor(t, devicetest.Driver(dev), driver.Limits{})
	im := forced(devicetest.Over(monitor))
	for _, c := range sampled(dev, allCalls(7, 5, 2)) {
		for passes, failed := 0, true; failed; passes++ {
			monitor.FailAfter(passes, driver.ErrDeviceLost)
			panicked := c.on(im).panicked
			failed = monitor.Disarm()
			if err, _ := panicked.(error); failed != errors.Is(err, tilemat.ErrDeviceLost) || !failed && panicked != nil {
				t.Fatalf("%v: after %d calls, the panic is %v", c, passes, panicked)
			}
			if buffers, _ := monitor.Usage(); buffers != 0 {
				t.Fatalf("%v: after %d calls, %d buffers remain", c, passes, buffers)
			}
		}
	}
}
