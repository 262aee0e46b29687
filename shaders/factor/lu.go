package factor

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

var (
	luStripSource     = kernel.NewSource(files, "lu_strip")
	luUpdateSource    = kernel.NewSource(files, "lu_update")
	luRegistersSource = kernel.NewSource(files, "lu_registers")
)

const (
	// luStrip is the most columns that one workgroup factors in one launch.
	luStrip = 16
	// A strip whose columns have more than tallColumn bytes is half as wide, so
	// that it stays near the size of the first-level cache.
	tallColumn = 16 << 10
	// registerBytes is how much of a strip a lane keeps in registers. A large GPU has room for twice that.
	registerBytes = 128
	// registerGain is the seconds that lu_registers.wgsl saves on a column.
	registerGain = 2e-6
)

// PlanLUPanel works through the panel in strips of a few columns. The search for a pivot
// needs a barrier over all rows, so one workgroup factors a strip, and others then bring the
// columns to its right up to date. At the end, all other columns get the row swaps.
//
// Each element takes its terms in the order of the steps, so a strip's width changes no result.
func PlanLUPanel(p *kernel.Planner, op *driver.LUPanel) {
	strip := factorInRegisters(p, op)
	if strip == 0 {
		strip = factorInMemory(p, op)
	}
	swapRows(p, op, strip)
}

// registerLayout is how lu_registers.wgsl holds a strip: so many rows in each lane.
type registerLayout struct{ lanes, rows, strip int }

// layOutRegisters returns the widest strip that fits, which is 0 if none does. Each layout is a
// kernel to compile, so there are only a few.
func layOutRegisters(p *kernel.Planner, t driver.DType, height int) registerLayout {
	lanes, room := min(largestWorkgroup(p), 512), registerBytes/t.Size()
	switch {
	case p.Software(): // where what is unrolled takes seconds to compile
		room = 8
	case lanes == 512:
		room *= 2
	}
	if height <= 512 {
		lanes = min(lanes, p.Lanes())
	}
	rows := kernel.CeilDiv(height, lanes)
	for _, strip := range [...]int{luStrip, 8, 4, 3, 2} {
		if rows*strip <= room && strip*strip <= lanes {
			return registerLayout{lanes, min(room/strip, 1<<kernel.CeilLog2(rows)), strip}
		}
	}
	return registerLayout{}
}

// factorInRegisters takes one launch for each strip, and returns their width. It returns 0 if
// the panel is too tall for that, or the kernel is not to run yet.
func factorInRegisters(p *kernel.Planner, op *driver.LUPanel) (strip int) {
	t, width := op.A.Type, op.Pivots.Rows
	layout := layOutRegisters(p, t, op.A.Rows-op.Start)
	if strip = layout.strip; strip == 0 || p.Emulated(t) {
		return 0
	}
	for at := 0; at < width; at += strip {
		done := min(at, strip)
		first := op.Start + at - done
		a := op.A.Block(first, first, op.A.Rows-first, done+width-at)
		pivots := op.Pivots.Block(at-done, 0, done+min(strip, width-at), 1)
		k := p.Kernel(luRegistersSource, t)
		k.Out("a", &a)
		k.Out("pivots", &pivots)
		k.Param("rows", a.Rows)
		k.Param("cols", width-at)
		k.Param("done", done)
		k.Param("first", first)
		k.Constant("WIDTH", strip)
		k.Int("ROWS", layout.rows)
		if at == 0 { // The first launch decides for the whole panel.
			k.Gain = &kernel.Gain{Seconds: registerGain * float64(width)}
		}
		if !k.LaunchBatch(a.Members(), kernel.CeilDiv(width-at, strip), layout.lanes, 2*float64(a.Rows*a.Cols*strip)) {
			return 0
		}
	}
	return strip
}

// factorInMemory takes two launches for each strip, and returns their width.
func factorInMemory(p *kernel.Planner, op *driver.LUPanel) (strip int) {
	a, width := &op.A, op.Pivots.Rows
	strip = luStrip
	if (a.Rows-op.Start)*a.Type.Size() > tallColumn {
		strip /= 2
	}
	lanes := panelLanes(p, a.Type)
	usual := min(lanes, p.Lanes())
	for at := 0; at < width; at += strip {
		pivots := op.Pivots.Block(at, 0, min(strip, width-at), 1)
		factorStrip(p, a, &pivots, op.Start+at, lanes)
		right := width - at - pivots.Rows
		update := luUpdate{op: op, at: at, steps: pivots.Rows, eliminate: true, groups: right, work: float64(right * pivots.Rows * a.Rows)}
		if lanes == usual || !update.launch(p, lanes, kernel.BandwidthGain) {
			update.launch(p, usual, nil)
		}
	}
	return strip
}

// factorStrip factors the columns from first on, one for each pivot.
func factorStrip(p *kernel.Planner, whole, pivots *driver.Operand, first, lanes int) {
	a := whole.Block(first, first, whole.Rows-first, pivots.Rows)
	k := p.Kernel(luStripSource, a.Type)
	k.Out("a", &a)
	k.Out("pivots", pivots)
	k.Param("rows", a.Rows)
	k.Param("cols", a.Cols)
	k.Param("first", first)
	k.Constant("STRIP", luStrip)
	k.LaunchBatch(a.Members(), 1, lanes, float64(a.Rows*a.Cols*a.Cols))
}

// swapRows applies the panel's swaps to the columns outside it, and to each strip those that came after its own.
func swapRows(p *kernel.Planner, op *driver.LUPanel, strip int) {
	width, lanes := op.Pivots.Rows, min(panelLanes(p, op.A.Type), p.Lanes())
	if op.A.Cols <= strip && op.A.Cols == width {
		return
	}
	// The columns of a run share the work of following the swaps. There are enough runs to fill the device.
	run := min(4, kernel.CeilDiv(op.A.Cols*op.A.Members(), 4*p.Units()))
	// Within the panel, only a large batch has enough strips to make them the runs.
	inner := 1
	if op.A.Members() >= p.Units() {
		inner = strip
	}
	groups := kernel.CeilDiv(op.Start, run) + kernel.CeilDiv(width, inner) + kernel.CeilDiv(op.A.Cols-op.Start-width, run)
	// A swap moves two rows, and each row takes a lane.
	for at := 0; at < width; at += lanes / 2 {
		steps := min(lanes/2, width-at)
		luUpdate{op: op, at: at, steps: steps, run: run, inner: inner, strip: strip, groups: groups, work: float64(op.A.Cols * steps)}.launch(p, lanes, nil)
	}
}

// luUpdate is a launch of lu_update.wgsl, which applies so many steps of a panel, from step at on.
type luUpdate struct {
	op        *driver.LUPanel
	at, steps int
	eliminate bool
	// Without eliminate, a workgroup takes a run of columns, or inner of the panel's, which was factored in strips.
	run, inner, strip int
	groups            int
	work              float64
}

// launch with a gain is that of a specialized kernel, and the result is that of [kernel.Kernel.Launch].
func (u luUpdate) launch(p *kernel.Planner, lanes int, gain *kernel.Gain) bool {
	a, pivots := &u.op.A, u.op.Pivots.Block(u.at, 0, u.steps, 1)
	k := p.Kernel(luUpdateSource, a.Type)
	k.Out("a", a)
	k.In("pivots", &pivots)
	k.Param("rows", a.Rows)
	k.Param("cols", a.Cols)
	k.Param("first", u.op.Start+u.at)
	k.Param("steps", u.steps)
	k.Param("panel", u.op.Start)
	k.Param("panel_end", u.op.Start+u.op.Pivots.Rows)
	k.Param("run", u.run)
	k.Param("inner", u.inner)
	k.Param("strip", u.strip)
	k.BoolParam("eliminate", u.eliminate)
	k.Constant("STRIP", luStrip)
	k.Gain = gain
	return k.LaunchBatch(a.Members(), u.groups, lanes, u.work)
}
