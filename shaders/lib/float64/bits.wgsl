// float64 by its bits, whether the device or softfloat/ computes with it.

fn T_words(x: T) -> vec2u { return T_bits(x); }
fn T_from_words(words: vec2u) -> T { return T_from_bits(words); }
// These describe the high word.
const T_FRACTION_BITS = 20u;
const T_INFINITY = 0x7ff00000u;
const T_BIAS = 1023;

fn T_pi() -> T { return T_from_bits(vec2u(0x54442d18u, 0x400921fbu)); }
fn T_ln2() -> T { return T_from_bits(vec2u(0xfefa39efu, 0x3fe62e42u)); }
fn T_log2e() -> T { return T_from_bits(vec2u(0x652b82feu, 0x3ff71547u)); }
fn T_log10e() -> T { return T_from_bits(vec2u(0x1526e50eu, 0x3fdbcb7bu)); }
// log₁₀2 − 1233/4096
fn T_log10_2_low() -> T { return T_from_bits(vec2u(0x79fef312u, 0x3ed3509fu)); }

fn T_uniform(words: vec2u) -> T { return T_round(false, wide_normal(vec2u(words.y & 0xfffff800u, words.x), -1)); }

// Cutting to float32 with a sticky last bit keeps the second rounding from
// seeing a tie where there was none.
fn T_round_half(x: T) -> f32 {
  let bits = T_bits(x);
  let sticky = u32((bits.x & 0x1fffffffu) != 0u) << 29u;
  return f32_round_half(T_to_f32(T_from_bits(vec2u((bits.x & 0xe0000000u) | sticky, bits.y))));
}
