//go:build !js

package webgpu

import (
	"sync"
	"unsafe"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/gpu"
)

type adapter struct {
	handle object
	limits limits
}

// instanceLock keeps drivers from being started or stopped by two threads at once.
var instanceLock sync.Mutex

func findAdapters(driver.Options) ([]*adapter, error) {
	instance, err := loadInstance()
	if err != nil {
		return nil, err
	}
	instanceLock.Lock()
	defer instanceLock.Unlock()
	// The library fills the array without asking its length, so leave room for
	// adapters that are plugged in between the two calls.
	const spare = 16
	handles := make([]object, wgpu.InstanceEnumerateAdapters.Call(uintptr(instance), 0, 0)+spare)
	count := wgpu.InstanceEnumerateAdapters.Call(uintptr(instance), 0, uintptr(unsafe.Pointer(&handles[0])))
	if count == 0 {
		return nil, driver.Errorf(driver.ErrUnavailable,
			"wgpu-native finds no adapter: install your GPU's Vulkan driver, or run `make deps` for a software one")
	}
	// They come in the order Vulkan, Metal, Direct3D, so a GPU that has both is
	// taken through Vulkan, which needs no FXC.
	adapters := make([]*adapter, count)
	for i := range adapters {
		a := &adapter{handle: handles[i]}
		wgpu.AdapterGetLimits.Call(uintptr(a.handle), uintptr(unsafe.Pointer(&a.limits)))
		adapters[i] = a
	}
	return adapters, nil
}

func (a *adapter) release() { wgpu.AdapterRelease.Call(uintptr(a.handle)) }

// info describes the most that the adapter can do.
func (a *adapter) info() *driver.Info {
	var about adapterInfo
	wgpu.AdapterGetInfo.Call(uintptr(a.handle), uintptr(unsafe.Pointer(&about)))
	defer callWithStruct(wgpu.AdapterInfoFreeMembers, unsafe.Slice((*uintptr)(unsafe.Pointer(&about)), unsafe.Sizeof(about)/8))
	l := &a.limits
	info := &driver.Info{
		Name:         about.device.String(),
		Vendor:       gpu.Vendor(about.vendorID),
		Architecture: about.architecture.String(),
		Driver:       about.description.String(),
		Kind:         driver.IntegratedGPU,
		PackedDot:    true, // this version emulates it where hardware lacks it
		Timestamps:   uint32(wgpu.AdapterHasFeature.Call(uintptr(a.handle), featureTimestamps)) != 0,
		Limits: computeLimits{
			bufferSize: l.bufferSize, storageBindingSize: l.storageBindingSize, storageBuffers: int(l.storageBuffers),
			invocations: int(l.invocations), workgroupSizeX: int(l.workgroupSize[0]),
			workgroups: int(l.workgroups), workgroupStorage: int(l.workgroupStorage),
		}.forDriver(),
	}
	switch about.adapterType {
	case adapterDiscrete:
		info.Kind = driver.DiscreteGPU
	case adapterCPU:
		info.Kind = driver.SoftwareGPU
	}
	return info
}

func (a *adapter) open(bestLimits, timestamps bool) (*device, error) {
	instanceLock.Lock()
	defer instanceLock.Unlock()
	d := &device{}
	d.id = listen(d)
	// Without the error callback, the first error would abort the process.
	descriptor := deviceDescriptor{onLost: newCallbackInfo(callbacks().lost, d.id), onError: callbacks().failed, id: d.id}
	if bestLimits {
		descriptor.limits = &a.limits
	}
	if timestamps {
		descriptor.featureCount, descriptor.features = 1, new(uint32(featureTimestamps))
	}
	onMade := newCallbackInfo(callbacks().deviceMade, d.id)
	callWithStruct(wgpu.AdapterRequestDevice, onMade[:], uintptr(a.handle), uintptr(unsafe.Pointer(&descriptor)))
	if d.handle == 0 {
		listeners.Delete(d.id)
		return nil, driver.Errorf(driver.ErrUnavailable, "wgpu-native made no device: %v", d.err)
	}
	d.queue = object(wgpu.DeviceGetQueue.Call(uintptr(d.handle)))
	return d, nil
}

// asDriverDevice returns the device as Open gives it out.
func asDriverDevice(executor *gpu.Device, _ *hardware) driver.Device { return executor }
