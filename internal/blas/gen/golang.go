package main

import (
	"fmt"
	"strings"
)

// descriptions returns the table as package internal/blas needs it at run time:
// without its prose, which would be dead weight in a download.
func descriptions() []byte {
	var t text
	t.line("// %s\n\npackage blas\n", notice)
	t.line("import \"github.com/tilemat/tilemat/internal/driver\"\n\n// The routines.\nvar (")
	var names []string
	for _, r := range allRows() {
		var params []string
		fields, scalars := "", 0
		for _, p := range r.parameters() {
			params = append(params, p.literal())
			scalars += map[string]int{"Scalar": 1, "RealScalar": 1, "ModifiedRotation": 4}[p.kind]
			fields += map[string]string{"BandArray": ", Scheme: Banded", "PackedArray": ", Scheme: Packed"}[p.kind]
		}
		if r.form != "" {
			fields += ", Form: " + r.form
		}
		if r.result != "" {
			fields += ", Result: " + r.result
		}
		types := map[string]string{"": "FloatTypes", "real": "RealTypes"}[r.types]
		if types == "" {
			types = "1 << driver." + capitalized(r.types)
		}
		t.line("%s = &Routine{Name: %q, Types: %s%s, run: %s, scalars: %d, Params: []Param{\n%s,\n}}",
			r.goName(), "blas."+r.goName(), types, fields, r.run, scalars, strings.Join(params, ", "))
		names = append(names, r.goName())
	}
	t.line(")\n\n// Routines lists every routine.\nvar Routines = []*Routine{")
	t.paragraph("", strings.Join(names, ", ")+",")
	t.line("}")
	return t.Bytes()
}

func (p param) literal() string {
	s := fmt.Sprintf("{Name: %q, Kind: %s", p.name, p.kind)
	if p.slot != "" {
		s += ", Slot: " + p.slot
	}
	for i, letter := range p.dims {
		s += fmt.Sprintf(", %s: %q", [...]string{"Rows", "Cols"}[i], letter)
	}
	if p.target {
		s += ", Target: true"
	}
	return s + "}"
}

// signature returns the routine's Go declaration, from its name on.
func (r row) signature() string {
	var list []string
	params := r.parameters()
	for i, p := range params {
		switch {
		case p.kind == "RealScalar" && r.types == "complex64":
			list = append(list, p.name+" float32")
		case i+1 < len(params) && params[i+1].goType == p.goType:
			list = append(list, p.name)
		default:
			list = append(list, p.name+" "+p.goType)
		}
	}
	if r.takesOptions() {
		list = append(list, "opts ...Option")
	}
	result := "error"
	if r.result != "" {
		result = "*tilemat.Matrix[" + r.resultType() + "]"
	}
	rest := "(" + strings.Join(list, ", ") + ") " + result
	if !r.isGeneric() {
		return r.goName() + strings.NewReplacer("[T]", "["+r.types+"]", " T,", " "+r.types+",").Replace(rest)
	}
	return r.goName() + map[string]string{"": "[T Float]", "real": "[T Real]"}[r.types] + rest
}

func (r row) resultType() string {
	switch {
	case r.result == index:
		return "int32"
	case r.result == double:
		return "float64"
	case r.isGeneric():
		return "T"
	}
	return r.types
}

// functions returns a section's part of the public package.
func functions(s section) []byte {
	var t text
	t.line("// %s\n\npackage blas\n", notice)
	t.line("import (\n\"github.com/tilemat/tilemat\"\n\"github.com/tilemat/tilemat/internal/blas\"\n)")
	for _, r := range s.rows {
		t.line("")
		t.paragraph("//", r.goName()+" "+r.doc)
		t.line("//")
		t.paragraph("//", "Shapes: "+r.requirements()+".")
		t.line("func %s {", r.signature())
		call, matrices := r.arguments()
		t.line("args := &blas.Args{%s}", call)
		function := "run"
		if r.result != "" {
			function = "reduce[" + r.resultType() + "]"
		}
		t.line("return %s(blas.%s, args, blas.Matrices{%s})\n}", function, r.goName(), matrices)
	}
	return t.Bytes()
}

// arguments returns the fields of the routine's Args, and of its Matrices.
func (r row) arguments() (call, matrices string) {
	groups := map[string][]string{}
	add := func(group string, p param, format string) {
		groups[group] = append(groups[group], "blas."+p.slot+": "+fmt.Sprintf(format, p.name))
	}
	for _, p := range r.parameters() {
		switch p.kind {
		case "Option":
			add("Ints", p, "int(%s)")
		case "Count", "Stride":
			add("Ints", p, "%s")
		case "Scalar", "RealScalar":
			add("Scalars", p, "widen(%s)")
		case "ScalarList":
			add("ScalarLists", p, "widenAll(%s)")
		case "OffsetList":
			add("Offsets", p, "%s")
		case "Geometry":
			call += "\nWindow: " + p.name + ".untyped(),"
		case "ModifiedRotation":
			call += "\nInts: blas.Ints{blas.Flag: int(" + p.name + ".Flag)},\nScalars: blas.Scalars(widenAll(" + p.name + ".H[:])),"
		default:
			add("Matrices", p, "untyped(%s)")
		}
	}
	for _, field := range [][2]string{
		{"Ints", "blas.Ints"}, {"Scalars", "blas.Scalars"}, {"ScalarLists", "[2][]complex128"}, {"Offsets", "[3][]int"},
	} {
		if items := groups[field[0]]; items != nil {
			call += fmt.Sprintf("\n%s: %s{%s},", field[0], field[1], strings.Join(items, ", "))
		}
	}
	if strings.Count(call, "\n") > 1 {
		call += "\n"
	} else {
		call = strings.Trim(call, "\n,")
	}
	return call, strings.Join(groups["Matrices"], ", ")
}
