// The first step of the emulated float64 product (ozaki.go). It scales each line, a row of
// A or a column of B, to integers of p.bits bits, and stores their residues as signed bytes.
// dst is a batch of planes: one for each modulus, and a last one with the leading 7 bits.
// Each invocation takes four neighbouring values of a line, and makes one word in every plane.

$include "ozaki.inc.wgsl"

// For each modulus m: m, and then 2¹⁶, 2³² and 2⁴⁸ modulo m.
const POWERS = array<vec4u, MODULI>(
${powers}
);

// Value k of a line. Each column of a complex B makes two lines: (re, −im) and (im, re).
fn part(line: u32, k: u32) -> R {
  if (k / PARTS >= p.terms) { return R(); }
  let v = src_get(SINGLE, p.first + (line >> p.doubled), k / PARTS);
  let imaginary = k % PARTS != (line & p.doubled);
  return R_flip(select(T_re(v), T_im(v), imaginary), (p.doubled & k & ~line) << 31u);
}

fn run(group: u32, lane: u32) {
  let id = group * LANES + lane;
  let word = id / p.lines;
  let line = id - word * p.lines;
  if (word >= p.words) { return; }
  let top = R_unpack(peaks_get(SINGLE, p.first + (line >> p.doubled), 0u)).e;

  // The magnitudes of the four integers, as low and high words, and their signs.
  var low = vec4u();
  var high = vec4u();
  var negative = vec4u();
  var leading = 0u;
  for (var n = 0u; n < 4u; n++) {
    let v = part(line, 4u * word + n);
    let x = R_unpack(v);
    let drop = u32(top - x.e) + 63u - p.bits;
    let size = select(u64_shr(u64_add(u64_shr(x.sig, drop & 63u), vec2u(1u, 0u)), 1u), vec2u(), drop > 63u);
    low = vec4u(low.yzw, size.x);
    high = vec4u(high.yzw, size.y);
    negative = vec4u(negative.yzw, u32(R_is_negative(v)));
    leading |= min(size.y >> (p.bits - 39u), 127u) << (8u * n);
  }
  dst_set(LEADING_PLANE, line, word, i32(leading));

  // A residue comes from the four digits of 16 bits, and is then moved into the range of a signed byte.
  let mask = vec4u(0xffffu);
  let shift = vec4u(16u);
  for (var plane = 0u; plane < MODULI; plane++) {
    let powers = POWERS[plane];
    let m = vec4u(powers.x);
    var r = ((low & mask) + (low >> shift) * powers.y + (high & mask) * powers.z + (high >> shift) * powers.w) % m;
    r = select(r, m - r, negative != vec4u());
    r = select(r, r - m, r > vec4u(127u)) & vec4u(0xffu);
    dst_set(plane, line, word, i32(r.x | (r.y << 8u) | (r.z << 16u) | (r.w << 24u)));
  }
}
