// Package matio reads and writes matrices as NumPy's .npy and .npz, Matrix
// Market, and delimited text such as CSV.
//
//	a, err := matio.Load[float64](ctx, dev, "survey.csv")
//	err = matio.Save(ctx, "survey.npy", a)
//
// A read finds the format from the content, also under gzip or bzip2. In text it
// infers the delimiter, the decimal mark, a header, row names and which columns
// hold numbers; [Describe] tells what it found. Where a file is ambiguous, the
// error names the line and the option that settles it.
//
// An array of three dimensions, in .npy or .npz, is a batch. The other formats
// cannot hold one, and refuse it with [ErrOption].
//
// [LoadSparse] and [SaveSparse] do the same for a sparse matrix.
//
// A decimal number becomes the nearest value of the element type. A binary one
// that the type cannot hold is an error unless [Round] is given, and overflow
// always is. What is written reads back the same: every bit in .npy and .npz,
// and every value in text.
package matio

import (
	"cmp"
	"context"
	"io"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/matfile"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

// Errors of a file. One past the size limit matches [tilemat.ErrTooLarge], and one
// that does not fit in memory [tilemat.ErrOutOfMemory].
var (
	// ErrFormat reports a file that is damaged, or holds no matrix.
	ErrFormat = table.ErrFormat
	// ErrAmbiguous reports a file that can be read in several ways.
	ErrAmbiguous = table.ErrAmbiguous
	// ErrValue reports a value that the element type cannot hold.
	ErrValue = table.ErrValue
	// ErrOption reports an option or a format that is not valid, or does not suit the file.
	ErrOption = table.ErrOption
)

// Load reads the file at path into a matrix at p.
func Load[T tilemat.Element](ctx context.Context, p tilemat.Place, path string, opts ...ReadOption) (*tilemat.Matrix[T], error) {
	return read[T](ctx, p, opts, fileParser(ctx, path))
}

// Read reads r into a matrix at p.
func Read[T tilemat.Element](ctx context.Context, p tilemat.Place, r io.Reader, opts ...ReadOption) (*tilemat.Matrix[T], error) {
	return read[T](ctx, p, opts, streamParser(ctx, r))
}

type parser func(*table.Options) (*table.Table, error)

func fileParser(ctx context.Context, path string) parser {
	return func(o *table.Options) (*table.Table, error) { return matfile.Load(ctx, path, o) }
}

func streamParser(ctx context.Context, r io.Reader) parser {
	return func(o *table.Options) (*table.Table, error) {
		if r == nil {
			return nil, errNil("reader")
		}
		return matfile.Read(ctx, r, "", o)
	}
}

func errNil(argument string) error {
	return table.Errorf(tilemat.ErrArgument, "the %s is nil", argument)
}

// read returns a matrix that carries any error, as well as the error.
func read[T tilemat.Element](ctx context.Context, p tilemat.Place, opts []ReadOption, parse parser) (*tilemat.Matrix[T], error) {
	probe, t := readTable[T](ctx, p, opts, parse)
	if t == nil {
		return (*tilemat.Matrix[T])(probe), probe.Err()
	}
	defer probe.Free()
	m := upload(probe, t.Array)
	return (*tilemat.Matrix[T])(m), m.Err()
}

// readTable returns an empty matrix, which checks the place before any parsing and gives it and T
// untyped, and what was parsed. After an error the table is nil, and the matrix carries the error.
func readTable[T tilemat.Element](ctx context.Context, p tilemat.Place, opts []ReadOption, parse parser) (*core.Matrix, *table.Table) {
	if ctx == nil {
		parse = func(*table.Options) (*table.Table, error) { return nil, errNil("context") }
	}
	probe := (*core.Matrix)(tilemat.FromSlice[T](p, 0, 0, nil))
	if probe.Err() != nil {
		return probe, nil
	}

	c := readConfig{Options: table.Options{Type: new(probe.Type()), Spell: spell}}
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(&c)
		}
	}
	t, err := parse(&c.Options)
	if err != nil {
		probe.Free()
		return core.Failed(probe.Device(), probe.Type(), err), nil
	}
	if c.info != nil {
		*c.info = Info{Header: t.Header, RowNames: t.RowNames, RowNamesHeader: t.Corner, Notes: t.Notes}
		for _, column := range t.Columns {
			c.info.Columns = append(c.info.Columns, FileColumn{Name: column.Name, Role: string(column.Role), Cells: column.Cells})
		}
	}
	return probe, t
}

// upload returns a matrix or a batch at probe's place.
func upload(probe *core.Matrix, a table.Array) *core.Matrix {
	if !a.IsBatch {
		return core.FromBytes(probe, a.Type, a.Rows, a.Cols, a.Data)
	}
	// Unlike Batched, this keeps the shape of a batch with no members.
	flat := core.FromBytes(probe, a.Type, a.Count, a.Rows*a.Cols, a.Data)
	defer flat.Free()
	return flat.RowsAsMembers(a.Rows, a.Cols)
}

// Save waits for m and writes it in the format that path's extension names:
// .npy, .npz, .mtx, .csv, .tsv or .txt, with or without .gz. If it fails, any old
// file stays whole.
func Save[T tilemat.Element](ctx context.Context, path string, m *tilemat.Matrix[T], opts ...WriteOption) error {
	c := configureWrite(opts)
	return c.save(ctx, path, func() error { return c.fetch(ctx, (*core.Matrix)(m)) })
}

// save writes the table, once the format is known and fetch has filled it.
func (c *writeConfig) save(ctx context.Context, path string, fetch func() error) error {
	if c.format == "" {
		var err error
		if c.format, err = matfile.FormatOf(path); err != nil {
			return err
		}
	}
	if err := fetch(); err != nil {
		return err
	}
	return matfile.Replace(ctx, path, func(w io.Writer) error { return matfile.Write(ctx, w, &c.table, c.format, c.member) })
}

// Write waits for m and writes it to w, as CSV unless [Format] says otherwise.
func Write[T tilemat.Element](ctx context.Context, w io.Writer, m *tilemat.Matrix[T], opts ...WriteOption) error {
	if w == nil {
		return errNil("writer")
	}
	c := configureWrite(opts)
	if err := c.fetch(ctx, (*core.Matrix)(m)); err != nil {
		return err
	}
	return matfile.Write(ctx, w, &c.table, cmp.Or(c.format, matfile.CSV), c.member)
}

func (c *writeConfig) fetch(ctx context.Context, m *core.Matrix) error {
	data, err := m.Data(ctx)
	c.table.Array = table.Array{Type: m.Type(), Rows: m.Rows(), Cols: m.Cols(), IsBatch: m.IsBatch(), Count: m.Count(), Data: data}
	return err
}
