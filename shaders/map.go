package shaders

import "github.com/tilemat/tilemat/internal/driver"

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

// largeWork is the count of elements from which a kernel that keeps several loads
// in flight beats the one that compiles fastest.
const largeWork = 1 << 16

// elementWork is the Work of moving one element through memory.
const elementWork = 32

func (p *Planner) planMap(op *driver.Map) {
	dst, batch := op.Dst, max(op.Batch, 1)
	elements := batch * dst.Rows * dst.Cols
	if elements == 0 {
		return
	}
	var x expression
	x.init(&op.Expr)
	if columnMajor(&dst) {
		dst = dst.T()
		x.transpose()
	}
	if flat(&dst) && x.flatten() {
		dst = flattened(dst)
	}
	shape := mapSingle
	if elements >= largeWork && x.unrollable(p) {
		shape = chooseMapShape(&dst, &x)
	}

	// The tile is counted in cells: what an invocation takes in one place.
	lanes := p.lanes()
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
	shift := min(ceilLog2(cols), ceilLog2(cells))
	for _, o := range x.loads {
		if columnMajor(o) && o.Cols > 1 && o.ColStride != 0 {
			// A warp then covers whole memory sectors in both directions.
			shift = min(shift, max(3, ceilLog2(cells)-ceilLog2(rows)))
		}
	}
	across, down := ceilDiv(cols, 1<<shift), ceilDiv(rows, cells>>shift)

	k := p.kernel("map", dst.Type)
	k.variant(int(shape))
	k.bind("dst", &dst, true, shape == mapRun || shape == mapBlock)
	x.bind(k)
	for slot, o := range x.loads {
		k.variant(flag(x.wide[slot] && o.ColStride != 1))
	}
	k.constant("CELLS", cells)
	k.param("rows", rows)
	k.param("cols", cols)
	k.param("shift", shift)
	k.param("across", across)
	k.param("down", down)
	// A kernel leaves in the cache what it touched last, and the next one often
	// takes the same matrix. So large work starts at the end where the last stopped.
	groups, backwards := batch*across*down, shape != mapSingle && !p.wentBackwards
	k.param("mirror", flag(backwards)*(groups-1))
	ops := float64(elements) * (elementWork + x.weight(p)/p.cost(dst.Type))
	k.launch(groups, lanes, ops, func(w *writer) { writeMap(w, &x, shape) })
	p.wentBackwards = backwards
}

// chooseMapShape picks the shape for large work, and marks the wide inputs.
func chooseMapShape(dst *driver.Operand, x *expression) mapShape {
	if !wideRows(dst) {
		return mapSpread
	}
	shape := mapRun
	for slot, o := range x.loads {
		if turned := o.T(); wideRows(o) {
			x.wide[slot] = true
		} else if wideRows(&turned) && o.ColStride != 0 && len(x.code) <= 8 {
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

func writeMap(w *writer, x *expression, shape mapShape) {
	x.write(w)
	w.put(`fn run(turn: u32, lane: u32) {
  let group = select(turn, p.mirror - turn, p.mirror != 0u);
  let strip = group / p.across;
  let batch = strip / p.down;
  let top = (strip - batch * p.down) * (CELLS >> p.shift);
  let left = (group - strip * p.across) << p.shift;
  let mask = (1u << p.shift) - 1u;`)
	if shape == mapSpread || shape == mapPair {
		writeSpreadCells(w, 4>>flag(shape == mapPair))
		return
	}
	w.put(`  let row = top + (lane >> p.shift);
  let col = left + (lane & mask);
  if (row >= p.rows || col >= p.cols) { return; }`)
	switch shape {
	case mapSingle:
		w.put("  if (dst_stored(row, col)) { dst_set(batch, row, col, value_at(batch, row, col)); }")
	case mapRun:
		writeWideCell(w, x, 1)
	default:
		writeWideCell(w, x, 4)
	}
	w.put("}")
}

// writeSpreadCells loads before it stores, since a store could alias a later
// load and so hold it back. A cell past the edge reads the invocation's first
// instead: a Map may be in place, and any other belongs to another invocation.
func writeSpreadCells(w *writer, count int) {
	w.repeat(count, `  let i$0 = top + ((lane + $0u * LANES) >> p.shift);
  let j$0 = left + ((lane + $0u * LANES) & mask);
  let inside$0 = i$0 < p.rows && j$0 < p.cols;`)
	w.put("  if (!inside0) { return; }")
	w.repeat(count, "  let v$0 = value_at(batch, select(i0, i$0, inside$0), select(j0, j$0, inside$0));")
	w.repeat(count, "  if (inside$0) { dst_set(batch, i$0, j$0, v$0); }")
	w.put("}")
}

// writeWideCell computes height rows of four elements.
func writeWideCell(w *writer, x *expression, height int) {
	w.put("  let i = row * $0u;\n  let j = col * 4u;", height)
	for slot, o := range x.loads {
		for n := range height * flag(x.wide[slot]) {
			at := [...]string{"i + $1u, j", "i, j + $1u"}[flag(o.ColStride != 1)]
			w.put("  let run$0_$1 = in$0_load4(in$0_index(batch, "+at+"));", slot, n)
		}
	}
	for r := range height {
		w.put("  let out$0 = T4(", r)
		for c := range 4 {
			i, j := expand("i + $0u", r), expand("j + $0u", c)
			w.put("    $0,", x.call("batch", i, j, func(slot int) string {
				switch {
				case !x.wide[slot]:
					return expand("in$0_get(batch, $1, $2)", slot, i, j)
				case x.inputs[slot].ColStride != 1:
					return expand("run$0_$1.$2", slot, c, components[r])
				}
				return expand("run$0_$1.$2", slot, r, components[c])
			}))
		}
		w.put("  );")
	}
	for r := range height {
		w.put("  dst_store4(dst_index(batch, i + $0u, j), out$0);", r)
	}
}
