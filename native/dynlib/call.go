//go:build ((linux && !android) || (darwin && !ios) || windows) && (amd64 || arm64)

package dynlib

import "github.com/ebitengine/purego"

// Call calls f with integer and pointer arguments. As with syscall.Syscall, a
// pointer must be converted to uintptr in the argument list itself.
//
//go:uintptrescapes
func (f Func) Call(args ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(uintptr(f), args...)
	return result
}

// Bind makes the function variable that fn points to call f. It is slower than
// Call, and needed where a float is passed or returned.
func (f Func) Bind(fn any) { purego.RegisterFunc(fn, uintptr(f)) }

// Callback returns a C pointer to the Go function fn. A process can make only
// about a thousand, and none is ever freed.
func Callback(fn any) uintptr { return purego.NewCallback(fn) }
