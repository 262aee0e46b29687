package delimited

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// emptyFormat is the whole file of a matrix with no elements, whose shape no
// rows could show.
const emptyFormat = "# empty matrix, %d x %d\n"

// emptyShape returns the shape that the sample declares, if it is such a file.
func emptyShape(sample []text.Line) (rows, cols uint64, ok bool) {
	if len(sample) != 1 || len(sample[0].Text) > 64 {
		return 0, 0, false
	}
	_, err := fmt.Sscanf(string(sample[0].Text)+"\n", emptyFormat, &rows, &cols)
	return rows, cols, err == nil && min(rows, cols) == 0
}

// Write writes t with its labels, so that Read finds them again unaided.
func Write(w io.Writer, t *table.Table, delimiter byte) error {
	if len(t.Data) == 0 {
		_, err := fmt.Fprintf(w, emptyFormat, t.Rows, t.Cols)
		return err
	}
	// A bufio.Writer keeps its first error, so only one write in a row is checked.
	out := bufio.NewWriterSize(w, 64<<10)
	if header := headerCells(t, delimiter); header != nil {
		_, _ = out.WriteString(strings.Join(header, string(delimiter)) + "\n")
	}
	for i := range t.Rows {
		if t.RowNames != nil {
			_, _ = out.WriteString(label(nameOr(i, t.RowNames[i]), delimiter, false) + string(delimiter))
		}
		for j := range t.Cols {
			if j > 0 {
				_ = out.WriteByte(delimiter)
			}
			_, _ = out.Write(appendValue(out.AvailableBuffer(), t.At(i*t.Cols+j), t.Type.IsComplex()))
		}
		if err := out.WriteByte('\n'); err != nil {
			return err
		}
	}
	return out.Flush()
}

// appendValue writes a complex number as numpy.savetxt does.
func appendValue(dst []byte, z complex128, isComplex bool) []byte {
	if !isComplex {
		return text.AppendNumber(dst, real(z))
	}
	dst = text.AppendNumber(append(dst, '('), real(z))
	if !math.Signbit(imag(z)) || math.IsNaN(imag(z)) {
		dst = append(dst, '+')
	}
	return append(text.AppendNumber(dst, imag(z)), "j)"...)
}

// headerCells returns the first line's cells, or nil if there need be none.
// Row names that could pass for values are marked by an empty corner, as pandas
// marks them; such column names by quoting them all.
func headerCells(t *table.Table, delimiter byte) []string {
	reader := cellReader{delimiter: delimiter, scientific: true}
	isNoWord := func(name string) bool { return reader.kindOfLabel(name) != word }
	needsEmptyCorner := slices.ContainsFunc(t.RowNames, isNoWord)
	hasCorner := t.RowNames != nil && !needsEmptyCorner && reader.kindOfLabel(t.Corner) != empty
	if t.Header == nil && !needsEmptyCorner && !hasCorner && !startsLikeHeader(t) {
		return nil
	}
	names := make([]string, t.Cols)
	copy(names, t.Header)
	for j, name := range names {
		names[j] = nameOr(j, name)
	}
	if hasCorner {
		names = slices.Insert(names, 0, t.Corner)
	}
	for j, name := range names {
		if strings.Contains(name, ",") && reader.kindOfLabel(name) == number { // quotes alone do not mark 0,5 as a name
			names[j] = "'" + name
		}
	}
	quoteAll := slices.ContainsFunc(names, func(name string) bool { return isNoWord(name) || isPunctuation(trim([]byte(name))) })
	if t.RowNames != nil && !hasCorner {
		names = slices.Insert(names, 0, "")
	}
	for j, name := range names {
		names[j] = label(name, delimiter, quoteAll)
	}
	return names
}

// startsLikeHeader reports whether the first row is a name and years.
func startsLikeHeader(t *table.Table) bool {
	if t.RowNames == nil || t.Cols < 2 || t.Cols > lastYear-firstYear+1 {
		return false
	}
	cells := make([]cell, t.Cols)
	for j := range cells {
		cells[j].text = appendValue(nil, t.At(j), t.Type.IsComplex())
	}
	return areYears(cells)
}

// nameOr returns index in place of an empty name, which would pass for the
// corner or for padding.
func nameOr(index int, name string) string {
	if new(cellReader).kindOfLabel(name) == empty {
		return strconv.Itoa(index)
	}
	return name
}

func (r *cellReader) kindOfLabel(name string) kind {
	return r.kind(cell{text: trim([]byte(defuse(name))), quoted: true})
}

// label returns a name as a cell.
func label(name string, delimiter byte, forceQuotes bool) string {
	name = defuse(name)
	if forceQuotes || strings.ContainsAny(name, "\"\n#%`/"+delimiters) || name == "" && delimiter == ' ' {
		return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return name
}

// defuse puts an apostrophe before each character that could start a formula
// in a spreadsheet: at the start of a name, and wherever a spreadsheet that
// expects another delimiter would start a cell. Control characters become spaces.
func defuse(name string) string {
	if _, _, isNumber := (text.Parser{}).Parse([]byte(name), '.'); isNumber {
		return name
	}
	var safe strings.Builder
	atStart := true
	for _, r := range name {
		if unicode.IsControl(r) && r != '\n' {
			r = ' '
		}
		if atStart && strings.ContainsRune("=+-@＝＋－＠", r) {
			safe.WriteByte('\'')
		}
		safe.WriteRune(r)
		atStart = strings.ContainsRune(",;|\n", r) || atStart && (r == '"' || unicode.IsSpace(r) || unicode.Is(unicode.Cf, r))
	}
	return safe.String()
}
