// float32 by its bits.

fn T_bits(x: T) -> u32 { return bitcast<u32>(x); }
fn T_from_bits(bits: u32) -> T { return bitcast<f32>(bits); }

// As a float64 does, in the words of a u64, so that real/ serves both.
fn T_words(x: T) -> vec2u { return vec2u(0u, bitcast<u32>(x)); }
fn T_from_words(words: vec2u) -> T { return bitcast<f32>(words.y); }
const T_FRACTION_BITS = 23u;
const T_INFINITY = 0x7f800000u;
const T_BIAS = 127;

fn T_pi() -> T { return 3.141592653589793; }
fn T_ln2() -> T { return 0.6931471805599453; }
fn T_log2e() -> T { return 1.4426950408889634; }
fn T_log10e() -> T { return 0.4342944819032518; }
// log₁₀2 − 1233/4096
fn T_log10_2_low() -> T { return 4.605039e-6; }
fn T_uniform(words: vec2u) -> T { return f32(words.x >> 8u) * 0x1p-24; }
fn T_round_half(x: T) -> f32 { return half_decode(half_encode(x)); }

// Rounds to nearest even, which WGSL's conversion does not promise.
fn T_from_integer(negative: bool, magnitude: u32) -> T {
  let zeros = countLeadingZeros(magnitude);
  let top = magnitude << (zeros & 31u);
  let up = (top & 0xffu) + ((top >> 8u) & 1u) > 0x80u;
  let bits = ((157u - zeros) << 23u) + (top >> 8u) + u32(up);
  return T_from_bits(select(bits, 0u, magnitude == 0u) | (u32(negative) << 31u));
}

// WGSL's conversion stops at the largest float32 below 2³¹.
fn T_to_i32(x: T) -> i32 {
  if (T_is_nan(x)) { return 0; }
  if (T_exponent(x) >= 31) { return bitcast<i32>(0x7fffffffu + u32(T_is_negative(x))); }
  return i32(x);
}
