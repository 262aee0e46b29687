// What warps.cl and warpgroups.cl share. Each computes one tile of a product on tensor cores.
//
// Slices of A and B, DEPTH deep, are copied asynchronously into a ring of STAGES
// buffers, in the orientation that they have in memory. Each warp holds the sums
// of a WARP_ROWS×WARP_COLS part of the tile.

#if SIZE == 2
typedef uint Fragment;
typedef float Sum;
typedef float2 Pair;
#define MMA_DEPTH 16
#define WORDS 4  // of a lane's share of 16×MMA_DEPTH elements
#define GRAIN 16 // bytes of one line that are read together
#else
typedef double Fragment;
typedef double Sum;
typedef double2 Pair;
#define MMA_DEPTH 4
#define WORDS 2
#define GRAIN 32
#endif

#define THREADS (ROWS / WARP_ROWS * (COLS / WARP_COLS) * 32)
#define STAGE_BYTES ((ROWS + COLS) * DEPTH * SIZE)

// swizzle returns what to XOR into the offsets within a line, so that the lines
// that are read together fall in different banks. Padding would not fit.
INLINE int swizzle(int line, int line_bytes) {
  return line_bytes >= 128 ? (line & (128 / GRAIN - 1)) * GRAIN
                           : (line * line_bytes / 128 & (line_bytes / GRAIN - 1)) * GRAIN;
}

// fetch starts to copy a slice whose lines are stride bytes apart. Only
// lines_left × width_left elements exist; the rest become zeros.
INLINE void fetch(local uchar *slice, global const uchar *from, long stride, int lines, int width,
                  int lines_left, int width_left, uint thread) {
  const int line_bytes = width * SIZE, per_line = line_bytes / COPY, together = THREADS / per_line;
  int line = thread / per_line, at = thread % per_line * COPY;
  int size = clamp(min(width_left, width) * SIZE - at, 0, COPY);
  from += line * stride + at;
#pragma unroll
  for (int i = 0; i < lines; i += together) {
    if (together <= lines || line < lines) {
      int mask = swizzle(line, line_bytes) ^ swizzle(i, line_bytes);
      copy_async(slice + (line + i) * line_bytes + (at ^ mask), from + i * stride, line + i < lines_left ? size : 0);
    }
  }
}

// A Panel is the part of A, or of B transposed, that one tile needs.
typedef struct {
  global const uchar *start;
  long stride; // in bytes
  int extent;  // the count of its rows, which may pass the tile's
} Panel;

INLINE void fetch_panel(local uchar *slice, Panel p, int extent, bool along_k, int k, int depth, uint thread) {
  if (along_k) {
    fetch(slice, p.start + (long)k * SIZE, p.stride, extent, DEPTH, p.extent, depth - k, thread);
  } else {
    fetch(slice, p.start + k * p.stride, p.stride, DEPTH, extent, depth - k, p.extent, thread);
  }
}

INLINE int warp_row(uint thread) { return thread / 32 / (COLS / WARP_COLS) * WARP_ROWS; }
INLINE int warp_col(uint thread) { return thread / 32 % (COLS / WARP_COLS) * WARP_COLS; }

#define SUMS (WARP_ROWS * WARP_COLS / 32)

// sum_row and sum_col give the place in the tile of a thread's nth sum.
INLINE int sum_row(uint thread, int n) { return warp_row(thread) + (thread >> 2 & 7) + (n / (WARP_COLS / 2) * 16 + (n & 2) * 4); }
INLINE int sum_col(uint thread, int n) { return warp_col(thread) + (thread & 3) * 2 + (n % (WARP_COLS / 2) / 4 * 8 + (n & 1)); }
