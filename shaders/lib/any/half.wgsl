// Half precision, converted in integers: WGSL's own functions fix no rounding,
// and leave overflow and subnormals open.

// The value of the low 16 bits.
fn half_decode(bits: u32) -> f32 {
  let magnitude = bits & 0x7fffu;
  let normal = (magnitude << 13u) + select(0x38000000u, 0x70000000u, magnitude >= 0x7c00u);
  let subnormal = bitcast<u32>(f32(magnitude) * 0x1p-24);
  return bitcast<f32>(select(normal, subnormal, magnitude < 0x400u) | ((bits & 0x8000u) << 16u));
}

// Rounds to nearest, ties to even.
fn half_encode(x: f32) -> u32 {
  let bits = bitcast<u32>(x);
  let magnitude = bits & 0x7fffffffu;
  let subnormal = magnitude < 0x38800000u;
  let shift = select(13u, min(126u - (magnitude >> 23u), 31u), subnormal);
  let wide = select(magnitude - 0x38000000u, (magnitude & 0x7fffffu) | 0x800000u, subnormal);
  let rounded = (wide + (1u << (shift - 1u)) - 1u + ((wide >> shift) & 1u)) >> shift;
  let nan = 0x7c00u | max((magnitude >> 13u) & 0x3ffu, 1u);
  return select(min(rounded, 0x7c00u), nan, magnitude > 0x7f800000u) | ((bits >> 16u) & 0x8000u);
}

fn half_decode4(bits: vec2u) -> vec4f {
  return vec4f(half_decode(bits.x), half_decode(bits.x >> 16u), half_decode(bits.y), half_decode(bits.y >> 16u));
}

fn half_encode4(v: vec4f) -> vec2u {
  return vec2u(half_encode(v.x) | (half_encode(v.y) << 16u), half_encode(v.z) | (half_encode(v.w) << 16u));
}
