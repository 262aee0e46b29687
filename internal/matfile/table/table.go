// Package table holds what the file formats share: a matrix in host memory
// with its labels, the options of a read, and the rules for converting values.
package table

import (
	"errors"
	"fmt"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/hostmem"
)

// The failures of a read, besides driver.ErrTooLarge, driver.ErrOutOfMemory and those of the reader.
var (
	ErrFormat    = errors.New("malformed file")
	ErrAmbiguous = errors.New("ambiguous file")
	ErrValue     = errors.New("value does not fit the element type")
	ErrOption    = errors.New("invalid option")
)

// Errorf returns an error that matches cause and has the given text alone.
func Errorf(cause error, format string, args ...any) error {
	return driver.Errorf(cause, "%s", fmt.Sprintf(format, args...))
}

// Array is a dense, row-major matrix in host memory, or a batch of them.
type Array struct {
	Type       driver.DType
	Rows, Cols int
	// IsBatch says that Data holds Count matrices of that shape, one after another.
	IsBatch bool
	Count   int
	Data    []byte
}

// NewArray returns a matrix of zeros.
func NewArray(t driver.DType, rows, cols int) (Array, error) {
	return Array{Rows: rows, Cols: cols}.Zeros(t)
}

// Zeros returns an array of zeros of type t, with a's shape and count.
func (a Array) Zeros(t driver.DType) (Array, error) {
	data, err := hostmem.Make[byte](a.Len() * t.Size())
	a.Type, a.Data = t, data
	return a, err
}

// Members returns the count of a batch, and 1 for a plain matrix.
func (a Array) Members() int {
	if a.IsBatch {
		return a.Count
	}
	return 1
}

// Len returns the count of elements, in all members.
func (a Array) Len() int { return a.Members() * a.Rows * a.Cols }

// Transposed returns the transpose of a plain matrix, which shares a's data only
// if a is a vector or empty.
func (a Array) Transposed() (Array, error) {
	if a.Rows <= 1 || a.Cols <= 1 {
		return Array{Type: a.Type, Rows: a.Cols, Cols: a.Rows, Data: a.Data}, nil
	}
	const band = 32 // rows read together, so that writes fill whole cache lines
	t, err := NewArray(a.Type, a.Cols, a.Rows)
	if err != nil {
		return t, err
	}
	size := a.Type.Size()
	for top := 0; top < a.Rows; top += band {
		for j := range a.Cols {
			for i := top; i < min(top+band, a.Rows); i++ {
				copy(t.Data[(j*a.Rows+i)*size:][:size], a.Data[(i*a.Cols+j)*size:])
			}
		}
	}
	return t, nil
}

// Table is the content of a file.
type Table struct {
	Array
	// Entries is set for a sparse matrix. The Array then has a type and a shape, but no Data.
	Entries  *Entries
	Header   []string // a name for each column, or nil
	RowNames []string // a name for each row, or nil
	Corner   string   // the header's cell above the row names
	Columns  []Column // those of a delimited file, under ListColumns
	// Notes say what the reader inferred or left out, a sentence each.
	Notes []string
}

// Check returns an error unless the data and the labels agree with the shape.
func (t *Table) Check() error {
	size := t.Type.Size()
	switch {
	case t.Entries != nil:
		return t.checkEntries()
	case t.Rows < 0 || t.Cols < 0 || max(t.Rows, t.Cols) > driver.MaxElements,
		len(t.Data)%size != 0 || int64(len(t.Data)/size) != int64(t.Members())*int64(t.Rows)*int64(t.Cols):
		return Errorf(ErrOption, "%d bytes are not %d×%d×%d elements of %v", len(t.Data), t.Members(), t.Rows, t.Cols, t.Type)
	case t.Header != nil && len(t.Header) != t.Cols:
		return Errorf(ErrOption, "%d column names for %d columns", len(t.Header), t.Cols)
	case t.RowNames != nil && len(t.RowNames) != t.Rows:
		return Errorf(ErrOption, "%d row names for %d rows", len(t.RowNames), t.Rows)
	}
	return nil
}

// Notef adds a note.
func (t *Table) Notef(format string, args ...any) {
	t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
}
