package gemm

import "github.com/tilemat/tilemat/shaders/kernel"

// This file writes the end of the tiled kernel, where its sums go into C.
//
// A tile that lies wholly in C's stored part takes straight code with no guards.
// Any other takes a loop over its rows: a guard for each sum would double the
// time to compile.

// loadsTogether is how many old elements of C an invocation asks for before it
// stores any. More would cost registers, and fewer would expose their latency.
const loadsTogether = 32

// writeCellMerge is writeMerge for cells. The functions whose names end in
// "whole" check nothing.
func (t *tiling) writeCellMerge(g *product) {
	cell := t.cellType()
	_, within := t.steps(&t.factors[1])
	// In a text, $0 is an element of v, $1 that of old, and $2 its column.
	each := func(text string) string {
		return t.cell(func(i int) string {
			return kernel.Expand(text, t.component("v", i), t.component("old", i), kernel.Expand("j + $0u", i*within))
		})
	}
	function := func(name, result, body string) {
		t.Put("fn $0(job: Job, i: u32, j: u32, v: $1)$2 {\n  $3\n}\n", name, cell, result, body)
	}
	statements := func(text string) (body string) {
		for i := range t.width {
			body += [...]string{"", "\n  "}[kernel.Bit(i > 0)] + kernel.Expand(text, t.component("v", i), kernel.Expand("j + $0u", i*within))
		}
		return body
	}
	t.Put("fn scaled(job: Job, v: $0) -> $0 { return $1; }\n", cell, each("T_mul(job.alpha, $0)"))
	gives, merged := " -> "+cell, "\n  return "+each("T_fma(job.beta, $1, $0)")+";"
	if t.wideC {
		function("cell_with_old", gives, "var old = T4();\n  if (inside(i, j)) { old = c_load4(c_index(job.c, i, j)); }"+merged)
		function("put_cell", "", "if (inside(i, j)) { c_store4(c_index(job.c, i, j), v); }")
		function("cell_with_old_whole", gives, "let old = c_load4(c_index(job.c, i, j));"+merged)
		function("put_cell_whole", "", "c_store4(c_index(job.c, i, j), v);")
		return
	}
	writeMerge(t.Writer, g)
	function("cell_with_old", gives, "return "+each("with_old(job, i, $2, $0)")+";")
	function("put_cell", "", statements("put(job, i, $1, $0);"))
	if t.Stages > 1 {
		function("cell_with_old_whole", gives, "let old = "+each("c_load(c_index(job.c, i, $2))")+";"+merged)
		function("put_cell_whole", "", statements("c_store(c_index(job.c, i, $1), $0);"))
	}
}

func (t *tiling) writeResults() {
	a, b := &t.factors[0], &t.factors[1]
	rowsBetween, rowsWithin := t.steps(a)
	colsBetween, _ := t.steps(b)
	cells, cellStep, rowStep := t.PartCols/t.width, b.extent/b.part*colsBetween, a.extent/a.part*rowsBetween
	t.Put("\n  let top = job.row + y * $0u;\n  let left = job.col + x * $1u;", rowsBetween, colsBetween)
	t.eachSum(func(name string, _, _ int) { t.Put("  $0 = scaled(job, $0);", name) })

	// merge takes count cells into C; sum gives the nth's name and row.
	merge := func(suffix string, count int, sum func(n int) (name, row string)) {
		each := func(text string) {
			for n := range count {
				name, row := sum(n)
				t.Put(text, name, row, n%cells*cellStep, suffix)
			}
		}
		t.Put("    if (!T_is_zero(job.beta)) {")
		each("      $0 = cell_with_old$3(job, $1, left + $2u, $0);")
		t.Put("    }")
		each("    put_cell$3(job, $1, left + $2u, $0);")
	}
	if t.Stages > 1 {
		t.Put("  if (whole(job)) {")
		together := min(max(loadsTogether/t.PartCols, 1), t.PartRows)
		for first := 0; first < t.PartRows; first += together {
			merge("_whole", together*cells, func(n int) (string, string) {
				row := first + n/cells
				return sumName(row, n%cells), kernel.Expand("top + $0u", row/t.width*rowStep+row%t.width*rowsWithin)
			})
		}
		t.Put("    return;\n  }")
	}
	t.Put("  var sums: array<$0, $1>;", t.cellType(), t.PartRows*cells)
	t.eachSum(func(name string, row, cell int) { t.Put("  sums[$0] = $1;", row*cells+cell, name) })
	t.Put("  #pragma unroll 1\n  for (var row = 0u; row < $0u; row++) {", t.PartRows)
	t.Put("    let i = top + row / $0u * $1u + row % $0u * $2u;", t.width, rowStep, rowsWithin)
	for cell := range cells {
		t.Put("    var sum$0 = sums[row * $1u + $0u];", cell, cells)
	}
	merge("", cells, func(n int) (string, string) { return kernel.Expand("sum$0", n), "i" })
	t.Put("  }")
}
