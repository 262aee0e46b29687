package gemm

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// The product for large batches of tiny, aligned matrices. A whole product fits
// the cache, so workgroup memory and its barriers would only be in the way: each
// invocation reads its factors itself, in fours, and keeps a 4×4 block of C in
// registers. A block's rows lie far apart, so that neighbours read neighbours.

// tinyBatch reports whether g is many products, each too small for any class's tile.
func (p *Planner) tinyBatch(g *product) bool {
	m, n, k := g.shape()
	return max(m, n, k) <= tinyOrder && g.batch >= 8*p.Units()
}

// suitsBlocks reports whether multiplyBlocks can take g, and would beat the tiles.
// For wider types, and for operands that need single loads, it often would not.
func (p *Planner) suitsBlocks(g *product) bool {
	if !p.tinyBatch(g) || g.c.Rows < 4 || g.c.Type.Compute() != driver.Float32 || g.table != nil {
		return false
	}
	b := g.b.T()
	return kernel.WideRows(&g.a) && kernel.WideRows(&b) && kernel.WideRows(&g.c)
}

func (p *Planner) multiplyBlocks(g *product) {
	down, across, lanes := kernel.CeilDiv(g.c.Rows, 4), g.c.Cols/4, min(128, p.Lanes())
	blocks := g.batch * down * across
	k := p.NamedKernel("gemm_batch", g.c.Type)
	bindProduct(k, g, [3]bool{true, true, true})
	k.Param("blocks", blocks)
	k.Param("down", down)
	k.Param("across", across)
	k.LaunchText(kernel.CeilDiv(blocks, lanes), lanes, g.ops(), func(w *kernel.Writer) {
		writeJob(w, g)
		writeBlocks(w)
	})
}

func writeBlocks(w *kernel.Writer) {
	w.Put(`fn run(group: u32, lane: u32) {
  let at = group * LANES + lane;
  if (at >= p.blocks) { return; }
  let line = at / p.across;
  let nth = line / p.down;
  let job = job_at(nth, 0u, 0u, p.m, p.n);
  let top = line - nth * p.down;
  let j = (at - line * p.across) * 4u;
  // A row past the end repeats the last row of A, and leaves C alone.`)
	w.Repeat(4, "  let row$0 = top + $0u * p.down;\n  let i$0 = min(row$0, p.m - 1u);\n  var s$0 = T4();")
	w.Put("  #pragma unroll 1\n  for (var k = 0u; k < job.end; k += 4u) {")
	w.Repeat(4, "    let a$0 = a_load4(a_index(job.a, i$0, k));")
	w.Repeat(4, "    let b$0 = b_load4(b_index(job.b, j, k + $0u));")
	w.Repeat(4, "    s0 += a0.$1 * b$0;\n    s1 += a1.$1 * b$0;\n    s2 += a2.$1 * b$0;\n    s3 += a3.$1 * b$0;")
	w.Put("  }")
	w.Repeat(4, "  s$0 *= job.alpha;")
	w.Put("  if (!T_is_zero(job.beta)) {")
	w.Repeat(4, "    var old$0 = T4();\n    if (row$0 < p.m) { old$0 = c_load4(c_index(job.c, i$0, j)); }")
	w.Repeat(4, "    s$0 += job.beta * old$0;")
	w.Put("  }")
	w.Repeat(4, "  if (row$0 < p.m) { c_store4(c_index(job.c, i$0, j), s$0); }")
	w.Put("}")
}
