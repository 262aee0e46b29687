package matfile

import (
	"cmp"
	"compress/gzip"
	"context"
	"io"

	"github.com/tilemat/tilemat/internal/matfile/delimited"
	"github.com/tilemat/tilemat/internal/matfile/mtx"
	"github.com/tilemat/tilemat/internal/matfile/npy"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

// Write writes t in the given format. Only delimited text has room for its
// labels, and only .npz for member, the array's name, which may be empty.
// If the format cannot hold t, nothing is written.
func Write(ctx context.Context, w io.Writer, t *table.Table, format Format, member string) error {
	format, err := ParseFormat(string(format))
	if err != nil {
		return err
	}
	if err := t.Check(); err != nil {
		return err
	}
	if t.IsBatch {
		if err := format.CheckBatch(); err != nil {
			return err
		}
	}
	if plain, _ := format.Uncompressed(); t.Entries != nil && plain != MTX {
		return table.Errorf(table.ErrOption, "the %s format cannot hold a sparse matrix: write it as mtx, or make it dense first", plain)
	}
	w = cancellableWriter{ctx, w}
	switch format {
	case NPY:
		return npy.Write(w, t.Array)
	case NPZ:
		return npy.WriteArchive(w, npy.Member{Name: cmp.Or(member, "arr_0"), Array: t.Array})
	case MTX:
		return mtx.Write(w, t)
	case CSV:
		return delimited.Write(w, t, ',')
	case TSV:
		return delimited.Write(w, t, '\t')
	case TXT:
		return delimited.Write(w, t, ' ')
	}
	plain, _ := format.Uncompressed()
	zipped := gzip.NewWriter(w)
	if err := Write(ctx, zipped, t, plain, member); err != nil {
		return err
	}
	return zipped.Close()
}
