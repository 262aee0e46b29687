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
	var text strings.Builder
	line := func(format string, args ...any) { text.WriteString(driver.Sprintf(format, args...) + "\n") }
	field := func(name, value string) {
		if value = strings.TrimSpace(value); value != "" {
			line("%s:%s%s", name, strings.Repeat(" ", 9-len(name)), value)
		}
	}
	info, limits := r.Device, &r.Device.Limits
	field("device", driver.Sprintf("%s, %s (%v)", backend.Name(info), info.Name, info.Kind))
	field("vendor", info.Vendor+" "+info.Architecture)
	field("driver", info.Driver)
	field("system", runtime.GOOS+"/"+runtime.GOARCH+" "+runtime.Version())
	field("host", host)
	if info.NativeFloat64 {
		field("float64", "native")
	} else {
		field("float64", "emulated")
	}
	sizes := driver.Sprintf("%d MiB in a buffer", limits.MaxBuffer>>20)
	if limits.Memory > 0 {
		sizes += driver.Sprintf(", %d MiB of memory", limits.Memory>>20)
	}
	if info.Kind != driver.CPU {
		sizes += driver.Sprintf(", %d buffers in a kernel, %d workgroups along an axis, %d invocations and %d bytes in a workgroup",
			limits.MaxBindings, limits.MaxGroups, limits.MaxInvocations, limits.WorkgroupMemory)
	}
	field("limits", sizes)

	line("")
	for _, f := range r.Failures {
		line("FAILED %s: %s", f.Check, f.Problem)
	}
	switch {
	case r.Ran < r.Total:
		line("The device was lost in check %d of %d.", r.Ran, r.Total)
	case len(r.Failures) > 0:
		line("%d of %d checks failed.", len(r.Failures), r.Total)
	case info.Kind == driver.CPU:
		line("All %d checks ran. The cpu device is itself the reference, so this says nothing about a GPU.", r.Total)
	default:
		line("All %d checks passed.", r.Total)
	}
	return text.String()
}
