// How both kernels find the points of a short transform, as driver.FourierPass defines them.
// An inverse pass conjugates what it reads and what it writes, and is a forward one between.
// If whole is set, neither the source nor the destination lacks a column.

// Where a transform lies: the addresses of its rows, the columns of its first point in
// them, and its column of the factors.
struct Transform { src: u32, dst: u32, src_col: u32, dst_col: u32, factor: u32 }

fn locate(id: u32) -> Transform {
  let rows_first = p.rows_first != 0u;
  let inner_count = select(p.per_row, p.rows, rows_first);
  let outer_count = select(p.rows, p.per_row, rows_first);
  let rest = id / inner_count;
  let member = rest / outer_count;
  let inner = id - rest * inner_count;
  let outer = rest - member * outer_count;
  let row = select(outer, inner, rows_first);
  let j = select(inner, outer, rows_first);
  let block = j / p.done;
  return Transform(src_index(member, row, 0u), dst_index(member, row, 0u),
    j, j + block * p.done * (p.radix - 1u), select(block, j, p.factor_run == 1u));
}

// Returns point r as it is stored. Nothing here uses the value, so that an invocation
// can start all its loads before it waits for one.
fn load_point(t: Transform, r: u32) -> T {
  let col = t.src_col + r * p.per_row;
  var x = T();
  if (${whole ? "true" : "col < p.src_cols"}) {
    $if src.complex
    x = src_raw_load(t.src + col * p.src_col);
    $else
    x = T_from_real(src_load(t.src + col * p.src_col));
    $end
  }
  return x;
}

// Returns the value of a point, for which load_point gave x.
fn conjugate_point(x: T) -> T {
  $if src.complex
  return T_flip(x, p.src_conj ^ (p.inverse << 31u));
  $else
  return x;
  $end
}

// Returns what point r of a half spectrum counts as, if its value is x.
fn halve_end(t: Transform, r: u32, x: T) -> T {
  let col = t.src_col + r * p.per_row;
  if ((col == 0u) | (2u * col == p.per_row * p.radix)) { return T_from_real(R_mul(T_re(x), R_from(0.5))); }
  return x;
}

fn factor_of(t: Transform, k: u32) -> T { return factors_raw_load(factors_index(0u, k, t.factor)); }

fn store_point(t: Transform, k: u32, x: T) {
  let col = t.dst_col + k * p.done;
  if (${whole ? "true" : "col < p.dst_cols"}) {
    $if dst.complex
    dst_store(t.dst + col * p.dst_col, T_flip(T_scale(x, scale_value()), p.inverse << 31u));
    $else
    dst_store(t.dst + col * p.dst_col, R_mul(T_re(x), scale_value()));
    $end
  }
}
