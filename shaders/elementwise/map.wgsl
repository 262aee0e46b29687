// Stores an expression at every element of dst.
//
// The work is divided into cells: an element or, if dst is wide, `height` rows of four
// elements. p.rows and p.cols count cells. Each workgroup takes a tile of CELLS cells,
// 2^p.shift of them across, and a member of the batch has p.down × p.across tiles.
// Neighbouring invocations take neighbouring cells of a row, and so neighbouring memory.

// This defines value and value_at: see Expression.Bind.
${expression}

fn run(turn: u32, lane: u32) {
  // If p.mirror is not 0, it is the last workgroup, and they run from there: see reverse.go.
  let group = select(turn, p.mirror - turn, p.mirror != 0u);
  // A strip is one row of tiles, counted through all the members.
  let strip = group / p.across;
  let batch = strip / p.down;
  let top = (strip - batch * p.down) * (CELLS >> p.shift);
  let left = (group - strip * p.across) << p.shift;
  let mask = (1u << p.shift) - 1u;

  $if CELLS > LANES
  // An invocation takes several elements, a workgroup apart, so that their loads overlap.
  $let count = CELLS / LANES
  $for n in 0..count
  let i${n} = top + ((lane + ${n}u * LANES) >> p.shift);
  let j${n} = left + ((lane + ${n}u * LANES) & mask);
  let inside${n} = i${n} < p.rows && j${n} < p.cols;
  $end
  if (!inside0) { return; }
  // All loads come before any store, which could alias a later load and so hold it back.
  // In place of an element past the edge, the invocation reads its own first one: dst
  // may also be an input, and another invocation may be writing any other.
  $for n in 0..count
  let v${n} = value_at(batch, select(i0, i${n}, inside${n}), select(j0, j${n}, inside${n}));
  $end
  $for n in 0..count
  if (inside${n}) { dst_set(batch, i${n}, j${n}, v${n}); }
  $end

  $else
  // An invocation takes one cell.
  let row = top + (lane >> p.shift);
  let col = left + (lane & mask);
  if (row >= p.rows || col >= p.cols) { return; }

  $if !dst.wide
  if (dst_stored(row, col)) { dst_set(batch, row, col, value_at(batch, row, col)); }

  $else
  let i = row * ${height}u;
  let j = col * 4u;
  // Each wide input is loaded in runs of four: the cell's rows, or its columns if the
  // input is column-major. The cell is then 4×4, and is transposed in registers.
  $for slot in 0..inputs
    $let input = "in${slot}"
    $if input.wide
      $for n in 0..height
        $if input.column_major
  let run${slot}_${n} = ${input}_load4(${input}_index(batch, i, j + ${n}u));
        $else
  let run${slot}_${n} = ${input}_load4(${input}_index(batch, i + ${n}u, j));
        $end
      $end
    $end
  $end

  $for r in 0..height
  let out${r} = T4(
    $for c in 0..4
    value(batch, i + ${r}u, j + ${c}u,
      $for slot in 0..inputs
        $let input = "in${slot}"
        $if input.wide && input.column_major
      run${slot}_${c}.${xyzw(r)},
        $else if input.wide
      run${slot}_${r}.${xyzw(c)},
        $else if input.loaded
      ${input}_get(batch, i + ${r}u, j + ${c}u),
        $end
      $end
    ),
    $end
  );
  $end
  $for r in 0..height
  dst_store4(dst_index(batch, i + ${r}u, j), out${r});
  $end
  $end
  $end
}
