// One launch of a panel of Householder's QR.
//
// The first p.done columns of v are the reflectors of the last strip, if any. Each workgroup
// takes SUMS of the columns of a, and applies those to them. The first group then finds the
// reflectors of its own columns. A lane keeps to its own rows, LANES apart, and each pass over
// them applies one reflector and sums the products for the next.

$include "reflector.inc.wgsl"
$include "sums.inc.wgsl"

// The row at which a step's reflector starts.
var<workgroup> top_row: array<T, SUMS>;

// This lane's element of the group's column j.
$macro pick(name, j)
      var ${name} = a0;
  $for c in 1..SUMS
      ${name} = select(${name}, a${c}, ${j} == ${c}u);
  $end
$end

fn run(member: u32, group: u32, lane: u32) {
  let width = min(SUMS, p.cols - group * SUMS);
  let corner = a_index(member, 0u, group * SUMS);
  // Direct3D's FXC takes any value that a divergent loop has read for divergent,
  // so the loop around the barriers has a counter that nothing else reads.
  var remaining = p.done + select(0u, min(SUMS, p.cols), group == 0u);

  // The reflector of the step before, and what each column gains of its vector.
  var h = Reflector(T(), R());
  $for c in 0..SUMS
  var weight${c} = T();
  $end
  var step = 0u;
  loop {
    // The columns from this one on still change. The one before it has given the last reflector.
    let unfinished = step - min(step, p.done);
    $for c in 0..SUMS
    var product${c} = T();
    $end
    for (var i = lane; i < p.rows; i += LANES) {
      if (i + 1u < step) { continue; }
      $for c in 0..SUMS
      var a${c} = a_load(corner + min(${c}u, width - 1u) * p.a_col + i);
      $end
      var last = T();
      var x = T();
      if (step - 1u < p.done) { last = v_get(member, i, step - 1u); }
      if (step < p.done) { x = v_get(member, i, step); }

      if (unfinished > 0u) {
        $expand pick("given", "unfinished - 1u")
        last = vector_element(h, given, i + 1u == step);
        v_set(member, i, step - 1u, last);
      }
      $for c in 0..SUMS
      if ((step > 0u) & (${c}u >= unfinished) & (${c}u < width)) {
        a${c} = T_fma(last, weight${c}, a${c});
        a_store(corner + ${c}u * p.a_col + i, a${c});
      }
      $end

      if (i < step) { continue; }
      $expand pick("own", "unfinished")
      x = T_conj(select(own, x, step < p.done));
      $for c in 0..SUMS
      product${c} = T_fma(x, a${c}, product${c});
      $end
      if (i == step) {
        $for c in 0..SUMS
        top_row[${c}] = a${c};
        $end
      }
    }
    if (remaining == 0u) { break; }
    remaining--;

    $for c in 0..SUMS
    parts[${c}][lane] = product${c};
    $end
    add_parts(lane, SUMS);
    h = Reflector(T(), R_one()); // where x is the vector already
    if (step >= p.done) {
      h = reflector_of(top_row[unfinished], T_re(totals[unfinished]));
      if (lane == 0u) { beta_set(member, unfinished, 0u, T_neg(h.shift)); }
    }
    $for c in 0..SUMS
    weight${c} = T_neg(vector_product(h, top_row[${c}], totals[${c}]));
    $end
    workgroupBarrier();
    step++;
  }
}
