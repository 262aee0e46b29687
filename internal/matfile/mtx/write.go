package mtx

import (
	"bufio"
	"fmt"
	"io"
	"strconv"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// Write writes a dense matrix as a general array, and a sparse one as general coordinates. It
// looks for no symmetry, which would halve the file but lose the signs of zeros.
func Write(w io.Writer, t *table.Table) error {
	layout, field, entries, values := "array", "real", "", t.Array
	if t.Type.IsComplex() {
		field = "complex"
	} else if t.Type == driver.Int32 {
		field = "integer"
	}
	if t.Entries != nil {
		values = t.EntryValues()
	}
	if t.Entries != nil || values.Len() == 0 { // SciPy refuses an array with no rows
		layout, entries = "coordinate", " "+strconv.Itoa(values.Len())
	}
	out := bufio.NewWriterSize(w, 64<<10)
	if _, err := fmt.Fprintf(out, "%%%%MatrixMarket matrix %s %s general\n%d %d%s\n", layout, field, t.Rows, t.Cols, entries); err != nil {
		return err
	}
	for k := range values.Len() {
		line := out.AvailableBuffer()
		if t.Entries != nil {
			line = append(strconv.AppendInt(line, int64(t.Entries.Row[k])+1, 10), ' ')
			line = append(strconv.AppendInt(line, int64(t.Entries.Col[k])+1, 10), ' ')
		}
		v := values.At(k%values.Rows*values.Cols + k/values.Rows)
		line = text.AppendNumber(line, real(v))
		if t.Type.IsComplex() {
			line = text.AppendNumber(append(line, ' '), imag(v))
		}
		if _, err := out.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return out.Flush()
}
