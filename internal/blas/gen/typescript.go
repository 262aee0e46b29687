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
	t.line("/* eslint-disable @typescript-eslint/unified-signatures -- Released signatures stay as they are. */")
	t.line(`import { BlasBase, rotationArguments, windowArguments } from "./blas.js";`)
	t.line(`import type { BlasType, ConvolutionWindow, Diag, Layout, RealBlasType, Rotation, Side, Transpose, Uplo } from "./blas.js";`)
	t.line(`import type { Matrix } from "./matrix.js";`)
	t.line(`import type { ElementType, Operand, ScalarInput, UntypedMatrix } from "./types.js";`)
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
	var arguments []string
	for _, p := range r.parameters() {
		argument := p.name
		if p.kind == "Geometry" || p.kind == "ModifiedRotation" {
			argument = fmt.Sprintf("...%[1]sArguments(%[1]s)", p.name)
		}
		arguments = append(arguments, argument)
	}
	call := fmt.Sprintf("this.session.call(%q, %s)", "blas."+r.name, strings.Join(arguments, ", "))
	if r.result != "" {
		call = "return " + call + " as " + tsResult(r)
	}
	t.line("  %s%s;", r.name, tsSignature(r, allowedTypes(r), "Matrix<T>"))
	t.line("  /** The same, for a plain `Matrix`. */")
	t.line("  %s%s;", r.name, untypedSignature(r))
	// The implementation serves both overloads, so it takes every element type.
	widest := strings.NewReplacer("<T extends ElementType>", "", "Matrix<T>", "Matrix", "<T>", "<ElementType>")
	t.line("%s", widest.Replace(fmt.Sprintf("  %s%s {\n    %s;\n  }", r.name, tsSignature(r, "ElementType", "Matrix"), call)))
}

func tsResult(r row) string {
	if r.result == "" {
		return "void"
	}
	return strings.Replace(fmt.Sprintf("Matrix<%q>", r.resultType()), `"T"`, "T", 1)
}

// allowedTypes names the union of the element types that a generic routine takes.
func allowedTypes(r row) string {
	return map[string]string{"": "BlasType", "real": "RealBlasType"}[r.types]
}

// tsSignature returns a routine's signature, in which T has a constraint, and matrices have a type.
func tsSignature(r row, constraint, matrix string) string {
	var params []string
	for _, p := range r.parameters() {
		params = append(params, p.name+": "+strings.Replace(p.tsType, "Matrix<T>", matrix, 1))
	}
	signature := fmt.Sprintf("(%s): %s", strings.Join(params, ", "), tsResult(r))
	if r.isGeneric() {
		return "<T extends " + constraint + ">" + signature
	}
	return strings.ReplaceAll(signature, "<T>", `<"`+r.types+`">`)
}

// untypedSignature returns the overload for matrices whose element type is known only when the program runs.
func untypedSignature(r row) string {
	if r.isGeneric() {
		return tsSignature(r, "ElementType", "Operand<T, "+allowedTypes(r)+">")
	}
	return tsSignature(r, "", "Matrix<T> | UntypedMatrix")
}
