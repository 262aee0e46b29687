// Unsigned 64-bit integers as vec2u: x is the low word and y the high.

fn u64_add(a: vec2u, b: vec2u) -> vec2u {
  let low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < a.x));
}

fn u64_sub(a: vec2u, b: vec2u) -> vec2u { return vec2u(a.x - b.x, a.y - b.y - u32(a.x < b.x)); }
fn u64_neg(a: vec2u) -> vec2u { return u64_sub(vec2u(), a); }
fn u64_lt(a: vec2u, b: vec2u) -> bool { return select(a.y < b.y, a.x < b.x, a.y == b.y); }

// Chrome spells countLeadingZeros out in 25 steps, so this reads a float's
// exponent. With the bit after the leading one cleared, rounding cannot raise it.
fn u64_clz(a: vec2u) -> u32 {
  let word = select(a.y, a.x, a.y == 0u);
  return min(158u - (bitcast<u32>(f32(word & ~(word >> 1u))) >> 23u), 32u) + select(0u, 32u, a.y == 0u);
}

// The shifts take n below 64. Shifting by 1 and 31 − n avoids a shift by 32.
fn u64_shl(a: vec2u, n: u32) -> vec2u {
  let b = select(a, vec2u(0u, a.x), n >= 32u);
  return vec2u(b.x << (n & 31u), (b.y << (n & 31u)) | ((b.x >> 1u) >> (~n & 31u)));
}

fn u64_shr(a: vec2u, n: u32) -> vec2u {
  let b = select(a, vec2u(a.y, 0u), n >= 32u);
  return vec2u((b.x >> (n & 31u)) | ((b.y << 1u) << (~n & 31u)), b.y >> (n & 31u));
}

// The high word of a·b, from 16-bit pieces.
fn mul_high(a: u32, b: u32) -> u32 {
  let first = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
  let second = (a & 0xffffu) * (b >> 16u) + (first & 0xffffu);
  return (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u);
}

fn mul_wide(a: u32, b: u32) -> vec2u { return vec2u(a * b, mul_high(a, b)); }

fn u64_is_zero(a: vec2u) -> bool { return (a.x | a.y) == 0u; }
fn u64_mul(a: vec2u, b: vec2u) -> vec2u { return mul_wide(a.x, b.x) + vec2u(0u, a.x * b.y + a.y * b.x); }

// The whole product, low words first.
fn u64_mul_wide(a: vec2u, b: vec2u) -> vec4u {
  let low = mul_wide(a.x, b.x);
  let first = u64_add(mul_wide(a.x, b.y), vec2u(low.y, 0u));
  let second = u64_add(mul_wide(a.y, b.x), vec2u(first.x, 0u));
  return vec4u(low.x, second.x, u64_add(u64_add(mul_wide(a.y, b.y), vec2u(first.y, 0u)), vec2u(second.y, 0u)));
}

// a/d for d below 2¹⁶.
fn u64_div_short(a: vec2u, d: u32) -> vec2u {
  let middle = ((a.y % d) << 16u) | (a.x >> 16u);
  let low = ((middle % d) << 16u) | (a.x & 0xffffu);
  return vec2u(((middle / d) << 16u) | (low / d), a.y / d);
}

// Shifts right, and sets the last bit if any that fell off was set.
fn u64_shr_sticky(a: vec2u, n: u32) -> vec2u {
  let lost = (select(a.x, a.y, n >= 32u) << 1u) << (~n & 31u);
  return u64_shr(a, n) | vec2u(u32((lost | select(0u, a.x, n >= 32u)) != 0u), 0u);
}

// The two's complement value, to float32's precision but no finer than 2⁸.
fn i64_estimate(a: vec2u) -> f32 { return f32(i32(a.y)) * 0x1p32 + f32(a.x); }
fn i64_from(a: i32) -> vec2u { return vec2u(u32(a), u32(a >> 31u)); }
