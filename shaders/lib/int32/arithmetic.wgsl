// int32 wraps. Signed overflow is undefined in C, so it computes in u32.

fn T_bits(x: T) -> u32 { return bitcast<u32>(x); }
fn T_from_bits(bits: u32) -> T { return bitcast<i32>(bits); }
fn T_from(x: f32) -> T { return i32(x); }
fn T_to_f32(x: T) -> f32 { return f32_from_integer(x < 0, u32(T_abs(x))); }
fn T_to_f64(x: T) -> f64 { return f64_from_i32(x); }
fn T_uniform(words: vec2u) -> T { return i32(words.x); }

fn T_add(a: T, b: T) -> T { return i32(u32(a) + u32(b)); }
fn T_sub(a: T, b: T) -> T { return i32(u32(a) - u32(b)); }
fn T_mul(a: T, b: T) -> T { return i32(u32(a) * u32(b)); }
fn T_neg(x: T) -> T { return i32(0u - u32(x)); }
fn T_abs(x: T) -> T { return select(x, T_neg(x), x < 0); }
fn T_sign(x: T) -> T { return clamp(x, -1, 1); }
fn T_min(a: T, b: T) -> T { return min(a, b); }
fn T_max(a: T, b: T) -> T { return max(a, b); }

fn T_div(a: T, b: T) -> T {
  let quotient = i32(u32(T_abs(a)) / max(u32(T_abs(b)), 1u));
  return select(select(quotient, T_neg(quotient), (a ^ b) < 0), 0, b == 0);
}

fn T_rem(a: T, b: T) -> T { return select(T_sub(a, T_mul(T_div(a, b), b)), 0, b == 0); }

fn T_mod(a: T, b: T) -> T {
  let rest = T_rem(a, b);
  return select(rest, T_add(rest, b), (rest != 0) & ((rest ^ b) < 0));
}

fn T_pow(base: T, power: T) -> T {
  if (power < 0 && base != 1 && base != -1) { return 0; }
  var result = 1;
  var square = base;
  for (var rest = u32(power); rest != 0u; rest >>= 1u) {
    if ((rest & 1u) == 1u) { result = T_mul(result, square); }
    square = T_mul(square, square);
  }
  return result;
}

fn T_eq(a: T, b: T) -> bool { return a == b; }
fn T_lt(a: T, b: T) -> bool { return a < b; }
fn T_le(a: T, b: T) -> bool { return a <= b; }
fn T_is_zero(x: T) -> bool { return x == 0; }
fn T_is_nan(x: T) -> bool { return false; }
fn T_is_finite(x: T) -> bool { return true; }

// A 64-bit key that sorts as the value does, and the way back.
fn T_key(x: T) -> vec2u { return vec2u(0u, u32(x) ^ 0x80000000u); }
fn T_from_key(key: vec2u) -> T { return i32(key.y ^ 0x80000000u); }

// What dot4I8Packed computes, for devices without it.
fn dot_bytes(a: i32, b: i32) -> i32 {
  let up = vec4u(24u, 16u, 8u, 0u);
  let products = (bitcast<vec4i>(vec4u(u32(a)) << up) >> vec4u(24u)) * (bitcast<vec4i>(vec4u(u32(b)) << up) >> vec4u(24u));
  return products.x + products.y + products.z + products.w;
}
