package sort

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

var searchSource = kernel.NewSource(files, "search")

// PlanSearch plans the launch that carries out op.
func PlanSearch(p *kernel.Planner, op *driver.Search) {
	count := op.Dst.Rows * op.Dst.Cols
	k := p.Kernel(searchSource, op.Values.Type)
	k.In("sorted", &op.Sorted)
	k.In("values", &op.Values)
	k.Out("dst", &op.Dst)
	k.Param("count", count)
	k.Param("cols", op.Dst.Cols)
	k.Param("length", op.Sorted.Cols)
	k.BoolParam("right", op.Right)
	k.LaunchBatch(op.Dst.Members(), kernel.CeilDiv(count, p.Lanes()), p.Lanes(), moves(p, op.Values.Type, count, op.Steps()+1))
}
