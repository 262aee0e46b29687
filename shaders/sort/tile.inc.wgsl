// A tile of items in workgroup memory, and the merging of sorted ranges in it. Each lane
// makes RUN consecutive items of a merge. RUN is odd, which spreads the lanes over the banks.

$include "item.inc.wgsl"

const TILE = LANES * RUN;

var<workgroup> highs: array<u32, TILE>;
$if T.double
var<workgroup> lows: array<u32, TILE>;
$end
$if indices
var<workgroup> origins: array<u32, TILE>;
$end

fn tile_item(at: u32) -> vec3u {
  return vec3u(${T.double ? "lows[at]" : "0u"}, highs[at], ${indices ? "origins[at]" : "0u"});
}

fn put(at: u32, item: vec3u) {
  highs[at] = item.y;
  $if T.double
  lows[at] = item.x;
  $end
  $if indices
  origins[at] = item.z;
  $end
}

// Two sorted ranges lie side by side, from first to middle and from there to end. Of the first
// count items of their merge, this returns how many come from the first range, which wins ties.
fn merge_path(first: u32, middle: u32, end: u32, count: u32) -> u32 {
  var low = count - min(count, end - middle);
  var high = min(count, middle - first);
  while (low < high) {
    let taken = (low + high) / 2u;
    let more = in_order(tile_item(first + taken), tile_item(middle + count - 1u - taken));
    low = select(low, taken + 1u, more);
    high = select(taken, high, more);
  }
  return low;
}

// Replaces a lane's run of the tile by that of the merge of two ranges. All lanes call it together.
fn merge(lane: u32, first: u32, middle: u32, end: u32) {
  let count = lane * RUN - first;
  let taken = merge_path(first, middle, end, count);
  var i = first + taken;
  var j = middle + count - taken;
  var a = tile_item(min(i, TILE - 1u));
  var b = tile_item(min(j, TILE - 1u));
  $for n in 0..RUN
  let from_a${n} = (j >= end) | ((i < middle) & in_order(a, b));
  let merged${n} = select(b, a, from_a${n});
    $if n < RUN - 1
  i += u32(from_a${n});
  j += u32(!from_a${n});
  let next${n} = tile_item(min(select(j, i, from_a${n}), TILE - 1u));
  a = select(a, next${n}, from_a${n});
  b = select(next${n}, b, from_a${n});
    $end
  $end
  workgroupBarrier();
  $for n in 0..RUN
  put(lane * RUN + ${n}u, merged${n});
  $end
  workgroupBarrier();
}

// Stores an item for the next pass or, in the last, as a result.
fn store_item(line: u32, at: u32, item: vec3u) {
  if (p.last == 0u) {
    $if T.double
    newkeys_set(0u, line, 2u * at, i32(item.x));
    newkeys_set(0u, line, 2u * at + 1u, i32(item.y));
    $else
    newkeys_set(0u, line, at, i32(item.y));
    $end
    $if indices
    newcolumns_set(0u, line, at, i32(item.z));
    $end
  } else if (at < p.kept) {
    let member = member_of(line);
    dst_set(member, line - member * p.rows, at, ${indices ? "i32(item.z)" : "value_of(item.xy, p.descending)"});
  }
}
