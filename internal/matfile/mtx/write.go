package mtx

import (
	"bufio"
	"fmt"
	"io"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// Write writes a as a general array. It looks for no symmetry, which would
// halve the file but lose the signs of zeros.
func Write(w io.Writer, a table.Array) error {
	layout, field, entries := "array", "real", ""
	if a.Type.IsComplex() {
		field = "complex"
	} else if a.Type == driver.Int32 {
		field = "integer"
	}
	if len(a.Data) == 0 {
		layout, entries = "coordinate", " 0" // SciPy refuses an array with no rows
	}
	out := bufio.NewWriterSize(w, 64<<10)
	if _, err := fmt.Fprintf(out, "%%%%MatrixMarket matrix %s %s general\n%d %d%s\n", layout, field, a.Rows, a.Cols, entries); err != nil {
		return err
	}
	for k := range a.Rows * a.Cols {
		v := a.At(k%a.Rows*a.Cols + k/a.Rows)
		line := text.AppendNumber(out.AvailableBuffer(), real(v))
		if a.Type.IsComplex() {
			line = text.AppendNumber(append(line, ' '), imag(v))
		}
		if _, err := out.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return out.Flush()
}
