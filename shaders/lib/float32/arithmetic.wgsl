// WGSL promises division only to 2.5 ulp, and only for a moderate divisor. One
// Newton step makes it and the square root exact where the result is, as in 6/3.

fn T_div(a: T, b: T) -> T {
  let scale = select(1.0, 0.25, T_exponent(b) >= 125);
  let x = a * scale;
  let y = b * scale;
  let quotient = x / y;
  let better = quotient + fma(-quotient, y, x) / y;
  // Beside a tiny numerator the remainder would be flushed to 0.
  return select(quotient, better, T_is_finite(better) && T_exponent(x) > -100 && !T_is_zero(quotient));
}

fn T_sqrt(x: T) -> T {
  if (T_is_negative(x) && !T_is_zero(x)) { return T_nan(); }
  if (T_is_zero(x) || !T_is_finite(x)) { return x; }
  let root = sqrt(x);
  let better = root + fma(-root, root, x) / (root + root);
  return select(root, better, T_is_finite(better) && T_exponent(x) > -100);
}
