package delimited

import (
	"fmt"
	"math"
	"slices"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// stringHeader is the size of a string, without its bytes.
const stringHeader = 16

// body gathers the rows of a file.
type body struct {
	layout
	survey  *survey
	records *scanner
	style   numberStyle
	table   *table.Table
	values  table.Builder

	held      []content      // for each of columns
	units     map[int]string // for those of them that have one
	texts     []*categories
	tooVaried []int // the text columns that had too many categories to encode
	textBytes int64 // in the row names and the text columns
	lastLine  int

	comments, emptyRows, longNames, bracketed tally
	blanks                                    tally // in one column, those since the last value
}

// reserve sizes the matrix by the sample's bytes to a row, but only to a small
// multiple of the file, since the sample can mislead.
func (b *body) reserve(size int64, sample []text.Line) {
	sampled := 1
	for _, line := range sample {
		sampled += len(line.Text) + 1
	}
	rows := float64(len(b.survey.data)) * float64(size) / float64(sampled)
	most := min(2*size, b.survey.Limit()) / int64(b.values.Type.Size())
	b.values.Reserve(int(max(0, min(1.03*rows*float64(len(b.columns)), float64(most)))))
}

func (b *body) add(r *record) error {
	switch {
	case r.comment != nil && r.line == b.headerLine:
		return nil
	case r.comment != nil:
		b.comments.add(r)
		return b.checkComment(r)
	case r.line <= b.headingEnd:
		return nil
	case r.isEmpty() && !b.keepsEmpty(r):
		return nil
	case len(r.cells) != b.width:
		return b.ragged(r)
	}
	if err := b.addBlanks(); err != nil {
		return err
	}
	return b.addRow(r)
}

// keepsEmpty reports whether a record with nothing in it is a row of NaN, and
// otherwise keeps count of it.
func (b *body) keepsEmpty(r *record) bool {
	switch isBlank := len(r.cells) == 1 && !r.cells[0].quoted; {
	case isBlank:
		// A spreadsheet saves an empty cell of a single column as a blank line.
		if b.width == 1 && (b.table.Rows > 0 || b.header != nil) {
			b.blanks.add(r)
		}
		return false
	case len(r.cells) == b.width && (b.survey.KeepEmpty || b.width == 1):
		return true
	}
	b.emptyRows.add(r)
	return false
}

// addBlanks deals with the blank lines that turn out to lie between values.
func (b *body) addBlanks() error {
	for ; b.blanks.count > 0; b.blanks.count-- {
		blank := &record{line: b.blanks.first, cells: []cell{{}}}
		if !b.survey.KeepEmpty {
			b.emptyRows.add(blank)
		} else if err := b.addRow(blank); err != nil {
			return err
		}
	}
	return nil
}

func (b *body) addRow(r *record) error {
	o, parser := b.survey.Options, b.style.reader.parser
	rowBytes := int64(len(b.columns) * b.values.Type.Size())
	if b.names != noColumn {
		name := r.cells[b.names].text
		b.table.RowNames = append(b.table.RowNames, text.String(name))
		b.textBytes += int64(len(name) + stringHeader)
	}
	if err := b.addText(r); err != nil {
		return err
	}
	if max(b.values.Bytes()+rowBytes, b.textBytes) > o.Limit() || b.table.Rows == driver.MaxElements {
		return o.TooLarge(fmt.Sprintf("line %d: a matrix of %d×%d", r.line, b.table.Rows+1, len(b.columns)))
	}
	if r.lastLine > r.line {
		b.longNames.add(r)
	}
	for i, j := range b.columns {
		c := r.cells[j]
		// Until the mark is known, this quick way reads only what needs none.
		x, fit, ok := parser.Parse(c.text, max(b.style.mark, '\n'))
		v := value{z: complex(x, 0), fit: fit}
		if !ok || b.style.reader.isDeclaredMissing(c) {
			var err error
			if v, err = b.readUnusual(r, i); err != nil {
				return err
			}
		} else if b.held[i] != plainNumbers {
			if err := b.takePlain(r, i); err != nil {
				return err
			}
		}
		if v.fit == table.Exact {
			if v.fit = b.values.Append(v.z); o.AcceptsDecimal(v.fit, b.values.Type) {
				continue
			}
		}
		return o.Misfit(position{r.line, j + 1}.String(), text.Quote(c.text), b.values.Type, v.fit)
	}
	b.table.Rows++
	b.lastLine = r.line
	return b.values.Err()
}

// readUnusual reads the cell for column i of the matrix, which is not a plain number.
func (b *body) readUnusual(r *record, i int) (value, error) {
	j := b.columns[i]
	o, at := b.survey.Options, position{r.line, j + 1}
	v, ok, err := b.style.read(r.cells[j], at)
	switch {
	case err != nil:
		return v, err
	case !ok:
		return b.readAmount(r, i)
	case !math.IsNaN(real(v.z)):
		if err := b.takePlain(r, i); err != nil {
			return v, err
		}
	case len(r.cells[j].text) > 0:
		b.held[i] = max(b.held[i], onlyMissing)
	}
	if v.complex && o.Type == nil && !b.values.Type.IsComplex() {
		if 2*b.values.Bytes() > o.Limit() {
			return v, o.TooLarge(at.String() + ": the matrix, now complex,")
		}
		b.values.Widen(driver.Complex128)
		b.table.Notef("read the matrix as complex, because of %s on line %d", text.Quote(r.cells[j].text), r.line)
	}
	return v, nil
}

func (b *body) finish() (*table.Table, error) {
	t, s := b.table, b.survey
	rows := t.Rows
	var err error
	if t.Array, err = b.values.Column(); err != nil {
		return nil, err
	}
	t.Rows, t.Cols = rows, len(b.columns)
	b.noteUnits(t)
	b.noteText(t)
	if rows > 0 && !s.KeepEmpty && s.columns.items == nil {
		b.dropPadding()
	}
	if b.header != nil {
		for _, j := range b.columns {
			t.Header = append(t.Header, b.name(j))
		}
		if b.names != noColumn {
			t.Corner = b.name(b.names)
		}
	}
	if err := b.encode(t); err != nil {
		return nil, err
	}
	if t.Cols == 0 {
		return nil, table.Errorf(table.ErrFormat, "no column holds numbers, or from 1 to %d categories", mostCategories)
	}
	if s.ListColumns {
		t.Columns = b.listColumns()
	}
	if b.comments.count > 0 {
		t.Notef("took %s for a comment: %s", b.comments.lines(), b.comments.text)
	}
	if b.emptyRows.count > 0 {
		t.Notef("left out %s, which had only empty cells; %s reads such rows as NaN", b.emptyRows.lines(), s.Hint("keepEmpty", true))
	}
	if b.longNames.count > 0 {
		t.Notef("a quoted cell runs on from %s, so that several lines make one row", b.longNames.lines())
	}
	if n := len(t.RowNames); n > 1 && isTotal([]byte(t.RowNames[n-1])) {
		t.Notef("read the row %s on line %d as data; %s leaves it out", text.Quote([]byte(t.RowNames[n-1])), b.lastLine, s.Hint("skipFooter", s.SkipFooter+1))
	}
	return t, nil
}

// dropPadding removes the outer columns that have neither a name nor a value,
// as a delimiter at the end of each line makes.
func (b *body) dropPadding() {
	used := make([]bool, len(b.columns))
	for i, j := range b.columns {
		used[i] = b.held[i] != nothing || b.header != nil && len(b.header[j].text) > 0
	}
	t, first, end := b.table, slices.Index(used, true), len(used)
	for first >= 0 && !used[end-1] {
		end--
	}
	if first < 0 || end-first == t.Cols {
		return
	}
	t.Notef("left out %s with no name and no value at the edge; %s reads such columns as NaN",
		plural(t.Cols-(end-first), "column"), b.survey.Hint("keepEmpty", true))
	size, kept := t.Type.Size(), t.Data[:0]
	for row := range slices.Chunk(t.Data, t.Cols*size) {
		kept = append(kept, row[first*size:end*size]...)
	}
	t.Data, t.Cols, b.columns = kept, end-first, b.columns[first:end]
}
