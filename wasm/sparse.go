//go:build js && wasm

package main

import (
	"context"
	"syscall/js"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/hostmem"
	"github.com/tilemat/tilemat/internal/sparse"
)

// This file binds the sparse matrix. Its solvers are in wasm/solvers.

// sparseHandle is a sparse matrix in the table of handles.
type sparseHandle struct{ matrix *sparse.Matrix }

func (h sparseHandle) Free() { h.matrix.Handle().Free() }

// sparseResult returns what the constructor in web/src/sparse-matrix.ts takes.
func sparseResult(a *sparse.Matrix) (any, error) {
	values := a.Handle()
	if err := values.Err(); err != nil {
		return nil, err
	}
	removeFromScope(values)
	rows, cols := a.Shape()
	return []any{handles.add(sparseHandle{a}, values.Device()), rows, cols, a.Entries(), int(values.Type())}, nil
}

func (c *call) sparse(i int) *sparse.Matrix {
	h, ok := c.resource(i, "a sparse matrix").(sparseHandle)
	if !ok {
		failCall(core.ErrArgument, "expected a sparse matrix, got a dense one or another resource")
	}
	return h.matrix
}

// copyToGo returns the contents of a Uint8Array.
func copyToGo(array js.Value) []byte {
	data, err := hostmem.Make[byte](array.Length())
	if err != nil {
		failCall(err, "%v", err)
	}
	js.CopyBytesToGo(data, array)
	return data
}

// indices takes the bytes of an Int32Array.
func (c *call) indices(i int) []int32 {
	array := c.value(i)
	indices, err := hostmem.Make[int32](array.Length() / 4)
	if err != nil {
		failCall(err, "%v", err)
	}
	js.CopyBytesToGo(core.Bytes(indices), array)
	return indices
}

func defineSparse(name string, method func(c *call, a *sparse.Matrix) *sparse.Matrix) {
	define(name, func(c *call) (any, error) { return sparseResult(method(c, c.sparse(0))) })
}

func init() {
	define("sparse.fromTriplets", func(c *call) (any, error) {
		return sparseResult(sparse.FromTriplets(c.device(), c.dtype(0), c.int(1), c.int(2), c.indices(3), c.indices(4), copyToGo(c.value(5))))
	})
	define("sparse.fromCSR", func(c *call) (any, error) {
		return sparseResult(sparse.FromCSR(c.device(), c.dtype(0), c.int(1), c.int(2), c.indices(3), c.indices(4), copyToGo(c.value(5))))
	})
	define("sparse.diagonals", func(c *call) (any, error) {
		var diagonals [][]byte
		for _, array := range c.list(4, "an array of diagonals") {
			diagonals = append(diagonals, copyToGo(array))
		}
		return sparseResult(sparse.Diagonals(c.device(), c.dtype(0), c.int(1), c.int(2), c.ints(3), diagonals))
	})
	defineAsync("sparse.fromDense", func(c *call) task {
		m := c.matrix(0)
		if m.Device() != c.device() {
			failCall(core.ErrDeviceMismatch, "a %v meets another device, %v: move it there with To", m, c.device())
		}
		return func(ctx context.Context) (any, error) { return sparseResult(sparse.FromDense(ctx, m)) }
	})

	defineSparse("sparse.in", func(c *call, a *sparse.Matrix) *sparse.Matrix { return a.In(c.device().NewScope()) })
	defineSparse("sparse.t", func(_ *call, a *sparse.Matrix) *sparse.Matrix { return a.T() })
	defineSparse("sparse.h", func(_ *call, a *sparse.Matrix) *sparse.Matrix { return a.H() })
	defineSparse("sparse.add", func(c *call, a *sparse.Matrix) *sparse.Matrix { return a.Add(c.sparse(1)) })
	defineSparse("sparse.scale", func(c *call, a *sparse.Matrix) *sparse.Matrix { return a.Scale(c.scalar(1)) })
	defineSparse("sparse.scaleRows", func(c *call, a *sparse.Matrix) *sparse.Matrix { return a.ScaleRows(c.matrix(1)) })
	defineSparse("sparse.scaleCols", func(c *call, a *sparse.Matrix) *sparse.Matrix { return a.ScaleCols(c.matrix(1)) })
	define("sparse.matMul", func(c *call) (any, error) { return c.sparse(0).MatMul(c.matrix(1)), nil })
	define("sparse.diagonal", func(c *call) (any, error) { return c.sparse(0).Diagonal(), nil })
	define("sparse.sum", func(c *call) (any, error) { return c.sparse(0).Sum(driver.Axis(c.int(1))), nil })
	define("sparse.toDense", func(c *call) (any, error) { return c.sparse(0).ToDense(), nil })

	// This fills two arrays with the indices, and returns the values as a column.
	define("sparse.triplets", func(c *call) (any, error) {
		a := c.sparse(0)
		i, j, err := a.Indices()
		js.CopyBytesToJS(c.value(1), core.Bytes(i))
		js.CopyBytesToJS(c.value(2), core.Bytes(j))
		return a.Handle().Copy(), err
	})
	// This returns the loan's numbers for the two matrices of Parts, and then the rest of them.
	define("loan.takeSparse", func(c *call) (any, error) {
		values, tables, numbers := c.sparse(1).Parts()
		defer values.Free()
		defer tables.Free()
		var parts []any
		for _, m := range [...]*core.Matrix{values, tables} {
			number, err := c.loan().Take(m, false)
			if err != nil {
				return nil, err
			}
			parts = append(parts, number)
		}
		for _, n := range numbers {
			parts = append(parts, n)
		}
		return parts, nil
	})
}
