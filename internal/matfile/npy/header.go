// Package npy reads and writes NumPy's .npy files and .npz archives.
package npy

import (
	"encoding/binary"
	"errors"
	"io"
	"strings"

	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// Magic starts every .npy file.
const Magic = "\x93NUMPY"

// maxHeader is far above the hundred bytes that the header of a matrix takes.
const maxHeader = 1 << 20

type header struct {
	shape
	dtype   dtype
	fortran bool
	length  int64 // of everything before the data
}

func readHeader(r io.Reader) (header, error) {
	var fixed [12]byte
	if err := readPart(r, fixed[:10]); err != nil {
		return header{}, err
	}
	if string(fixed[:len(Magic)]) != Magic {
		return header{}, table.Errorf(table.ErrFormat, "not an .npy file: it does not start with %q", Magic)
	}
	start := 10
	switch major := fixed[6]; major {
	case 1:
	case 2, 3:
		start = 12
		if err := readPart(r, fixed[10:]); err != nil {
			return header{}, err
		}
	default:
		return header{}, table.Errorf(table.ErrFormat, ".npy version %d.%d is unknown: versions 1 to 3 are read", major, fixed[7])
	}
	length := binary.LittleEndian.Uint32(fixed[8:])
	if length > maxHeader {
		return header{}, table.Errorf(table.ErrFormat, "the .npy header declares %d bytes, past the limit of %d", length, maxHeader)
	}
	dict := make([]byte, length)
	if err := readPart(r, dict); err != nil {
		return header{}, err
	}
	h, err := parseHeader(string(dict))
	h.length = int64(start + len(dict))
	return h, err
}

func readPart(r io.Reader, part []byte) error {
	_, err := io.ReadFull(r, part)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return table.Errorf(table.ErrFormat, "the file ends inside its .npy header")
	}
	return err
}

// parseHeader reads a Python literal such as
// {'descr': '<f8', 'fortran_order': False, 'shape': (2, 3), }.
func parseHeader(dict string) (h header, err error) {
	malformed := table.Errorf(table.ErrFormat, "the .npy header is malformed: %s", text.Quote([]byte(strings.TrimSpace(dict))))
	rest, ok := strings.CutPrefix(strings.ReplaceAll(strings.Join(strings.Fields(dict), ""), `"`, "'"), "{")
	seen := map[string]bool{}
	for ok && rest != "}" {
		var key, value string
		key, rest, _ = strings.Cut(rest, ":")
		if key == "'descr'" && strings.HasPrefix(rest, "[") {
			return h, table.Errorf(table.ErrFormat, "the array has a structured dtype, with named fields: save a plain numeric array")
		}
		value, rest = cutValue(rest)
		switch key {
		case "'descr'":
			h.dtype, err = parseDType(strings.Trim(value, "'"))
		case "'fortran_order'":
			h.fortran, ok = value == "True", value == "True" || value == "False"
		case "'shape'":
			h.shape, err = parseShape(value)
		default:
			ok = false
		}
		if err != nil {
			return h, err
		}
		ok, seen[key] = ok && !seen[key], true
	}
	if !ok || len(seen) != 3 {
		return h, malformed
	}
	return h, nil
}

// cutValue splits off a tuple or a plain value, and drops the comma after it.
func cutValue(s string) (value, rest string) {
	end := max(strings.IndexAny(s, ",}"), 0)
	if strings.HasPrefix(s, "(") {
		end = strings.IndexByte(s, ')') + 1
	}
	return s[:end], strings.TrimPrefix(s[end:], ",")
}
