// These loop, turning the parts round, so that each holds fewer copies of a long
// emulated operation: the time to compile grows faster than a kernel does.

fn T_scale(z: T, r: R) -> T {
  var parts = z;
  for (var n = 0u; n < 2u; n++) { parts = T_make(T_im(parts), R_mul(T_re(parts), r)); }
  return parts;
}

fn T_unscale(z: T, r: R) -> T {
  var parts = z;
  for (var n = 0u; n < 2u; n++) { parts = T_make(T_im(parts), R_div(T_re(parts), r)); }
  return parts;
}

fn T_ldexp(z: T, power: i32) -> T {
  var parts = z;
  for (var n = 0u; n < 2u; n++) { parts = T_make(T_im(parts), R_ldexp(T_re(parts), power)); }
  return parts;
}

fn T_mul(a: T, b: T) -> T {
  var parts = T();
  var turned = b;
  for (var n = 0u; n < 2u; n++) {
    parts = T_make(T_im(parts), R_sub(R_mul(T_re(a), T_re(turned)), R_mul(T_im(a), T_im(turned))));
    turned = T_make(T_im(b), R_neg(T_re(b)));
  }
  return parts;
}

fn T_mul_conj(a: T, b: T) -> T { return T_mul(a, T_conj(b)); }

fn T_fma(a: T, b: T, c: T) -> T {
  var parts = c;
  for (var n = 0u; n < 4u; n++) {
    let left = select(T_re(a), select(T_im(a), R_neg(T_im(a)), n == 2u), n >= 2u);
    let right = select(T_re(b), T_im(b), n == 1u || n == 2u);
    parts = T_make(T_im(parts), R_fma(left, right, T_re(parts)));
  }
  return parts;
}
