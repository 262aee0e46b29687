// Package factor plans the serial steps of factorizations and triangular solves.
package factor

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// luStrip is the most columns that one workgroup factors in one launch.
const luStrip = 16

// panelLanes returns the workgroup size for a step of a factorization, which
// has few workgroups and so wants all that a compute unit can run at once.
func panelLanes(p *kernel.Planner, t driver.DType) int {
	limits := &p.Info.Limits
	switch {
	case p.Software():
		return 64
	case p.Info.Kind != driver.DiscreteGPU || p.Emulated(t) || t.IsComplex() || limits.WorkgroupMemory < 32<<10:
		return p.Lanes()
	}
	return min(1024, kernel.FloorPow2(limits.MaxInvocations))
}

// PlanLUPanel takes two launches for each strip of a few columns. The search
// for a pivot needs a barrier over all rows, so one workgroup factors the strip;
// then a workgroup for each other column of the panel catches up with it.
func PlanLUPanel(p *kernel.Planner, op *driver.LUPanel) {
	a, width := &op.A, op.Pivots.Rows
	strip := luStrip
	if (a.Rows-op.Start)*a.Type.Size() > 16<<10 {
		strip /= 2 // so that it stays near the size of the first-level cache
	}
	lanes := panelLanes(p, a.Type)
	panel := a.Block(0, op.Start, a.Rows, width)
	for at := 0; at < width; at += strip {
		pivots := op.Pivots.Block(at, 0, min(strip, width-at), 1)
		factorStrip(p, a, &pivots, op.Start+at, lanes)
		catchUp(p, &panel, &pivots, op.Start+at, at, pivots.Rows, true, lanes)
	}
	lanes = min(lanes, p.Lanes())
	for at := 0; at < width; at += lanes / 2 {
		pivots := op.Pivots.Block(at, 0, min(lanes/2, width-at), 1)
		catchUp(p, a, &pivots, op.Start+at, op.Start, width, false, lanes)
	}
}

// factorStrip factors the columns from first on, one for each pivot.
func factorStrip(p *kernel.Planner, whole, pivots *driver.Operand, first, lanes int) {
	a := whole.Block(first, first, whole.Rows-first, pivots.Rows)
	k := p.NamedKernel("lu_strip", a.Type)
	k.Out("a", &a)
	k.Out("pivots", pivots)
	k.Param("rows", a.Rows)
	k.Param("cols", a.Cols)
	k.Param("first", first)
	k.Constant("STRIP", luStrip)
	k.LaunchText(1, lanes, float64(a.Rows*a.Cols*a.Cols), func(w *kernel.Writer) { w.Put(luStripText) })
}

const luStripText = `// Crout's order: a column is brought up to date only when its turn comes, so
// the columns before it are read many times but written once.
var<workgroup> sizes: array<R, LANES>;
var<workgroup> places: array<u32, LANES>;
var<workgroup> upper: array<T, STRIP * STRIP>;
var<workgroup> pivot_row: array<T, STRIP>;

struct Candidate { size: R, row: u32 }

// The best of the candidates at start, start + step, ... up to end.
fn best_of(start: u32, step: u32, end: u32) -> Candidate {
  var best = Candidate(sizes[start], places[start]);
  for (var at = start + step; at < end; at += step) {
    let size = sizes[at];
    let row = places[at];
    if (R_lt(best.size, size) || (R_eq(best.size, size) && row < best.row)) { best = Candidate(size, row); }
  }
  return best;
}

fn narrow(lane: u32, survivors: u32, end: u32) {
  workgroupBarrier();
  if (lane < survivors) {
    let best = best_of(lane, survivors, end);
    sizes[lane] = best.size;
    places[lane] = best.row;
  }
}

// A column is divided by its pivot in the pass over the next one.
fn divide(at: u32, pivot: T) {
  if (!T_is_zero(pivot)) { a_store(at, T_div(a_load(at), pivot)); }
}

fn run(group: u32, lane: u32) {
  var pivot = T();
  var j = 0u;
  // Direct3D's FXC takes any value that a divergent loop has read for divergent,
  // so the loop around the barriers has a counter that nothing else reads.
  for (var remaining = p.cols; remaining > 0u; remaining--) {
    var best = Candidate(R(), j);
    for (var i = j + lane; i < p.rows; i += LANES) {
      let at = p.a_offset + i;
      var v = a_load(at + j * p.a_col);
      divide(at + (j - 1u) * p.a_col, pivot);
      for (var k = 0u; k < j; k++) { v = T_fma(a_load(at + k * p.a_col), upper[k * STRIP + j], v); }
      a_store(at + j * p.a_col, v);
      let size = T_abs1(v);
      if (R_lt(best.size, size)) { best = Candidate(size, i); }
    }
    sizes[lane] = best.size;
    places[lane] = best.row;
    narrow(lane, 64u, LANES);
    narrow(lane, 8u, 64u);
    storageBarrier();
    workgroupBarrier();

    var v = T();
    if (lane < p.cols) {
      let row = best_of(0u, 1u, 8u).row;
      v = a_get(0u, row, lane);
      a_set(0u, row, lane, a_get(0u, j, lane));
      pivot_row[lane] = v;
      if (lane == 0u) { pivots_set(0u, j, 0u, i32(p.first + row)); }
    }
    workgroupBarrier();
    pivot = pivot_row[j];
    if (lane < p.cols) {
      if (lane > j) {
        for (var k = 0u; k < j; k++) { v = T_fma(pivot_row[k], upper[k * STRIP + lane], v); }
        upper[j * STRIP + lane] = T_neg(v); // negated, so that eliminating is one fma
      }
      a_set(0u, j, lane, v);
    }
    storageBarrier();
    workgroupBarrier();
    j++;
  }
  for (var i = j + lane; i < p.rows; i += LANES) { divide(p.a_offset + i + (j - 1u) * p.a_col, pivot); }
}`

// catchUp applies the swaps of the steps from first on to the columns of a, but
// for the run of them that starts at skip. If that run is the strip of those
// steps, it can also eliminate the strip from the columns to its right.
func catchUp(p *kernel.Planner, a, pivots *driver.Operand, first, skip, skipped int, eliminate bool, lanes int) {
	k := p.NamedKernel("lu_catch_up", a.Type)
	k.Out("a", a)
	k.In("pivots", pivots)
	k.Param("rows", a.Rows)
	k.Param("first", first)
	k.Param("steps", pivots.Rows)
	k.Param("skip", skip)
	k.Param("skipped", skipped)
	k.Param("eliminate", kernel.Bit(eliminate))
	k.Constant("STRIP", luStrip)
	work := float64(a.Cols*pivots.Rows) * float64(1+kernel.Bit(eliminate)*a.Rows)
	k.LaunchText(a.Cols-skipped, lanes, work, func(w *kernel.Writer) { w.Put(luCatchUpText) })
}

const luCatchUpText = `// A workgroup takes a column. Each row that the swaps touch has an invocation,
// which follows them backward to find its source, so that all move at once.
var<workgroup> swaps: array<u32, LANES / 2u>;
var<workgroup> lower: array<T, STRIP * STRIP>;
var<workgroup> solved: array<T, STRIP>;

fn run(group: u32, lane: u32) {
  let column = select(group, group + p.skipped, group >= p.skip);
  let eliminate = p.eliminate != 0u && group >= p.skip;
  let rest = p.first + p.steps;
  // For FXC, the bound of the loop around a barrier is read before any divergent loop.
  let eliminations = p.steps;
  if (lane < p.steps) { swaps[lane] = u32(pivots_get(0u, lane, 0u)); }
  if (eliminate) {
    for (var at = lane; at < p.steps * STRIP; at += LANES) {
      if (at % STRIP < p.steps) { lower[at] = a_get(0u, p.first + at % STRIP, p.skip + at / STRIP); }
    }
  }
  workgroupBarrier();

  var row = p.first + lane;
  var moves = lane < p.steps;
  if (!moves && lane < 2u * p.steps) {
    row = swaps[lane - p.steps];
    moves = row >= rest;
  }
  var v = T();
  if (moves) {
    var source = row;
    for (var k = p.steps; k > 0u; k--) {
      let top = p.first + k - 1u;
      let other = swaps[k - 1u];
      source = select(select(source, top, source == other), other, source == top);
    }
    v = a_get(0u, source, column);
  }
  if (eliminate) {
    for (var k = 0u; k < eliminations; k++) {
      if (lane == k) { solved[k] = T_neg(v); }
      workgroupBarrier();
      if (lane > k && lane < p.steps) { v = T_fma(lower[k * STRIP + lane], solved[k], v); }
    }
  }
  storageBarrier();
  if (moves) { a_set(0u, row, column, v); }
  storageBarrier();
  if (eliminate) {
    for (var i = rest + lane; i < p.rows; i += LANES) {
      let at = p.a_offset + i;
      var sum = a_load(at + column * p.a_col);
      for (var k = 0u; k < p.steps; k++) { sum = T_fma(a_load(at + (p.skip + k) * p.a_col), solved[k], sum); }
      a_store(at + column * p.a_col, sum);
    }
  }
}`
