// Complex arithmetic over any real type. A value is a vector that holds its two
// parts side by side.

fn T_make(re: R, im: R) -> T { return T(re, im); }
fn T_re(z: T) -> R { return z.x; }
fn T_im(z: T) -> R { return z.y; }
fn T_from(x: f32) -> T { return T_make(R_from(x), R()); }
fn T_from_real(x: R) -> T { return T_make(x, R()); }

// Conjugates if mask is the sign bit, and does nothing if it is 0.
fn T_flip(z: T, mask: u32) -> T { return T_make(T_re(z), R_flip(T_im(z), mask)); }

fn T_flip4(v: T4, mask: u32) -> T4 {
  return T4(T_flip(v.x, mask), T_flip(v.y, mask), T_flip(v.z, mask), T_flip(v.w, mask));
}

fn T_conj(z: T) -> T { return T_make(T_re(z), R_neg(T_im(z))); }
fn T_neg(z: T) -> T { return T_make(R_neg(T_re(z)), R_neg(T_im(z))); }
fn T_add(a: T, b: T) -> T { return T_make(R_add(T_re(a), T_re(b)), R_add(T_im(a), T_im(b))); }
fn T_sub(a: T, b: T) -> T { return T_make(R_sub(T_re(a), T_re(b)), R_sub(T_im(a), T_im(b))); }
fn T_scale(z: T, r: R) -> T { return T_make(R_mul(T_re(z), r), R_mul(T_im(z), r)); }
fn T_unscale(z: T, r: R) -> T { return T_make(R_div(T_re(z), r), R_div(T_im(z), r)); }
fn T_ldexp(z: T, n: i32) -> T { return T_make(R_ldexp(T_re(z), n), R_ldexp(T_im(z), n)); }
fn T_exponent(z: T) -> i32 { return max(R_exponent(T_re(z)), R_exponent(T_im(z))); }

fn T_mul(a: T, b: T) -> T {
  return T_make(
    R_sub(R_mul(T_re(a), T_re(b)), R_mul(T_im(a), T_im(b))),
    R_add(R_mul(T_re(a), T_im(b)), R_mul(T_im(a), T_re(b))));
}

fn T_fma(a: T, b: T, c: T) -> T {
  return T_make(
    R_fma(R_neg(T_im(a)), T_im(b), R_fma(T_re(a), T_re(b), T_re(c))),
    R_fma(T_im(a), T_re(b), R_fma(T_re(a), T_im(b), T_im(c))));
}

// Both sides are brought near 1 first, so that only the result can overflow.
fn T_div(a: T, b: T) -> T {
  if (T_is_finite(a) && !T_is_finite(b) && !T_is_nan(b)) { return T(); }
  let ea = T_exponent(a);
  let eb = T_exponent(b);
  let divisor = T_ldexp(b, -eb);
  // A real divisor, 0 among them, divides each part.
  let is_real = R_is_zero(T_im(b));
  let numerator = select(T_mul(T_ldexp(a, -ea), T_conj(divisor)), a, is_real);
  return T_ldexp(T_unscale(numerator, select(T_abs2(divisor), T_re(b), is_real)), select(ea - eb, 0, is_real));
}

fn T_abs(z: T) -> R { return R_hypot(T_re(z), T_im(z)); }
fn T_abs1(z: T) -> R { return R_add(R_abs(T_re(z)), R_abs(T_im(z))); }
fn T_abs2(z: T) -> R { return R_fma(T_re(z), T_re(z), R_mul(T_im(z), T_im(z))); }

fn T_sign(z: T) -> T {
  if (T_is_zero(z)) { return z; }
  let near_one = T_ldexp(z, -T_exponent(z));
  return T_unscale(near_one, R_sqrt(T_abs2(near_one)));
}

fn T_eq(a: T, b: T) -> bool { return R_eq(T_re(a), T_re(b)) && R_eq(T_im(a), T_im(b)); }
fn T_is_zero(z: T) -> bool { return R_is_zero(T_re(z)) && R_is_zero(T_im(z)); }
fn T_is_nan(z: T) -> bool { return R_is_nan(T_re(z)) || R_is_nan(T_im(z)); }
fn T_is_finite(z: T) -> bool { return R_is_finite(T_re(z)) && R_is_finite(T_im(z)); }
