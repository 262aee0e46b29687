package template

import (
	"strconv"
	"strings"

	"github.com/tilemat/tilemat/internal/driver"
)

// scanner evaluates the expressions of one line as it reads them.
type scanner struct {
	*renderer
	rest string
	// skipping is set in an operand whose value does not count, such as b in
	// "false && b". Only its syntax is checked.
	skipping bool
}

// reject reports a wrong name or value.
func (s *scanner) reject(message string) {
	if !s.skipping {
		s.fail(message)
	}
}

// accept consumes token if it comes next.
func (s *scanner) accept(token string) (found bool) {
	s.skipSpaces()
	s.rest, found = strings.CutPrefix(s.rest, token)
	return found
}

func (s *scanner) skipSpaces() {
	for s.rest != "" && s.rest[0] == ' ' {
		s.rest = s.rest[1:]
	}
}

func (s *scanner) expect(token string) {
	if !s.accept(token) {
		s.fail("expected " + token + " before '" + s.rest + "'")
	}
}

func (s *scanner) expectEnd() {
	if s.rest != "" {
		s.fail("unexpected '" + s.rest + "'")
	}
}

// interpolate copies the line to text, and replaces each ${...} in it. It stops at the
// end of the line, or at one of the special characters other than the dollar sign.
func (s *scanner) interpolate(text *strings.Builder, special string) {
	for s.err == nil {
		at := strings.IndexAny(s.rest, special)
		if at < 0 {
			at = len(s.rest)
		}
		text.WriteString(s.rest[:at])
		if s.rest = s.rest[at:]; !strings.HasPrefix(s.rest, "$") {
			break
		}
		s.expect("${")
		switch value := s.expression().(type) {
		case string:
			text.WriteString(value)
		case int:
			text.WriteString(strconv.Itoa(value))
		case bool:
			text.WriteString(strconv.FormatBool(value))
		}
		s.expect("}")
	}
}

// word consumes letters, digits and underscores.
func (s *scanner) word() string {
	s.skipSpaces()
	n := 0
	for ; n < len(s.rest); n++ {
		if c := s.rest[n]; c != '_' && (c < '0' || c > '9') && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') {
			break
		}
	}
	if n == 0 {
		s.fail("expected a name or a value before '" + s.rest + "'")
	}
	word := s.rest[:n]
	s.rest = s.rest[n:]
	return word
}

// name consumes a word, or two with a dot between them.
func (s *scanner) name() string {
	name := s.word()
	if strings.HasPrefix(s.rest, "..") || !s.accept(".") {
		return name
	}
	if owner, ok := s.lookUp(name).(string); ok {
		name = owner
	}
	return name + "." + s.word()
}

// list consumes expressions with commas between them.
func (s *scanner) list() []any {
	values := []any{s.expression()}
	for s.accept(",") {
		values = append(values, s.expression())
	}
	return values
}

// arguments consumes what follows an opening parenthesis.
func (s *scanner) arguments() []any {
	if s.accept(")") {
		return nil
	}
	values := s.list()
	s.expect(")")
	return values
}

func (s *scanner) integer(value any) int {
	n, ok := value.(int)
	if !ok {
		s.reject("expected an integer")
	}
	return n
}

func (s *scanner) boolean(value any) bool {
	b, ok := value.(bool)
	if !ok {
		s.reject("expected a boolean")
	}
	return b
}

func (s *scanner) expression() any {
	value := s.binary(1)
	if !s.accept("?") {
		return value
	}
	condition, skipping := s.boolean(value), s.skipping
	s.skipping = skipping || !condition
	first := s.expression()
	s.expect(":")
	s.skipping = skipping || condition
	second := s.expression()
	if s.skipping = skipping; condition {
		return first
	}
	return second
}

// nextOperator returns the binary operator that comes next, without consuming it.
// Its precedence is 0 if there is none.
func (s *scanner) nextOperator() (operator string, precedence int) {
	s.skipSpaces()
	switch operator = s.rest[:min(2, len(s.rest))]; operator {
	case "||":
		return operator, 1
	case "&&":
		return operator, 2
	case "==", "!=", "<=", ">=":
		return operator, 3
	}
	switch operator = s.rest[:min(1, len(s.rest))]; operator {
	case "<", ">":
		return operator, 3
	case "+", "-":
		return operator, 4
	case "*", "/", "%":
		return operator, 5
	}
	return "", 0
}

// binary consumes operands that are joined by operators of at least the given precedence.
func (s *scanner) binary(lowest int) any {
	left := s.operand()
	for {
		operator, precedence := s.nextOperator()
		if precedence < lowest {
			return left
		}
		s.expect(operator)
		if operator != "||" && operator != "&&" {
			left = s.apply(operator, left, s.binary(precedence+1))
			continue
		}
		decided, skipping := s.boolean(left) == (operator == "||"), s.skipping
		s.skipping = skipping || decided
		right := s.boolean(s.binary(precedence + 1))
		if s.skipping = skipping; !decided {
			left = right
		}
	}
}

func (s *scanner) apply(operator string, left, right any) any {
	if operator == "==" || operator == "!=" {
		switch left.(type) {
		case int:
			s.integer(right)
		case bool:
			s.boolean(right)
		default:
			if _, ok := right.(string); !ok {
				s.reject("expected a string")
			}
		}
		return (left == right) == (operator == "==")
	}
	a, b := s.integer(left), s.integer(right)
	switch operator {
	case "<":
		return a < b
	case "<=":
		return a <= b
	case ">":
		return a > b
	case ">=":
		return a >= b
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	}
	if b == 0 {
		s.reject("division by zero")
		return 0
	}
	if operator == "/" {
		return a / b
	}
	return a % b
}

func (s *scanner) operand() any {
	switch {
	case s.accept("!"):
		return !s.boolean(s.operand())
	case s.accept("-"):
		return -s.integer(s.operand())
	case s.accept("("):
		value := s.expression()
		s.expect(")")
		return value
	case s.accept(`"`):
		var text strings.Builder
		s.interpolate(&text, `$"`)
		s.expect(`"`)
		return text.String()
	}
	name := s.name()
	if name != "" && name[0] <= '9' {
		if n, err := strconv.Atoi(name); err == nil {
			return n
		}
	}
	if name == "true" || name == "false" {
		return name == "true"
	}
	if s.accept("(") {
		return s.call(name, s.arguments())
	}
	value := s.lookUp(name)
	if value == nil {
		s.reject("unknown name " + name)
	}
	return value
}

func (s *scanner) call(function string, arguments []any) any {
	switch definition := s.functions[function]; {
	case s.skipping || s.err != nil:
	case definition != nil:
		var result any
		s.withArguments(definition, arguments, func() {
			_, formula, _ := strings.Cut(definition.text, ")")
			body := scanner{renderer: s.renderer, rest: formula}
			body.expect("=")
			result = body.expression()
			body.expectEnd()
		})
		return result
	case function == "min" && len(arguments) == 2:
		return min(s.integer(arguments[0]), s.integer(arguments[1]))
	case function == "max" && len(arguments) == 2:
		return max(s.integer(arguments[0]), s.integer(arguments[1]))
	case function == "xyzw" && len(arguments) == 1:
		if i := s.integer(arguments[0]); i >= 0 && i < 4 {
			return "xyzw"[i : i+1]
		}
		s.reject("a vector has no such component")
	default:
		s.fail(driver.Sprintf("there is no function %s of %d arguments", function, len(arguments)))
	}
	return ""
}
