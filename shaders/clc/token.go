package clc

import (
	"regexp"
	"strings"
)

type tokenKind uint8

const (
	word tokenKind = iota
	number
	punctuation
	verbatim // C that passes through
	comment
	end
)

type token struct {
	kind tokenKind
	text string
	line int
}

var (
	numberPattern = regexp.MustCompile(`^(0x[0-9a-fA-F]*\.?[0-9a-fA-F]*p[+-]?[0-9]+f?|0x[0-9a-fA-F]+[iu]?|[0-9]+\.?[0-9]*(e[+-]?[0-9]+)?[iuf]?)`)
	wordPattern   = regexp.MustCompile(`[A-Za-z_][A-Za-z0-9_]*`)
	// These two are for the C in verbatim tokens.
	float64Name     = regexp.MustCompile(`^(as_|convert_)?double[0-9]*(_rt[enpz])?$`)
	commentOrString = regexp.MustCompile(`//.*|/\*(?s:.*?)\*/|"(\\.|[^"\\\n])*"`)
)

var operators = strings.Fields("<<= >>= -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^=")

func isLetter(c byte) bool { return c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }

func tokenize(source string) []token {
	var tokens []token
	line := 1
	for rest := source; rest != ""; {
		kind, length := scan(rest)
		text := rest[:length]
		rest = rest[length:]
		if kind != comment {
			tokens = append(tokens, token{kind, text, line})
		}
		line += strings.Count(text, "\n")
	}
	return append(tokens, token{end, "", line})
}

// scan returns the kind and length of the first token. White space is a comment.
func scan(text string) (tokenKind, int) {
	switch c := text[0]; {
	case c <= ' ':
		return comment, 1
	case strings.HasPrefix(text, "//"):
		return comment, lineLength(text)
	case c == '#':
		return verbatim, lineLength(text)
	case strings.HasPrefix(text, "opencl {"):
		return verbatim, blockLength(text)
	case isDigit(c):
		return number, len(numberPattern.FindString(text[:min(len(text), 64)]))
	case isLetter(c):
		n := 1
		for n < len(text) && (isLetter(text[n]) || isDigit(text[n])) {
			n++
		}
		return word, n
	}
	for _, op := range operators {
		if strings.HasPrefix(text, op) {
			return punctuation, len(op)
		}
	}
	return punctuation, 1
}

func lineLength(text string) int {
	line, _, _ := strings.Cut(text, "\n")
	return len(line)
}

// codeOnly returns C with spaces in place of its comments and strings.
func codeOnly(c string) string {
	return commentOrString.ReplaceAllStringFunc(c, func(text string) string { return strings.Repeat(" ", len(text)) })
}

// blockLength returns the length of text up to the brace that closes its first.
func blockLength(text string) int {
	depth := 0
	for i, c := range codeOnly(text) {
		switch c {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

// c returns the C in a verbatim token.
func (tok token) c() string {
	if inner, ok := strings.CutPrefix(tok.text, "opencl {"); ok {
		return strings.Trim(strings.TrimSuffix(inner, "}"), "\n ")
	}
	return tok.text
}

func (t *translator) peek() string { return t.tokens[t.at].text }

func (t *translator) next() token {
	tok := t.tokens[t.at]
	if tok.kind == end {
		t.failf("unexpected end")
	}
	t.at++
	return tok
}

func (t *translator) accept(text string) bool {
	if t.peek() != text {
		return false
	}
	t.at++
	return true
}

func (t *translator) expect(text string) {
	// The end of a type's arguments may have been read as part of an operator.
	if rest, ok := strings.CutPrefix(t.peek(), ">"); ok && text == ">" && rest != "" {
		t.tokens[t.at].text = rest
		return
	}
	if !t.accept(text) {
		t.failf("expected %q, found %q", text, t.peek())
	}
}
