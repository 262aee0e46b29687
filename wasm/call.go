//go:build js && wasm

package main

import (
	"iter"
	"math"
	"syscall/js"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// call gives an operation its arguments, by position. Asked for one of the wrong
// kind, it abandons the operation with an error that JavaScript throws.
type call struct {
	deviceHandle int
	args         []slot
	// task is 0 in a synchronous call.
	task   int32
	scopes []*core.Scope
}

// callError is the panic value with which failCall abandons a call. The export recovers it.
type callError struct{ err error }

// failCall abandons the operation with an error that matches cause.
func failCall(cause error, format string, args ...any) {
	panic(callError{driver.Errorf(cause, format, args...)})
}

// device returns the device that the operation was called on.
func (c *call) device() *core.Device { return handles.entries[c.deviceHandle].device }

func (c *call) kind(i int) kind {
	if i >= len(c.args) {
		return kindAbsent
	}
	return kind(c.args[i].kind)
}

// has reports whether argument i is other than undefined.
func (c *call) has(i int) bool { return c.kind(i) != kindAbsent }

func (c *call) expect(i int, want kind, description string) {
	if c.kind(i) != want {
		failCall(core.ErrArgument, "expected %s, got %s", description, c.describe(i))
	}
}

func (c *call) describe(i int) string {
	switch c.kind(i) {
	case kindNumber:
		return driver.Sprintf("the number %v", c.args[i].x)
	case kindComplex:
		return "a complex number"
	case kindHandle:
		return "a matrix"
	case kindBoolean:
		return "a boolean"
	case kindValue:
		return describe(c.value(i))
	}
	return "undefined"
}

func describe(v js.Value) string { return hostDescribe.Invoke(v).String() }

// typeOf is JavaScript's typeof. Unlike Value.Type, it does not panic on a bigint.
func typeOf(v js.Value) string { return hostTypeOf.Invoke(v).String() }

func (c *call) float(i int) float64 {
	c.expect(i, kindNumber, "a number")
	return c.args[i].x
}

func (c *call) int(i int) int {
	c.expect(i, kindNumber, "an integer")
	x := c.args[i].x
	if x != math.Trunc(x) || math.Abs(x) > 1<<53 {
		failCall(core.ErrArgument, "expected an integer, got %v", x)
	}
	return int(x)
}

// bool takes undefined for false.
func (c *call) bool(i int) bool {
	if !c.has(i) {
		return false
	}
	c.expect(i, kindBoolean, "a boolean")
	return c.args[i].x != 0
}

// scalar takes a number or { re, im }.
func (c *call) scalar(i int) complex128 {
	if c.kind(i) == kindComplex {
		return complex(c.args[i].x, c.args[i].y)
	}
	return complex(c.float(i), 0)
}

// value returns an argument that is not a number, a boolean or a matrix: a
// string, an array, an object, null or undefined. Reading it is much slower.
func (c *call) value(i int) js.Value {
	if !c.has(i) {
		return js.Undefined()
	}
	c.expect(i, kindValue, "a string or an object")
	return hostValues.Index(int(c.args[i].x))
}

func (c *call) string(i int) string {
	c.expect(i, kindValue, "a string")
	v := c.value(i)
	if typeOf(v) != "string" {
		failCall(core.ErrArgument, "expected a string, got %s", describe(v))
	}
	return v.String()
}

// dtype takes what typeNumber in web/src/elements.ts gives.
func (c *call) dtype(i int) driver.DType { return driver.DTypes[c.int(i)] }

// list iterates over the elements of an array. It copies nothing, as a sparse
// one may be longer than Go has memory for.
func (c *call) list(i int, description string) iter.Seq2[int, js.Value] {
	c.expect(i, kindValue, description)
	v := c.value(i)
	if typeOf(v) != "object" || !isInteger.Invoke(v.Get("length")).Bool() || v.Length() < 0 {
		failCall(core.ErrArgument, "expected %s, got %s", description, describe(v))
	}
	return func(yield func(int, js.Value) bool) {
		for k := range v.Length() {
			if !yield(k, v.Index(k)) {
				return
			}
		}
	}
}

var isInteger = js.Global().Get("Number").Get("isSafeInteger")

// ints takes an array of integers.
func (c *call) ints(i int) []int {
	var ints []int
	for _, v := range c.list(i, "an array of integers") {
		if !isInteger.Invoke(v).Bool() {
			failCall(core.ErrArgument, "expected integers, got %s", describe(v))
		}
		ints = append(ints, v.Int())
	}
	return ints
}

// floats takes an array of numbers.
func (c *call) floats(i int) []float64 {
	var floats []float64
	for _, v := range c.list(i, "an array of numbers") {
		if typeOf(v) != "number" {
			failCall(core.ErrArgument, "expected numbers, got %s", describe(v))
		}
		floats = append(floats, v.Float())
	}
	return floats
}

func (c *call) matrix(i int) *core.Matrix {
	c.expect(i, kindHandle, "a matrix")
	return c.lookUp(int(c.args[i].x))
}

// matrices takes an array of matrices.
func (c *call) matrices(i int) []*core.Matrix {
	var matrices []*core.Matrix
	for _, v := range c.list(i, "an array of matrices") {
		handle := hostHandleOf.Invoke(v).Int()
		if handle == handleInvalid {
			failCall(core.ErrArgument, "expected matrices, got %s", describe(v))
		}
		matrices = append(matrices, c.lookUp(handle))
	}
	return matrices
}

func (c *call) lookUp(handle int) *core.Matrix {
	switch handle {
	case handleDisposed:
		failCall(core.ErrFreed, "a matrix was used after it was disposed, or its scope ended")
	case handleClosed:
		failCall(driver.ErrClosed, "a matrix was used after its device was closed")
	}
	m, ok := handles.entries[handle].value.(*core.Matrix)
	if !ok {
		failCall(core.ErrArgument, "expected a matrix, got another resource, such as a sparse matrix")
	}
	if c.task == 0 {
		return m
	}
	scope := m.Device().NewScope()
	c.scopes = append(c.scopes, scope)
	return m.In(scope)
}

// resource returns what the handle of something other than a dense matrix stands for.
func (c *call) resource(i int, description string) any {
	c.expect(i, kindHandle, description)
	handle := int(c.args[i].x)
	switch handle {
	case handleDisposed:
		failCall(core.ErrFreed, "%s was used after it was disposed", description)
	case handleClosed:
		failCall(driver.ErrClosed, "%s was used after its device was closed", description)
	}
	return handles.entries[handle].value
}

func (c *call) closeScopes() {
	for _, scope := range c.scopes {
		scope.Close()
	}
}

// progress calls the onProgress of an asynchronous call. The task may use it.
func (c *call) progress(done, total int) { hostProgress.Invoke(c.task, done, total) }
