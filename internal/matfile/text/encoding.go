// Package text has the parts that the text formats share: encodings, lines and
// numbers.
package text

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/tilemat/tilemat/internal/matfile/table"
)

// Decode returns r without its byte-order mark, and as UTF-8 if it is UTF-16.
// Any other encoding passes as it is: numbers are ASCII in all of them.
func Decode(r *bufio.Reader) (*bufio.Reader, error) {
	head, err := r.Peek(256)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00")) || bytes.HasPrefix(head, []byte("\x00\x00\xfe\xff")) {
		return nil, table.Errorf(table.ErrFormat, "the text is in UTF-32: save it as UTF-8 or UTF-16")
	}
	if utf16 := recogniseUTF16(head); utf16 != nil {
		r = bufio.NewReader(utf16.NewDecoder().Reader(&evenLengthReader{src: r}))
	}
	const mark = "\ufeff"
	for {
		head, err := r.Peek(len(mark))
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if string(head) != mark {
			return r, nil
		}
		_, _ = r.Discard(len(mark)) // cannot fail after Peek
	}
}

// recogniseUTF16 recognises UTF-16 by its mark, or by the zero half of each ASCII
// character. It returns nil for anything else.
func recogniseUTF16(head []byte) encoding.Encoding {
	var zeros [2]int
	for i, c := range head {
		if c == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe")), zeros[0] == 0 && zeros[1] > len(head)/4:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(head, []byte("\xfe\xff")), zeros[1] == 0 && zeros[0] > len(head)/4:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// evenLengthReader fails if src ends after an odd count of bytes. The UTF-16
// decoder would put U+FFFD for the last byte, and hide that the file is damaged.
type evenLengthReader struct {
	src   io.Reader
	count int64
}

func (r *evenLengthReader) Read(p []byte) (int, error) {
	n, err := r.src.Read(p)
	r.count += int64(n)
	if errors.Is(err, io.EOF) && r.count%2 != 0 {
		err = table.Errorf(table.ErrFormat, "the UTF-16 text ends in the middle of a character: the file was cut short")
	}
	return n, err
}

// String returns a piece of a line, taking it for Windows-1252 unless it is
// valid UTF-8.
func String(b []byte) string {
	if utf8.Valid(b) {
		return string(b)
	}
	decoded, _ := charmap.Windows1252.NewDecoder().Bytes(b) // cannot fail: an unassigned byte gives U+FFFD
	return string(decoded)
}

// Quote returns a piece of a file for a message: short, and with no character
// that a terminal would act on.
func Quote(b []byte) string {
	const most = 60
	s, count := String(b), 0
	for i := range s {
		if count++; count > most {
			return strconv.Quote(s[:i] + "…")
		}
	}
	return strconv.Quote(s)
}

// List joins count items for a message, or the first few of many.
func List(count int, item func(int) string) string {
	const most = 20
	items := make([]string, min(count, most))
	for i := range items {
		items[i] = item(i)
	}
	if count > most {
		items = append(items, fmt.Sprintf("and %d more", count-most))
	}
	return strings.Join(items, ", ")
}
