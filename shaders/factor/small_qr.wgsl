// Householder's QR of a small matrix, with its columns scaled to near 1. A lane takes a column
// of A, and then one of Q, which lies beside A. Each step first brings the row with the largest
// element to the top, so that a small row is not lost among large ones.

$include "reflector.inc.wgsl"
$include "small.inc.wgsl"

// A step swaps its row with another, and then reflects. Its column stays as it was before both.
struct Step { other: u32, h: Reflector }

var<workgroup> steps: array<Step, LANES>;

fn step_of(team: Team, j: u32) -> Step {
  var other = j;
  var best = R();
  var square = R();
  for (var i = j; i < p.rows; i++) {
    let size = T_abs2(memory[at(team, i, j)]);
    square = R_add(square, size);
    if (u64_lt(R_words(best), R_words(size))) {
      best = size;
      other = i;
    }
  }
  return Step(other, reflector_of(memory[at(team, other, j)], square));
}

// Reflects column c by step j, but with its rows not yet swapped: the reflector starts at the other row.
fn reflect_column(team: Team, j: u32, step: Step, c: u32) {
  var product = T();
  for (var i = j; i < p.rows; i++) { product = T_fma(T_conj(memory[at(team, i, j)]), memory[at(team, i, c)], product); }
  let weight = T_neg(vector_product(step.h, memory[at(team, step.other, c)], product));
  for (var i = j; i < p.rows; i++) {
    memory[at(team, i, c)] = T_fma(vector_element(step.h, memory[at(team, i, j)], i == step.other), weight, memory[at(team, i, c)]);
  }
}

fn swap(a: u32, b: u32) {
  let v = memory[a];
  memory[a] = memory[b];
  memory[b] = v;
}

// The phase that makes a diagonal element of R positive.
fn phase_of(step: Step) -> T { return select(T_sign(T_neg(step.h.shift)), T_one(), T_is_zero(step.h.shift)); }

fn run(group: u32, lane: u32) {
  let team = join_team(group, lane);
  let c = team.rank;
  let k = min(p.rows, p.cols);
  var exponent = -R_BIAS;
  if (c < p.cols) {
    var finite = true;
    #pragma unroll 4
    for (var i = 0u; i < p.rows; i++) {
      let v = a_get(team.member, i, c);
      finite = finite & T_is_finite(v);
      memory[at(team, i, c)] = v;
      exponent = max(exponent, T_exponent(v));
    }
    require_finite(team, finite);
    for (var i = 0u; i < p.rows; i++) { memory[at(team, i, c)] = scaled(memory[at(team, i, c)], -exponent); }
  }

  var j = 0u;
  for (var remaining = p.steps; remaining > 0u; remaining--) {
    workgroupBarrier();
    if ((c >= j) & (c < p.cols)) {
      let step = step_of(team, j);
      if (c == j) {
        steps[lane] = step;
      } else {
        reflect_column(team, j, step, c);
        swap(at(team, j, c), at(team, step.other, c));
      }
    }
    j++;
  }
  workgroupBarrier();

  for (var i = select(IDLE, 0u, c < p.cols); i < k; i++) {
    let step = steps[team.first + i];
    let v = select(T_mul(T_conj(phase_of(step)), memory[at(team, i, c)]), T_from_real(T_abs(step.h.shift)), i == c);
    second_set(team.member, i, c, unscaled(team, select(v, T(), i > c), exponent));
  }
  if (c < k) {
    let q = p.cols + c;
    for (var i = 0u; i < p.rows; i++) { memory[at(team, i, q)] = select(T(), phase_of(steps[lane]), i == c); }
    for (var after = c + 1u; after > 0u; after--) {
      let step = steps[team.first + after - 1u];
      swap(at(team, after - 1u, q), at(team, step.other, q));
      reflect_column(team, after - 1u, step, q);
    }
    for (var i = 0u; i < p.rows; i++) { first_set(team.member, i, c, memory[at(team, i, q)]); }
  }
  store_verdict(team);
}
