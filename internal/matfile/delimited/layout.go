package delimited

import (
	"fmt"
	"slices"

	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

const noColumn = -1

// A layout says where in a file the matrix is.
type layout struct {
	headingEnd int    // the last line above the data
	header     []cell // as many as a row has, or nil
	headerLine int    // where that is
	width      int    // the cells in each row
	widthLine  int    // the line that set the width
	names      int    // the column of row names, or noColumn
	columns    []int  // those that hold numbers
	text       []textColumn
	order      []int // the chosen columns of both kinds, as they go into the matrix
}

func (l *layout) name(j int) string {
	if l.header == nil {
		return ""
	}
	return text.String(l.header[j].text)
}

// layout infers the layout from the rows of the sample.
func (s *survey) layout(rows []*row) (l layout, err error) {
	if err := s.splitHeadings(rows); err != nil {
		return l, err
	}
	if len(s.above) > 0 {
		l.headingEnd = s.above[len(s.above)-1].lastLine
	}
	switch {
	case len(s.data) > 0:
		l.width, l.widthLine = len(s.data[0].cells), s.data[0].line
	case s.header != nil:
		l.width, l.widthLine = len(s.header.cells), s.header.line
	default:
		return l, s.noData()
	}
	if s.header != nil {
		l.headerLine = s.header.line
	}
	if l.header, err = s.alignHeader(l.width); err != nil {
		return l, err
	}
	if s.header == nil && s.Header == nil {
		if commented := s.commentedHeader(s.data[0]); commented != nil {
			l.header, l.headerLine = commented.cells, commented.line
			s.notes.Notef("took the comment on line %d for the header: %s", commented.line, quote(commented.cells))
		}
	}
	if err := s.assignRoles(&l); err != nil {
		return l, err
	}
	if err := s.noteHeadings(len(l.columns)); err != nil {
		return l, err
	}
	if l.names != noColumn && s.RowNames == nil {
		names := column(s.data, l.names)
		s.notes.Notef("took %s for row names: %s", l.describe(l.names), quote(names))
	}
	s.noteUnreadNumbers(&l)
	s.noteSplitNumbers()
	return l, s.checkFirstRow(l.names != noColumn || len(l.text) > 0 && s.RowNames == nil)
}

func (s *survey) noData() error {
	if len(s.above) == 0 && len(s.sample) == sampleLines {
		return table.Errorf(table.ErrFormat, "no row of numbers was found at the top of the file; if a long preamble comes first, use %s",
			s.Hint("skip", s.sample[sampleLines-1].Number))
	}
	if len(s.above) == 0 {
		return table.Errorf(table.ErrFormat, "no row of numbers was found")
	}
	last := s.above[len(s.above)-1]
	problem := fmt.Sprintf("no row of numbers was found up to line %d, which is %s", last.line, quote(last.cells))
	switch {
	case len(s.above) > 1 && (s.OneHotAll || s.OneHot != ""):
		return table.Errorf(table.ErrAmbiguous, "%s; say whether line %d is a header, with %s or %s", problem, s.above[0].line, s.Hint("header", 1), s.Hint("header", 0))
	case len(s.above) > 1 && len(last.cells) > 1 && !last.hasDigits():
		problem += "; to turn categories into columns of 0 and 1, use " + s.Hint("oneHot", true)
	case last.hasDigits():
		problem += "; if another character separates the cells, use " + s.Hint("delimiter", table.Placeholder("CHARACTER"))
	}
	return table.Errorf(table.ErrFormat, "%s", problem)
}

// alignHeader returns the header with a cell for each column.
func (s *survey) alignHeader(width int) ([]cell, error) {
	if s.header == nil {
		return nil, nil
	}
	cells := slices.Clone(s.header.cells)
	if s.header.width() > width || len(cells) < width-1 {
		return nil, s.headerMismatch(s.header)
	}
	if len(cells) >= width {
		return cells[:width], nil
	}
	// One cell short: the rows end in a delimiter, or start with a name, as R writes them.
	if countKinds(s.data, width-1)[empty] == len(s.data) {
		return append(cells, cell{}), nil
	}
	first, count := column(s.data, 0), countKinds(s.data, 0)
	mayBeDecimal := s.delimiter == ',' && width == 2
	hasNames := first[0].quoted || count[word] == len(s.data) || isIndex(first) && !mayBeDecimal
	if s.RowNames != nil {
		hasNames = *s.RowNames
	}
	if !hasNames {
		return nil, s.headerMismatch(s.header)
	}
	return slices.Insert(cells, 0, cell{}), nil
}

// noteSplitNumbers warns of a cell such as the 05 in 1,05 or the 000 in 1,000.
func (s *survey) noteSplitNumbers() {
	if s.delimiter != ',' || s.Delimiter != "" || s.header != nil {
		return
	}
	for _, r := range s.data {
		for i, c := range r.cells[1:] {
			before := r.cells[i]
			if r.kinds[i] == number && !slices.Contains(before.text, '.') && !c.quoted && countDigits(c.text) > 1 && c.text[0] == '0' {
				s.notes.Notef("read \"%s,%s\" on line %d as two cells; if the commas are inside numbers, use %s, and %s or %s", before.text, c.text,
					r.line, s.Hint("delimiter", "semicolon"), s.Hint("decimal", "comma"), s.Hint("decimal", "point"))
				return
			}
		}
	}
}
