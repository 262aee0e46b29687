// Package distances plans the Distances primitive, which turns inner products into distances.
package distances

import (
	"embed"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

//go:embed *.wgsl
var files embed.FS

var distancesSource = kernel.NewSource(files, "distances")

// Plan plans the launch that carries out op.
func Plan(p *kernel.Planner, op *driver.Distances) {
	count := op.Dst.Rows * op.Dst.Cols
	k := p.Kernel(distancesSource, op.Dst.Type)
	k.In("a", &op.A)
	k.In("b", &op.B)
	k.In("aa", &op.SquaresA)
	k.In("bb", &op.SquaresB)
	k.Out("dst", &op.Dst)
	k.Scalar("cancellation", op.Dst.Type, driver.Cancellation)
	k.Param("count", count)
	k.Param("cols", op.Dst.Cols)
	k.Param("depth", op.A.Cols)
	k.BoolParam("root", op.Root)
	k.WorstCase = true // as if every distance were summed anew
	k.LaunchBatch(op.Dst.Members(), kernel.CeilDiv(count, p.Lanes()), p.Lanes(), float64(count)*float64(1+op.A.Cols)*kernel.ElementWork)
}
