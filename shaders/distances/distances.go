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

// maxTerms bounds an invocation's loop: lavapipe ends one, without an error, after 65535 rounds.
const maxTerms = 1 << 14

// Plan plans the launches that carry out op.
func Plan(p *kernel.Planner, op *driver.Distances) {
	count, depth := op.Dst.Rows*op.Dst.Cols, op.A.Cols
	partial := p.Temp(op.Dst.Type, 1, 1)
	if depth > maxTerms && count > 0 {
		partial = p.TempBatch(op.Dst.Type, op.Dst.Members(), op.Dst.Rows, op.Dst.Cols)
	}
	for part := range max(kernel.CeilDiv(depth, maxTerms), 1) {
		start := part * maxTerms
		terms := min(maxTerms, depth-start)
		k := p.Kernel(distancesSource, op.Dst.Type)
		k.In("a", &op.A)
		k.In("b", &op.B)
		k.In("aa", &op.SquaresA)
		k.In("bb", &op.SquaresB)
		k.Out("partial", &partial)
		k.Out("dst", &op.Dst)
		k.Scalar("cancellation", op.Dst.Type, driver.Cancellation)
		k.Param("count", count)
		k.Param("cols", op.Dst.Cols)
		k.Param("depth", depth)
		k.Param("start", start)
		k.Param("end", start+terms)
		k.BoolParam("root", op.Root)
		k.WorstCase = true // as if every distance were summed anew
		k.LaunchBatch(op.Dst.Members(), kernel.CeilDiv(count, p.Lanes()), p.Lanes(), float64(count)*float64(1+terms)*kernel.ElementWork)
	}
}
