// float64 in integer arithmetic. A value is its IEEE bits in a vec2u, low word
// first. Every operation here is correctly rounded, subnormals included; fma is a
// product and then a sum.

fn T_bits(x: T) -> vec2u { return x; }
fn T_from_bits(bits: vec2u) -> T { return bits; }
fn T_one() -> T { return vec2u(0u, 0x3ff00000u); }

fn T_add(a: T, b: T) -> T {
  let swap = u64_lt(T_abs(a), T_abs(b));
  let large = select(a, b, swap);
  let small = select(b, a, swap);
  let opposed = T_is_negative(a ^ b);
  let x = T_unpack(large);
  let y = T_unpack(small);
  let aligned = u64_shr_sticky(y.sig, u32(min(x.e - y.e + 1, 63)));
  let sum = u64_add(u64_shr(x.sig, 1u), select(aligned, u64_neg(aligned), opposed));
  let negative = T_is_negative(large) && !(opposed && u64_is_zero(sum));
  let special = select(large, T_nan(), opposed && !T_is_finite(small));
  return select(special, T_round(negative, wide_normal(sum, x.e + 1)), T_is_finite(large));
}

fn T_sub(a: T, b: T) -> T { return T_add(a, T_neg(b)); }

fn T_mul(a: T, b: T) -> T {
  let invalid = T_unordered(a, b) || T_is_zero(a) || T_is_zero(b);
  let special = select(T_copysign(T_inf(), a ^ b), T_nan(), invalid);
  let product = T_round(T_is_negative(a ^ b), wide_mul(T_unpack(a), T_unpack(b)));
  return select(special, product, T_is_finite(a) && T_is_finite(b));
}

// Rounds a root or quotient of 55 bits that is within 1 of the truth, given a
// remainder that has the sign of what it lacks.
fn T_settle(negative: bool, estimate: vec2u, rest: vec2u, e: i32) -> T {
  let truncated = u64_sub(estimate, vec2u(rest.y >> 31u, 0u));
  return T_round(negative, Wide(u64_shl(truncated, 9u) | vec2u(u32(!u64_is_zero(rest)), 0u), e));
}

// Long division in digits of 18 bits, which float32 estimates to within 1. The
// remainder is exact, and may be negative, so the next digit makes up for that.
fn T_div(a: T, b: T) -> T {
  if (T_unordered(a, b) || T_both_zero(a, b) || (T_is_inf(a) && T_is_inf(b))) { return T_nan(); }
  if (T_is_inf(a) || T_is_zero(b)) { return T_copysign(T_inf(), a ^ b); }
  if (T_is_zero(a) || T_is_inf(b)) { return T_copysign(T(), a ^ b); }
  let x = T_unpack(a);
  let y = T_unpack(b);
  let less = u32(u64_lt(x.sig, y.sig));
  let divisor = u64_shr(y.sig, 11u);
  let inverse = 0x1p18 / i64_estimate(divisor);
  var rest = u64_shr(x.sig, 11u - less);
  var quotient = vec2u();
  for (var n = 0u; n < 3u; n++) {
    let digit = i64_from(i32(round(i64_estimate(rest) * inverse)));
    quotient = u64_add(u64_shl(quotient, 18u), digit);
    rest = u64_sub(u64_shl(rest, 18u), u64_mul(digit, divisor));
  }
  return T_settle(T_is_negative(a ^ b), quotient, rest, x.e - y.e - i32(less));
}

// As division does, from a first root of 27 bits that digits of 10 and 18 extend.
fn T_sqrt(a: T) -> T {
  if (T_is_negative(a) && !T_is_zero(a)) { return T_nan(); }
  if (T_is_zero(a) || !T_is_finite(a)) { return a; }
  let x = T_unpack(a);
  let square = u64_shr(x.sig, 11u - u32(x.e & 1));
  var root = vec2u(u32(sqrt(i64_estimate(square))), 0u);
  var rest = u64_sub(square, mul_wide(root.x, root.x));
  for (var bits = 10u; bits <= 18u; bits += 8u) {
    let digit = i64_from(i32(round(i64_estimate(rest) * f32(1u << (bits - 1u)) / i64_estimate(root))));
    let before = u64_shl(root, bits);
    root = u64_add(before, digit);
    rest = u64_sub(u64_shl(rest, 2u * bits), u64_mul(digit, u64_add(before, root)));
  }
  return T_settle(false, root, rest, x.e >> 1u);
}
