package gemm

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// This file decides how a product is tiled and split, from a rough model
// of a GPU. Times are counted in the multiply-adds that one compute unit could
// have done; the constants were fitted on an H100.
const (
	launchTime = 5e5
	// hostTime is what two launches take the host, however little they do.
	hostTime = 4e6
	byteTime = 16 // for each unit's part of the memory traffic
	// busyArea is the count of sums that a unit needs in flight to hide its latencies.
	busyArea = 12288
	// minChunk is the least range of k that is worth a workgroup of its own.
	minChunk = 64
)

// classSpeed is each class's rate on a full device, over that of Large.
var classSpeed = [classes]float64{Large: 1, Medium: 0.87, Small: 0.7, Skinny: 0.65}

// relativeSpeed is classSpeed, but for half precision on tensor cores. Those wait for the
// second-level cache, so their rate goes with the count of uses of an element that a tile fetches.
func (t Tile) relativeSpeed(typ driver.DType, class Class) float64 {
	if !t.Tensor || typ != driver.Float16 {
		return classSpeed[class]
	}
	uses := func(t Tile) float64 { return float64(t.Rows*t.Cols) / float64(t.Rows+t.Cols) }
	if t == warpgroupTile {
		return warpgroupSpeed
	}
	return uses(t) / uses(largeHalfTile)
}

// tilesFor returns the tile of each class.
func (p *Planner) tilesFor(t driver.DType, tensor bool) *[classes]Tile {
	tiles := &p.plainTiles[t]
	if tensor {
		tiles = &p.tensorTiles[t]
	}
	if tiles[0] == (Tile{}) {
		for class := range classes {
			tiles[class] = p.tuning.tile(p.Info, Slot{t, class}, tensor)
			if tiles[class] == warpgroupTile && p.warpgroupsBroken {
				tiles[class] = largeHalfTile
			}
		}
	}
	return tiles
}

// chooseTile returns the tile that should finish g soonest, and sets its splits.
func (p *Planner) chooseTile(g *product) Tile {
	if m, n, _ := g.shape(); n <= 16 && m > 2*n {
		g.transpose()
	}
	m, n, k := g.shape()
	t := g.c.Type
	if p.tinyBatch(g) && !p.Software() && !p.Emulated(t) {
		for _, tile := range tinyTiles {
			if tile.Fits(p.Info, t) {
				return tile
			}
		}
	}
	// Packing for tensor cores takes launches that a small product does not repay.
	tensor := p.Lang == kernel.OpenCL && p.suitsTensor(g) &&
		(tensorCopy(g, &g.a) > 0 && tensorCopy(g, &g.b) > 0 || g.ops() > worthCopying)
	w := workload{
		t: t, m: m, n: n, terms: g.terms(), batch: g.batch, tensor: tensor,
		triangle:   g.cBand.below == 0 || g.cBand.above == 0,
		mostSplits: min(k/minChunk, p.mostSplits(t, g.batch*m*n)),
	}
	// In wasm, the model takes longer than all the rest of a launch, so its answers are cached by a hash of the shape.
	c := &p.choices[uint(m*31+n*17+k*7)%uint(len(p.choices))]
	if c.workload != w {
		*c = p.fastest(&w)
	}
	g.splits = c.splits
	return c.tile
}

// mostSplits returns how many partial results, each of so many elements, fit in one buffer.
func (p *Planner) mostSplits(t driver.DType, elements int) int {
	return min(p.Info.Limits.MaxBuffer/t.Compute().Size(), driver.MaxElements) / elements
}

// workload is all of a product that the model looks at.
type workload struct {
	t                              driver.DType
	triangle, tensor               bool
	m, n, terms, batch, mostSplits int
}

// choice is the model's answer for a workload.
type choice struct {
	workload
	tile   Tile
	splits int
}

func (p *Planner) fastest(w *workload) choice {
	best, bestTime, units := choice{workload: *w}, math.Inf(1), p.Units()
	for class, tile := range p.tilesFor(w.t, w.tensor) {
		tiles := w.batch * kernel.CeilDiv(w.m, tile.Rows) * kernel.CeilDiv(w.n, tile.Cols)
		if w.triangle {
			tiles = (tiles + w.batch*kernel.CeilDiv(min(w.m, w.n), min(tile.Rows, tile.Cols)) + 1) / 2
		}
		// Splits are worth trying only where they give each unit a few workgroups.
		for each, last := 0, 0; each <= 8; each = max(2*each, 1) {
			splits := max(min(each*units/tiles, w.mostSplits), 1)
			if splits == last || splits > 1 && bestTime <= hostTime {
				continue
			}
			last = splits
			if time := p.estimate(w, &tile, tile.relativeSpeed(w.t, Class(class)), kernel.CeilDiv(tiles*splits, units), splits); time < bestTime {
				best.tile, best.splits, bestTime = tile, splits, time
			}
		}
	}
	return best
}

// estimate returns the time of a product in which each unit runs so many workgroups.
func (p *Planner) estimate(w *workload, t *Tile, speed float64, groups, splits int) float64 {
	each, area := float64(groups), float64(t.Rows*t.Cols)
	// A lone workgroup, however large, leaves its unit idle at each barrier.
	speed *= min(1, 0.35+0.65*each*area/busyArea, 0.8*each) / p.Cost(w.t)
	// The count of terms that costs as much as starting and storing a tile. The larger
	// that is, the fewer others run meanwhile.
	overhead := 12 + area/256
	if t.Tensor {
		speed *= tensorGain(w.t)
		overhead *= tensorGain(w.t)
	}
	time := each * area * (float64(kernel.CeilDiv(w.terms, splits)) + overhead) / speed
	if splits == 1 {
		return time
	}
	partials := float64(splits * w.batch * w.m * w.n * w.t.Compute().Size())
	return max(1.05*time+launchTime+byteTime*partials/float64(p.Units()), hostTime)
}

// maxGroupWork bounds the Work of a product's workgroup, which cannot be cut.
// One compute unit of a slow GPU takes a few tenths of a second over it.
const maxGroupWork = 1e9

// boundGroupWork splits the inner dimension of g further if one tile would be too much work.
func (p *Planner) boundGroupWork(g *product, tile Tile) {
	work := 2 * float64(tile.Rows*tile.Cols) * float64(g.terms()) * p.Cost(g.c.Type)
	if work <= maxGroupWork {
		return
	}
	m, n, _ := g.shape()
	g.splits = max(g.splits, min(int(work/maxGroupWork)+1, p.mostSplits(g.c.Type, g.batch*m*n)))
}
