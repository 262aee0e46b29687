// Rounding to whole numbers, and the remainder.

// By the bits, which serves emulated float64 too, and keeps a negative subnormal
// value from being flushed to 0 first.
fn T_floor(x: T) -> T {
  let e = T_exponent(x);
  if (e >= i32(T_FRACTION_BITS) + 32 || T_is_zero(x)) { return x; }
  // A compiler may turn a choice between the values 0 and −1 into a negation, which gives −0.
  if (e < 0) { return T_flip(select(T(), T_one(), T_is_negative(x)), T_sign_bit(x)); }
  // The bits worth less than 1. Adding them to a negative x carries, unless it is whole.
  let fraction = u64_shr(vec2u(0xffffffffu, (1u << T_FRACTION_BITS) - 1u), u32(e));
  let words = u64_add(T_words(x), select(vec2u(), fraction, T_is_negative(x)));
  return T_from_words(words & ~fraction);
}

fn T_ceil(x: T) -> T { return T_flip(T_floor(T_flip(x, 0x80000000u)), 0x80000000u); }
fn T_trunc(x: T) -> T { return T_copysign(T_floor(T_abs(x)), x); }

fn T_round_even(x: T) -> T {
  let below = T_floor(T_abs(x));
  let rest = T_sub(T_abs(x), below);
  let up = T_lt(T_from(0.5), rest) | (T_eq(rest, T_from(0.5)) & (T_parity(below) == 1u));
  return T_copysign(select(below, T_add(below, T_one()), up), x);
}

// The remainder of |a| by |b|, for finite |a| ≥ |b| > 0. It is exact: a long division of
// the significands, a bit at a time.
fn T_remainder(a: T, b: T) -> T {
  // A subnormal value has the scale of the least normal one.
  let field_a = u32(max(T_exponent(a) + T_BIAS - 1, 0));
  let field_b = u32(max(T_exponent(b) + T_BIAS - 1, 0));
  var rest = T_words(T_abs(a)) - vec2u(0u, field_a << T_FRACTION_BITS);
  var divisor = T_words(T_abs(b)) - vec2u(0u, field_b << T_FRACTION_BITS);
  let lift = u64_clz(divisor) - (31u - T_FRACTION_BITS);
  divisor = u64_shl(divisor, lift);
  for (var n = field_b; n <= field_a + lift; n++) {
    rest = u64_shl(select(u64_sub(rest, divisor), rest, u64_lt(rest, divisor)), 1u);
  }
  rest = u64_shr(rest, lift + 1u);
  let shift = select(min(u64_clz(rest) - (31u - T_FRACTION_BITS), field_b), field_b, u64_is_zero(rest));
  return T_from_words(u64_shl(rest, shift & 63u) + vec2u(0u, (field_b - shift) << T_FRACTION_BITS));
}

fn T_mod(a: T, b: T) -> T {
  if (!T_is_finite(a) | T_is_nan(b) | T_is_zero(b)) { return T_nan(); }
  var rest = T_abs(a);
  if (!T_before(rest, T_abs(b))) { rest = T_remainder(a, b); }
  if ((T_is_negative(a) != T_is_negative(b)) & !T_is_zero(rest)) {
    // Scaled up, a subnormal rest cannot be flushed to 0.
    let lift = select(64, 0, T_reaches(b, 0));
    rest = T_ldexp(T_sub(T_ldexp(T_abs(b), lift), T_ldexp(rest, lift)), -lift);
  }
  return T_copysign(rest, b);
}
