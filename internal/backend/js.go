//go:build js

package backend

import "github.com/tilemat/tilemat/webgpu"

// backends is in order of preference among equal devices.
var backends = []backend{
	{"webgpu", webgpu.List, webgpu.Open},
	cpuBackend,
}
