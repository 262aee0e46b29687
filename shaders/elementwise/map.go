// Package elementwise plans the Map primitive, and turns an expression into kernel text.
package elementwise

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// The element-wise kernel. Each workgroup takes a tile whose width is a power of
// two, picked so that narrow and wide shapes both fill it. An invocation takes
//
//   - one element, when the work is small or its arithmetic heavy;
//   - else four neighbours in vector loads and stores, if they are aligned and fit one;
//   - or a 4×4 block of them, turned in registers, if an input is transposed;
//   - or two a workgroup apart, if they are aligned and make up one vector's bytes;
//   - or else four elements a workgroup apart, so that their loads overlap.
type mapShape uint8

const (
	mapSingle mapShape = iota
	mapRun
	mapBlock
	mapSpread
	mapPair
)

// Plan plans the launches that carry out op.
func Plan(p *kernel.Planner, op *driver.Map) {
	dst, batch := op.Dst, op.Dst.Members()
	elements := batch * dst.Rows * dst.Cols
	if elements == 0 {
		return
	}
	var x Expression
	x.Init(&op.Expr)
	if kernel.ColumnMajor(&dst) {
		dst = dst.T()
		x.Transpose()
	}
	if kernel.Flat(&dst) && x.Flatten() {
		dst = kernel.Flattened(dst)
	}
	shape := mapSingle
	if elements >= kernel.LargeWork && x.Unrollable(p) {
		shape = chooseMapShape(&dst, &x)
	}

	// The tile is counted in cells: what an invocation takes in one place.
	lanes := p.Lanes()
	rows, cols, cells := dst.Rows, dst.Cols, lanes
	switch shape {
	case mapRun:
		cols /= 4
	case mapBlock:
		rows, cols = rows/4, cols/4
	case mapSpread:
		cells *= 4
	case mapPair:
		lanes = min(lanes, 128)
		cells = 2 * lanes
	}
	shift := min(kernel.CeilLog2(cols), kernel.CeilLog2(cells))
	for _, o := range x.loads {
		if kernel.ColumnMajor(o) && o.Cols > 1 && o.ColStride != 0 {
			// A warp then covers whole memory sectors in both directions.
			shift = min(shift, max(3, kernel.CeilLog2(cells)-kernel.CeilLog2(rows)))
		}
	}
	across, down := kernel.CeilDiv(cols, 1<<shift), kernel.CeilDiv(rows, cells>>shift)

	k := p.NamedKernel("map", dst.Type)
	k.Variant(int(shape))
	k.Bind("dst", &dst, true, shape == mapRun || shape == mapBlock)
	x.Bind(k)
	for slot, o := range x.loads {
		k.Variant(kernel.Bit(x.wide[slot] && o.ColStride != 1))
	}
	k.Constant("CELLS", cells)
	k.Param("rows", rows)
	k.Param("cols", cols)
	k.Param("shift", shift)
	k.Param("across", across)
	k.Param("down", down)
	// A kernel leaves in the cache what it touched last, and the next one often
	// takes the same matrix. So large work starts at the end where the last stopped.
	groups, backwards := batch*across*down, shape != mapSingle && !p.WentBackwards
	k.Param("mirror", kernel.Bit(backwards)*(groups-1))
	ops := float64(elements) * (kernel.ElementWork + x.Weight(p)/p.Cost(dst.Type))
	k.LaunchText(groups, lanes, ops, func(w *kernel.Writer) { writeMap(w, &x, shape) })
	p.WentBackwards = backwards
}

// chooseMapShape picks the shape for large work, and marks the wide inputs.
func chooseMapShape(dst *driver.Operand, x *Expression) mapShape {
	if !kernel.WideRows(dst) {
		return mapSpread
	}
	shape := mapRun
	for slot, o := range x.loads {
		if turned := o.T(); kernel.WideRows(o) {
			x.wide[slot] = true
		} else if kernel.WideRows(&turned) && o.ColStride != 0 && len(x.code) <= 8 {
			x.wide[slot], shape = true, mapBlock
		}
	}
	if shape == mapRun && dst.Type.Size() > 4 {
		// Such a run takes several stores, each of which fills only part of a memory sector.
		clear(x.wide[:])
		if dst.Type.Size() == 8 {
			return mapPair
		}
		return mapSpread
	}
	return shape
}

func writeMap(w *kernel.Writer, x *Expression, shape mapShape) {
	x.Write(w)
	w.Put(`fn run(turn: u32, lane: u32) {
  let group = select(turn, p.mirror - turn, p.mirror != 0u);
  let strip = group / p.across;
  let batch = strip / p.down;
  let top = (strip - batch * p.down) * (CELLS >> p.shift);
  let left = (group - strip * p.across) << p.shift;
  let mask = (1u << p.shift) - 1u;`)
	if shape == mapSpread || shape == mapPair {
		writeSpreadCells(w, 4>>kernel.Bit(shape == mapPair))
		return
	}
	w.Put(`  let row = top + (lane >> p.shift);
  let col = left + (lane & mask);
  if (row >= p.rows || col >= p.cols) { return; }`)
	switch shape {
	case mapSingle:
		w.Put("  if (dst_stored(row, col)) { dst_set(batch, row, col, value_at(batch, row, col)); }")
	case mapRun:
		writeWideCell(w, x, 1)
	default:
		writeWideCell(w, x, 4)
	}
	w.Put("}")
}

// writeSpreadCells loads before it stores, since a store could alias a later
// load and so hold it back. A cell past the edge reads the invocation's first
// instead: a Map may be in place, and any other belongs to another invocation.
func writeSpreadCells(w *kernel.Writer, count int) {
	w.Repeat(count, `  let i$0 = top + ((lane + $0u * LANES) >> p.shift);
  let j$0 = left + ((lane + $0u * LANES) & mask);
  let inside$0 = i$0 < p.rows && j$0 < p.cols;`)
	w.Put("  if (!inside0) { return; }")
	w.Repeat(count, "  let v$0 = value_at(batch, select(i0, i$0, inside$0), select(j0, j$0, inside$0));")
	w.Repeat(count, "  if (inside$0) { dst_set(batch, i$0, j$0, v$0); }")
	w.Put("}")
}

// writeWideCell computes height rows of four elements.
func writeWideCell(w *kernel.Writer, x *Expression, height int) {
	w.Put("  let i = row * $0u;\n  let j = col * 4u;", height)
	for slot, o := range x.loads {
		for n := range height * kernel.Bit(x.wide[slot]) {
			at := [...]string{"i + $1u, j", "i, j + $1u"}[kernel.Bit(o.ColStride != 1)]
			w.Put("  let run$0_$1 = in$0_load4(in$0_index(batch, "+at+"));", slot, n)
		}
	}
	for r := range height {
		w.Put("  let out$0 = T4(", r)
		for c := range 4 {
			i, j := kernel.Expand("i + $0u", r), kernel.Expand("j + $0u", c)
			w.Put("    $0,", x.call("batch", i, j, func(slot int) string {
				switch {
				case !x.wide[slot]:
					return kernel.Expand("in$0_get(batch, $1, $2)", slot, i, j)
				case x.inputs[slot].ColStride != 1:
					return kernel.Expand("run$0_$1.$2", slot, c, kernel.Components[r])
				}
				return kernel.Expand("run$0_$1.$2", slot, r, kernel.Components[c])
			}))
		}
		w.Put("  );")
	}
	for r := range height {
		w.Put("  dst_store4(dst_index(batch, i + $0u, j), out$0);", r)
	}
}
