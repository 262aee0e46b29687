// The product for large batches of tiny, aligned matrices. A whole product fits
// the cache, so workgroup memory and its barriers would only be in the way: each
// invocation reads its factors itself, in fours, and keeps a 4×4 block of C in
// registers. A block's rows lie p.blocks_down apart, so that neighbours read neighbours.

$include "job.inc.wgsl"

fn run(group: u32, lane: u32) {
  let block = group * LANES + lane;
  if (block >= p.blocks) { return; }
  let line = block / p.blocks_across;
  let member = line / p.blocks_down;
  let job = job_at(member, 0u, 0u, p.m, p.n);
  let top = line - member * p.blocks_down;
  let j = (block - line * p.blocks_across) * 4u;
  // A row past the end repeats the last row of A, and leaves C alone.
  $for r in 0..4
  let row${r} = top + ${r}u * p.blocks_down;
  let i${r} = min(row${r}, p.m - 1u);
  var sum${r} = T4();
  $end

  #pragma unroll 1
  for (var k = 0u; k < job.end; k += 4u) {
    // Each of a0 to a3 is four values of k in one row, and each of b0 to b3 four columns at one k.
    $for r in 0..4
    let a${r} = a_load4(a_index(job.a, i${r}, k));
    $end
    $for n in 0..4
    let b${n} = b_load4(b_index(job.b, j, k + ${n}u));
    $end
    $for n in 0..4
      $for r in 0..4
    sum${r} += a${r}.${xyzw(n)} * b${n};
      $end
    $end
  }

  $for r in 0..4
  sum${r} *= job.alpha;
  $end
  if (!T_is_zero(job.beta)) {
    $for r in 0..4
    var old${r} = T4();
    if (row${r} < p.m) { old${r} = c_load4(c_index(job.c, i${r}, j)); }
    $end
    $for r in 0..4
    sum${r} += job.beta * old${r};
    $end
  }
  $for r in 0..4
  if (row${r} < p.m) { c_store4(c_index(job.c, i${r}, j), sum${r}); }
  $end
}
