// The softmax of each row, or its logarithm. 2^p.shift lanes share a row, and each holds
// HELD of its values in registers, so that the row is read once and written once. A
// workgroup takes as many rows as that leaves room for. Two trees in workgroup memory
// find each row's maximum and its sum. A NaN may lose the maximum, but then spoils the sum.
//
// T is a native real type here, so its operators can be used.

// Defines reduce_name, which combines one value from each lane of a row and gives
// all of them the result. place is a lane's position among those of its row.
$macro tree(name, combine)
var<workgroup> ${name}: array<T, LANES>;

fn reduce_${name}(own: T, lane: u32, place: u32) -> T {
  ${name}[lane] = own;
  for (var gap = (1u << p.shift) / 2u; gap > 0u; gap /= 2u) {
    workgroupBarrier();
    if (place < gap) { ${name}[lane] = ${combine}(${name}[lane], ${name}[lane + gap]); }
  }
  workgroupBarrier();
  return ${name}[lane - place];
}

$end
$expand tree("peaks", "max")
$expand tree("sums", "T_add")

fn run(member: u32, group: u32, lane: u32) {
  let row = group * (LANES >> p.shift) + (lane >> p.shift);
  let place = lane & ((1u << p.shift) - 1u);
  // Past an edge, a lane reads the last row or column again, which leaves the maximum as it is.
  let i = min(row, p.rows - 1u);
  $for n in 0..HELD
  let j${n} = place + (${n}u << p.shift);
  let x${n} = src_get(member, i, min(j${n}, p.cols - 1u));
  $end

  var peak = x0;
  $for n in 1..HELD
  peak = max(peak, x${n});
  $end
  peak = reduce_peaks(peak, lane, place);

  var sum = T();
  $for n in 0..HELD
  let shifted${n} = T_fence(x${n} - peak);
  let e${n} = select(T(), T_exp_of_difference(shifted${n}), j${n} < p.cols);
  sum += e${n};
  $end
  sum = reduce_sums(sum, lane, place);

  if (row >= p.rows) { return; }
  $if logarithm
  let log_sum = T_log(sum);
    $for n in 0..HELD
  if (j${n} < p.cols) { dst_set(member, i, j${n}, shifted${n} - log_sum); }
    $end
  $else
  let factor = T_div(T_one(), sum);
    $for n in 0..HELD
  if (j${n} < p.cols) { dst_set(member, i, j${n}, e${n} * factor); }
    $end
  $end
}
