package selfcheck

import (
	"runtime"
	"strings"

	"github.com/tilemat/tilemat/internal/backend"
	"github.com/tilemat/tilemat/internal/driver"
)

// Report is what Run found.
type Report struct {
	Device *driver.Info
	// Ran is less than Total if the device was lost on the way.
	Ran, Total int
	Failures   []Failure
}

// Failure is a check that gave a wrong result or an error.
type Failure struct{ Check, Problem string }

// Text returns the report as lines to paste into a bug report. The host is what
// tilemat runs in, such as a browser's user agent, and may be empty.
func (r *Report) Text(host string) string {
	info := r.Device
	double := "emulated"
	if info.NativeFloat64 {
		double = "native"
	}
	text := ""
	for _, field := range [...][2]string{
		{"device:   ", driver.Sprintf("%s, %s (%v)", backend.Name(info), info.Name, info.Kind)},
		{"vendor:   ", strings.TrimSpace(info.Vendor + " " + info.Architecture)},
		{"driver:   ", info.Driver},
		{"system:   ", runtime.GOOS + "/" + runtime.GOARCH + " " + runtime.Version()},
		{"host:     ", host},
		{"float64:  ", double},
		{"limits:   ", describeLimits(info)},
	} {
		if field[1] != "" {
			text += field[0] + field[1] + "\n"
		}
	}
	text += "\n"
	for _, f := range r.Failures {
		text += "FAILED " + f.Check + ": " + f.Problem + "\n"
	}
	return text + r.summary() + "\n"
}

func describeLimits(info *driver.Info) string {
	limits := &info.Limits
	text := driver.Sprintf("%d MiB in a buffer", limits.MaxBuffer>>20)
	if limits.Memory > 0 {
		text += driver.Sprintf(", %d MiB of memory", limits.Memory>>20)
	}
	if info.Kind != driver.CPU {
		text += driver.Sprintf(", %d buffers in a kernel, %d workgroups along an axis, %d invocations and %d bytes in a workgroup",
			limits.MaxBindings, limits.MaxGroups, limits.MaxInvocations, limits.WorkgroupMemory)
	}
	return text
}

func (r *Report) summary() string {
	switch {
	case r.Ran < r.Total:
		return driver.Sprintf("The device was lost in check %d of %d.", r.Ran, r.Total)
	case len(r.Failures) > 0:
		return driver.Sprintf("%d of %d checks failed.", len(r.Failures), r.Total)
	case r.Device.Kind == driver.CPU:
		return driver.Sprintf("All %d checks ran. The cpu device is itself the reference, so this says nothing about a GPU.", r.Total)
	}
	return driver.Sprintf("All %d checks passed.", r.Total)
}
