package delimited

// The errors of a row, with their cures. An option that leaves lines out is named only if those
// lines cannot be data, or else along with its cost. None is named that would leave nothing to read.

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

func withCures(cause error, problem string, cures []string) error {
	cures = slices.DeleteFunc(cures, func(cure string) bool { return cure == "" })
	return table.Errorf(cause, "%s", strings.Join(append([]string{problem}, cures...), "; "))
}

func (b *body) ragged(r *record) error {
	s := b.survey
	problem := fmt.Sprintf("line %d has %s against %d on line %d: %s", r.line, plural(len(r.cells), "cell"), b.width, b.widthLine, quote(r.cells))
	var cures []string
	if b.table.Rows == 1 && s.header == nil && len(s.data) > 1 && s.data[0].mayBeTitle(s.data[1]) {
		cures = append(cures, fmt.Sprintf("if line %d is a title, use %s", b.widthLine, s.Hint("skip", s.data[0].lastLine)))
	}
	filled := len(slices.DeleteFunc(slices.Clone(r.cells), func(c cell) bool { return len(c.text) == 0 }))
	switch {
	case s.Delimiter != "" || len(s.data) == 0:
	case s.delimiter == ',' && len(r.cells)+b.width == 3 && s.isOneNumberALine():
		cures = append(cures, "if commas are decimal marks, use "+s.Hint("decimal", "comma"))
	case s.delimiter == '\t' && filled == s.data[0].filled():
		cures = append(cures, "if several tabs align the columns, use "+s.Hint("delimiter", "space"))
	}
	return withCures(table.ErrFormat, problem, append(cures, b.footerCure(r)))
}

// isOneNumberALine reports whether the first row would be a number, were its comma a decimal mark.
func (s *survey) isOneNumberALine() bool {
	for _, line := range s.sample {
		if line.Number == s.data[0].line {
			whole := cell{text: trim(line.Text)}
			return s.reader.reads(whole, ',') || s.reader.isAmount(whole)
		}
	}
	return false
}

// notNumber returns the error for the cell in column i of the matrix.
func (b *body) notNumber(r *record, i int) error {
	s, j := b.survey, b.columns[i]
	content := r.cells[j].text
	problem, isValue := b.whyNotNumber(r.cells[j], i)
	cause := table.ErrFormat
	if b.table.Rows == 0 && b.header == nil && !isPlaceholder(content) {
		cause = table.ErrAmbiguous
	}
	var cures []string
	count := countKinds(s.data, j)
	switch {
	case isPlaceholder(content), !isValue && count[number] >= count[word]:
		cures = append(cures, "if it marks a missing value, use "+s.Hint("missing", spellCell(content)))
	case count[number] > 0 && count[word]+count[nearNumber] <= 1 && b.held[i] <= plainNumbers:
		cures = append(cures, "correct it, or read it as NaN with "+s.Hint("missing", spellCell(content)))
	}
	cures = append(cures, b.headingCure(r, j, isValue))
	hasNumbers := func(other int) bool { return other != j && countKinds(s.data, other)[number] > 0 }
	if j == 0 && b.names == noColumn && !isPlaceholder(content) && slices.ContainsFunc(b.columns, hasNumbers) {
		cures = append(cures, "if the column holds row names, use "+s.Hint("rowNames", true))
	}
	if s.columns.items != nil && count[number] == 0 && !isValue && !isPlaceholder(content) {
		cures = append(cures, "to turn categories into columns of 0 and 1, use "+s.Hint("oneHot", b.oneHotValue([]int{j})))
	}
	problem = fmt.Sprintf("%v: %s %s", position{r.line, j + 1}, text.Quote(content), problem)
	if footer := b.footerCure(r); footer != "" {
		return withCures(cause, problem, []string{footer})
	}
	return withCures(cause, problem, append(cures, b.columnsCure(j)))
}

// headingCure names the option that makes a heading of the first row, if the cell that stands there
// in column j could be a name: it is the only one in its column that is no value.
func (b *body) headingCure(r *record, j int, isValue bool) string {
	s, c := b.survey, r.cells[j]
	if b.table.Rows > 0 || len(s.data) < 2 || isPunctuation(c.text) || isAmong(placeholderWords, c.text) || isSpreadsheetError(c.text) {
		return ""
	}
	first, below := s.data[0], countKinds(s.data[1:], j)
	repeats := slices.ContainsFunc(r.cells[j+1:], func(other cell) bool { return bytes.Equal(other.text, c.text) })
	switch {
	case below[number] == 0, below[word]+below[nearNumber] > 0, isFused(b.style.reader, c), bytes.ContainsAny(c.text, "\t;"):
	case b.header == nil:
		return "if the line is a header and no data, " + s.headerHint(first, 1) + " takes it out of the matrix"
	case s.header == nil || isValue || first.count[number]+first.count[missing] > 0:
	case !first.resemblesData:
		return "if the line is units and no data, " + s.Hint("header", len(s.above)+1) + " leaves it out"
	case s.Header == nil && isPlaceholder(c.text) && !repeats:
		return "if the line is the header and no data, " + s.Hint("skip", first.line-1) + " takes it out of the matrix"
	}
	return ""
}

// whyNotNumber ends a sentence about a cell, and reports whether that was meant as a value.
func (b *body) whyNotNumber(c cell, i int) (why string, isValue bool) {
	reader := b.style.reader
	a, isAmount := reader.splitAmount(c)
	switch {
	case b.held[i] == percentages && (isAmount || reader.kind(c) == number):
		return "is in a column of percentages, but is not one", true
	case b.held[i] == money && isAmount:
		return "is in a column whose currency is " + text.Quote([]byte(b.units[i])), true
	case isAmount && a.unit == "%":
		return "is a percentage in a column of plain numbers", true
	case isAmount:
		return "is not a number: brackets mean a negative amount only in a column with a currency", true
	case reader.kind(c) == nearNumber && bytes.ContainsAny(c.text, "0123456789") && !isSpreadsheetError(c.text):
		return "is not a number, which may have no letter, unit or trailing minus", true
	}
	return "is not a number", false
}

func (b *body) numberInText(r *record, j int) error {
	problem := fmt.Sprintf("%v: %s is a number, but the column has text above it", position{r.line, j + 1}, text.Quote(r.cells[j].text))
	return withCures(table.ErrFormat, problem, []string{b.columnsCure(j)})
}

// spellCell returns a cell as the value of an option, if it is fit to be shown as it is.
func spellCell(content []byte) any {
	if text.Quote(content) != `"`+string(content)+`"` {
		return table.Placeholder("TEXT")
	}
	return string(content)
}

// oneHotValue returns the value of the option that encodes some more columns.
func (b *body) oneHotValue(columns []int) any {
	if b.survey.OneHot == "" {
		return true
	}
	return b.survey.OneHot + "," + spellColumns(columns)
}

// columnsCure lists the columns that the sample shows to be all numbers, but for the faulty one.
func (b *body) columnsCure(faulty int) string {
	hasNumbers := false
	sound := slices.DeleteFunc(slices.Clone(b.columns), func(j int) bool {
		count := countKinds(b.survey.data, j)
		isUnsound := j == faulty || count[word]+count[nearNumber] > 0
		hasNumbers = hasNumbers || !isUnsound && count[number] > 0
		return isUnsound
	})
	if !hasNumbers {
		return ""
	}
	var list any = spellColumns(sound)
	if len(list.(string)) > 200 {
		list = table.Placeholder("LIST")
	}
	return "to read only the columns of numbers, use " + b.survey.Hint("columns", list)
}

// footerCure names the option that leaves out r and all after it, if none of that can be data.
// It reads on, and so spoils r.
func (b *body) footerCure(r *record) string {
	const longestFooter = 100
	lines, start := 0, r.line
	var err error
	for ; err == nil; r, err = b.records.scan() {
		if r.comment != nil || len(r.cells) > 1 || len(r.cells[0].text) > 0 || r.cells[0].quoted {
			lines++
		}
		if b.table.Rows == 0 || lines > longestFooter || r.lastLine > r.line || r.comment == nil && !b.isFooter(r) {
			return ""
		}
	}
	if !errors.Is(err, io.EOF) {
		return ""
	}
	return fmt.Sprintf("if the table ends above line %d, use %s", start, b.survey.Hint("skipFooter", b.survey.SkipFooter+lines))
}

// isFooter reports whether r is empty, a total or a remark.
func (b *body) isFooter(r *record) bool {
	reader, first := b.style.reader, r.cells[0]
	if r.isEmpty() || isTotal(first.text) {
		return true
	}
	isAlone := (&record{cells: r.cells[1:]}).isEmpty()
	startsWithText := countKinds(b.survey.data, 0)[number] == 0
	if reader.kind(first) != word || isPlaceholder(first.text) || len(r.cells) == b.width && !isAlone {
		return false
	}
	if !startsWithText && b.width > 1 && isAlone {
		return true
	}
	// What is left could be a row that lacks cells, unless it reads as prose.
	isProse := bytes.HasSuffix(first.text, []byte(":")) || bytes.Contains(first.text, []byte(": ")) || bytes.Count(first.text, []byte(" ")) > 2
	return isProse || !startsWithText && len(r.cells) > 1 && reader.kind(r.cells[1]) == word
}

func isTotal(name []byte) bool {
	words := strings.Fields(strings.ToLower(strings.TrimSuffix(string(name), ":")))
	return len(words) <= 2 && slices.ContainsFunc(words, func(w string) bool {
		return slices.Contains([]string{"total", "totals", "sum", "summe", "gesamt", "average"}, w)
	})
}
