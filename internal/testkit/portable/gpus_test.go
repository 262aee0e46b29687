package portable

import (
	"slices"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/gpu"
)

// webgpuDevices describes GPUs of each vendor and kind as WebGPU reports them,
// once with their best limits and once with the default ones.
func webgpuDevices() []driver.Info {
	var devices []driver.Info
	for _, model := range []struct {
		name, vendor, architecture string
		kind                       driver.Kind
		workgroupMemory            int
	}{
		{"H100", "nvidia", "hopper", driver.DiscreteGPU, 48 << 10},
		{"GeForce", "nvidia", "ampere", driver.DiscreteGPU, 48 << 10},
		{"Tegra", "nvidia", "", driver.IntegratedGPU, 32 << 10},
		{"Radeon", "amd", "rdna-3", driver.DiscreteGPU, 64 << 10},
		{"Ryzen", "amd", "rdna-2", driver.IntegratedGPU, 32 << 10},
		{"Arc", "intel", "xe-hpg", driver.DiscreteGPU, 32 << 10},
		{"Iris", "intel", "gen-12lp", driver.IntegratedGPU, 32 << 10},
		{"Apple M", "apple", "metal-3", driver.IntegratedGPU, 32 << 10},
		{"unknown discrete GPU", "", "", driver.DiscreteGPU, 32 << 10},
		{"unknown integrated GPU", "", "", driver.IntegratedGPU, 32 << 10},
	} {
		best := driver.Info{
			Backend: "webgpu", Name: model.name, Vendor: model.vendor, Architecture: model.architecture,
			Kind: model.kind, PackedDot: true, Limits: bestLimits(model.workgroupMemory, 0),
		}
		least := best
		least.Name += " with default limits"
		least.PackedDot, least.Limits = false, gpu.DefaultLimits(best.Limits)
		devices = append(devices, best, least)
	}
	return devices
}

// direct3DDevices is webgpuDevices within Direct3D's bound on workgroup memory.
// It leaves out the H100, a server's GPU whose own tile would take FXC minutes.
func direct3DDevices() []driver.Info {
	devices := slices.DeleteFunc(webgpuDevices(), func(info driver.Info) bool { return info.Architecture == "hopper" })
	for i := range devices {
		devices[i].Limits.WorkgroupMemory = min(devices[i].Limits.WorkgroupMemory, 32<<10)
	}
	return devices
}

// openCLDevices describes a discrete GPU with float64 and an integrated one without.
func openCLDevices() []driver.Info {
	return []driver.Info{
		{Backend: "opencl", Name: "Radeon", Vendor: "amd", Kind: driver.DiscreteGPU, NativeFloat64: true, Limits: bestLimits(64<<10, 60)},
		{Backend: "opencl", Name: "Iris", Vendor: "intel", Kind: driver.IntegratedGPU, Limits: gpu.DefaultLimits(bestLimits(16<<10, 24))},
	}
}

// tensorCoreDevice describes the one kind of device that gets kernels in PTX.
func tensorCoreDevice() driver.Info {
	return driver.Info{
		Backend: "opencl", Name: "H100", Vendor: "nvidia", Architecture: "sm_90",
		Kind: driver.DiscreteGPU, NativeFloat64: true, Limits: bestLimits(48<<10, 132),
	}
}

func bestLimits(workgroupMemory, computeUnits int) driver.Limits {
	return driver.Limits{
		MaxBuffer: 1<<31 - 16, MaxBindings: gpu.MaxBindings, MaxInvocations: 1024, MaxGroups: 65535,
		WorkgroupMemory: workgroupMemory, ComputeUnits: computeUnits,
	}
}
