package gemm

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// This file holds what all product kernels share: their parameters, and the code
// that finds a workgroup's part of the work and merges its sums into C.

// chunkGrain divides each range of a split, which keeps their starts aligned.
const chunkGrain = 32

// bindProduct declares g's operands, of which wide names those accessed in fours.
//
// A table's offsets are added to a product's position in the batch, so each
// operand is bound with a batch stride of 1 and gets its true one as a step.
func bindProduct(k *kernel.Kernel, g *product, wide [3]bool) {
	for i, o := range [...]driver.Operand{g.a, g.b, g.c} {
		k.Param([...]string{"step_a", "step_b", "step_c"}[i], o.BatchStride)
		o.BatchStride = 1
		k.Bind("abc"[i:i+1], &o, i == 2, wide[i])
	}
	k.Param("below_a", g.aBand.below)
	k.Param("above_a", g.aBand.above)
	k.Param("below_b", g.bBand.below)
	k.Param("above_b", g.bBand.above)
	k.Param("below_c", g.cBand.below)
	k.Param("above_c", g.cBand.above)
	m, n, depth := g.shape()
	k.Param("m", m)
	k.Param("n", n)
	k.Param("k", depth)
	k.Param("splits", g.splits)
	k.Param("chunk", kernel.CeilDiv(kernel.CeilDiv(depth, g.splits), chunkGrain)*chunkGrain)
	k.Text("madd", g.madd)
	if g.table == nil {
		k.Scalar("alpha", g.c.Type, g.alpha)
		k.Scalar("beta", g.c.Type, g.beta)
		return
	}
	k.In("offsets", &g.table.Offsets)
	k.In("scalars", &g.table.Scalars)
	k.Param("swapped", kernel.Bit(g.swapped))
}

func writeJob(w *kernel.Writer, g *product) {
	w.Put(`fn madd(a: T, b: T, c: T) -> T { return $0; }

// A job is one range of the inner dimension, for a block of one product of the
// batch. Its a, b and c stand for that product in the operands' accessors.
struct Job { nth: u32, a: u32, b: u32, c: u32, row: u32, col: u32, begin: u32, end: u32, alpha: T, beta: T }

fn job_at(nth: u32, row: u32, col: u32, rows: u32, cols: u32) -> Job {
  let batch = nth / p.splits;
  let split = nth - batch * p.splits;
  var job = Job(nth, batch * p.step_a, batch * p.step_b, batch * p.step_c, row, col, 0u, 0u, T(), T());`, g.madd)
	if g.table == nil {
		w.Put("  job.alpha = alpha_value();\n  job.beta = beta_value();")
	} else {
		w.Put(`  job.a += bitcast<u32>(offsets_get(0u, batch, p.swapped));
  job.b += bitcast<u32>(offsets_get(0u, batch, 1u - p.swapped));
  job.c += bitcast<u32>(offsets_get(0u, batch, 2u));
  job.alpha = scalars_get(0u, batch, 0u);
  job.beta = scalars_get(0u, batch, 1u);`)
	}
	w.Put(`  // Outside its factors' bands, a block gains only zeros.
  job.begin = max(split * p.chunk, max(row - min(row, p.below_a), col - min(col, p.below_b)));
  let end = min(min(p.k, (split + 1u) * p.chunk), min(row + rows + p.above_a, col + cols + p.above_b));
  job.end = select(max(end, job.begin), job.begin, T_is_zero(job.alpha));
  if (p.splits > 1u) {
    job.c = nth * p.step_c;
    job.alpha = T_one();
    job.beta = T();
  }
  return job;
}

// Whether any of a job's block is stored in C.
fn wanted(job: Job, rows: u32, cols: u32) -> bool {
  return job.col < job.row + rows + p.above_c && job.row < job.col + cols + p.below_c;
}

fn inside(i: u32, j: u32) -> bool { return i < p.m && j < p.n && c_stored(i, j); }
`)
}

// writeMerge adds the functions that take one sum into C. A kernel calls
// with_old for all its sums before it puts any, so that the loads overlap.
func writeMerge(w *kernel.Writer, g *product) {
	w.Put(`fn with_old(job: Job, i: u32, j: u32, sum: T) -> T {
  var old = T();
  if (inside(i, j)) { old = c_load(c_index(job.c, i, j)); }`)
	if g.c.Storage != nil && g.c.Type.IsComplex() {
		w.Put("  if (p.c_mirror == $0u && i == j) { old = T_from_real(T_re(old)); }", int(driver.Hermitian))
	}
	w.Put(`  return T_fma(job.beta, old, sum);
}

fn put(job: Job, i: u32, j: u32, v: T) {
  if (i < p.m && j < p.n) { c_set(job.c, i, j, v); }
}
`)
}

// bindTiles declares the grid of tiles, and returns the count of workgroups.
func bindTiles(k *kernel.Kernel, g *product, t Tile) int {
	down, across := kernel.CeilDiv(g.c.Rows, t.Rows), kernel.CeilDiv(g.c.Cols, t.Cols)
	k.Constant("TILE_ROWS", t.Rows)
	k.Constant("TILE_COLS", t.Cols)
	for _, choice := range [...]int{t.Depth, t.PartRows, t.PartCols, t.Stages} {
		k.Variant(choice)
	}
	k.Param("general", kernel.Bit(g.c.Storage == nil))
	k.Param("down", down)
	k.Param("across", across)
	// Under a lower triangle the last tiles take longest, so they should start first.
	k.Param("backwards", kernel.Bit(g.aBand.above < g.aBand.below || g.bBand.above < g.bBand.below))
	return g.batch * g.splits * down * across
}

const tileJob = `// Tiles are taken in strips 8 high, column by column, so that those that run
// together share their factors in the cache.
fn tile_job(group: u32) -> Job {
  let tiles = p.down * p.across;
  let nth = group / tiles;
  let tile = select(group - nth * tiles, (nth + 1u) * tiles - 1u - group, p.backwards != 0u);
  let top = tile / (8u * p.across) * 8u;
  let height = min(p.down - top, 8u);
  let rest = tile - top * p.across;
  let column = rest / height;
  return job_at(nth, (top + rest - column * height) * TILE_ROWS, column * TILE_COLS, TILE_ROWS, TILE_COLS);
}

// Whether all of a tile is stored in C, and none of it on a special diagonal.
fn whole(job: Job) -> bool {
  let bottom = job.row + TILE_ROWS - 1u;
  let right = job.col + TILE_COLS - 1u;
  return inside(bottom, job.col) && inside(job.row, right) && (p.general != 0u || bottom < job.col || right < job.row);
}
`
