package factor

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// PlanReflect plans the launches that carry out op.
func PlanReflect(p *kernel.Planner, op *driver.Reflect) {
	a := &op.A
	// Where rows are contiguous, a workgroup takes enough columns to use all of
	// each 32 bytes that it fetches.
	across := 1
	if a.RowStride != 1 {
		across = 32 / a.Type.Size()
	}
	if p.Software() && a.Cols > 32 {
		across = 32 // there, barriers cost more than arithmetic
	}
	lanes := panelLanes(p, a.Type)
	if a.Rows*across < 4096 {
		lanes = min(lanes, p.Lanes())
	}
	k := p.NamedKernel("reflect", a.Type)
	k.Out("a", a)
	k.In("x", &op.X)
	k.Out("v", &op.V)
	k.Out("beta", &op.Beta)
	k.Param("rows", a.Rows)
	k.Param("cols", a.Cols)
	k.Param("across", across)
	k.Scalar("negligible", a.Type.Real(), complex(driver.Negligible(a.Type), 0))
	k.LaunchText(max(1, kernel.CeilDiv(a.Cols, across)), lanes, 16*float64(a.Rows)*float64(a.Cols), func(w *kernel.Writer) { w.Put(reflectText) })
}

const reflectText = `// A workgroup takes a few columns. It finds the reflector for itself, in the
// same pass as the products with them, so that a step is one launch. All groups
// sum in one order, and so agree on it to the bit.
var<workgroup> squares: array<R, LANES>;
var<workgroup> products: array<T, LANES>;

fn run(group: u32, lane: u32) {
  let slot = lane % p.across;
  let column = group * p.across + slot;
  let inside = column < p.cols;
  let start = lane / p.across;
  let step = LANES / p.across;

  var square = R();
  var product = T();
  var top = T();
  if (inside) { top = a_get(0u, 0u, column); }
  // A lane sums its rows in runs of 64. The error of one long running sum of like
  // terms would pass for an independent part of a column.
  let stride = 64u * step;
  for (var begin = start; begin < p.rows; begin += stride) {
    let end = min(begin + stride, p.rows);
    var run_square = R();
    var run_product = T();
    for (var i = begin; i < end; i += step) {
      let x = x_get(0u, i, 0u);
      run_square = R_add(run_square, T_abs2(x));
      if (inside) { run_product = T_fma(T_conj(x), a_get(0u, i, column), run_product); }
    }
    square = R_add(square, run_square);
    product = T_add(product, run_product);
  }
  squares[lane] = square;
  products[lane] = product;
  for (var half = LANES / 2u; half >= p.across; half /= 2u) {
    workgroupBarrier();
    if (lane < half) {
      squares[lane] = R_add(squares[lane], squares[lane + half]);
      products[lane] = T_add(products[lane], products[lane + half]);
    }
  }
  storageBarrier();
  workgroupBarrier();

  // v is (x + shift·e₁)·scale.
  let first = x_get(0u, 0u, 0u);
  var shift = T_neg(first);
  var scale = R();
  if (R_le(negligible_value(), squares[slot])) {
    let norm = R_sqrt(squares[slot]);
    let relative = T_scale(first, R_div(R_one(), norm));
    var size = R();
    shift = T_from_real(norm);
    if (R_le(negligible_value(), T_abs2(relative))) {
      size = T_abs(relative);
      shift = T_scale(T_sign(relative), norm);
    }
    scale = R_div(R_one(), R_sqrt(R_fma(squares[slot], size, squares[slot])));
  }
  let weight = T_scale(T_fma(T_conj(shift), top, products[slot]), R_neg(scale));
  for (var i = start; i < p.rows; i += step) {
    var x = x_get(0u, i, 0u);
    if (i == 0u) { x = T_add(x, shift); }
    let v = T_scale(x, scale);
    if (inside) { a_set(0u, i, column, T_fma(v, weight, a_get(0u, i, column))); }
    if (column == 0u) { v_set(0u, i, 0u, v); }
  }
  if (group == 0u && lane == 0u) { beta_set(0u, 0u, 0u, T_neg(shift)); }
}`
