package delimited

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// kind is what a cell holds.
type kind uint8

const (
	empty   kind = iota
	missing      // a word for NaN
	number
	nearNumber // text that was probably meant as a value, and so is no name: 2O, 5 kg, #REF!
	word
	kinds
)

// A value is the reading of a cell.
type value struct {
	z       complex128
	fit     table.Fit
	complex bool // whether it was written with an imaginary part
	grouped bool // or with thousands separators
	fortran bool // or with an exponent that lacks its E
}

var (
	missingWords      = []string{"na", "n/a", "#n/a", "<na>", "null", "none"}
	spreadsheetErrors = []string{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "#SPILL!", "#CALC!", Uncomputed}
)

// Uncomputed is the cell that stands for a formula whose workbook has no result for it.
const Uncomputed = "#FORMULA!"

func isSpreadsheetError(b []byte) bool { return slices.Contains(spreadsheetErrors, string(trim(b))) }

// The words that stand in for a value. Those of the second list are also names of columns.
var (
	placeholderWords = []string{"n.a.", "n.a", "n.d.", "n.d", "n/d", "n/r", "k.a.", "(na)", "<lod", "<loq", "no data", "not available"}
	placeholderNames = strings.Fields("missing unknown undefined nil nd nr bdl tbd err error suppressed")
)

// isPlaceholder reports whether text is a common stand-in for a value. It is NaN only
// if the user says so.
func isPlaceholder(b []byte) bool {
	return isPunctuation(b) || isAmong(placeholderWords, b) || isAmong(placeholderNames, b)
}

func isAmong(words []string, b []byte) bool {
	return slices.ContainsFunc(words, func(w string) bool { return len(w) == len(b) && strings.EqualFold(w, string(b)) })
}

func isPunctuation(b []byte) bool { return len(b) > 0 && len(bytes.Trim(b, `?-–—.…:*`)) == 0 }

// cellReader finds what single cells mean.
type cellReader struct {
	parser    text.Parser
	missing   []string // the user's words for NaN
	delimiter byte
	// scientific says that the sample has numbers with exponents.
	scientific bool
}

func (r *cellReader) isDeclaredMissing(c cell) bool {
	return len(r.missing) > 0 && slices.Contains(r.missing, string(c.text))
}

func (r *cellReader) isMissing(c cell) bool {
	if v, ok := text.ParseNonFinite(c.text); ok {
		return math.IsNaN(v)
	}
	return r.isDeclaredMissing(c) || len(c.text) <= 4 && slices.Contains(missingWords, strings.ToLower(string(c.text)))
}

// kind classifies a cell, whichever the decimal mark is.
func (r *cellReader) kind(c cell) kind {
	switch s := toASCII(c.text); {
	case len(s) == 0:
		return empty
	case r.isMissing(c):
		return missing
	case r.reads(c, '.') || r.reads(c, ','):
		return number
	case isNearNumber(s):
		return nearNumber
	}
	return word
}

func (r *cellReader) reads(c cell, mark byte) bool {
	_, ok := r.read(c, mark)
	return ok
}

// read returns the number in a cell, given the decimal mark.
func (r *cellReader) read(c cell, mark byte) (value, bool) {
	s := toASCII(c.text)
	if len(s) == 0 || s[len(s)-1] == ',' {
		return value{}, false // "1," is a cell with its delimiter
	}
	if v, ok := r.readReal(s, mark); ok {
		return v, true
	}
	// Between unquoted commas, "5 200" is more likely the seam in "1,5 200,5".
	if digits, ok := ungroup(s, mark, c.quoted || r.delimiter != ','); ok {
		v, ok := r.readReal(digits, mark)
		v.grouped = true
		return v, ok
	}
	// With one decimal, 0.5-100 is more likely a range, unless other numbers have exponents.
	if spelled, decimals := text.RestoreExponent(s); decimals > 1 || decimals == 1 && r.scientific {
		v, ok := r.readReal(spelled, mark)
		v.fortran = true
		return v, ok
	}
	switch {
	case bytes.EqualFold(s, []byte("true")):
		return value{z: 1}, true
	case bytes.EqualFold(s, []byte("false")):
		return value{}, true
	}
	return r.readComplex(s, mark)
}

func (r *cellReader) readReal(s []byte, mark byte) (value, bool) {
	v, fit, ok := r.parser.Parse(s, mark)
	if !ok {
		v, ok = text.ParseNonFinite(s)
	}
	return value{z: complex(v, 0), fit: fit}, ok
}

// hasExponents reports whether a line holds a number such as 1.5E+03.
func hasExponents(line text.Line) bool {
	s := line.Text
	for i := 1; i+2 < len(s); i++ {
		if c := s[i] | 0x20; (c == 'e' || c == 'd') && s[i-1]-'0' <= 9 && (s[i+1] == '+' || s[i+1] == '-') && s[i+2]-'0' <= 9 {
			return true
		}
	}
	return false
}

// readComplex reads (1+2j), 1-2i or 2j, and the (1+-2j) of older NumPy.
func (r *cellReader) readComplex(s []byte, mark byte) (value, bool) {
	if len(s) > 2 && s[0] == '(' && s[len(s)-1] == ')' {
		s = s[1 : len(s)-1]
	}
	if last := s[len(s)-1]; last != 'j' && last != 'i' {
		return value{}, false
	}
	s = s[:len(s)-1]
	realText, imagText := []byte("0"), s
	for i := 1; i < len(s); i++ {
		if (s[i] == '+' || s[i] == '-') && s[i-1]|0x20 != 'e' {
			realText, imagText = trim(s[:i]), bytes.TrimPrefix(bytes.ReplaceAll(s[i:], []byte(" "), nil), []byte("+"))
			break
		}
	}
	re, realOK := r.readReal(realText, mark)
	im, imagOK := r.readReal(imagText, mark)
	return value{z: complex(real(re.z), real(im.z)), fit: max(re.fit, im.fit), complex: true}, realOK && imagOK
}

// toASCII respells what word processors and East Asian keyboards put in
// numbers. A special space, which can only separate thousands, becomes '.
func toASCII(s []byte) []byte {
	if !slices.ContainsFunc(s, func(c byte) bool { return c >= utf8.RuneSelf }) {
		return s
	}
	trimmed := strings.TrimFunc(text.String(s), func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	return []byte(strings.Map(func(r rune) rune {
		switch {
		case r == '−':
			return '-'
		case r >= '！' && r <= '～':
			return r - '！' + '!'
		case r == '’', r >= utf8.RuneSelf && unicode.IsSpace(r):
			return '\''
		}
		return r
	}, strings.ReplaceAll(trimmed, "∞", "inf")))
}

// ungroup removes the separators from a number whose whole part is in groups of
// exactly three digits.
func ungroup(s []byte, mark byte, allowSpace bool) ([]byte, bool) {
	start := len(s) - len(bytes.TrimLeft(s, "+-"))
	end := start + countDigits(s[start:])
	if end == start || end > start+3 || end == len(s) || s[start] == '0' {
		return nil, false
	}
	separator := s[end]
	if separator == mark || !strings.ContainsRune(".,' ", rune(separator)) || separator == ' ' && !allowSpace {
		return nil, false
	}
	digits := slices.Clone(s[:end])
	for ; end < len(s) && s[end] == separator; end += 4 {
		if countDigits(s[end+1:]) != 3 {
			return nil, false
		}
		digits = append(digits, s[end+1:end+4]...)
	}
	return append(digits, s[end:]...), end == len(s) || s[end] == mark
}

func countDigits(s []byte) int {
	n := 0
	for n < len(s) && s[n]-'0' <= 9 {
		n++
	}
	return n
}

// isNearNumber reports whether text is a number with something small stuck to
// it, or a spreadsheet's sign of a failed one. Dates and times are not.
func isNearNumber(b []byte) bool {
	s := strings.TrimLeftFunc(string(b), func(r rune) bool {
		return strings.ContainsRune("+-–(<>~≈='. ", r) || unicode.Is(unicode.Sc, r)
	})
	if s == "" { // a currency sign alone names a column; a dash or a point stands for a value
		return !bytes.ContainsFunc(b, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
	}
	if isSpreadsheetError(b) {
		return true
	}
	rest := strings.TrimLeft(s, "0123456789.,' ")
	if countDigits([]byte(s)) == 0 || strings.Count(s, ".") > 1 && !strings.Contains(s, "..") {
		return false
	}
	isDate := len(rest) > 1 && strings.ContainsRune("-/:", rune(rest[0]))
	isMeasure := strings.Contains(s[:len(s)-len(rest)], ".") && !strings.Contains(s, ". ") && !strings.ContainsAny(rest, " 0123456789")
	return !isDate && (isMeasure || utf8.RuneCountInString(rest) <= 4)
}
