package drivertest

import (
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/tilemat/tilemat/internal/backend"
	"github.com/tilemat/tilemat/internal/driver"
)

// Names returns the devices to test: those in $TILEMAT_TEST_DEVICES, a list
// with commas, or else every back end of this build.
func Names() []string {
	if names := named(); len(names) > 0 {
		return names
	}
	return backend.Names()
}

func named() []string {
	return strings.Fields(strings.ReplaceAll(os.Getenv("TILEMAT_TEST_DEVICES"), ",", " "))
}

// Options returns the options to test under: WebGPU's default limits if
// $TILEMAT_TEST_LIMITS is "default", and emulated float64 if
// $TILEMAT_TEST_EMULATE is set.
func Options() driver.Options {
	return driver.Options{
		DefaultLimits:  os.Getenv("TILEMAT_TEST_LIMITS") == "default",
		EmulateFloat64: isSet("TILEMAT_TEST_EMULATE"),
	}
}

// Full reports whether $TILEMAT_TEST_FULL asks for whole sweeps and large
// sizes, which only a real GPU finishes in good time.
func Full() bool { return isSet("TILEMAT_TEST_FULL") }

func isSet(variable string) bool {
	value := os.Getenv(variable)
	return value != "" && value != "0" && value != "false"
}

// Each runs test as a subtest on each shared Device.
func Each(t *testing.T, test func(t *testing.T, dev driver.Device)) {
	t.Helper()
	for _, name := range Names() {
		t.Run(name, func(t *testing.T) { test(t, Device(t, name)) })
	}
}

// shared maps a device's name to the function that opens it once.
var shared sync.Map

// Device returns the named device, which all tests of a process share so that
// each kernel compiles once. They must not close it.
func Device(tb testing.TB, name string) driver.Device {
	tb.Helper()
	open, _ := shared.LoadOrStore(name, sync.OnceValues(func() (driver.Device, error) {
		dev, _, err := backend.Open(name, Options())
		return dev, err
	}))
	dev, err := open.(func() (driver.Device, error))()
	if err != nil {
		Missing(tb, err)
	}
	return dev
}

// Open opens the named device for one test, and closes it afterwards.
func Open(tb testing.TB, name string, opts driver.Options) driver.Device {
	tb.Helper()
	dev, _, err := backend.Open(name, opts)
	if err != nil {
		Missing(tb, err)
	}
	tb.Cleanup(func() {
		if err := dev.Close(); err != nil {
			tb.Error(err)
		}
	})
	return dev
}

// Missing ends a test whose device did not open. That is a failure in CI or
// where devices were named outright, and otherwise a skip.
func Missing(tb testing.TB, err error) {
	tb.Helper()
	if isSet("CI") || len(named()) > 0 {
		tb.Fatal(err)
	}
	tb.Skip(err)
}
