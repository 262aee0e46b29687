// One of the three passes of driver.CGStep, whose P is called direction here:
//
//   0. sums P·Q;
//   1. finds α, updates R, and sums R·Z and R·R;
//   2. finds β, updates X and P, and stores the state.
//
// The workgroups stride through the vectors together, and each leaves its share of a sum in a
// row of partial. In the next pass, every workgroup adds that row up for itself, in the same
// order. That spares a launch, and no workgroup waits for another.

$include "total.inc.wgsl"

// The rows of partial. The last hands α and the old ρ to pass 2, which overwrites the state.
const CURVATURES = 0u;
const RHOS = 1u;
const RESIDUALS = 2u;
const HANDED = 3u;

fn total_of(row: u32, lane: u32) -> T {
  var sum = T();
  for (var g = lane; g < p.groups; g += LANES) { sum = T_add(sum, partial_get(0u, row, g)); }
  return total(lane, sum);
}

fn leave(row: u32, group: u32, lane: u32, value: T) {
  let sum = total(lane, value);
  if (lane == 0u) { partial_set(0u, row, group, sum); }
}

fn run(group: u32, lane: u32) {
  var end = p.length;
  $if pass == 1
  let curvature = total_of(CURVATURES, lane);
  let rho = state_get(0u, RHO, 0u);
  let squares = state_get(0u, SQUARES, 0u);
  let positive = T_lt(T(), curvature);
  let ratio = T_div(rho, select(T_one(), curvature, positive));
  let taken = positive & T_is_finite(ratio) & T_lt(T(), rho) & !T_is_zero(state_get(0u, ALPHA, 0u)) &
    T_lt(least_value(), squares) & T_lt(squares, most_value());
  let alpha = select(T(), ratio, taken);
  if ((group | lane) == 0u) {
    partial_set(0u, HANDED, 0u, alpha);
    partial_set(0u, HANDED, 1u, rho);
  }
  $else if pass == 2
  let rho = total_of(RHOS, lane);
  let alpha = partial_get(0u, HANDED, 0u);
  let beta = T_div(rho, select(partial_get(0u, HANDED, 1u), T_one(), T_is_zero(alpha)));
  $end
  $if pass > 0
  if (T_is_zero(alpha)) { end = 0u; }
  $end

  var sum = T();
  var sum_of_squares = T();
  for (var first = group * UNROLL * LANES + lane; first < end; first += p.groups * UNROLL * LANES) {
    // All loads come before any store. Past the end, a lane reads its own first element again.
    $for n in 0..UNROLL
    let inside${n} = first + ${n}u * LANES < end;
    let i${n} = select(first, first + ${n}u * LANES, inside${n});
      $if pass != 0
    var r${n} = r_load(p.r_offset + i${n});
      $end
      $if pass != 1
    let d${n} = direction_load(p.direction_offset + i${n});
      $end
      $if pass != 2
    let q${n} = q_load(p.q_offset + i${n});
      $else
    let x${n} = x_load(p.x_offset + i${n});
      $end
      $if weighted
    let w${n} = weights_load(p.weights_offset + i${n});
      $end
    $end
    $for n in 0..UNROLL
      $let z = weighted ? "T_mul(w${n}, r${n})" : "r${n}"
    if (inside${n}) {
      $if pass == 0
      sum = T_fma(d${n}, q${n}, sum);
      $else if pass == 1
      r${n} = T_fma(T_neg(alpha), q${n}, r${n});
      r_store(p.r_offset + i${n}, r${n});
      sum = T_fma(r${n}, ${z}, sum);
      sum_of_squares = T_fma(r${n}, r${n}, sum_of_squares);
      $else
      x_store(p.x_offset + i${n}, T_fma(alpha, d${n}, x${n}));
      direction_store(p.direction_offset + i${n}, T_fma(beta, d${n}, ${z}));
      $end
    }
    $end
  }

  $if pass == 0
  leave(CURVATURES, group, lane, sum);
  $else if pass == 1
  leave(RHOS, group, lane, sum);
  leave(RESIDUALS, group, lane, sum_of_squares);
  $else
  let squares = total_of(RESIDUALS, lane);
  if ((group | lane) == 0u) {
    state_set(0u, ALPHA, 0u, alpha);
    if (!T_is_zero(alpha)) {
      state_set(0u, RHO, 0u, rho);
      state_set(0u, SQUARES, 0u, squares);
      state_set(0u, STEPS, 0u, T_add(state_get(0u, STEPS, 0u), T_one()));
    }
  }
  $end
}
