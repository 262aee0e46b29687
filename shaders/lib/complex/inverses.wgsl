// The inverse circular and hyperbolic functions, by the formulas of Kahan's "Branch
// cuts for complex elementary functions".

// What asin and acos share: √(1 − z), √(1 + z), and the imaginary part of asin z.
// A huge z is first replaced by a smaller one in its direction, whose real part is x.
struct T_Arc { x: R, minus: T, plus: T, height: R }

fn T_arc(z: T) -> T_Arc {
  // From 2⁶⁴ on, halving z only takes ln 2 off the height.
  let huge = T_exponent(z) >= 64;
  let infinite = T_is_inf(z);
  let w = T_ldexp(select(z, T_direction(z), infinite), select(select(0, -2, huge), 64, infinite));
  var minus = T_make(R_sub(R_one(), T_re(w)), R_neg(T_im(w)));
  var plus = T_make(R_add(R_one(), T_re(w)), T_im(w));
  // The loop keeps a kernel to one copy of the root.
  for (var n = 0u; n < 2u; n++) {
    let root = T_fence(T_sqrt(minus));
    minus = plus;
    plus = root;
  }
  let sinh_height = R_fence(R_sub(R_mul(T_re(minus), T_im(plus)), R_mul(T_im(minus), T_re(plus))));
  let height = R_add(R_asinh(R_abs(sinh_height)), select(R(), R_ldexp(R_ln2(), 1), huge));
  return T_Arc(T_re(w), minus, plus, R_copysign(select(height, R_inf(), infinite), T_im(z)));
}

fn T_asin(z: T) -> T {
  let arc = T_arc(z);
  let across = R_sub(R_mul(T_re(arc.minus), T_re(arc.plus)), R_mul(T_im(arc.minus), T_im(arc.plus)));
  let angle = select(R_atan2(arc.x, R_abs(across)), R_nan(), T_is_nan(z));
  return T_make(select(angle, T_re(z), R_is_zero(T_re(z))), arc.height);
}

fn T_acos(z: T) -> T {
  let arc = T_arc(z);
  let half_angle = R_atan2(T_re(arc.minus), T_re(arc.plus));
  let angle = select(R_add(half_angle, half_angle), R_nan(), T_is_nan(z));
  return T_make(select(angle, R_half(R_pi()), R_is_zero(T_re(z))), R_neg(arc.height));
}

fn T_acosh(z: T) -> T {
  let w = T_acos(z);
  return T_make(R_abs(T_im(w)), R_copysign(T_re(w), T_im(z)));
}

// The real part of atanh(x + iy), for x ≥ 0 and no infinite part. It is
// ln(1 + 4x/((1 − x)² + y²))/4, but where y² would overflow or underflow.
fn T_atanh_real(x: R, y: R) -> R {
  let z = T_make(x, y);
  let e = T_exponent(z);
  if (e >= 60) { // Re(1/z)
    let near_one = T_ldexp(z, -e);
    return R_ldexp(R_div(T_re(near_one), T_abs2(near_one)), -e);
  }
  let gap = R_fence(R_sub(R_one(), x));
  if (R_is_zero(gap) && !R_reaches(y, -30)) { return R_half(R_sub(R_ln2(), R_log(R_abs(y)))); }
  return R_ldexp(R_log1p(R_div(R_ldexp(x, 2), T_abs2(T_make(gap, y)))), -2);
}

fn T_atanh(z: T) -> T {
  let x = R_abs(T_re(z));
  let y = T_im(z);
  let re = select(T_atanh_real(x, y), R(), T_is_inf(z) || R_is_zero(x));
  let across = R_sub(R_mul(R_fence(R_sub(R_one(), x)), R_add(R_one(), x)), R_mul(y, y));
  var angle = select(R_atan2(R_add(y, y), across), R_pi(), T_exponent(z) >= 60);
  if (T_is_nan(z) && !R_is_inf(y)) { angle = R_nan(); }
  return T_make(R_copysign(re, T_re(z)), R_copysign(R_half(angle), y));
}

fn T_asinh(z: T) -> T { return T_swap(T_asin(T_swap(z))); }
fn T_atan(z: T) -> T { return T_swap(T_atanh(T_swap(z))); }
