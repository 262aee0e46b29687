// Package sparse plans the SparseProduct and CGStep primitives.
package sparse

import (
	"embed"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

//go:embed *.wgsl
var files embed.FS

var (
	vectorSource   = kernel.NewSource(files, "sparse_vector")
	columnsSource  = kernel.NewSource(files, "sparse_columns")
	longRowsSource = kernel.NewSource(files, "sparse_long_rows")
)

const (
	// chunk is how many neighbouring products are summed ahead, where some row has over two chunks.
	chunk = 16
	// widestTeam is the most columns that a workgroup takes. In float64 they fill a cache line.
	widestTeam = 16
	// loadsInFlight is how many elements of a vector a lane asks for before it uses the first.
	loadsInFlight = 4
)

// unroll returns how many copies of its loads a kernel's loop has.
func unroll(p *kernel.Planner, t driver.DType) int {
	if p.Emulated(t) {
		return 1 // whose arithmetic outlasts any load, and is slow to compile
	}
	return loadsInFlight
}

// PlanProduct plans the launches that carry out op.
func PlanProduct(p *kernel.Planner, op *driver.SparseProduct) {
	pattern, t, cols, members := &op.Pattern, op.Dst.Type, op.Dst.Cols, op.Dst.Members()
	if op.Dst.Rows == 0 || cols == 0 {
		return
	}
	pieces := op.Dst // never touched if there are none
	if pattern.Pieces > 0 {
		pieces = p.TempBatch(t, members, pattern.Pieces, cols)
	}
	start := func(source *kernel.Source) *kernel.Kernel {
		k := p.Kernel(source, t)
		k.In("tables", &pattern.Tables)
		k.Out("dst", &op.Dst)
		k.Out("pieces", &pieces)
		k.Param("cols", cols)
		return k
	}

	source, width := vectorSource, min(1<<kernel.CeilLog2(cols), widestTeam)
	if cols > 1 {
		source = columnsSource
	}
	bands := kernel.CeilDiv(cols, width)
	k := start(source)
	k.In("values", &op.Values)
	k.In("src", &op.Src)
	k.Constant("BLOCK", driver.SparseBlock(t))
	k.Constant("CHUNK", chunk)
	k.Constant("UNROLL", unroll(p, t))
	k.Param("starts", pattern.StartsAt)
	k.Param("blocks", pattern.BlocksAt)
	k.BoolParam("chunked", pattern.Longest > 2*chunk)
	k.Param("bands", bands)
	k.Param("shift", kernel.CeilLog2(width))
	k.LaunchBatch(members, pattern.Blocks*bands, p.Lanes(), 2*kernel.ElementWork*float64(pattern.BlocksAt)*float64(cols))

	k = start(longRowsSource)
	k.Param("long_rows", pattern.LongRowsAt)
	k.LaunchBatch(members, pattern.LongRows*cols, kernel.MinInvocations, kernel.ElementWork*float64(pattern.Pieces*cols))
}
