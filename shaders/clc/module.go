package clc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// declaration is one item at the top level of a module.
type declaration struct {
	kind       string // fn, struct, const, opencl, or a variable's address space
	name       string
	start, end int // the tokens after its name
	binding    int
	writable   bool
	lanes      string // the workgroup size of the entry point
	written    bool

	value      value          // of a variable or constant; a function's result
	members    []member       // a struct's fields, or a function's parameters
	references []*declaration // the variables that a function reaches
}

type member struct {
	name string
	kind kind
}

func (d *declaration) variable() bool {
	return d.kind == "storage" || d.kind == "uniform" || d.kind == "workgroup"
}

// splitModule finds the declarations. They are translated as they are needed,
// since C wants each before its use and WGSL takes any order.
func (t *translator) splitModule() {
	for t.tokens[t.at].kind != end {
		d := &declaration{}
		t.parseAttributes(d)
		d.start = t.at
		switch tok := t.next(); {
		case tok.text == ";":
			continue
		case tok.kind == verbatim:
			d.kind = "opencl"
		case tok.text == "var":
			t.expect("<")
			d.kind = t.next().text
			d.writable = t.accept(",") && t.next().text == "read_write"
			t.expect(">")
		case tok.text == "fn" || tok.text == "struct" || tok.text == "const":
			d.kind = tok.text
		default:
			t.failf("unexpected %q", tok.text)
		}
		if d.kind != "opencl" {
			d.name = t.next().text
			d.start = t.at
			t.skipDeclaration()
			t.module[d.name] = d
		}
		d.end = t.at
		t.order = append(t.order, d)
	}
}

func (t *translator) parseAttributes(d *declaration) {
	for t.accept("@") {
		name, argument := t.next().text, ""
		if t.accept("(") {
			argument = t.next().text
			t.expect(")")
		}
		switch name {
		case "binding":
			d.binding, _ = strconv.Atoi(argument)
		case "workgroup_size":
			d.lanes = argument
		}
	}
}

func (t *translator) skipDeclaration() {
	for depth := 0; ; {
		switch text := t.next().text; {
		case text == "{":
			depth++
		case text == "}" && depth == 1, text == ";" && depth == 0:
			return
		case text == "}":
			depth--
		}
	}
}

// need translates d, after all that it names.
func (t *translator) need(d *declaration) {
	if d.written {
		return
	}
	d.written = true
	for i := d.start; i < d.end; i++ {
		names := []string{t.tokens[i].text}
		if t.tokens[i].kind == verbatim {
			names = wordPattern.FindAllString(codeOnly(names[0]), -1)
			t.usesFloat64 = t.usesFloat64 || slices.ContainsFunc(names, float64Name.MatchString)
		} else if t.tokens[i-1].text == "." {
			continue
		}
		for _, name := range names {
			// A local name may hide a function, which is then not called.
			other := t.module[name]
			if other != nil && (other.kind != "fn" || t.tokens[i].kind == verbatim || t.tokens[i+1].text == "(") {
				t.need(other)
				d.inherit(other)
			}
		}
	}
	t.at = d.start
	switch d.kind {
	case "opencl":
		t.out.WriteString(t.next().c() + "\n\n")
	case "struct":
		t.translateStruct(d)
	case "const":
		t.translateConstant(d)
	case "fn":
		t.translateFunction(d)
	default:
		t.declareVariable(d)
	}
}

func (d *declaration) inherit(other *declaration) {
	variables := other.references
	if other.variable() {
		variables = []*declaration{other}
	}
	for _, v := range variables {
		if !slices.Contains(d.references, v) {
			d.references = append(d.references, v)
		}
	}
}

// parseMembers reads "name: type" items up to closing.
func (t *translator) parseMembers(closing string) []member {
	var members []member
	for !t.accept(closing) {
		t.parseAttributes(&declaration{})
		name := t.next().text
		t.expect(":")
		members = append(members, member{name, t.parseType()})
		t.accept(",")
	}
	return members
}

func (t *translator) translateStruct(d *declaration) {
	t.expect("{")
	d.members = t.parseMembers("}")
	t.out.WriteString("typedef struct {\n")
	for _, m := range d.members {
		fmt.Fprintf(&t.out, "  %s;\n", m.kind.declare(safeName(m.name)))
	}
	fmt.Fprintf(&t.out, "} %s;\n\n", safeName(d.name))
}

// translateConstant makes a table constant memory, and anything else a macro,
// which can size an array.
func (t *translator) translateConstant(d *declaration) {
	v := t.initializer(false)
	d.value = value{code: safeName(d.name), kind: v.kind}
	switch {
	case v.kind.extents != "":
		fmt.Fprintf(&t.out, "constant %s = %s;\n\n", v.kind.declare(d.value.code), v.code)
	case v.kind.scalar == abstractFloat:
		d.value.code = v.operand()
	default:
		fmt.Fprintf(&t.out, "#define %s %s\n\n", d.value.code, v.operand())
	}
}

// declareVariable notes how functions name a module's variable. OpenCL C has no
// such variables: the kernel owns them, and passes pointers down.
func (t *translator) declareVariable(d *declaration) {
	t.expect(":")
	d.value = value{code: safeName(d.name), kind: t.parseType()}
	if d.value.kind.extents == "" {
		d.value.code = "(*" + d.value.code + ")"
	}
}

// parameter returns the C parameter that carries the variable d.
func (d *declaration) parameter() string {
	k := d.value.kind
	k.pointer = true
	if k.extents == "[]" {
		k.extents = ""
	}
	return d.qualifier() + k.declare(safeName(d.name))
}

func (d *declaration) qualifier() string {
	switch {
	case d.kind == "workgroup":
		return "local "
	case d.kind == "uniform":
		return "const "
	case d.writable:
		return "global "
	}
	return "global const "
}

func (t *translator) translateFunction(d *declaration) {
	t.expect("(")
	d.members = t.parseMembers(")")
	if t.accept("->") {
		d.value.kind = t.parseType()
	}
	t.body = &function{result: d.value.kind, scopes: []map[string]value{{}}}
	var names, parameters []string
	for i, m := range d.members {
		names = append(names, t.define(m.name, m.kind))
		parameters = append(parameters, m.kind.declare(names[i]))
	}
	var head string
	if d.lanes != "" {
		head = t.entryPoint(d, names[0], names[1])
	} else {
		attributes := "static inline"
		if len(d.references) > 0 {
			// Inlining keeps the parameters out of the stack.
			attributes += " __attribute__((always_inline))"
		}
		for _, v := range d.references {
			parameters = append(parameters, v.parameter())
		}
		head = fmt.Sprintf("%s\n%s(%s) {\n", attributes, d.value.kind.declare(safeName(d.name)), strings.Join(parameters, ", "))
	}
	t.block()
	t.out.WriteString(head + t.body.text.String() + "}\n\n")
	t.body = nil
}

// entryPoint returns the kernel's signature and the definitions that open it.
// Its two parameters, the workgroup's id and the invocation's index, have the given names in C.
func (t *translator) entryPoint(d *declaration, group, lane string) string {
	var parameters []string
	var opening strings.Builder
	for _, v := range t.order {
		if v.kind == "storage" || v.kind == "uniform" {
			parameters = append(parameters, make([]string, max(0, v.binding+1-len(parameters)))...)
			parameters[v.binding] = fmt.Sprintf("%suint *restrict buffer%d", v.qualifier(), v.binding)
		}
	}
	for _, v := range d.references {
		k := v.value.kind
		switch v.kind {
		case "storage":
			fmt.Fprintf(&opening, "  %s = (%s%s *)buffer%d;\n", v.parameter(), v.qualifier(), k.c(), v.binding)
		case "uniform":
			parameters[v.binding] = "const " + k.declare("parameters")
			fmt.Fprintf(&opening, "  %s = &parameters;\n", v.parameter())
		default:
			if k.extents == "" {
				k.extents = "[1]"
			}
			fmt.Fprintf(&opening, "  local %s __attribute__((aligned(32)));\n", k.declare(safeName(v.name)))
		}
	}
	return fmt.Sprintf(`kernel __attribute__((reqd_work_group_size(%s, 1, 1)))
void tilemat_main(%s) {
%s  const uint3 %s = (uint3)((uint)get_group_id(0), (uint)get_group_id(1), 0u);
  const uint %s = get_local_id(0);
`, d.lanes, strings.Join(parameters, ", "), opening.String(), group, lane)
}
