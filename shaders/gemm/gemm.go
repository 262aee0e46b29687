// Package gemm plans matrix products. Planner.multiply picks a kernel by the shape:
//
//	gemm_general.wgsl  the tiled product, for all but the cases below; start here
//	gemm.wgsl          the same, specialized and several times as fast
//	gemm_tensor.wgsl   the same on NVIDIA's tensor cores
//	gemv.wgsl          matrix times vector, dot products and small matrices
//	gemm_batch.wgsl    large batches of tiny matrices
//	ozaki_*.wgsl       emulated float64, as products of bytes on the tiled kernel
//
// A product with too few tiles to fill the device is split along its inner dimension,
// and gemm_splits.wgsl, which addSplits in direct.go launches, adds up the partial
// results. choice.go picks the tile and the count of splits, and pack.go copies a
// factor that the kernel would read slowly. complex.go hands a large complex product
// to the real kernels, where those are faster.
package gemm

import (
	"errors"
	"math"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/elementwise"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// product is a Gemm on its way to a kernel. It holds B transposed, so that both
// factors have the inner dimension along their rows and are treated alike.
type product struct {
	a, b, c     driver.Operand
	alpha, beta complex128
	batch       int
	table       *driver.GemmTable
	// swapped is set once a and b have changed places.
	swapped bool
	// The bands outlast the Storage that they come from, which packing removes.
	aBand, bBand, cBand band
	// splits is the count of ranges of the inner dimension that are summed apart.
	splits int
	// bytes is set if each Int32 of the factors packs four signed bytes, and a·b is their dot product.
	bytes bool
}

// band bounds the diagonals, on each side of the main one, that matter in a matrix.
type band struct{ below, above int }

var wholeBand = band{math.MaxInt32, math.MaxInt32}

// bandOf returns the band of a Storage. Where it is read, a mirror image counts too.
func bandOf(s *driver.Storage, read bool) band {
	if s == nil {
		return wholeBand
	}
	b := band{max(-s.Lo, 0), max(s.Hi, 0)}
	if read && s.Mirror != driver.Zeros {
		b.below = max(b.below, b.above)
		b.above = b.below
	}
	return b
}

func newProduct(op *driver.Gemm) product {
	g := product{
		a: op.A, b: op.B.T(), c: op.C, alpha: op.Alpha, beta: op.Beta,
		batch: op.C.Members(), table: op.Table, splits: 1,
	}
	g.aBand, g.bBand, g.cBand = bandOf(g.a.Storage, true), bandOf(g.b.Storage, true), bandOf(g.c.Storage, false)
	g.orient()
	return g
}

// orient makes C's rows compact, since neighbouring invocations take neighbouring
// columns. A vector becomes a row.
func (g *product) orient() {
	if g.c.Cols == 1 || g.c.Rows > 1 && kernel.Abs(g.c.RowStride) < kernel.Abs(g.c.ColStride) {
		g.transpose()
	}
}

// transpose turns C = A·B into Cᵀ = Bᵀ·Aᵀ.
func (g *product) transpose() {
	g.a, g.b, g.c = g.b, g.a, g.c.T()
	g.aBand, g.bBand, g.cBand = g.bBand, g.aBand, band{g.cBand.above, g.cBand.below}
	g.swapped = !g.swapped
}

func (g *product) shape() (m, n, k int) { return g.c.Rows, g.c.Cols, g.a.Cols }

// terms returns the most terms in the sum for one element of C: the inner
// dimension, or less if a factor is banded.
func (g *product) terms() int {
	narrowest := min(float64(g.aBand.below)+float64(g.aBand.above), float64(g.bBand.below)+float64(g.bBand.above))
	return int(min(float64(g.a.Cols), narrowest+1))
}

// ops returns the count of multiplications and additions, at most.
func (g *product) ops() float64 {
	return 2 * float64(g.batch) * float64(g.c.Rows) * float64(g.c.Cols) * float64(g.terms()+1)
}

// Plan plans the launches that carry out op.
func (p *Planner) Plan(op *driver.Gemm) {
	if op.C.Rows > 0 && op.C.Cols > 0 {
		g := newProduct(op)
		p.multiply(&g)
	}
}

// multiply picks the kernel that suits the shape.
func (p *Planner) multiply(g *product) {
	if g.table == nil && (g.alpha == 0 || g.a.Cols == 0) {
		if g.beta == 1 {
			return
		}
		g.alpha, g.a.Cols, g.b.Cols = 0, 0, 0
	}
	switch m, n, k := g.shape(); {
	case p.suitsOzaki(g):
		p.multiplyOzaki(g)
	case p.suitsReal(g):
		p.multiplyAsReal(g, p.realDepth(g))
	case k <= maxOuter && g.batch*m*n >= kernel.LargeWork && g.table == nil && g.a.Storage == nil && g.b.Storage == nil && !g.bytes:
		elementwise.Plan(p.Planner, g.asMap())
	case p.suitsBlocks(g):
		p.multiplyBlocks(g)
	case k <= maxOuter || min(m, n) == 1 || max(m, n) <= maxUntiled:
		p.multiplyDirect(g, p.chooseTeams(g))
	case g.hasRemainder(m):
		p.multiplyWithRemainder(g)
	case g.hasRemainder(n):
		g.transpose()
		p.multiplyWithRemainder(g)
	default:
		p.multiplyTiled(g, p.chooseTile(g))
	}
}

// hasRemainder reports whether a length of a large product just passes a multiple of
// the tiles. The tiles for the last few rows or columns would cost as much as full ones,
// and often a whole wave of workgroups.
func (g *product) hasRemainder(length int) bool {
	general := g.a.Storage == nil && g.b.Storage == nil && g.c.Storage == nil
	leastOps := 5e10
	if g.c.Type == driver.Float16 { // whose tiles at the edge are far slower than the others
		leastOps /= 10
	}
	return general && length > remainderGrain && (length-1)%remainderGrain < maxRemainder && g.ops() > leastOps
}

// multiplyWithRemainder computes the remainder of the rows as a product of its own.
func (p *Planner) multiplyWithRemainder(g *product) {
	m, n, k := g.shape()
	// Halves are read slowly unless aligned, so the remainder shares the packed factors.
	large := p.tilesFor(g.c.Type, true)[Large]
	packed := g.c.Type == driver.Float16 && large.Tensor && p.suitsTensor(g)
	if packed {
		p.packFactors(g, large)
	}
	rowsOf := func(first, count int) product {
		part := *g
		part.a, part.c = g.a.Block(first, 0, count, k), g.c.Block(first, 0, count, n)
		part.orient()
		return part
	}
	full := m - m%remainderGrain
	bulk, remainder := rowsOf(0, full), rowsOf(full, m-full)
	p.multiply(&bulk)
	if packed {
		p.multiplyTiled(&remainder, p.chooseTile(&remainder))
	} else {
		p.multiply(&remainder)
	}
}

const (
	// Up to this inner dimension, a product is as memory-bound as a Map.
	maxOuter = 2
	// Up to this order, most of any tile would be empty.
	maxUntiled = 8
	// A remainder is at most maxRemainder rows past a multiple of remainderGrain.
	maxRemainder, remainderGrain = 16, 128
)

// asMap writes out a product with a very short inner dimension.
func (g *product) asMap() *driver.Map {
	m, n, terms := g.shape()
	op := &driver.Map{Dst: g.c}
	e, t := &op.Expr, g.c.Type
	var sum driver.Value
	add := func(term driver.Value, first bool) {
		if !first {
			term = e.Apply(driver.Add, sum, term)
		}
		sum = term
	}
	for k := range terms {
		column, row := g.a.Block(0, k, m, 1), g.b.Block(0, k, n, 1).T()
		add(e.Apply(driver.Mul, e.Load(column.Broadcast(m, n)), e.Load(row.Broadcast(m, n))), k == 0)
	}
	if terms > 0 {
		sum = e.Apply(driver.Mul, e.Scalar(t, g.alpha), sum)
	}
	if g.beta != 0 {
		add(e.Apply(driver.Mul, e.Scalar(t, g.beta), e.Load(g.c)), terms == 0)
	} else if terms == 0 {
		e.Scalar(t, 0)
	}
	return op
}

// PlanTrial plans a product with the tile that op names.
func (p *Planner) PlanTrial(op *Trial) {
	if op.C.Rows == 0 || op.C.Cols == 0 {
		return
	}
	g := newProduct(&op.Gemm)
	switch {
	case op.RealDepth > 0 && g.hasRealForm():
		p.multiplyAsReal(&g, op.RealDepth)
	case op.Tile == Tile{}:
		layout := p.chooseTeams(&g)
		g.splits = max(op.Splits, 1)
		p.multiplyDirect(&g, layout)
	case !op.Tile.Fits(p.Info, g.c.Type) || op.Tile.Tensor && !p.suitsTensor(&g):
		p.Fail(driver.Errorf(driver.ErrUnsupported, "the tile does not fit this device and product"))
	default:
		g.splits = max(op.Splits, 1)
		p.launchTiles(&g, op.Tile, nil)
	}
}

// multiplyTiled runs a tiled kernel. If that is a vendor's and does not compile,
// nothing has been written yet, and the next best kernels take over for good.
func (p *Planner) multiplyTiled(g *product, tile Tile) {
	failedBefore, original := p.Err != nil, *g
	gain := p.tileGain(g)
	if tile.Tensor && g.c.Type == driver.Float16 {
		gain = nil // Tensor cores round sums of halves in their own way, so nothing can stand in.
	}
	p.launchTiles(g, tile, gain)
	_, tooWide := errors.AsType[*kernel.WorkgroupError](p.Err) // which Plan deals with
	if tile.Tensor && !failedBefore && !tooWide && errors.Is(p.Err, driver.ErrCompile) {
		if p.Err = nil; tile == warpgroupTile {
			p.warpgroupsBroken = true
			p.ForgetTiles()
		} else {
			p.tensorBroken = true
		}
		p.multiplyTiled(&original, p.chooseTile(&original))
	}
}

// launchTiles plans all the steps of a tiled product: packing, the tiles, and the sum of any splits.
// With a gain, the general kernel may stand in for the tile's.
func (p *Planner) launchTiles(g *product, tile Tile, gain *kernel.Gain) {
	p.boundLoops(g, g.terms())
	p.boundGroupWork(g, tile)
	p.packFactors(g, tile)
	first := p.firstPass(g)
	var launched bool
	if tile.Tensor {
		launched = p.launchTensor(&first, tile, gain)
	} else {
		launched = p.launchPlain(&first, tile, tile, gain)
	}
	if !launched && p.Abandoned {
		launched = p.launchPlain(&first, modestTile(g.c.Type), tile, gain)
	}
	if !launched {
		p.launchGeneral(&first, tile)
	}
	p.addSplits(g, &first.c)
}

// firstPass returns g or, if its inner dimension is split, the product that
// leaves a partial result for each range, for addSplits to add in a fixed order.
func (p *Planner) firstPass(g *product) product {
	first := *g
	if m, n, _ := g.shape(); g.splits > 1 {
		first.c = p.Temp(g.c.Type.Compute(), g.splits*g.batch*m, n)
		first.c.Rows, first.c.BatchStride = m, m*n
	}
	return first
}
