// The Householder reflector of a column x has the vector (x + shift·e₁)·scale, and takes x
// to −shift·e₁. A negligible x has a scale of 0, and so changes nothing.
struct Reflector { shift: T, scale: R }

// The reflector of a column, given its first element and the square of its norm.
fn reflector_of(first: T, square: R) -> Reflector {
  var h = Reflector(T_neg(first), R());
  if (R_le(negligible_value(), square)) {
    let norm = R_sqrt(square);
    let relative = T_scale(first, R_div(R_one(), norm));
    var size = R();
    h.shift = T_from_real(norm);
    if (R_le(negligible_value(), T_abs2(relative))) {
      size = T_abs(relative);
      h.shift = T_scale(T_sign(relative), norm);
    }
    h.scale = R_div(R_one(), R_sqrt(R_fma(square, size, square)));
  }
  return h;
}

// An element of the vector, given that of x.
fn vector_element(h: Reflector, x: T, is_first: bool) -> T {
  return T_scale(select(x, T_add(x, h.shift), is_first), h.scale);
}

// vᴴ times a column, given the column's first element and xᴴ times the column.
fn vector_product(h: Reflector, first: T, product: T) -> T {
  return T_scale(T_fma(T_conj(h.shift), first, product), h.scale);
}
