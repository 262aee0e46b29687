package scatter

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
	"github.com/tilemat/tilemat/shaders/sort"
)

var repeatsSource = kernel.NewSource(files, "scatter_repeats")

// fan is how many rows of one level of the tree of sums make a row of the next.
const fan = 16

// planRepeats plans a Scatter whose indices may repeat, as scatter_repeats.wgsl describes.
func planRepeats(p *kernel.Planner, op *driver.Scatter) {
	members, count, cols := op.Dst.Members(), op.Src.Rows, op.Src.Cols
	if count*cols == 0 {
		return
	}
	order := p.TempBatch(driver.Int32, op.Index.Members(), 1, count)
	sort.Plan(p, &driver.Sort{Dst: order, Src: op.Index.T(), Indices: true})

	adds, treeRows := op.Repeats == driver.AddUp, 0
	if adds {
		treeRows = count / (fan - 1) // the sum of a geometric series
	}
	sums := p.Temp(op.Src.Type.Compute(), 1, 1)
	if treeRows > 0 {
		sums = p.TempBatch(sums.Type, members, treeRows, cols)
	}
	// launch makes the level of so many rows that starts at base, or for a base of 0 the result.
	launch := func(baseBelow, base, length int) {
		k := p.Kernel(repeatsSource, op.Src.Type)
		k.In("src", &op.Src)
		k.In("places", &op.Index)
		k.In("order", &order)
		k.Out("sums", &sums)
		k.Out("dst", &op.Dst)
		k.Constant("FAN", fan)
		k.BoolParam("adds", adds)
		k.BoolParam("building", base > 0)
		k.Param("base_below", baseBelow)
		k.Param("base", base)
		k.Param("length", length)
		k.Param("count", count)
		k.Param("cols", cols)
		k.Param("rows", op.Dst.Rows)
		k.LaunchBatch(members, kernel.CeilDiv(length*cols, p.Lanes()), p.Lanes(), float64(min(length*fan, count))*float64(cols)*kernel.ElementWork)
	}
	for base, length := 0, count; adds && length >= fan; base, length = base+length, length/fan {
		launch(base, base+length, length/fan)
	}
	launch(0, 0, count)
}
