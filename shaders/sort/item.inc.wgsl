// An item is what a sort moves: a key in x and y and, in a sort for indices, the
// column that it came from in z. A sort for values gets them back from the keys.

$include "key.inc.wgsl"

// Fills the end of a tile. It is in order after any item.
fn padding() -> vec3u { return vec3u(0u, 0xffffffffu, 0xffffffffu); }

// The rows of all members are numbered together, as lines.
fn member_of(line: u32) -> u32 {
  if (line < p.rows) { return 0u; }
  return line / p.rows;
}

$if indices
fn item_of(v: T, column: u32) -> vec3u { return vec3u(class_key(v, p.descending), column); }
fn in_order(a: vec3u, b: vec3u) -> bool { return select(u64_lt(a.xy, b.xy), a.z <= b.z, all(a.xy == b.xy)); }
$else
fn item_of(v: T, column: u32) -> vec3u { return vec3u(key_of(v, p.descending), 0u); }
fn in_order(a: vec3u, b: vec3u) -> bool { return keys_in_order(a.xy, b.xy); }
$end

// Defines source_item, which reads the operand src.
$macro read_source()
fn source_item(line: u32, column: u32) -> vec3u {
  let member = member_of(line);
  return item_of(src_get(member, line - member * p.rows, column), column);
}
$end

// Defines stored_item, which reads what the pass before left in the operands keys and columns.
$macro read_stored()
fn stored_item(line: u32, at: u32) -> vec3u {
  var item = vec3u();
  $if T.double
  item.x = u32(keys_get(0u, line, 2u * at));
  item.y = u32(keys_get(0u, line, 2u * at + 1u));
  $else
  item.y = u32(keys_get(0u, line, at));
  $end
  $if indices
  item.z = u32(columns_get(0u, line, at));
  $end
  return item;
}
$end

// A merge pass joins pairs of sorted ranges, each of p.span tiles. This returns where
// the pair that holds a tile starts, where its second range starts, and where it ends.
$macro pair_bounds()
fn pair_bounds(nth: u32) -> vec3u {
  let first = (nth & ~(2u * p.span - 1u)) * p.tile;
  let middle = min(first + p.span * p.tile, p.length);
  return vec3u(first, middle, min(middle + p.span * p.tile, p.length));
}
$end
