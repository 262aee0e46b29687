package cpu

import (
	"math"
	"math/bits"

	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
)

// A reduction computes several results side by side, and calls the running state of
// each a lane. A tile is laid out as lines with a value for each lane. It is folded by
// combining its first half with its second, again and again, so sums are pairwise and
// every step is an element-wise loop. Tiles are combined pairwise into segments, each
// a task for a thread, and segments are folded last. The shape alone decides the order.
type reduction struct {
	op *driver.Reduce
	// state is the type of a lane: that of the values, a Float64 sum of squares,
	// or a Complex128 that holds a value and its index.
	state driver.DType
	// scale multiplies the values of a Norm before they are squared.
	scale float64
	tiles tiling
	// The tiles form groups with results of their own, each so many steps long.
	results, groups, steps int
}

func (d *Device) reduce(op *driver.Reduce) {
	if op.Dst.Members() > 1 {
		d.reduceBatch(op)
		return
	}
	if op.Dst.Rows == 0 || op.Dst.Cols == 0 {
		return
	}
	if op.Rows == 0 || op.Cols == 0 {
		d.mapExpr(driver.Fill(op.Dst, complex(float64(boolToInt(op.Kind == driver.Product)), 0)))
		return
	}
	if !compact && d.searchRows(op) || d.reduceNarrow(op) {
		return
	}
	mem := newArena()
	defer mem.release()
	r := newReduction(op)
	values := r.run(d, mem)
	if op.Kind == driver.Norm {
		r.takeRoots(d, cast[float64](values), mem)
	}
	if r.indexed() {
		index := mem.take(r.results * 8)
		apply(driver.Imag, r.state, index, values, nil)
		values, r.state = index, driver.Float64
	}
	if result := op.Dst.Type.Compute(); result != r.state {
		converted := mem.take(r.results * result.Size())
		convert(converted, result, values, r.state)
		values = converted
	}
	store(&op.Dst, tile{rows: op.Dst.Rows, cols: op.Dst.Cols, byColumn: op.Axis == driver.PerRow}, values, r.results)
}

func newReduction(op *driver.Reduce) *reduction {
	r := &reduction{op: op, state: op.Expr.Type(), scale: 1}
	switch {
	case op.Kind == driver.Norm:
		r.state = driver.Float64
	case r.indexed():
		r.state = driver.Complex128
	}
	byColumn := readsByColumn(op)
	size, widest := tileSize, tileSize
	if r.indexed() {
		// Finding an extreme within a tile is faster than between tiles.
		size, widest = 8*tileSize, 64
	}
	switch op.Axis {
	case driver.PerRow:
		r.tiles = newTiling(op.Rows, op.Cols, true, size, min(widest, laneCount(op.Cols, !byColumn)))
		r.results, r.groups, r.steps = op.Rows, r.tiles.down, r.tiles.across
	case driver.PerColumn:
		r.tiles = newTiling(op.Rows, op.Cols, false, size, min(widest, laneCount(op.Rows, byColumn)))
		r.results, r.groups, r.steps = op.Cols, r.tiles.across, r.tiles.down
	default:
		byColumn = byColumn && !r.indexed()
		r.tiles = newTiling(op.Rows, op.Cols, byColumn, size, lineLength(&op.Expr, byColumn))
		r.results, r.groups, r.steps = 1, 1, r.tiles.count()
	}
	return r
}

// readsByColumn reports whether the first whole matrix that op reads is column-major.
func readsByColumn(op *driver.Reduce) bool {
	for _, in := range op.Expr.Code {
		if in.Op != driver.Load {
			continue
		}
		if o := &op.Expr.Inputs[in.Slot]; o.RowStride != 0 && o.ColStride != 0 {
			return columnMajor(o)
		}
	}
	return op.Cols == 1
}

// laneCount returns how many results to compute side by side. It takes the count of
// values in each result, and whether those are adjacent in memory.
func laneCount(values int, adjacent bool) int {
	switch {
	case !adjacent:
		return tileSize
	case values >= 256:
		return 1
	}
	return max(16, tileSize/values&^7)
}

func (r *reduction) indexed() bool { return r.op.Kind == driver.ArgMin || r.op.Kind == driver.ArgMax }

// locate returns a tile of a group, with its first lane and its count of lanes.
func (r *reduction) locate(group, step int) (t tile, lane, lanes int) {
	switch r.op.Axis {
	case driver.PerRow:
		t = r.tiles.at(group, step)
		return t, t.i, t.rows
	case driver.PerColumn:
		t = r.tiles.at(step, group)
		return t, t.j, t.cols
	}
	return r.tiles.tile(step), 0, 1
}

// run returns the final state of each result.
func (r *reduction) run(d *Device, mem *arena) []byte {
	size, segments := r.state.Size(), ceilDiv(r.steps, tilesPerTask)
	partials := mem.take(segments * r.results * size)
	groupsPerTask := max(1, tilesPerTask/r.steps)
	work := float64(r.op.Rows) * float64(r.op.Cols) * cost(&r.op.Expr)
	parallelFor(d.workers(work), segments*ceilDiv(r.groups, groupsPerTask), func(mem *arena, task int) {
		segment, first := task%segments, task/segments*groupsPerTask
		r.runSegment(partials[segment*r.results*size:], segment, first, min(r.groups, first+groupsPerTask), mem)
	})
	return r.fold(partials, partials, r.results*size)
}

// runSegment reduces one segment of each group in [first, end) into its lanes of dst.
func (r *reduction) runSegment(dst []byte, segment, first, end int, mem *arena) {
	ev := newEvaluator(&r.op.Expr, r.tiles.tileSize(), mem)
	size, start := r.state.Size(), segment*tilesPerTask
	steps := min(tilesPerTask, r.steps-start)
	_, _, widest := r.locate(0, 0)
	scratch := mem.take((r.tiles.tileSize() + 2*widest) * 16)
	// As in a binary counter, the stack holds a state for each 1 in the count of tiles done.
	stack := mem.take(bits.Len(uint(steps)) * widest * size)
	for group := first; group < end; group++ {
		_, lane, lanes := r.locate(group, 0)
		width, top := lanes*size, 0
		for step := range steps {
			t, _, _ := r.locate(group, start+step)
			state := r.fold(scratch, r.prepare(scratch, ev.run(t, nil), t, lanes), width)
			for carry := step; carry&1 == 1; carry >>= 1 {
				top -= width
				below := stack[top:][:width]
				r.combine(below, below, state)
				state = below
			}
			if step&1 == 0 {
				copy(stack[top:], state)
			}
			top += width
		}
		copy(dst[lane*size:], r.fold(stack, stack[:top], width))
	}
}

// fold combines the lines of src, each width bytes, into one. It works in dst,
// which may be src.
func (r *reduction) fold(dst, src []byte, width int) []byte {
	vectors := width == r.state.Size() && !r.op.SkipNaN && r.op.Kind != driver.Product
	for len(src) > width {
		if vectors {
			src = simd.Fold(r.op.Kind, r.state, dst, src)
		}
		low := len(src) / width / 2 * width
		high := len(src) - low
		r.combine(dst[:low], src[:low], src[high:])
		copy(dst[low:high], src[low:high])
		src = dst[:high]
	}
	return src
}

// foldLines is fold for a Sum, Min or Max of values of the Compute type t.
func foldLines(kind driver.Reduction, t driver.DType, dst, src []byte, width int) []byte {
	r := reduction{op: &driver.Reduce{Kind: kind}, state: t}
	return r.fold(dst, src, width)
}

// prepare turns the values of a tile into lines of states, in scratch if need be.
func (r *reduction) prepare(scratch, values []byte, t tile, lanes int) []byte {
	from := r.op.Expr.Type()
	switch {
	case r.op.Kind == driver.Norm:
		return r.square(scratch, values, from, t.size())
	case !r.indexed():
		return values
	}
	return r.findExtremes(scratch, values, t, lanes)
}

// square returns |scale·x|² for n values, as float64, in which no float32 overflows.
func (r *reduction) square(scratch, values []byte, from driver.DType, n int) []byte {
	wide := scratch[:n*realsPerElement(from)*8]
	if from.Real() != driver.Float64 {
		convert(wide, driver.Float64, values, from.Real())
		values = wide
	}
	squares := cast[float64](wide)
	if r.scale != 1 {
		copy(wide, values)
		simd.Scale(r.scale, squares)
		values = wide
	}
	apply(driver.Mul, driver.Float64, wide, values, values)
	if from.IsComplex() {
		for i := range n {
			squares[i] = squares[2*i] + squares[2*i+1]
		}
	}
	return wide[:n*8]
}

// takeRoots turns sums of squares into norms. Those of float64 that overflowed
// or may have underflowed are computed again, scaled by a power of two.
func (r *reduction) takeRoots(d *Device, sums []float64, mem *arena) {
	const scaleDown, scaleUp = 0x1p-600, 0x1p600
	// Below this, subnormal squares may have cost the sum some digits.
	const leastAccurateSum = 0x1p-900
	double := r.op.Expr.Type().Real() == driver.Float64
	var scaledDown, scaledUp []float64
	rerun := func(scale float64) []float64 {
		r.scale = scale
		return cast[float64](r.run(d, mem))
	}
	for i, sum := range sums {
		switch {
		case double && sum > math.MaxFloat64:
			if scaledDown == nil {
				scaledDown = rerun(scaleDown)
			}
			sums[i] = math.Sqrt(scaledDown[i]) / scaleDown
		case double && sum < leastAccurateSum:
			if scaledUp == nil {
				scaledUp = rerun(scaleUp)
			}
			sums[i] = math.Sqrt(scaledUp[i]) / scaleUp
		default:
			sums[i] = math.Sqrt(sum)
		}
	}
}

// combine merges two lines of states.
func (r *reduction) combine(dst, a, b []byte) {
	kind := r.op.Kind
	switch {
	case kind == driver.Sum || kind == driver.Norm:
		apply(driver.Add, r.state, dst, a, b)
	case kind == driver.Product:
		apply(driver.Mul, r.state, dst, a, b)
	case r.indexed():
		combineExtremes(cast[extreme](dst), cast[extreme](a), cast[extreme](b), r.op.SkipNaN)
	case r.op.SkipNaN && r.state == driver.Float32:
		combineNumbers(cast[float32](dst), cast[float32](a), cast[float32](b), kind == driver.Min)
	case r.op.SkipNaN && r.state == driver.Float64:
		combineNumbers(cast[float64](dst), cast[float64](a), cast[float64](b), kind == driver.Min)
	case kind == driver.Min:
		apply(driver.Minimum, r.state, dst, a, b)
	default:
		apply(driver.Maximum, r.state, dst, a, b)
	}
}

// combineNumbers keeps the lesser or the greater of each two, passing over NaN.
func combineNumbers[T simd.Float](dst, a, b []T, least bool) {
	for i, x := range a {
		switch y := b[i]; {
		case isNaN(x):
			x = y
		case isNaN(y):
		case least:
			x = min(x, y)
		default:
			x = max(x, y)
		}
		dst[i] = x
	}
}
