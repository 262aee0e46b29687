package delimited

import (
	"bytes"
	"slices"
)

// markLookalikes finds the rows at the top that have words where the numbers belong, as a heading
// has, and yet may be data. They are read as data, and so refused until the user says what the words mean.
func (s *survey) markLookalikes(rows []*row) {
	const deepest = 50 // headings are few, and each is compared with the whole sample
	width := len(s.typical.kinds)
	if len(rows) == 0 || !slices.ContainsFunc(rows[:min(len(rows), deepest)], func(r *row) bool { return r.count[word] > 0 }) {
		return
	}
	isNumeric := make([]bool, width)
	for _, r := range rows {
		if len(r.kinds) == width {
			for j, k := range r.kinds {
				isNumeric[j] = isNumeric[j] || k == number || k > number && r.hasAmount && s.reader.isAmount(r.cells[j])
			}
		}
	}
	belowHeader := false
	for i, r := range rows[:min(len(rows), deepest)] {
		if len(r.kinds) == width && r.count[word] > 0 {
			r.resemblesData = s.lacksOnlyValues(r, isNumeric, belowHeader) || belowHeader && r.count[number] == 0 && sharesLabels(r, rows[i+1:], isNumeric)
		}
		belowHeader = belowHeader || r.width() <= width && r.filled() >= max(width-1, min(width, 2)) && r.count[number] == 0 && r.count[word] > 0
	}
}

// lacksOnlyValues reports whether r has placeholders where the numbers belong, and no other word. In
// the first full row only punctuation counts, since a column may well be named "unknown" or "error".
func (s *survey) lacksOnlyValues(r *row, isNumeric []bool, belowHeader bool) bool {
	if !belowHeader && r.isQuotedAbove(s.typical) {
		return false
	}
	found := false
	for j, k := range r.kinds {
		switch content := r.cells[j].text; {
		case bytes.HasPrefix(content, []byte("[")): // a unit, beside which a dash says that there is none
			return false
		case !isNumeric[j] || k == empty:
		case k == missing, k == number && areYears(s.typical.cells[j:j+1]), k > number && r.hasAmount && s.reader.isAmount(r.cells[j]):
			found = found || belowHeader
		case k == number:
		case isPunctuation(content), belowHeader && isPlaceholder(content):
			found = true
		case isFused(s.reader, r.cells[j]) && (belowHeader || bytes.ContainsAny(content, "\t;")): // a row of more cells than the rest
			found = true
		default:
			return false
		}
	}
	return found
}

// sharesLabels reports whether r has, in a text column, a cell that a row of values has too, or one
// of the same form, such as a date.
func sharesLabels(r *row, below []*row, isNumeric []bool) bool {
	for j, k := range r.kinds {
		if k != word || isNumeric[j] || isPunctuation(r.cells[j].text) {
			continue
		}
		form := digitsAsZero(r.cells[j].text)
		for _, other := range below {
			if other.kind(j) == word && other.count[number] > 0 && digitsAsZero(other.cells[j].text) == form {
				return true
			}
		}
	}
	return false
}
