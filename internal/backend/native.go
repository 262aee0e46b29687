//go:build !js

package backend

import (
	"github.com/tilemat/tilemat/native/opencl"
	"github.com/tilemat/tilemat/webgpu"
)

// backends is in order of preference among equal devices.
var backends = []backend{
	{"webgpu", webgpu.List, webgpu.Open},
	{"opencl", opencl.List, opencl.Open},
	cpuBackend,
}
