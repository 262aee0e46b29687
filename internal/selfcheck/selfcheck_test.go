package selfcheck

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

func TestEveryBackEndPasses(t *testing.T) {
	drivertest.Each(t, func(t *testing.T, dev driver.Device) {
		steps := 0
		report, err := Run(t.Context(), dev, func(done, _ int) { steps = done })
		if err != nil {
			t.Fatal(err)
		}
		text := report.Text("")
		if len(report.Failures) > 0 || steps != report.Total || !strings.Contains(text, dev.Info().Name) {
			t.Errorf("after %d steps:\n%s", steps, text)
		}
	})
}

// faulty is the cpu device with a fault planted in its primitives.
type faulty struct {
	driver.Device
	run func(dev driver.Device, op driver.Op) error
}

func (f faulty) Run(op driver.Op, _ *driver.Meter) error { return f.run(f.Device, op) }

func checkFaulty(t *testing.T, run func(dev driver.Device, op driver.Op) error) *Report {
	t.Helper()
	report, err := Run(t.Context(), faulty{cpu.Open(driver.Options{}), run}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// Metal drops a dispatch that has too many threads, and says nothing.
func TestEveryCheckNoticesAKernelThatDoesNothing(t *testing.T) {
	report := checkFaulty(t, func(driver.Device, driver.Op) error { return nil })
	const withoutKernels = 1 // the transfer
	if len(report.Failures) != report.Total-withoutKernels {
		t.Error(report.Text(""))
	}
}

func TestASmallErrorInOneElementIsReported(t *testing.T) {
	report := checkFaulty(t, func(dev driver.Device, op driver.Op) error {
		err := dev.Run(op, nil)
		if gemm, ok := op.(*driver.Gemm); ok && gemm.C.Type == driver.Float64 {
			cpu.Slice[float64](gemm.C.Buf)[gemm.C.Index(3, 5)] *= 1 + 1e-13
		}
		return err
	})
	text := report.Text("a browser")
	for _, want := range []string{"FAILED product, float64: 1 of 18496 elements are wrong; at (3, 5)", fmt.Sprintf("1 of %d checks failed", len(checks())), "limits:", "a browser"} {
		if !strings.Contains(text, want) {
			t.Errorf("the report lacks %q:\n%s", want, text)
		}
	}
}

func TestErrorsOfTheDeviceAreReported(t *testing.T) {
	for fault, want := range map[error]string{driver.ErrCompile: fmt.Sprintf("2 of %d checks failed", len(checks())), driver.ErrDeviceLost: "was lost in check"} {
		report := checkFaulty(t, func(dev driver.Device, op driver.Op) error {
			if _, ok := op.(*driver.LUPanel); ok {
				return fault
			}
			return dev.Run(op, nil)
		})
		if text := report.Text(""); !strings.Contains(text, "FAILED LU, float32: "+fault.Error()) || !strings.Contains(text, want) {
			t.Errorf("with %v:\n%s", fault, text)
		}
	}
}

func TestSpecialValuesMustMatch(t *testing.T) {
	values := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, math.MaxFloat32}
	for i, got := range values {
		for j, want := range values {
			if agree(complex(got, 0), complex(want, 0), 1e-6) != (i == j) {
				t.Errorf("%v against %v is misjudged", got, want)
			}
		}
	}
}

func TestCancelAndClose(t *testing.T) {
	dev := cpu.Open(driver.Options{})
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Run(ctx, dev, func(int, int) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
	if _, err := Run(t.Context(), dev, func(int, int) { _ = dev.Close() }); !errors.Is(err, driver.ErrClosed) {
		t.Errorf("got %v, want ErrClosed", err)
	}
}
