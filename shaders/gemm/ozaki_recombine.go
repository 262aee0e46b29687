package gemm

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// recombine finishes the block of C at (i, j), an element to each invocation.
func (p *Planner) recombine(z *ozaki, i, j int, sums *driver.Operand) {
	rows, cols, plain := sums.Rows, sums.Cols/z.parts, *sums
	plain.Storage = nil
	k := p.NamedKernel("ozaki_recombine", z.c.Type)
	k.In("a", &z.a)
	k.In("b", &z.b)
	k.Out("c", &z.c)
	k.In("sums", &plain)
	k.In("apeaks", &z.peaks[0])
	k.In("bpeaks", &z.peaks[1])
	k.Scalar("alpha", z.c.Type, z.alpha)
	k.Scalar("beta", z.c.Type, z.beta)
	k.Constant("PARTS", z.parts)
	k.Param("top", i)
	k.Param("left", j)
	k.Param("count", rows*cols)
	k.Param("cols", cols)
	k.Param("depth", z.a.Cols)
	k.Param("bits", z.bits)
	// The host cannot know how many elements take the plain sum, so it plans for all.
	k.WorstCase = true
	k.LaunchText(kernel.CeilDiv(rows*cols, p.Lanes()), p.Lanes(), 2*float64(rows*cols)*float64(z.a.Cols), func(w *kernel.Writer) {
		writeRemainderTables(w)
		w.Put(recombineText, len(moduli), [...]string{"part", "T_make(T_im(sum), part)"}[z.parts-1])
	})
}

// With M the product of the moduli, the integer is Σ tᵢ·M/mᵢ − q·M, where tᵢ is
// the residue times the inverse of M/mᵢ, and q is Σ tᵢ/mᵢ rounded. It is summed
// modulo 2¹²⁸, in digits of 16 bits.
const recombineText = `fn integer(row: u32, col: u32) -> vec4u {
  var even = vec4u();
  var odd = vec4u();
  var wraps = 0.5;
  for (var plane = 0u; plane <= $0u; plane++) {
    var t = u32(wraps);
    if (plane < $0u) {
      let modulus = INVERSES[plane];
      let sum = u32(sums_get(plane, row, col)) + modulus.z;
      t = (((sum >> 16u) * modulus.w + (sum & 0xffffu)) * modulus.y) % modulus.x;
      wraps += f32(t) / f32(modulus.x);
    }
    even += (WEIGHTS[plane] & vec4u(0xffffu)) * t;
    odd += (WEIGHTS[plane] >> vec4u(16u)) * t;
  }
  var words = vec4u();
  var carry = 0u;
  for (var n = 0u; n < 4u; n++) {
    let lower = even.x + carry;
    let upper = odd.x + (lower >> 16u);
    words = vec4u(words.yzw, (lower & 0xffffu) | (upper << 16u));
    carry = upper >> 16u;
    even = even.yzwx;
    odd = odd.yzwx;
  }
  return words;
}

fn run(group: u32, lane: u32) {
  let id = group * LANES + lane;
  let row = id / p.cols;
  let col = id - row * p.cols;
  let i = p.top + row;
  let j = p.left + col;
  if (id >= p.count || !c_stored(i, j)) { return; }
  let apeak = apeaks_get(0u, i, 0u);
  let bpeak = bpeaks_get(0u, j, 0u);
  let scale = R_unpack(apeak).e + R_unpack(bpeak).e + 2 - 2 * i32(p.bits);
  var trusted = R_is_finite(apeak) && R_is_finite(bpeak);
  var sum = T();
  for (var n = 0u; n < PARTS; n++) {
    // Scaling loses at most depth·2^bits; the leading bits are worth 2^(2·bits − 14).
    let bound = u32(sums_get($0u, row, col * PARTS + n));
    trusted = trusted && (bound >= (1u << (70u - p.bits)) || R_is_zero(apeak) || R_is_zero(bpeak));
    var words = integer(row, col * PARTS + n);
    let negative = words.w >= 0x80000000u;
    if (negative) { words = vec4u(u64_neg(words.xy), u64_sub(u64_neg(words.zw), vec2u(u32(!u64_is_zero(words.xy)), 0u))); }
    let part = R_round(negative, wide_from_u128(words, scale));
    sum = $1;
  }
  if (!trusted) { sum = T(); }
  // The scalars take two more turns, so that the long multiply-add is inlined once.
  let turns = p.depth + 1u + u32(!T_is_zero(beta_value()));
  for (var k = select(0u, p.depth, trusted); k < turns; k++) {
    var x = alpha_value();
    var y = sum;
    if (k < p.depth) {
      x = a_get(0u, i, k);
      y = b_get(0u, j, k);
    } else if (k == p.depth) {
      sum = T();
    } else {
      x = beta_value();
      y = c_get(0u, i, j);
    }
    sum = T_fma(x, y, sum);
  }
  c_set(0u, i, j, sum);
}`

func writeRemainderTables(w *kernel.Writer) {
	writeTable(w, "INVERSES", len(moduli), func(i int) [4]int64 {
		m, others := moduli[i], int64(1)
		for j, other := range moduli {
			if j != i {
				others = others * other % m
			}
		}
		inverse := int64(1)
		for inverse*others%m != 1 {
			inverse++
		}
		// The third number is a multiple of m that makes any sum positive.
		return [4]int64{m, inverse, (1<<30/m + 1) * m, 1 << 16 % m}
	})
	// Row i is M/mᵢ, and the last is −M.
	writeTable(w, "WEIGHTS", planes, func(i int) [4]int64 {
		weight := [4]int64{1}
		if i == len(moduli) {
			weight = [4]int64{1<<32 - 1, 1<<32 - 1, 1<<32 - 1, 1<<32 - 1}
		}
		for j, m := range moduli {
			for n, carry := 0, int64(0); n < len(weight) && j != i; n++ {
				carry += weight[n] * m
				weight[n], carry = carry%(1<<32), carry>>32
			}
		}
		return weight
	})
}
