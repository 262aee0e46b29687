package main

import "strings"

// reference returns the page that lists every routine.
func reference() []byte {
	var t text
	t.line("<!-- %s -->\n\n# BLAS reference\n", notice)
	t.line("[BLAS](blas.md) explains vectors, options, band and packed arrays, windows and batches.")
	t.line("The names here are JavaScript's, under `tm.blas`. Go's, in package `blas`, start with a capital and take the same arguments.")
	t.line("An argument in bold is written. The real types are float16, float32 and float64; all adds complex64 and complex128.")
	for _, s := range table {
		t.line("\n## %s\n\n| routine | arguments | types | what it does | shapes |\n|---|---|---|---|---|", s.title)
		for _, r := range s.rows {
			var names []string
			for _, p := range r.parameters() {
				switch {
				case p.target:
					p.name = "**" + p.name + "**"
				case p.kind == "RealScalar":
					p.name += " (real)"
				}
				names = append(names, p.name)
			}
			types := r.types
			if types == "" {
				types = "all"
			}
			t.line("| `%s` | %s | %s | %s | %s |", r.name, strings.Join(names, ", "), types, capitalized(r.doc), r.requirements())
		}
	}
	return t.Bytes()
}
