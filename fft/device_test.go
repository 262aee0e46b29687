package fft_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/fft"
	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

func newCPU(threads int) *tilemat.Device {
	return devicetest.Over(cpu.Open(driver.Options{Threads: threads}))
}

func TestEveryInstructionSet(t *testing.T) {
	defer simd.Use(0)
	for n, set := range simd.Sets() {
		t.Run(set.Name, func(t *testing.T) {
			simd.Use(n)
			dev := newCPU(0)
			for _, n := range sample(3, 2, 32, 105, 11*13, 131) {
				checkLines[float32, complex64](t, dev, devicetest.Plain, perRow, 9, n)
				checkLines[float64, complex128](t, dev, devicetest.Plain, perRow, 9, n)
			}
		})
	}
}

func TestBitsDoNotDependOnThreadsOrOnTheRun(t *testing.T) {
	spectrum := func(dev *tilemat.Device, cols int) []complex128 {
		return devicetest.Values(t, fft.RFFT2[complex64](lay[float32](dev, devicetest.Plain, randomGrid[float32](131, cols))))
	}
	if cpu.Native && !slices.Equal(spectrum(newCPU(1), 1200), spectrum(newCPU(7), 1200)) {
		t.Error("1 thread and 7 differ")
	}
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		if first := spectrum(dev, 24); !slices.Equal(first, spectrum(dev, 24)) {
			t.Error("two runs differ")
		}
	})
}

func TestANewSizeCompilesNothing(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		compilations := func(shapes ...[2]int) int64 {
			for _, s := range shapes {
				devicetest.Values(t, fft.FFT2(tilemat.FromSlice(dev, s[0], s[1], make([]complex64, s[0]*s[1]))))
			}
			return devicetest.Driver(dev).Stalls().Compilations
		}
		before := compilations([2]int{4, 11})
		if after := compilations([2]int{9, 1000}, [2]int{257, 26}, [2]int{1, 12000}); after != before {
			t.Errorf("%d more kernels were compiled", after-before)
		}
	})
}

// transformOnes checks the transform of n ones, and frees all that it makes.
func transformOnes(t *testing.T, dev *tilemat.Device, n int) {
	scope := dev.NewScope()
	defer scope.Close()
	got, err := fft.FFT(tilemat.Ones[complex128](scope, 1, n), perRow).Data(t.Context())
	if want := append([]complex128{complex(float64(n), 0)}, make([]complex128, n-1)...); err != nil {
		t.Error(err)
	} else if e := relativeError(got, want); !(e <= tolerance[complex128](n)) {
		t.Errorf("%d ones are off by %g", n, e)
	}
}

func TestConcurrentTransformsKeepABoundedSetOfTables(t *testing.T) {
	dev := newCPU(0)
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			for n := 2; n < 300; n++ {
				transformOnes(t, dev, n)
			}
		})
	}
	all.Wait()
	if kept := dev.Profile().LiveBuffers; kept > 64 {
		t.Errorf("%d buffers are kept", kept)
	}
}

// faulty is a back end that counts writes, and fails on request.
type faulty struct {
	driver.Device
	writes           int
	readErr          error
	refusesNextAlloc bool
}

func (f *faulty) Write(b driver.Buffer, offset int, src []byte) error {
	f.writes++
	return f.Device.Write(b, offset, src)
}

func (f *faulty) Read(ctx context.Context, b driver.Buffer, offset int, dst []byte) error {
	return errors.Join(f.readErr, f.Device.Read(ctx, b, offset, dst))
}

func (f *faulty) Alloc(size int) (driver.Buffer, error) {
	if f.refusesNextAlloc {
		f.refusesNextAlloc = false
		return nil, driver.ErrOutOfMemory
	}
	return f.Device.Alloc(size)
}

func TestTablesAreKeptUntilSomethingFails(t *testing.T) {
	back := &faulty{Device: cpu.Open(driver.Options{})}
	dev := devicetest.Over(back)
	uploadsTables := func() bool {
		before := back.writes
		transformOnes(t, dev, 257)
		return back.writes > before
	}
	if !uploadsTables() || uploadsTables() {
		t.Fatal("the tables were not uploaded just once")
	}
	back.readErr = driver.ErrValidation
	if _, err := tilemat.Ones[float32](dev, 1, 1).Data(t.Context()); err == nil {
		t.Fatal("the read did not fail")
	}
	if back.readErr = nil; !uploadsTables() {
		t.Error("the tables outlived a failed read")
	}
	if back.refusesNextAlloc = true; !uploadsTables() {
		t.Error("the tables were kept when memory ran out")
	}
}
