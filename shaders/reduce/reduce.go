// Package reduce plans the Reduce primitive.
package reduce

import (
	"cmp"
	"math"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/elementwise"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// The reduction kernel. It combines values along lines. A workgroup takes a
// span of a few lines: its lanes spread along and across them, with neighbouring
// lanes on neighbouring memory, so that every shape fills the device. Each lane
// combines a few dozen values, and a tree in workgroup memory the lanes. Lines
// longer than a span leave partial results, which further passes reduce.

// reducePass is one launch's share of a reduction.
type reducePass struct {
	op  *driver.Reduce
	acc accumulator
	// x gives the values in the first pass, and is nil in later ones, which
	// read partial: batch f of it holds field f of the accumulator's state.
	x       *elementwise.Expression
	partial driver.Operand

	lines, length int
	// acrossFirst is set if neighbours in memory belong to different lines.
	acrossFirst bool
	// The index of value j of line i is i·lineIndex + j·alongIndex.
	lineIndex, alongIndex int
	// wrap is the width of a small matrix whose rows are read as one line, or 0.
	wrap int
}

// Plan plans the launches that carry out op.
func Plan(p *kernel.Planner, op *driver.Reduce) {
	if op.Dst.Rows*op.Dst.Cols == 0 {
		return
	}
	var x elementwise.Expression
	x.Init(&op.Expr)
	r := reducePass{op: op, acc: accumulatorFor(op.Kind, x.Result()), x: &x, lines: op.Rows, length: op.Cols, alongIndex: 1}
	turn := op.Axis == driver.PerColumn
	switch {
	case op.Axis != driver.All:
	case op.Rows*op.Cols == 0 || x.Flatten():
		r.lines, r.length = 1, op.Rows*op.Cols
	case op.Rows*op.Cols <= 8*p.Lanes():
		// That spares a second pass.
		r.lines, r.length, r.wrap = 1, op.Rows*op.Cols, op.Cols
	default:
		// Either direction will do: follow memory, unless that makes lines short.
		turn = x.ColumnMajor() && op.Rows >= 64 || op.Cols < min(64, op.Rows)
		r.lineIndex = op.Cols
		if turn {
			r.lineIndex, r.alongIndex = 1, op.Cols
		}
	}
	if turn {
		x.Transpose()
		r.lines, r.length = r.length, r.lines
	}
	r.acrossFirst = x.ColumnMajor() && r.wrap == 0
	for launchPass(p, &r) {
	}
}

// launchPass launches r. If that leaves partial results, it turns r into the
// next pass and returns true.
func launchPass(p *kernel.Planner, r *reducePass) bool {
	lanes, values := p.Lanes(), r.lines*r.length
	along := min(1<<kernel.CeilLog2(r.length/8), lanes)
	if r.acrossFirst {
		along = min(along, lanes/32)
	}
	along = max(along, min(lanes>>kernel.CeilLog2(r.lines), 1<<kernel.CeilLog2(r.length)))
	across := lanes / along
	span := along * 32 << kernel.Bit(values >= 1<<25)
	if r.op.Kind == driver.Norm && r.lines == 1 && values >= 1<<25 {
		span *= r.acc.field.Size() / 2 // Its three sums make a workgroup's tree the costliest.
	}
	// Through WebGPU, a huge extreme keeps up with memory only with more loads in flight.
	deep := kernel.Bit(p.Lang == kernel.WGSL && r.op.Kind != driver.Sum && r.acc.fields == 1 && r.lines == 1 && values >= 1<<26)
	span <<= deep
	blocks, spans := kernel.CeilDiv(r.lines, across), max(1, kernel.CeilDiv(r.length, span))
	last := spans == 1 && (r.op.Axis != driver.All || r.lines == 1)

	out := r.op.Dst
	if !last {
		out = p.Temp(r.acc.field, r.acc.fields*r.lines, spans)
		out.Rows, out.BatchStride = r.lines, r.lines*spans
		if r.acrossFirst {
			out.RowStride, out.ColStride = 1, r.lines
		}
	} else if r.op.Axis == driver.PerColumn {
		out = out.T()
	}

	k := p.NamedKernel(r.acc.name, r.acc.elem)
	k.Variant(kernel.Bit(last)<<1 | kernel.Bit(r.x == nil))
	unroll, weight := 1, 0.0
	if r.x == nil {
		k.In("partial", &r.partial)
		// One workgroup is left, so each round of loads costs memory's whole latency.
		if r.lines == 1 && r.length >= 8*lanes && !p.Emulated(r.acc.elem) {
			unroll = 8
		}
	} else {
		r.x.Bind(k)
		weight = r.x.Weight(p) / p.Cost(r.acc.elem)
		if values >= kernel.LargeWork && r.x.Unrollable(p) && !p.Emulated(r.acc.elem) {
			unroll = 8 << deep
		}
	}
	k.Out("dst", &out)
	r.acc.bind(k, r.op)
	k.Constant("UNROLL", unroll)
	k.Param("lines", r.lines)
	k.Param("length", r.length)
	k.Param("blocks", blocks)
	k.Param("span", span)
	k.Param("along", along)
	k.Param("across", across)
	k.Param("along_shift", kernel.Bit(r.acrossFirst)*kernel.CeilLog2(across))
	k.Param("across_shift", kernel.Bit(!r.acrossFirst)*kernel.CeilLog2(along))
	k.Param("line_index", r.lineIndex)
	k.Param("along_index", r.alongIndex)
	k.Param("wrap", cmp.Or(r.wrap, math.MaxInt32))
	k.LaunchText(blocks*spans, lanes, float64(values)*(kernel.ElementWork+weight), func(w *kernel.Writer) { r.write(w, unroll, last) })

	r.x, r.partial, r.length = nil, out, spans
	if r.op.Axis == driver.All {
		r.lines, r.length, r.acrossFirst = 1, r.lines*spans, false
		r.partial.ColStride = 1
	}
	return !last
}

func (r *reducePass) write(w *kernel.Writer, unroll int, last bool) {
	w.Put("struct State { $0 }\n", kernel.List(r.acc.fields, func(f int) string { return kernel.Expand("f$0: $1", f, kernel.TypeName(r.acc.field)) }))
	w.Put(r.acc.text)
	place := [...]string{"line, j", "line + j / p.wrap, j % p.wrap"}[kernel.Bit(unroll == 1)]
	element := "lift(value_at(0u, " + place + "), line * p.line_index + j * p.along_index)"
	if r.x == nil {
		element = "State(" + kernel.List(r.acc.fields, func(f int) string { return kernel.Expand("partial_get($0u, line, j)", f) }) + ")"
	} else {
		r.x.Write(w)
	}
	w.Put(`fn element(line: u32, j: u32) -> State { return $0; }

var<workgroup> states: array<State, LANES>;

fn run(group: u32, lane: u32) {
  let span = group / p.blocks;
  let line = (group - span * p.blocks) * p.across + ((lane >> p.across_shift) & (p.across - 1u));
  let place = (lane >> p.along_shift) & (p.along - 1u);
  let end = select(0u, min(p.length, (span + 1u) * p.span), line < p.lines);
  var state = start();
  var j = span * p.span + place;`, element)
	if unroll > 1 {
		w.Put(`  for (; j + (UNROLL - 1u) * p.along < end; j += UNROLL * p.along) {
    state = combine(state, $0);
  }`, combineTree(0, unroll))
	}
	w.Put(`  for (; j < end; j += p.along) { state = combine(state, element(line, j)); }
  for (var gap = p.along / 2u; gap > 0u; gap /= 2u) {
    if (place >= gap && place < 2u * gap) { states[lane] = state; }
    workgroupBarrier();
    if (place < gap) { state = combine(state, states[lane + (gap << p.along_shift)]); }
  }
  if (place == 0u && line < p.lines) {`)
	if last {
		w.Put("    dst_set(0u, line, 0u, $0(state));", r.acc.finish)
	}
	for f := range r.acc.fields * kernel.Bit(!last) {
		w.Put("    dst_set($0u, line, span, state.f$0);", f)
	}
	w.Put("  }\n}")
}

// combineTree returns the pairwise combination of count of a lane's values.
func combineTree(first, count int) string {
	if count == 1 {
		return kernel.Expand("element(line, j + $0u * p.along)", first)
	}
	return kernel.Expand("combine(\n      $0,\n      $1)", combineTree(first, count/2), combineTree(first+count/2, count/2))
}
