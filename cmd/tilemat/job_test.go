package main

import (
	"errors"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
)

func TestCPUStandsInOnlyForADefaultDeviceWithoutRoom(t *testing.T) {
	for _, c := range []struct {
		name, flag, variable string
		dtype                driver.DType
		size                 int
		want                 error
		swapped              bool
	}{
		{name: "fits", size: 2},
		{name: "too large", size: 20, swapped: true},
		{name: "named by flag", flag: "small", size: 20, want: driver.ErrTooLarge},
		{name: "named by variable", variable: "small", size: 20, want: driver.ErrTooLarge},
		{name: "undefined everywhere", dtype: driver.Complex64, size: 2, want: driver.ErrUnsupported},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv("TILEMAT_DEVICE", c.variable)
			j := newJob("max A", "", "")
			*j.device = c.flag
			var messages strings.Builder
			j.cmd.SetErr(&messages)

			var got complex128
			err := j.withCPUFallback(core.NewDevice(smallDevice{cpu.Open(driver.Options{})}), func(dev *core.Device) (err error) {
				got, err = core.Full(dev, c.dtype, c.size, c.size, 7).Max(driver.All, core.ReduceOptions{}).Item(t.Context())
				return err
			})
			if !errors.Is(err, c.want) || err == nil && got != 7 {
				t.Errorf("got %v, %v, want 7 or %v", got, err, c.want)
			}
			if strings.Contains(messages.String(), "using the cpu device in place of small") != c.swapped {
				t.Errorf("it said %q", messages.String())
			}
		})
	}
}
