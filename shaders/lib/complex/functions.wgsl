// Principal values of the complex functions, with the special values of Annex G of
// the C standard. The sign of a zero picks the side of a cut.

fn T_swap(z: T) -> T { return T_make(T_im(z), T_re(z)); }

// cos y + i·sin y
fn T_cis(y: R) -> T { return T_make(R_cos(y), R_sin(y)); }

fn T_sqrt(z: T) -> T {
  if (T_is_zero(z)) { return T_make(R(), T_im(z)); }
  if (R_is_inf(T_im(z))) { return T_make(R_inf(), T_im(z)); }
  let e = T_exponent(z) >> 1u;
  let near_one = T_ldexp(z, -2 * e);
  let root = R_ldexp(R_sqrt(R_half(R_add(R_abs(T_re(near_one)), R_sqrt(T_abs2(near_one))))), e);
  let large = select(root, R_inf(), R_is_inf(T_re(z)));
  let small = R_div(R_abs(T_im(z)), R_add(large, large));
  let left = R_is_negative(T_re(z));
  return T_make(select(large, small, left), R_copysign(select(small, large, left), T_im(z)));
}

fn T_log(z: T) -> T {
  let large = R_max(R_abs(T_re(z)), R_abs(T_im(z)));
  let small = R_min(R_abs(T_re(z)), R_abs(T_im(z)));
  // ln|z| = ln(large) + ln(1 + (small/large)²)/2
  let ratio = select(R_div(small, large), R(), R_is_zero(small));
  let size = R_add(R_log(large), R_half(R_log1p(R_mul(ratio, ratio))));
  return T_make(select(size, R_inf(), T_is_inf(z)), R_atan2(T_im(z), T_re(z)));
}

fn T_log2(z: T) -> T { return T_scale(T_fence(T_log(z)), R_log2e()); }
fn T_log10(z: T) -> T { return T_scale(T_fence(T_log(z)), R_log10e()); }

fn T_log1p(z: T) -> T {
  let x = T_re(z);
  let y = T_im(z);
  let rough = T_log(T_make(R_fence(R_add(R_one(), x)), y));
  if (T_exponent(z) >= -1) { return rough; }
  // Below ½, 1 + x has lost digits of x. The angle does not mind, and |1 + z|² − 1 does without it.
  let excess = R_fence(R_add(R_mul(x, R_add(R_from(2.0), x)), R_mul(y, y)));
  return T_make(R_half(R_log1p(excess)), T_im(rough));
}

// eˣ·sin y may fit where eˣ does not. So a large eˣ is applied as two or four equal
// factors, and this returns how often x is halved for that.
fn T_halvings(x: R) -> i32 {
  let large = select(9, 6, R_BIAS == 127); // 512, or 64 in float32
  return select(clamp(R_exponent(x) - large + 1, 0, 2), 0, R_is_negative(x));
}

// Multiplies z count times by a factor ≥ 0. A zero part stays, even if the factor is not finite.
fn T_stretch(z: T, factor: R, count: i32) -> T {
  var parts = z;
  for (var n = 0; n < 2 * count; n++) {
    let part = T_re(parts);
    parts = T_make(T_im(parts), select(R_fence(R_mul(part, factor)), part, R_is_zero(part)));
  }
  return parts;
}

fn T_exp(z: T) -> T {
  let x = T_re(z);
  let y = T_im(z);
  if (!R_is_finite(y)) {
    if (R_is_inf(x) && R_is_negative(x)) { return T_make(R(), R_copysign(R(), y)); }
    return T_make(select(R_nan(), x, R_is_inf(x)), R_nan());
  }
  let halvings = T_halvings(x);
  return T_stretch(T_cis(y), R_exp(R_ldexp(x, -halvings)), 1 << u32(halvings));
}

// For |x| < 1, the real part is (eˣ − 1)·cos y − (1 − cos y), and 1 − cos y is 2·sin²(y/2).
fn T_expm1(z: T) -> T {
  let w = T_fence(T_exp(z));
  if (R_reaches(T_re(z), 0) | !T_is_finite(z)) { return T_make(R_sub(T_re(w), R_one()), T_im(w)); }
  let sine = R_fence(R_sin(R_half(T_im(z))));
  let versine = R_fence(R_mul(R_add(sine, sine), sine));
  return T_make(R_sub(R_fence(R_mul(R_expm1(T_re(z)), R_fence(R_sub(R_one(), versine)))), versine), T_im(w));
}

// A whole power of a finite z ≠ 0 by multiplying, which is exact where it can be.
// z is first scaled so that no product overflows or underflows.
fn T_whole_power(z: T, n: i32) -> T {
  let count = abs(n);
  let room = select(max(R_BIAS / count - 2, 0), 0, n < 0);
  var e = T_exponent(z);
  if (e == -R_BIAS) { e = T_exponent(T_ldexp(z, 64)) - 64; } // subnormal
  let shift = e - clamp(e, 0, room);
  let factor = T_ldexp(z, -shift);
  var power = factor;
  for (var done = 1; done < count; done++) { power = T_mul(power, factor); }
  if (n < 0) { power = T_div(T_one(), power); }
  return T_ldexp(power, n * shift);
}

fn T_pow(z: T, w: T) -> T {
  if (T_is_zero(w)) { return T_one(); }
  if (T_eq(w, T_one())) { return z; }
  if (T_is_zero(z) && R_lt(R(), T_re(w))) { return T(); }
  let is_real = R_is_zero(T_im(w));
  let is_small_whole = is_real && R_parity(T_re(w)) != 0u && R_le(R_abs(T_re(w)), R_from(64.0));
  if (is_small_whole && T_is_finite(z) && !T_is_zero(z)) { return T_whole_power(z, R_to_i32(T_re(w))); }
  // A real power scales each part, since its zero times an infinite logarithm would be NaN.
  let logarithm = T_fence(T_log(z));
  return T_exp(T_fence(select(T_mul(w, logarithm), T_scale(logarithm, T_re(w)), is_real)));
}

// cosh z if even, and else sinh z, for x ≥ 0 and a finite y.
fn T_hyperbolic(x: R, y: R, even: bool) -> T {
  let halvings = T_halvings(x);
  let excess = R_fence(R_expm1(R_ldexp(x, -halvings)));
  let e = R_fence(R_add(excess, R_one()));
  let ratio = select(R_div(excess, e), R_one(), R_is_inf(e));
  // If x was halved, both of these are e/2, and the other factors are e.
  let sine = R_fence(R_half(R_add(excess, ratio)));
  let cosine = R_fence(R_add(sine, R_fence(R_sub(R_one(), ratio))));
  let turn = T_cis(y);
  let re = R_mul(select(sine, cosine, even), T_re(turn));
  let im = select(R_mul(select(cosine, sine, even), T_im(turn)), y, R_is_zero(y));
  return T_stretch(T_fence(T_make(re, im)), e, (1 << u32(halvings)) - 1);
}

fn T_sinh(z: T) -> T {
  let x = T_re(z);
  if (!R_is_finite(T_im(z))) { return T_make(select(R_nan(), x, R_is_zero(x) || R_is_inf(x)), R_nan()); }
  let w = T_hyperbolic(R_abs(x), T_im(z), false);
  return T_make(R_flip(T_re(w), R_sign_bit(x)), T_im(w));
}

fn T_cosh(z: T) -> T {
  let x = T_re(z);
  let y = T_im(z);
  if (!R_is_finite(y)) {
    return T_make(select(R_nan(), R_inf(), R_is_inf(x)), select(R_nan(), R_flip(x, R_sign_bit(y)), R_is_zero(x)));
  }
  return T_flip(T_hyperbolic(R_abs(x), y, true), R_sign_bit(x));
}

// (sinh x·cosh x + i·sin y·cos y) / (sinh²x + cos²y), in which nothing cancels.
fn T_tanh(z: T) -> T {
  let x = T_re(z);
  let y = T_im(z);
  if (!R_is_finite(y)) {
    if (R_is_inf(x)) { return T_make(R_sign(x), R_copysign(R(), y)); }
    return T_make(select(R_nan(), x, R_is_zero(x)), R_nan());
  }
  if (R_is_nan(x)) { return T_make(x, select(x, y, R_is_zero(y))); }
  let turn = T_cis(y);
  let s = R_fence(R_sinh(x));
  let square = R_fence(R_mul(s, s));
  // From 32 on, the divisor is sinh²x. That may overflow, so its factors divide in turn.
  let large = R_reaches(x, 5);
  let divisor = select(R_add(square, R_mul(T_re(turn), T_re(turn))), s, large);
  let w = T_unscale(T_make(R_mul(s, R_sqrt(R_add(square, R_one()))), R_mul(T_im(turn), T_re(turn))), divisor);
  if (large) { return T_make(R_sign(x), R_div(R_fence(T_im(w)), s)); }
  return w;
}

fn T_sin(z: T) -> T { return T_swap(T_sinh(T_swap(z))); }
// Negating the argument instead would rest on the sign of a negated NaN, which NVIDIA's GPUs drop.
fn T_cos(z: T) -> T { return T_conj(T_cosh(T_swap(z))); }
fn T_tan(z: T) -> T { return T_swap(T_tanh(T_swap(z))); }
