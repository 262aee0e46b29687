//go:build js && wasm

package main

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// Methods that have one of the common signatures share a binding, which keeps the download small.

func defineUnary(name string, method func(*core.Matrix) *core.Matrix) {
	define(name, func(c *call) (any, error) {
		return method(c.matrix(0)), nil
	})
}

func defineBinary(name string, method func(*core.Matrix, *core.Matrix) *core.Matrix) {
	define(name, func(c *call) (any, error) {
		return method(c.matrix(0), c.matrix(1)), nil
	})
}

func defineWithScalar(name string, method func(*core.Matrix, complex128) *core.Matrix) {
	define(name, func(c *call) (any, error) {
		return method(c.matrix(0), c.scalar(1)), nil
	})
}

func defineWithInt(name string, method func(*core.Matrix, int) *core.Matrix) {
	define(name, func(c *call) (any, error) {
		return method(c.matrix(0), c.int(1)), nil
	})
}

func defineReduction(name string, method func(*core.Matrix, driver.Axis, core.ReduceOptions) *core.Matrix) {
	define(name, func(c *call) (any, error) {
		return method(c.matrix(0), driver.Axis(c.int(1)), core.ReduceOptions{SkipNaN: c.bool(2), DDOF: c.int(3)}), nil
	})
}
