// Logarithms and powers in 64-bit integers, summed from their series. A native
// float64 uses them too, as OpenCL promises its pow only to 16 ulp.

struct Signed { negative: bool, size: Wide }

// 1 ± z/3 + z²/5 ± … for a fraction z, which is atanh(s)/s or atan(s)/s at z = s².
fn odd_series(z: vec2u, alternating: bool, terms: u32) -> Wide {
  var sum = vec2u();
  for (var k = terms; k > 0u; k--) {
    let rest = u64_mul_wide(sum, z).zw;
    sum = u64_add(u64_div_short(vec2u(0u, 0x80000000u), 2u * k - 1u), select(rest, u64_neg(rest), alternating));
  }
  return wide_normal(sum, 0);
}

// n!·(1/n! ± z/(n + step)! + z²/(n + 2·step)! ± …) for a fraction z and a step of
// 1 or 2, if that is below 2: the series of exp, expm1, sin and cos.
fn factorial_series(z: vec2u, alternating: bool, n: u32, step: u32) -> Wide {
  var sum = vec2u();
  for (var k = n + 20u; k > n; k -= step) {
    let rest = u64_div_short(u64_mul_wide(sum, z).zw, k * select(1u, k - 1u, step == 2u));
    sum = u64_add(vec2u(0u, 0x80000000u), select(rest, u64_neg(rest), alternating));
  }
  return wide_normal(sum, 0);
}

fn wide_ln2() -> Wide { return Wide(vec2u(0xd1cf79acu, 0xb17217f7u), -1); }
fn wide_log2e() -> Wide { return Wide(vec2u(0x5c17f0bcu, 0xb8aa3b29u), 0); }

// log₂x, as e + 2·log₂e·atanh((m − 1)/(m + 1)) with m between √½ and √2.
fn wide_log2(x: Wide) -> Signed {
  let below_one = x.sig.y > 0xb504f333u;
  let e = x.e + i32(below_one);
  let m = u64_shr(x.sig, 3u + u32(below_one));
  let one = vec2u(0u, 0x10000000u);
  let divisor = u64_add(m, one);
  var rest = select(u64_sub(m, one), u64_sub(one, m), below_one);
  let lift = (u64_clz(rest) - u64_clz(divisor)) & 63u;
  rest = u64_shl(rest, lift);
  var quotient = vec2u();
  var s = Wide();
  // Long division, until the quotient has 64 bits. That of 0 never has.
  for (var n = 0u; n < 65u && quotient.y < 0x80000000u; n++) {
    let fits = !u64_lt(rest, divisor);
    quotient = u64_shl(quotient, 1u) | vec2u(u32(fits), 0u);
    rest = u64_shl(select(rest, u64_sub(rest, divisor), fits), 1u);
    s = Wide(quotient, 63 - i32(n + lift));
  }
  var part = wide_mul(wide_mul(s, odd_series(wide_fraction(wide_mul(s, s)), false, 13u)), wide_log2e());
  part.e += 1;
  if (e == 0) { return Signed(below_one, part); }
  let whole = wide_normal(vec2u(u32(abs(e)), 0u), 63);
  let aligned = u64_shr(wide_fraction(part), u32(whole.e + 1));
  return Signed(e < 0, wide_normal(u64_add(whole.sig, select(u64_neg(aligned), aligned, below_one == (e < 0))), whole.e));
}

// 2 to the power of ±size.
fn T_exp2(negative: bool, size: Wide) -> T {
  if (u64_is_zero(size.sig)) { return T_one(); }
  if (size.e > 10) { return select(T_inf(), T(), negative); }
  var whole = 0;
  var fraction = wide_fraction(size);
  if (size.e >= 0) {
    whole = i32(size.sig.y >> u32(31 - size.e));
    fraction = u64_shl(size.sig, u32(size.e + 1));
  }
  if (negative) {
    whole = -whole - i32(!u64_is_zero(fraction));
    fraction = u64_neg(fraction);
  }
  var result = factorial_series(u64_mul_wide(fraction, wide_ln2().sig).zw, false, 0u, 1u);
  result.e += whole;
  return T_round(false, result);
}

fn T_pow_positive(x: T, y: T) -> T {
  let logarithm = wide_log2(T_unpack(x));
  return T_exp2(logarithm.negative != T_is_negative(y), wide_mul(logarithm.size, T_unpack(y)));
}
