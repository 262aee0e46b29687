package shaders

import "github.com/tilemat/tilemat/internal/driver"

// planScatter gives each invocation one element of the source.
func (p *Planner) planScatter(op *driver.Scatter) {
	count := op.Src.Rows * op.Src.Cols
	k := p.kernel("scatter", op.Src.Type)
	k.in("src", &op.Src)
	k.in("places", &op.Index)
	k.out("dst", &op.Dst)
	k.param("count", count)
	k.param("cols", op.Src.Cols)
	k.param("rows", op.Dst.Rows)
	k.launch(ceilDiv(count, p.lanes()), p.lanes(), float64(count)*elementWork, func(w *writer) {
		w.put(`fn run(group: u32, lane: u32) {
  let id = group * LANES + lane;
  if (id >= p.count) { return; }
  let row = u32(places_get(0u, id / p.cols, 0u));
  if (row < p.rows) { dst_set(0u, row, id % p.cols, src_get(0u, id / p.cols, id % p.cols)); }
}`)
	})
}
