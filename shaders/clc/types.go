package clc

import (
	"strconv"
	"strings"
)

// kind is a WGSL type. The zero value is no type at all.
type kind struct {
	scalar  string // a key of scalars, or the name of a struct
	width   int    // of a vector, else 0
	extents string // of an array, as in C: "[4][8]"
	pointer bool
}

// Literals have these types until their use gives them another.
const (
	abstractInt   = "abstract int"
	abstractFloat = "abstract float"
)

var scalars = map[string]string{
	"": "void", "bool": "bool", "i32": "int", "u32": "uint", "u16": "ushort", "f32": "float", "f64": "double",
	abstractInt: "int", abstractFloat: "float",
}

func (k kind) abstract() bool { return k.scalar == abstractInt || k.scalar == abstractFloat }
func (k kind) float() bool {
	return k.scalar == "f32" || k.scalar == "f64" || k.scalar == abstractFloat
}
func (k kind) element() kind { return kind{scalar: k.scalar} }

// c returns the C name of the type, without its extents.
func (k kind) c() string {
	name, ok := scalars[k.scalar]
	switch {
	case !ok:
		return safeName(k.scalar)
	case k.width == 0:
		return name
	case k.scalar == "bool":
		name = "int"
	}
	return name + strconv.Itoa(k.width)
}

// declare returns the C declarator of a variable. A pointer to an array is one
// to its first element.
func (k kind) declare(name string) string {
	if k.pointer && k.extents == "" {
		return k.c() + " *" + name
	}
	return k.c() + " " + name + k.extents
}

// isType reports whether name starts a type.
func (t *translator) isType(name string) bool {
	_, scalar := scalars[name]
	d := t.module[name]
	return scalar || name == "array" || isVector(name) || d != nil && d.kind == "struct"
}

func isVector(name string) bool {
	return strings.HasPrefix(name, "vec") && (len(name) == 4 || len(name) == 5 && strings.ContainsAny(name[4:], "fiu")) && isDigit(name[3])
}

func (t *translator) parseType() kind {
	name := t.next().text
	switch {
	case isVector(name) && len(name) == 5:
		return kind{scalar: name[4:] + "32", width: int(name[3] - '0')}
	case isVector(name), name == "atomic", name == "array", name == "ptr":
		t.expect("<")
		defer t.expect(">")
		return t.parseTypeArguments(name)
	case !t.isType(name):
		t.failf("unknown type %q", name)
	case name == "f64":
		t.usesFloat64 = true
	}
	return kind{scalar: name}
}

func (t *translator) parseTypeArguments(name string) kind {
	if name == "ptr" {
		t.expect("function")
		t.expect(",")
	}
	k := t.parseType()
	switch {
	case name == "ptr":
		k.pointer = true
	case isVector(name):
		k.width = int(name[3] - '0')
	case name == "array" && t.accept(","):
		k.extents = "[" + t.binary(precedence["+"]).code + "]" + k.extents
	case name == "array":
		k.extents = "[]" + k.extents
	}
	return k
}

// zero returns the C for the zero value of k, fit to initialize a variable.
func zero(k kind) string {
	if _, builtin := scalars[k.scalar]; !builtin || k.extents != "" {
		return "{0}"
	}
	return "(" + k.c() + ")(0)"
}
