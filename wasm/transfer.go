//go:build js && wasm

package main

import (
	"context"
	"syscall/js"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/half"
	"github.com/tilemat/tilemat/internal/hostmem"
)

// Elements travel as a Uint8Array over their own bytes, straight to and from the
// device. JavaScript has no array of halves that every engine knows, so those
// arrive as float64, to be rounded once, and leave as float32.

func init() {
	for _, name := range []string{"fromData", "matrix", "generate"} {
		define(name, upload)
	}
	define("setData", func(c *call) (any, error) {
		m, data := c.matrix(0), c.value(1)
		if m.Type() == driver.Float16 {
			return nil, m.SetData(driver.Float16, roundToHalves(data))
		}
		return nil, m.SetDataJS(data)
	})
	defineBrief("data", isBriefRead, func(c *call) task {
		m, dst := c.matrix(0), c.value(1)
		return func(ctx context.Context) (any, error) {
			if m.Type() == driver.Float16 {
				return nil, readHalves(ctx, m, dst)
			}
			return nil, m.ReadJS(ctx, dst)
		}
	})
	define("gpuBuffer", func(c *call) (any, error) {
		m := c.matrix(0)
		buffer, err := m.GPUBuffer()
		o := m.Layout()
		return object(
			"buffer", buffer, "offset", o.Offset, "rowStride", o.RowStride, "colStride", o.ColStride, "conjugated", o.Conj,
		), err
	})
	define("strides", func(c *call) (any, error) {
		row, col := c.matrix(0).Strides()
		return []any{row, col}, nil
	})
}

// isBriefRead reports whether the first argument is a matrix on the host that one chunk holds.
func isBriefRead(c *call) bool {
	m := c.matrix(0)
	return m.Device().Info().Kind == driver.CPU && m.Count()*m.Rows()*m.Cols() <= chunkElements
}

func upload(c *call) (any, error) {
	t, rows, cols, data := c.dtype(0), c.int(1), c.int(2), c.value(3)
	if t == driver.Float16 {
		return core.FromBytes(c.device(), t, rows, cols, roundToHalves(data)), nil
	}
	return core.FromJS(c.device(), t, rows, cols, data), nil
}

// chunkElements bounds the wide copy of half-precision data in Go's heap.
const chunkElements = 1 << 16

func roundToHalves(float64s js.Value) []byte {
	halves, err := hostmem.Make[uint16](float64s.Length() / 8)
	if err != nil {
		failCall(err, "%v", err)
	}
	chunk := make([]float64, min(len(halves), chunkElements))
	for at := 0; at < len(halves); at += len(chunk) {
		n := js.CopyBytesToGo(core.Bytes(chunk), float64s.Call("subarray", 8*at)) / 8
		for i, x := range chunk[:n] {
			halves[at+i] = half.FromFloat64(x)
		}
	}
	return core.Bytes(halves)
}

func readHalves(ctx context.Context, m *core.Matrix, float32s js.Value) error {
	halves, err := hostmem.Make[uint16](float32s.Length() / 4)
	if err != nil {
		return err
	}
	if err := m.ReadInto(ctx, driver.Float16, core.Bytes(halves)); err != nil {
		return err
	}
	chunk := make([]float32, min(len(halves), chunkElements))
	for at := 0; at < len(halves); at += len(chunk) {
		part := halves[at:min(at+len(chunk), len(halves))]
		for i, bits := range part {
			chunk[i] = half.ToFloat32(bits)
		}
		js.CopyBytesToJS(float32s.Call("subarray", 4*at), core.Bytes(chunk[:len(part)]))
	}
	return nil
}
