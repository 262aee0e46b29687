package delimited

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

type cell struct {
	text   []byte // without its quotes and outer blanks
	quoted bool
}

// A record is one row of cells, or a comment.
type record struct {
	line, lastLine int // they differ where a quoted cell holds a line end
	cells          []cell
	comment        []byte
}

func (r *record) isEmpty() bool {
	for _, c := range r.cells {
		if len(c.text) > 0 {
			return false
		}
	}
	return true
}

// A scanner splits lines into records. A delimiter of ' ' stands for any run of
// spaces and tabs. It is more lenient than encoding/csv, and makes no strings.
type scanner struct {
	*settings
	next      source
	delimiter byte
	// enough, if not 0, is the count of cells at which a line without quotes is cut short.
	enough   int
	record   record
	unquoted []byte // holds the cells of a record that has quotes
}

// longLine is the length past which a line's cells take much memory.
const longLine = 1 << 16

// scan returns the next record, which is valid until the next call, or io.EOF.
func (s *scanner) scan() (*record, error) {
	line, err := s.next()
	if err != nil {
		return nil, err
	}
	s.record = record{line: line.Number, lastLine: line.Number, cells: s.record.cells[:0]}
	switch trimmed := trim(line.Text); {
	case s.isComment(line.Text):
		s.record.comment = trimmed
	case len(line.Text) > longLine && int64(bytes.Count(line.Text, []byte{s.delimiter})) > s.Limit()/2:
		err = s.TooLarge(fmt.Sprintf("line %d", line.Number))
	case bytes.IndexByte(line.Text, '"') >= 0:
		err = s.splitQuoted(line.Text)
	default:
		s.split(line.Text)
	}
	return &s.record, err
}

func (s *scanner) isComment(line []byte) bool {
	line = bytes.TrimLeft(line, " ")
	for _, mark := range s.comments {
		if len(line) < len(mark) || line[0] != mark[0] || string(line[:len(mark)]) != mark {
			continue
		}
		// Unless the user named the mark, "#" alone may be a column's name, and #N/A is a value.
		first, _, more := s.cut(line)
		isCell := isSpreadsheetError(first) || len(first) == 1 && more && s.delimiter != ' '
		return s.Comment != "" || !isCell
	}
	return false
}

// cut splits off an unquoted cell.
func (s *scanner) cut(line []byte) (first, rest []byte, more bool) {
	if s.delimiter != ' ' {
		if i := bytes.IndexByte(line, s.delimiter); i >= 0 {
			return line[:i], line[i+1:], true
		}
		return line, nil, false
	}
	for i, c := range line {
		if c == ' ' || c == '\t' {
			rest = s.skipBlanks(line[i:])
			return line[:i], rest, !isBlank(rest[:min(len(rest), 1)])
		}
	}
	return line, nil, false
}

func (s *scanner) skipBlanks(line []byte) []byte {
	for len(line) > 0 && (line[0] == ' ' || line[0] == '\t' && s.delimiter != '\t') {
		line = line[1:]
	}
	return line
}

func (s *scanner) split(line []byte) {
	line = s.skipBlanks(line)
	if len(line) > longLine && s.enough == 0 {
		s.reserveCells(line)
	}
	for more := true; more && (s.enough == 0 || len(s.record.cells) < s.enough); {
		var first []byte
		first, line, more = s.cut(line)
		s.record.cells = append(s.record.cells, cell{text: trim(first)})
	}
}

// reserveCells makes room for all the cells of a line, since growing by steps
// would leave several times as much behind.
func (s *scanner) reserveCells(line []byte) {
	count := 0
	for more := true; more; count++ {
		_, line, more = s.cut(line)
	}
	s.record.cells = slices.Grow(s.record.cells, count)
}

func (s *scanner) splitQuoted(line []byte) error {
	s.unquoted = s.unquoted[:0]
	for more := true; more; {
		start := len(s.unquoted)
		var quoted bool
		if line, quoted = bytes.CutPrefix(s.skipBlanks(line), []byte(`"`)); quoted {
			var err error
			if line, err = s.readQuoted(line); err != nil {
				return err
			}
		}
		var tail []byte
		tail, line, more = s.cut(line)
		if quoted && !isBlank(tail) {
			s.unquoted = append(s.unquoted, '"') // so that "1"2 is no number
		}
		s.unquoted = append(s.unquoted, tail...)
		s.record.cells = append(s.record.cells, cell{trim(s.unquoted[start:]), quoted})
	}
	return nil
}

// readQuoted copies a cell up to its closing quote, which may be on a later
// line, and returns what follows that.
func (s *scanner) readQuoted(line []byte) ([]byte, error) {
	for {
		inside, rest, closed := bytes.Cut(line, []byte(`"`))
		s.unquoted = append(s.unquoted, inside...)
		if closed && !bytes.HasPrefix(rest, []byte(`"`)) {
			return rest, nil
		}
		if closed {
			s.unquoted, line = append(s.unquoted, '"'), rest[1:]
			continue
		}
		next, err := s.next()
		switch {
		case errors.Is(err, io.EOF):
			return nil, table.Errorf(table.ErrFormat, "line %d, column %d: the quote that opens this cell is never closed",
				s.record.line, len(s.record.cells)+1)
		case err != nil:
			return nil, err
		case int64(len(s.unquoted)) > max(s.Limit(), 1<<16):
			return nil, s.TooLarge(fmt.Sprintf("the quoted cell on line %d", s.record.line))
		}
		s.unquoted, line, s.record.lastLine = append(s.unquoted, '\n'), next.Text, next.Number
	}
}

// quote returns cells for a message.
func quote(cells []cell) string {
	var joined []byte
	for i, c := range cells[:min(len(cells), 64)] {
		if i > 0 {
			joined = append(joined, ", "...)
		}
		joined = append(joined, c.text...)
	}
	return text.Quote(bytes.TrimRight(joined, ", "))
}
