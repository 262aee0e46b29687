// NVIDIA's instructions, which its OpenCL compiler takes as inline PTX.

#define INLINE static inline __attribute__((always_inline))

// copy_async starts to copy COPY bytes, of which all past size are zeros.
INLINE void copy_async(local uchar *to, global const uchar *from, int size) {
#if COPY == 16
  __asm__ volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;"
                   :: "r"((uint)(size_t)to), "l"((ulong)from), "r"(size) : "memory");
#else
  __asm__ volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], 8, %2;"
                   :: "r"((uint)(size_t)to), "l"((ulong)from), "r"(size) : "memory");
#endif
}

INLINE void commit_copies(void) { __asm__ volatile("cp.async.commit_group;" ::: "memory"); }

#define WAIT_FOR_COPIES(pending) __asm__ volatile("cp.async.wait_group %0;" :: "n"(pending) : "memory")

#if SIZE == 2
INLINE uint pack_halves(float2 v) {
  uint bits;
  __asm__("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(bits) : "f"(v.y), "f"(v.x));
  return bits;
}

INLINE float2 unpack_halves(uint bits) {
  float x, y;
  __asm__("{.reg .b16 x, y; mov.b32 {x, y}, %2; cvt.f32.f16 %0, x; cvt.f32.f16 %1, y;}" : "=f"(x), "=f"(y) : "r"(bits));
  return (float2)(x, y);
}

// load_matrices reads four 8×8 matrices; each lane points at one of their rows.
INLINE void load_matrices(uint *r, local const uchar *row, bool transpose) {
  if (transpose) {
    __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]) : "r"((uint)(size_t)row) : "memory");
  } else {
    __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]) : "r"((uint)(size_t)row) : "memory");
  }
}

INLINE void mma(float *c, const uint *a, const uint *b) {
  __asm__ volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                   : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
                   : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}
#else
INLINE void mma(double *c, const double *a, const double *b) {
  __asm__ volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                   : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3]) : "d"(a[0]), "d"(a[1]), "d"(b[0]));
}
#endif
