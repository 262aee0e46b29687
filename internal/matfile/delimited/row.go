package delimited

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/tilemat/tilemat/internal/matfile/text"
)

// A row is a record of the sample, with its cells classified.
type row struct {
	record
	kinds []kind
	count [kinds]int

	hasAmount      bool // such as 50% or $3, whose kind is not number since 50% may also be a name
	hasPlaceholder bool
	resemblesData  bool // see markLookalikes
}

// classify returns the rows of the sample, without its comments.
func classify(s *settings, sample []text.Line, reader *cellReader) []*row {
	records := scanner{settings: s, next: replay(sample, endOfFile), delimiter: reader.delimiter}
	var rows []*row
	for {
		record, err := records.scan()
		if err != nil { // if it is more than the end, the reading proper will report it
			return rows
		}
		if record.comment != nil {
			continue
		}
		r := &row{record: *record, kinds: make([]kind, len(record.cells))}
		records.record.cells, records.unquoted = nil, nil // the row keeps the scanner's storage
		for i, c := range r.cells {
			r.kinds[i] = reader.kind(c)
			if r.count[r.kinds[i]]++; r.kinds[i] > number {
				r.hasAmount = r.hasAmount || reader.isAmount(c)
				r.hasPlaceholder = r.hasPlaceholder || isPlaceholder(c.text)
			}
		}
		rows = append(rows, r)
	}
}

func (r *row) filled() int { return len(r.kinds) - r.count[empty] }

// kind returns the kind of a cell, which is empty beyond the row's end.
func (r *row) kind(column int) kind {
	if column >= len(r.kinds) {
		return empty
	}
	return r.kinds[column]
}

// width returns the count of cells up to the last that is filled.
func (r *row) width() int {
	n := len(r.kinds)
	for n > 0 && r.kinds[n-1] == empty {
		n--
	}
	return n
}

// numbers returns the cells that are numbers.
func (r *row) numbers() []cell {
	cells := make([]cell, 0, r.count[number])
	for i, k := range r.kinds {
		if k == number {
			cells = append(cells, r.cells[i])
		}
	}
	return cells
}

func (r *row) hasValues() bool {
	return r.count[number]+r.count[missing] > 0 || r.hasAmount || r.resemblesData
}

// mayBeTitle reports whether r has words that the row of data lacks, and none of its values.
func (r *row) mayBeTitle(data *row) bool {
	for j, k := range r.kinds {
		if data.kind(j) == number && k != word && k != empty {
			return false
		}
	}
	return r.count[word] > data.count[word] && !r.hasAmount && !r.hasPlaceholder
}

func (r *row) hasDigits() bool {
	return slices.ContainsFunc(r.cells, func(c cell) bool { return bytes.ContainsAny(c.text, "0123456789") })
}

// crowns reports whether r has a word where the row of data has a value.
func (r *row) crowns(data *row) bool {
	for i, k := range r.kinds {
		// The first cell may be a row's name, such as 25%.
		isAmount := i > 0 && r.count[number]+r.count[missing] == 0 && data.hasAmount && data.kind(i) == nearNumber
		if k == word && (data.kind(i) == number || data.kind(i) == missing || isAmount) {
			return true
		}
	}
	return false
}

// isQuotedAbove reports whether every cell of r is quoted, though the numbers of
// the row of data are not and no comma forces it.
func (r *row) isQuotedAbove(data *row) bool {
	for i, c := range r.cells {
		isCorner := i == 0 && len(c.text) == 0
		if !isCorner && (!c.quoted || r.kinds[i] == number && bytes.IndexByte(c.text, ',') >= 0) {
			return false
		}
	}
	for i, k := range data.kinds {
		if (k == number || k == missing) && !data.cells[i].quoted {
			return true
		}
	}
	return false
}

// column returns the cells of one column.
func column(rows []*row, index int) (cells []cell) {
	for _, r := range rows {
		if index < len(r.cells) {
			cells = append(cells, r.cells[index])
		}
	}
	return cells
}

func countKinds(rows []*row, index int) (count [kinds]int) {
	for _, r := range rows {
		count[r.kind(index)]++
	}
	return count
}

// countsFrom reports whether the cells are first, first+1, and so on.
func countsFrom(first int, cells []cell) bool {
	for i, c := range cells {
		if string(c.text) != strconv.Itoa(first+i) {
			return false
		}
	}
	return len(cells) > 0
}

func isIndex(cells []cell) bool { return countsFrom(0, cells) || countsFrom(1, cells) }

const firstYear, lastYear = 1800, 2199

// areYears reports whether the cells are years in rising order.
func areYears(cells []cell) bool {
	last := firstYear - 1
	for _, c := range cells {
		year, err := strconv.Atoi(string(c.text))
		if err != nil || year <= last || year > lastYear {
			return false
		}
		last = year
	}
	return len(cells) > 0
}
