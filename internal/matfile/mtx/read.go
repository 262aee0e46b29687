package mtx

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"math/cmplx"
	"slices"
	"strconv"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

type reader struct {
	banner
	options    *table.Options
	lines      *text.Lines
	parser     text.Parser
	line       int      // the number of the last line read
	words      [][]byte // and its words
	rows, cols int
	entries    uint64
	sparse     bool
	wide       driver.DType // float64 or complex128, in which entries add up
}

// Read reads a Matrix Market file into a dense matrix, unless the options ask for a sparse
// one. The file has at most size bytes, unless size is negative.
func Read(src io.Reader, size int64, o *table.Options) (*table.Table, error) {
	r := &reader{options: o, lines: text.NewLines(src, o), parser: text.NewParser(o), wide: driver.Float64}
	if err := r.readBanner(); err != nil {
		return nil, err
	}
	if r.parts == 2 {
		r.wide = driver.Complex128
	}
	if err := r.readSize(size); err != nil {
		return nil, err
	}
	if r.sparse {
		return r.readSparse()
	}
	read := r.readArray
	if r.coordinate {
		read = r.readCoordinates
	}
	a, err := read()
	if err != nil {
		return nil, err
	}
	if a, err = r.convert(a); err != nil {
		return nil, err
	}
	return &table.Table{Array: a}, nil
}

func (r *reader) errorf(format string, args ...any) error {
	return table.Errorf(table.ErrFormat, "%s: %s", r.where(), fmt.Sprintf(format, args...))
}

func (r *reader) where() string { return fmt.Sprintf("line %d", r.line) }

func (r *reader) readBanner() error {
	for {
		line, err := r.lines.Next()
		if errors.Is(err, io.EOF) {
			return table.Errorf(table.ErrFormat, "the file is empty")
		} else if err != nil {
			return err
		}
		if len(bytes.TrimSpace(line.Text)) > 0 {
			r.banner, err = parseBanner(line)
			return err
		}
	}
}

// next reads the words of the next line that is neither blank nor a comment.
func (r *reader) next() error {
	const enough = 16 // to show that a line has too many
	for r.words = r.words[:0]; len(r.words) == 0; {
		line, err := r.lines.Next()
		if err != nil {
			return err
		}
		r.line = line.Number
		for word := range bytes.FieldsSeq(line.Text) {
			if word[0] == '%' || len(r.words) == enough {
				break
			}
			r.words = append(r.words, word)
		}
	}
	return nil
}

// addColumn gives a vector's line the column 1, if it is a word short of a matrix's. Some
// programs write that column themselves.
func (r *reader) addColumn(words int) {
	if r.vector && len(r.words) == words-1 {
		r.words = slices.Insert(r.words, 1, []byte("1"))
	}
}

func (r *reader) readSize(fileSize int64) error {
	if err := r.next(); errors.Is(err, io.EOF) {
		return table.Errorf(table.ErrFormat, "the file ends before the line that gives the size")
	} else if err != nil {
		return err
	}
	sizes, expected := make([]uint64, 2), "rows and columns"
	if r.coordinate {
		sizes, expected = make([]uint64, 3), "rows, columns and entries"
	}
	r.addColumn(len(sizes))
	valid := len(r.words) == len(sizes)
	for i := 0; valid && i < len(sizes); i++ {
		var err error
		sizes[i], err = strconv.ParseUint(string(r.words[i]), 10, 64)
		valid = err == nil
	}
	if !valid {
		return r.errorf("expected the counts of %s, found %s", expected, r.quoteLine())
	}
	rows, cols := sizes[0], sizes[1]
	if err := r.chooseForm(sizes); err != nil {
		return fmt.Errorf("%s: %w", r.where(), err)
	}
	if r.symmetry != general && rows != cols {
		return r.errorf("a %s matrix must be square, and this is %d×%d", symmetries[r.symmetry], rows, cols)
	}
	r.rows, r.cols = int(rows), int(cols)
	switch {
	case r.coordinate:
		r.entries = sizes[2]
	case r.symmetry == general:
		r.entries = rows * cols
	case r.symmetry == skew:
		r.entries = rows * (rows - 1) / 2
	default:
		r.entries = rows * (rows + 1) / 2
	}
	if fileSize >= 0 && r.entries > uint64(fileSize)/2 {
		return r.errorf("%d entries declared for the shape %d×%d, more than a file of %d bytes can hold",
			r.entries, rows, cols, fileSize)
	}
	return nil
}

// chooseForm decides between dense and sparse, and checks the sizes against the limit.
func (r *reader) chooseForm(sizes []uint64) error {
	o, size := r.options, r.options.TypeOr(r.wide).Size()
	signed := func(i int) int64 { return int64(min(sizes[i], math.MaxInt64)) }
	tooLarge := o.CheckSize(sizes[0], sizes[1], max(r.wide.Size(), size))
	if r.sparse = r.coordinate && o.Sparse != nil && (o.Sparse(signed(0), signed(1), signed(2)) || tooLarge != nil); !r.sparse {
		return tooLarge
	}
	entries := float64(sizes[2])
	if r.symmetry != general {
		entries *= 2
	}
	return o.CheckSparseSize(sizes[0], sizes[1], entries, size)
}

func (r *reader) quoteLine() string { return text.Quote(bytes.Join(r.words, []byte(" "))) }

// eachEntry calls use with the value on each line, which follows the given
// count of indices.
func (r *reader) eachEntry(indices int, use func(complex128) error) error {
	numbers := indices + r.parts
	if r.vector && r.coordinate {
		numbers--
	}
	for present := uint64(0); ; present++ {
		err := r.next()
		if err == nil && r.coordinate {
			r.addColumn(indices + r.parts)
		}
		switch {
		case errors.Is(err, io.EOF) && present == r.entries:
			return nil
		case errors.Is(err, io.EOF):
			return table.Errorf(table.ErrFormat, "%d entries declared, %d present: the file may have been cut short", r.entries, present)
		case err != nil:
			return err
		case present == r.entries:
			return r.errorf("more entries than the %d declared", r.entries)
		case len(r.words) != indices+r.parts:
			return r.errorf("the banner calls for lines of %d numbers, found %s", numbers, r.quoteLine())
		}
		parts := [2]float64{1, 0} // the value in a pattern
		for i, word := range r.words[indices:] {
			v, fit, ok := r.parser.Parse(word, '.')
			if !ok {
				spelled, _ := text.RestoreExponent(word)
				v, fit, ok = r.parser.Parse(spelled, '.')
			}
			if !ok {
				v, ok = text.ParseNonFinite(word)
			}
			if !ok {
				return r.errorf("%s is not a number", text.Quote(word))
			}
			if fit != table.Exact {
				return r.options.Misfit(r.where(), text.Quote(word), r.options.TypeOr(r.wide), fit)
			}
			parts[i] = v
		}
		if err := use(complex(parts[0], parts[1])); err != nil {
			return err
		}
	}
}

// readArray reads values column by column; with a symmetry, from the diagonal down.
func (r *reader) readArray() (table.Array, error) {
	values := table.Builder{Type: r.wide}
	err := r.eachEntry(0, func(v complex128) error {
		values.Append(v)
		return values.Err()
	})
	if err != nil {
		return table.Array{}, err
	}
	stored, err := values.Column()
	if err != nil {
		return stored, err
	}
	if r.symmetry == general {
		stored.Rows, stored.Cols = r.cols, r.rows
		return stored.Transposed()
	}
	a, err := table.NewArray(r.wide, r.rows, r.cols)
	if err != nil {
		return a, err
	}
	next := 0
	for j := range r.cols {
		for i := j; i < r.rows; i++ {
			if i == j && r.symmetry == skew {
				continue
			}
			v := stored.At(next)
			a.Set(j*r.cols+i, r.symmetry.mirror(v))
			a.Set(i*r.cols+j, v)
			next++
		}
	}
	return a, nil
}

func (r *reader) readCoordinates() (table.Array, error) {
	a, err := table.NewArray(r.wide, r.rows, r.cols)
	if err != nil {
		return a, err
	}
	var given []uint64 // a bit for each position off the diagonal that has an entry
	if r.symmetry != general {
		given = make([]uint64, r.rows*r.cols/64+1)
	}
	return a, r.eachEntry(2, func(v complex128) error {
		i, j, err := r.position()
		if err != nil {
			return err
		}
		at, across := i*r.cols+j, j*r.cols+i
		if v, err = r.add(a.At(at), v); err != nil {
			return err
		}
		a.Set(at, v)
		switch {
		case r.symmetry == general:
		case i == j && r.symmetry == skew && v != 0:
			return r.errorf(skewDiagonal)
		case i == j:
		case given[across/64]>>(across%64)&1 == 1:
			return r.errorf("%s", r.bothTriangles(i, j))
		default:
			given[at/64] |= 1 << (at % 64)
			a.Set(across, r.symmetry.mirror(v))
		}
		return nil
	})
}

// position returns the row and the column on the present line, from 0.
func (r *reader) position() (i, j int, err error) {
	if i, err = r.index(r.words[0], "row", r.rows); err == nil {
		j, err = r.index(r.words[1], "column", r.cols)
	}
	return i, j, err
}

func (r *reader) index(word []byte, axis string, count int) (int, error) {
	switch i, err := strconv.Atoi(string(word)); {
	case err != nil:
		return 0, r.errorf("%s is not a %s index", text.Quote(word), axis)
	case i < 1:
		return 0, r.errorf("%s %d is out of range: indices start at 1", axis, i)
	case i > count:
		return 0, r.errorf("%s %d is out of range: the matrix has %d %ss", axis, i, count, axis)
	default:
		return i - 1, nil
	}
}

// add sums the entries for one position.
func (r *reader) add(old, v complex128) (complex128, error) {
	if old == 0 {
		return v, nil // keeps the sign of a zero
	}
	sum, fit := old+v, table.Exact
	if cmplx.IsInf(sum) && !cmplx.IsInf(old) && !cmplx.IsInf(v) {
		fit = table.Overflow
	} else if r.integer && math.Abs(real(sum)) >= 0x1p53 && (sum-old != v || sum-v != old) {
		fit = table.Rounded
	}
	if !r.options.Accepts(fit) {
		return 0, r.options.Misfit(r.where(), "the sum of the repeated entries", r.wide, fit)
	}
	return sum, nil
}

func (r *reader) convert(a table.Array) (table.Array, error) {
	target := r.options.TypeOr(a.Type)
	if target == a.Type {
		return a, nil
	}
	converted, err := table.NewArray(target, a.Rows, a.Cols)
	if err != nil {
		return a, err
	}
	for i := range a.Rows * a.Cols {
		if fit := converted.Set(i, a.At(i)); !r.options.AcceptsDecimal(fit, target) {
			return a, r.options.Misfit(fmt.Sprintf("row %d, column %d", i/a.Cols+1, i%a.Cols+1), a.At(i), target, fit)
		}
	}
	return converted, nil
}
