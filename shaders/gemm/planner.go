package gemm

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// Planner plans the products of one device.
type Planner struct {
	*kernel.Planner
	tuning Tuning
	// tiles caches the choices for each type, without and with tensor cores.
	tiles [len(driver.DTypes)][2][classes]Tile
	// tensorBroken is set once a kernel for tensor cores has failed to compile.
	tensorBroken bool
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
	clear(p.tiles[:])
	clear(p.choices[:])
}
