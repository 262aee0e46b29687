// Jacobi's method for a small matrix: by METHOD the eigenproblem of a Hermitian one, or the SVD of
// one that is not wide. Rotations of pairs of columns make A diagonal, or its columns orthogonal.
//
// A pair has p.helpers lanes, which take its rows by turns. The rounds of a sweep bring each two columns
// together once, as in a tournament. If vectors are wanted, V lies under A, and so gets the same rotations.

$include "small.inc.wgsl"

$let HERMITIAN = METHOD == "eigh"

// The count of sweeps up to the last in which a team rotated.
var<workgroup> sweeps: array<atomic<u32>, LANES>;

$if HERMITIAN
  $include "small_hermitian.inc.wgsl"

fn shift(team: Team, i: u32, j: u32, largest: R) -> i32 { return R_exponent(largest); }
fn check_difference(team: Team, difference: R) {}
$end

// Brings A into memory, scaled to near 1, and returns the exponent that undoes that.
fn load(team: Team) -> i32 {
  $if HERMITIAN
  let largest = load_triangles(team);
  symmetrize(team, largest);
  $else
  var largest = R();
  var finite = true;
  for (var j = team.rank; j < p.cols; j += p.team_size) {
    #pragma unroll 4
    for (var i = 0u; i < p.rows; i++) {
      let v = a_get(team.member, i, j);
      finite = finite & T_is_finite(v);
      memory[at(team, i, j)] = v;
      largest = larger(largest, magnitude(v));
    }
  }
  require_finite(team, finite);
  largest = team_maximum(team, min(p.team_size, p.cols), largest);
  $end
  for (var j = team.rank; j < p.cols; j += p.team_size) {
    $if !HERMITIAN
    for (var i = 0u; i < p.rows; i++) { memory[at(team, i, j)] = scaled(memory[at(team, i, j)], -R_exponent(largest)); }
    $end
    for (var i = p.rows; i < p.height; i++) { memory[at(team, i, j)] = select(T(), T_one(), i - p.rows == j); }
  }
  return R_exponent(largest);
}

// The rotation (c, s) of two columns that makes a Hermitian 2×2 matrix diagonal. It moves
// so much from the first element of the diagonal to the second.
struct Rotation { c: R, s: T, moved: R }

// The matrix has the diagonal first and second, and above it beside, whose modulus is size.
fn rotation_of(first: R, second: R, beside: T, size: R) -> Rotation {
  let gap = R_mul(R_sub(second, first), R_from(0.5));
  // The squares of small values would underflow.
  let scale = R_normalizer(larger(R_abs(gap), size));
  let x = R_fence(R_mul(gap, scale));
  let y = R_fence(R_mul(size, scale));
  let tangent = R_div(y, R_add(x, R_copysign(R_sqrt(R_fma(x, x, R_mul(y, y))), x)));
  let c = R_div(R_one(), R_sqrt(R_fma(tangent, tangent, R_one())));
  return Rotation(c, T_scale(T_sign(beside), R_mul(c, tangent)), R_mul(tangent, size));
}

// Rotates this helper's share of two lines of so many elements, step apart.
fn rotate(first: u32, second: u32, step: u32, count: u32, helper: u32, c: R, s: T) {
  let apart = i32(second - first);
  let stride = i32(step * p.helpers);
  let end = i32(first + count * step);
  var k = i32(first + helper * step);
  $for pass in 0..PASSES
  #pragma unroll 1
  for (; k + ${together(pass) - 1} * stride < end; k += ${together(pass)} * stride) {
    $for n in 0..together(pass)
    let x${n} = memory[k + ${n} * stride];
    let y${n} = memory[k + ${n} * stride + apart];
    $end
    $for n in 0..together(pass)
    memory[k + ${n} * stride] = T_fma(T_neg(T_conj(s)), y${n}, T_scale(x${n}, c));
    memory[k + ${n} * stride + apart] = T_fma(s, x${n}, T_scale(y${n}, c));
    $end
  }
  $end
}

// The Hermitian 2×2 matrix that a rotation is to make diagonal.
struct Pair { first: R, second: R, beside: T }

fn pair_of(team: Team, a: u32, b: u32) -> Pair {
  $if HERMITIAN
  return Pair(T_re(memory[at(team, a, a)]), T_re(memory[at(team, b, b)]), memory[at(team, a, b)]);
  $else
  var pair = Pair(R(), R(), T());
  let stride = i32(p.stride);
  let end = i32(at(team, p.rows, a));
  var k = i32(at(team, 0u, a));
    $for pass in 0..PASSES
  #pragma unroll 1
  for (; k + ${together(pass) - 1} * stride < end; k += ${together(pass)} * stride) {
      $for n in 0..together(pass)
    let x${n} = memory[k + ${n} * stride];
    let y${n} = memory[k + ${n} * stride + i32(b - a)];
    pair.first = T_re(T_fma(T_conj(x${n}), x${n}, T_from_real(pair.first)));
    pair.second = T_re(T_fma(T_conj(y${n}), y${n}, T_from_real(pair.second)));
    pair.beside = T_fma(T_conj(x${n}), y${n}, pair.beside);
      $end
  }
    $end
  return pair;
  $end
}

// One round of a sweep, which does nothing unless busy.
fn play_round(team: Team, round: u32, sweep: u32, busy: bool) {
  // An odd count of columns is made even by one that is not there.
  let circle = (p.cols - 1u) | 1u;
  let seat = team.rank & (p.seats - 1u);
  let helper = team.rank >> countOneBits(p.seats - 1u);
  let one = round + seat - select(0u, circle, round + seat >= circle);
  let another = select(round - seat + select(0u, circle, round < seat), circle, seat == 0u);
  let a = min(one, another);
  let b = max(one, another);
  var rotates = busy & (2u * seat < circle) & (b < p.cols);
  var pair = Pair(R(), R(), T());
  if (rotates) { pair = pair_of(team, a, b); }
  workgroupBarrier();

  var r = Rotation(R(), T(), R());
  if (rotates) {
    let size = T_abs(pair.beside);
    // The bound is relative to the pair's own diagonal, so that a block of small values is solved too.
    let bound = R_mul(R_fence(R_mul(tolerance_value(), R_sqrt(R_abs(pair.first)))), R_sqrt(R_abs(pair.second)));
    $if HERMITIAN
    rotates = R_lt_numbers(bound, size) & R_lt_numbers(vanished_value(), size);
    $else
    rotates = R_lt_numbers(bound, size) & R_lt_numbers(vanished_value(), pair.first) & R_lt_numbers(vanished_value(), pair.second);
    $end
    if (rotates) {
      if (helper == 0u) { atomicMax(&sweeps[team.first], sweep + 1u); }
      r = rotation_of(pair.first, pair.second, pair.beside, size);
      rotate(at(team, 0u, a), at(team, 0u, b), p.stride, p.height, helper, r.c, r.s);
    }
  }
  workgroupBarrier();
  $if HERMITIAN
  if (rotates) {
    rotate(at(team, a, 0u), at(team, b, 0u), 1u, p.cols, helper, r.c, T_conj(r.s));
    // The helper that has rotated a column of the pair sets it to its exact values.
    if ((a & (p.helpers - 1u)) == helper) {
      memory[at(team, a, a)] = T_from_real(R_sub(pair.first, r.moved));
      memory[at(team, b, a)] = T();
    }
    if ((b & (p.helpers - 1u)) == helper) {
      memory[at(team, a, b)] = T();
      memory[at(team, b, b)] = T_from_real(R_add(pair.second, r.moved));
    }
  }
  workgroupBarrier();
  $end
}

// Divides the rows of column j from start up to end by their length, and returns it.
fn normalize_column(team: Team, j: u32, start: u32, end: u32) -> R {
  var exponent = -R_BIAS;
  for (var i = start; i < end; i++) { exponent = max(exponent, T_exponent(memory[at(team, i, j)])); }
  var square = R();
  for (var i = start; i < end; i++) {
    let v = scaled(memory[at(team, i, j)], -exponent);
    memory[at(team, i, j)] = v;
    square = R_add(square, T_abs2(v));
  }
  let length = R_sqrt(square);
  for (var i = select(start, end, R_is_zero(length)); i < end; i++) {
    memory[at(team, i, j)] = ${T.complex ? "T_unscale" : "T_div"}(memory[at(team, i, j)], length);
  }
  return scaled_size(length, exponent);
}

// The values lie in the row under the others.
fn value_of(team: Team, j: u32) -> R { return T_re(memory[at(team, p.height, j)]); }

// Whether a column of U is still to be found, when those before next have been. It is rounding
// errors alone, or zeros, which the sweeps have left as they were.
fn is_missing(team: Team, j: u32, next: u32) -> bool {
  return (j >= next) & R_le(T_abs2(T_from_real(value_of(team, j))), R_mul(vanished_value(), R_from(2.0)));
}

// Makes column j of U orthogonal to the others. It starts as the axis that they cover least.
fn complete(team: Team, j: u32) {
  var axis = 0u;
  var least = R_inf();
  for (var i = 0u; i < p.rows; i++) {
    var covered = R();
    for (var k = 0u; k < p.cols; k++) {
      if (!is_missing(team, k, j)) { covered = R_add(covered, T_abs2(memory[at(team, i, k)])); }
    }
    axis = select(axis, i, R_lt(covered, least));
    least = R_min(least, covered);
  }
  for (var i = 0u; i < p.rows; i++) { memory[at(team, i, j)] = select(T(), T_one(), i == axis); }
  // Gram and Schmidt's method, twice over.
  for (var turn = 0u; turn < 2u * p.cols; turn++) {
    let k = turn % p.cols;
    if (is_missing(team, k, j)) { continue; }
    var product = T();
    for (var i = 0u; i < p.rows; i++) { product = T_fma(T_conj(memory[at(team, i, k)]), memory[at(team, i, j)], product); }
    for (var i = 0u; i < p.rows; i++) { memory[at(team, i, j)] = T_fma(T_neg(product), memory[at(team, i, k)], memory[at(team, i, j)]); }
  }
  let length = normalize_column(team, j, 0u, p.rows);
}

fn run(group: u32, lane: u32) {
  atomicStore(&sweeps[lane], 0u);
  let team = join_team(group, lane);
  let exponent = load(team);
  let vectors = p.height > p.rows;

  // A team that has finished waits at the barriers for the count of sweeps to run out, as
  // FXC takes no barrier in a loop that the data ends.
  var sweep = 0u;
  for (var sweeps_left = p.most_sweeps; sweeps_left > 0u; sweeps_left--) {
    let busy = (team.rank != IDLE) & (atomicLoad(&sweeps[team.first]) == sweep);
    workgroupBarrier();
    var round = 0u;
    for (var remaining = p.steps; remaining > 0u; remaining--) {
      play_round(team, round, sweep, busy);
      round++;
    }
    sweep++;
  }
  if ((team.rank == 0u) & (atomicLoad(&sweeps[team.first]) == sweep)) { report(team, UNDECIDED); }

  for (var j = team.rank; j < p.cols; j += p.team_size) {
    var value = T_re(memory[at(team, j, j)]);
    // The rounding of the rotations has changed the length of a column of V a little.
    for (var part = ${HERMITIAN ? 1 : 0}u; part < select(1u, 2u, vectors); part++) {
      let length = normalize_column(team, j, part * p.rows, p.rows + part * p.cols);
      value = select(value, length, part == 0u);
    }
    memory[at(team, p.height, j)] = T_from_real(value);
  }
  workgroupBarrier();
  $if !HERMITIAN
  for (var j = select(IDLE, 0u, vectors & (team.rank == 0u)); j < p.cols; j++) {
    if (is_missing(team, j, 0u)) { complete(team, j); }
  }
  workgroupBarrier();
  $end

  // Each column counts those that come before it in the order of the values.
  for (var j = team.rank; j < p.cols; j += p.team_size) {
    let value = value_of(team, j);
    var place = 0u;
    for (var k = 0u; k < p.cols; k++) {
      let before = R_before(value_of(team, k), value);
      let after = R_before(value, value_of(team, k));
      place += u32(${HERMITIAN ? "before" : "after"} | (!before & !after & (k < j)));
    }
    first_set(team.member, place, 0u, unscaled(team, T_from_real(value), exponent));
    for (var i = select(IDLE, ${HERMITIAN ? "p.rows" : "0u"}, vectors); i < p.height; i++) {
      $if HERMITIAN
      second_set(team.member, i - p.rows, place, memory[at(team, i, j)]);
      $else
      if (i < p.rows) {
        second_set(team.member, i, place, memory[at(team, i, j)]);
      } else {
        third_set(team.member, i - p.rows, place, memory[at(team, i, j)]);
      }
      $end
    }
  }
  store_verdict(team);
}
