// The product of a sparse matrix and a vector. A workgroup takes one block.
//
// First the lanes multiply the block's entries, whatever their rows, into workgroup memory:
// so each does the same work, and neighbours read neighbouring memory. Then a lane adds up
// each row. Lest a row of hundreds keep the others waiting, it takes whole chunks of
// products at a time, whose sums are made ahead.

$include "block.inc.wgsl"

// The products, and after them the sum of each chunk.
var<workgroup> terms: array<T, ${BLOCK + BLOCK / CHUNK}>;

fn run(member: u32, group: u32, lane: u32) {
  let block = block_at(group);
  // The bounds of the lane's first row are asked for early, to arrive with the entries.
  var row = block.first_row + lane;
  var k = start_of(block, min(row, block.end_row));
  var end = start_of(block, min(row + 1u, block.end_row));

  for (var at = lane; at < block.count; at += UNROLL * LANES) {
    // Past the end, the last entry is read again, so that no load waits for a branch.
    $for n in 0..UNROLL
    let entry${n} = block.first + min(at + ${n}u * LANES, block.count - 1u);
    let column${n} = u32(tables_load(entry${n}));
    let value${n} = values_load(p.values_offset + entry${n});
    $end
    $for n in 0..UNROLL
    let x${n} = src_load(src_index(member, 0u, 0u) + column${n});
    $end
    $for n in 0..UNROLL
    if (at + ${n}u * LANES < block.count) { terms[at + ${n}u * LANES] = T_mul(value${n}, x${n}); }
    $end
  }
  workgroupBarrier();

  if (p.chunked != 0u) {
    if (lane < block.count / CHUNK) {
      var sum = T();
      // Each lane starts at another place in its chunk, and so in another bank of memory.
      for (var n = 0u; n < CHUNK; n++) { sum = T_add(sum, terms[lane * CHUNK + (lane + n) % CHUNK]); }
      terms[BLOCK + lane] = sum;
    }
    workgroupBarrier();
  }

  while (row < block.end_row) {
    var sum = T();
    while (k < end) {
      let whole = (p.chunked != 0u) & (k % CHUNK == 0u) & (k + CHUNK <= end);
      sum = T_add(sum, terms[select(k, BLOCK + k / CHUNK, whole)]);
      k += select(1u, CHUNK, whole);
    }
    store_sum(block, member, row, 0u, sum);
    row += LANES;
    if (row < block.end_row) {
      k = start_of(block, row);
      end = start_of(block, row + 1u);
    }
  }
}
