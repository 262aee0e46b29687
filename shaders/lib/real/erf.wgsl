// The error function and its complement, from two polynomials:
//
//   erf(x)/x           in x², for |x| < ½
//   x·exp(x²)·erfc(x)  in (x − 3)/(x + 3), from ½ to where erfc underflows
//
// Each interpolates its function at the Chebyshev nodes of that range. erf.wgsl in
// float32/ and float64/ lists the coefficients of one and then the other, highest power first.

fn T_erf_polynomial(t: T, first: u32, terms: u32) -> T {
  var sum = T();
  for (var k = 0u; k < terms; k++) { sum = T_fence(T_fma(sum, t, T_erf_coefficient(first + k))); }
  return sum;
}

fn T_erf_near_zero(x: T) -> T { return T_fence(T_mul(x, T_erf_polynomial(T_mul(x, x), 0u, T_ERF_TERMS))); }

// erfc |x| for |x| ≥ ½.
fn T_erfc_tail(x: T) -> T {
  let a = T_min(T_abs(x), T_from(28.0));
  let t = T_div(T_sub(a, T_from(3.0)), T_add(a, T_from(3.0)));
  let factor = T_fence(T_div(T_erf_polynomial(t, T_ERF_TERMS, T_ERFC_TERMS), a));
  // Rounding a² would cost the exponential up to a² ulp. The leading bits of a have an
  // exact square, which shows what the rounding lost.
  let leading = T_from_words(T_words(a) & vec2u(0u, select(0xffffffffu, 0xfffff000u, T_BIAS == 127)));
  let square = T_fence(T_mul(a, a));
  let excess = T_fence(T_sub(square, T_fence(T_mul(leading, leading))));
  let lost = T_fence(T_fma(T_fence(T_sub(leading, a)), T_fence(T_add(leading, a)), excess));
  return T_fence(T_mul(T_exp(T_neg(square)), T_fence(T_fma(factor, lost, factor))));
}

fn T_erf(x: T) -> T {
  if (!T_reaches(x, -1)) { return T_copysign(T_erf_near_zero(x), x); }
  return select(T_copysign(T_sub(T_one(), T_erfc_tail(x)), x), x, T_is_nan(x));
}

fn T_erfc(x: T) -> T {
  if (!T_reaches(x, -1)) { return T_sub(T_one(), T_erf_near_zero(x)); }
  let tail = T_erfc_tail(x);
  return select(select(tail, T_sub(T_from(2.0), tail), T_is_negative(x)), x, T_is_nan(x));
}
