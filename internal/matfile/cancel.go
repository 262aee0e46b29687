package matfile

import (
	"context"
	"io"
	"slices"
)

// cancelStep is the most that is moved between two looks at the context.
const cancelStep = 4 << 20

type cancellableReader struct {
	ctx context.Context
	src io.Reader
}

func (r cancellableReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.src.Read(p[:min(len(p), cancelStep)])
}

type cancellableReaderAt struct {
	ctx context.Context
	src io.ReaderAt
}

func (r cancellableReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.src.ReadAt(p, offset)
}

type cancellableWriter struct {
	ctx context.Context
	dst io.Writer
}

func (w cancellableWriter) Write(p []byte) (written int, err error) {
	for step := range slices.Chunk(p, cancelStep) {
		if err := w.ctx.Err(); err != nil {
			return written, err
		}
		n, err := w.dst.Write(step)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}
