// Classifying, comparing and scaling real values, all by their bits.

// The high word without its sign, and with its last bit set if the low word is not 0.
fn T_magnitude(x: T) -> u32 {
  let words = T_words(x);
  return (words.y & 0x7fffffffu) | u32(words.x != 0u);
}

fn T_is_nan(x: T) -> bool { return T_magnitude(x) > T_INFINITY; }
fn T_is_inf(x: T) -> bool { return T_magnitude(x) == T_INFINITY; }
fn T_is_finite(x: T) -> bool { return T_magnitude(x) < T_INFINITY; }
fn T_is_zero(x: T) -> bool { return T_magnitude(x) == 0u; }
fn T_is_negative(x: T) -> bool { return T_words(x).y >= 0x80000000u; }

// These pass through a function, since WGSL refuses them as constants.
fn T_inf() -> T { return T_from_words(vec2u(0u, T_INFINITY)); }
fn T_nan() -> T { return T_from_words(vec2u(0u, T_INFINITY | (T_INFINITY >> 1u))); }

// Flips the sign if mask is the sign bit, and does nothing if it is 0.
fn T_flip(x: T, mask: u32) -> T { return T_from_words(T_words(x) ^ vec2u(0u, mask)); }
fn T_sign_bit(x: T) -> u32 { return T_words(x).y & 0x80000000u; }
fn T_neg(x: T) -> T { return T_flip(x, 0x80000000u); }
fn T_abs(x: T) -> T { return T_flip(x, T_sign_bit(x)); }
fn T_copysign(x: T, s: T) -> T { return T_flip(x, (T_words(x).y ^ T_words(s).y) & 0x80000000u); }
fn T_sign(x: T) -> T { return select(T_copysign(T_one(), x), x, T_is_zero(x) | T_is_nan(x)); }

// A 64-bit key that sorts as the value does, with −0 before +0, and the way back.
fn T_key(x: T) -> vec2u { return T_words(x) ^ T_key_mask(T_is_negative(x)); }
fn T_from_key(key: vec2u) -> T { return T_from_words(key ^ T_key_mask(key.y < 0x80000000u)); }

fn T_key_mask(negative: bool) -> vec2u {
  // float32 has no low word.
  return select(vec2u(0u, 0x80000000u), vec2u(select(0xffffffffu, 0u, T_BIAS == 127), 0xffffffffu), negative);
}

fn T_unordered(a: T, b: T) -> bool { return max(T_magnitude(a), T_magnitude(b)) > T_INFINITY; }
fn T_both_zero(a: T, b: T) -> bool { return (T_magnitude(a) | T_magnitude(b)) == 0u; }
fn T_before(a: T, b: T) -> bool { return u64_lt(T_key(a), T_key(b)); }

fn T_eq(a: T, b: T) -> bool { return T_both_zero(a, b) | (all(T_words(a) == T_words(b)) & !T_is_nan(a)); }
fn T_lt(a: T, b: T) -> bool { return T_before(a, b) & !T_unordered(a, b) & !T_both_zero(a, b); }
fn T_le(a: T, b: T) -> bool { return !T_unordered(a, b) & (!T_before(b, a) | T_both_zero(a, b)); }
fn T_min(a: T, b: T) -> T { return select(b, a, T_is_nan(a) | (!T_is_nan(b) & T_before(a, b))); }
fn T_max(a: T, b: T) -> T { return select(b, a, T_is_nan(a) | (!T_is_nan(b) & T_before(b, a))); }

// ⌊log₂|x|⌋ for a normal x; −BIAS for a subnormal one or 0, and BIAS + 1 if not finite.
fn T_exponent(x: T) -> i32 { return i32(T_magnitude(x) >> T_FRACTION_BITS) - T_BIAS; }

// See driver.Normalizer.
fn T_normalizer(x: T) -> T {
  let exponent = select(clamp(T_exponent(x), 1 - T_BIAS, T_BIAS - 1), 0, T_is_zero(x) | !T_is_finite(x));
  return T_from_words(vec2u(0u, u32(T_BIAS - exponent) << T_FRACTION_BITS));
}

// x·2ⁿ, rounded to nearest even if the result is subnormal.
fn T_ldexp(x: T, n: i32) -> T {
  if (T_is_zero(x) || !T_is_finite(x)) { return x; }
  let unit = 1u << T_FRACTION_BITS;
  var significand = T_words(T_abs(x));
  var field = i32(significand.y >> T_FRACTION_BITS);
  if (field == 0) {
    let shift = u64_clz(significand) - (31u - T_FRACTION_BITS);
    significand = u64_shl(significand, shift);
    field = 1 - i32(shift);
  }
  significand.y = (significand.y & (unit - 1u)) | unit;
  field += clamp(n, -4096, 4096);
  if (field > 2 * T_BIAS) { return T_copysign(T_inf(), x); }
  if (field > 0) { return T_copysign(T_from_words(significand + vec2u(0u, u32(field - 1) * unit)), x); }

  let unused = select(0u, 32u, T_BIAS == 127);
  let drop = min(u32(1 - field) + unused, 63u);
  let tie = u64_sub(u64_shl(vec2u(1u, 0u), drop - 1u), vec2u(~u64_shr(significand, drop).x & 1u, 0u));
  return T_copysign(T_from_words(u64_shl(u64_shr(u64_add(significand, tie), drop), unused)), x);
}
