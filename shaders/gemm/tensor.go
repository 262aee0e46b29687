package gemm

import (
	_ "embed"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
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
	return 2.5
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
	pairs := g.table == nil && c.ColStride == 1 && (c.Offset|c.RowStride|c.BatchStride)%2 == 0 &&
		(c.Storage == nil || c.Storage.RowTri == 0 && c.Storage.ColTri == 0)
	copyBytes, aAlongK, bAlongK := min(tensorCopy(g, &g.a), tensorCopy(g, &g.b)), kernel.Bit(alongK(&g.a)), kernel.Bit(alongK(&g.b))
	staged := !pairs && c.Type == driver.Float16 && c.Storage == nil &&
		t.Rows*(t.Cols+8) <= t.Stages*t.Depth*(t.Rows+t.Cols)
	k := p.NamedKernel("gemm_tensor", c.Type)
	k.Variant(copyBytes<<4 | kernel.Bit(staged)<<3 | aAlongK<<2 | bAlongK<<1 | kernel.Bit(pairs))
	bindProduct(k, g, [3]bool{})
	k.LaunchText(bindTiles(k, g, t), t.invocations(), g.ops()/tensorGain(g.a.Type), func(w *kernel.Writer) {
		w.Put(`opencl {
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
		w.Put(tileJob)
		writeMerge(w, g)
		writePairs(w, c.Type, pairs)
		sums := t.PartRows * t.PartCols / warp
		w.Put(tensorRun, t.Stages*t.Depth*(t.Rows+t.Cols)*g.a.Type.Size()/16, sums, min(sums, loadsTogether), [...]string{"", stagedStore}[kernel.Bit(staged)])
	})
}

// writePairs adds the functions that access two neighbours in C, as mma leaves
// them in a lane: at once, if they are aligned.
func writePairs(w *kernel.Writer, t driver.DType, aligned bool) {
	load := "v = vec2<T>(c_load(at), c_load(c_index(job.c, place.x, place.y + 1u)));"
	store := "c_store(at, v.x);\n  c_store(c_index(job.c, place.x, place.y + 1u), v.y);"
	if aligned {
		load, store = "opencl { v = *(global const Pair *)(c_data + at); }", "opencl { *(global Pair *)(c_data + at) = v; }"
	}
	if aligned && t == driver.Float16 {
		load = "opencl { v = unpack_halves(*(global const uint *)(c_data + at)); }"
		store = "opencl { *(global uint *)(c_data + at) = pack_halves(v); }"
	}
	if !aligned && t == driver.Float16 {
		store = `let next = c_index(job.c, place.x, place.y + 1u);
  opencl {
    const uint bits = pack_halves(v);
    c_data[at] = bits;
    c_data[next] = bits >> 16;
  }`
	}
	w.Put(`fn old_pair(job: Job, place: vec2u) -> vec2<T> {
  let at = c_index(job.c, place.x, place.y);
  var v = vec2<T>();
  $0
  return v;
}

fn put_pair(job: Job, place: vec2u, v: vec2<T>) {
  let at = c_index(job.c, place.x, place.y);
  $1
}
`, load, store)
}

// stagedStore takes a tile of halves to rows of C that are not aligned. Stored
// from the lanes that hold them, they would fill only parts of memory sectors,
// so they pass through workgroup memory, in rows padded by 8 to spread the banks.
const stagedStore = `
  if (whole(job) && T_is_zero(job.beta)) {
    let corner = c_index(job.c, job.row, job.col);
    opencl {
      barrier(CLK_LOCAL_MEM_FENCE);
      #pragma unroll
      for (int n = 0; n < SUMS; n += 2) {
        ((local uint *)slices)[(sum_row(lane, n) * (COLS + 8) + sum_col(lane, n)) / 2] = pack_halves((float2)(sums[n], sums[n + 1]));
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      #pragma unroll 16
      for (uint n = 0; n < SUMS; n++) {
        const uint i = (n * THREADS + lane % THREADS) / COLS, j = (n * THREADS + lane) % COLS;
        c_data[corner + i * p->c_row + j * p->c_col] = ((local const ushort *)slices)[i * (COLS + 8) + j];
      }
    }
    return;
  }`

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
  for (var n = 0u; n < $1u; n++) { sums[n] *= job.alpha; }$3
  // As in the plain kernel, old values are loaded in groups, and a tile that
  // needs guards takes a rolled loop.
  if (whole(job)) {
    #pragma unroll
    for (var first = 0u; first < $1u; first += $2u) {
      if (!T_is_zero(job.beta)) {
        #pragma unroll
        for (var n = first; n < first + $2u; n += 2u) {
          let old = old_pair(job, sum_at(job, lane, n));
          sums[n] += job.beta * old.x;
          sums[n + 1u] += job.beta * old.y;
        }
      }
      #pragma unroll
      for (var n = first; n < first + $2u; n += 2u) { put_pair(job, sum_at(job, lane, n), vec2<T>(sums[n], sums[n + 1u])); }
    }
    return;
  }
  var spilled: array<T, $1>;
  #pragma unroll
  for (var n = 0u; n < $1u; n++) { spilled[n] = sums[n]; }
  #pragma unroll 1
  for (var first = 0u; first < $1u; first += 8u) {
    #pragma unroll
    for (var n = 0u; n < 8u; n++) { sums[n] = spilled[first + n]; }
    if (!T_is_zero(job.beta)) {
      #pragma unroll
      for (var n = 0u; n < 8u; n++) {
        let at = sum_at(job, lane, first + n);
        sums[n] = with_old(job, at.x, at.y, sums[n]);
      }
    }
    #pragma unroll
    for (var n = 0u; n < 8u; n++) {
      let at = sum_at(job, lane, first + n);
      put(job, at.x, at.y, sums[n]);
    }
  }
}`
