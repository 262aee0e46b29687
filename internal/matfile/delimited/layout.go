package delimited

import (
	"slices"

	"github.com/tilemat/tilemat/internal/matfile/table"
)

const noColumn = -1

// A layout says where in a file the matrix is.
type layout struct {
	headingEnd int    // the last line above the data
	header     []cell // as many as a row has, or nil
	width      int    // the cells in each row
	widthLine  int    // the line that set the width
	names      int    // the column of row names, or noColumn
	columns    []int  // those that hold the matrix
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
	if l.header, err = s.alignHeader(l.width); err != nil {
		return l, err
	}
	if l.columns, err = s.chosenColumns(l.width); err != nil {
		return l, err
	}
	if l.names = s.findNames(l); l.names != noColumn {
		l.columns = slices.DeleteFunc(l.columns, func(c int) bool { return c == l.names })
	}
	textColumns := s.trimText(&l)
	if len(l.columns) == 0 {
		return l, table.Errorf(table.ErrFormat, "line %d: there is no column but the row names", l.widthLine)
	}
	if err := s.noteHeadings(len(l.columns)); err != nil {
		return l, err
	}
	if l.names != noColumn && s.RowNames == nil {
		names, _ := column(s.data, l.names)
		s.notes.Notef("took column %d for row names: %s", l.names+1, quote(names))
	}
	if len(textColumns) > 0 {
		cells, _ := column(s.data, textColumns[0])
		s.notes.Notef("left out %s of text, such as column %d: %s", plural(len(textColumns), "further column"), textColumns[0]+1, quote(cells))
	}
	s.noteSplitNumbers()
	return l, s.checkFirstRow(l.names != noColumn)
}

func (s *survey) noData() error {
	if len(s.above) == 0 {
		return table.Errorf(table.ErrFormat, "no row of numbers was found at the top of the file; if a long preamble comes first, use %s", s.hintN("skip"))
	}
	last := s.above[len(s.above)-1]
	return table.Errorf(table.ErrFormat, "no row of numbers was found up to line %d, which is %s. "+
		"If another character separates the cells, use %s; to read a header with no rows, %s",
		last.line, quote(last.cells), s.Hint("delimiter", table.Placeholder("CHARACTER")), s.Hint("header", len(s.above)))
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
	if _, last := column(s.data, width-1); last[empty] == len(s.data) {
		return append(cells, cell{}), nil
	}
	first, count := column(s.data, 0)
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

func (s *survey) chosenColumns(width int) ([]int, error) {
	ranges := s.ranges
	if ranges == nil {
		ranges = [][2]int{{1, width}}
	}
	var columns []int
	for _, r := range ranges {
		if r[1] > width {
			return nil, table.Errorf(table.ErrOption, "%s: the rows have only %s", s.Hint("columns", s.Columns), plural(width, "cell"))
		}
		columns = slices.Grow(columns, r[1]-r[0]+1)
		for c := r[0] - 1; c < r[1]; c++ {
			columns = append(columns, c)
		}
	}
	return columns, nil
}

// findNames returns the column of row names: the first, if it is text or has no
// name itself, or else the last, if it is text.
func (s *survey) findNames(l layout) int {
	if s.RowNames != nil && *s.RowNames {
		return 0
	}
	first, last := l.width, 0 // of the columns that have anything in them
	for _, r := range s.data {
		first = min(first, slices.IndexFunc(r.kinds, func(k kind) bool { return k != empty }))
		last = max(last, min(r.width(), l.width)-1)
	}
	isFree := func(c int) bool { return s.ranges == nil || !slices.Contains(l.columns, c) }
	switch {
	case s.RowNames != nil || first >= last:
		return noColumn
	case isFree(first) && (s.isText(first) || l.header != nil && len(l.header[first].text) == 0 && len(l.header[first+1].text) > 0):
		return first
	case isFree(last) && s.isText(last) && (len(s.data) > 1 || l.header != nil):
		return last
	}
	return noColumn
}

func (s *survey) isText(c int) bool {
	_, count := column(s.data, c)
	return count[number] == 0 && count[word] > count[nearNumber]
}

// trimText removes and returns the columns of text on either side of the
// numbers, in a table that has a header and row names.
func (s *survey) trimText(l *layout) (removed []int) {
	if l.header == nil || l.names == noColumn || s.ranges != nil {
		return nil
	}
	for len(l.columns) > 1 && s.isText(l.columns[0]) {
		removed, l.columns = append(removed, l.columns[0]), l.columns[1:]
	}
	for last := len(l.columns) - 1; last > 0 && s.isText(l.columns[last]); last-- {
		removed, l.columns = append(removed, l.columns[last]), l.columns[:last]
	}
	return removed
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
