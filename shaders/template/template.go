// Package template renders the text of kernels. All of its syntax starts with a
// dollar sign, which neither WGSL nor C uses.
//
// ${expression} is replaced by the expression's value. A line whose first word is
// one of these is a directive:
//
//	$if condition          $else if condition     $else     $end
//	$for i in 0..n         repeats the lines up to $end, for i from 0 to n−1
//	$for f in "a", "b"     repeats them for each value of a list
//	$let name = value      names a value from here on, to the end of any macro
//	$let name(x) = value   defines a function, for use in expressions
//	$macro name(x, y)      names the lines up to $end, which see x, y and all the caller's names
//	$expand name(1, "a")   renders a macro, which may expand itself
//	$include "file"        renders another file, and keeps its macros and names
//
// Comments, from // to the end of a line, are dropped.
//
// # Expressions
//
// A value is an integer, a boolean or a string, and none converts to another. The
// operators are Go's, with Go's precedence:
//
//	||    &&    == != < <= > >=    + -    * / %    ! -
//
// and also condition ? a : b, min(a, b), max(a, b), and xyzw(i), which gives the
// name of a vector's component. A string is in double quotes, and may hold ${...}.
//
// A name may have a dot, as in a.wide. If the part before the dot is itself the name
// of a string, it stands for that string: where f is "a", f.wide is a.wide.
//
// An unknown name is an error, as is a value of the wrong type.
package template

import (
	"strings"

	"github.com/tilemat/tilemat/internal/driver"
)

// Values holds an int, a bool or a string for each name.
type Values map[string]any

// Files is where templates are read from, such as an embed.FS.
type Files interface {
	ReadFile(name string) ([]byte, error)
}

// Render returns the text of a template. An error names the file and the line.
func Render(files Files, name string, values Values) (string, error) {
	r := renderer{files: files, values: values, macros: map[string]*line{}, functions: map[string]*line{}, at: &line{file: name}}
	r.include(name)
	return r.out.String(), r.err
}

// line is a line of text, or a directive with the lines that it governs.
type line struct {
	file   string
	number int
	// directive is the word after the dollar sign, or "" for text.
	directive string
	text      string
	// body runs up to $else or $end, and otherwise from $else to $end.
	body, otherwise []*line
}

// maxDepth bounds the nesting of macros, functions and included files, so that a cycle is an error.
const maxDepth = 32

type renderer struct {
	files  Files
	values Values
	// names holds what the template itself has named, the latest first.
	names *binding
	// macros and functions hold the lines that define them.
	macros, functions map[string]*line
	out               strings.Builder
	depth             int
	// at is the current line, and err the first error, after which nothing is rendered.
	at  *line
	err error
}

type binding struct {
	name    string
	value   any
	earlier *binding
}

func (r *renderer) bind(name string, value any) { r.names = &binding{name, value, r.names} }

// lookUp returns the value of a name, or nil.
func (r *renderer) lookUp(name string) any {
	for b := r.names; b != nil; b = b.earlier {
		if b.name == name {
			return b.value
		}
	}
	return r.values[name]
}

func (r *renderer) fail(message string) {
	if r.err == nil {
		r.err = driver.Errorf(driver.ErrCompile, "%s:%d: %s", r.at.file, r.at.number, message)
	}
}

func (r *renderer) include(file string) {
	text, err := r.files.ReadFile(file)
	if err != nil {
		r.fail("there is no file " + file)
	}
	rest := splitLines(file, string(text))
	lines, closer := r.parseBlock(&rest)
	if closer != nil {
		r.at = closer
		r.fail("$" + closer.directive + " has nothing to close")
	}
	r.nest(func() { r.render(lines) })
}

// splitLines returns the lines of a file without their comments.
func splitLines(file, text string) (lines []*line) {
	number := 0
	for whole := range strings.Lines(text) {
		number++
		code, _, hasComment := strings.Cut(whole, "//")
		trimmed := strings.TrimSpace(code)
		l := &line{file: file, number: number, text: strings.TrimRight(code, " \r\n")}
		if strings.HasPrefix(trimmed, "$") && !strings.HasPrefix(trimmed, "${") {
			l.directive, l.text, _ = strings.Cut(trimmed[1:], " ")
		}
		if trimmed != "" || !hasComment {
			lines = append(lines, l)
		}
	}
	return lines
}

// parseBlock takes lines from rest, up to and including the $else or $end that
// closes them. The closer is nil at the end of the file.
func (r *renderer) parseBlock(rest *[]*line) (block []*line, closer *line) {
	for len(*rest) > 0 {
		l := (*rest)[0]
		*rest = (*rest)[1:]
		switch l.directive {
		case "else", "end":
			return block, l
		case "if", "for", "macro":
			r.parseBody(l, rest)
		}
		block = append(block, l)
	}
	return block, nil
}

func (r *renderer) parseBody(l *line, rest *[]*line) {
	var closer *line
	l.body, closer = r.parseBlock(rest)
	if closer != nil && closer.directive == "else" && l.directive == "if" {
		if condition, chained := strings.CutPrefix(closer.text, "if "); chained {
			closer.directive, closer.text, l.otherwise = "if", condition, []*line{closer}
			r.parseBody(closer, rest)
			return
		}
		if closer.text == "" {
			l.otherwise, closer = r.parseBlock(rest)
		}
	}
	if closer == nil || closer.directive != "end" {
		r.at = l
		r.fail("$" + l.directive + " has no $end")
	}
}

func (r *renderer) render(lines []*line) {
	for _, l := range lines {
		if r.err != nil {
			return
		}
		r.at = l
		if l.directive == "" {
			r.renderText(l.text)
		} else {
			r.renderDirective(l)
		}
	}
}

func (r *renderer) renderText(text string) {
	// Directives leave blank lines next to each other, of which one is enough.
	if out := r.out.String(); text == "" && (out == "" || strings.HasSuffix(out, "\n\n")) {
		return
	}
	s := scanner{renderer: r, rest: text}
	s.interpolate(&r.out, "$")
	r.out.WriteByte('\n')
}

func (r *renderer) renderDirective(l *line) {
	s := &scanner{renderer: r, rest: l.text}
	switch l.directive {
	case "if":
		condition := s.boolean(s.expression())
		if s.expectEnd(); condition {
			r.render(l.body)
		} else {
			r.render(l.otherwise)
		}
	case "for":
		r.renderLoop(s, l.body)
	case "let":
		name := s.name()
		if s.accept("(") {
			r.functions[name] = l
			return
		}
		s.expect("=")
		r.bind(name, s.expression())
		s.expectEnd()
	case "macro":
		r.macros[s.name()] = l
	case "expand":
		r.expandMacro(s)
	case "include":
		file, _ := s.expression().(string)
		s.expectEnd()
		r.include(file)
	default:
		r.fail("unknown directive $" + l.directive)
	}
}

func (r *renderer) renderLoop(s *scanner, body []*line) {
	name := s.name()
	s.expect("in")
	items := s.list()
	if len(items) == 1 && s.accept("..") {
		first, end := s.integer(items[0]), s.integer(s.expression())
		items = nil
		for i := first; i < end; i++ {
			items = append(items, i)
		}
	}
	s.expectEnd()
	r.bind(name, nil)
	variable := r.names
	for _, variable.value = range items {
		r.render(body)
	}
	variable.name = "" // What the body has named lasts, but the variable does not.
}

func (r *renderer) expandMacro(s *scanner) {
	name := s.name()
	s.expect("(")
	arguments := s.arguments()
	s.expectEnd()
	macro := r.macros[name]
	if macro == nil {
		r.fail("unknown macro " + name)
		return
	}
	r.withArguments(macro, arguments, func() { r.render(macro.body) })
}

// withArguments calls do with the parameters of a macro or function bound to arguments.
func (r *renderer) withArguments(definition *line, arguments []any, do func()) {
	signature, _, _ := strings.Cut(definition.text, ")")
	_, list, _ := strings.Cut(signature, "(")
	parameters := strings.Split(list, ",")
	if list == "" {
		parameters = nil
	}
	if len(parameters) != len(arguments) {
		r.fail("the arguments do not match " + signature + ")")
		return
	}
	outer := r.names
	for i, parameter := range parameters {
		r.bind(strings.TrimSpace(parameter), arguments[i])
	}
	r.nest(do)
	r.names = outer
}

func (r *renderer) nest(do func()) {
	if r.depth++; r.depth > maxDepth {
		r.fail("macros, functions or files are nested too deeply")
	} else {
		do()
	}
	r.depth--
}
