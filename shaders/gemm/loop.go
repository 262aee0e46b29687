package gemm

import "github.com/tilemat/tilemat/shaders/kernel"

// This file writes the tiled kernel's loop over the inner dimension.

// transfer is one cell that an invocation brings from a factor into each slice.
type transfer struct {
	factor string
	name   string // of the variable that holds it on the way
	k      string // its line in the slice
	cell   string // its place in that line
	// guard is a condition, where a slice has fewer cells than there are invocations.
	guard string
}

func (t *tiling) eachTransfer(do func(transfer)) {
	lanes := t.invocations()
	for i := range t.factors {
		f := &t.factors[i]
		cells := f.extent / t.width
		// Neighbouring invocations differ in the first of these.
		spans := [2]int{cells, t.Depth}
		if f.fetch == fetchAlong {
			spans = [2]int{t.Depth, cells}
		}
		for first := 0; first < cells*t.Depth; first += lanes {
			// The masks let a compiler see that no index needs a clamp.
			near := kernel.Expand("(lane & $0u) + $1u", min(spans[0], lanes)-1, first%spans[0])
			far := kernel.Expand("((lane / $0u) & $1u) + $2u", spans[0], max(min(lanes/spans[0], spans[1]), 1)-1, first/spans[0])
			x := transfer{factor: f.name, name: kernel.Expand("next_$0$1", f.name, first/lanes), cell: near, k: far}
			if f.fetch == fetchAlong {
				x.cell, x.k = far, near
			}
			if cells*t.Depth < lanes {
				x.guard = kernel.Expand("if (lane < $0u) ", cells*t.Depth)
			}
			do(x)
		}
	}
}

// writeMaskedFetch declares the cells of a slice that may begin before the job does.
func (t *tiling) writeMaskedFetch() {
	t.eachTransfer(func(x transfer) {
		t.Put("    var $0 = $1();", x.name, t.cellType())
		t.Put("    if (k + $0 - job.begin < job.end - job.begin) { $1 = fetch_$2(job, $3, k + $0); }", x.k, x.name, x.factor, x.cell)
	})
}

func (t *tiling) writeDeposit(indent, stage string) {
	t.eachTransfer(func(x transfer) {
		statement := kernel.Expand("slices_$0[$1][$2][$3] = $4;", x.factor, stage, x.k, x.cell, x.name)
		if x.guard != "" {
			statement = x.guard + "{ " + statement + " }"
		}
		t.Put(indent + statement)
	})
}

// writeReads adds a statement for each cell that an invocation multiplies at one
// k, from a text with $0 for the cell's name and $1 for where it lies.
func (t *tiling) writeReads(text, stage string, k any) {
	for i := range t.factors {
		f := &t.factors[i]
		for cell := range f.part / t.width {
			t.Put(text, kernel.Expand("$0$1", f.name, cell),
				kernel.Expand("slices_$0[$1][$2][$3 + $4u]", f.name, stage, k, f.place, cell*(f.extent/f.part)))
		}
	}
}

// writeOuterProduct multiplies the cells whose names end in suffix.
func (t *tiling) writeOuterProduct(suffix string) {
	t.eachSum(func(name string, row, cell int) {
		a := t.component(kernel.Expand("a$0$1", row/t.width, suffix), row%t.width)
		t.Put("      $0 = madd_cell($1, b$2$3, $0);", name, a, cell, suffix)
	})
}

func (t *tiling) writeRolledLoop() {
	t.Put("  for (; k != job.end; k += $0u) {", t.Depth)
	t.writeMaskedFetch()
	t.writeDeposit("    ", "0")
	t.Put("    workgroupBarrier();\n    for (var line = 0u; line < $0u; line++) {", t.Depth)
	t.writeReads("      let $0 = $1;", "0", "line")
	t.writeOuterProduct("")
	t.Put("    }\n    workgroupBarrier();\n  }")
}

// writePipelinedLoop keeps memory ahead at both levels. While one slice is
// multiplied, the next goes from registers to workgroup memory and the one after
// is on its way; and each line is read while the one before is multiplied. The
// one barrier comes before a slice's last line, whose arithmetic then covers it.
//
// The order is delicate. With the stores at the end of the loop, NVIDIA's
// compilers move the loads down to them, or the arithmetic past the barrier.
func (t *tiling) writePipelinedLoop() {
	fetch := func(indent string) {
		t.Put("$0if (k + $1u < job.end) {", indent, t.Depth)
		t.eachTransfer(func(x transfer) {
			t.Put("$0  $1 = fetch_$2(job, $3, k + $4u + $5);", indent, x.name, x.factor, x.cell, t.Depth, x.k)
		})
		t.Put("$0}", indent)
	}
	t.Put("  if (k != job.end) {")
	t.writeMaskedFetch()
	t.writeDeposit("    ", "0")
	fetch("    ")
	t.Put("    workgroupBarrier();")
	t.writeReads("    var $0_0 = $1;", "0", 0)
	t.Put(`    var turn = 0u;
    #pragma unroll 1
    loop {
      let stage = turn & 1u;
      turn++;
      k += $0u;
      if (k != job.end) {`, t.Depth)
	t.writeDeposit("        ", "turn & 1u")
	fetch("        ")
	t.Put("      }")
	for line := 1; line < t.Depth; line++ {
		t.writeReads(kernel.Expand("      let $0_$1 = $2;", "$0", line, "$1"), "stage", line)
		t.writeOuterProduct(kernel.Expand("_$0", line-1))
	}
	t.Put("      workgroupBarrier();")
	t.writeReads("      $0_0 = $1;", "turn & 1u", 0)
	t.writeOuterProduct(kernel.Expand("_$0", t.Depth-1))
	t.Put("      if (k == job.end) { break; }\n    }\n  }")
}
