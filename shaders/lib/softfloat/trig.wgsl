// Circular functions of the emulated float64.

// The bits of 2/π, after two words of zeros.
const T_TWO_OVER_PI = array<u32, 39>(
  0x00000000u, 0x00000000u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u,
  0xfe5163abu, 0xdebbc561u, 0xb7246e3au, 0x424dd2e0u, 0x06492eeau, 0x09d1921cu, 0xfe1deb1cu, 0xb129a73eu,
  0xe88235f5u, 0x2ebb4484u, 0xe99c7026u, 0xb45f7e41u, 0x3991d639u, 0x835339f4u, 0x9c845f8bu, 0xbdf9283bu,
  0x1ff897ffu, 0xde05980fu, 0xef2f118bu, 0x5a0a6d1fu, 0x6d367ecfu, 0x27cb09b7u, 0x4f463f66u, 0x9e5fea2du,
  0x7527bac7u, 0xebe5f17bu, 0x3d0739f7u, 0x8a5292eau, 0x6bfb5fb1u, 0x1f8d5d08u, 0x56033046u);

// An angle as quadrant·π/2 + rest, with |rest| ≤ π/4.
struct T_Angle { quadrant: u32, rest: Signed }

// Reduces a finite |x| as float32 does, with a window of 192 bits.
fn T_reduce(x: T) -> T_Angle {
  let a = T_unpack(x);
  if (a.e < -1) { return T_Angle(0u, Signed(false, a)); }
  let significand = u64_shr(a.sig, 11u);
  let start = u32(a.e + 10);
  var high = vec2u();
  var low = vec2u();
  var pending = vec2u();
  for (var n = 6u; n > 0u; n--) {
    let at = start / 32u + n;
    let word = u64_shl(vec2u(T_TWO_OVER_PI[at], T_TWO_OVER_PI[at - 1u]), start % 32u).y;
    let first = u64_add(mul_wide(significand.x, word), vec2u(pending.x, 0u));
    pending = u64_add(u64_add(mul_wide(significand.y, word), vec2u(first.y, 0u)), vec2u(pending.y, 0u));
    low = vec2u(low.y, high.x);
    high = vec2u(high.y, first.x);
  }
  let beyond_half = (high.y & 0x20000000u) != 0u;
  let quadrant = (high.y >> 30u) + u32(beyond_half);
  let flip = vec2u(0u - u32(beyond_half));
  let size = wide_from_u128(vec4u(low ^ flip, (high ^ flip) & vec2u(0xffffffffu, 0x3fffffffu)), -126);
  return T_Angle(quadrant, Signed(beyond_half, wide_mul(size, Wide(vec2u(0x2168c235u, 0xc90fdaa2u), 0)))); // π/2
}

// sin(quadrant·π/2 + r), negated if negative.
fn T_sine_in(quadrant: u32, r: Signed, negative: bool) -> T {
  let cosine = (quadrant & 1u) == 1u;
  var size = factorial_series(wide_fraction(wide_mul(r.size, r.size)), true, u32(!cosine), 2u);
  if (!cosine) { size = wide_mul(size, r.size); }
  return T_round((negative != ((quadrant & 2u) != 0u)) != (r.negative && !cosine), size);
}

fn T_sin(x: T) -> T {
  if (!T_is_finite(x)) { return T_nan(); }
  let angle = T_reduce(x);
  return T_sine_in(angle.quadrant, angle.rest, T_is_negative(x));
}

fn T_cos(x: T) -> T {
  if (!T_is_finite(x)) { return T_nan(); }
  let angle = T_reduce(x);
  return T_sine_in(angle.quadrant + 1u, angle.rest, false);
}

fn T_tan(x: T) -> T {
  if (!T_is_finite(x)) { return T_nan(); }
  let angle = T_reduce(x);
  return T_div(T_sine_in(angle.quadrant, angle.rest, T_is_negative(x)), T_sine_in(angle.quadrant + 1u, angle.rest, false));
}

// Turns by 0, π/4 or π/2 to within about tan(π/8) of 0.
fn T_atan(x: T) -> T {
  if (T_is_nan(x)) { return x; }
  let a = T_abs(x);
  let eighths = i32(a.y > 0x3fda8279u) + i32(a.y > 0x4003504fu);
  let near = select(a, T(), eighths == 2);
  let numerator = T_sub(near, select(T_one(), T(), eighths == 0));
  let denominator = T_add(select(a, T(), eighths == 0), select(T_one(), T(), eighths == 2));
  let t = T_div(numerator, denominator);
  let size = T_unpack(t);
  let rest = T_round(T_is_negative(t), wide_mul(size, odd_series(wide_fraction(wide_mul(size, size)), true, 23u)));
  return T_copysign(T_add(select(T_pi() - vec2u(0u, u32(3 - eighths) << 20u), T(), eighths == 0), rest), x);
}
