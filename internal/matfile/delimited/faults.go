package delimited

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// checkComment refuses a comment that would also do as a row with a name, "#1".
func (b *body) checkComment(r *record) error {
	if b.names != 0 || r.line < b.headingEnd || b.survey.Comment != "" {
		return nil
	}
	asRow := scanner{delimiter: b.survey.delimiter}
	asRow.split(r.comment)
	cells := asRow.record.cells
	if len(cells) != b.width || slices.ContainsFunc(b.columns, func(j int) bool { return b.style.reader.kind(cells[j]) > number }) ||
		!slices.ContainsFunc(cells, func(c cell) bool { return b.style.reader.kind(c) == number }) {
		return nil
	}
	return table.Errorf(table.ErrAmbiguous, "line %d: %s may be a comment or a row with a name: use %s or %s",
		r.line, text.Quote(r.comment), b.survey.Hint("comment", string(r.comment[:1])), b.survey.Hint("comment", "none"))
}

func (b *body) ragged(r *record) error {
	s := b.survey
	var cures []string
	if b.table.Rows == 1 {
		cures = append(cures, fmt.Sprintf("if line %d is a title, use %s", b.widthLine, s.Hint("skip", b.widthLine)))
	}
	switch {
	case s.Delimiter != "":
	case s.delimiter == ',' && min(len(r.cells), b.width) == 1:
		cures = append(cures, "if commas are decimal marks, use "+s.Hint("decimal", "comma"))
	case s.delimiter == '\t':
		cures = append(cures, "if several tabs align the columns, use "+s.Hint("delimiter", "space"))
	}
	cures = append(cures, "if the table ends here, use "+s.hintN("skipFooter"))
	return table.Errorf(table.ErrFormat, "line %d has %s against %d on line %d: %s; %s",
		r.line, plural(len(r.cells), "cell"), b.width, b.widthLine, quote(r.cells), strings.Join(cures, "; "))
}

func (b *body) notNumber(r *record, j int) error {
	s, content := b.survey, r.cells[j].text
	cause := table.ErrFormat
	var cures []string
	if b.table.Rows == 0 && s.header == nil && len(s.data) > 0 {
		cause = table.ErrAmbiguous
		cures = append(cures, "if the line is a header, use "+s.headerHint(s.data[0]))
	} else if b.table.Rows == 0 && len(s.data) > 0 && s.data[0].count[number] == 0 {
		cures = append(cures, "if the line is units or more of the header, use "+s.Hint("header", len(s.above)+1))
	}
	if _, count := column(s.data, j); b.width > 1 && j == 0 {
		cures = append(cures, "if the column holds row names, use "+s.Hint("rowNames", true))
	} else if b.width > 1 && count[number] == 0 {
		cures = append(cures, "to read only some columns, use "+s.Hint("columns", table.Placeholder("LIST")))
	}
	if isTotal(r.cells[0].text) {
		cures = append(cures, "to leave out the last lines, use "+s.hintN("skipFooter"))
	}
	if bytes.ContainsAny(content, "0123456789") && !isSpreadsheetError(content) {
		cures = append(cures, "a number may have no unit, currency, per cent sign, brackets or trailing minus")
	} else {
		cures = append(cures, "if it marks a missing value, use "+s.Hint("missing", table.Placeholder("TEXT")))
	}
	return table.Errorf(cause, "%v: %s is not a number; %s", position{r.line, j + 1}, text.Quote(content), strings.Join(cures, "; "))
}

func isTotal(name []byte) bool {
	words := strings.Fields(strings.ToLower(strings.TrimSuffix(string(name), ":")))
	return len(words) <= 2 && slices.ContainsFunc(words, func(w string) bool {
		return slices.Contains([]string{"total", "totals", "sum", "summe", "gesamt", "average"}, w)
	})
}
