package shaders

import "github.com/tilemat/tilemat/internal/driver"

// choleskyStrip is the most columns that one launch factors.
const choleskyStrip = 32

func (p *Planner) planCholeskyPanel(op *driver.CholeskyPanel) {
	t := op.A.Type
	for first := 0; first < op.A.Cols; first += choleskyStrip {
		rows, cols := op.A.Rows-first, min(choleskyStrip, op.A.Cols-first)
		a, l := op.A.Block(first, first, rows, cols), op.L.Block(first, 0, rows, first+cols)
		k := p.kernel("cholesky_strip", t)
		k.in("a", &a)
		k.out("l", &l)
		k.param("rows", rows)
		k.param("cols", cols)
		k.param("done", first)
		k.constant("WIDTH", choleskyStrip)
		groups := max(1, ceilDiv(rows-cols, choleskyStrip))
		k.launch(groups, min(p.lanes(), p.panelLanes(t)), 4*float64(rows)*float64(cols*(first+cols)), func(w *writer) {
			unroll := "#pragma unroll" // keeps the small arrays in registers
			if p.software() || p.emulated(t) {
				unroll = ""
			}
			w.put(choleskyText, unroll)
		})
	}
}

const choleskyText = `// A workgroup takes the strip's top square and one more square under it. It brings
// both up to date with the columns of the panel that are done, factors the top
// one for itself, and solves the rows of the other. Repeating the work on the top
// square in every group makes a strip one launch.
const RUN = 8u;
var<workgroup> square: array<T, WIDTH * (WIDTH + 1u) / 2u>;
var<workgroup> roots: array<R, WIDTH>;
var<workgroup> inverses: array<R, WIDTH>;

fn packed(i: u32, j: u32) -> u32 { return i * (i + 1u) / 2u + j; }

// Updates RUN elements of a row, from column left on.
fn catch_up(row: u32, left: u32) {
  var sums: array<T, RUN>;
  var tops: array<u32, RUN>;
  $0
  for (var c = 0u; c < RUN; c++) {
    sums[c] = T();
    tops[c] = min(left + c, p.cols - 1u);
  }
  for (var k = 0u; k < p.done; k++) {
    let column = p.l_offset + k * p.l_col;
    let x = l_load(column + row);
    $0
    for (var c = 0u; c < RUN; c++) { sums[c] = T_fma(x, T_conj(l_load(column + tops[c])), sums[c]); }
  }
  $0
  for (var c = 0u; c < RUN; c++) {
    let j = left + c;
    if (j < p.cols && j <= row) {
      let v = T_sub(a_get(0u, row, j), sums[c]);
      if (row < p.cols) { square[packed(row, j)] = v; } else { l_set(0u, row, p.done + j, v); }
    }
  }
}

fn run(group: u32, lane: u32) {
  let i = lane % WIDTH;
  let start = lane / WIDTH;
  let step = LANES / WIDTH;
  let row = p.cols + group * WIDTH + i;
  for (var j = start; j <= i && i >= p.cols; j += step) { square[packed(i, j)] = T(); }
  for (var task = start; task < 2u * WIDTH / RUN; task += step) {
    let top = task % 2u == 0u;
    if (select(row < p.rows, i < p.cols, top)) { catch_up(select(row, i, top), task / 2u * RUN); }
  }
  storageBarrier();

  // Leaving the square roots to the end makes one barrier a column enough.
  for (var k = 0u; k < p.cols; k++) {
    workgroupBarrier();
    let pivot = T_re(square[packed(k, k)]);
    if (i > k + start && R_lt(R(), pivot)) {
      let weight = T_scale(square[packed(i, k)], R_neg(R_div(R_one(), pivot)));
      for (var j = k + 1u + start; j <= i; j += step) {
        square[packed(i, j)] = T_fma(weight, T_conj(square[packed(j, k)]), square[packed(i, j)]);
      }
    }
  }
  workgroupBarrier();
  if (lane < WIDTH) {
    let pivot = T_re(square[packed(i, i)]);
    roots[i] = R();
    inverses[i] = R();
    if (R_lt(R(), pivot)) {
      roots[i] = R_sqrt(pivot);
      inverses[i] = R_div(R_one(), roots[i]);
    }
  }
  workgroupBarrier();
  for (var j = start; j <= i; j += step) {
    var v = T_scale(square[packed(i, j)], inverses[j]);
    if (j == i) { v = T_from_real(roots[i]); }
    square[packed(i, j)] = T_neg(T_conj(v));
    if (group == 0u && i < p.cols) { l_set(0u, i, p.done + j, v); }
  }
  workgroupBarrier();

  if (lane >= WIDTH || row >= p.rows) { return; }
  var x: array<T, WIDTH>;
  $0
  for (var j = 0u; j < WIDTH; j++) { x[j] = l_get(0u, row, p.done + min(j, p.cols - 1u)); }
  $0
  for (var j = 0u; j < WIDTH; j++) {
    var v = x[j];
    $0
    for (var k = 0u; k < j; k++) { v = T_fma(x[k], square[packed(j, k)], v); }
    x[j] = T_scale(v, inverses[j]);
    if (j < p.cols) { l_set(0u, row, p.done + j, x[j]); }
  }
}`
