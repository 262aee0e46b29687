package gemm

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// This file launches gemm_tensor.wgsl, the product on NVIDIA's tensor cores.

// tensorGain is roughly how much faster tensor cores are than plain arithmetic.
func tensorGain(t driver.DType) float64 {
	if t == driver.Float16 {
		return 8
	}
	return 2.5
}

// warpgroupSpeed is the rate of warpgroupTile over that of largeHalfTile.
const warpgroupSpeed = 1.7

func (t Tile) fitsTensor(info *driver.Info, typ driver.DType) bool {
	if t == warpgroupTile {
		return typ == driver.Float16 && info.Architecture == "sm_90"
	}
	size := typ.Size()
	const registers = 512 // bytes of sums in a lane
	// The workgroup copies at least one whole line of a slice at a time.
	longestLine := max(t.Rows, t.Cols, t.Depth) * size
	return t.Stages >= 2 && min(t.PartRows, t.PartCols) >= 16 && t.Depth*size >= 32 &&
		t.PartRows*t.PartCols*typ.Compute().Size() <= registers*warp && longestLine <= 8*t.invocations() &&
		t.Stages*t.Depth*(t.Rows+t.Cols)*size <= info.Limits.WorkgroupMemory
}

// tensorCopy returns the bytes of a factor that can be copied at once: 16, 8 for
// float64 alone, or 0 if it must be packed first.
func tensorCopy(g *product, o *driver.Operand) int {
	along, between := o.RowStride, o.ColStride
	if alongK(o) {
		along, between = between, along
	}
	switch {
	case o.Storage != nil || along != 1:
		return 0
	case g.table == nil && (o.Offset|between|o.BatchStride)%(16/o.Type.Size()) == 0:
		return 16
	case o.Type == driver.Float64:
		return 8
	}
	return 0
}

// suitsTensor reports whether g's factors are fit for tensor cores, or can be made so.
func (p *Planner) suitsTensor(g *product) bool {
	fit := func(o *driver.Operand) bool { return tensorCopy(g, o) > 0 || p.packable(g, o) }
	return !p.tensorBroken && fit(&g.a) && fit(&g.b)
}

// launchTensor is launchPlain for tensor cores.
func (p *Planner) launchTensor(g *product, t Tile, gain *kernel.Gain) bool {
	c := &g.c
	alignedPairs := g.table == nil && c.ColStride == 1 && (c.Offset|c.RowStride|c.BatchStride)%2 == 0 &&
		(c.Storage == nil || c.Storage.RowTri == 0 && c.Storage.ColTri == 0)
	// A staged store reuses the memory of the slices for the tile, with its padding.
	tileFitsSlices := t.Rows*(t.Cols+8) <= t.Stages*t.Depth*(t.Rows+t.Cols)

	k := p.Kernel(tensorSource, c.Type)
	p.bindProduct(k, g, access{})
	groups := bindTiles(k, g, t.Rows, t.Cols, t)
	k.Int("WARP_ROWS", t.PartRows)
	k.Int("WARP_COLS", t.PartCols)
	k.Int("DEPTH", t.Depth)
	k.Int("STAGES", t.Stages)
	k.Int("copy_bytes", min(tensorCopy(g, &g.a), tensorCopy(g, &g.b)))
	k.Bool("a.along_k", alongK(&g.a))
	k.Bool("b.along_k", alongK(&g.b))
	k.Bool("warpgroups", t == warpgroupTile)
	k.Bool("aligned_pairs", alignedPairs)
	k.Bool("staged_store", !alignedPairs && c.Type == driver.Float16 && c.Storage == nil && tileFitsSlices)
	k.Gain, k.HasFallback = gain, true
	return k.Launch(groups, t.invocations(), g.ops()/tensorGain(g.a.Type))
}
