// Brings a symmetric or Hermitian member into memory. The kernel defines shift(team, i, j, largest),
// the exponent that is taken from element (i, j), and check_difference(team, difference).

// Loads the triangles that are to be read, and returns the largest magnitude.
fn load_triangles(team: Team) -> R {
  var largest = R();
  var finite = true;
  for (var j = team.rank; j < p.cols; j += p.team_size) {
    #pragma unroll 4
    for (var i = 0u; i < p.cols; i++) {
      let mirrored = select(p.triangle == LOWER, p.triangle == UPPER, (i > j)) & (i != j);
      var v = a_get(team.member, select(i, j, mirrored), select(j, i, mirrored));
      v = select(v, T_conj(v), mirrored);
      v = select(v, T_from_real(T_re(v)), (i == j) & (p.triangle != BOTH));
      memory[at(team, i, j)] = v;
      finite = finite & T_is_finite(v);
      largest = larger(largest, magnitude(v));
    }
  }
  require_finite(team, finite);
  return team_maximum(team, min(p.team_size, p.cols), largest);
}

// Scales both triangles, and replaces them by their mean.
fn symmetrize(team: Team, largest: R) {
  let top = R_exponent(largest);
  let allowed = R_mul(asymmetry_value(), scaled_size(largest, -top));
  for (var i = team.rank; i < p.cols; i += p.team_size) {
    for (var j = 0u; j <= i; j++) {
      let exponent = shift(team, i, j, largest);
      let below = memory[at(team, i, j)];
      let above = T_conj(memory[at(team, j, i)]);
      var mean = scaled(below, -exponent);
      if (!T_eq(below, above)) {
        let difference = T_sub(scaled(above, -exponent), mean);
        if (!T_is_finite(difference)) {
          report(team, UNDECIDED);
        } else if (R_lt(allowed, scaled_size(magnitude(difference), exponent - top))) {
          report(team, NOT_SYMMETRIC);
        } else {
          check_difference(team, magnitude(difference));
        }
        mean = T_add(mean, T_scale(difference, R_from(0.5)));
      }
      memory[at(team, j, i)] = T_conj(mean);
      memory[at(team, i, j)] = select(mean, T_from_real(T_re(mean)), i == j);
    }
  }
  workgroupBarrier();
}
