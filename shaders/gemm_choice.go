package shaders

import "github.com/tilemat/tilemat/internal/driver"

// This file decides how a product is tiled, split and packed, from a rough model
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
var classSpeed = [classes]float64{Large: 1, Medium: 0.9, Small: 0.7, Skinny: 0.65}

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
	tensor := p.suitsTensor(g) && (tensorCopy(g, &g.a) > 0 && tensorCopy(g, &g.b) > 0 || g.ops() > 1e8)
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
	if t.Tensor {
		speed *= tensorGain(g.c.Type)
	}
	area := float64(t.Rows * t.Cols)
	speed *= min(1, 0.35+0.65*each*area/busyArea)
	// The larger a tile, the fewer others run while it starts and stores.
	overhead := 12 + area/256
	time := each * area * (float64(ceilDiv(g.depth(), splits)) + overhead) / speed
	if splits > 1 {
		time = max(1.05*time+launchTime+byteTime*float64(splits*g.batch*m*n*g.c.Type.Compute().Size())/float64(p.units()), hostTime)
	}
	return time
}

// packReuse is how often each element of a factor must be used to repay a copy
// that only makes its loads wider.
var packReuse = 2048

// packFactors replaces factors by copies that the tile reads faster, where that pays.
func (p *Planner) packFactors(g *product, t Tile) {
	for i, o := range [...]*driver.Operand{&g.a, &g.b} {
		reuse := [...]int{g.c.Cols, g.c.Rows}[i]
		scattered := o.Storage != nil || min(abs(o.RowStride), abs(o.ColStride)) > 1
		switch {
		case !p.packable(g, o):
		case t.Tensor:
			if tensorCopy(g, o) == 0 {
				p.pack(g, o, alongK(o))
			}
		case t.Stages == 1 || g.ops() < 1e8 || 4*g.depth() < o.Cols:
		case scattered && reuse >= 256,
			cellWidth(o.Type) > 1 && !wideColumns(o) && reuse >= packReuse && g.ops() > 1e10:
			p.pack(g, o, false)
		}
	}
}

// packAlign is the count of elements that a packed line's length is a multiple of.
const packAlign = 32

func packedBatches(g *product, o *driver.Operand) int {
	if o.BatchStride == 0 {
		return 1
	}
	return g.batch
}

func (p *Planner) packable(g *product, o *driver.Operand) bool {
	elements := float64(packedBatches(g, o)) * float64(o.Rows+packAlign) * float64(o.Cols+packAlign)
	return g.table == nil && elements <= min(float64(p.info.Limits.MaxBuffer/o.Type.Size()), driver.MaxElements)
}

// pack replaces a factor by a general copy whose rows, or columns, are aligned.
func (p *Planner) pack(g *product, o *driver.Operand, byRows bool) {
	src := *o
	if !byRows {
		src = src.T()
	}
	batches := packedBatches(g, o)
	dst := p.temp(src.Type, batches*src.Rows, ceilDiv(src.Cols, packAlign)*packAlign)
	dst.Rows, dst.Cols = src.Rows, src.Cols
	if batches > 1 {
		dst.BatchStride = dst.Rows * dst.RowStride
	}
	copying := driver.Copy(dst, src)
	copying.Batch = batches
	p.planMap(copying)
	if *o = dst; !byRows {
		*o = dst.T()
	}
}
