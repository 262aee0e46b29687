// Package scatter plans the Scatter primitive, which writes rows by index.
package scatter

import (
	"embed"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

//go:embed *.wgsl
var files embed.FS

var scatterSource = kernel.NewSource(files, "scatter")

// Plan plans the launches that carry out op.
func Plan(p *kernel.Planner, op *driver.Scatter) {
	if op.Repeats != driver.NoRepeats {
		planRepeats(p, op)
		return
	}
	count := op.Src.Rows * op.Src.Cols
	k := p.Kernel(scatterSource, op.Src.Type)
	k.In("src", &op.Src)
	k.In("places", &op.Index)
	k.Out("dst", &op.Dst)
	k.Param("count", count)
	k.Param("cols", op.Src.Cols)
	k.Param("rows", op.Dst.Rows)
	k.LaunchBatch(op.Dst.Members(), kernel.CeilDiv(count, p.Lanes()), p.Lanes(), float64(count)*kernel.ElementWork)
}
