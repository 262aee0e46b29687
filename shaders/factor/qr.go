package factor

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

var qrStripSource = kernel.NewSource(files, "qr_strip")

// qrStrip is the count of columns that a launch factors.
const qrStrip = 4

// qrRowsPerLane bounds the height of a panel that is taken in strips. In a taller one
// the launches matter less than the workgroups, of which Reflect has one for each column.
const qrRowsPerLane = 8

// PlanQRPanel takes one launch for each strip of a few columns.
func PlanQRPanel(p *kernel.Planner, op *driver.QRPanel) {
	t, height, width := op.A.Type, op.A.Rows, op.A.Cols
	lanes := min(512, panelLanes(p, t))
	if height > qrRowsPerLane*lanes || p.Emulated(t) {
		for j := range width {
			PlanReflect(p, op.Reflection(j))
		}
		return
	}
	strip := sumsThatFit(p, t, lanes, qrStrip)
	for at := 0; at < width; at += strip {
		done := min(at, strip)
		first, cols := at-done, width-at
		a, v := op.A.Block(first, at, height-first, cols), op.V.Block(first, first, height-first, done+min(strip, cols))
		beta := op.Beta.Block(at, 0, min(strip, cols), 1)
		k := p.Kernel(qrStripSource, t)
		k.Out("a", &a)
		k.Out("v", &v)
		k.Out("beta", &beta)
		k.Param("rows", a.Rows)
		k.Param("cols", cols)
		k.Param("done", done)
		k.Constant("SUMS", strip)
		passNegligible(k, t)
		k.LaunchBatch(a.Members(), kernel.CeilDiv(cols, strip), lanes, 16*float64(a.Rows*cols*strip))
	}
}
