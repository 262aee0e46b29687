// OpenCL's own functions, where its specification holds them within 8 ulp.

fn T_div(a: T, b: T) -> T { return a / b; }
fn T_sqrt(x: T) -> T { return sqrt(x); }
fn T_exp_of_difference(x: T) -> T { return exp(x); }
fn T_expm1(x: T) -> T { return expm1(x); }
fn T_log(x: T) -> T { return log(x); }
fn T_log1p(x: T) -> T { return log1p(x); }
fn T_sin(x: T) -> T { return sin(x); }
fn T_cos(x: T) -> T { return cos(x); }
fn T_tan(x: T) -> T { return tan(x); }
fn T_asin(x: T) -> T { return asin(x); }
fn T_acos(x: T) -> T { return acos(x); }
fn T_atan(x: T) -> T { return atan(x); }
fn T_atan2(y: T, x: T) -> T { return atan2(y, x); }
fn T_asinh(x: T) -> T { return asinh(x); }
fn T_acosh(x: T) -> T { return acosh(x); }
fn T_atanh(x: T) -> T { return atanh(x); }
fn T_neg(x: T) -> T { return -x; }
fn T_abs(x: T) -> T { return abs(x); }

// PoCL's exp, sinh and cosh overflow early, so none gets an argument near the edge.
// There, eˣ is 2ⁿ·e^(x − n·ln 2) for n = BIAS + 1, with ln 2 in two parts.
fn T_exp(x: T) -> T {
  let n = T(T_BIAS + 1);
  let ln2_rest = T_from(select(2.3190468e-17, -1.9046543e-9, T_BIAS == 127));
  let excess = T_fence(x - n * T_ln2());
  let near_edge = excess > -0.25;
  let e = exp(select(x, excess - n * ln2_rest, near_edge));
  return select(e, T_fence(e + e) * T_ldexp(T_one(), T_BIAS), near_edge);
}

// e^|x|/2, which is |sinh x| and cosh x from 64 on.
fn T_half_exp(x: T) -> T {
  let root = exp(0.5 * abs(x));
  return T_fence(0.5 * root) * root;
}

fn T_sinh(x: T) -> T {
  if (abs(x) >= 64.0) { return T_copysign(T_half_exp(x), x); }
  return sinh(x);
}

fn T_cosh(x: T) -> T {
  if (abs(x) >= 64.0) { return T_half_exp(x); }
  return cosh(x);
}

// PoCL's stops one ulp short of ±1, however large x is.
fn T_tanh(x: T) -> T {
  let rounds_to_one = T_from(select(19.1, 9.1, T_BIAS == 127));
  return select(tanh(x), T_copysign(T_one(), x), abs(x) > rounds_to_one);
}

// OpenCL's compilers honour NaN.
fn T_eq(a: T, b: T) -> bool { return a == b; }
fn T_lt(a: T, b: T) -> bool { return a < b; }
fn T_le(a: T, b: T) -> bool { return a <= b; }

fn mul_high(a: u32, b: u32) -> u32 { return mul_hi(a, b); }

fn half_decode(bits: u32) -> f32 {
  let stored = u16(bits);
  opencl { return vload_half(0, (const half *)&stored); }
}
