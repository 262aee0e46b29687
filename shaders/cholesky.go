package shaders

import "github.com/tilemat/tilemat/internal/driver"

func (p *Planner) planCholeskyPanel(op *driver.CholeskyPanel) {
	const rowsEach = 64
	a := &op.A
	if a.Cols == 0 {
		return
	}
	k := p.kernel("cholesky_panel", a.Type)
	k.in("a", a)
	k.out("l", &op.L)
	k.param("rows", a.Rows)
	k.param("cols", a.Cols)
	k.constant("WIDTH", driver.MaxCholeskyPanel)
	k.constant("ROWS", rowsEach)
	groups := max(1, ceilDiv(a.Rows-a.Cols, rowsEach))
	k.launch(groups, min(p.lanes(), p.panelLanes(a.Type)), float64(a.Rows*a.Cols*a.Cols), func(w *writer) {
		unroll := "#pragma unroll" // keeps the row in registers
		if p.software() || p.emulated(a.Type) {
			unroll = ""
		}
		w.put(choleskyText, unroll)
	})
}

const choleskyText = `// Every workgroup factors the top square for itself, which spares a launch, and
// then solves some of the rows under it, one to an invocation.
var<workgroup> square: array<T, WIDTH * (WIDTH + 1u) / 2u>;
var<workgroup> roots: array<R, WIDTH>;
var<workgroup> inverses: array<R, WIDTH>;

fn packed(i: u32, j: u32) -> u32 { return i * (i + 1u) / 2u + j; }

fn run(group: u32, lane: u32) {
  let i = lane % WIDTH;
  let start = lane / WIDTH;
  let step = LANES / WIDTH;
  for (var j = start; j <= i; j += step) {
    var v = T();
    if (i < p.cols) { v = a_get(0u, i, j); }
    square[packed(i, j)] = v;
  }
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
    if (group == 0u && i < p.cols) { l_set(0u, i, j, v); }
  }
  workgroupBarrier();

  let row = p.cols + group * ROWS + lane;
  if (lane >= ROWS || row >= p.rows) { return; }
  var x: array<T, WIDTH>;
  $0
  for (var j = 0u; j < WIDTH; j++) { x[j] = a_get(0u, row, min(j, p.cols - 1u)); }
  $0
  for (var j = 0u; j < WIDTH; j++) {
    var v = x[j];
    $0
    for (var k = 0u; k < j; k++) { v = T_fma(x[k], square[packed(j, k)], v); }
    x[j] = T_scale(v, inverses[j]);
    if (j < p.cols) { l_set(0u, row, j, x[j]); }
  }
}`
