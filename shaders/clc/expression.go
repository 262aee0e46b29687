package clc

import (
	"strings"
)

// value is a translated expression.
type value struct {
	code string
	kind kind
	// compound is set if code needs parentheses to be an operand.
	compound bool
}

// suffixMark follows each abstract float literal, until its type decides whether
// it gets an f.
const suffixMark = "\x00"

func (v value) operand() string {
	if v.compound {
		return "(" + v.code + ")"
	}
	return v.code
}

// as gives an abstract value the scalar type of k, or its default if k has none.
func (v value) as(k kind) value {
	if !v.kind.abstract() {
		return v
	}
	switch {
	case k.scalar == "f64" && v.kind.float():
		v.code = strings.ReplaceAll(v.code, suffixMark, "")
	case v.kind.float():
		k.scalar = "f32"
		v.code = strings.ReplaceAll(v.code, suffixMark, "f")
	case k.scalar == "" || k.abstract() || k.scalar == "i32" && len(v.code) < 10:
		k.scalar = "i32"
	default:
		v = value{code: "(" + k.element().c() + ")" + v.operand()}
	}
	v.kind = k.element()
	return v
}

// common returns the type to which values convert when they meet.
func common(values ...value) kind {
	k := values[0].kind
	for _, v := range values[1:] {
		if k.abstract() && (!v.kind.abstract() || v.kind.float()) || v.kind.width > k.width {
			k = v.kind
		}
	}
	return k
}

var precedence = map[string]int{
	"||": 1, "&&": 2, "|": 3, "^": 4, "&": 5,
	"==": 6, "!=": 6, "<": 6, "<=": 6, ">": 6, ">=": 6,
	"<<": 7, ">>": 7, "+": 8, "-": 8, "*": 9, "/": 9, "%": 9,
}

func (t *translator) expression() value { return t.binary(1) }

// binary reads operators of at least the given precedence.
func (t *translator) binary(least int) value {
	left, previous := t.unary(), 0
	for precedence[t.peek()] >= least {
		op := t.next().text
		level := precedence[op]
		right := t.binary(level + 1)
		k := common(left, right)
		if level == precedence["<<"] {
			k = left.kind
		}
		if !k.abstract() || level == precedence["<"] {
			left, right = left.as(k), right.as(k)
		}
		if level == precedence["<"] {
			k.scalar = "bool"
		}
		// A chain of one precedence needs no parentheses, however long it is.
		left.compound = left.compound && previous != level
		left, previous = value{left.operand() + " " + op + " " + right.operand(), k, true}, level
	}
	return left
}

func (t *translator) unary() value {
	op := t.peek()
	if len(op) != 1 || !strings.ContainsAny(op, "-!~&*") {
		return t.postfix(t.primary())
	}
	t.next()
	v := t.unary()
	if op == "&" || op == "*" {
		v.kind.pointer = op == "&"
		if v.kind.extents != "" {
			return v
		}
	}
	return value{op + v.operand(), v.kind, true}
}

func (t *translator) postfix(v value) value {
	for {
		switch {
		case t.accept("."):
			v = t.member(v, t.next().text)
		case t.accept("["):
			v = index(v, t.expression())
			t.expect("]")
		default:
			return v
		}
	}
}

func (t *translator) member(v value, name string) value {
	if v.kind.width > 0 {
		k := v.kind.element()
		if len(name) > 1 {
			k.width = len(name)
		}
		if strings.HasPrefix(v.code, "(") {
			v.compound = true // a vector literal is a cast
		}
		return value{code: v.operand() + "." + name, kind: k}
	}
	if d := t.module[v.kind.scalar]; d != nil {
		for _, m := range d.members {
			if m.name != name {
				continue
			}
			if pointer, ok := strings.CutPrefix(v.code, "(*"); ok && wordPattern.FindString(pointer)+")" == pointer {
				return value{code: pointer[:len(pointer)-1] + "->" + safeName(name), kind: m.kind}
			}
			return value{code: v.operand() + "." + safeName(name), kind: m.kind}
		}
	}
	t.failf("%s has no member %s", v.code, name)
	return v
}

func index(v, at value) value {
	k := v.kind
	k.pointer = false
	if k.extents != "" {
		_, k.extents, _ = strings.Cut(k.extents, "]")
	} else if k.width = 0; len(at.code) <= 2 && isDigit(at.code[0]) {
		return value{code: v.operand() + ".s" + at.code[:1], kind: k}
	}
	return value{code: v.operand() + "[" + at.code + "]", kind: k}
}

func (t *translator) primary() value {
	name := t.peek()
	if v, ok := t.local(name); ok {
		t.next()
		return v
	}
	if t.tokens[t.at].kind == word && t.isType(name) {
		return t.construct(t.parseType(), t.arguments())
	}
	d := t.module[name]
	switch tok := t.next(); {
	case tok.kind == number:
		return literal(name)
	case name == "(":
		defer t.expect(")")
		return t.expression()
	case name == "true" || name == "false":
		return value{code: name, kind: kind{scalar: "bool"}}
	case name == "bitcast":
		t.expect("<")
		k := t.parseType()
		t.expect(">")
		return value{code: "as_" + k.c() + "(" + t.arguments()[0].as(kind{}).code + ")", kind: k}
	case d != nil && d.kind == "fn":
		return t.call(d)
	case d != nil:
		return d.value
	case tok.kind != word || t.peek() != "(":
		t.failf("unexpected %q", name)
	}
	return t.builtin(name, t.arguments())
}

func literal(text string) value {
	hex, last := strings.HasPrefix(text, "0x"), text[len(text)-1]
	float := hex && strings.Contains(text, "p") || !hex && strings.ContainsAny(text, ".e")
	switch {
	case last == 'u':
		return value{code: text, kind: kind{scalar: "u32"}}
	case last == 'i':
		return value{code: text[:len(text)-1], kind: kind{scalar: "i32"}}
	case last == 'f' && float:
		return value{code: text, kind: kind{scalar: "f32"}}
	case last == 'f' && !hex:
		return value{code: text[:len(text)-1] + ".0f", kind: kind{scalar: "f32"}}
	case float:
		return value{code: text + suffixMark, kind: kind{scalar: abstractFloat}}
	}
	return value{code: text, kind: kind{scalar: abstractInt}}
}

func (t *translator) arguments() []value {
	var arguments []value
	t.expect("(")
	for !t.accept(")") {
		arguments = append(arguments, t.expression())
		if t.peek() != ")" {
			t.expect(",")
		}
	}
	return arguments
}

// join returns the arguments in C, where the i-th has the type kindOf(i).
func join(arguments []value, kindOf func(i int) kind) string {
	codes := make([]string, len(arguments))
	for i, v := range arguments {
		codes[i] = v.as(kindOf(i)).code
	}
	return strings.Join(codes, ", ")
}

func (t *translator) call(d *declaration) value {
	arguments := t.arguments()
	if len(arguments) != len(d.members) {
		t.failf("%s takes %d arguments", d.name, len(d.members))
	}
	code := join(arguments, func(i int) kind { return d.members[i].kind })
	for _, v := range d.references {
		code += ", " + safeName(v.name)
	}
	return value{code: safeName(d.name) + "(" + strings.TrimPrefix(code, ", ") + ")", kind: d.value.kind}
}

// construct translates k(arguments).
func (t *translator) construct(k kind, arguments []value) value {
	same := func(int) kind { return k }
	switch d := t.module[k.scalar]; {
	case k.extents != "" && len(arguments) == 0:
		return value{code: zero(k), kind: k}
	case k.extents != "":
		return value{code: "{" + join(arguments, same) + "}", kind: k}
	case d != nil && len(arguments) == 0:
		return value{"(" + k.c() + "){0}", k, true}
	case d != nil:
		return value{"(" + k.c() + "){" + join(arguments, func(i int) kind { return d.members[i].kind }) + "}", k, true}
	case len(arguments) == 0:
		return value{code: zero(k), kind: k}
	case len(arguments) == 1 && arguments[0].kind.float() && !k.float() && k.scalar != "bool":
		return value{code: "convert_" + k.c() + "_sat(" + arguments[0].as(kind{}).code + ")", kind: k}
	case len(arguments) == 1 && arguments[0].kind.width > 0 && arguments[0].kind.scalar == "bool":
		return value{code: "convert_" + k.c() + "(-" + arguments[0].operand() + ")", kind: k}
	case len(arguments) == 1 && arguments[0].kind.width > 0:
		return value{code: "convert_" + k.c() + "(" + arguments[0].code + ")", kind: k}
	}
	return value{code: "(" + k.c() + ")(" + join(arguments, same) + ")", kind: k}
}
