// One tile of a product in half or double precision. Each warp multiplies its part
// 16×8 at a time, and reads its next fragments while it does.

INLINE void fetch_stage(local uchar *stage, Panel a, Panel b, int k, int depth, uint thread) {
  fetch_panel(stage, a, ROWS, A_ALONG_K, k, depth, thread);
  fetch_panel(stage + ROWS * DEPTH * SIZE, b, COLS, B_ALONG_K, k, depth, thread);
  commit_copies();
}

// element locates (row + fixed_row, k + fixed_k) in a slice. The fixed parts share
// no bits with the others, and most of them end up as an instruction's immediate.
INLINE int element(int extent, bool along_k, int row, int k, int fixed_row, int fixed_k) {
  const int line_bytes = (along_k ? DEPTH : extent) * SIZE, fixed_at = (along_k ? fixed_k : fixed_row) * SIZE;
  int line = along_k ? row : k, at = (along_k ? k : row) * SIZE;
  return line * line_bytes + (at ^ swizzle(line, line_bytes) ^ (fixed_at & 127)) +
         ((along_k ? fixed_row : fixed_k) * line_bytes + (fixed_at & ~127));
}

// read_fragments reads count rows from first on, MMA_DEPTH deep, in the order
// in which mma takes them for A or for B.
INLINE void read_fragments(Fragment *f, local const uchar *slice, int extent, bool along_k, bool is_a,
                           int first, int count, int k, int lane) {
#pragma unroll
  for (int i = 0; i < count; i += 16) {
#if SIZE == 2
    int low = lane & 8, high = lane >> 1 & 8;
    int row = first + (is_a ? low : high) + (along_k ? lane & 7 : 0);
    int deep = (is_a ? high : low) + (along_k ? 0 : lane & 7);
    load_matrices(f + i / 16 * WORDS, slice + element(extent, along_k, row, deep, i, k), !along_k);
#else
    f[i / 8] = *(local const double *)(slice + element(extent, along_k, first + (lane >> 2), lane & 3, i, k));
    f[i / 8 + 1] = *(local const double *)(slice + element(extent, along_k, first + (lane >> 2), lane & 3, i + 8, k));
#endif
  }
}

typedef struct {
  Fragment a[WARP_ROWS / 16 * WORDS], b[WARP_COLS / 16 * WORDS];
} Fragments;

INLINE void read_stage(Fragments *f, local const uchar *stage, int k, uint thread) {
  read_fragments(f->a, stage, ROWS, A_ALONG_K, true, warp_row(thread), WARP_ROWS, k, thread & 31);
  read_fragments(f->b, stage + ROWS * DEPTH * SIZE, COLS, B_ALONG_K, false, warp_col(thread), WARP_COLS, k, thread & 31);
}

INLINE void multiply(Sum *sums, local uchar *ring, Panel a, Panel b, int depth, uint thread) {
#pragma unroll
  for (int n = 0; n < SUMS; n++) sums[n] = 0;
#pragma unroll
  for (int s = 0; s < STAGES; s++) fetch_stage(ring + s * STAGE_BYTES, a, b, s * DEPTH, depth, thread);
  WAIT_FOR_COPIES(STAGES - 1);
  barrier(CLK_LOCAL_MEM_FENCE);

  Fragments now, next;
  int stage = 0;
  read_stage(&next, ring, 0, thread);
#pragma unroll 1
  for (int k = 0; k < depth; k += DEPTH) {
#pragma unroll
    for (int ahead = MMA_DEPTH; ahead <= DEPTH; ahead += MMA_DEPTH) {
      now = next;
      int spent = stage;
      if (ahead == DEPTH) {
        WAIT_FOR_COPIES(STAGES - 2);
        barrier(CLK_LOCAL_MEM_FENCE);
        stage = stage == (STAGES - 1) * STAGE_BYTES ? 0 : stage + STAGE_BYTES;
      }
      read_stage(&next, ring + stage, ahead % DEPTH, thread);
      // Every warp has the last of the spent stage in its registers by now.
      if (ahead == DEPTH) fetch_stage(ring + spent, a, b, k + STAGES * DEPTH, depth, thread);
#pragma unroll
      for (int n = 0; n < SUMS; n += 4) {
        mma(sums + n, now.a + n / (WARP_COLS / 2) * WORDS, now.b + n % (WARP_COLS / 2) / 4 * (WORDS / 2));
      }
    }
  }
  WAIT_FOR_COPIES(0);
}
