// Package text has the parts that the text formats share: encodings, lines and
// numbers.
package text

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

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
	if order := utf16Order(head); order != nil {
		r = bufio.NewReader(&utf16Reader{src: r, order: order})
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

// utf16Order recognises UTF-16 by its mark, or by the zero half of each ASCII
// character. It returns nil for anything else.
func utf16Order(head []byte) binary.ByteOrder {
	var zeros [2]int
	for i, c := range head {
		if c == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe")), zeros[0] == 0 && zeros[1] > len(head)/4:
		return binary.LittleEndian
	case bytes.HasPrefix(head, []byte("\xfe\xff")), zeros[1] == 0 && zeros[0] > len(head)/4:
		return binary.BigEndian
	}
	return nil
}

type utf16Reader struct {
	src     *bufio.Reader
	order   binary.ByteOrder
	decoded bytes.Buffer
}

func (r *utf16Reader) Read(p []byte) (int, error) {
	if r.decoded.Len() == 0 {
		if err := r.fill(); err != nil {
			return 0, err
		}
	}
	return r.decoded.Read(p)
}

func (r *utf16Reader) fill() error {
	const block = 2048
	raw, err := r.src.Peek(block + 2) // one unit more, to finish a surrogate pair
	switch {
	case len(raw) == 0, err != nil && !errors.Is(err, io.EOF):
		return err
	case len(raw) == 1:
		return table.Errorf(table.ErrFormat, "the UTF-16 text ends in the middle of a character: the file was cut short")
	}
	used := 0
	for ; used < block && used+2 <= len(raw); used += 2 {
		c := rune(r.order.Uint16(raw[used:]))
		if utf16.IsSurrogate(c) && used+4 <= len(raw) {
			if pair := utf16.DecodeRune(c, rune(r.order.Uint16(raw[used+2:]))); pair != utf8.RuneError {
				c, used = pair, used+2
			}
		}
		r.decoded.WriteRune(c)
	}
	_, err = r.src.Discard(used)
	return err
}

// windows1252 has the characters from 0x80 to 0x9f, where it is not Latin-1.
var windows1252 = []rune("€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ")

// String returns a piece of a line, taking it for Windows-1252 unless it is
// valid UTF-8.
func String(b []byte) string {
	if utf8.Valid(b) {
		return string(b)
	}
	var s strings.Builder
	for _, c := range b {
		if c >= 0x80 && c < 0xa0 {
			s.WriteRune(windows1252[c-0x80])
		} else {
			s.WriteRune(rune(c))
		}
	}
	return s.String()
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
