package tilemat

import (
	"context"

	"github.com/tilemat/tilemat/internal/backend"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// Device is a GPU or the CPU, on which matrices live. It is safe for concurrent use.
type Device core.Device

func (d *Device) core() *core.Device { return (*core.Device)(d) }

// Open opens a device by name: "webgpu", "opencl" or "cpu" for the best of a
// back end, or "opencl:1" for one of several. The empty name means
// $TILEMAT_DEVICE, or else the best there is. A device that is named is used or
// refused, never swapped for another.
func Open(name string, opts ...OpenOption) (*Device, error) {
	d, err := core.Open(name, settings(opts))
	return (*Device)(d), err
}

// OpenOption is a choice made in opening a device.
type OpenOption struct{ apply func(*driver.Options) }

// EmulateFloat64 makes a GPU compute float64 in integer arithmetic even if it has its own.
func EmulateFloat64() OpenOption {
	return OpenOption{func(o *driver.Options) { o.EmulateFloat64 = true }}
}

// DefaultLimits keeps a GPU to WebGPU's default limits and no optional feature, as on a cheap phone.
func DefaultLimits() OpenOption {
	return OpenOption{func(o *driver.Options) { o.DefaultLimits = true }}
}

// Timing adds device times to the profile, at some cost in speed.
func Timing() OpenOption { return OpenOption{func(o *driver.Options) { o.Timing = true }} }

// Threads bounds the threads of the CPU back end. The default, 0, means GOMAXPROCS.
func Threads(n int) OpenOption { return OpenOption{func(o *driver.Options) { o.Threads = n }} }

// settings applies options of one kind to their defaults.
func settings[S any, O ~struct{ apply func(*S) }](opts []O) S {
	var s S
	for _, o := range opts {
		if apply := struct{ apply func(*S) }(o).apply; apply != nil {
			apply(&s)
		}
	}
	return s
}

// Close releases the device and all its matrices. Reads in progress, and all
// later operations, fail with [ErrClosed]. A second Close does nothing.
func (d *Device) Close() error { return d.core().Close() }

// Wait returns when all queued work is done.
func (d *Device) Wait(ctx context.Context) error { return d.core().Wait(ctx) }

// String returns the back end's name, with the device's number unless that is 0.
func (d *Device) String() string { return d.core().String() }

// Info describes the device.
func (d *Device) Info() DeviceInfo { return describe(d.core().Info()) }

// PassedOver returns the devices that Open considered and did not choose, with
// its reasons. It is empty for a device that was opened by name.
func (d *Device) PassedOver() []Candidate { return candidates(d.core().PassedOver()) }

// DeviceKind says what stands behind a device.
type DeviceKind string

// The kinds of device.
const (
	DiscreteGPU   DeviceKind = "discrete GPU"
	IntegratedGPU DeviceKind = "integrated GPU"
	CPU           DeviceKind = "CPU"
	SoftwareGPU   DeviceKind = "software GPU" // a GPU interface emulated on the CPU
)

// DeviceInfo describes a device. Later versions may add fields.
type DeviceInfo struct {
	// Backend is "webgpu", "opencl" or "cpu", and Index the device's number in it.
	Backend string
	Index   int
	// Name, Vendor, Architecture and Driver are what the driver tells, if anything.
	Name, Vendor, Architecture, Driver string
	Kind                               DeviceKind
	// NativeFloat64 is false where float64 and complex128 are emulated in
	// integer arithmetic: as accurate, but slower.
	NativeFloat64 bool
	// Timing reports that the profile has device times.
	Timing bool
	// MaxMatrixBytes is the size of the largest matrix.
	MaxMatrixBytes int64
	// MemoryBytes is the device's memory, or 0 if it does not say.
	MemoryBytes int64
}

func describe(info *driver.Info) DeviceInfo {
	return DeviceInfo{
		Backend: info.Backend, Index: info.Index, Name: info.Name, Vendor: info.Vendor,
		Architecture: info.Architecture, Driver: info.Driver, Kind: DeviceKind(info.Kind.String()),
		NativeFloat64: info.NativeFloat64, Timing: info.Timestamps,
		MaxMatrixBytes: int64(info.Limits.MaxBuffer), MemoryBytes: info.Limits.Memory,
	}
}

// Candidate is a device that could be opened, or a back end that has none.
// Later versions may add fields.
type Candidate struct {
	// Name is what Open takes.
	Name string
	// Info is nil for a back end that has no device.
	Info *DeviceInfo
	// Reason says why the default choice passes the candidate over, with the
	// cure if there is one. It is empty for the one that it takes.
	Reason string
}

// Devices lists the devices of every back end, the best first.
func Devices(opts ...OpenOption) []Candidate { return candidates(backend.List(settings(opts))) }

func candidates(found []backend.Candidate) []Candidate {
	list := make([]Candidate, len(found))
	for i, c := range found {
		list[i] = Candidate{Name: c.Name, Reason: c.Reason}
		if c.Info != nil {
			list[i].Info = new(describe(c.Info))
		}
	}
	return list
}
