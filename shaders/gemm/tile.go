package gemm

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// The tiled product. A workgroup walks the inner dimension in slices, which it
// lays out in workgroup memory as one line of cells for each k; a cell is a
// vector of four rows of a factor, or one element of a wide type. For each k, an
// invocation adds the outer product of a few cells to sums that stay in registers.
//
// The first slice is the one that may be short, so no later load needs a mask.
// Rows past a factor's end repeat its last, and their sums are not stored.

// fetching is the way in which a factor's slice is read from memory.
type fetching uint8

const (
	// fetchDown reads single elements, neighbouring invocations down a column.
	fetchDown fetching = iota
	// fetchAlong does so along a row.
	fetchAlong
	// fetchWide reads a cell at once, from aligned columns.
	fetchWide
)

// factor is A, or B transposed, as the kernel's text depends on it.
type factor struct {
	name         string // a or b
	first, count string // the job's first row of it, and the count of its rows
	place        string // the invocation's position among those that differ in their rows
	extent, part int    // its rows in a tile, and in an invocation's part of one
	fetch        fetching
	// spread puts rows a quarter of the tile apart in a cell, so that single
	// elements are loaded, and stored in C, contiguously.
	spread bool
}

// tiling writes one tiled kernel.
type tiling struct {
	*kernel.Writer
	Tile
	width   int // of a cell
	factors [2]factor
	wideC   bool
}

// cellWidth returns the count of elements in a cell.
func cellWidth(t driver.DType) int {
	if t.Compute().Size() == 4 {
		return 4
	}
	return 1
}

func (t Tile) fitsPlain(info *driver.Info, typ driver.DType) bool {
	width, size := cellWidth(typ), typ.Compute().Size()
	const registers = 512 // bytes of sums, past which any GPU spills
	return t.Stages <= 2 && t.Depth >= 2 && t.Depth <= 64 && min(t.PartRows, t.PartCols) >= width && t.PartRows*t.PartCols*size <= registers &&
		t.Stages*t.Depth*(t.Rows+t.Cols+2*width)*size <= info.Limits.WorkgroupMemory
}

// alongK reports whether a factor's rows, rather than its columns, are compact.
func alongK(o *driver.Operand) bool { return kernel.Abs(o.ColStride) < kernel.Abs(o.RowStride) }

// wideColumns reports whether a factor can be fetched by cells. The last cell of
// a column may reach past it, but not past the buffer.
func wideColumns(o *driver.Operand) bool {
	return o.Storage == nil && o.RowStride == 1 && (o.Offset|o.ColStride|o.BatchStride)%4 == 0
}

// wideOperands returns which of A, B and C to access in fours.
func (p *Planner) wideOperands(g *product, t Tile) (wide [3]bool) {
	if cellWidth(g.c.Type) == 1 || g.table != nil || t.Stages == 1 {
		return wide
	}
	wide = [3]bool{wideColumns(&g.a), wideColumns(&g.b), kernel.WideRows(&g.c)}
	wide[2] = wide[2] && (wide[1] || alongK(&g.b))
	if p.Lang == kernel.OpenCL {
		return wide
	}
	// A WGSL binding has one element type, and a narrow output makes it narrow.
	// A narrow input would have to load whole vectors, which costs more than it saves.
	buffers := [3]driver.Buffer{g.a.Buf, g.b.Buf, g.c.Buf}
	for i := range buffers {
		for j := range buffers {
			wide[i] = wide[i] && (wide[j] || buffers[i] != buffers[j])
		}
	}
	return wide
}

func (p *Planner) launchPlain(g *product, tile Tile) {
	wide := p.wideOperands(g, tile)
	t := tiling{Tile: tile, width: cellWidth(g.c.Type), wideC: wide[2], factors: [2]factor{
		{name: "a", first: "job.row", count: "p.m", place: "y", extent: tile.Rows, part: tile.PartRows, spread: !wide[0]},
		{name: "b", first: "job.col", count: "p.n", place: "x", extent: tile.Cols, part: tile.PartCols, spread: !wide[1] && !wide[2]},
	}}
	k := p.NamedKernel("gemm", g.c.Type)
	for i, o := range [...]*driver.Operand{&g.a, &g.b} {
		switch f := &t.factors[i]; {
		case wide[i]:
			f.fetch = fetchWide
		case alongK(o) && tile.Stages > 1:
			f.fetch = fetchAlong
		default:
			f.fetch = fetchDown
		}
		k.Variant(int(t.factors[i].fetch))
	}
	bindProduct(k, g, wide)
	k.LaunchText(bindTiles(k, g, tile), tile.invocations(), g.ops(), func(w *kernel.Writer) {
		t := t // Only this copy goes to the heap.
		t.Writer = w
		writeJob(w, g)
		w.Put(tileJob)
		t.writeCellFunctions()
		t.writeCellMerge(g)
		t.writeRun()
	})
}

func (t *tiling) cellType() string { return [...]string{"T", "T4"}[kernel.Bit(t.width > 1)] }

// cell returns the expression for a cell, given that for each of its elements.
func (t *tiling) cell(element func(i int) string) string {
	if t.width == 1 {
		return element(0)
	}
	return "T4(" + kernel.List(t.width, element) + ")"
}

// component returns the expression for an element of a cell.
func (t *tiling) component(cell string, i int) string {
	if t.width == 1 {
		return cell
	}
	return cell + "." + kernel.Components[i]
}

// steps returns how many rows lie between a factor's cells, and within one.
func (t *tiling) steps(f *factor) (between, within int) {
	if f.spread {
		return 1, f.extent / t.width
	}
	return t.width, 1
}

func (t *tiling) writeCellFunctions() {
	cell := t.cellType()
	for i := range t.factors {
		f := &t.factors[i]
		between, within := t.steps(f)
		// Stores along k would all fall in one bank, but for a cell of padding.
		t.Put("var<workgroup> slices_$0: array<array<array<$1, $2>, $3>, $4>;",
			f.name, cell, f.extent/t.width+kernel.Bit(f.fetch == fetchAlong), t.Depth, t.Stages)
		t.Put("fn fetch_$0(job: Job, cell: u32, k: u32) -> $1 {\n  let i = $2 + cell * $3u;", f.name, cell, f.first, between)
		if f.fetch == fetchWide {
			t.Put("  return $0_load4($0_index(job.$0, min(i, ($1 - 1u) & ~3u), k));\n}\n", f.name, f.count)
			continue
		}
		t.Put("  return $0;\n}\n", t.cell(func(i int) string {
			return kernel.Expand("$0_get(job.$0, min(i + $1u, $2 - 1u), k)", f.name, i*within, f.count)
		}))
	}
	t.Put("fn madd_cell(a: T, b: $0, c: $0) -> $0 { return $1; }\n", cell, t.cell(func(i int) string {
		return kernel.Expand("madd(a, $0, $1)", t.component("b", i), t.component("c", i))
	}))
}

func sumName(row, cell int) string { return kernel.Expand("s$0_$1", row, cell) }

// eachSum calls do for each cell of an invocation's sums.
func (t *tiling) eachSum(do func(name string, row, cell int)) {
	for row := range t.PartRows {
		for cell := range t.PartCols / t.width {
			do(sumName(row, cell), row, cell)
		}
	}
}

func (t *tiling) writeRun() {
	t.Put(`fn run(group: u32, lane: u32) {
  let job = tile_job(group);
  if (!wanted(job, TILE_ROWS, TILE_COLS)) { return; }`)
	if across := t.Cols / t.PartCols; across >= 8 && t.Rows/t.PartRows >= 4 {
		t.Put(`  // A warp covers 4×8 parts, in an order that lets pairs of lanes share each read.
  let x = (lane & 1u) | ((lane >> 1u) & 6u) | ((lane >> 2u) & $0u);
  let y = ((lane >> 1u) & 1u) | ((lane >> 3u) & 2u) | (((lane / $1u) << 2u) & $2u);`, across-8, 4*across, t.Rows/t.PartRows-1)
	} else {
		t.Put("  let x = lane % $0u;\n  let y = lane / $0u;", across)
	}
	t.eachSum(func(name string, _, _ int) { t.Put("  var $0 = $1();", name, t.cellType()) })
	t.Put("  var k = job.end - (job.end - job.begin + $0u) / $1u * $1u;", t.Depth-1, t.Depth)
	if t.Stages == 1 {
		t.writeRolledLoop()
	} else {
		t.writePipelinedLoop()
	}
	t.writeResults()
	t.Put("}")
}
