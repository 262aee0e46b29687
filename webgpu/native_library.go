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
		return 0, driver.Errorf(driver.ErrUnavailable,
			"%v: run `make deps`, or set $TILEMAT_WGPU_LIBRARY to the library of wgpu-native %d", err, libraryVersion)
	}
	quietMesa()
	// OpenGL is left out: its compute support is poor, and probing it opens a display.
	descriptor := instanceDescriptor{next: &instanceExtras{
		chain: chain{sType: sTypeInstanceExtras}, backends: backendsVulkanMetalDX12, flags: flagDiscardLabels,
	}}
	instance := object(wgpu.CreateInstance.Call(uintptr(unsafe.Pointer(&descriptor))))
	if instance == 0 {
		return 0, driver.Errorf(driver.ErrUnavailable, "wgpu-native could not start")
	}
	return instance, nil
})

// quietMesa turns off Mesa's layer that sorts adapters by the display they
// drive, on a machine where it would only print an error for want of one.
func quietMesa() {
	if runtime.GOOS != "linux" {
		return
	}
	for _, name := range []string{"XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"} {
		if os.Getenv(name) != "" {
			return
		}
	}
	_ = os.Setenv("NODEVICE_SELECT", "1") // at worst the message stays
}

// searchPath returns where to look for the library, in order.
func searchPath() []string {
	if path := os.Getenv("TILEMAT_WGPU_LIBRARY"); path != "" {
		return []string{path}
	}
	name, inPrefix := "libwgpu_native.so", "lib"
	switch runtime.GOOS {
	case "darwin":
		name = "libwgpu_native.dylib"
	case "windows":
		name, inPrefix = "wgpu_native.dll", `Library\bin`
	}
	var paths []string
	if program, err := os.Executable(); err == nil {
		paths = append(paths, filepath.Join(filepath.Dir(program), name))
	}
	if home, err := os.UserHomeDir(); err == nil { // where `make deps` puts it
		paths = append(paths, filepath.Join(home, ".local", "share", "tilemat", "lib", name))
	}
	if prefix := os.Getenv("CONDA_PREFIX"); prefix != "" {
		paths = append(paths, filepath.Join(prefix, inPrefix, name))
	}
	if runtime.GOOS == "darwin" { // where a bare name also matches the working directory
		return append(paths, "/opt/homebrew/lib/"+name, "/usr/local/lib/"+name)
	}
	return append(paths, name)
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
	if major := uint32(getVersion.Call()) >> 24; major != libraryVersion {
		return fmt.Errorf("%s is version %d", lib.Path, major)
	}
	byName := map[string]*dynlib.Func{}
	for field, value := range reflect.ValueOf(funcs).Elem().Fields() {
		byName["wgpu"+field.Name] = value.Addr().Interface().(*dynlib.Func)
	}
	return lib.Resolve(byName)
}
