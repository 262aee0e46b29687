// The first pass of a merge sort, and the only one for lines that fit a tile. Each lane
// sorts a run in its registers, and then the runs are merged in pairs, round by round.
//
// A tile holds one piece of a long line, or several short lines. Each piece takes
// 2^p.shift lanes, and is padded to fill their runs.

$include "tile.inc.wgsl"
$expand read_source()

// Returns the line that a place in a tile belongs to, and its position there.
fn locate(first_line: u32, first_position: u32, at: u32) -> vec2u {
  let piece = (at / RUN) >> p.shift;
  return vec2u(first_line + piece, first_position + at - (piece << p.shift) * RUN);
}

fn load(place: vec2u) -> vec3u {
  let line = min(place.x, p.lines - 1u);
  let position = min(place.y, p.length - 1u);
  $if chosen
  // The line consists of p.spread elements, p.groups apart, from the group of each chosen column.
  let column = u32(choice_get(0u, line, position / p.spread)) % p.groups + position % p.spread * p.groups;
  $else
  let column = position;
  $end
  let item = source_item(line, min(column, p.cols - 1u));
  return select(padding(), item, (place.y < p.length) & (column < p.cols));
}

fn run(group: u32, lane: u32) {
  let first_line = group / p.tiles * (LANES >> p.shift);
  let first_position = group % p.tiles * TILE;
  // All loads come before the first use, so that they overlap.
  $for n in 0..RUN
  var item${n} = load(locate(first_line, first_position, lane + ${n}u * LANES));
  $end
  $for n in 0..RUN
  put(lane + ${n}u * LANES, item${n});
  $end
  workgroupBarrier();

  // Odd-even transposition sort, which is stable as it swaps only neighbours.
  $for n in 0..RUN
  item${n} = tile_item(lane * RUN + ${n}u);
  $end
  for (var left = RUN / 2u + 1u; left > 0u; left--) {
    $for parity in 0..2
      $for pair in 0..RUN / 2
        $let n = 2 * pair + parity
    let stays${n} = in_order(item${n}, item${n + 1});
    let earlier${n} = select(item${n + 1}, item${n}, stays${n});
    item${n + 1} = select(item${n}, item${n + 1}, stays${n});
    item${n} = earlier${n};
      $end
    $end
  }
  $for n in 0..RUN
  put(lane * RUN + ${n}u, item${n});
  $end
  workgroupBarrier();

  var width = 1u; // the lanes of a sorted range
  for (var left = p.rounds; left > 0u; left--) {
    let first = (lane & ~(2u * width - 1u)) * RUN;
    merge(lane, first, first + width * RUN, first + 2u * width * RUN);
    width *= 2u;
  }

  for (var at = lane; at < TILE; at += LANES) {
    let place = locate(first_line, first_position, at);
    if ((place.x < p.lines) & (place.y < p.length)) { store_item(place.x, place.y, tile_item(at)); }
  }
}
