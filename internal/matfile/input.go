package matfile

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/flate"
	"compress/gzip"
	"context"
	"errors"
	"io"

	"github.com/tilemat/tilemat/internal/matfile/table"
)

// headSize is how much of a file decides its format.
const headSize = 512

// An input is the content of a file, decompressed.
type input struct {
	src    *bufio.Reader
	head   []byte      // the start of src, valid until that is read
	size   int64       // -1 for a stream
	random io.ReaderAt // nil for a stream
}

func open(ctx context.Context, r io.Reader) (in input, err error) {
	in.size, in.random = measure(r)
	in.src = bufio.NewReader(cancellableReader{ctx, r})
	if in.head, err = peek(in.src); err != nil {
		return in, err
	}
	var unpacked decompressor
	switch {
	case bytes.HasPrefix(in.head, []byte("\x1f\x8b")):
		unpacked.format = "gzip"
		if unpacked.src, err = gzip.NewReader(in.src); err != nil {
			return in, unpacked.damaged(err)
		}
	case isBzip2(in.head):
		unpacked = decompressor{bzip2.NewReader(in.src), "bzip2"}
	default:
		return in, nil
	}
	in = input{src: bufio.NewReader(cancellableReader{ctx, unpacked}), size: -1}
	in.head, err = peek(in.src)
	return in, err
}

// isBzip2 also looks for the mark of a block or of the end, since text may start with "BZh".
func isBzip2(head []byte) bool {
	return len(head) >= 10 && string(head[:3]) == "BZh" && (string(head[4:10]) == "1AY&SY" || string(head[4:10]) == "\x17rE8P\x90")
}

func (in input) isArchive() bool {
	return bytes.HasPrefix(in.head, []byte("PK\x03\x04")) || bytes.HasPrefix(in.head, []byte("PK\x05\x06"))
}

// archive gives random access to a zip file, whose directory is at its end: a stream has
// to be held whole.
func (in input) archive(ctx context.Context, o *table.Options) (*io.SectionReader, error) {
	if in.random == nil {
		const directory = 1 << 16 // room for what is not data
		whole, err := table.ReadUpTo(in.src, o.Limit()+directory, 1<<20)
		if err != nil {
			return nil, err
		}
		if in.size = int64(len(whole)); in.size == o.Limit()+directory {
			return nil, o.TooLarge("the archive")
		}
		in.random = bytes.NewReader(whole)
	}
	return io.NewSectionReader(cancellableReaderAt{ctx, in.random}, 0, in.size), nil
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

// A decompressor marks the errors of its package as faults of the file.
type decompressor struct {
	src    io.Reader
	format string
}

func (d decompressor) Read(p []byte) (int, error) {
	n, err := d.src.Read(p)
	return n, d.damaged(err)
}

func (d decompressor) damaged(err error) error {
	if errors.Is(err, gzip.ErrHeader) || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, io.ErrUnexpectedEOF) ||
		errors.As(err, new(flate.CorruptInputError)) || errors.As(err, new(bzip2.StructuralError)) {
		return table.Errorf(table.ErrFormat, "the %s data is damaged or cut short (%v)", d.format, err)
	}
	return err
}
