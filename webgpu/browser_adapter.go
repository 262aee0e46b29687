//go:build js

package webgpu

import (
	"strings"
	"syscall/js"

	"github.com/tilemat/tilemat/internal/driver"
)

// adapter is a GPUAdapter, or the caller's GPUDevice standing in for one: both
// have limits and features.
type adapter struct {
	gpu    js.Value // may be undefined beside a shared device
	source js.Value
	shared bool
}

// findAdapters returns the one adapter that a browser offers.
func findAdapters(opts driver.Options) ([]*adapter, error) {
	a := &adapter{}
	if given, ok := opts.GPU.(js.Value); ok && given.Truthy() {
		a.gpu = given
	} else if navigator := js.Global().Get("navigator"); navigator.Truthy() {
		a.gpu = navigator.Get("gpu")
	}
	if given, ok := opts.GPUDevice.(js.Value); ok && given.Truthy() {
		if !hasMethod(given, "createComputePipeline") {
			return nil, driver.Errorf(driver.ErrUnavailable, "the device to share is not a GPUDevice")
		}
		a.source, a.shared = given, true
		return []*adapter{a}, nil
	}
	if !a.gpu.Truthy() {
		return nil, driver.Errorf(driver.ErrUnavailable, "there is no navigator.gpu: %s", cureForNoGPU())
	}
	var message string
	var failed bool
	if a.source, message, failed = await(a.gpu, "requestAdapter", newObject("powerPreference", "high-performance")); failed {
		return nil, driver.Errorf(driver.ErrUnavailable, "WebGPU gives no adapter: %s", message)
	}
	if !a.source.Truthy() {
		return nil, driver.Errorf(driver.ErrUnavailable,
			"WebGPU gives no adapter: turn on the browser's hardware acceleration, or update it or the GPU's driver")
	}
	if !hasMethod(a.source, "requestDevice") {
		return nil, driver.Errorf(driver.ErrUnavailable, "what requestAdapter gave is not a GPUAdapter")
	}
	return []*adapter{a}, nil
}

func cureForNoGPU() string {
	switch secure := js.Global().Get("isSecureContext"); {
	case secure.IsUndefined():
		return "in Node, pass the gpu option an object made by the npm package webgpu"
	case !secure.Truthy():
		return "WebGPU needs a page served over https or from localhost"
	}
	return "use a browser that has WebGPU"
}

func (a *adapter) release() {}

// wantedLimits are those that the core asks to have raised.
var wantedLimits = [...]string{
	"maxBufferSize", "maxStorageBufferBindingSize", "maxStorageBuffersPerShaderStage",
	"maxComputeInvocationsPerWorkgroup", "maxComputeWorkgroupSizeX",
	"maxComputeWorkgroupsPerDimension", "maxComputeWorkgroupStorageSize",
}

// info describes the most that the adapter can do.
func (a *adapter) info() *driver.Info {
	about := a.source.Get("info")
	if a.shared {
		about = a.source.Get("adapterInfo")
	}
	limit := func(name string) int { return a.source.Get("limits").Get(name).Int() }
	info := &driver.Info{
		Vendor:       strings.ToLower(stringProperty(about, "vendor")),
		Architecture: stringProperty(about, "architecture"),
		Driver:       stringProperty(about, "description"),
		Kind:         driver.IntegratedGPU,
		Timestamps:   has(a.source.Get("features"), "timestamp-query"),
		PackedDot:    a.gpu.Truthy() && has(a.gpu.Get("wgslLanguageFeatures"), "packed_4x8_integer_dot_product"),
		Limits: computeLimits{
			bufferSize:         uint64(limit("maxBufferSize")),
			storageBindingSize: uint64(limit("maxStorageBufferBindingSize")),
			storageBuffers:     limit("maxStorageBuffersPerShaderStage"),
			invocations:        limit("maxComputeInvocationsPerWorkgroup"),
			workgroupSizeX:     limit("maxComputeWorkgroupSizeX"),
			workgroups:         limit("maxComputeWorkgroupsPerDimension"),
			workgroupStorage:   limit("maxComputeWorkgroupStorageSize"),
		}.forDriver(),
	}
	// Browsers withhold most of the names, each a different part.
	if info.Name = stringProperty(about, "device"); info.Name == "" || strings.HasPrefix(info.Name, "0x") {
		info.Name = strings.TrimSpace(info.Vendor + " " + info.Architecture)
	}
	if info.Name == "" {
		info.Name = "WebGPU adapter"
	}
	fallback := about.Truthy() && about.Get("isFallbackAdapter").Truthy() || a.source.Get("isFallbackAdapter").Truthy()
	switch {
	case fallback || info.Architecture == "swiftshader" || info.Architecture == "software" || info.Architecture == "warp":
		info.Kind = driver.SoftwareGPU
	case info.Vendor == "nvidia": // WebGPU does not say, and AMD and Intel make both kinds
		info.Kind = driver.DiscreteGPU
	}
	return info
}

// maybeMetal reports whether a GPU could be a Mac's, which a browser does not tell.
func maybeMetal(info *driver.Info) bool { return info.Vendor != "nvidia" }

func has(set js.Value, name string) bool { return set.Truthy() && set.Call("has", name).Bool() }

func (a *adapter) open(bestLimits, timestamps bool) (*device, error) {
	if a.shared {
		return newDevice(a, a.source), nil
	}
	limits, features := newObject(), []any{}
	if bestLimits {
		for _, name := range wantedLimits {
			limits.Set(name, a.source.Get("limits").Get(name))
		}
	}
	if timestamps {
		features = append(features, "timestamp-query")
	}
	handle, message, failed := await(a.source, "requestDevice", newObject("requiredLimits", limits, "requiredFeatures", features))
	if failed {
		return nil, driver.Errorf(driver.ErrUnavailable, "%s", message)
	}
	return newDevice(a, handle), nil
}
