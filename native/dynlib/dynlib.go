// Package dynlib loads shared libraries and calls into them, without cgo. It
// serves tilemat's native back ends, and is not for direct use.
package dynlib

import (
	"errors"
	"unsafe"
)

// Func is the address of a C function.
type Func uintptr

// Library is a loaded library. It stays loaded for the life of the process, as
// GPU drivers leave threads behind.
type Library struct {
	// Path is the name that it was loaded by.
	Path   string
	handle uintptr
}

// Open loads the library at path, or by the system's search if path is a bare name.
func Open(path string) (*Library, error) {
	handle, err := open(path)
	if err != nil {
		return nil, err
	}
	return &Library{Path: path, handle: handle}, nil
}

// Resolve stores the address of each named function.
func (l *Library) Resolve(funcs map[string]*Func) error {
	missing := ""
	for name, f := range funcs {
		*f = Func(lookup(l.handle, name))
		if *f == 0 && (missing == "" || name < missing) {
			missing = name
		}
	}
	if missing != "" {
		return errors.New(l.Path + " lacks " + missing)
	}
	return nil
}

// Bytes returns the size bytes of C memory at address.
func Bytes(address uintptr, size int) []byte {
	if size == 0 {
		return nil
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size)
}
