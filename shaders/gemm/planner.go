package gemm

import (
	"embed"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

//go:embed *.wgsl tensor/*.cl
var files embed.FS

var (
	tiledSource          = kernel.NewSource(files, "gemm")
	generalSource        = kernel.NewSource(files, "gemm_general")
	tensorSource         = kernel.NewSource(files, "gemm_tensor")
	directSource         = kernel.NewSource(files, "gemv")
	batchSource          = kernel.NewSource(files, "gemm_batch")
	splitsSource         = kernel.NewSource(files, "gemm_splits")
	alignSource          = kernel.NewSource(files, "gemm_align")
	ozakiSplitSource     = kernel.NewSource(files, "ozaki_split")
	ozakiRecombineSource = kernel.NewSource(files, "ozaki_recombine")
)

// Planner plans the products of one device.
type Planner struct {
	*kernel.Planner
	tuning Tuning
	// These cache the tile of each type and class, without and with tensor cores.
	plainTiles, tensorTiles [len(driver.DTypes)][classes]Tile
	// tensorBroken is set once a kernel for tensor cores has failed to compile, and
	// warpgroupsBroken instead if that was the kernel of warpgroupTile.
	tensorBroken, warpgroupsBroken bool
	// gain is the result of tileGain, which is kept here to spare an allocation.
	gain kernel.Gain
	// choices remembers the tiles and splits of recent products.
	choices [61]choice
}

// NewPlanner returns a planner with the built-in tiles.
func NewPlanner(kernels *kernel.Planner) *Planner { return &Planner{Planner: kernels} }

// SetTuning replaces the tuning.
func (p *Planner) SetTuning(tuning *Tuning) {
	p.tuning = *tuning
	p.ForgetTiles()
}

// ForgetTiles drops the cached choices, which depend on the tuning and the device's limits.
func (p *Planner) ForgetTiles() {
	clear(p.plainTiles[:])
	clear(p.tensorTiles[:])
	clear(p.choices[:])
}
