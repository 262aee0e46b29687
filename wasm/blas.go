//go:build js && wasm

package main

import (
	"syscall/js"

	"github.com/tilemat/tilemat/internal/blas"
	"github.com/tilemat/tilemat/internal/core"
)

func init() {
	for _, r := range blas.Routines {
		const initial = len("blas.")
		name := []byte(r.Name)
		name[initial] += 'a' - 'A'
		define(string(name), func(c *call) (any, error) { return applyRoutine(r, c) })
	}
	define("blas.vector", func(c *call) (any, error) {
		return blas.VectorView(c.matrix(0), c.int(1), c.int(2), c.int(3)), nil
	})
	define("blas.general", func(c *call) (any, error) {
		return blas.GeneralView(c.int(0), c.matrix(1), c.int(2), c.int(3), c.int(4), c.int(5)), nil
	})
	define("blas.op", func(c *call) (any, error) { return blas.TransposedView(c.int(0), c.matrix(1)), nil })
	define("blas.output", func(c *call) (any, error) {
		w := (&cursor{call: c}).window()
		return []any{w.Y.Positions(), w.X.Positions()}, nil
	})
	define("blas.rotg", func(c *call) (any, error) {
		isComplex := c.kind(0) == kindComplex || c.kind(1) == kindComplex
		cos, sin, r, z := blas.Givens(c.scalar(0), c.scalar(1), isComplex)
		if isComplex {
			return object("c", real(cos), "s", sin, "r", r), nil
		}
		return object("c", real(cos), "s", real(sin), "r", real(r), "z", real(z)), nil
	})
	define("blas.rotmg", func(c *call) (any, error) {
		p, d1, d2, x1 := blas.ModifiedGivens(c.float(0), c.float(1), c.float(2), c.float(3))
		return object("flag", p.Flag, "h", []any{p.H[0], p.H[1], p.H[2], p.H[3]}, "d1", d1, "d2", d2, "x1", x1), nil
	})
}

func applyRoutine(r *blas.Routine, c *call) (any, error) {
	var arguments blas.Args
	var matrices blas.Matrices
	from := cursor{call: c}
	for i := range r.Params {
		from.read(&r.Params[i], &arguments, &matrices)
	}
	result, err := r.Apply(&arguments, matrices)
	if result == nil {
		return nil, err
	}
	return result, err
}

// cursor reads a call's arguments in order.
type cursor struct {
	*call
	done int
}

func (c *cursor) next() int {
	c.done++
	return c.done - 1
}

func (c *cursor) read(p *blas.Param, into *blas.Args, matrices *blas.Matrices) {
	defer func() {
		if fault := recover(); fault != nil {
			err := recovered(fault)
			failCall(err, "%v (argument %s)", err, p.Name)
		}
	}()
	switch p.Kind {
	case blas.Option, blas.Count, blas.Stride:
		into.Ints[p.Slot] = c.int(c.next())
	case blas.Scalar, blas.RealScalar:
		into.Scalars[p.Slot] = c.scalar(c.next())
	case blas.OffsetList:
		into.Offsets[p.Slot] = c.ints(c.next())
	case blas.ScalarList:
		for _, v := range c.list(c.next(), "an array of scalars") {
			into.ScalarLists[p.Slot] = append(into.ScalarLists[p.Slot], scalarOf(v))
		}
	case blas.Geometry:
		into.Window = c.window()
	case blas.ModifiedRotation:
		into.Ints[blas.Flag] = c.int(c.next())
		for i := range into.Scalars {
			into.Scalars[i] = complex(c.float(c.next()), 0)
		}
	default:
		matrices[p.Slot] = c.matrix(c.next())
	}
}

func (c *cursor) window() *blas.Window {
	w := &blas.Window{Mode: c.int(c.next()), Channels: c.int(c.next())}
	for _, a := range [...]*blas.Axis{&w.Y, &w.X} {
		for _, field := range [...]*int{&a.Size, &a.Kernel, &a.Pad, &a.Stride, &a.Dilation} {
			*field = c.int(c.next())
		}
	}
	return w
}

// scalarOf takes a number or { re, im }.
func scalarOf(v js.Value) complex128 {
	if v.Type() == js.TypeNumber {
		return complex(v.Float(), 0)
	}
	if v.Type() != js.TypeObject || v.Get("re").Type() != js.TypeNumber || v.Get("im").Type() != js.TypeNumber {
		failCall(core.ErrArgument, "expected scalars, got %s", describe(v))
	}
	return complex(v.Get("re").Float(), v.Get("im").Float())
}
