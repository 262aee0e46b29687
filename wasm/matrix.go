//go:build js && wasm

package main

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// This file binds the constructors, and the methods that change a matrix's type
// or device. The other methods are in operations.go, which is generated.

var normKinds = [...]core.NormKind{core.Frobenius, core.OneNorm, core.InfNorm}

func init() {
	define("zeros", func(c *call) (any, error) { return core.Zeros(c.device(), c.dtype(0), c.int(1), c.int(2)), nil })
	define("ones", func(c *call) (any, error) { return core.Ones(c.device(), c.dtype(0), c.int(1), c.int(2)), nil })
	define("full", func(c *call) (any, error) {
		return core.Full(c.device(), c.dtype(0), c.int(1), c.int(2), c.scalar(3)), nil
	})
	define("identity", func(c *call) (any, error) { return core.Identity(c.device(), c.dtype(0), c.int(1)), nil })
	define("arange", func(c *call) (any, error) {
		return core.Arange(c.device(), c.dtype(0), c.float(1), c.float(2), c.float(3)), nil
	})
	define("linspace", func(c *call) (any, error) {
		return core.Linspace(c.device(), c.dtype(0), c.float(1), c.float(2), c.int(3)), nil
	})
	define("randomUniform", func(c *call) (any, error) {
		return core.RandomUniform(c.device(), c.dtype(0), c.int(1), c.int(2), c.seed(3)), nil
	})
	define("randomNormal", func(c *call) (any, error) {
		return core.RandomNormal(c.device(), c.dtype(0), c.int(1), c.int(2), c.seed(3)), nil
	})
	define("randomPermutation", func(c *call) (any, error) {
		return core.RandomPermutation(c.device(), c.int(0), c.seed(1)), nil
	})
	define("stack", func(c *call) (any, error) {
		parts := c.matrices(0)
		if len(parts) == 0 {
			failCall(core.ErrArgument, "there are no matrices")
		} else if parts[0].Device() != c.device() {
			failCall(core.ErrDeviceMismatch, "a %v meets another device, %v: move it there with To", parts[0], c.device())
		}
		return parts[0].Stack(parts[1:]...), nil
	})

	define("in", func(c *call) (any, error) {
		// JavaScript keeps the scopes, so Go's serves only to make a second handle.
		m := c.matrix(0).In(c.device().NewScope())
		removeFromScope(m)
		return m, nil
	})
	define("convert", func(c *call) (any, error) { return c.matrix(0).Convert(c.dtype(1)), nil })
	define("select", func(c *call) (any, error) {
		mask, model := c.matrix(0), 0 // a scalar takes the type of the other choice, if that is a matrix
		for i := 1; i <= 2; i++ {
			if c.kind(i) == kindHandle {
				model = i
			}
		}
		return mask.Select(c.operandBeside(1, model), c.operandBeside(2, model)), nil
	})
	define("oneHot", func(c *call) (any, error) { return c.matrix(0).OneHot(c.dtype(1), c.int(2)), nil })
	define("real", func(c *call) (any, error) {
		z := c.matrix(0)
		return z.Real(z.Type().Real()), nil
	})
	define("imag", func(c *call) (any, error) {
		z := c.matrix(0)
		return z.Imag(z.Type().Real()), nil
	})
	define("complex", func(c *call) (any, error) {
		re := c.matrix(0)
		return re.Complex(core.ComplexOf(re.Type()), c.matrix(1)), nil
	})

	defineAsync("to", func(c *call) task {
		m, dev := c.matrix(0), c.device()
		return func(ctx context.Context) (any, error) { return m.To(ctx, dev), nil }
	})
	defineAsync("matMulOn", func(c *call) task {
		a, worker, b := c.matrix(0), handles.entries[c.int(1)].device, c.matrix(2)
		return func(ctx context.Context) (any, error) { return a.MatMulOn(ctx, worker, b), nil }
	})
}

// seed takes the low and the high 32 bits, as two arguments.
func (c *call) seed(i int) uint64 { return uint64(c.int(i)) | uint64(c.int(i+1))<<32 }

// operand takes a matrix, or a scalar that stands for one beside argument 0.
func (c *call) operand(i int) *core.Matrix { return c.operandBeside(i, 0) }

// operandBeside is operand for a scalar that takes the type of another argument.
func (c *call) operandBeside(i, model int) *core.Matrix {
	if k := c.kind(i); k == kindNumber || k == kindComplex {
		return c.matrix(model).Constant(c.scalar(i)) // it holds no memory, so needs no Free
	}
	c.expect(i, kindHandle, "a matrix or a number")
	return c.matrix(i)
}

// element returns v as a result: a number, unless the type is complex.
func element(t driver.DType, v complex128) any {
	if t.IsComplex() {
		return v
	}
	return real(v)
}
