//go:build ((linux && !android) || (darwin && !ios)) && (amd64 || arm64)

package dynlib

import "github.com/ebitengine/purego"

func open(path string) (uintptr, error) {
	return purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func lookup(handle uintptr, name string) uintptr {
	address, _ := purego.Dlsym(handle, name) // 0 if it is missing
	return address
}
