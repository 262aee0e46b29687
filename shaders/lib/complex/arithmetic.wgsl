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
fn T_fence(z: T) -> T { return T_make(R_fence(T_re(z)), R_fence(T_im(z))); }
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

// a·conj(b), with each product rounded by itself, so that a·conj(a) is real.
fn T_mul_conj(a: T, b: T) -> T {
  return T_make(
    R_add(R_fence(R_mul(T_re(a), T_re(b))), R_fence(R_mul(T_im(a), T_im(b)))),
    R_sub(R_fence(R_mul(T_im(a), T_re(b))), R_fence(R_mul(T_re(a), T_im(b)))));
}

// The way in which an infinite z points: ±1 for each infinite part, and ±0 for another.
fn T_direction(z: T) -> T {
  return T_make(
    R_copysign(select(R(), R_one(), R_is_inf(T_re(z))), T_re(z)),
    R_copysign(select(R(), R_one(), R_is_inf(T_im(z))), T_im(z)));
}

// Both sides are brought near 1 first, so that only the result can overflow. An
// infinity counts as its direction times a power of two beyond all range.
fn T_div(a: T, b: T) -> T {
  let ea = T_exponent(a);
  let eb = T_exponent(b);
  let a_infinite = T_is_inf(a) && T_is_finite(b);
  let b_infinite = T_is_inf(b) && T_is_finite(a);
  let dividend = select(T_ldexp(a, -ea), T_direction(a), a_infinite);
  let divisor = select(T_ldexp(b, -eb), T_direction(b), b_infinite);
  let square = R_add(R_fence(R_abs2(T_re(divisor))), R_fence(R_abs2(T_im(divisor))));
  let shift = select(select(ea - eb, 4096, a_infinite), -4096, b_infinite);
  // A real divisor, 0 among them, divides each part.
  let is_real = R_is_zero(T_im(b));
  let quotient = T_unscale(select(T_mul_conj(dividend, divisor), a, is_real), select(square, T_re(b), is_real));
  return T_ldexp(quotient, select(shift, 0, is_real));
}

fn T_abs(z: T) -> R { return R_hypot(T_re(z), T_im(z)); }
fn T_abs1(z: T) -> R { return R_add(R_abs(T_re(z)), R_abs(T_im(z))); }
fn T_abs2(z: T) -> R { return R_fma(T_re(z), T_re(z), R_mul(T_im(z), T_im(z))); }

fn T_sign(z: T) -> T {
  if (T_is_zero(z)) { return z; }
  let near_one = select(T_ldexp(z, -T_exponent(z)), T_direction(z), T_is_inf(z) && !T_is_nan(z));
  return T_unscale(near_one, R_sqrt(T_abs2(near_one)));
}

fn T_eq(a: T, b: T) -> bool { return R_eq(T_re(a), T_re(b)) && R_eq(T_im(a), T_im(b)); }
fn T_is_zero(z: T) -> bool { return R_is_zero(T_re(z)) && R_is_zero(T_im(z)); }
fn T_is_nan(z: T) -> bool { return R_is_nan(T_re(z)) || R_is_nan(T_im(z)); }
fn T_is_inf(z: T) -> bool { return R_is_inf(T_re(z)) || R_is_inf(T_im(z)); }
fn T_is_finite(z: T) -> bool { return R_is_finite(T_re(z)) && R_is_finite(T_im(z)); }
