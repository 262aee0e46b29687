// Conversions of the emulated float64.

fn T_from(x: f32) -> T {
  let bits = f32_bits(x);
  let field = (bits >> 23u) & 0xffu;
  let significand = (bits & 0x7fffffu) | (u32(field != 0u) << 23u);
  let zeros = countLeadingZeros(significand);
  let top = significand << (zeros & 31u);
  let exponent = select(max(field, 1u) + 903u - zeros, 2046u, field == 255u);
  let magnitude = select(vec2u(top << 21u, (top >> 11u) + (exponent << 20u)), vec2u(), significand == 0u);
  return T_flip(magnitude, bits & 0x80000000u);
}

fn T_from_i32(x: i32) -> T { return T_round(x < 0, wide_normal(vec2u(u32(i32_abs(x)), 0u), 63)); }

fn T_to_f32(x: T) -> f32 {
  let a = T_unpack(x);
  let field = a.e + f32_BIAS;
  let sig = u64_shr_sticky(a.sig, u32(clamp(34 - field, 33, 63))).x;
  var bits = ((sig + 0x3fu + ((sig >> 7u) & 1u)) >> 7u) + (u32(max(field - 1, 0)) << 23u);
  bits = select(select(bits, f32_INFINITY, field > 2 * f32_BIAS), 0x7fc00000u, T_is_nan(x));
  return f32_from_bits(bits | (x.y & 0x80000000u));
}

fn T_to_i32(x: T) -> i32 {
  let e = T_exponent(x);
  if (e < 0 || T_is_nan(x)) { return 0; }
  if (e >= 31) { return bitcast<i32>(0x7fffffffu + u32(T_is_negative(x))); }
  let size = i32(T_unpack(x).sig.y >> u32(31 - e));
  return select(size, -size, T_is_negative(x));
}
