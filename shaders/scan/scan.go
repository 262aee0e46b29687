// Package scan plans the Scan primitive, the cumulative sum. Long rows that follow
// memory take the kernel in scan_tiles.wgsl, and all else the one in scan.wgsl. Each
// is launched twice, with a smaller scan between the two.
package scan

import (
	"embed"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

//go:embed *.wgsl
var files embed.FS

var (
	runsSource  = kernel.NewSource(files, "scan")
	tilesSource = kernel.NewSource(files, "scan_tiles")
)

const (
	// longRun is the most terms whose signs fit one word.
	longRun = 16
	// shortRun takes more launches, but keeps a warp's accesses together. That pays
	// from manyElements on.
	shortRun     = 4
	manyElements = 16 * kernel.LargeWork
)

// Plan plans the launches that carry out op.
func Plan(p *kernel.Planner, op *driver.Scan) {
	dst, src := op.Dst, op.Src
	if src.Rows*src.Cols == 0 {
		return
	}
	if op.Axis == driver.PerColumn {
		dst, src = dst.T(), src.T()
	}
	lines := src.Rows
	if op.Axis == driver.All {
		lines = 1
		if kernel.Flat(&src) && kernel.Flat(&dst) {
			dst, src = kernel.Flattened(dst), kernel.Flattened(src)
		}
	}
	acrossFirst := lines > 1 && kernel.ColumnMajor(&src)
	_, tile := tileSize(p, src.Type)
	if src.Rows == lines && src.Cols >= tile/4 && !acrossFirst && !p.Emulated(src.Type) {
		planTiles(p, &dst, &src)
	} else {
		planRuns(p, &dst, &src, lines, acrossFirst)
	}
}

// planRuns scans each row of src or, if lines is 1, all its rows as one line.
// acrossFirst is set if neighbours in memory belong to different lines.
func planRuns(p *kernel.Planner, dst, src *driver.Operand, lines int, acrossFirst bool) {
	members, length := dst.Members(), src.Rows*src.Cols/lines
	run := longRun
	if !acrossFirst && length > longRun && lines*length >= manyElements {
		run = shortRun
	}
	runs := kernel.CeilDiv(length, run)

	// perRun returns scratch with an element for each run.
	perRun := func(t driver.DType) driver.Operand {
		// With one run to a line it is bound but never used, and could outgrow a half-precision matrix.
		if runs == 1 {
			return p.Temp(t, 1, 1)
		}
		o := p.TempBatch(t, members, lines, runs)
		if acrossFirst {
			o.RowStride, o.ColStride = 1, lines
		}
		return o
	}
	totals, ends := perRun(src.Type.Compute()), perRun(src.Type.Compute())
	var signs driver.Operand
	if confined(src.Type) {
		signs = perRun(driver.Int32)
	}
	// walk stores every sum in dst, or else the total and the signs of each run.
	walk := func(prefixes bool) {
		k := p.Kernel(runsSource, src.Type)
		k.In("src", src)
		k.Out("dst", dst)
		k.Out("totals", &totals)
		k.In("ends", &ends)
		k.Bool("confined", confined(src.Type))
		if confined(src.Type) {
			k.Out("signs", &signs)
		}
		k.BoolParam("prefixes", prefixes)
		k.Param("run", run)
		k.Param("lines", lines)
		k.Param("length", length)
		k.Param("runs", runs)
		k.Param("cols", src.Cols)
		k.BoolParam("across_first", acrossFirst)
		k.LaunchBatch(members, kernel.CeilDiv(lines*runs, p.Lanes()), p.Lanes(), float64(lines*length)*kernel.ElementWork)
	}
	if runs > 1 {
		walk(false)
		Plan(p, &driver.Scan{Dst: ends, Src: totals, Axis: driver.PerRow})
	}
	walk(true)
}

// confined reports whether sums of type t need confine.inc.wgsl: they round, and have an order.
func confined(t driver.DType) bool { return t != driver.Int32 && !t.IsComplex() }

// tileSize returns the lanes of a workgroup and the elements of its tile. Each lane
// takes 32 bytes, and the tile with its sums stays under 16 KB of workgroup memory.
func tileSize(p *kernel.Planner, t driver.DType) (lanes, tile int) {
	size := t.Compute().Size()
	lanes = min(p.Lanes(), 2048/size)
	return lanes, lanes * 32 / size
}

// planTiles scans each row of src.
func planTiles(p *kernel.Planner, dst, src *driver.Operand) {
	members, t := dst.Members(), src.Type.Compute()
	lanes, tile := tileSize(p, t)
	tiles := kernel.CeilDiv(src.Cols, tile)
	totals, ends := p.TempBatch(t, members, src.Rows, tiles), p.TempBatch(t, members, src.Rows, tiles)
	// walk stores every sum in dst, or else the total of each tile.
	walk := func(prefixes bool) {
		k := p.Kernel(tilesSource, t)
		k.In("src", src)
		k.Out("dst", dst)
		k.Out("totals", &totals)
		k.In("ends", &ends)
		k.Bool("confined", confined(t))
		k.BoolParam("prefixes", prefixes)
		k.Param("length", src.Cols)
		k.Param("tiles", tiles)
		k.Constant("RUN", tile/lanes)
		k.LaunchBatch(members, src.Rows*tiles, lanes, float64(src.Rows*src.Cols)*kernel.ElementWork)
	}
	if tiles > 1 {
		walk(false)
		Plan(p, &driver.Scan{Dst: ends, Src: totals, Axis: driver.PerRow})
	}
	walk(true)
}
