// The accumulator of Norm, by Blue's algorithm: small, medium and large values each
// have a sum of squares at a scale of their own, so that none overflows or underflows.
// Medium values lie within 2^±p.bound. The others are scaled towards them by
// 2^±p.shift, which is up_value() or down_value(). NaN and Inf count as large.
// reduce.inc.wgsl has the kernel, and says how it divides the work.

struct State { small: R, medium: R, large: R }

$macro store_state()
    dst_store(at, state.small);
    dst_store(at + p.dst_field, state.medium);
    dst_store(at + 2u * p.dst_field, state.large);
$end

fn start() -> State { return State(); }

fn lift(v: T, index: u32) -> State {
  let small = T_exponent(v) < -i32(p.bound);
  let large = T_exponent(v) >= i32(p.bound);
  let scaled = T_scale(v, select(select(R_one(), up_value(), small), down_value(), large));
  $if may_regroup
  let square = T_abs2(T_fence(scaled));
  $else
  let square = T_abs2(scaled);
  $end
  return State(select(R(), square, small), select(square, R(), small || large), select(R(), square, large));
}

fn combine(a: State, b: State) -> State {
  return State(R_add(a.small, b.small), R_add(a.medium, b.medium), R_add(a.large, b.large));
}

// Only the largest sum that is not zero, and the one below it, can show in the result.
fn finish(s: State) -> R {
  var leading = s.small;
  var next = R();
  var shift = -i32(p.shift);
  if (!R_is_zero(s.large)) {
    leading = s.large;
    next = s.medium;
    shift = i32(p.shift);
  } else if (!R_is_zero(s.medium)) {
    leading = s.medium;
    next = s.small;
    shift = 0;
  }
  return R_ldexp(R_sqrt(R_add(leading, R_ldexp(next, -2 * i32(p.shift)))), shift);
}

$include "reduce.inc.wgsl"
