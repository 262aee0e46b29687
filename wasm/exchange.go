//go:build js && wasm

package main

import (
	"syscall/js"
	"unsafe"

	"github.com/tilemat/tilemat/internal/core"
)

// kind says what an argument or a result is. web/src/runtime.ts has the same list.
type kind int32

const (
	kindAbsent   kind = iota // undefined
	kindNumber               // in x
	kindComplex              // x + yi
	kindHandle               // x is an index in handles, or one of the special values below
	kindValue                // hostValues[x]; a result is hostValues[0]
	kindBoolean              // x is 0 or 1
	kindError                // a result to throw, in hostValues[0]
	kindList                 // a result: the count, and then each matrix, or number after a handle of 0
	kindNotBrief             // no result: the operation must be started as a task
)

// What JavaScript sends in place of a handle.
const (
	handleDisposed = 0
	handleInvalid  = -1
	handleClosed   = -2
)

const maxArguments = 32

// matrixFloats is the room that a matrix takes as a result.
const matrixFloats = 5

// slot is one argument.
type slot struct{ kind, x, y float64 }

// exchange is the memory in which JavaScript leaves a call's arguments. Go
// leaves a number there as its first float, and a matrix as its handle, rows,
// columns, type and batchCount.
var exchange [maxArguments]slot

//go:wasmexport exchange
func exchangeAddress() unsafe.Pointer { return unsafe.Pointer(&exchange) }

// reply hands the result of a synchronous operation to JavaScript.
func reply(result any) kind {
	out := (*[3 * maxArguments]float64)(unsafe.Pointer(&exchange))
	switch r := result.(type) {
	case nil:
		return kindAbsent
	case int:
		out[0] = float64(r)
		return kindNumber
	case *core.Matrix:
		putMatrix(out[:], r)
		return kindHandle
	case []any:
		if putList(out[:], r) {
			return kindList
		}
	}
	hostValues.SetIndex(0, toJS(result, 0))
	return kindValue
}

func putMatrix(out []float64, m *core.Matrix) {
	rows, cols := m.Shape()
	handle := handles.add(m, m.Device())
	*(*[matrixFloats]float64)(out) = [...]float64{float64(handle), float64(rows), float64(cols), float64(m.Type()), float64(batchCount(m))}
}

// batchCount returns the count of members of a batch, and −1 for a plain matrix.
func batchCount(m *core.Matrix) int {
	if m.IsBatch() {
		return m.Count()
	}
	return -1
}

// putList reports false, and does nothing, unless the list is short and holds only
// matrices and integers.
func putList(out []float64, list []any) bool {
	for i, item := range list {
		_, isMatrix := item.(*core.Matrix)
		if _, isInt := item.(int); !isMatrix && !isInt || 1+matrixFloats*(i+1) > len(out) {
			return false
		}
	}
	out[0] = float64(len(list))
	for i, item := range list {
		if m, ok := item.(*core.Matrix); ok {
			putMatrix(out[1+matrixFloats*i:], m)
		} else {
			out[1+matrixFloats*i], out[2+matrixFloats*i] = 0, float64(item.(int))
		}
	}
	return true
}

// toJS converts what an operation returns: a matrix, a complex128, anything
// that js.ValueOf takes, or a []any or map[string]any of these. The task is 0
// in a synchronous call.
func toJS(result any, task int32) js.Value {
	return js.ValueOf(mapResult(result, func(leaf any) any {
		switch r := leaf.(type) {
		case *core.Matrix:
			rows, cols := r.Shape()
			return hostWrap.Invoke(task, handles.add(r, r.Device()), rows, cols, int(r.Type()), batchCount(r))
		case complex128:
			return object("re", real(r), "im", imag(r))
		}
		return leaf
	}))
}

// object returns a result that has the given names and values, which alternate. A literal map
// would compile to several times as much code.
func object(pairs ...any) map[string]any {
	o := map[string]any{}
	for i := 0; i < len(pairs); i += 2 {
		o[pairs[i].(string)] = pairs[i+1]
	}
	return o
}

// mapResult replaces each value in a result, at any depth, by f of it.
func mapResult(result any, f func(leaf any) any) any {
	switch r := result.(type) {
	case []any:
		for i := range r {
			r[i] = mapResult(r[i], f)
		}
	case map[string]any:
		for name := range r {
			r[name] = mapResult(r[name], f)
		}
	default:
		return f(result)
	}
	return result
}

// firstError returns an operation's error, or else the first that a matrix in its
// result carries. After an error it frees the matrices.
func firstError(result any, err error) error {
	if m, ok := result.(*core.Matrix); ok && err == nil { // the usual case, which needs no search of the result
		return m.Err()
	}
	eachMatrix(result, func(m *core.Matrix) {
		if err == nil {
			err = m.Err()
		}
	})
	if err != nil {
		eachMatrix(result, (*core.Matrix).Free)
	}
	return err
}

func eachMatrix(result any, f func(*core.Matrix)) {
	mapResult(result, func(leaf any) any {
		if m, ok := leaf.(*core.Matrix); ok {
			f(m)
		}
		return leaf
	})
}
