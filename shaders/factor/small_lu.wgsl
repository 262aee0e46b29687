// LU with partial pivoting of a small square matrix, and what follows from it: by METHOD a
// solution, the inverse, the determinant, or the factors themselves.
//
// Beside the n columns of A lie p.sides right-hand sides, and then an arbitrary one for the
// estimate of the condition. A lane takes a row. Rows never move: only their places are swapped.

$include "divide.inc.wgsl"
$include "eliminate.inc.wgsl"
$include "small.inc.wgsl"

$let FACTORS = METHOD == "lu"

// The exponents that are taken from the rows, and from the columns of A and of the right-hand sides.
var<workgroup> row_exponents: array<i32, LANES>;
var<workgroup> column_exponents: array<array<i32, LANES>, 2>;
// The candidates for a pivot, by their places: the magnitude and the row. Steps use the two halves by turns.
var<workgroup> sizes: array<array<R, LANES>, 2>;
var<workgroup> candidates: array<array<u32, LANES>, 2>;
// The row that ends in each place.
var<workgroup> order: array<u32, LANES>;

// The exponent of a line of zeros.
const NONE = -100000;

// The least and the largest of the exponents of some lines, and whether one is all zeros.
struct Range { least: i32, most: i32, has_zero_line: bool }

fn extend(range: Range, exponent: i32) -> Range {
  let zero = exponent == NONE;
  return Range(select(min(range.least, exponent), range.least, zero), max(range.most, exponent), range.has_zero_line | zero);
}

fn exponent_of(v: T, less: i32) -> i32 { return select(T_exponent(v) - less, NONE, T_is_zero(v)); }

struct Scaling { uneven: bool, uneven_rows: bool, has_zero_line: bool }

// Loads the member and scales it to near 1: each row and column by itself where they
// are uneven, and otherwise all alike. The factors need the rows as they are.
fn load(team: Team) -> Scaling {
  let n = p.cols;
  let own = team.first + team.rank;
  let count = select(n, 0u, team.rank == IDLE);
  var finite = true;
  #pragma unroll 4
  for (var i = 0u; i < select(0u, n, team.rank < n); i++) {
    let v = a_get(team.member, i, team.rank);
    memory[at(team, i, team.rank)] = v;
    finite = finite & T_is_finite(v);
  }
  for (var j = 0u; j < select(0u, p.sides, team.rank < n); j++) {
    let v = ${METHOD == "solve" ? "b_get(team.member, team.rank, j)" : "select(T(), T_one(), j == team.rank)"};
    memory[at(team, team.rank, n + j)] = v;
    finite = finite & T_is_finite(v);
  }
  require_finite(team, finite);
  workgroupBarrier();

  var exponent = NONE;
  if (team.rank < n) {
    for (var j = 0u; j < n; j++) { exponent = max(exponent, exponent_of(memory[at(team, team.rank, j)], 0)); }
    column_exponents[0][own] = exponent;
  }
  workgroupBarrier();
  var rows = Range(-NONE, NONE, false);
  for (var i = 0u; i < count; i++) { rows = extend(rows, column_exponents[0][team.first + i]); }
  let uneven_rows = rows.most - rows.least >= i32(UNEVEN_SPAN);
  if (team.rank < n) { row_exponents[own] = ${FACTORS ? "0" : "max(select(rows.most, exponent, uneven_rows), -R_BIAS)"}; }
  workgroupBarrier();

  for (var part = 0u; part < 2u; part++) {
    if (team.rank < select(n, p.sides, part == 1u)) {
      exponent = NONE;
      for (var i = 0u; i < n; i++) {
        exponent = max(exponent, exponent_of(memory[at(team, i, part * n + team.rank)], row_exponents[team.first + i]));
      }
      column_exponents[part][own] = exponent;
    }
  }
  workgroupBarrier();
  var columns = Range(-NONE, NONE, false);
  for (var j = 0u; j < count; j++) { columns = extend(columns, column_exponents[0][team.first + j]); }
  let uneven_columns = columns.most - columns.least >= i32(UNEVEN_SPAN);
  workgroupBarrier();

  for (var part = 0u; part < 2u; part++) {
    if (team.rank < select(n, p.sides, part == 1u)) {
      exponent = column_exponents[part][own];
      exponent = select(exponent, 0, (exponent == NONE)${FACTORS ? "" : " | ((part == 0u) & !uneven_columns)"});
      column_exponents[part][own] = exponent;
      for (var i = 0u; i < n; i++) {
        let cell = at(team, i, part * n + team.rank);
        memory[cell] = scaled(memory[cell], -exponent - row_exponents[team.first + i]);
      }
    }
  }
  workgroupBarrier();
  return Scaling(uneven_rows | uneven_columns, uneven_rows, rows.has_zero_line | columns.has_zero_line);
}

// Takes the row at source, times factor, out of the row at to, in the columns from start on.
fn subtract_row(to: u32, factor: T, source: u32, start: u32) {
  var j = i32(start);
  $for pass in 0..PASSES
  #pragma unroll 1
  for (; j + ${together(pass) - 1} <= i32(p.cols + p.sides); j += ${together(pass)}) {
    $for n in 0..together(pass)
    let v${n} = minus_product(memory[i32(to) + j + ${n}], factor, memory[i32(source) + j + ${n}]);
    $end
    $for n in 0..together(pass)
    memory[i32(to) + j + ${n}] = v${n};
    $end
  }
  $end
}

// The first place from j on whose candidate is the largest.
fn best_place(team: Team, j: u32) -> u32 {
  let first = i32(team.first);
  var chosen = i32(j);
  var best = R();
  var i = i32(j);
  $for pass in 0..PASSES
  #pragma unroll 1
  for (; i + ${together(pass)} <= i32(p.cols); i += ${together(pass)}) {
    $for n in 0..together(pass)
    let size${n} = sizes[j % 2u][first + i + ${n}];
    let better${n} = R_lt_numbers(best, size${n});
    best = select(best, size${n}, better${n});
    chosen = select(chosen, i + ${n}, better${n});
    $end
  }
  $end
  return u32(chosen);
}

// a / b, and exactly 1 if they are equal. A pivot too small for this is in a matrix whose
// result is then not finite, and so is left undecided.
fn over_pivot(a: T, b: T) -> T {
  $if T.vector
  let value = select(b, T_one(), T_is_zero(b));
  return divide_part(a, Divisor(T_one(), T_one(), value, T_fence(T_one() / value)));
  $else
  return divide(a, prepare_divisor(b));
  $end
}

// The place in which a lane's row has ended, and what all lanes know of the pivots.
struct Pivoting { place: u32, odd: bool, singular: bool }

fn factor(team: Team) -> Pivoting {
  var state = Pivoting(select(IDLE, team.rank, team.rank < p.cols), false, false);
  let row = at(team, team.rank, 0u);
  var j = 0u;
  for (var remaining = p.steps; remaining > 0u; remaining--) {
    let live = (state.place >= j) & (state.place != IDLE);
    if (live) {
      sizes[j % 2u][team.first + state.place] = T_abs1(memory[row + j]);
      candidates[j % 2u][team.first + state.place] = team.rank;
    }
    workgroupBarrier();
    if (state.place != IDLE) {
      let chosen = best_place(team, j);
      state.place = select(select(state.place, chosen, state.place == j), j, state.place == chosen);
      state.odd = state.odd != (chosen != j);
      state.singular = state.singular | R_is_zero(sizes[j % 2u][team.first + chosen]);
      if (state.place == j) { order[team.first + j] = team.rank; }
      if (state.place > j) {
        let pivot_row = at(team, candidates[j % 2u][team.first + chosen], 0u);
        let l = over_pivot(memory[row + j], memory[pivot_row + j]);
        memory[row + j] = l;
        subtract_row(row, l, pivot_row, j + 1u);
      }
    }
    j++;
  }
  workgroupBarrier();
  return state;
}

// The start of the row that has ended in place i.
fn placed(team: Team, i: u32) -> u32 { return at(team, order[team.first + i], 0u); }

// Solves with U for the right-hand sides, which have been through L already.
fn substitute_back(team: Team, place: u32) {
  var j = p.cols;
  for (var remaining = p.steps; remaining > 0u; remaining--) {
    j--;
    for (var c = team.rank; c <= p.sides; c += p.team_size) {
      let row = placed(team, j);
      memory[row + p.cols + c] = over_pivot(memory[row + p.cols + c], memory[row + j]);
    }
    workgroupBarrier();
    if (place < j) { subtract_row(at(team, team.rank, 0u), memory[at(team, team.rank, j)], placed(team, j), p.cols); }
    workgroupBarrier();
  }
}

// One round of Hager's estimate. With y the solution for the arbitrary column, it solves
// (L·U)ᴴ·z = sign(y), and returns this lane's |z|. The largest is a lower bound on ‖A⁻¹‖₁.
fn estimate_inverse(team: Team, place: u32) -> R {
  let last = p.cols + p.sides;
  var z = T();
  var reciprocal = T();
  if (place != IDLE) {
    z = T_sign(memory[at(team, team.rank, last)]);
    reciprocal = over_pivot(T_one(), T_conj(memory[at(team, team.rank, place)]));
  }
  // The steps go down through Uᴴ, and then up through Lᴴ.
  var step = 0u;
  for (var remaining = 2u * p.steps; remaining > 0u; remaining--) {
    let down = step < p.cols;
    let j = select(2u * p.cols - 1u - step, step, down);
    if (place == j) {
      z = T_mul(z, select(T_one(), reciprocal, down));
      memory[at(team, team.rank, last)] = z;
    }
    workgroupBarrier();
    if ((place != IDLE) & select((place < j), (place > j), down)) {
      z = minus_product(z, T_conj(memory[placed(team, j) + place]), memory[placed(team, j) + last]);
    }
    step++;
  }
  return T_abs(z);
}

$if METHOD == "determinant"
// Stores the determinant, its sign and its logarithm. The product keeps its exponent apart.
fn store_determinant(team: Team, state: Pivoting) {
  var mantissa = select(T_one(), T_neg(T_one()), state.odd);
  var exponent = 0;
  for (var j = 0u; j < p.cols; j++) {
    mantissa = T_mul(mantissa, memory[placed(team, j) + j]);
    let excess = T_exponent(mantissa);
    mantissa = T_ldexp(mantissa, -excess);
    exponent += excess + row_exponents[team.first + j] + column_exponents[0][team.first + j];
  }
  mantissa = select(mantissa, T(), state.singular);
  first_set(team.member, 0u, 0u, T_ldexp(mantissa, exponent));
  second_set(team.member, 0u, 0u, T_sign(mantissa));
  third_set(team.member, 0u, 0u, T_from_real(R_fma(R_from(f32(exponent)), R_ln2(), R_log(T_abs(mantissa)))));
}
$end

fn run(group: u32, lane: u32) {
  let team = join_team(group, lane);
  let n = p.cols;
  let own = team.rank;
  let scaling = load(team);

  // Each lane measures its column. A column's tiny elements count as zeros.
  var sum = R();
  var zeros = R();
  if (own < n) {
    for (var i = 0u; i < n; i++) {
      let v = memory[at(team, i, own)];
      sum = R_add(sum, T_abs(v));
      zeros = select(zeros, R_one(), T_exponent(v) < -R_BIAS / 2);
    }
    let irregular = f32(((own + 1u) * (own + 7u) * 2654435761u) >> 8u) * 0x1p-23 - 1.0;
    memory[at(team, own, n + p.sides)] = T_from(irregular + select(1.0, -1.0, irregular < 0.0));
  }
  let norm = team_maximum(team, n, sum);
  // The largest elements may mislead about the units of the rows, and in a sparse matrix of the columns too.
  // The scaling then stands only if it has left a small condition number.
  let sparse = !R_is_zero(team_maximum(team, n, zeros));
  let doubtful_units = (scaling.uneven_rows | (sparse & scaling.uneven)) & !scaling.has_zero_line;
  let state = factor(team);

  $if FACTORS
  for (var i = select(IDLE, 0u, own < n); i < n; i++) {
    let v = memory[placed(team, i) + own];
    second_set(team.member, i, own, unscaled(team, select(select(T(), T_one(), i == own), v, i > own), 0));
    third_set(team.member, i, own, unscaled(team, select(v, T(), i > own), column_exponents[0][lane]));
  }
  if (own < n) { first_set(team.member, own, 0u, i32(order[lane])); }
  $else
  // Elements of U that have grown far past those of A have lost its digits.
  let allowed = R_mul(sum, R_from(f32(MAX_GROWTH)));
  for (var i = select(IDLE, 0u, own < n); i <= min(own, n - 1u); i++) {
    if (!R_le(magnitude(memory[placed(team, i) + own]), allowed)) { report(team, UNDECIDED); }
  }
  substitute_back(team, state.place);
  let cond = R_mul(norm, estimate_inverse(team, state.place));
  if (own < n) {
    let well_conditioned = !state.singular & R_le(cond, select(condition_value(), R_from(f32(SCALING_GAIN * n)), doubtful_units));
    report(team, select(SOLVED, RESCALED, scaling.uneven));
    if (!well_conditioned) {
      report(team, select(${METHOD == "determinant" ? "SOLVED" : "select(ILL_CONDITIONED, SINGULAR, state.singular)"}, UNDECIDED, doubtful_units));
    }
  }
    $if METHOD == "determinant"
  if (own == 0u) { store_determinant(team, state); }
    $else
  for (var i = select(IDLE, 0u, own < p.sides); i < n; i++) {
    let exponent = column_exponents[1][lane] - column_exponents[0][team.first + i];
    first_set(team.member, i, own, unscaled(team, memory[placed(team, i) + n + own], exponent));
  }
    $end
  $end
  store_verdict(team);
}
