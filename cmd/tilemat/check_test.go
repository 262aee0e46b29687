package main

import (
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
)

// Package selfcheck runs the checks on each back end.
func TestCheck(t *testing.T) {
	got := succeed(t, "check", "--device", "cpu")
	for _, want := range []string{"device:   cpu", "driver:", "limits:", "is itself the reference"} {
		if !strings.Contains(got.stdout, want) {
			t.Errorf("the report lacks %q:\n%s", want, got.stdout)
		}
	}
}

// withoutScans is a device whose scans do nothing.
type withoutScans struct{ driver.Device }

func (d withoutScans) Run(op driver.Op, meter *driver.Meter) error {
	if _, ok := op.(*driver.Scan); ok {
		return nil
	}
	return d.Device.Run(op, meter)
}

func TestCheckFailsOnAFaultyDevice(t *testing.T) {
	var stdout, stderr strings.Builder
	cmd := newCheckCommand()
	cmd.SetContext(t.Context())
	cmd.SetOut(&stdout)
	cmd.SetErr(&stderr)
	err := checkDevice(cmd, core.NewDevice(withoutScans{cpu.Open(driver.Options{})}))
	if err == nil || !strings.Contains(stdout.String(), "FAILED cumulative sum") {
		t.Errorf("got %v and\n%s", err, &stdout)
	}
}
