//go:build !js && (amd64 || arm64)

package webgpu

import (
	"reflect"
	"testing"
)

// The figures are a C compiler's sizeof and offsetof for the headers of wgpu-native 27.0.4.
func TestStructLayouts(t *testing.T) {
	type offsets map[string]uintptr
	for _, c := range []struct {
		name    string
		value   any
		size    uintptr
		offsets offsets
	}{
		{"WGPUInstanceExtras", instanceExtras{}, 88, offsets{"backends": 16, "flags": 24, "dx12Compiler": 32, "dxcPath": 48, "maxShaderModel": 64}},
		{"WGPUInstanceDescriptor", instanceDescriptor{}, 32, offsets{}},
		{"WGPUAdapterInfo", adapterInfo{}, 88, offsets{"vendor": 8, "architecture": 24, "device": 40, "description": 56, "adapterType": 76, "vendorID": 80}},
		{"WGPULimits", limits{}, 152, offsets{"storageBuffers": 52, "storageBindingSize": 72, "bufferSize": 96, "workgroupStorage": 124, "invocations": 128, "workgroupSize": 132, "workgroups": 144}},
		{"WGPUBufferMapCallbackInfo", callbackInfo{}, 40, offsets{}},
		{"WGPUDeviceDescriptor", deviceDescriptor{}, 144, offsets{"featureCount": 24, "features": 32, "limits": 40, "onLost": 72, "onError": 120, "id": 128}},
		{"WGPUBufferDescriptor", bufferDescriptor{}, 48, offsets{"usage": 24, "size": 32, "mapped": 40}},
		{"WGPUShaderSourceWGSL", shaderSource{}, 32, offsets{"code": 16}},
		{"WGPUShaderModuleDescriptor", shaderModuleDescriptor{}, 24, offsets{"label": 8}},
		{"WGPUBindGroupLayoutEntry", groupLayoutEntry{}, 112, offsets{"binding": 8, "visibility": 16, "kind": 32, "dynamicOffset": 36, "minSize": 40}},
		{"WGPUBindGroupLayoutDescriptor", groupLayoutDescriptor{}, 40, offsets{"count": 24, "entries": 32}},
		{"WGPUPipelineLayoutDescriptor", pipelineLayoutDescriptor{}, 40, offsets{"count": 24, "groups": 32}},
		{"WGPUComputePipelineDescriptor", pipelineDescriptor{}, 80, offsets{"layout": 24, "module": 40, "entryPoint": 48}},
		{"WGPUBindGroupEntry", groupEntry{}, 56, offsets{"binding": 8, "buffer": 16, "size": 32}},
		{"WGPUBindGroupDescriptor", groupDescriptor{}, 48, offsets{"layout": 24, "count": 32, "entries": 40}},
		{"WGPUQuerySetDescriptor", querySetDescriptor{}, 32, offsets{"kind": 24, "count": 28}},
		{"WGPUComputePassTimestampWrites", timestampWrites{}, 16, offsets{"begin": 8, "end": 12}},
		{"WGPUComputePassDescriptor", passDescriptor{}, 32, offsets{"timestamps": 24}},
	} {
		typ := reflect.TypeOf(c.value)
		if typ.Size() != c.size {
			t.Errorf("%s has %d bytes, want %d", c.name, typ.Size(), c.size)
		}
		for name, want := range c.offsets {
			if field, _ := typ.FieldByName(name); field.Offset != want {
				t.Errorf("%s of %s is at %d, want %d", name, c.name, field.Offset, want)
			}
		}
	}
}
