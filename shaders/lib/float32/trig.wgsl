// Circular functions in float32.

// The bits of 2/π, after a word of zeros.
const T_TWO_OVER_PI = array<u32, 8>(
  0u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u, 0xfe5163abu);

// An angle as quadrant·π/2 + rest, with |rest| ≤ π/4.
struct T_Angle { quadrant: u32, rest: T }

// Reduces a finite x ≥ 0 as Payne and Hanek do: its significand meets only those
// bits of 2/π that reach the last two whole bits of the product and 62 below.
fn T_reduce(x: T) -> T_Angle {
  if (x <= 0.7853981) { return T_Angle(0u, x); }
  let significand = T_significand(x);
  let start = u32(T_exponent(x) + 7);
  var window = vec3u();
  for (var n = 0u; n < 3u; n++) {
    let at = start / 32u + n;
    window = vec3u(u64_shl(vec2u(T_TWO_OVER_PI[at + 1u], T_TWO_OVER_PI[at]), start % 32u).y, window.xy);
  }
  let turns = u64_add(mul_wide(significand, window.y), vec2u(mul_high(significand, window.x), significand * window.z));
  let fraction = u64_shl(turns, 2u);
  let beyond_half = fraction.y >= 0x80000000u;
  let size = select(fraction, u64_neg(fraction), beyond_half);
  let zeros = min(u64_clz(size), 63u);
  let rest = f32(mul_high(u64_shl(size, zeros).y, 0xc90fdaa2u)) * T_from_bits((96u - zeros) << 23u); // π/4
  return T_Angle((turns.y >> 30u) + u32(beyond_half), select(rest, -rest, beyond_half));
}

// sin(quadrant·π/2 + r), by Taylor series.
fn T_sine_in(quadrant: u32, r: T) -> T {
  let z = r * r;
  let sine = r + r * z * (-1.0 / 6.0 + z * (1.0 / 120.0 + z * (-1.0 / 5040.0 + z * (1.0 / 362880.0))));
  let cosine = 1.0 + z * (-0.5 + z * (1.0 / 24.0 + z * (-1.0 / 720.0 + z * (1.0 / 40320.0 - z * (1.0 / 3628800.0)))));
  return T_flip(select(sine, cosine, (quadrant & 1u) == 1u), (quadrant & 2u) << 30u);
}

fn T_sin(x: T) -> T {
  if (!T_is_finite(x)) { return T_nan(); }
  let angle = T_reduce(T_abs(x));
  return T_flip(T_sine_in(angle.quadrant, angle.rest), T_bits(x) & 0x80000000u);
}

fn T_cos(x: T) -> T {
  if (!T_is_finite(x)) { return T_nan(); }
  let angle = T_reduce(T_abs(x));
  return T_sine_in(angle.quadrant + 1u, angle.rest);
}

fn T_tan(x: T) -> T {
  if (!T_is_finite(x)) { return T_nan(); }
  let angle = T_reduce(T_abs(x));
  let ratio = T_div(T_sine_in(angle.quadrant, angle.rest), T_sine_in(angle.quadrant + 1u, angle.rest));
  return T_flip(ratio, T_bits(x) & 0x80000000u);
}

// Turns by 0, π/4 or π/2 to within tan(π/8) of 0, where the Taylor series is quick.
fn T_atan(x: T) -> T {
  if (T_is_nan(x)) { return x; }
  var t = select(T_abs(x), 0x1p40, T_reaches(x, 40));
  var turn = 0.0;
  if (t > 2.4142135) {
    turn = 1.5707963267948966;
    t = -1.0 / t;
  } else if (t > 0.41421357) {
    turn = 0.7853981633974483;
    t = T_div(t - 1.0, t + 1.0);
  }
  let z = t * t;
  let tail = -1.0 / 11.0 + z * (1.0 / 13.0 + z * (-1.0 / 15.0 + z * (1.0 / 17.0 - z * (1.0 / 19.0))));
  let series = -1.0 / 3.0 + z * (1.0 / 5.0 + z * (-1.0 / 7.0 + z * (1.0 / 9.0 + z * tail)));
  return T_copysign(turn + fma(t * z, series, t), x);
}
