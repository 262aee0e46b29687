package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/tilemat/tilemat/internal/matfile/table"
)

// Line is a line without its end.
type Line struct {
	Number int // from 1
	Text   []byte
}

// Clone returns a line that outlives the next read.
func (l Line) Clone() Line { return Line{l.Number, bytes.Clone(l.Text)} }

// Lines splits a stream at LF, CRLF and CR, in any mixture.
type Lines struct {
	src     io.Reader
	options *table.Options
	buffer  []byte
	unread  []byte // the end of what buffer holds
	hasCR   bool   // whether unread may hold a CR
	afterCR bool   // whether the last line ended in one
	number  int
	err     error
}

const lineBuffer = 64 << 10

// NewLines returns the lines of r, each of which must be within o's size limit.
func NewLines(r io.Reader, o *table.Options) *Lines {
	return &Lines{src: r, options: o, buffer: make([]byte, lineBuffer)}
}

// Next returns the next line, which is valid until the next call, or io.EOF.
func (l *Lines) Next() (Line, error) {
	for searched := 0; ; {
		if l.afterCR && len(l.unread) > 0 {
			l.unread, l.afterCR = bytes.TrimPrefix(l.unread, []byte("\n")), false
		}
		if i := l.indexEnd(l.unread[searched:]); i >= 0 {
			end := searched + i
			l.afterCR = l.unread[end] == '\r'
			return l.take(end, end+1), nil
		}
		searched = len(l.unread)
		if errors.Is(l.err, io.EOF) && searched > 0 {
			return l.take(searched, searched), nil
		}
		if l.err != nil {
			return Line{}, l.err
		}
		l.fill()
	}
}

func (l *Lines) take(end, next int) Line {
	l.number++
	line := Line{l.number, l.unread[:end]}
	l.unread = l.unread[next:]
	return line
}

func (l *Lines) indexEnd(b []byte) int {
	if !l.hasCR {
		return bytes.IndexByte(b, '\n')
	}
	for i, c := range b {
		if c == '\n' || c == '\r' {
			return i
		}
	}
	return -1
}

// fill reads on, when what is unread holds no line end.
func (l *Lines) fill() {
	kept := len(l.unread)
	if kept >= lineBuffer && int64(kept) > l.options.Limit() {
		l.err = l.options.TooLarge(fmt.Sprintf("line %d", l.number+1))
		return
	}
	if cap(l.unread) == kept {
		if kept > len(l.buffer)/2 {
			l.buffer = make([]byte, 2*len(l.buffer))
		}
		l.unread = l.buffer[:copy(l.buffer, l.unread)]
	}
	var n int
	n, l.err = l.src.Read(l.unread[kept:cap(l.unread)])
	l.unread = l.unread[:kept+n]
	l.hasCR = bytes.IndexByte(l.unread[kept:], '\r') >= 0
}
