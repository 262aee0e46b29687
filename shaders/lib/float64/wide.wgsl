// A positive number with a 64-bit significand and an exponent of any size, in
// which float64 results are formed before their one rounding.

// The value is sig·2^(e − 63). The top bit of sig is set, unless it is 0.
struct Wide { sig: vec2u, e: i32 }

fn wide_normal(sig: vec2u, e: i32) -> Wide {
  let zeros = u64_clz(sig);
  return Wide(u64_shl(sig, zeros & 63u), e - i32(zeros));
}

// The last bit is sticky.
fn wide_mul(a: Wide, b: Wide) -> Wide {
  let product = u64_mul_wide(a.sig, b.sig);
  let short = product.w < 0x80000000u;
  let sig = select(product.zw, (product.zw << vec2u(1u)) | (product.yz >> vec2u(31u)), short);
  return Wide(sig | vec2u(u32(!u64_is_zero(product.xy)), 0u), a.e + b.e + 1 - i32(short));
}

// The 64 bits after the point, of a value below 1.
fn wide_fraction(a: Wide) -> vec2u { return select(u64_shr(a.sig, u32(-1 - a.e) & 63u), vec2u(), a.e < -64); }

// The magnitude of a finite x.
fn T_unpack(x: T) -> Wide {
  let bits = T_bits(x);
  let field = (bits.y >> 20u) & 0x7ffu;
  return wide_normal(vec2u(bits.x, (bits.y & 0xfffffu) | (u32(field != 0u) << 20u)), i32(max(field, 1u)) - 1012);
}

// Rounds to nearest even, into the subnormals or up to infinity if need be.
fn T_round(negative: bool, a: Wide) -> T {
  let field = a.e + T_BIAS;
  return T_pack(negative, u64_shr_sticky(a.sig, u32(clamp(1 - field, 0, 63))), max(field, 1));
}

// Rounds off the last 11 bits of sig, whose top bit is set unless field is 1 or sig is 0.
fn T_pack(negative: bool, sig: vec2u, field: i32) -> T {
  let kept = (sig.x >> 11u) | (sig.y << 21u);
  let low = kept + u32((sig.x & 0x7ffu) + (kept & 1u) > 0x400u);
  // A carry out of the significand runs into the exponent, where it belongs.
  let high = (sig.y >> 11u) + u32(low < kept) + (u32(field - 1) << 20u);
  let bits = select(select(vec2u(low, high), vec2u(0u, T_INFINITY), field > 2 * T_BIAS), vec2u(), u64_is_zero(sig));
  return T_from_bits(bits | vec2u(0u, u32(negative) << 31u));
}

// a·2ᵉ, for an integer a of four words, low first. The last bit is sticky.
fn wide_from_u128(a: vec4u, e: i32) -> Wide {
  if (u64_is_zero(a.zw)) { return wide_normal(a.xy, e + 63); }
  let zeros = u64_clz(a.zw);
  let sticky = u32(!u64_is_zero(u64_shl(a.xy, zeros)));
  let sig = u64_shl(a.zw, zeros) | u64_shr(u64_shr(a.xy, 1u), 63u - zeros) | vec2u(sticky, 0u);
  return Wide(sig, e + 127 - i32(zeros));
}
