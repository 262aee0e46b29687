package delimited

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// proseWords are common in a remark, and are no column's name.
var proseWords = strings.Fields("the of by from with and for this these is are was here my our some generated created written data file matrix comment")

// commentedHeader returns the names in the comment above the first row, where numpy.savetxt puts
// them, or nil. A comment is taken for names only if it has a word for each cell of the row.
func (s *survey) commentedHeader(first *row) *row {
	if s.Comment != "" {
		return nil
	}
	comments := scanner{settings: s.settings, delimiter: s.delimiter}
	for _, line := range slices.Backward(s.sample) {
		content := trim(line.Text)
		if line.Number >= first.line || len(content) == 0 && len(first.kinds) > 1 {
			continue
		}
		if len(content) == 0 || !comments.isComment(line.Text) {
			return nil
		}
		names := trim(bytes.TrimLeft(content, "#%/"))
		if len(bytes.Trim(names, "-=+| \t")) == 0 {
			continue // a rule under the names
		}
		// In "# of rooms" and "% change" the mark is a word of the first name.
		isWord := bytes.HasPrefix(names, []byte("of ")) || content[0] == '%' && len(names) > 1 && names[1] != s.delimiter
		if isWord && s.delimiter != ' ' && len(first.kinds) > 1 {
			names = content
		}
		rows := classify(&settings{Options: s.Options}, []text.Line{{Number: line.Number, Text: names}}, s.reader)
		if len(rows) == 1 && s.areNames(rows[0], first, names) {
			return rows[0]
		}
		return nil
	}
	return nil
}

func (s *survey) areNames(r, first *row, line []byte) bool {
	if len(r.kinds) != len(first.kinds) || r.count[word] != r.filled() || r.width() != r.filled() || r.width() < first.width() || line[0] == '`' || line[0] == '!' {
		return false
	}
	// Where a sentence would split as the rows do, its words tell it from names.
	if len(r.kinds) > 1 && s.delimiter != ' ' && !bytes.Contains(line, []byte{s.delimiter, ' '}) {
		return true
	}
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(string(line), string(s.delimiter), " ")))
	if words[0] == "#" || words[0] == "%" {
		words = words[min(2, len(words)):]
	}
	return (len(r.kinds) > 1 || len(words) <= 1) &&
		!slices.ContainsFunc(words, func(w string) bool {
			return slices.Contains(proseWords, w) || strings.ContainsAny(w[len(w)-1:], ":.,!")
		})
}

// checkComment refuses a comment that would also do as a row with a name, "#1".
func (b *body) checkComment(r *record) error {
	if b.names != 0 || r.line < b.headingEnd || b.survey.Comment != "" {
		return nil
	}
	asRow := scanner{delimiter: b.survey.delimiter}
	asRow.split(r.comment)
	cells, reader := asRow.record.cells, b.style.reader
	isValue := func(c cell) bool { return reader.kind(c) == number || len(cells[0].text) > 1 && reader.isAmount(c) }
	isText := func(j int) bool { return reader.kind(cells[j]) > number && !isValue(cells[j]) }
	if len(cells) != b.width || slices.ContainsFunc(b.columns, isText) || !slices.ContainsFunc(cells, isValue) {
		return nil
	}
	return table.Errorf(table.ErrAmbiguous, "line %d: %s may be a row with a name or a comment: %s keeps it as a row, and %s leaves out every line that starts so",
		r.line, text.Quote(r.comment), b.survey.Hint("comment", "none"), b.survey.Hint("comment", string(r.comment[:1])))
}
