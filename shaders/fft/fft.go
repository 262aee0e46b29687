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

// swizzled is the count of neighbouring points that a tile permutes among themselves.
const swizzled = 16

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

// specializedGain is that of knowing the stages of a pass.
var specializedGain = &kernel.Gain{Factor: 1}

// Plan plans the launch that carries out op.
func Plan(p *kernel.Planner, op *driver.FourierPass) {
	s := pass{Planner: p, FourierPass: op, perRow: op.Length / op.Radix}
	s.transforms = op.Dst.Members() * op.Dst.Rows * s.perRow
	s.rowsFirst = op.Dst.Rows > 1 && kernel.Abs(op.Src.RowStride) < kernel.Abs(op.Src.ColStride)
	if op.Direct() {
		work := float64(s.transforms*op.Radix) * float64(kernel.ElementWork/2+op.Radix)
		k := p.Kernel(directSource, op.Roots.Type)
		s.declarePoints(k, false)
		k.Launch(kernel.CeilDiv(s.transforms, p.Lanes())*op.Radix, p.Lanes(), work)
	} else if !s.launchTiles(true) {
		s.launchTiles(false)
	}
}

// pass plans one FourierPass.
type pass struct {
	*kernel.Planner
	*driver.FourierPass
	// perRow and transforms count the short transforms of a row, and of all rows.
	perRow, transforms int
	// rowsFirst says how transforms are numbered, which is so that neighbours lie side by side in memory.
	rowsFirst bool
}

// declarePoints gives k what points.inc.wgsl needs.
func (s *pass) declarePoints(k *kernel.Kernel, specialized bool) {
	t := s.Roots.Type
	k.In("src", &s.Src)
	k.Out("dst", &s.Dst)
	k.In("roots", &s.Roots)
	factors, run := s.Factors, s.FactorRun()
	if factors.Buf == nil {
		factors, run = s.Temp(t, 1, 1), 0 // A placeholder spares a second variant.
	}
	k.In("factors", &factors)
	k.Scalar("scale", t.Real(), complex(s.Scale, 0))
	k.Bool("whole", specialized && min(s.Src.Cols, s.Dst.Cols) >= s.Length)
	k.BoolParam("rows_first", s.rowsFirst)
	k.BoolParam("inverse", s.Inverse)
	k.BoolParam("half_spectrum", s.HalfSpectrum)
	k.Param("transforms", s.transforms)
	k.Param("rows", s.Dst.Rows)
	k.Param("per_row", s.perRow)
	k.Param("radix", s.Radix)
	k.Param("done", s.Done)
	k.Param("factor_run", run)
	k.Param("src_cols", s.Src.Cols)
	k.Param("dst_cols", s.Dst.Cols)
}

// launchTiles launches fourier_tiles.wgsl, and returns false if the specialized kernel is declined.
func (s *pass) launchTiles(specialized bool) bool {
	t := s.Roots.Type
	// held is the most points in a butterfly. It shapes the arithmetic, so both kernels agree on it.
	tile, held := smallTile/t.Size(), 8
	if s.Radix > tile {
		if tile = largeTile / t.Size(); t == driver.Complex64 {
			held = 16
		}
	}
	lanes := min(s.Lanes(), tile/held)
	width := min(lanes, kernel.FloorPow2(tile/s.Radix))
	stages, count := 0, 0
	for n := s.Radix; n > 1; count++ {
		radix := driver.ButterflyRadix(n, held)
		stages |= (radix - 1) << (4 * count)
		n /= radix
	}

	k := s.Kernel(tilesSource, t)
	s.declarePoints(k, specialized)
	shape := k.Param
	if specialized {
		k.Gain, shape = specializedGain, k.Constant
		k.Int("TEAM", lanes/width)
		tile = kernel.CeilDiv(width*s.Radix, swizzled) * swizzled
	}
	k.Bool("specialized", specialized)
	k.Constant("TILE", tile)
	k.Int("HELD", held)
	shape("POINTS", s.Radix)
	shape("STAGES", stages)
	shape("STAGE_COUNT", count)
	shape("WIDTH_SHIFT", kernel.CeilLog2(width))
	shape("TEAM_SHIFT", kernel.CeilLog2(lanes/width))
	shape("SRC_ACROSS", kernel.AsInt(s.rowsFirst || s.perRow > 1))
	shape("DST_ACROSS", kernel.AsInt(s.rowsFirst || s.Done > 1))
	return k.Launch(kernel.CeilDiv(s.transforms, width), lanes, float64(s.transforms*s.Radix)*kernel.ElementWork)
}
