// The last step of the emulated float64 product (ozaki.go). Each invocation finishes one
// element of C: it puts the exact integer together from its residues in the planes of sums,
// and rounds it. If the scaling may have lost too many digits, or a line holds NaN or Inf,
// it sums the element in plain emulated arithmetic instead.

$include "ozaki.inc.wgsl"

// With M the product of the moduli mᵢ, row i has: mᵢ; the inverse of M/mᵢ modulo mᵢ;
// a multiple of mᵢ that makes any sum positive; and 2¹⁶ modulo mᵢ.
const INVERSES = array<vec4u, MODULI>(
${inverses}
);

// Row i is M/mᵢ, and the last is −M, in 128 bits.
const WEIGHTS = array<vec4u, ${MODULI + 1}>(
${weights}
);

// The Chinese remainder theorem: the integer is Σ tᵢ·M/mᵢ − q·M, where tᵢ is the residue times
// the inverse of M/mᵢ, and q is Σ tᵢ/mᵢ rounded. It is summed modulo 2¹²⁸, in digits of 16 bits.
fn integer(row: u32, col: u32) -> vec4u {
  var even = vec4u();
  var odd = vec4u();
  var wraps = 0.5;
  for (var plane = 0u; plane <= MODULI; plane++) {
    var t = u32(wraps); // q, for the last turn
    if (plane < MODULI) {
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
  let apeak = apeaks_get(SINGLE, i, 0u);
  let bpeak = bpeaks_get(SINGLE, j, 0u);
  let scale = R_unpack(apeak).e + R_unpack(bpeak).e + 2 - 2 * i32(p.bits);
  var trusted = R_is_finite(apeak) && R_is_finite(bpeak);
  var sum = T();
  for (var n = 0u; n < PARTS; n++) {
    // Scaling loses at most terms·2^bits; the leading bits are worth 2^(2·bits − 14).
    let bound = u32(sums_get(LEADING_PLANE, row, col * PARTS + n));
    trusted = trusted && (bound >= (1u << (70u - p.bits)) || R_is_zero(apeak) || R_is_zero(bpeak));
    var words = integer(row, col * PARTS + n);
    let negative = words.w >= 0x80000000u;
    if (negative) { words = vec4u(u64_neg(words.xy), u64_sub(u64_neg(words.zw), vec2u(u32(!u64_is_zero(words.xy)), 0u))); }
    let part = R_round(negative, wide_from_u128(words, scale));
    $if T.complex
    sum = T_make(T_im(sum), part); // After both turns, the first part is the real one.
    $else
    sum = part;
    $end
  }
  if (!trusted) { sum = T(); }

  // The plain sum, which a trusted element skips. Alpha and beta take two more
  // turns of the same loop, so that the long multiply-add is inlined only once.
  let turns = p.terms + 1u + u32(!T_is_zero(beta_value()));
  for (var k = select(0u, p.terms, trusted); k < turns; k++) {
    var x = alpha_value();
    var y = sum;
    if (k < p.terms) {
      x = a_get(SINGLE, i, k);
      y = b_get(SINGLE, j, k);
    } else if (k == p.terms) {
      sum = T();
    } else {
      x = beta_value();
      y = c_get(SINGLE, i, j);
    }
    sum = T_fma(x, y, sum);
  }
  c_set(SINGLE, i, j, sum);
}
