package delimited

import (
	"bytes"
	"slices"

	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// A survey infers the layout of a file from the rows of its sample. Where it
// can choose, it leaves a note; where either choice is likely, it fails.
type survey struct {
	*settings
	notes     *table.Table
	delimiter byte
	reader    *cellReader
	sample    []text.Line

	above   []*row // the rows before the data, none empty
	data    []*row // likewise
	header  *row   // one of above, or nil
	typical *row   // the last row with values
}

// splitHeadings divides the sample's rows into headings and data.
func (s *survey) splitHeadings(all []*row) error {
	rows := slices.DeleteFunc(slices.Clone(all), func(r *row) bool { return r.filled() == 0 })
	s.typical = &row{}
	for _, r := range rows {
		if r.count[number]+r.count[missing] > 0 || r.hasAmount && s.typical.count[number]+s.typical.count[missing] == 0 {
			s.typical = r
		}
	}
	s.markLookalikes(all)
	if s.Header == nil {
		first := s.findData(rows)
		s.above, s.data = rows[:first], rows[first:]
		return s.chooseHeader(all)
	}
	return s.takeGivenHeadings(all, rows)
}

// takeGivenHeadings takes as many headings as the user said, from the rows that are not empty.
func (s *survey) takeGivenHeadings(all, rows []*row) error {
	given := s.Hint("header", *s.Header)
	count := min(*s.Header, len(rows))
	// The user may have counted the empty rows, if passing over them leads into the data.
	isData := func(r *row) bool {
		return r.hasValues() && !r.isQuotedAbove(s.typical) && (r.count[number] < 2 || !s.hasYearsAsNames(r))
	}
	for count > 1 && slices.Index(all, rows[count-1]) >= *s.Header && isData(rows[count-1]) {
		count--
	}
	switch {
	case *s.Header > len(rows) && count == len(rows):
		return table.Errorf(table.ErrOption, "%s: only %d rows were found at the top of the file", given, len(rows))
	case count < *s.Header:
		s.notes.Notef("counted empty rows toward %s, so the data starts on line %d", given, rows[count].line)
	}
	if s.above, s.data = rows[:count], rows[count:]; count == 0 {
		return nil
	}
	s.header = rows[0]
	last := s.above[count-1]
	if last.count[number] == 0 || last.count[word] > s.typical.count[word] || last.isQuotedAbove(s.typical) {
		return nil
	}
	// Or the user may mean the names in a comment.
	var commented *row
	if count == 1 && s.delimiter != ' ' {
		commented = s.commentedHeader(last)
	}
	switch isNumbered := s.hasYearsAsNames(last) || countsFrom(0, last.numbers()); {
	case commented != nil && !isNumbered:
		s.header, s.above, s.data = commented, nil, rows
		s.notes.Notef("took the comment on line %d for the header, and line %d for data; under %s that line is the header",
			commented.line, last.line, s.Hint("skip", last.line-1))
	case commented != nil || !isNumbered || slices.Index(all, last) >= *s.Header:
		s.notes.Notef("took line %d for a heading, as %s says, though it holds numbers: %s", last.line, given, quote(last.cells))
	}
	return nil
}

// findData returns the index of the first row of data.
func (s *survey) findData(rows []*row) int {
	first, fullest := 0, 0
	for i, r := range rows {
		belowCorner := i > 0 && i == first && rows[i-1].kind(0) == empty
		switch heading := s.isHeading(r, fullest); {
		case belowCorner && r.kind(0) == word && r.count[word] == 1 && r.count[number] > 0:
			return first // a named row, even if its numbers could be years
		// Lines such as "Rows,3" are details of an export if a wider header follows.
		case heading && (i == first || r.filled() > fullest):
			first = i + 1
		case i == first && fullest <= 1 && !belowCorner && isNumberedHeader(r, rows[i+1:]):
			return i + 1
		case !heading && r.kind(0) != word:
			return first
		}
		fullest = max(fullest, r.filled())
	}
	return first
}

// isHeading reports whether r cannot be data, were it at the top. The fullest
// row above it has so many filled cells.
func (s *survey) isHeading(r *row, fullest int) bool {
	crowns := r.crowns(s.typical)
	switch {
	case isRule(r):
		return true
	case r.resemblesData:
		return false
	case r.isQuotedAbove(s.typical), 2*fullest <= r.filled() && s.isYearsHeader(r):
		return true
	case fullest >= r.filled() && crowns && r.count[number]+r.count[missing] == 0 && !r.hasDigits(): // units, as in "-, kg, -"
		return true
	case r.count[word] <= r.count[nearNumber]:
		return false
	case r.count[number] > 0:
		isTitle := r.kind(0) == word && s.typical.kind(0) == number && len(r.kinds) != len(s.typical.kinds)
		return isTitle || crowns && areYears(r.numbers())
	case fullest > 0 && r.kind(0) == word && r.count[word] == 1 && r.count[missing] > 0:
		return false // a name and NA, whatever the later names look like
	}
	// A name and no values make a row of data if it says NA, or follows the header.
	return crowns || r.filled() == r.count[word] && r.filled() >= fullest
}

// isYearsHeader reports whether r is names and then more years than chance would put in a row of data.
func (s *survey) isYearsHeader(r *row) bool {
	const enoughYears = 4
	return r.kind(0) == word && r.count[number] >= enoughYears && s.hasYearsAsNames(r)
}

// hasYearsAsNames reports whether the numbers of r are years, and most of those in the data are not.
func (s *survey) hasYearsAsNames(r *row) bool {
	others := slices.DeleteFunc(s.typical.numbers(), func(c cell) bool { return areYears([]cell{c}) })
	return areYears(r.numbers()) && 2*len(others) > s.typical.count[number]
}

// isRule reports whether r is the line of dashes under a header.
func isRule(r *row) bool {
	for _, c := range r.cells {
		if len(c.text) > 0 && (len(c.text) < 3 || len(bytes.Trim(c.text, "-=:+")) > 0) {
			return false
		}
	}
	return true
}

// hasEmptyCorner reports whether r is an empty cell and then numbers, which is
// how pandas writes numeric column names.
func hasEmptyCorner(r *row) bool {
	return r.kind(0) == empty && r.count[number] == len(r.kinds)-1
}

func isNumberedHeader(r *row, below []*row) bool {
	if !hasEmptyCorner(r) || len(below) == 0 {
		return false
	}
	count := countKinds(below, 0)
	return count[word] == len(below) || count[empty] == 0 && countsFrom(0, r.cells[1:])
}

// chooseHeader picks the fullest heading of the last paragraph before the data.
func (s *survey) chooseHeader(all []*row) error {
	if len(s.above) == 0 || len(s.data) == 0 {
		return nil
	}
	last, width := s.above[len(s.above)-1], len(s.data[0].kinds)
	end := slices.Index(all, last) + 1
	adjoins := all[end] == s.data[0]
	for i := end - 1; i >= 0 && all[i].filled() > 0; i-- {
		r := all[i]
		isTitle := r.filled() == 1 && r.kind(0) != empty && (width > 2 || width == 2 && !adjoins)
		isTitle = isTitle || len(r.kinds) != width && r.count[number] > 0 && !r.isQuotedAbove(s.typical)
		fits := r.width() <= width && len(r.kinds) >= width-1 && !isTitle && !isRule(r)
		if fits && (s.header == nil || r.filled() >= s.header.filled()) {
			s.header = r
		}
	}
	// Between spaces, a title cannot be told from names of several words, and neither matters.
	if s.header == nil && adjoins && last.filled() > 1 && s.delimiter != ' ' && !isRule(last) {
		return s.headerMismatch(last)
	}
	return nil
}

func (s *survey) headerMismatch(header *row) error {
	first := s.data[0]
	cure := ""
	if len(header.kinds) == len(first.kinds)-1 {
		cure = "; if the first column holds row names, use " + s.Hint("rowNames", true)
	}
	if s.delimiter == ',' && len(header.kinds) < len(first.kinds) && s.isOneNumberALine() {
		cure += "; if the commas are decimal marks, use " + s.Hint("decimal", "comma")
	}
	if header.mayBeTitle(first) {
		cure += "; if it is a title, use " + s.Hint("skip", header.lastLine)
	}
	return table.Errorf(table.ErrAmbiguous, "line %d: the header %s has %s against %d on line %d%s",
		header.line, quote(header.cells), plural(len(header.kinds), "cell"), len(first.kinds), first.line, cure)
}

// noteHeadings says what became of each row above the data, of which columns
// are read.
func (s *survey) noteHeadings(columns int) error {
	if s.Header != nil {
		return nil
	}
	var titles, subheadings tally
	for _, r := range s.above {
		switch {
		case s.header == nil || r.line < s.header.line:
			titles.add(&r.record)
		case r == s.header, isRule(r):
		case columns == 1:
			return table.Errorf(table.ErrAmbiguous, "line %d: %s is not a number; if it marks a missing value, use %s; "+
				"if the line is no data, %s leaves it out as more of the header, and %s makes it the header",
				r.line, quote(r.cells), s.missingHint(r), s.Hint("header", len(s.above)), s.Hint("skip", s.header.lastLine))
		default:
			subheadings.add(&r.record)
		}
	}
	if titles.count > 0 {
		s.notes.Notef("took %s for a title: %s", titles.lines(), titles.text)
	}
	if s.header != nil {
		s.notes.Notef("took line %d for the header: %s", s.header.line, quote(s.header.cells))
	}
	if subheadings.count > 0 {
		s.notes.Notef("took %s for units or more of the header: %s; if such words mark missing values, use %s",
			subheadings.lines(), subheadings.text, s.Hint("missing", table.Placeholder("TEXT")))
	}
	return nil
}

// missingHint spells the option that makes NaN of the first word that r has in place of a number.
func (s *survey) missingHint(r *row) string {
	for j, c := range r.cells {
		if r.kinds[j] > number && (s.typical.kind(j) < nearNumber || s.isAmountAt(s.typical, j)) {
			return s.Hint("missing", spellCell(c.text))
		}
	}
	return s.Hint("missing", table.Placeholder("TEXT"))
}

// checkFirstRow looks for signs that the first row of data is a header of numbers.
func (s *survey) checkFirstRow(hasNames bool) error {
	if s.Header != nil || s.header != nil || len(s.data) < 2 {
		return nil
	}
	first, numbers, next := s.data[0], s.data[0].numbers(), s.data[1].numbers()
	below := column(s.data[1:], 0)
	years := areYears(numbers) && !areYears(next)
	switch {
	case years && hasNames && len(numbers) > 1, hasEmptyCorner(first) && len(below) > 1 && isIndex(below):
		return table.Errorf(table.ErrAmbiguous, "line %d: %s may be a row of numbers or a header: %s keeps it as a row, and %s takes it out of the matrix, as names",
			first.line, quote(first.cells), s.headerHint(first, 0), s.headerHint(first, 1))
	case years, hasEmptyCorner(first),
		len(numbers) > 1 && countsFrom(0, numbers) && len(next) > 0 && bytes.IndexByte(next[0].text, '.') >= 0:
		s.notes.Notef("read line %d as numbers: %s; if it is a header, use %s", first.line, quote(first.cells), s.headerHint(first, 1))
	}
	return nil
}

// headerHint spells the options that start the table at r, with so many rows of headings.
func (s *survey) headerHint(r *row, headings int) string {
	if len(s.above) > 0 {
		return s.Hint("skip", r.line-1) + " with " + s.Hint("header", headings)
	}
	return s.Hint("header", headings)
}
