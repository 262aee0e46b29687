// Principal values of the complex functions. The inverses follow Kahan's "Branch
// cuts for complex elementary functions", so the sign of a zero picks the side of a cut.

fn T_times_i(z: T) -> T { return T_make(R_neg(T_im(z)), T_re(z)); }
fn T_over_i(z: T) -> T { return T_make(T_im(z), R_neg(T_re(z))); }
fn T_one_minus(z: T) -> T { return T_make(R_sub(R_one(), T_re(z)), R_neg(T_im(z))); }
fn T_one_plus(z: T) -> T { return T_make(R_add(R_one(), T_re(z)), T_im(z)); }

// a·b, where a zero b wins over an infinite a.
fn T_part_product(a: R, b: R) -> R { return select(R_mul(a, b), R_flip(b, R_words(a).y & 0x80000000u), R_is_zero(b)); }

fn T_sqrt(z: T) -> T {
  if (T_is_zero(z)) { return T_make(R(), T_im(z)); }
  if (R_is_inf(T_im(z))) { return T_make(R_inf(), T_im(z)); }
  let e = T_exponent(z) >> 1u;
  let near_one = T_ldexp(z, -2 * e);
  let large = R_ldexp(R_sqrt(R_half(R_add(R_abs(T_re(near_one)), R_sqrt(T_abs2(near_one))))), e);
  let small = R_div(R_abs(T_im(z)), R_add(large, large));
  let left = R_is_negative(T_re(z));
  return T_make(select(large, small, left), R_copysign(select(small, large, left), T_im(z)));
}

fn T_exp(z: T) -> T {
  let size = R_exp(T_re(z));
  return T_make(R_mul(size, R_cos(T_im(z))), T_part_product(size, R_sin(T_im(z))));
}

fn T_log(z: T) -> T {
  let large = R_max(R_abs(T_re(z)), R_abs(T_im(z)));
  let small = R_min(R_abs(T_re(z)), R_abs(T_im(z)));
  // ln|z| = ln(large) + ln(1 + (small/large)²)/2
  let ratio = select(R_div(small, large), R(), R_is_zero(small) || R_is_inf(large));
  return T_make(R_add(R_log(large), R_half(R_log1p(R_mul(ratio, ratio)))), R_atan2(T_im(z), T_re(z)));
}

fn T_pow(z: T, w: T) -> T {
  if (T_is_zero(w)) { return T_one(); }
  if (T_is_zero(z) && R_lt(R(), T_re(w))) { return T(); }
  return T_exp(T_mul(w, T_log(z)));
}

fn T_sinh(z: T) -> T {
  return T_make(R_mul(R_sinh(T_re(z)), R_cos(T_im(z))), T_part_product(R_cosh(T_re(z)), R_sin(T_im(z))));
}

fn T_cosh(z: T) -> T {
  return T_make(R_mul(R_cosh(T_re(z)), R_cos(T_im(z))), T_part_product(R_sinh(T_re(z)), R_sin(T_im(z))));
}

fn T_tanh(z: T) -> T {
  let x = T_re(z);
  if (R_reaches(x, 5) && !R_is_nan(x)) { return T_make(R_copysign(R_one(), x), R()); }
  let t = R_tan(T_im(z));
  let s = R_sinh(x);
  let beta_s = R_mul(R_fma(t, t, R_one()), s);
  return T_unscale(T_make(R_mul(beta_s, R_sqrt(R_fma(s, s, R_one()))), t), R_fma(beta_s, s, R_one()));
}

fn T_sin(z: T) -> T { return T_over_i(T_sinh(T_times_i(z))); }
fn T_cos(z: T) -> T { return T_cosh(T_times_i(z)); }
fn T_tan(z: T) -> T { return T_over_i(T_tanh(T_times_i(z))); }

// Im(conj(a)·b)
fn T_cross(a: T, b: T) -> R { return R_sub(R_mul(T_re(a), T_im(b)), R_mul(T_im(a), T_re(b))); }

// √(1 − z) and √(1 + z). The loop keeps a kernel to one copy of the root.
struct T_Roots { a: T, b: T }

fn T_roots(z: T) -> T_Roots {
  var roots = T_Roots(T_one_minus(z), T_one_plus(z));
  for (var n = 0u; n < 2u; n++) { roots = T_Roots(roots.b, T_sqrt(roots.a)); }
  return roots;
}

fn T_asin(z: T) -> T {
  let r = T_roots(z);
  let across = R_sub(R_mul(T_re(r.a), T_re(r.b)), R_mul(T_im(r.a), T_im(r.b)));
  return T_make(R_atan2(T_re(z), across), R_asinh(T_cross(r.a, r.b)));
}

fn T_acos(z: T) -> T {
  let r = T_roots(z);
  let angle = R_atan2(T_re(r.a), T_re(r.b));
  return T_make(R_add(angle, angle), R_asinh(T_cross(r.b, r.a)));
}

fn T_acosh(z: T) -> T {
  let w = T_acos(z);
  return T_make(R_abs(T_im(w)), R_copysign(T_re(w), T_im(z)));
}

fn T_atanh(z: T) -> T {
  let x = R_abs(T_re(z));
  let y = T_im(z);
  if (T_exponent(z) >= 30 && !T_is_nan(z)) {
    return T_make(T_re(T_div(T_one(), z)), R_copysign(R_half(R_pi()), y));
  }
  let gap = R_sub(R_one(), x);
  let re = R_log1p(R_div(R_mul(R_from(4.0), x), T_abs2(T_make(gap, y))));
  let im = R_atan2(R_add(y, y), R_sub(R_mul(gap, R_add(R_one(), x)), R_mul(y, y)));
  return T_make(R_copysign(R_mul(re, R_from(0.25)), T_re(z)), R_half(im));
}

fn T_asinh(z: T) -> T { return T_over_i(T_asin(T_times_i(z))); }
fn T_atan(z: T) -> T { return T_over_i(T_atanh(T_times_i(z))); }
