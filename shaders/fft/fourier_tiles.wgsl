// A pass of short transforms, by decimation in frequency. A workgroup takes 2^width_shift
// of them, and a team of 2^team_shift lanes shares each. In each stage a lane takes one
// butterfly at a time, of up to HELD points, into its registers x0, x1 and so on.
//
// The first stage reads the source and the last writes the destination. Between them the
// points lie in workgroup memory, where each butterfly replaces its own inputs. That leaves
// the outputs in the order of their reversed digits, which the last stage undoes as it reads.
//
// The general kernel loops over the stages, and gets the shape of the pass, whose names are
// in capitals, as parameters. In a specialized one they are constants, which spares most of
// the branches and index arithmetic. STAGES has four bits for each stage: its radix, less 1.

$include "points.inc.wgsl"
$include "butterflies.inc.wgsl"

$let shape = specialized ? "" : "p."

var<workgroup> tile: array<T, TILE>;

// Strides in the tile are mostly powers of two, so the high bits of a position are folded
// into the low ones, which choose the bank.
fn swizzle(at: u32) -> u32 { return at ^ (((at >> 3u) ^ (at >> ${HELD == 16 ? 8 : 7}u)) & 15u); }

$let is_radix(n) = n > 1 && (n < 6 || n == 7 || n == 8 || n == 16)

// Does one step to each register in use. All the lanes take the same branches.
$macro each_point(step)
  $for r in 0..registers
    $if !specialized && is_radix(r)
  if (radix > ${r}u) {
    $end
    $let n = "b + ${r}u * unit"
    $let cell = "tile[swizzle(start + ${r}u * stride)]"
    $if step == "load"
  x${r} = ${specialized ? "loaded${turn}_${r}" : "load_point(t, ${n})"};
    $else if step == "conjugate"
  x${r} = conjugate_point(x${r});
    $else if step == "halve"
  x${r} = halve_end(t, ${n}, x${r});
    $else if step == "read"
  x${r} = ${cell};
    $else if step == "write" && r == 0
  ${cell} = x0;
    $else if step == "write"
      // Scattered loads cost more than products, so only the powers of two come from the table.
      $let high = r >= 8 ? 8 : r >= 4 ? 4 : min(r, 2)
  let w${r} = ${r == high ? "roots_raw_load(${r}u * exponent)" : "product(w${high}, w${r - high})"};
  ${cell} = product(x${r}, w${r});
    $else if step == "factor"
  x${r} = product(x${r}, factor_of(t, ${n}));
    $else
  store_point(t, ${n}, x${r});
    $end
  $end
  $for r in 0..registers
    $if !specialized && is_radix(r)
  }
    $end
  $end
$end

fn radix_of(stage: u32) -> u32 { return ((${shape}STAGES >> (4u * stage)) & 15u) + 1u; }

// Moves the lowest of digits, whose base is the radix of a stage, to the end of reversed.
$macro move_digit()
    let rest = digits / radix_of(stage);
    reversed = (reversed + digits - rest * radix_of(stage)) * radix_of(stage + 1u);
    digits = rest;
$end

// Returns the first point of the butterfly of the last stage that gives output k.
fn reverse_digits(k: u32, last_stage: u32) -> u32 {
  var digits = k;
  var reversed = 0u;
  $if specialized
    $for stage in 0..STAGE_COUNT - 2
  {
    let stage = ${stage}u;
      $expand move_digit()
  }
    $end
  $else
  for (var stage = 0u; stage + 1u < last_stage; stage++) {
    $expand move_digit()
  }
  $end
  return (reversed + digits) * radix_of(last_stage);
}

// Takes butterfly b of a stage from the source or the tile, to the tile or the destination.
$macro next_butterfly()
  var first = b;
  var exponent = b;
  if (is_last & (stage != 0u)) {
    first = reverse_digits(b, stage);
  } else if (stage != 0u) {
    let offset = b % gap;
    first = (b - offset) * radix + offset;
    exponent = offset * blocks;
  }
  let start = origin + (first << point_shift);
  $for r in 0..registers
  var x${r} = T();
  $end
  $if !specialized || nth == 0
  if (stage == 0u) {
    $expand each_point("load")
    $expand each_point("conjugate")
    if (p.half_spectrum != 0u) {
      $expand each_point("halve")
    }
  }
  $end
  $if !specialized || nth > 0
  if (stage != 0u) {
    $expand each_point("read")
  }
  $end

  $for n in 2..registers + 1
    $if is_radix(n) && (!specialized || n == registers)
  if (radix == ${n}u) {
      $expand butterfly(n)
  }
    $end
  $end

  $if !specialized || nth + 1 == STAGE_COUNT
  if (is_last) {
    if (p.factor_run != 0u) {
      $expand each_point("factor")
    }
    $expand each_point("store")
  }
  $end
  $if !specialized || nth + 1 < STAGE_COUNT
  if (!is_last) {
    $expand each_point("write")
  }
  $end
$end

// Runs the next stage. A specialized kernel knows that it is the nth, and that its radix is
// the count of registers, and leaves out the code that cannot run.
$macro next_stage(nth, registers)
    let radix = radix_of(stage);
    let is_last = stage + 1u == ${shape}STAGE_COUNT;
    // Neighbouring lanes take neighbouring transforms, or else neighbouring points of one.
    let across = select(src_across, dst_across, is_last) != 0u;
    let slot = select(lane >> team_shift, lane & ((1u << width_shift) - 1u), across);
    let place = select(lane & ((1u << team_shift) - 1u), lane >> width_shift, across);
    let id = (group << width_shift) + slot;
    if ((stage == 0u) | (is_last & (src_across != dst_across))) { t = locate(min(id, p.transforms - 1u)); }

    // unit is the count of butterflies, and also where the first root of order radix lies in the table.
    let unit = points / radix;
    let gap = unit / blocks;
    // The tile is laid out as the source is: point by point, or transform by transform.
    let point_shift = src_across * width_shift;
    let origin = select(slot * points, slot, src_across != 0u);
    let stride = gap << point_shift;
    $if specialized && nth == 0
      // All of a lane's loads from the source come first, so that they overlap.
      $let turns = (POINTS / registers + TEAM - 1) / TEAM
      $for turn in 0..turns
        $for r in 0..registers
    let loaded${turn}_${r} = load_point(t, min(place + ${turn * TEAM}u, unit - 1u) + ${r}u * unit);
        $end
      $end
      $for turn in 0..turns
    if ((place + ${turn * TEAM}u < unit) & (id < p.transforms)) {
      let b = place + ${turn * TEAM}u;
        $expand next_butterfly()
    }
      $end
    $else
    for (var b = place; (b < unit) & (id < p.transforms); b += 1u << team_shift) {
      $expand next_butterfly()
    }
    $end
    workgroupBarrier();
    stage++;
    blocks *= radix;
$end

// Runs the stages from the nth on, of which digits has four bits each.
$macro unrolled_stages(nth, digits)
  $if digits > 0
  {
    $expand next_stage(nth, digits % 16 + 1)
  }
    $expand unrolled_stages(nth + 1, digits / 16)
  $end
$end

fn run(group: u32, lane: u32) {
  let points = ${shape}POINTS;
  let width_shift = ${shape}WIDTH_SHIFT;
  let team_shift = ${shape}TEAM_SHIFT;
  let src_across = ${shape}SRC_ACROSS;
  let dst_across = ${shape}DST_ACROSS;
  var t = Transform(0u, 0u, 0u, 0u, 0u);
  var stage = 0u;
  // The stages so far have cut a transform into this many blocks.
  var blocks = 1u;
  $if specialized
    $expand unrolled_stages(0, STAGES)
  $else
  // The count of rounds is apart from stage, as FXC requires of a loop around a barrier.
  for (var rounds = 0u; rounds < p.STAGE_COUNT; rounds++) {
    $expand next_stage(0, HELD)
  }
  $end
}
