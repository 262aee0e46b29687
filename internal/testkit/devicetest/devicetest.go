// Package devicetest runs tests of the public API on every back end.
package devicetest

import (
	"context"
	"math"
	"math/cmplx"
	"sync"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

// Each runs test as a subtest on each shared Device.
func Each(t *testing.T, test func(t *testing.T, dev *tilemat.Device)) {
	t.Helper()
	for _, name := range drivertest.Names() {
		t.Run(name, func(t *testing.T) { test(t, Device(t, name)) })
	}
}

var shared sync.Map

// Device returns the named device, which all tests of a process share so that
// each kernel compiles once. They must not close it.
func Device(tb testing.TB, name string) *tilemat.Device {
	tb.Helper()
	dev, _ := shared.LoadOrStore(name, Over(drivertest.Device(tb, name)))
	return dev.(*tilemat.Device)
}

// Over returns a device with accounts of its own, on any back end.
func Over(drv driver.Device) *tilemat.Device { return (*tilemat.Device)(core.NewDevice(drv)) }

// Driver returns the back end under dev.
func Driver(dev *tilemat.Device) driver.Device { return (*core.Device)(dev).Driver() }

// Type returns the untyped name of T.
func Type[T tilemat.Element]() driver.DType { return core.TypeOf[T]() }

// Narrow returns v, rounded to T.
func Narrow[T tilemat.Element](v complex128) T { return core.Narrow[T](v) }

// Widen returns the values of data, exactly.
func Widen[T tilemat.Element](data []T) []complex128 {
	t, bytes := Type[T](), core.Bytes(data)
	values := make([]complex128, len(data))
	for i := range values {
		values[i] = core.Decode(t, bytes[i*t.Size():])
	}
	return values
}

// Values returns m's elements in row-major order, and ends the test if it cannot.
func Values[T tilemat.Element](tb testing.TB, m *tilemat.Matrix[T]) []complex128 {
	tb.Helper()
	data, err := m.Data(context.Background())
	if err != nil {
		tb.Fatal(err)
	}
	return Widen(data)
}

// Near reports whether got is within tolerance of want. NaN is near NaN, and an
// infinity only near itself.
func Near(got, want complex128, tolerance float64) bool {
	isNaN := func(v complex128) bool { return math.IsNaN(real(v)) || math.IsNaN(imag(v)) }
	return got == want || isNaN(got) && isNaN(want) || !cmplx.IsInf(want) && cmplx.Abs(got-want) <= tolerance
}

// Expect fails the test unless m's elements, in row-major order, are Near want.
func Expect[T tilemat.Element](tb testing.TB, m *tilemat.Matrix[T], tolerance float64, want ...complex128) {
	tb.Helper()
	got := Values(tb, m)
	if len(got) != len(want) {
		tb.Fatalf("got a %v, want %d elements", m, len(want))
	}
	for k := range got {
		if !Near(got[k], want[k], tolerance) {
			tb.Fatalf("%v: element (%d, %d) is %v, want %v ± %g", m, k/m.Cols(), k%m.Cols(), got[k], want[k], tolerance)
		}
	}
}
