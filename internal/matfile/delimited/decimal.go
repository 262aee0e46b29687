package delimited

import (
	"bytes"
	"fmt"
	"math"

	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

var markNames = map[byte]string{'.': "point", ',': "comma"}

// A position is that of a cell in the file, from 1.
type position struct{ line, column int }

func (p position) String() string { return fmt.Sprintf("line %d, column %d", p.line, p.column) }

// numberStyle reads the cells of a file, all with one decimal mark.
type numberStyle struct {
	*settings
	reader *cellReader
	notes  *table.Table

	mark       byte     // 0 until a cell shows it
	shownAt    position // by which cell
	guessed    bool     // that cell, like 1.234, reads with either mark
	sawGrouped bool
	sawFortran bool
}

// learn takes the mark from the first cell of the sample that reads with only one.
func (n *numberStyle) learn(rows []*row, columns []int) {
	for _, r := range rows {
		for _, j := range columns {
			if n.mark != 0 {
				return
			}
			if r.kind(j) == number {
				n.settle(r.cells[j], position{r.line, j + 1})
			}
		}
	}
}

func (n *numberStyle) settle(c cell, at position) {
	point, comma := n.reader.reads(c, '.'), n.reader.reads(c, ',')
	if point == comma {
		return
	}
	if n.mark, n.shownAt = '.', at; comma {
		n.mark = ','
		n.notes.Notef("took commas for decimal marks, as in %s on line %d", text.Quote(c.text), at.line)
	}
}

// guess chooses the mark for a cell such as 1.234 or 1,234, when none before it
// has shown one.
func (n *numberStyle) guess(c cell, at position) error {
	mark, other := byte('.'), byte(',')
	if bytes.IndexByte(toASCII(c.text), ',') >= 0 {
		mark, other = other, mark
	}
	switch {
	case n.reader.delimiter == ';': // the delimiter of the countries that write 1.234,5
		n.notes.Notef("took the %s in %s on line %d for a decimal mark; if it separates thousands, use %s",
			markNames[mark], text.Quote(c.text), at.line, n.Hint("decimal", markNames[other]))
	case mark == ',':
		return n.ambiguous(c, at)
	}
	n.mark, n.shownAt, n.guessed = mark, at, true
	return nil
}

func (n *numberStyle) ambiguous(c cell, at position) error {
	return table.Errorf(table.ErrAmbiguous, "%v: %s may have a decimal mark or a thousands separator. Say which the decimal mark is, with %s or %s",
		at, text.Quote(c.text), n.Hint("decimal", "point"), n.Hint("decimal", "comma"))
}

// read returns the value of a cell; ok is false if it is text.
func (n *numberStyle) read(c cell, at position) (v value, ok bool, err error) {
	plain := toASCII(c.text)
	if len(plain) == 0 || n.reader.isMissing(c) {
		return value{z: complex(math.NaN(), 0)}, true, nil
	}
	if n.mark == 0 && bytes.ContainsAny(plain, ".,") {
		if n.settle(c, at); n.mark == 0 && n.reader.reads(c, '.') {
			if err := n.guess(c, at); err != nil {
				return v, false, err
			}
		}
	}
	mark, other := byte('.'), byte(',')
	if n.mark == ',' {
		mark, other = other, mark
	}
	switch v, ok = n.reader.read(c, mark); {
	case !ok && n.reader.reads(c, other):
		return v, false, n.conflict(c, at, other)
	case ok && v.fortran && !n.sawFortran:
		n.sawFortran = true
		n.notes.Notef("read %s on line %d as %s, with Fortran's exponent", text.Quote(c.text), at.line, text.AppendNumber(nil, real(v.z)))
	case !ok || !v.grouped:
	case n.guessed && n.reader.reads(c, other) && bytes.IndexByte(plain, other) >= 0:
		return v, false, n.ambiguous(c, at)
	case !n.sawGrouped:
		n.sawGrouped = true
		n.notes.Notef("read %s on line %d as %s, with thousands separators", text.Quote(c.text), at.line, text.AppendNumber(nil, real(v.z)))
	}
	return v, ok, nil
}

func (n *numberStyle) conflict(c cell, at position, found byte) error {
	if n.Decimal != "" {
		return table.Errorf(table.ErrFormat, "%v: %s is not a number under %s", at, text.Quote(c.text), n.Hint("decimal", n.Decimal))
	}
	return table.Errorf(table.ErrAmbiguous, "%v: %s calls for a decimal %s, but %v was read with a decimal %s. "+
		"If that was a thousands separator, use %s",
		at, text.Quote(c.text), markNames[found], n.shownAt, markNames[n.mark], n.Hint("decimal", markNames[found]))
}
