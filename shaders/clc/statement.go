package clc

import (
	"fmt"
	"strings"
)

// function is the state of the function being translated.
type function struct {
	result kind
	scopes []map[string]value
	depth  int
	text   strings.Builder
}

func (t *translator) line(format string, args ...any) {
	t.body.text.WriteString(strings.Repeat("  ", t.body.depth))
	fmt.Fprintf(&t.body.text, format+"\n", args...)
}

func (t *translator) local(name string) (value, bool) {
	if t.body != nil {
		for i := len(t.body.scopes) - 1; i >= 0; i-- {
			if v, ok := t.body.scopes[i][name]; ok {
				return v, true
			}
		}
	}
	return value{}, false
}

// define adds a local name and returns it in C. One that hides another is
// renamed, since in C it would also hide it from its own initializer.
func (t *translator) define(name string, k kind) string {
	code := safeName(name)
	if t.module[name] != nil {
		code += "_"
	}
	for t.inScope(code) {
		code += "_"
	}
	t.body.scopes[len(t.body.scopes)-1][name] = value{code: code, kind: k}
	return code
}

// inScope reports whether a name in C already stands for something.
func (t *translator) inScope(code string) bool {
	for _, scope := range t.body.scopes {
		for _, v := range scope {
			if v.code == code {
				return true
			}
		}
	}
	return t.module[code] != nil
}

func (t *translator) scoped(translate func()) {
	t.body.scopes = append(t.body.scopes, map[string]value{})
	translate()
	t.body.scopes = t.body.scopes[:len(t.body.scopes)-1]
}

// block translates the statements between braces, without the braces.
func (t *translator) block() {
	t.expect("{")
	t.body.depth++
	t.scoped(func() {
		for !t.accept("}") {
			t.statement()
		}
	})
	t.body.depth--
}

func (t *translator) headed(format string, args ...any) {
	t.line(format, args...)
	t.block()
	t.line("}")
}

func (t *translator) statement() {
	switch {
	case t.tokens[t.at].kind == verbatim:
		t.line("%s", t.next().c())
	case t.accept(";"):
	case t.peek() == "{":
		t.headed("{")
	case t.accept("if"):
		t.conditional()
	case t.accept("loop"):
		t.headed("for (;;) {")
	case t.accept("while"):
		t.headed("while (%s) {", t.expression().code)
	case t.accept("for"):
		t.scoped(func() {
			t.expect("(")
			first, condition, step := t.clause(";"), t.clause(";"), t.clause(")")
			t.headed("for (%s; %s; %s) {", first, condition, step)
		})
	default:
		t.line("%s;", t.clause(";"))
	}
}

func (t *translator) conditional() {
	t.line("if (%s) {", t.expression().code)
	t.block()
	for t.accept("else") {
		if t.accept("if") {
			t.line("} else if (%s) {", t.expression().code)
		} else {
			t.line("} else {")
		}
		t.block()
	}
	t.line("}")
}

// clause translates a simple statement, which may be empty, and the token that ends it.
func (t *translator) clause(closing string) string {
	code := ""
	if t.peek() != closing {
		code = t.simpleStatement()
	}
	t.expect(closing)
	return code
}

func (t *translator) simpleStatement() string {
	switch keyword := t.peek(); keyword {
	case "break", "continue":
		return t.next().text
	case "return":
		if t.next(); t.peek() == ";" {
			return "return"
		}
		return "return " + t.expression().as(t.body.result).code
	case "_":
		t.next()
		t.expect("=")
		return "(void)" + t.expression().operand()
	case "let", "const", "var":
		t.next()
		name := t.next().text
		v := t.initializer(true)
		declaration := v.kind.declare(t.define(name, v.kind)) + " = " + v.code
		if keyword != "var" && !v.kind.pointer {
			return "const " + declaration
		}
		return declaration
	}
	target := t.expression()
	switch op := t.peek(); {
	case op == "++" || op == "--":
		return target.code + t.next().text
	case strings.HasSuffix(op, "="):
		t.next()
		return target.code + " " + op + " " + t.expression().as(target.kind).code
	}
	return target.code
}

// initializer reads ": type = value", where either part may be missing.
func (t *translator) initializer(concrete bool) value {
	var declared kind
	if t.accept(":") {
		declared = t.parseType()
	}
	if !t.accept("=") {
		return value{code: zero(declared), kind: declared}
	}
	v := t.expression()
	if declared.scalar != "" || concrete {
		v = v.as(declared)
	}
	return v
}
