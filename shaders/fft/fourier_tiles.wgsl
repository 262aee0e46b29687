// A pass of short transforms, by decimation in frequency. A workgroup takes 2^p.width_shift
// of them, and a team of 2^p.team_shift lanes shares each. In each stage a lane takes one
// butterfly at a time, of up to HELD points, into its registers x0, x1 and so on.
//
// The first stage reads the source and the last writes the destination. Between them the
// points lie in workgroup memory, where each butterfly replaces its own inputs. That leaves
// the outputs in the order of their reversed digits, which the last stage undoes as it reads.
//
// p.stages has four bits for each stage: its radix, less 1.

$include "points.inc.wgsl"

var<workgroup> tile: array<T, TILE>;

// Strides in the tile are mostly powers of two, so the high bits of a position are folded
// into the low ones, which choose the bank.
fn swizzle(at: u32) -> u32 { return at ^ (((at >> 3u) ^ (at >> ${HELD == 16 ? 8 : 7}u)) & 15u); }

fn times_minus_i(z: T) -> T { return T(z.y, -z.x); }

// Defines name0, name1, ... as the transform of the n registers from x<first> on, step apart.
$macro power_of_two(name, n, first, step)
  $if n == 1
  let ${name}0 = x${first};
  $else
    $expand power_of_two("${name}e", n / 2, first, 2 * step)
    $expand power_of_two("${name}o", n / 2, first + step, 2 * step)
    $for k in 0..n / 2
      $let odd = "${name}o${k}"
  let ${name}t${k} = ${k == 0 ? odd : 4 * k == n ? "times_minus_i(${odd})" : "T_mul(${odd}, roots_raw_load(${k * step}u * unit))"};
  let ${name}${k} = ${name}e${k} + ${name}t${k};
  let ${name}${k + n / 2} = ${name}e${k} - ${name}t${k};
    $end
  $end
$end

// Defines y0, y1, ... for an odd n. Outputs k and n − k share their products.
$macro odd_prime(n)
  $for r in 1..n / 2 + 1
  let w${r} = roots_raw_load(${r}u * unit);
  let w${n - r} = T(w${r}.x, -w${r}.y);
  let sum${r} = x${r} + x${n - r};
  let difference${r} = times_minus_i(x${r} - x${n - r});
  $end
  $for k in 0..n / 2 + 1
  var y${k} = x0;
    $if k > 0
  var y${n - k} = T();
    $end
    $for r in 1..n / 2 + 1
      $if k == 0
  y0 += sum${r};
      $else
  y${k} += sum${r} * w${r * k % n}.x;
  y${n - k} += difference${r} * w${r * k % n}.y;
      $end
    $end
    $if k > 0
  let cosines${k} = y${k};
  y${k} = cosines${k} - y${n - k};
  y${n - k} += cosines${k};
    $end
  $end
$end

$let is_radix(n) = n > 1 && (n < 6 || n == 7 || n == 8 || n == 16)

// Does one step to each register in use. All the lanes take the same branches.
$macro each_point(step)
  $for r in 0..HELD
    $if is_radix(r)
  if (radix > ${r}u) {
    $end
    $let n = "b + ${r}u * unit"
    $let cell = "tile[swizzle(start + ${r}u * stride)]"
    $if step == "load"
  x${r} = load_point(t, ${n});
    $else if step == "decode"
  x${r} = decode_point(t, ${n}, x${r});
    $else if step == "read"
  x${r} = ${cell};
    $else if step == "write" && r == 0
  ${cell} = x0;
    $else if step == "write"
      // Scattered loads cost more than products, so only the powers of two come from the table.
      $let high = r >= 8 ? 8 : r >= 4 ? 4 : min(r, 2)
  let w${r} = ${r == high ? "roots_raw_load(${r}u * exponent)" : "T_mul(w${high}, w${r - high})"};
  ${cell} = T_mul(x${r}, w${r});
    $else if step == "factor"
  x${r} = apply_factor(t, ${n}, x${r});
    $else
  store_point(t, ${n}, x${r});
    $end
  $end
  $for r in 0..HELD
    $if is_radix(r)
  }
    $end
  $end
$end

fn radix_of(stage: u32) -> u32 { return ((p.stages >> (4u * stage)) & 15u) + 1u; }

// Returns the first point of the butterfly of the last stage that gives output k.
fn reverse_digits(k: u32, last_stage: u32) -> u32 {
  var digits = k;
  var reversed = 0u;
  for (var stage = 0u; stage + 1u < last_stage; stage++) {
    let rest = digits / radix_of(stage);
    reversed = (reversed + digits - rest * radix_of(stage)) * radix_of(stage + 1u);
    digits = rest;
  }
  return (reversed + digits) * radix_of(last_stage);
}

fn run(group: u32, lane: u32) {
  var t = Transform(0u, 0u, 0u, 0u, 0u);
  var stage = 0u;
  // The stages so far have cut a transform into this many blocks.
  var blocks = 1u;
  // The count of rounds is apart from stage, as FXC requires of a loop around a barrier.
  for (var rounds = 0u; rounds < p.stage_count; rounds++) {
    let radix = radix_of(stage);
    let is_last = stage + 1u == p.stage_count;
    // Neighbouring lanes take neighbouring transforms, or else neighbouring points of one.
    let across = select(p.src_across, p.dst_across, is_last) != 0u;
    let slot = select(lane >> p.team_shift, lane & ((1u << p.width_shift) - 1u), across);
    let place = select(lane & ((1u << p.team_shift) - 1u), lane >> p.width_shift, across);
    let id = (group << p.width_shift) + slot;
    if ((stage == 0u) | (is_last & (p.src_across != p.dst_across))) { t = locate(id); }

    // unit is the count of butterflies, and also where the first root of order radix lies in the table.
    let unit = p.radix / radix;
    let gap = unit / blocks;
    // The tile is laid out as the source is: point by point, or transform by transform.
    let point_shift = p.src_across * p.width_shift;
    let origin = select(slot * p.radix, slot, p.src_across != 0u);
    let stride = gap << point_shift;
    for (var b = place; (b < unit) & (id < p.transforms); b += 1u << p.team_shift) {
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
      $for r in 0..HELD
      var x${r} = T();
      $end
      if (stage == 0u) {
        $expand each_point("load")
        $expand each_point("decode")
      } else {
        $expand each_point("read")
      }

      $for n in 2..HELD + 1
        $if is_radix(n)
      if (radix == ${n}u) {
          $if n % 2 == 0
            $expand power_of_two("y", n, 0, 1)
          $else
            $expand odd_prime(n)
          $end
          $for r in 0..n
        x${r} = y${r};
          $end
      }
        $end
      $end

      if (is_last) {
        if (p.factor_run != 0u) {
          $expand each_point("factor")
        }
        $expand each_point("store")
      } else {
        $expand each_point("write")
      }
    }
    workgroupBarrier();
    stage++;
    blocks *= radix;
  }
}
