package delimited

import (
	"bytes"
	"slices"
)

// A place says what stands above a row at the top of a file.
type place uint8

const (
	atTop       place = iota // nothing that could be the header
	belowTitle               // something that could be, but this row is fuller or starts a paragraph
	belowHeader              // a header that is as full, in the same paragraph
)

// markLookalikes finds the rows at the top that have words where the numbers belong, as a heading
// has, and yet may be data. They are read as data, and so refused until the user says what the words mean.
func (s *survey) markLookalikes(all []*row) {
	const deepest = 50 // headings are few, and each is compared with the whole sample
	width, top := len(s.typical.kinds), all[:min(len(all), deepest)]
	if !slices.ContainsFunc(top, func(r *row) bool { return r.count[word] > 0 }) {
		return
	}
	isNumeric := make([]bool, width)
	for _, r := range all {
		if len(r.kinds) == width {
			for j, k := range r.kinds {
				isNumeric[j] = isNumeric[j] || k == number || s.isAmountAt(r, j)
			}
		}
	}
	at, fullest := atTop, 0 // of the possible headers in this paragraph
	for i, r := range top {
		if r.filled() == 0 {
			fullest = 0
			continue
		}
		if at != atTop {
			if at = belowTitle; fullest >= r.filled() && !r.isQuotedAbove(s.typical) {
				at = belowHeader
			}
		}
		switch {
		case r.count[word] == 0:
		case len(r.kinds) == width:
			isHeader := at == atTop && (r.crowns(s.typical) || r.isQuotedAbove(s.typical) || !r.hasDigits())
			r.resemblesData = s.lacksOnlyValues(r, isNumeric, at) || !isHeader && r.count[number] == 0 && sharesLabels(r, all[i+1:], isNumeric)
		case len(r.kinds) == width-1: // between spaces, an empty first cell cannot be seen
			r.resemblesData = r.count[number] > 0 && r.count[word] == s.typical.count[word] && r.kind(0) == word && s.typical.kind(1) == word
		}
		if r.resemblesData || r.width() > width || r.filled() < max(width-1, min(width, 2)) || r.count[number] > 0 || r.count[word] == 0 {
			continue
		}
		if i > 0 && all[i-1].filled() == 0 && !slices.ContainsFunc(all[:i], func(above *row) bool { return above.count[number] > 0 }) {
			for _, detail := range all[:i] { // such as "Author,unknown"
				detail.resemblesData = false
			}
		}
		at, fullest = belowHeader, max(fullest, r.filled())
	}
}

func (s *survey) isAmountAt(r *row, j int) bool {
	return r.hasAmount && r.kind(j) > number && s.reader.isAmount(r.cells[j])
}

// lacksOnlyValues reports whether r has placeholders where the numbers belong, and no other word.
// Where it could be the header, words such as "unknown" and "error" are names, unless they repeat.
func (s *survey) lacksOnlyValues(r *row, isNumeric []bool, at place) bool {
	if at == atTop && r.isQuotedAbove(s.typical) {
		return false
	}
	found, hasName := false, false
	var last []byte
	for j, k := range r.kinds {
		switch content := r.cells[j].text; {
		case bytes.HasPrefix(content, []byte("[")): // a unit, beside which a dash says that there is none
			return false
		case !isNumeric[j] || k == empty:
		case k == number:
			// A header may have years too, but hardly above a column of them.
			if at == belowHeader && areYears(s.typical.cells[j:j+1]) {
				return true
			}
		case k == missing:
			found = found || at == belowHeader
		case s.isAmountAt(r, j):
			found = found || at == belowHeader || s.isAmountAt(s.typical, j)
		case isPunctuation(content), isAmong(placeholderWords, content) && at != atTop:
			found = true
		case isAmong(placeholderNames, content) && at != atTop:
			if at == belowHeader || bytes.Equal(content, last) {
				found, hasName = true, false
			} else {
				last, hasName = content, true
			}
		case isFused(s.reader, r.cells[j]) && (at != atTop || bytes.ContainsAny(content, "\t;")): // a row of more cells than the rest
			found = true
		default:
			return false
		}
	}
	return found && !hasName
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
