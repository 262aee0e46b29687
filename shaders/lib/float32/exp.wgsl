// Exponentials and logarithms in float32.

// eʳ − 1 for |r| ≤ ln(2)/2, by its Taylor series.
fn T_expm1_near_zero(r: T) -> T {
  let tail = 1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0 + r * (1.0 / 5040.0)));
  return r + r * r * (0.5 + r * (1.0 / 6.0 + r * tail));
}

// x − n·ln 2 for |x| < 128, subtracted in 31 fractional bits, where it wraps harmlessly.
fn T_minus_ln2_times(x: T, n: i32) -> T {
  let fixed = (u32(i32(x * 0x1p24)) << 7u) - u32(n) * 0x58b90bfcu;
  return select(f32(i32(fixed)) * 0x1p-31, x, n == 0);
}

fn T_exp(x: T) -> T {
  let bounded = clamp(x, -100.0, 100.0);
  let n = i32(round(bounded * 1.4426950408889634));
  let bits = T_bits(1.0 + T_expm1_near_zero(T_minus_ln2_times(bounded, n)));
  let field = i32(bits >> 23u) + n;
  let scaled = select(select(bits + (u32(n) << 23u), 0u, field <= 0), T_INFINITY, field >= 255);
  return select(T_from_bits(scaled), x, T_is_nan(x));
}

// eˣ − 1 for |x| ≤ 64.
fn T_expm1_moderate(x: T) -> T {
  let n = i32(round(x * 1.4426950408889634));
  let power = T_from_bits(u32(n + T_BIAS) << 23u);
  let near = T_expm1_near_zero(T_minus_ln2_times(x, n));
  return select(fma(power, near, power - 1.0), near, n == 0);
}

fn T_expm1(x: T) -> T {
  if (T_reaches(x, 6)) { return T_exp(x) - 1.0; }
  return select(x, T_expm1_moderate(x), T_reaches(x, -27));
}

// Networks lean on these two, so they go without branches and exact division.
fn T_tanh(x: T) -> T {
  let e = T_expm1_moderate(2.0 * min(abs(x), 10.0));
  let size = select(min(e / (e + 2.0), 1.0), 1.0, abs(x) > 9.1);
  return select(T_copysign(size, x), x, !T_reaches(x, -27) || T_is_nan(x));
}

fn T_sigmoid(x: T) -> T {
  let e = T_exp(-abs(x));
  return select(select(1.0, e, T_is_negative(x)) / (1.0 + e), x, T_is_nan(x));
}

// eˣ for x ≤ 0 within 3 + 2|x| ulp, which is about what rounding x itself costs.
fn T_exp_of_difference(x: T) -> T { return select(select(exp(x), 0.0, x < -104.0), x, T_is_nan(x)); }

// ln(1 + f) for 1 + f between √½ and √2, as 2·atanh(s) with s = f/(2 + f).
fn T_log1p_near_zero(f: T) -> T {
  let s = f / (2.0 + f);
  let z = s * s;
  let series = z * (2.0 / 3.0 + z * (2.0 / 5.0 + z * (2.0 / 7.0 + z * (2.0 / 9.0))));
  return f - s * (f - series);
}

// A positive finite x as m·2ᵉ, with m between √½ and √2.
struct T_Split { m: T, e: i32 }

fn T_split(x: T) -> T_Split {
  let shift = u32(max(i32(countLeadingZeros(T_bits(x))) - 8, 0));
  let bits = T_bits(x) << shift;
  let e = i32(bits - 0x3f3504f3u) >> 23u;
  return T_Split(T_from_bits(bits - (u32(e) << 23u)), e - i32(shift));
}

fn T_log(x: T) -> T {
  if (T_is_zero(x)) { return T_neg(T_inf()); }
  if (T_is_negative(x)) { return T_nan(); }
  if (!T_is_finite(x)) { return x; }
  let split = T_split(x);
  return fma(f32(split.e), T_ln2(), T_log1p_near_zero(T_fence(split.m - 1.0)));
}

fn T_log1p(x: T) -> T {
  if (T_is_finite(x) && x > -0.29 && x < 0.41) { return T_log1p_near_zero(x); }
  return T_log(1.0 + x);
}

// log₂ of a positive finite x, as a signed 64-bit integer with 55 fractional bits.
fn T_log2_fixed(x: T) -> vec2u {
  let split = T_split(x);
  let f = i32((split.m - 1.0) * 0x1p24);
  let size = u32(abs(f));
  // ln(1 + f)/f = 1 − f/2 + f²/3 − …, with 31 fractional bits.
  var ratio = 0u;
  for (var k = 25u; k > 0u; k--) {
    let term = mul_high(ratio, size << 8u);
    ratio = 0x80000000u / k + select(0u - term, term, f < 0);
  }
  let fraction = mul_wide(size, ratio + mul_high(ratio, 0x71547653u)); // log₂e − 1
  return u64_add(vec2u(0u, u32(split.e) << 23u), select(fraction, u64_neg(fraction), f < 0));
}

// 2^(y·log₂x). The product needs 8 more bits than float32 has, so all is in integers.
fn T_pow_positive(x: T, y: T) -> T {
  let logarithm = T_log2_fixed(x);
  let below_one = logarithm.y >= 0x80000000u;
  let size = select(logarithm, u64_neg(logarithm), below_one);
  if (u64_is_zero(size)) { return 1.0; }
  let zeros = u64_clz(size);
  let product = mul_wide(u64_shl(size, zeros).y, T_significand(y));
  let drop = 14 + i32(zeros) - T_exponent(y);
  let shrinks = below_one != T_is_negative(y);
  if (drop < 4) { return select(T_inf(), 0.0, shrinks); }
  let magnitude = u64_shr(product, u32(min(drop, 63)));
  let power = select(magnitude, u64_neg(magnitude), shrinks); // y whole, x fraction

  let r = mul_high(power.x, 0xb17217f8u); // ln 2
  var sum = 0x80000000u;
  for (var k = 11u; k > 0u; k--) { sum = 0x80000000u + mul_high(sum, r) / k; }
  return T_ldexp(f32(((sum >> 7u) + 1u) >> 1u), i32(power.y) - 23);
}
