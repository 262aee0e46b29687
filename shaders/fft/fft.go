// Package fft plans the FourierPass primitive, as one launch: of fourier_tiles.wgsl if it
// runs as butterflies, and otherwise of fourier_direct.wgsl.
package fft

import (
	"embed"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

//go:embed *.wgsl
var files embed.FS

var (
	tilesSource  = kernel.NewSource(files, "fourier_tiles")
	directSource = kernel.NewSource(files, "fourier_direct")
)

// The bytes of workgroup memory in a tile. The large one is only for a transform that does
// not fit the small one, and for a device that has memory to spare beside it.
const (
	smallTile = 16 << 10
	largeTile = 32 << 10
)

// minRun is how many neighbouring bytes a workgroup should take from each place that it reads.
const minRun = 64

// MaxRadix returns the largest radix of a pass of butterflies on the complex type t, or 0 if
// there is none. If the points of a transform lie far apart, a tile must hold several transforms.
func MaxRadix(info *driver.Info, t driver.DType, strided bool) int {
	switch {
	case info.Emulates(t):
		return 0 // Unrolled butterflies would take many seconds to compile.
	case strided:
		return smallTile / minRun
	case info.Limits.WorkgroupMemory > largeTile:
		return largeTile / t.Size()
	}
	return smallTile / t.Size()
}

// Plan plans the launch that carries out op.
func Plan(p *kernel.Planner, op *driver.FourierPass) {
	t, rows, perRow := op.Roots.Type, op.Dst.Rows, op.Length/op.Radix
	transforms := op.Dst.Members() * rows * perRow
	source := tilesSource
	if op.Direct() {
		source = directSource
	}
	k := p.Kernel(source, t)
	k.In("src", &op.Src)
	k.Out("dst", &op.Dst)
	k.In("roots", &op.Roots)
	factors, run := op.Factors, op.FactorRun()
	if factors.Buf == nil {
		factors, run = p.Temp(t, 1, 1), 0 // A placeholder spares a second variant.
	}
	k.In("factors", &factors)
	k.Scalar("scale", t.Real(), complex(op.Scale, 0))

	// Transforms are numbered so that neighbours lie side by side in memory.
	rowsFirst := rows > 1 && kernel.Abs(op.Src.RowStride) < kernel.Abs(op.Src.ColStride)
	k.BoolParam("rows_first", rowsFirst)
	k.BoolParam("inverse", op.Inverse)
	k.BoolParam("half_spectrum", op.HalfSpectrum)
	k.Param("transforms", transforms)
	k.Param("rows", rows)
	k.Param("per_row", perRow)
	k.Param("radix", op.Radix)
	k.Param("done", op.Done)
	k.Param("factor_run", run)
	k.Param("src_cols", op.Src.Cols)
	k.Param("dst_cols", op.Dst.Cols)
	lanes, points := p.Lanes(), float64(transforms*op.Radix)
	if op.Direct() {
		k.Launch(kernel.CeilDiv(transforms, lanes)*op.Radix, lanes, points*float64(kernel.ElementWork/2+op.Radix))
		return
	}

	tile, held := smallTile/t.Size(), 8
	if op.Radix > tile {
		if tile = largeTile / t.Size(); t == driver.Complex64 {
			held = 16
		}
	}
	lanes = min(lanes, tile/held)
	width := min(lanes, kernel.FloorPow2(tile/op.Radix))
	stages, count := 0, 0
	for n := op.Radix; n > 1; count++ {
		radix := driver.ButterflyRadix(n, held)
		stages |= (radix - 1) << (4 * count)
		n /= radix
	}
	k.Constant("TILE", tile)
	k.Int("HELD", held)
	k.Param("stages", stages)
	k.Param("stage_count", count)
	k.Param("width_shift", kernel.CeilLog2(width))
	k.Param("team_shift", kernel.CeilLog2(lanes/width))
	k.BoolParam("src_across", rowsFirst || perRow > 1)
	k.BoolParam("dst_across", rowsFirst || op.Done > 1)
	k.Launch(kernel.CeilDiv(transforms, width), lanes, points*kernel.ElementWork)
}
