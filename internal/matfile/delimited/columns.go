package delimited

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// A textColumn is one whose cells are not read as numbers.
type textColumn struct {
	index int
	// encoding says whether it is to be one-hot encoded.
	encoding encoding
	// strict says that a number in it, past the sample, is an error. Beside the row
	// names, where titles and remarks stand, one is tolerated.
	strict bool
}

type encoding uint8

const (
	leaveOut    encoding = iota
	encodeIfFew          // unless it has more than mostCategories
	encode
)

// assignRoles divides the columns into row names, numbers and text.
func (s *survey) assignRoles(l *layout) error {
	chosen, err := s.resolve(s.columns, l)
	if err != nil {
		return err
	}
	named, err := s.resolve(s.oneHot, l)
	if err != nil {
		return err
	}
	isChosen, isNamed := setOf(chosen), setOf(named)
	if l.order = chosen; chosen == nil {
		l.order = make([]int, l.width)
		for j := range l.order {
			l.order[j] = j
		}
	}
	for _, j := range named {
		if chosen != nil && !isChosen[j] {
			l.order, isChosen[j] = append(l.order, j), true
		}
	}
	l.names = s.findNames(l, func(j int) bool { return !isChosen[j] && !isNamed[j] })
	if isNamed[l.names] {
		return table.Errorf(table.ErrOption, "column %d cannot be both one-hot encoded and the row names", l.names+1)
	}
	l.order = slices.DeleteFunc(l.order, func(j int) bool { return j == l.names })

	start, end := s.outerText(l)
	isText := map[int]bool{}
	for i, j := range l.order {
		c := textColumn{index: j, strict: i >= start && i < end}
		switch {
		case isNamed[j]:
			c.encoding, c.strict = encode, false
		case c.strict && !s.holdsText(l, j), isChosen[j] && !s.OneHotAll && !s.KeepText:
			continue
		case s.OneHotAll && isChosen[j]:
			c.encoding = encode
		case s.OneHotAll:
			c.encoding = encodeIfFew
		}
		if !isText[j] {
			l.text, isText[j] = append(l.text, c), true
		}
	}
	if l.columns = l.order; len(l.text) > 0 {
		l.columns = slices.DeleteFunc(slices.Clone(l.order), func(j int) bool { return isText[j] })
	}
	if chosen != nil && (s.KeepText || s.ListColumns) {
		for j := range l.width {
			if !isChosen[j] && j != l.names && s.holdsText(l, j) {
				l.text = append(l.text, textColumn{index: j})
			}
		}
	}
	if len(l.columns) > 0 || slices.ContainsFunc(l.text, func(c textColumn) bool { return c.encoding != leaveOut }) {
		return nil
	}
	if len(l.text) == 0 {
		return table.Errorf(table.ErrFormat, "line %d: there is no column but the row names", l.widthLine)
	}
	return table.Errorf(table.ErrFormat, "line %d: no column holds numbers; to turn categories into columns of 0 and 1, use %s",
		l.widthLine, s.Hint("oneHot", true))
}

func setOf(columns []int) map[int]bool {
	set := make(map[int]bool, len(columns))
	for _, j := range columns {
		set[j] = true
	}
	return set
}

// findNames returns the column of row names: the first, if it is text or has no
// name itself, or else the last, if it is text.
func (s *survey) findNames(l *layout, isFree func(int) bool) int {
	if s.RowNames != nil && *s.RowNames {
		return 0
	}
	first, last := l.width, 0 // of the columns that have anything in them
	for _, r := range s.data {
		first = min(first, slices.IndexFunc(r.kinds, func(k kind) bool { return k != empty }))
		last = max(last, min(r.width(), l.width)-1)
	}
	switch {
	case s.RowNames != nil || first >= last:
		return noColumn
	case isFree(first) && l.header != nil && len(l.header[first].text) == 0 && len(l.header[first+1].text) > 0,
		isFree(first) && s.isWords(first) && (!s.OneHotAll || !s.repeats(first)):
		return first
	case isFree(last) && s.isWords(last) && !s.holdsAmounts(last) && (len(s.data) > 1 || s.header != nil) && !s.OneHotAll:
		return last
	}
	return noColumn
}

// repeats reports whether a cell occurs twice in a column, as categories do and names do not.
func (s *survey) repeats(j int) bool {
	cells := column(s.data, j)
	seen := map[string]bool{}
	for _, c := range cells {
		seen[string(c.text)] = true
	}
	return len(seen) < len(cells)
}

func (s *survey) isWords(j int) bool {
	count := countKinds(s.data, j)
	return count[number] == 0 && count[word] > count[nearNumber]
}

// holdsAmounts reports whether a column has percentages or money, and no other text but placeholders.
func (s *survey) holdsAmounts(j int) bool {
	found := false
	for _, r := range s.data {
		if s.isAmountAt(r, j) {
			found = true
		} else if r.kind(j) > number && !isPlaceholder(r.cells[j].text) {
			return false
		}
	}
	return found
}

// outerText returns the part of the order that lies between the columns of words at
// either end, in a table that has a header and row names.
func (s *survey) outerText(l *layout) (start, end int) {
	end = len(l.order)
	if s.header == nil || l.names == noColumn || s.columns.items != nil {
		return 0, end
	}
	isText := func(j int) bool { return s.isWords(j) && !s.holdsAmounts(j) }
	for start < end && isText(l.order[start]) {
		start++
	}
	for start < end && isText(l.order[end-1]) {
		end--
	}
	return start, end
}

// holdsText reports whether a column of the sample has ids, dates or categories, and
// nothing that was meant as a number.
func (s *survey) holdsText(l *layout, j int) bool {
	count := countKinds(s.data, j)
	if count[number] > 0 || count[word]+count[nearNumber] == 0 || len(s.data) == 1 && l.header == nil {
		return false
	}
	affixes := map[string]bool{}
	hasWord, hasMeasure := false, false
	for _, r := range s.data {
		if r.kind(j) < nearNumber || isPlaceholder(r.cells[j].text) {
			continue
		}
		c := r.cells[j]
		if s.reader.isAmount(c) || isSpreadsheetError(c.text) || s.isEndOfList(c) {
			return false
		}
		if r.kinds[j] == word {
			hasWord = true
			continue
		}
		hasWord = hasWord || c.text[0]-'0' <= 9 && c.text[len(c.text)-1]-'0' <= 9 // as in 2024Q1
		hasMeasure = hasMeasure || bytes.ContainsAny(c.text, ".,")
		affixes[strings.TrimFunc(digitsAsZero(c.text), func(r rune) bool { return r == '0' || r == '-' || unicode.IsSpace(r) })] = true
	}
	// 1st, 2nd and 12A, 12B are labels, but 5 kg, 6 kg are values with a unit.
	return hasWord && count[word] > count[nearNumber] || !hasMeasure && (hasWord || len(affixes) > 1)
}

// isEndOfList reports whether a cell is the first or the last number of a printed list, as in [1 2 3].
func (s *survey) isEndOfList(c cell) bool {
	opened, closed := bytes.TrimLeft(c.text, "[{("), bytes.TrimRight(c.text, "]}),;")
	return s.reader.kind(cell{text: opened}) == number || s.reader.kind(cell{text: closed}) == number
}

// digitsAsZero returns the form of a cell: "0-0-0" for any date such as 2024-01-31.
func digitsAsZero(b []byte) string {
	var form []byte
	for i, c := range b {
		if c-'0' > 9 {
			form = append(form, c)
		} else if i == 0 || b[i-1]-'0' > 9 {
			form = append(form, '0')
		}
	}
	return string(form)
}

// describe names a column in a message.
func (l *layout) describe(j int) string {
	if l.header == nil || len(l.header[j].text) == 0 {
		return fmt.Sprintf("column %d", j+1)
	}
	return fmt.Sprintf("column %d (%s)", j+1, text.Quote(l.header[j].text))
}

func (l *layout) describeAll(columns []int) string {
	return text.List(len(columns), func(i int) string { return l.describe(columns[i]) })
}
