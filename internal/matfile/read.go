// Package matfile reads and writes matrix files on the host, with no element
// type in its signatures. Package matio, the command line and the JavaScript
// module are its faces. It is built into a wasm module of its own, and so must
// not import the core or a back end.
package matfile

import (
	"bufio"
	"bytes"
	"context"
	"io"

	"github.com/tilemat/tilemat/internal/matfile/delimited"
	"github.com/tilemat/tilemat/internal/matfile/mtx"
	"github.com/tilemat/tilemat/internal/matfile/npy"
	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// Read reads a matrix in any format, which it finds from the content. If the
// file's name promises a format, expected says which; otherwise it is empty.
func Read(ctx context.Context, r io.Reader, expected Format, o *table.Options) (*table.Table, error) {
	in, err := open(ctx, r)
	if err != nil {
		return nil, err
	}
	expected, _ = expected.Uncompressed()
	switch head := in.head; {
	case len(head) == 0:
		return nil, table.Errorf(table.ErrFormat, "the file is empty")
	case bytes.HasPrefix(head, []byte(npy.Magic)):
		return npy.Read(in.src, in.size, o)
	case in.isArchive():
		archive, err := in.archive(ctx, o)
		if err != nil {
			return nil, err
		}
		return npy.ReadArchive(archive, o)
	case expected == NPY || expected == NPZ:
		return nil, table.Errorf(table.ErrFormat, "not an .%s file: it starts with %s", expected, text.Quote(head[:min(len(head), 24)]))
	}
	return readText(in.src, in.size, expected, o)
}

// MemberNames returns the names of the arrays in an .npz file, and none for any other file.
func MemberNames(ctx context.Context, r io.Reader, o *table.Options) ([]string, error) {
	in, err := open(ctx, r)
	if err != nil || !in.isArchive() {
		return nil, err
	}
	archive, err := in.archive(ctx, o)
	if err != nil {
		return nil, err
	}
	return npy.MemberNames(archive)
}

// unreadable has the signatures of the other files that people try, and what to do with each.
var unreadable = map[string]string{
	"\xfd7zXZ\x00":     "compressed with xz: unpack it",
	"\x28\xb5\x2f\xfd": "compressed with zstd: unpack it",
	"7z\xbc\xaf":       "a 7-Zip archive: unpack it",
	"\xd0\xcf\x11\xe0": "an .xls workbook, or one with a password: save the sheet as CSV",
}

func readText(src *bufio.Reader, size int64, expected Format, o *table.Options) (*table.Table, error) {
	for signature, what := range unreadable {
		if head, _ := src.Peek(len(signature)); string(head) == signature {
			return nil, table.Errorf(table.ErrFormat, "the file is %s", what)
		}
	}
	src, err := text.Decode(src)
	if err != nil {
		return nil, err
	}
	head, err := peek(src)
	switch {
	case err != nil:
		return nil, err
	case isBinary(head):
		return nil, table.Errorf(table.ErrFormat, "the file is not text, .npy or .npz: it starts with %s", text.Quote(head[:min(len(head), 8)]))
	case expected == MTX || mtx.HasBanner(head):
		return mtx.Read(src, size, o)
	}
	return delimited.Read(src, size, o)
}

// isBinary allows for the stray control characters that exports leave in text.
func isBinary(head []byte) bool {
	controls := 0
	for _, c := range head {
		if c < '\t' || c > '\r' && c < 0x1a {
			controls++
		}
	}
	return controls > 2+len(head)/32
}
