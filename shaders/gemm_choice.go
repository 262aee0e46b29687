package shaders

import "github.com/tilemat/tilemat/internal/driver"

// This file decides how a product is tiled and split, from a rough model
// of a GPU. Times are counted in the multiply-adds that one compute unit could
// have done; the constants were fitted on an H100.
const (
	launchTime = 5e5
	// hostTime is what two launches take the host, however little they do.
	hostTime = 4e6
	byteTime = 16 // for each unit's share of the memory traffic
	// busyArea is the count of sums that a unit needs in flight to hide its latencies.
	busyArea = 12288
	// minChunk is the least depth worth a workgroup of its own.
	minChunk = 64
)

// classSpeed is each class's rate on a full device, over that of Large.
var classSpeed = [classes]float64{Large: 1, Medium: 0.87, Small: 0.7, Skinny: 0.65}

// units returns the count of compute units, which WebGPU does not tell.
func (p *Planner) units() int {
	switch info := p.info; {
	case info.Kind == driver.SoftwareGPU:
		return 4
	case info.Limits.ComputeUnits > 0:
		return info.Limits.ComputeUnits
	case isHopper(info):
		return 132
	case info.Kind == driver.DiscreteGPU:
		return 48
	}
	return 12
}

// tilesFor returns the tile of each class.
func (p *Planner) tilesFor(t driver.DType, tensor bool) *[classes]Tile {
	tiles := &p.tiles[t][flag(tensor)]
	if tiles[0] == (Tile{}) {
		for class := range classes {
			tiles[class] = p.tuning.tile(p.info, Slot{t, class}, tensor)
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
	// Packing for tensor cores takes launches that a small product does not repay.
	tensor := p.suitsTensor(g) && (tensorCopy(g, &g.a) > 0 && tensorCopy(g, &g.b) > 0 || g.ops() > worthCopying)
	mostSplits := min(k/minChunk, p.info.Limits.MaxBuffer/t.Compute().Size()/(g.batch*m*n))
	var best Tile
	var bestTime float64
	for class, tile := range p.tilesFor(t, tensor) {
		tiles := g.batch * ceilDiv(m, tile.Rows) * ceilDiv(n, tile.Cols)
		// Splits are worth trying only where they give each unit a few workgroups.
		for each := 0; each <= 8; each = max(2*each, 1) {
			splits := max(min(each*p.units()/tiles, mostSplits), 1)
			if time := p.estimate(g, tile, splits, classSpeed[class]); best == (Tile{}) || time < bestTime {
				best, bestTime, g.splits = tile, time, splits
			}
		}
	}
	p.boundLoops(g, g.depth())
	return best
}

func (p *Planner) estimate(g *product, t Tile, splits int, speed float64) float64 {
	m, n, _ := g.shape()
	tiles := g.batch * ceilDiv(m, t.Rows) * ceilDiv(n, t.Cols)
	if g.cBand.below == 0 || g.cBand.above == 0 {
		tiles = (tiles + g.batch*ceilDiv(min(m, n), min(t.Rows, t.Cols)) + 1) / 2
	}
	each := float64(ceilDiv(tiles*splits, p.units()))
	speed /= p.cost(g.c.Type)
	area := float64(t.Rows * t.Cols)
	speed *= min(1, 0.35+0.65*each*area/busyArea)
	// The depth that costs as much as starting and storing a tile. The larger
	// that is, the fewer others run meanwhile.
	overhead := 12 + area/256
	if t.Tensor {
		speed *= tensorGain(g.c.Type)
		overhead *= tensorGain(g.c.Type)
	}
	time := each * area * (float64(ceilDiv(g.depth(), splits)) + overhead) / speed
	if splits > 1 {
		time = max(1.05*time+launchTime+byteTime*float64(splits*g.batch*m*n*g.c.Type.Compute().Size())/float64(p.units()), hostTime)
	}
	return time
}
