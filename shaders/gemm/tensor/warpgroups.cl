// One tile of a half-precision product on Hopper, whose wgmma instruction has four warps
// multiply 64 rows by all the tile's columns, straight from workgroup memory, while they go on.
//
// The slices are in the layout that wgmma reads: lines of 128 bytes,
// swizzled in groups of 8. A slice whose lines do not run along k is cut into blocks of 64 rows.

#define BLOCK_BYTES (64 * DEPTH * SIZE)
#define GROUP_BYTES 1024 // of 8 lines, to which the ring is aligned

INLINE void fetch_blocks(local uchar *slice, Panel p, int extent, bool along_k, int k, int depth, uint thread) {
#pragma unroll
  for (int row = 0; row < extent; row += 64) {
    const Panel block = {p.start + row * (along_k ? p.stride : SIZE), p.stride, p.extent - row};
    fetch_panel(slice + row / 64 * BLOCK_BYTES, block, 64, along_k, k, depth, thread);
  }
}

INLINE void fetch_slices(local uchar *ring, Panel a, Panel b, int step, int depth, uint thread) {
  local uchar *stage = ring + step % STAGES * STAGE_BYTES;
  fetch_blocks(stage, a, ROWS, A_ALONG_K, step * DEPTH, depth, thread);
  fetch_blocks(stage + ROWS * DEPTH * SIZE, b, COLS, B_ALONG_K, step * DEPTH, depth, thread);
  commit_copies();
}

// descriptor tells wgmma of a slice from k on: its address, the distances between its
// blocks and between its groups of lines, all in units of 16 bytes, and its swizzle.
INLINE ulong descriptor(local const uchar *slice, bool along_k, int k) {
  const uint address = (uint)(size_t)slice + k * (along_k ? SIZE : 128);
  return (address & 0x3ffff) / 16 | (ulong)(BLOCK_BYTES / 16) << 16 | (ulong)(GROUP_BYTES / 16) << 32 | 1ul << 62;
}

INLINE void wgmma(float *c, ulong a, ulong b) {
  __asm__ volatile("wgmma.mma_async.sync.aligned.m64n${TILE_COLS}k16.f32.f16.f16 {%0"
$for n in 1..TILE_COLS / 2
                   ", %${n}"
$end
                   "}, %${TILE_COLS / 2}, %${TILE_COLS / 2 + 1}, 1, 1, 1, ${a.along_k ? 0 : 1}, ${b.along_k ? 0 : 1};"
                   : "+f"(c[0])
$for n in 1..TILE_COLS / 2
                   , "+f"(c[${n}])
$end
                   : "l"(a), "l"(b) : "memory");
}

INLINE void multiply(Sum *sums, local uchar *memory, Panel a, Panel b, int depth, uint thread) {
  // OpenCL has no option for this target, but PTX lets a program change its own.
  __asm__ volatile(".target sm_90a\n");
  local uchar *ring = memory + (-(uint)(size_t)memory & (GROUP_BYTES - 1));
#pragma unroll
  for (int n = 0; n < SUMS; n++) sums[n] = 0;
  // Two stages are being multiplied, and the others fetched.
#pragma unroll
  for (int step = 0; step < STAGES - 2; step++) fetch_slices(ring, a, b, step, depth, thread);
#pragma unroll 1
  for (int step = 0; step * DEPTH < depth; step++) {
    WAIT_FOR_COPIES(STAGES - 3);
    __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory");
    barrier(CLK_LOCAL_MEM_FENCE);
    local const uchar *stage = ring + step % STAGES * STAGE_BYTES;
    __asm__ volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (int k = 0; k < DEPTH; k += MMA_DEPTH) {
      wgmma(sums, descriptor(stage + thread / 128 * BLOCK_BYTES, A_ALONG_K, k), descriptor(stage + ROWS * DEPTH * SIZE, B_ALONG_K, k));
    }
    __asm__ volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
    fetch_slices(ring, a, b, step + STAGES - 2, depth, thread);
    __asm__ volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
  }
  __asm__ volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
  // The compiler must not use a sum before that wait.
#pragma unroll
  for (int n = 0; n < SUMS; n++) __asm__ volatile("" : "+f"(sums[n]) :: "memory");
  WAIT_FOR_COPIES(0);
}
