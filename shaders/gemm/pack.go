package gemm

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/elementwise"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// worthCopying is the count of operations from which a product repays the
// launches that copy its factors.
const worthCopying = 1e8

// packFactors replaces factors by copies that the tile reads faster, where that pays.
func (p *Planner) packFactors(g *product, t Tile) {
	for i, o := range [...]*driver.Operand{&g.a, &g.b} {
		uses := [...]int{g.c.Cols, g.c.Rows}[i] // of each element
		scattered := o.Storage != nil || min(kernel.Abs(o.RowStride), kernel.Abs(o.ColStride)) > 1
		// Wider loads alone gain a few per cent.
		widen := uses >= 2048 && g.ops() > 100*worthCopying
		switch {
		case !p.packable(g, o):
		case t.Tensor:
			if size := tensorCopy(g, o); size == 0 || size < 16 && widen {
				p.pack(g, o, alongK(o))
			}
		case t.Stages == 1 || g.ops() < worthCopying || 4*g.depth() < o.Cols:
		case scattered && uses >= 256, widen && cellWidth(o.Type) > 1 && !wideColumns(o):
			p.pack(g, o, false)
		}
	}
}

// packAlign is the count of elements that a packed line's length is a multiple of.
const packAlign = 32

func packedBatches(g *product, o *driver.Operand) int {
	if o.BatchStride == 0 {
		return 1
	}
	return g.batch
}

func (p *Planner) packable(g *product, o *driver.Operand) bool {
	elements := float64(packedBatches(g, o)) * float64(o.Rows+packAlign) * float64(o.Cols+packAlign)
	return g.table == nil && elements <= min(float64(p.Info.Limits.MaxBuffer/o.Type.Size()), driver.MaxElements)
}

// pack replaces a factor by a general copy whose rows, or columns, are aligned.
func (p *Planner) pack(g *product, o *driver.Operand, byRows bool) {
	src := *o
	if !byRows {
		src = src.T()
	}
	batches := packedBatches(g, o)
	dst := p.Temp(src.Type, batches*src.Rows, kernel.CeilDiv(src.Cols, packAlign)*packAlign)
	dst.Rows, dst.Cols = src.Rows, src.Cols
	dst = dst.Batched(batches, dst.Rows*dst.RowStride)
	if p.Lang == kernel.OpenCL && src.Type == driver.Float16 && src.Storage == nil && src.ColStride == 1 {
		p.alignHalves(&dst, &src, batches)
	} else {
		elementwise.Plan(p.Planner, driver.Copy(dst, src))
	}
	if *o = dst; !byRows {
		*o = dst.T()
	}
}

// alignHalves copies rows of halves to aligned ones, 16 bytes to an invocation,
// and may fill their padding with anything. Tensor cores are so fast that a Map,
// which would move these two bytes at a time, adds a quarter to a product.
func (p *Planner) alignHalves(dst, src *driver.Operand, batches int) {
	runs := kernel.CeilDiv(src.Cols, 8)
	count := batches * src.Rows * runs
	k := p.NamedKernel("gemm_align", src.Type)
	k.In("src", src)
	k.Out("dst", dst)
	k.Param("count", count)
	k.Param("runs", runs)
	k.Param("rows", src.Rows)
	k.Param("cols", src.Cols)
	k.LaunchText(kernel.CeilDiv(count, p.Lanes()), p.Lanes(), float64(count)*8*kernel.ElementWork, func(w *kernel.Writer) {
		w.Put(`fn run(group: u32, lane: u32) {
  let at = group * LANES + lane;
  if (at >= p.count) { return; }
  let line = at / p.runs;
  let batch = line / p.rows;
  let i = line - batch * p.rows;
  let j = (at - line * p.runs) * 8u;
  let first = src_index(batch, i, j);
  let last = src_index(batch, i, p.cols - 1u);
  let to = dst_index(batch, i, j);
  opencl {
    uint words[5];
    for (uint n = 0; n < 5; n++) words[n] = ((global const uint *)src_data)[min(first / 2 + n, last / 2)];
    const uint4 low = (uint4)(words[0], words[1], words[2], words[3]), high = (uint4)(low.yzw, words[4]);
    *(global uint4 *)(dst_data + to) = first % 2 ? low >> 16 | high << 16 : low;
  }
}`)
	})
}
