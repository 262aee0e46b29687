// OpenCL's own functions, where its specification holds them within 8 ulp.

fn T_div(a: T, b: T) -> T { return a / b; }
fn T_sqrt(x: T) -> T { return sqrt(x); }
fn T_exp(x: T) -> T { return exp(x); }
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
fn T_sinh(x: T) -> T { return sinh(x); }
fn T_cosh(x: T) -> T { return cosh(x); }
fn T_asinh(x: T) -> T { return asinh(x); }
fn T_acosh(x: T) -> T { return acosh(x); }
fn T_atanh(x: T) -> T { return atanh(x); }
fn T_neg(x: T) -> T { return -x; }
fn T_abs(x: T) -> T { return abs(x); }

// PoCL's stops one ulp short of ±1, however large x is.
fn T_tanh(x: T) -> T { return select(tanh(x), T_copysign(T_one(), x), abs(x) > 20.0); }

// OpenCL's compilers honour NaN.
fn T_eq(a: T, b: T) -> bool { return a == b; }
fn T_lt(a: T, b: T) -> bool { return a < b; }
fn T_le(a: T, b: T) -> bool { return a <= b; }

fn mul_high(a: u32, b: u32) -> u32 { return mul_hi(a, b); }

fn half_decode(bits: u32) -> f32 {
  let stored = u16(bits);
  opencl { return vload_half(0, (const half *)&stored); }
}
