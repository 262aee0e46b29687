// The functions that follow from exp, expm1, log, log1p, atan and sqrt, by
// formulas that neither cancel nor overflow early. Each calls a long function
// in one place only, since compilers copy it to every call.

fn T_half(x: T) -> T { return T_mul(x, T_from(0.5)); }

// Whether |x| ≥ 2ⁿ, or x is NaN.
fn T_reaches(x: T, n: i32) -> bool { return T_exponent(x) >= n; }

fn T_hypot(a: T, b: T) -> T {
  if (T_is_inf(a) || T_is_inf(b)) { return T_inf(); }
  let e = max(T_exponent(a), T_exponent(b));
  return T_ldexp(T_sqrt(T_add(T_abs2(T_ldexp(a, -e)), T_abs2(T_ldexp(b, -e)))), e);
}

fn T_atan2(y: T, x: T) -> T {
  if (T_unordered(x, y)) { return T_nan(); }
  var ratio = T_abs(T_div(y, x));
  if (T_is_zero(y)) { ratio = T(); }
  if (T_is_inf(x) && T_is_inf(y)) { ratio = T_one(); }
  let angle = T_atan(ratio);
  return T_copysign(select(angle, T_sub(T_pi(), angle), T_is_negative(x)), y);
}

// √(1 − x²)
fn T_cosine_of_sine(x: T) -> T { return T_sqrt(T_mul(T_fence(T_sub(T_one(), x)), T_fence(T_add(T_one(), x)))); }
fn T_asin(x: T) -> T { return T_atan2(x, T_cosine_of_sine(x)); }
fn T_acos(x: T) -> T { return T_atan2(T_cosine_of_sine(x), x); }

// From 64 on, these two are eᵃ/2, which is finite a little beyond where eᵃ is: they
// square its root.
fn T_sinh(x: T) -> T {
  let large = T_reaches(x, 6);
  let e = T_expm1(T_ldexp(T_abs(x), -i32(large)));
  let whole = T_add(e, T_one());
  let size = T_mul(T_ldexp(select(T_add(e, T_div(e, whole)), whole, large), -1), select(T_one(), whole, large));
  return select(x, T_copysign(size, x), T_reaches(x, -27));
}

fn T_cosh(x: T) -> T {
  let large = T_reaches(x, 6);
  let e = T_exp(T_ldexp(T_abs(x), -i32(large)));
  return T_mul(T_ldexp(select(T_add(e, T_div(T_one(), e)), e, large), -1), select(T_one(), e, large));
}

fn T_tanh(x: T) -> T {
  if (!T_reaches(x, -27) || T_is_nan(x)) { return x; }
  if (T_reaches(x, 5)) { return T_copysign(T_one(), x); }
  let e = T_expm1(T_abs(T_add(x, x)));
  return T_copysign(T_div(e, T_add(e, T_from(2.0))), x);
}

// From 2²⁷ on, these two are ln 2 + ln a.
fn T_asinh(x: T) -> T {
  let a = T_abs(x);
  let large = T_reaches(x, 27);
  let square = T_mul(a, a);
  let excess = T_div(square, T_add(T_one(), T_sqrt(T_add(T_one(), square))));
  let size = T_add(T_log1p(T_add(a, select(excess, T_neg(T_one()), large))), select(T(), T_ln2(), large));
  return select(x, T_copysign(size, x), T_reaches(x, -27));
}

fn T_acosh(x: T) -> T {
  let large = T_reaches(x, 27);
  let t = T_fence(T_sub(x, T_one()));
  let root = T_sqrt(T_mul(t, T_add(x, T_one())));
  let size = T_add(T_log1p(T_add(t, select(root, T(), large))), select(T(), T_ln2(), large));
  return select(T_nan(), size, T_le(T_one(), x));
}

fn T_atanh(x: T) -> T {
  if (!T_reaches(x, -27)) { return x; }
  let a = T_abs(x);
  if (!T_le(a, T_one())) { return T_nan(); }
  return T_copysign(T_half(T_log1p(T_div(T_add(a, a), T_sub(T_one(), a)))), x);
}

fn T_sigmoid(x: T) -> T {
  let e = T_exp(T_neg(T_abs(x)));
  return T_div(select(T_one(), e, T_is_negative(x)), T_add(T_one(), e));
}

// The logarithm to a base in which that of 2 is high + low, and that of e is scale.
// With x = m·2ⁿ and m near 1, n·high is exact and the rest small. So a power of
// the base gives a whole number.
fn T_log_to_base(x: T, high: f32, low: T, scale: T) -> T {
  let lift = select(64, 0, T_reaches(x, 0)); // clear of the subnormal values
  let n = T_exponent(T_mul(T_ldexp(x, lift), T_from(0.7071))) + 1 - lift;
  let part = T_fence(T_log(T_ldexp(x, -n)));
  let rest = T_fence(T_fma(part, scale, T_mul(T_from(f32(n)), low)));
  return select(part, T_add(T_from(f32(n) * high), rest), T_is_finite(part));
}

fn T_log2(x: T) -> T { return T_log_to_base(x, 1.0, T(), T_log2e()); }
fn T_log10(x: T) -> T { return T_log_to_base(x, 1233.0 / 4096.0, T_log10_2_low(), T_log10e()); }

// 0 if y is no integer, 1 if it is odd, and 2 if it is even or infinite.
fn T_parity(y: T) -> u32 {
  let e = T_exponent(y);
  if (e < 0) { return select(0u, 2u, T_is_zero(y)); }
  if (e > i32(T_FRACTION_BITS) + 32) { return 2u; }
  // The bit worth 1 moves to the top. For e = 0 it is the last of the odd bias.
  let rest = u64_shl(T_words(y), 31u - T_FRACTION_BITS + u32(e));
  if (((rest.y << 1u) | rest.x) != 0u) { return 0u; }
  return 2u - (rest.y >> 31u);
}

// C's pow, around pow_positive, which takes a finite x > 0 and a finite y ≠ 0.
fn T_pow(x: T, y: T) -> T {
  if (T_is_zero(y) || T_eq(x, T_one())) { return T_one(); }
  if (T_unordered(x, y)) { return T_nan(); }
  if (T_eq(y, T_from(2.0))) { return T_mul(x, x); }
  let a = T_abs(x);
  let parity = T_parity(y);
  var result = T_one();
  if (T_is_zero(x) || T_is_inf(x) || T_is_inf(y)) {
    if (T_ne(a, T_one())) { result = select(T(), T_inf(), T_lt(a, T_one()) == T_is_negative(y)); }
  } else if (T_is_negative(x) && parity == 0u) {
    return T_nan();
  } else {
    result = T_pow_positive(a, y);
  }
  return select(result, T_copysign(result, x), parity == 1u);
}
