package main

import (
	"os"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

func TestTune(t *testing.T) {
	if got := execute(t, "tune", "--time", "0s"); got.status != exitUsage {
		t.Errorf("--time 0s: %+v", got)
	}
	// The search is tested on each back end in its own package.
	for _, name := range drivertest.Names() {
		if name == "opencl" && !drivertest.Full() {
			continue
		}
		t.Run(name, func(t *testing.T) {
			isGPU := drivertest.Device(t, name).Info().Kind != driver.CPU
			dir := t.TempDir()
			t.Setenv("TILEMAT_TUNING_DIR", dir)
			got := succeed(t, "tune", "--device", name, "--time", "1ms")
			stored, _ := os.ReadDir(dir)
			if strings.Contains(got.stdout, "float32") != isGPU || strings.Contains(got.stderr, dir) != isGPU || (len(stored) == 1) != isGPU {
				t.Errorf("stored %v, and printed %+v", stored, got)
			}
		})
	}
}
