package shaders

import (
	_ "embed"

	"github.com/tilemat/tilemat/internal/driver"
)

// Products on NVIDIA's tensor cores, which only inline PTX in OpenCL C reaches.
// tensor/product.cl computes a tile's sums, and the rest is as in any product.
var (
	//go:embed tensor/ptx.cl
	tensorInstructions string
	//go:embed tensor/product.cl
	tensorProduct string
)

// tensorGain is roughly how much faster tensor cores are than plain arithmetic.
func tensorGain(t driver.DType) float64 {
	if t == driver.Float16 {
		return 8
	}
	return 2
}

func (t Tile) fitsTensor(info *driver.Info, typ driver.DType) bool {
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

func (p *Planner) launchTensor(g *product, t Tile) {
	c := &g.c
	pairs := g.table == nil && c.Storage == nil && c.ColStride == 1 && (c.Offset|c.RowStride|c.BatchStride|c.Cols)%2 == 0
	copyBytes, aAlongK, bAlongK := min(tensorCopy(g, &g.a), tensorCopy(g, &g.b)), flag(alongK(&g.a)), flag(alongK(&g.b))
	k := p.kernel("gemm_tensor", c.Type)
	k.variant(copyBytes<<3 | aAlongK<<2 | bAlongK<<1 | flag(pairs))
	k.bindProduct(g, [3]bool{})
	k.launch(k.bindTiles(g, t), t.invocations(), g.ops()/tensorGain(g.a.Type), func(w *writer) {
		w.put(`opencl {
#define SIZE $0
#define COPY $1
#define A_ALONG_K $2
#define B_ALONG_K $3
#define ROWS $4
#define COLS $5
#define DEPTH $6
#define WARP_ROWS $7
#define WARP_COLS $8
#define STAGES $9
`, g.a.Type.Size(), copyBytes, aAlongK, bAlongK, t.Rows, t.Cols, t.Depth, t.PartRows, t.PartCols, t.Stages)
		w.WriteString(tensorInstructions + "\n" + tensorProduct + "}\n\n")
		writeJob(w, g)
		w.put(tileJob)
		writePairMerge(w, g, pairs)
		w.put(tensorRun, t.Stages*t.Depth*(t.Rows+t.Cols)*g.a.Type.Size()/16, t.PartRows*t.PartCols/warp)
	})
}

// writePairMerge is writeMerge for the two neighbouring sums that mma leaves in a lane.
func writePairMerge(w *writer, g *product, aligned bool) {
	if !aligned {
		writeMerge(w, g)
		w.put(`fn pair_with_old(job: Job, i: u32, j: u32, sum: vec2<T>) -> vec2<T> {
  return vec2<T>(with_old(job, i, j, sum.x), with_old(job, i, j + 1u, sum.y));
}

fn put_pair(job: Job, i: u32, j: u32, v: vec2<T>) {
  put(job, i, j, v.x);
  put(job, i, j + 1u, v.y);
}
`)
		return
	}
	load, store := "old = *(global const $0 *)(c_data + at);", "*(global $0 *)(c_data + at) = v;"
	if g.c.Type == driver.Float16 {
		load, store = "old = unpack_halves(*(global const uint *)(c_data + at));", "*(global uint *)(c_data + at) = pack_halves(v);"
	}
	pair := [...]string{"float2", "double2"}[flag(g.c.Type == driver.Float64)]
	w.put(`fn pair_with_old(job: Job, i: u32, j: u32, sum: vec2<T>) -> vec2<T> {
  let at = select(0u, c_index(job.c, i, j), inside(i, j));
  var old = vec2<T>();
  opencl { $0 }
  return sum + job.beta * old;
}

fn put_pair(job: Job, i: u32, j: u32, v: vec2<T>) {
  let at = c_index(job.c, i, j);
  if (inside(i, j)) {
    opencl { $1 }
  }
}
`, expand(load, pair), expand(store, pair))
}

const tensorRun = `var<workgroup> slices: array<vec4u, $0>;

fn sum_at(job: Job, lane: u32, n: u32) -> vec2u {
  var at = vec2u(job.row, job.col);
  opencl { at += (uint2)(sum_row(lane, n), sum_col(lane, n)); }
  return at;
}

fn run(group: u32, lane: u32) {
  let job = tile_job(group);
  if (!wanted(job, TILE_ROWS, TILE_COLS)) { return; }
  // Copies start on a boundary. All that lies between it and a band is zeros.
  let begin = select(job.begin & ~7u, job.end, job.begin == job.end);
  let start = vec2u(a_index(job.a, job.row, begin), b_index(job.b, job.col, begin));
  var sums: array<T, $1>;
  opencl {
    const Panel a = {(global const uchar *)(a_data + start.x), (long)(int)(A_ALONG_K ? p->a_row : p->a_col) * SIZE, p->m - job.row};
    const Panel b = {(global const uchar *)(b_data + start.y), (long)(int)(B_ALONG_K ? p->b_row : p->b_col) * SIZE, p->n - job.col};
    multiply(sums, (local uchar *)slices, a, b, job.end - begin, lane);
  }
  #pragma unroll
  for (var n = 0u; n < $1u; n++) { sums[n] *= job.alpha; }
  if (!T_is_zero(job.beta)) {
    #pragma unroll
    for (var n = 0u; n < $1u; n += 2u) {
      let at = sum_at(job, lane, n);
      let merged = pair_with_old(job, at.x, at.y, vec2<T>(sums[n], sums[n + 1u]));
      sums[n] = merged.x;
      sums[n + 1u] = merged.y;
    }
  }
  #pragma unroll
  for (var n = 0u; n < $1u; n += 2u) {
    let at = sum_at(job, lane, n);
    put_pair(job, at.x, at.y, vec2<T>(sums[n], sums[n + 1u]));
  }
}`
