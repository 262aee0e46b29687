//go:build !(((linux && !android) || (darwin && !ios) || windows) && (amd64 || arm64))

package dynlib

import (
	"errors"
	"runtime"
)

func open(string) (uintptr, error) {
	return 0, errors.New("shared libraries cannot be loaded on " + runtime.GOOS + "/" + runtime.GOARCH)
}

func lookup(uintptr, string) uintptr { return 0 }

// Call is never reached on this system, where Open always fails.
func (Func) Call(...uintptr) uintptr { return 0 }

// Bind is never reached on this system.
func (Func) Bind(any) {}

// Callback is never reached on this system.
func Callback(any) uintptr { return 0 }
