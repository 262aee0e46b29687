// The tiled product on NVIDIA's tensor cores, which only inline PTX in OpenCL C reaches.
// A workgroup computes a tile of C, as in gemm.wgsl, but a part of the tile belongs to a
// warp, whose 32 lanes share its sums. The files in tensor/ compute those; this file
// finds the tile, and takes the sums into C.

opencl {
#define SIZE ${a.size}
#define COPY ${copy_bytes}
#define A_ALONG_K ${a.along_k ? 1 : 0}
#define B_ALONG_K ${b.along_k ? 1 : 0}
#define ROWS ${TILE_ROWS}
#define COLS ${TILE_COLS}
#define DEPTH ${DEPTH}
#define WARP_ROWS ${WARP_ROWS}
#define WARP_COLS ${WARP_COLS}
#define STAGES ${STAGES}

$include "tensor/ptx.cl"

$include "tensor/tile.cl"

$if warpgroups
$include "tensor/warpgroups.cl"
$else
$include "tensor/warps.cl"
$end
}

$include "job.inc.wgsl"
$include "tile_job.inc.wgsl"
$include "result.inc.wgsl"

// A lane's sums come in pairs, which are neighbours in a row of C.
// With aligned_pairs, the two are loaded and stored at once.
fn load_pair(job: Job, place: vec2u) -> vec2<T> {
  let at = c_index(job.c, place.x, place.y);
  var v = vec2<T>();
  $if !aligned_pairs
  v = vec2<T>(c_load(at), c_load(c_index(job.c, place.x, place.y + 1u)));
  $else if c.half
  opencl { v = unpack_halves(*(global const uint *)(c_data + at)); }
  $else
  opencl { v = *(global const Pair *)(c_data + at); }
  $end
  return v;
}

fn store_pair(job: Job, place: vec2u, v: vec2<T>) {
  let at = c_index(job.c, place.x, place.y);
  $if aligned_pairs && c.half
  opencl { *(global uint *)(c_data + at) = pack_halves(v); }
  $else if aligned_pairs
  opencl { *(global Pair *)(c_data + at) = v; }
  $else if c.half
  let next = c_index(job.c, place.x, place.y + 1u);
  opencl {
    const uint bits = pack_halves(v);
    c_data[at] = bits;
    c_data[next] = bits >> 16;
  }
  $else
  c_store(at, v.x);
  c_store(c_index(job.c, place.x, place.y + 1u), v.y);
  $end
}

// Warpgroups align the slices to 1024 bytes.
var<workgroup> slices: array<vec4u, ${(STAGES * DEPTH * (TILE_ROWS + TILE_COLS) * a.size + (warpgroups ? 1024 : 0)) / 16}>;

// The row and column in C of a lane's nth sum.
fn sum_at(job: Job, lane: u32, n: u32) -> vec2u {
  var at = vec2u(job.row, job.col);
  opencl { at += (uint2)(sum_row(lane, n), sum_col(lane, n)); }
  return at;
}

$let SUMS = WARP_ROWS * WARP_COLS / 32 // in each lane
$let together = min(SUMS, LOADS_TOGETHER)

fn run(group: u32, lane: u32) {
  let job = tile_job(group);
  if (!is_wanted(job, TILE_ROWS, TILE_COLS)) { return; }
  let start = vec2u(a_index(job.a, job.row, job.begin), b_index(job.b, job.col, job.begin));
  var sums: array<T, ${SUMS}>;
  opencl {
    const Panel a = {(global const uchar *)(a_data + start.x), (long)(int)(A_ALONG_K ? p->a_row : p->a_col) * SIZE, p->m - job.row};
    const Panel b = {(global const uchar *)(b_data + start.y), (long)(int)(B_ALONG_K ? p->b_row : p->b_col) * SIZE, p->n - job.col};
    multiply(sums, (local uchar *)slices, a, b, job.end - job.begin, lane);
  }
  #pragma unroll
  for (var n = 0u; n < ${SUMS}u; n++) { sums[n] *= job.alpha; }

  $if staged_store
  // The rows of C are halves that are not aligned. Stored from the lanes that hold
  // them, they would fill only parts of memory sectors, so they pass through
  // workgroup memory, in rows padded by 8 to spread the banks.
  if (is_interior(job) && T_is_zero(job.beta)) {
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
  }
  $end

  // As in gemm.wgsl, a tile that lies wholly in C takes straight code, which loads old values in groups.
  if (is_interior(job)) {
    #pragma unroll
    for (var first = 0u; first < ${SUMS}u; first += ${together}u) {
      if (!T_is_zero(job.beta)) {
        #pragma unroll
        for (var n = first; n < first + ${together}u; n += 2u) {
          let old = load_pair(job, sum_at(job, lane, n));
          sums[n] = fma(job.beta, old.x, sums[n]);
          sums[n + 1u] = fma(job.beta, old.y, sums[n + 1u]);
        }
      }
      #pragma unroll
      for (var n = first; n < first + ${together}u; n += 2u) { store_pair(job, sum_at(job, lane, n), vec2<T>(sums[n], sums[n + 1u])); }
    }
    return;
  }

  // Any other takes a rolled loop with guards. It indexes a copy, so that sums itself stays in registers.
  var spilled: array<T, ${SUMS}>;
  #pragma unroll
  for (var n = 0u; n < ${SUMS}u; n++) { spilled[n] = sums[n]; }
  #pragma unroll 1
  for (var first = 0u; first < ${SUMS}u; first += 8u) {
    #pragma unroll
    for (var n = 0u; n < 8u; n++) { sums[n] = spilled[first + n]; }
    if (!T_is_zero(job.beta)) {
      #pragma unroll
      for (var n = 0u; n < 8u; n++) {
        let at = sum_at(job, lane, first + n);
        sums[n] = plus_beta_c(job, at.x, at.y, sums[n]);
      }
    }
    #pragma unroll
    for (var n = 0u; n < 8u; n++) {
      let at = sum_at(job, lane, first + n);
      store_c(job, at.x, at.y, sums[n]);
    }
  }
}
