package tilemat

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// Tile returns m repeated so many times down and across.
func (m *Matrix[T]) Tile(down, across int) *Matrix[T] { return typed[T](m.core().Tile(down, across)) }

// Roll returns m with the elements of each row, each column or the whole moved on by shift
// places, which may be negative. Those that pass the end come back at the start.
func (m *Matrix[T]) Roll(shift int, axis Axis) *Matrix[T] {
	return typed[T](m.core().Roll(shift, driver.Axis(axis)))
}

// PadOption is a choice of what to pad with. Of several, the last counts.
type PadOption struct{ apply func(*core.PadOptions) }

func padOption(mode core.PadMode, v complex128) PadOption {
	return PadOption{func(o *core.PadOptions) { o.Mode, o.Value = mode, v }}
}

// PadValue pads with v.
func PadValue(v float64) PadOption { return padOption(core.PadConstant, complex(v, 0)) }

// PadEdge repeats the nearest element: 1, 2, 3 becomes 1, 1, 1, 2, 3.
func PadEdge() PadOption { return padOption(core.PadEdge, 0) }

// PadReflect mirrors the matrix about its outer elements: 1, 2, 3 becomes 3, 2, 1, 2, 3.
func PadReflect() PadOption { return padOption(core.PadReflect, 0) }

// PadSymmetric mirrors the matrix about its border: 1, 2, 3 becomes 2, 1, 1, 2, 3.
func PadSymmetric() PadOption { return padOption(core.PadSymmetric, 0) }

// PadWrap repeats the whole matrix: 1, 2, 3 becomes 2, 3, 1, 2, 3.
func PadWrap() PadOption { return padOption(core.PadWrap, 0) }

// Pad returns m with so many more rows and columns on each side. They hold zeros, unless an option says otherwise.
func (m *Matrix[T]) Pad(top, bottom, left, right int, opts ...PadOption) *Matrix[T] {
	return typed[T](m.core().Pad(top, bottom, left, right, settings(opts)))
}
