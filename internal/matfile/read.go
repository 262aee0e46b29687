// Package matfile reads and writes matrix files on the host, with no element
// type in its signatures. Package matio, the command line and the JavaScript
// module are its faces. It is built into a wasm module of its own, and so must
// not import the core or a back end.
package matfile

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"context"
	"errors"
	"io"

	"github.com/tilemat/tilemat/internal/matfile/delimited"
	"github.com/tilemat/tilemat/internal/matfile/mtx"
	"github.com/tilemat/tilemat/internal/matfile/npy"
	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// headSize is how much of a file decides its format.
const headSize = 512

// Read reads a matrix in any format, which it finds from the content. If the
// file's name promises a format, expected says which; otherwise it is empty.
func Read(ctx context.Context, r io.Reader, expected Format, o *table.Options) (*table.Table, error) {
	size, random := measure(r)
	src := bufio.NewReader(cancellableReader{ctx, r})
	head, err := peek(src)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(head, []byte("\x1f\x8b")) {
		unzipped, err := gzip.NewReader(src)
		if err != nil {
			return nil, damagedGzip(err)
		}
		src, size, random = bufio.NewReader(cancellableReader{ctx, gzipReader{unzipped}}), -1, nil
		if head, err = peek(src); err != nil {
			return nil, err
		}
	}

	expected, _ = expected.Uncompressed()
	switch {
	case len(head) == 0:
		return nil, table.Errorf(table.ErrFormat, "the file is empty")
	case bytes.HasPrefix(head, []byte(npy.Magic)):
		return npy.Read(src, size, o)
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		return readArchive(ctx, src, random, size, o)
	case expected == NPY || expected == NPZ:
		return nil, table.Errorf(table.ErrFormat, "not an .%s file: it starts with %s", expected, text.Quote(head[:min(len(head), 24)]))
	}
	return readText(src, size, expected, o)
}

func readText(src *bufio.Reader, size int64, expected Format, o *table.Options) (*table.Table, error) {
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

// readArchive reads an .npz file, whose directory is at its end: a stream has
// to be held whole.
func readArchive(ctx context.Context, src io.Reader, random io.ReaderAt, size int64, o *table.Options) (*table.Table, error) {
	if random == nil {
		const directory = 1 << 16 // room for what is not data
		whole, err := table.ReadUpTo(src, o.Limit()+directory, 1<<20)
		if err != nil {
			return nil, err
		}
		if size = int64(len(whole)); size == o.Limit()+directory {
			return nil, o.TooLarge("the archive")
		}
		random = bytes.NewReader(whole)
	}
	return npy.ReadArchive(cancellableReaderAt{ctx, random}, size, o)
}

func peek(r *bufio.Reader) ([]byte, error) {
	head, err := r.Peek(headSize)
	if errors.Is(err, io.EOF) {
		return head, nil
	}
	return head, err
}

// measure returns the bytes left in r and random access to them, or -1 and nil
// for a stream.
func measure(r io.Reader) (int64, io.ReaderAt) {
	file, ok := r.(interface {
		io.Seeker
		io.ReaderAt
	})
	if !ok {
		return -1, nil
	}
	start, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return -1, nil
	}
	end, err := file.Seek(0, io.SeekEnd)
	if _, back := file.Seek(start, io.SeekStart); err != nil || back != nil || end <= start {
		return -1, nil
	}
	return end - start, io.NewSectionReader(file, start, end-start)
}

// gzipReader marks the errors of package gzip as faults of the file.
type gzipReader struct{ io.Reader }

func (r gzipReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	return n, damagedGzip(err)
}

func damagedGzip(err error) error {
	var corrupt flate.CorruptInputError
	if errors.Is(err, gzip.ErrHeader) || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, io.ErrUnexpectedEOF) || errors.As(err, &corrupt) {
		return table.Errorf(table.ErrFormat, "the gzip data is damaged or cut short (%v)", err)
	}
	return err
}
