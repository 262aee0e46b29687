// Jacobi's method for a small matrix: by METHOD the eigenproblem of a Hermitian one, or the SVD of
// one that is not wide. Rotations of pairs of columns make A diagonal, or its columns orthogonal.
//
// A lane takes a pair, and the rounds of a sweep bring each two columns together once, as
// in a tournament. If vectors are wanted, V lies under A, and so gets the same rotations.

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
  for (var j = team.rank; j < p.cols; j += p.team_size) {
    #pragma unroll 4
    for (var i = 0u; i < p.rows; i++) {
      let v = checked(team, a_get(team.member, i, j));
      memory[at(team, i, j)] = v;
      largest = larger(largest, magnitude(v));
    }
  }
  largest = team_maximum(team, min(p.team_size, p.cols), largest);
  $end
  for (var j = team.rank; j < p.cols; j += p.team_size) {
    $if !HERMITIAN
    for (var i = 0u; i < p.rows; i++) { memory[at(team, i, j)] = T_ldexp(memory[at(team, i, j)], -R_exponent(largest)); }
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
  let exponent = R_exponent(larger(R_abs(gap), size));
  let x = R_ldexp(gap, -exponent);
  let y = R_ldexp(size, -exponent);
  let tangent = R_div(y, R_add(x, R_copysign(R_sqrt(R_fma(x, x, R_mul(y, y))), x)));
  let c = R_div(R_one(), R_sqrt(R_fma(tangent, tangent, R_one())));
  return Rotation(c, T_scale(T_sign(beside), R_mul(c, tangent)), R_mul(tangent, size));
}

// Rotates two lines of so many elements, step apart.
fn rotate(first: u32, second: u32, step: u32, count: u32, c: R, s: T) {
  #pragma unroll 4
  for (var i = 0u; i < count; i++) {
    let x = memory[first + i * step];
    let y = memory[second + i * step];
    memory[first + i * step] = T_fma(T_neg(T_conj(s)), y, T_scale(x, c));
    memory[second + i * step] = T_fma(s, x, T_scale(y, c));
  }
}

// One round of a sweep, which does nothing unless busy.
fn play_round(team: Team, round: u32, sweep: u32, busy: bool) {
  // An odd count of columns is made even by one that is not there.
  let circle = (p.cols - 1u) | 1u;
  let one = (round + team.rank) % circle;
  let another = select((round + circle - team.rank) % circle, circle, team.rank == 0u);
  let a = min(one, another);
  let b = max(one, another);
  var rotates = busy & (2u * team.rank < circle) & (b < p.cols);
  var r = Rotation();
  var first = R();
  var second = R();
  if (rotates) {
    var beside = T();
    $if HERMITIAN
    first = T_re(memory[at(team, a, a)]);
    second = T_re(memory[at(team, b, b)]);
    beside = memory[at(team, a, b)];
    let size = T_abs(beside);
    rotates = R_lt(tolerance_value(), size);
    $else
    #pragma unroll 4
    for (var i = 0u; i < p.rows; i++) {
      let x = memory[at(team, i, a)];
      let y = memory[at(team, i, b)];
      first = R_add(first, T_abs2(x));
      second = R_add(second, T_abs2(y));
      beside = T_fma(T_conj(x), y, beside);
    }
    let size = T_abs(beside);
    rotates = R_lt(vanished_value(), R_min(first, second)) & R_lt(R_mul(R_mul(tolerance_value(), R_fence(R_sqrt(first))), R_sqrt(second)), size);
    $end
    if (rotates) {
      atomicMax(&sweeps[team.first], sweep + 1u);
      r = rotation_of(first, second, beside, size);
      rotate(at(team, 0u, a), at(team, 0u, b), p.stride, p.height, r.c, r.s);
    }
  }
  workgroupBarrier();
  $if HERMITIAN
  if (rotates) {
    rotate(at(team, a, 0u), at(team, b, 0u), 1u, p.cols, r.c, T_conj(r.s));
    memory[at(team, a, a)] = T_from_real(R_sub(first, r.moved));
    memory[at(team, b, b)] = T_from_real(R_add(second, r.moved));
    memory[at(team, a, b)] = T();
    memory[at(team, b, a)] = T();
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
    let v = T_ldexp(memory[at(team, i, j)], -exponent);
    memory[at(team, i, j)] = v;
    square = R_add(square, T_abs2(v));
  }
  let length = R_sqrt(square);
  for (var i = select(start, end, R_is_zero(length)); i < end; i++) {
    memory[at(team, i, j)] = ${T.complex ? "T_unscale" : "T_div"}(memory[at(team, i, j)], length);
  }
  return R_ldexp(length, exponent);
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
  for (var sweeps_left = SWEEPS; sweeps_left > 0u; sweeps_left--) {
    let busy = (team.rank != IDLE) & (atomicLoad(&sweeps[team.first]) == sweep);
    workgroupBarrier();
    var round = 0u;
    for (var remaining = p.steps; remaining > 0u; remaining--) {
      play_round(team, round, sweep, busy);
      round++;
    }
    sweep++;
  }
  if ((team.rank == 0u) & (atomicLoad(&sweeps[team.first]) == SWEEPS)) { report(team, UNDECIDED); }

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
