package factor

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// The substitution kernel. A workgroup keeps a few right-hand sides in its memory
// and walks along A in panels of STEP columns. For each, one invocation per
// right-hand side substitutes through the diagonal block, with no barrier, and
// then all take the new unknowns out of the rows below. The next panel is being
// fetched meanwhile. An upper triangle is a lower one read from the far corner.
//
// Factorizations wait on this kernel at every step, so it is built for latency.

// PlanTriangularSolve plans the launches that carry out op.
func PlanTriangularSolve(p *kernel.Planner, op *driver.TriangularSolve) {
	a, b := &op.A, &op.B
	if b.Rows == 0 || b.Cols == 0 {
		return
	}
	t := b.Type.Compute()
	inRegisters := p.Vectors(t)
	// Both workgroup arrays have a spare column, which spreads rows over the banks.
	columns := p.Info.Limits.WorkgroupMemory/(driver.MaxTriangle*t.Size()) - 2 - kernel.Bit(inRegisters)
	step := min(16, kernel.FloorPow2(columns*2/3))
	widest := min(16, kernel.FloorPow2(columns-step))
	// Narrow groups finish sooner, so they widen only to leave no unit a second one.
	units := max(p.Info.Limits.ComputeUnits, 64)
	shift := min(kernel.CeilLog2(widest), kernel.CeilLog2(b.Cols), max(2, kernel.CeilLog2(kernel.CeilDiv(b.Cols, units))))
	lanes := p.Lanes()
	if p.Software() {
		// What is unrolled grows with the step, and takes seconds to compile.
		step, shift, lanes = 2, min(kernel.CeilLog2(widest), kernel.CeilLog2(b.Cols)), min(lanes, 128)
	}

	k := p.NamedKernel("triangular", t)
	k.In("a", a)
	k.Out("b", b)
	k.Constant("ORDER", driver.MaxTriangle)
	k.Constant("STEP", step)
	k.Constant("WIDEST", widest)
	k.Param("n", b.Rows)
	k.Param("cols", b.Cols)
	k.Param("shift", shift)
	k.Param("upper", kernel.Bit(a.Storage.Hi > 0))
	k.Param("down_a", kernel.Bit(kernel.Abs(a.RowStride) == 1))
	k.Param("down_b", kernel.Bit(kernel.Abs(b.RowStride) < kernel.Abs(b.ColStride)))
	ops := float64(b.Rows) * float64(b.Cols) * float64(b.Rows+2*kernel.ElementWork)
	k.LaunchText(kernel.CeilDiv(b.Cols, 1<<shift), lanes, ops, func(w *kernel.Writer) {
		w.Put(triangularMemory)
		if inRegisters {
			writeRegisterSteps(w, t, step)
		} else {
			w.Put(triangularLoopSteps)
		}
		w.Put(triangularRun)
	})
}

const triangularMemory = `const SHARE = ORDER * STEP / LANES;
var<workgroup> panel: array<array<T, STEP + 1u>, ORDER>;
var<workgroup> x: array<array<T, WIDEST + 1u>, ORDER>;

fn place(i: u32) -> u32 { return select(i, p.n - 1u - i, p.upper != 0u); }

// Past its edge, A continues as the identity.
fn coefficient(i: u32, j: u32) -> T {
  var v = select(T(), T_one(), i == j);
  if (i < p.n && j <= i && a_stored(place(i), place(j))) { v = a_load(a_index(0u, place(i), place(j))); }
  return v;
}

// Neighbouring invocations take elements that are neighbours in memory.
fn panel_cell(e: u32) -> vec2u {
  return select(vec2u(e / STEP, e % STEP), vec2u(e % ORDER, e / ORDER), p.down_a != 0u);
}

fn x_cell(e: u32) -> vec2u {
  return select(vec2u(e >> p.shift, e & ((1u << p.shift) - 1u)), vec2u(e % ORDER, e / ORDER), p.down_b != 0u);
}

fn substitute_dividing(first: u32, c: u32) {
  for (var i = first; i < min(first + STEP, p.n); i++) {
    var v = x[i][c];
    for (var j = first; j < i; j++) { v = T_fma(T_neg(panel[i][j - first]), x[j][c], v); }
    if (p.a_unit == 0u) { v = T_div(v, panel[i][i - first]); }
    x[i][c] = v;
  }
}
`

// triangularLoopSteps serves types whose arithmetic is too long to unroll.
const triangularLoopSteps = `fn prepare(i: u32) {}

fn substitute(first: u32, c: u32) { substitute_dividing(first, c); }

fn eliminate(first: u32, row: u32, c: u32) {
  for (var i = row; i < p.n; i += LANES >> p.shift) {
    var v = x[i][c];
    for (var j = first; j < min(first + STEP, p.n); j++) { v = T_fma(T_neg(panel[i][j - first]), x[j][c], v); }
    x[i][c] = v;
  }
}
`

// writeRegisterSteps keeps a block's unknowns in registers. A division would be
// most of the wait for each, so it multiplies by a reciprocal and corrects the
// quotient by its remainder. Where that leaves the type's range, the block is
// done again by dividing.
func writeRegisterSteps(w *kernel.Writer, t driver.DType, step int) {
	largestPivot := 120 // as an exponent: past it, the reciprocal loses digits
	if t == driver.Float64 {
		largestPivot = 1000
	}
	w.Put(`var<workgroup> reciprocal: array<T, ORDER>;

fn prepare(i: u32) {
  let pivot = coefficient(i, i);
  reciprocal[i] = select(T_div(T_one(), pivot), T_nan(), T_exponent(pivot) > $0);
}

fn substitute(first: u32, c: u32) {`, largestPivot)
	w.Repeat(step, "  var x$0 = x[first + $0u][c];")
	for j := range step {
		w.Put(`  let q$0 = T_fence(x$0 * reciprocal[first + $0u]);
  x$0 = fma(fma(-q$0, panel[first + $0u][$0], x$0), reciprocal[first + $0u], q$0);`, j)
		for i := j + 1; i < step; i++ {
			w.Put("  x$0 = fma(-panel[first + $0u][$1], x$1, x$0);", i, j)
		}
	}
	w.Put("  var finite = true;")
	w.Repeat(step, "  finite = finite && T_is_finite(x$0);")
	w.Put("  if (!finite) {\n    substitute_dividing(first, c);\n    return;\n  }")
	w.Repeat(step, "  x[first + $0u][c] = x$0;")
	w.Put("}\n\nfn eliminate(first: u32, row: u32, c: u32) {\n  if (row >= p.n) { return; }")
	w.Repeat(step, "  let x$0 = x[first + $0u][c];")
	w.Put("  for (var i = row; i < p.n; i += LANES >> p.shift) {\n    var v = x[i][c];")
	w.Repeat(step, "    v = fma(-panel[i][$0], x$0, v);")
	w.Put("    x[i][c] = v;\n  }\n}\n")
}

const triangularRun = `fn run(group: u32, lane: u32) {
  // Direct3D's FXC takes any value that a divergent loop has read for divergent,
  // so the loop around the barriers has a count of panels that nothing else reads.
  var remaining = (p.n + STEP - 1u) / STEP;
  let left = group << p.shift;
  let width = 1u << p.shift;
  var next: array<T, SHARE>;
  #pragma unroll
  for (var s = 0u; s < SHARE; s++) {
    let cell = panel_cell(lane + s * LANES);
    next[s] = coefficient(cell.x, cell.y);
  }
  #pragma unroll 4
  for (var e = lane; e < ORDER * width; e += LANES) {
    let cell = x_cell(e);
    var v = T();
    if (cell.x < p.n && left + cell.y < p.cols) { v = b_get(0u, place(cell.x), left + cell.y); }
    x[cell.x][cell.y] = v;
  }
  for (var i = lane; i < ORDER; i += LANES) { prepare(i); }

  // A loop that surely runs once spares PoCL a second copy of what follows.
  var first = 0u;
  loop {
    #pragma unroll
    for (var s = 0u; s < SHARE; s++) {
      let cell = panel_cell(lane + s * LANES);
      panel[cell.x][cell.y] = next[s];
      next[s] = coefficient(cell.x, first + STEP + cell.y);
    }
    workgroupBarrier();
    if (lane < width) { substitute(first, lane); }
    workgroupBarrier();
    eliminate(first, first + STEP + (lane >> p.shift), lane & (width - 1u));
    workgroupBarrier();
    first += STEP;
    remaining--;
    if (remaining == 0u) { break; }
  }

  for (var e = lane; e < ORDER * width; e += LANES) {
    let cell = x_cell(e);
    if (cell.x < p.n && left + cell.y < p.cols) { b_set(0u, place(cell.x), left + cell.y, x[cell.x][cell.y]); }
  }
}`
