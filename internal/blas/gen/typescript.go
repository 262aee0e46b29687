package main

import (
	"fmt"
	"strings"
)

// bindings returns the class behind tm.blas. The arguments cross to Go in the
// table's order, where wasm/blas.go reads them by the same table.
func bindings() []byte {
	var t text
	t.line("// %s\n", notice)
	t.line(`import { BlasBase, rotationArguments, windowArguments } from "./blas.js";`)
	t.line(`import type { BlasType, ConvolutionWindow, Diag, Layout, RealBlasType, Rotation, Side, Transpose, Uplo } from "./blas.js";`)
	t.line(`import type { Matrix } from "./matrix.js";`)
	t.line(`import type { ScalarInput } from "./types.js";`)
	t.line(`
/**
 * The BLAS on device matrices. Routines queue their work and return at once; a
 * bad argument throws, and leaves the target as it was.
 */
export class Blas extends BlasBase {`)
	for i, r := range allRows() {
		if i > 0 {
			t.line("")
		}
		t.line("  /**")
		t.paragraph("   *", capitalized(r.doc))
		t.line("   *")
		t.paragraph("   *", "Shapes: "+r.requirements()+".")
		t.line("   */")
		t.binding(r)
	}
	t.line("}")
	return t.Bytes()
}

func (t *text) binding(r row) {
	var params, arguments []string
	for _, p := range r.parameters() {
		params = append(params, p.name+": "+p.tsType)
		argument := p.name
		if p.kind == "Geometry" || p.kind == "ModifiedRotation" {
			argument = fmt.Sprintf("...%[1]sArguments(%[1]s)", p.name)
		}
		arguments = append(arguments, argument)
	}
	call := fmt.Sprintf("this.session.call(%q, %s)", "blas."+r.name, strings.Join(arguments, ", "))
	result := "void"
	if r.result != "" {
		result = strings.Replace(fmt.Sprintf("Matrix<%q>", r.resultType()), `"T"`, "T", 1)
		call = "return " + call + " as " + result
	}
	signature := fmt.Sprintf("(%s): %s", strings.Join(params, ", "), result)
	if r.isGeneric() {
		signature = map[string]string{"": "<T extends BlasType>", "real": "<T extends RealBlasType>"}[r.types] + signature
	} else {
		signature = strings.ReplaceAll(signature, "<T>", `<"`+r.types+`">`)
	}
	t.line("  %s%s {\n    %s;\n  }", r.name, signature, call)
}
