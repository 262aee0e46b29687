package matfile

import (
	"bytes"
	"encoding/csv"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

func write(t testing.TB, content *table.Table, format Format) string {
	t.Helper()
	var b strings.Builder
	if err := Write(t.Context(), &b, content, format, ""); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// checkRoundTrip holds a binary format to every bit, and text to all but the
// payload of a NaN.
func checkRoundTrip(t *testing.T, want *table.Table, format Format) {
	t.Helper()
	file := write(t, want, format)
	got, err := read(file, as(want.Type))
	if err != nil {
		t.Fatalf("%s: %v, in %q", format, err, file)
	}
	same := got.Rows == want.Rows && got.Cols == want.Cols && got.IsBatch == want.IsBatch && got.Count == want.Count
	if same && (format == NPY || format == NPZ) {
		same = bytes.Equal(got.Data, want.Data)
	} else if same && len(want.Data) > 0 {
		same = show(got.Array) == show(want.Array)
	}
	if !same {
		t.Fatalf("%s: %d×%d %v came back as %d×%d, %v, from %q", format, want.Rows, want.Cols, want.Type, got.Rows, got.Cols, got.Data, file)
	}
}

func TestRoundTrip(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for _, dtype := range driver.DTypes {
		for _, shape := range [][2]int{{0, 0}, {0, 3}, {3, 0}, {1, 1}, {1, 5}, {5, 1}, {37, 33}} {
			a := zeros(dtype, shape[0], shape[1])
			_, _ = random.Read(a.Data)
			special := []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 1.234}
			for i, v := range special[:min(len(special), a.Rows*a.Cols)] {
				if a.Set(i, complex(v, 0)); dtype.IsComplex() {
					a.Set(i, complex(v, v))
				}
			}
			for _, format := range append(slices.Clone(formats), "mtx.gz") {
				checkRoundTrip(t, &table.Table{Array: a}, format)
			}
		}
	}
}

func TestTextHoldsTheValueForAFloat64Reader(t *testing.T) {
	single, _ := read("0.1", as(driver.Float32))
	if got, err := read(write(t, single, CSV), table.Options{}); err != nil || got.At(0) != single.At(0) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestNPYIsWhatNumPyWrites(t *testing.T) {
	for _, dtype := range driver.DTypes {
		content, _ := read("1,-2,3\n-4,5,127", as(dtype))
		if got, want := write(t, content, NPY), testFile(t, dtype.String()+".npy"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// SciPy once wrote this matrix as skew-symmetric, and lost its diagonal.
func TestSkewButForItsDiagonal(t *testing.T) {
	content, _ := read("5,-1\n1,7", table.Options{})
	checkRoundTrip(t, content, MTX)
}

func TestLabelsRoundTrip(t *testing.T) {
	names := [][]string{nil, {"x", "y"}, {"1", "2"}, {"2020", "NA"}, {"a b", "c,\"d\"\ne"}, {"# n", "%"}, {"10%", "5 kg"}}
	for _, header := range names {
		for _, rowNames := range names {
			for _, format := range []Format{CSV, TSV, TXT} {
				want, _ := read("1.5,2\n3,NaN", table.Options{})
				want.Header, want.RowNames = header, rowNames
				checkRoundTrip(t, want, format)
				got, _ := read(write(t, want, format), table.Options{})
				if header != nil && !slices.Equal(got.Header, header) || !slices.Equal(got.RowNames, rowNames) {
					t.Errorf("%s: %q and %q came back as %q and %q", format, header, rowNames, got.Header, got.RowNames)
				}
			}
		}
	}
}

func TestNoLabelIsAFormula(t *testing.T) {
	for _, name := range []string{"=1+1", "+A1", "-A1", "@SUM(A1)", "\t=A1", "\r=A1", " =A1", "x;=A1", "x,=A1", "x\t=A1", "x\n=A1", `x;"=A1`} {
		content := &table.Table{Array: zeros(driver.Float64, 1, 1), Header: []string{name}, RowNames: []string{name}, Corner: name}
		for _, format := range []Format{CSV, TSV, TXT} {
			for _, delimiter := range ",;\t" { // a spreadsheet splits at that of its own locale
				r := csv.NewReader(strings.NewReader(write(t, content, format)))
				r.Comma, r.LazyQuotes, r.FieldsPerRecord = delimiter, true, -1
				rows, err := r.ReadAll()
				if err != nil {
					t.Fatal(err)
				}
				for _, cell := range slices.Concat(rows...) {
					if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
						t.Errorf("%q in %s, split at %q, gives the cell %q", name, format, delimiter, cell)
					}
				}
			}
		}
	}
}

func zeros(t driver.DType, rows, cols int) table.Array {
	return table.Array{Type: t, Rows: rows, Cols: cols, Data: make([]byte, rows*cols*t.Size())}
}
