//go:build js

package backend

// backends is in order of preference among equal devices.
var backends = []backend{
	cpuBackend,
}
