//go:build !js

package webgpu

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"sync"
	"unsafe"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/native/dynlib"
)

// libraryVersion is the major version of wgpu-native whose ABI this binding has.
const libraryVersion = 27

// functions are the library's, each named as in C less the prefix "wgpu".
type functions struct {
	CreateInstance, InstanceEnumerateAdapters                                                                         dynlib.Func
	AdapterGetInfo, AdapterInfoFreeMembers, AdapterGetLimits, AdapterHasFeature, AdapterRequestDevice, AdapterRelease dynlib.Func
	DeviceGetQueue, DevicePoll, DeviceDestroy, DeviceRelease                                                          dynlib.Func
	DeviceCreateBuffer, BufferMapAsync, BufferGetMappedRange, BufferUnmap, BufferDestroy, BufferRelease               dynlib.Func
	DeviceCreateShaderModule, ShaderModuleRelease, DeviceCreateComputePipeline, ComputePipelineRelease                dynlib.Func
	DeviceCreateBindGroupLayout, BindGroupLayoutRelease, DeviceCreatePipelineLayout, PipelineLayoutRelease            dynlib.Func
	DeviceCreateBindGroup, BindGroupRelease, DeviceCreateQuerySet, QuerySetRelease                                    dynlib.Func
	DeviceCreateCommandEncoder, CommandEncoderBeginComputePass, CommandEncoderCopyBufferToBuffer                      dynlib.Func
	CommandEncoderResolveQuerySet, CommandEncoderFinish, CommandEncoderRelease, CommandBufferRelease                  dynlib.Func
	ComputePassEncoderSetPipeline, ComputePassEncoderSetBindGroup, ComputePassEncoderDispatchWorkgroups               dynlib.Func
	ComputePassEncoderEnd, ComputePassEncoderRelease                                                                  dynlib.Func
	QueueWriteBuffer, QueueSubmitForIndex, QueueGetTimestampPeriod, QueueRelease                                      dynlib.Func
}

var wgpu functions

// loadInstance loads the library and makes the process's one instance.
var loadInstance = sync.OnceValues(func() (object, error) {
	if err := findLibrary(searchPath(), &wgpu); err != nil {
		return 0, driver.Errorf(driver.ErrUnavailable, "%v: %s", err, installStep(runtime.GOOS, runtime.GOARCH))
	}
	// OpenGL is left out: its compute support is poor, and probing it opens a display.
	descriptor := instanceDescriptor{next: &instanceExtras{
		chain: chain{sType: sTypeInstanceExtras}, backends: backendsVulkanMetalDX12, flags: flagDiscardLabels,
	}}
	if runtime.GOOS == "windows" {
		descriptor.next.preferDXC(ownFolders())
	}
	instance := object(wgpu.CreateInstance.Call(uintptr(unsafe.Pointer(&descriptor))))
	if instance == 0 {
		return 0, driver.Errorf(driver.ErrUnavailable, "wgpu-native could not start")
	}
	return instance, nil
})

// preferDXC has Direct3D 12 compile with DXC, if one of the folders holds it. The
// default, FXC, comes with Windows and is many times slower. The library is tried
// here because wgpu-native would drop Direct3D altogether if it failed to load.
func (extras *instanceExtras) preferDXC(folders []string) {
	for _, folder := range folders {
		path := filepath.Join(folder, "dxcompiler.dll")
		lib, err := dynlib.Open(path)
		if err == nil && lib.Resolve(map[string]*dynlib.Func{"DxcCreateInstance": new(dynlib.Func)}) == nil {
			// 6.4 is the first shader model with packed dot products.
			extras.dx12Compiler, extras.dxcPath, extras.maxShaderModel = compilerDXC, viewOf(path), shaderModel6_4
			return
		}
	}
}

// findLibrary fills funcs from the first usable library. Failing that, it
// describes the first that exists.
func findLibrary(paths []string, funcs *functions) error {
	var refusal, absence error
	for _, path := range paths {
		lib, err := dynlib.Open(path)
		if err == nil {
			if err = bindLibrary(lib, funcs); err == nil {
				return nil
			}
		} else if _, statErr := os.Stat(path); errors.Is(statErr, os.ErrNotExist) {
			absence = err
			continue
		}
		if refusal == nil {
			refusal = err
		}
	}
	if refusal != nil {
		return fmt.Errorf("cannot use wgpu-native (%w)", refusal)
	}
	return fmt.Errorf("cannot find wgpu-native (%w)", absence)
}

func bindLibrary(lib *dynlib.Library, funcs *functions) error {
	var getVersion dynlib.Func
	if err := lib.Resolve(map[string]*dynlib.Func{"wgpuGetVersion": &getVersion}); err != nil {
		return err
	}
	switch major := uint32(getVersion.Call()) >> 24; major {
	case libraryVersion:
	case 0:
		return fmt.Errorf("%s does not tell its version, as is usual for a build from source such as Homebrew's", lib.Path)
	default:
		return fmt.Errorf("%s is version %d, not %d", lib.Path, major, libraryVersion)
	}
	byName := map[string]*dynlib.Func{}
	for field, value := range reflect.ValueOf(funcs).Elem().Fields() {
		byName["wgpu"+field.Name] = value.Addr().Interface().(*dynlib.Func)
	}
	return lib.Resolve(byName)
}
