package delimited

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tilemat/tilemat/internal/matfile/text"
)

// noteUnreadNumbers says why a column is not in the matrix, if it counts as text and yet
// was probably meant as numbers.
func (s *survey) noteUnreadNumbers(l *layout) {
	var withUnits, withoutValues []int
	var unit, placeholder []byte
	check := func(j int) {
		switch example := s.unreadNumber(j); {
		case example == nil:
		case isPlaceholder(example):
			withoutValues, placeholder = append(withoutValues, j), example
		default:
			withUnits, unit = append(withUnits, j), example
		}
	}
	isChosen := setOf(l.order)
	for _, c := range l.text {
		if c.encoding == leaveOut && isChosen[c.index] {
			check(c.index)
		}
	}
	switch {
	case l.names == noColumn || s.RowNames != nil || s.columns.items != nil:
	case s.holdsAmounts(l.names):
		if s.isWords(l.names) {
			s.notes.Notef("if %s holds amounts and not names, use %s", l.describe(l.names), s.Hint("rowNames", false))
		}
	case l.names > 0: // in the first column, "5 years" is an ordinary name
		check(l.names)
	}
	if withUnits != nil {
		s.notes.Notef("took %s for text, because of cells such as %s; if they are numbers, remove the units or other marks in the file",
			l.describeAll(withUnits), text.Quote(unit))
	}
	if withoutValues != nil {
		s.notes.Notef("took %s for text, since the first rows have only cells such as %s there; if that marks a missing value, use %s",
			l.describeAll(withoutValues), text.Quote(placeholder), s.Hint("missing", spellCell(placeholder)))
	}
}

// unreadNumber returns a cell of a text column if most are quantities, or if all are
// placeholders. Otherwise it returns nil.
func (s *survey) unreadNumber(j int) (example []byte) {
	var placeholder []byte
	quantities, others := 0, 0
	for _, r := range s.data {
		switch {
		case r.kind(j) <= number:
		case isPlaceholder(r.cells[j].text):
			placeholder = r.cells[j].text
		case !isQuantity(r.cells[j].text):
			others++
		default:
			if quantities++; example == nil {
				example = r.cells[j].text
			}
		}
	}
	switch {
	case quantities+others == 0:
		return placeholder
	case quantities > others:
		return example
	}
	return nil
}

// isQuantity reports whether text is a number with a unit or another mark, as in 5 miles, $2M
// and 1.2±0.1, and no date, time, range, version or id.
func isQuantity(b []byte) bool {
	form := digitsAsZero(b)
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(form, part) })
	}
	words := strings.Fields(form)
	switch {
	case !has("0") || len(words) > 3 || has("0-", "0 -", "0–", "0/0", "0:0"):
		return false
	case strings.ContainsFunc(form, func(r rune) bool { return r == '%' || r == '±' || unicode.Is(unicode.Sc, r) }):
		return true
	case has("0.0", "0,0"):
		return !has("0.0.0") && (len(words) > 1 || !unicode.IsLetter(rune(form[0])) || has("(0"))
	}
	unit, startsWithNumber := strings.CutPrefix(strings.TrimLeft(words[0], "+-"), "0")
	switch {
	case !startsWithNumber:
		return strings.ContainsRune("<>~=", rune(form[0])) && len(words) <= 2
	case len(words) == 1:
		return slices.Contains(shortUnits, unit)
	}
	isName := len(words[1]) > 2 && unicode.IsUpper(rune(words[1][0])) && unicode.IsLower(rune(words[1][1])) // as in 5 Jan
	return unit == "" && len(words) == 2 && !isName
}

// shortUnits are written with no space, and unlike the letters of 12A and 1st make no label.
var shortUnits = strings.Fields("k K M bn g kg mg m km cm mm s ms h min kB KB MB GB TB °C °F °")
