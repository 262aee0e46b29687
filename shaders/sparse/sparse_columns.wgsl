// The product of a sparse matrix and several columns. A workgroup takes one block, and one
// band of 2^p.shift columns.
//
// Its lanes form teams, with a lane for each column, so that a team reads neighbouring
// memory. Each team walks an equal span of the block's entries, whatever their rows, and
// stores a sum wherever a row ends. Only the first such row can have begun in an earlier
// span. That one is held back until the other teams have left what they summed of it.

$include "block.inc.wgsl"

var<workgroup> columns: array<u32, BLOCK>;
// For the last entry of a row, that row plus 1. For any other, 0.
var<workgroup> ends: array<u32, BLOCK>;
// What each lane has summed after the last end in its span, and whether its team met an end.
var<workgroup> tails: array<T, LANES>;
var<workgroup> met_end: array<u32, ${LANES / 2}>;

fn run(member: u32, group: u32, lane: u32) {
  let block = block_at(group / p.bands);
  let width = 1u << p.shift;
  let first_col = (group % p.bands) << p.shift;
  for (var k = lane; k < block.count; k += LANES) {
    columns[k] = u32(tables_load(block.first + k));
    ends[k] = 0u;
  }
  workgroupBarrier();
  for (var row = block.first_row + lane; row < block.end_row; row += LANES) {
    let end = start_of(block, row + 1u);
    if (end > start_of(block, row)) {
      ends[end - 1u] = row + 1u;
    } else {
      for (var j = first_col; j < min(first_col + width, p.cols); j++) { dst_set(member, row, j, T()); }
    }
  }
  workgroupBarrier();

  let team = lane >> p.shift;
  let col = first_col + (lane & (width - 1u));
  let span = (BLOCK / LANES) << p.shift;
  let stop = select(0u, min((team + 1u) * span, block.count), col < p.cols);
  var sum = T();
  var held = T();
  var held_end = 0u;
  for (var k = team * span; k < stop; k += UNROLL) {
    $for n in 0..UNROLL
    let at${n} = min(k + ${n}u, stop - 1u);
    let value${n} = values_load(p.values_offset + block.first + at${n});
    let x${n} = src_get(member, columns[at${n}], col);
    $end
    $for n in 0..UNROLL
    if (k + ${n}u < stop) {
      sum = T_fma(value${n}, x${n}, sum);
      let end = ends[at${n}];
      if (end != 0u) {
        if (held_end == 0u) {
          held = sum;
          held_end = end;
        } else {
          dst_set(member, end - 1u, col, sum);
        }
        sum = T();
      }
    }
    $end
  }
  tails[lane] = sum;
  if (col == first_col) { met_end[team] = held_end; }
  workgroupBarrier();

  if (held_end != 0u) {
    for (var back = 1u; back <= team; back++) {
      held = T_add(held, tails[lane - back * width]);
      if (met_end[team - back] != 0u) { break; }
    }
    store_sum(block, member, held_end - 1u, col, held);
  }
}
