// Cholesky's factorization of a small matrix, with its diagonal scaled to near 1. A lane takes a row.

$include "eliminate.inc.wgsl"
$include "small.inc.wgsl"
$include "small_hermitian.inc.wgsl"

// The exponent that is taken from each row and column.
var<workgroup> exponents: array<i32, LANES>;

fn shift(team: Team, i: u32, j: u32, largest: R) -> i32 { return exponents[team.first + i] + exponents[team.first + j]; }

// A large element elsewhere must not hide that the triangles disagree on small rows.
fn check_difference(team: Team, difference: R) {
  if (R_lt(R_from(0.0625), difference)) { report(team, UNDECIDED); }
}

fn run(group: u32, lane: u32) {
  let team = join_team(group, lane);
  let i = team.rank;
  let largest = load_triangles(team);
  if (i < p.cols) { exponents[lane] = R_exponent(T_re(memory[at(team, i, i)])) >> 1u; }
  workgroupBarrier();
  symmetrize(team, largest);

  // Each lane finds the pivot for itself, which saves a barrier. So the diagonal stays as it was until the end.
  var own_root = R();
  var j = 0u;
  for (var remaining = p.steps; remaining > 0u; remaining--) {
    if ((i >= j) & (i < p.cols)) {
      var v = memory[at(team, i, j)];
      var pivot = T_re(memory[at(team, j, j)]);
      let own = i32(at(team, i, 0u));
      let top = i32(at(team, j, 0u));
      var k = 0;
      $for pass in 0..PASSES
      #pragma unroll 1
      for (; k + ${together(pass)} <= i32(j); k += ${together(pass)}) {
        $for n in 0..together(pass)
        let l${n} = memory[top + k + ${n}];
        v = minus_product(v, memory[own + k + ${n}], T_conj(l${n}));
        pivot = T_re(minus_product(T_from_real(pivot), l${n}, T_conj(l${n})));
        $end
      }
      $end
      let root = R_sqrt(pivot);
      if (i > j) {
        memory[at(team, i, j)] = ${T.complex ? "T_unscale" : "T_div"}(v, root);
      } else if (R_lt(R(), pivot)) {
        own_root = root;
      } else {
        report(team, NOT_DEFINITE);
      }
    }
    workgroupBarrier();
    j++;
  }

  // A lane now takes a column.
  for (var row = select(IDLE, 0u, i < p.cols); row < p.cols; row++) {
    let v = select(select(T(), T_from_real(own_root), row == i), memory[at(team, row, i)], row > i);
    first_set(team.member, row, i, unscaled(team, v, exponents[team.first + row]));
  }
  store_verdict(team);
}
