// Divides the elements of a column by its pivot, which none of them exceeds by much. A pivot
// of 0 counts as 1. prepare_divisor does what all the elements share, and divide the rest.

$if T.emulated
struct Divisor { value: T }

fn prepare_divisor(pivot: T) -> Divisor { return Divisor(select(pivot, T_one(), T_is_zero(pivot))); }
fn divide(a: T, b: Divisor) -> T { return T_div(a, b.value); }
$else
// Both sides are multiplied by scale, a power of 2 that brings the pivot near 1, and then
// by the conjugate of phase, which leaves a real value to divide by.
struct Divisor { scale: R, phase: T, value: R, reciprocal: R }

fn prepare_divisor(pivot: T) -> Divisor {
  let given = select(pivot, T_one(), T_is_zero(pivot));
  let exponent = clamp(T_exponent(given), 1 - R_BIAS, R_BIAS - 1);
  let scale = R_from_words(vec2u(0u, u32(R_BIAS - exponent) << R_FRACTION_BITS));
  let scaled = T_fence(T_scale(given, scale));
  $if T.complex
  let phase = select(scaled, T_one(), R_is_zero(T_im(scaled)));
  let value = R_fence(T_re(T_mul_conj(scaled, phase)));
  return Divisor(scale, phase, value, R_fence(R_div(R_one(), value)));
  $else
  return Divisor(scale, T_one(), scaled, R_fence(R_div(R_one(), scaled)));
  $end
}

// A product with the reciprocal, corrected by its remainder. So a value over itself is exactly 1.
fn divide_part(a: R, b: Divisor) -> R {
  let estimate = R_fence(a * b.reciprocal);
  return fma(fma(-estimate, b.value, a), b.reciprocal, estimate);
}

fn divide(a: T, b: Divisor) -> T {
  let scaled = T_fence(T_scale(a, b.scale));
  $if T.complex
  let turned = T_fence(T_mul_conj(scaled, b.phase));
  return T_make(divide_part(T_re(turned), b), divide_part(T_im(turned), b));
  $else
  return divide_part(scaled, b);
  $end
}
$end
