// Package opencl is tilemat's OpenCL 1.2 back end. It is not for direct use:
// call tilemat.Open("opencl").
package opencl

import (
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/gpu"
	"github.com/tilemat/tilemat/shaders"
)

const installHint = "install your GPU's OpenCL driver, or run `make deps` for a software one"

type discoveredDevice struct {
	platform platformID
	id       deviceID
}

// discover lists the usable devices once: drivers find theirs only on loading,
// and some are not safe to initialise from two threads.
var discover = sync.OnceValues(func() ([]discoveredDevice, error) {
	if err := load(); err != nil {
		return nil, err
	}
	var usable []discoveredDevice
	devices, platforms := allDevices()
	for i, id := range devices {
		version := id.text(deviceVersion)
		tooOld := strings.HasPrefix(version, "OpenCL 1.0") || strings.HasPrefix(version, "OpenCL 1.1")
		if !tooOld && id.number(deviceAvailable) != 0 && id.number(deviceCompilerAvailable) != 0 {
			usable = append(usable, discoveredDevice{platforms[i], id})
		}
	}
	if len(usable) == 0 {
		return nil, driver.Errorf(driver.ErrUnavailable, "there is no device with OpenCL 1.2: %s", installHint)
	}
	return usable, nil
})

// List describes the devices as Open would open them. There is at least one,
// or an error that says how to get one.
func List(opts driver.Options) ([]*driver.Info, error) {
	devices, err := discover()
	infos := make([]*driver.Info, len(devices))
	for i, d := range devices {
		infos[i] = describe(d.id, i, opts)
	}
	return infos, err
}

// Open opens the device with the given index in List.
func Open(index int, opts driver.Options) (driver.Device, error) {
	devices, err := discover()
	if err != nil {
		return nil, err
	}
	if index < 0 || index >= len(devices) {
		return nil, driver.Errorf(driver.ErrUnavailable, "there is no OpenCL device %d", index)
	}
	info := describe(devices[index].id, index, opts)
	if most := info.Limits.MaxInvocations; most < shaders.MinInvocations {
		return nil, driver.Errorf(driver.ErrUnavailable,
			"cannot use %s: its work-groups hold %d work-items, and the kernels need %d", info.Name, most, shaders.MinInvocations)
	}
	h, err := newHardware(devices[index], opts.Timing)
	if err != nil {
		return nil, driver.Errorf(driver.ErrUnavailable, "cannot open %s: %v", info.Name, err)
	}
	return gpu.New(h, info, shaders.OpenCL), nil
}

func describe(d deviceID, index int, opts driver.Options) *driver.Info {
	extensions := strings.Fields(d.text(deviceExtensions))
	info := &driver.Info{
		Backend:       "opencl",
		Index:         index,
		Name:          d.text(deviceName),
		Vendor:        gpu.Vendor(uint32(d.number(deviceVendorID))),
		Driver:        d.text(driverVersion),
		Kind:          driver.DiscreteGPU,
		NativeFloat64: slices.Contains(extensions, "cl_khr_fp64") && !opts.EmulateFloat64,
		Timestamps:    opts.Timing,
		Limits: driver.Limits{
			MaxBuffer:       int(min(d.number(deviceMaxMemAllocSize), math.MaxInt)) &^ 15,
			Memory:          int64(d.number(deviceGlobalMemSize)),
			MaxBindings:     gpu.MaxBindings,
			MaxInvocations:  int(min(d.number(deviceMaxWorkGroupSize), d.number(deviceMaxWorkItemSizes), 1024)),
			MaxGroups:       65535, // OpenCL states none, but hardware has this one
			WorkgroupMemory: int(d.number(deviceLocalMemSize)),
			ComputeUnits:    int(d.number(deviceMaxComputeUnits)),
		},
	}
	if info.Vendor == "" {
		info.Vendor, _, _ = strings.Cut(strings.ToLower(d.text(deviceVendor)), " ")
	}
	switch {
	case d.number(deviceType)&deviceTypeCPU != 0:
		info.Kind = driver.SoftwareGPU
	case d.number(deviceHostUnifiedMemory) != 0:
		info.Kind = driver.IntegratedGPU
	}
	if slices.Contains(extensions, "cl_nv_device_attribute_query") {
		info.Architecture = driver.Sprintf("sm_%d%d", d.number(deviceCapabilityMajorNV), d.number(deviceCapabilityMinorNV))
	}
	info.Limits.MaxInvocations = gpu.SafeInvocations(info, runtime.GOOS == "darwin")
	if opts.DefaultLimits {
		info.Limits = gpu.DefaultLimits(info.Limits)
	}
	return info
}
