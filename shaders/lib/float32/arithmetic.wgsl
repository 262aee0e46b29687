// WGSL promises division and the square root only to a few ulp, so that 343/7
// may miss 49. An exact remainder rounds them correctly. It is taken in integers,
// since compilers simplify x − (x/y)·y to 0.

fn T_significand(x: T) -> u32 { return (T_bits(x) & 0x7fffffu) | 0x800000u; }
fn T_is_normal(x: T) -> bool { return T_magnitude(x) - 0x800000u < 0x7f000000u; }

fn T_div(a: T, b: T) -> T {
  let divisor = T_significand(b);
  let less = u32(T_significand(a) < divisor);
  let field = T_exponent(a) - T_exponent(b) - i32(less) + T_BIAS;
  if (!T_is_normal(a) || !T_is_normal(b) || field <= 0 || field > 2 * T_BIAS) {
    // Nothing at all is promised for a divisor above 2¹²⁶.
    let scale = select(1.0, 0.25, T_exponent(b) >= 125);
    return T_fence(a * scale) / T_fence(b * scale);
  }
  let dividend = T_significand(a) << less;
  let inverse = 1.0 / f32(divisor);
  var quotient = u32(f32(dividend) * 0x1p23 * inverse);
  quotient += u32(i32(round(f32(i32((dividend << 23u) - quotient * divisor)) * inverse)));
  let twice_rest = i32((dividend << 24u) - 2u * quotient * divisor);
  quotient = quotient + u32(twice_rest > i32(divisor)) - u32(twice_rest < -i32(divisor));
  return T_from_bits(((u32(field - 1) << 23u) + quotient) | ((T_bits(a) ^ T_bits(b)) & 0x80000000u));
}

fn T_sqrt(x: T) -> T {
  if (T_is_zero(x)) { return x; }
  if (T_is_negative(x)) { return T_nan(); }
  if (!T_is_normal(x)) { return select(x, sqrt(x), T_is_finite(x)); }
  let square = T_significand(x) << u32(T_exponent(x) & 1);
  let estimate = sqrt(f32(square) * 0x1p23);
  var root = u32(estimate);
  root += u32(i32(round(f32(i32((square << 23u) - root * root)) / (estimate + estimate))));
  let rest = i32((square << 23u) - root * root);
  root = root + u32(rest > i32(root)) - u32(rest <= -i32(root));
  return T_from_bits((u32((T_exponent(x) >> 1u) + T_BIAS - 1) << 23u) + root);
}
