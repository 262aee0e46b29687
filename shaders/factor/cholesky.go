package factor

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// The Cholesky kernel for complex and emulated types factors a strip of a panel.
// A workgroup takes the strip's top square and one more square under it, and each
// invocation keeps a run of one row in registers. It brings them up to date with
// the columns of the panel that are done, and then eliminates one column at each
// barrier. Every group repeats the work on the top square, which makes a strip one launch.

// choleskyStrip is the most columns that one launch factors.
const choleskyStrip = 32

// PlanCholeskyPanel plans the launches that carry out op.
func PlanCholeskyPanel(p *kernel.Planner, op *driver.CholeskyPanel) {
	t := op.A.Type
	if p.Vectors(t) {
		planRealCholesky(p, op)
		return
	}
	lanes := min(p.Lanes(), panelLanes(p, t))
	run, depth := 2*choleskyStrip*choleskyStrip/lanes, 128/t.Size()
	eachStrip(p, op, "cholesky_strip", choleskyStrip, func(k *kernel.Kernel, below int, ops float64) {
		k.Constant("RUN", run)
		k.Constant("DEPTH", depth)
		k.LaunchText(max(1, kernel.CeilDiv(below, choleskyStrip)), lanes, ops, func(w *kernel.Writer) {
			writeCholesky(w, run, depth*2*choleskyStrip/lanes, !p.Software() && !p.Emulated(t))
		})
	})
}

// eachStrip starts a kernel for each strip of a panel. It tells launch how many
// rows lie below the strip's top square.
func eachStrip(p *kernel.Planner, op *driver.CholeskyPanel, name string, width int, launch func(k *kernel.Kernel, below int, ops float64)) {
	for first := 0; first < op.A.Cols; first += width {
		rows, cols := op.A.Rows-first, min(width, op.A.Cols-first)
		a, l := op.A.Block(first, first, rows, cols), op.L.Block(first, 0, rows, first+cols)
		k := p.NamedKernel(name, a.Type)
		k.In("a", &a)
		k.Out("l", &l)
		k.Param("rows", rows)
		k.Param("cols", cols)
		k.Param("done", first)
		k.Constant("WIDTH", width)
		launch(k, rows-cols, 4*float64(rows)*float64(cols*(first+cols)))
	}
}

// writeCholesky writes the kernel, whose invocations each fetch so many elements of a tile.
func writeCholesky(w *kernel.Writer, run, fetches int, unrolled bool) {
	// each repeats a statement for c from 0 to count. Only unrolled code is sure
	// to keep its arrays in registers.
	each := func(count int, statement string) {
		if !unrolled {
			w.Put("    for (var c = 0u; c < $0u; c++) { $1 }", count, statement)
		}
		for c := 0; unrolled && c < count; c++ {
			w.Put("    { let c = $0u; $1 }", c, statement)
		}
	}
	w.Put(`const HEIGHT = 2u * WIDTH;
var<workgroup> tile: array<T, HEIGHT * DEPTH>;
// The column that is being eliminated, and the next.
var<workgroup> columns: array<T, 2u * HEIGHT>;
var<workgroup> pivots: array<R, WIDTH>;

fn finished(v: T, row: u32, j: u32) -> T {
  if (!R_lt(R(), pivots[j])) { return T(); }
  let root = R_sqrt(pivots[j]);
  if (row == j) { return T_from_real(root); }
  return T_scale(v, R_div(R_one(), root));
}

fn run(group: u32, lane: u32) {
  let i = lane % HEIGHT;
  let part = lane / HEIGHT;
  let left = part * RUN;
  let top = i < WIDTH;
  let row = select(p.cols + group * WIDTH + i - WIDTH, i, top);
  let inside = row < select(p.rows, p.cols, top);
  // Reads past an edge are of elements that are stored, and go to waste.
  let source = min(row, p.rows - 1u);
  var x: array<T, RUN>;`)
	each(run, "x[c] = a_get(0u, source, min(left + c, min(source, p.cols - 1u)));")
	w.Put("  for (var first = 0u; first < p.done; first += DEPTH) {")
	each(fetches, "let k = part + c * (LANES / HEIGHT); tile[k * HEIGHT + i] = l_get(0u, source, first + k);")
	w.Put(`    workgroupBarrier();
    for (var k = 0u; k < DEPTH; k++) {
    let weight = T_neg(tile[k * HEIGHT + i]);`)
	const update = "x[c] = T_fma(weight, T_conj($0 + left + c]), x[c]);"
	each(run, kernel.Expand(update, "tile[k * HEIGHT"))
	w.Put(`    }
    workgroupBarrier();
  }

  // Leaving the square roots to the end makes one barrier a column enough.
  if (part == 0u) { columns[i] = x[0]; }
  for (var k = 0u; k < p.cols; k++) {
    workgroupBarrier();
    let now = k % 2u * HEIGHT;
    let pivot = T_re(columns[now + k]);
    if (lane == 0u) { pivots[k] = pivot; }
    if (left + RUN > k + 1u) {
    let weight = T_scale(columns[now + i], R_div(R_neg(R_one()), pivot));
    var next = T();`)
	each(run, "if (left + c > k) { "+kernel.Expand(update, "columns[now")+" } if (left + c == k + 1u) { next = x[c]; }")
	w.Put(`    if (left <= k + 1u) { columns[HEIGHT - now + i] = next; }
    }
  }
  workgroupBarrier();
  if (inside && (group == 0u || !top)) {`)
	each(run, "let j = left + c; if (j < p.cols && j <= row) { l_set(0u, row, p.done + j, finished(x[c], row, j)); }")
	w.Put("  }\n}")
}
