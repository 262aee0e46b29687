package factor

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

var (
	choleskySource     = kernel.NewSource(files, "cholesky_strip")
	realCholeskySource = kernel.NewSource(files, "cholesky_real_strip")
)

// choleskyDepthBytes is how much of each row of the finished columns a workgroup
// brings into its memory at a time.
const choleskyDepthBytes = 128

// choleskyTile is how a kernel divides a strip. A workgroup of so many lanes takes
// height rows of the strip's width: the top square, and some of the rows below it.
type choleskyTile struct {
	source               *kernel.Source
	width, height, lanes int
}

func choleskyTileFor(p *kernel.Planner, t driver.DType) choleskyTile {
	if !p.Vectors(t) {
		return choleskyTile{source: choleskySource, width: 32, height: 64, lanes: min(p.Lanes(), panelLanes(p, t))}
	}
	width, height := 32, 64
	if panelLanes(p, t) >= 512 {
		width, height = 64, 96
	} else if p.Lanes() < 128 {
		width, height = 16, 32
	}
	return choleskyTile{source: realCholeskySource, width: width, height: height, lanes: width * height / (4 * 4)}
}

// PlanCholeskyPanel takes one launch for each strip of a few columns.
func PlanCholeskyPanel(p *kernel.Planner, op *driver.CholeskyPanel) {
	t := op.A.Type
	tile := choleskyTileFor(p, t)
	for first := 0; first < op.A.Cols; first += tile.width {
		rows, cols := op.A.Rows-first, min(tile.width, op.A.Cols-first)
		a, l := op.A.Block(first, first, rows, cols), op.L.Block(first, 0, rows, first+cols)
		k := p.Kernel(tile.source, t)
		k.In("a", &a)
		k.Out("l", &l)
		k.Param("rows", rows)
		k.Param("cols", cols)
		k.Param("done", first)
		k.Constant("WIDTH", tile.width)
		k.Constant("HEIGHT", tile.height)
		k.Constant("DEPTH", min(tile.width, choleskyDepthBytes/t.Size()))
		groups := max(1, kernel.CeilDiv(rows-cols, tile.height-tile.width))
		k.LaunchBatch(l.Members(), groups, tile.lanes, 4*float64(rows)*float64(cols*(first+cols)))
	}
}
