package matfile

import (
	"bytes"
	"compress/gzip"
	"context"
	"embed"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

//go:embed testdata/*.np?
var testdata embed.FS

func testFile(t testing.TB, name string) string {
	t.Helper()
	data, err := testdata.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func read(content string, o table.Options) (*table.Table, error) {
	return Read(context.Background(), strings.NewReader(content), "", &o)
}

// show returns the values as in "1 2; 3 4", with the members of a batch stacked.
func show(a table.Array) string {
	rows := make([]string, a.Members()*a.Rows)
	for i := range rows {
		cells := make([]string, a.Cols)
		for j := range cells {
			if z := a.At(i*a.Cols + j); a.Type.IsComplex() {
				cells[j] = fmt.Sprint(z)
			} else {
				cells[j] = fmt.Sprint(real(z))
			}
		}
		rows[i] = strings.Join(cells, " ")
	}
	return strings.Join(rows, "; ")
}

// A readCase is a file and either its values or the cause of its refusal.
type readCase struct {
	name, content string
	options       table.Options
	want          string
	cause         error
	says          string // pieces of the error or the notes, separated by |; if empty, there is no note
}

func checkCases(t *testing.T, cases []readCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			got, err := read(c.content, c.options)
			c.check(t, got, err)
			// A pipe has no size, and may break anywhere.
			got, err = Read(t.Context(), iotest.OneByteReader(strings.NewReader(c.content)), "", &c.options)
			c.check(t, got, err)
		})
	}
}

func (c readCase) check(t *testing.T, got *table.Table, err error) {
	t.Helper()
	if !errors.Is(err, c.cause) {
		t.Fatalf("got %v, error %v; want error %v", got, err, c.cause)
	}
	said := fmt.Sprint(err)
	if err == nil {
		if said = strings.Join(got.Notes, "\n"); show(got.Array) != c.want {
			t.Errorf("got %s, want %s", show(got.Array), c.want)
		}
	}
	for piece := range strings.SplitSeq(c.says, "|") {
		if !strings.Contains(said, piece) || piece == "" && said != "" {
			t.Errorf("said %q, want %q", said, piece)
		}
	}
}

func as(t driver.DType) table.Options      { return table.Options{Type: &t} }
func rounded(t driver.DType) table.Options { return table.Options{Type: &t, Round: true} }

func gzipped(content string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, content)
	_ = w.Close()
	return b.String()
}

func npyFile(descr, shape string, data any) string {
	dict := fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': %s, }\n", descr, shape)
	file := append(binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(dict))), dict...)
	file, _ = binary.Append(file, binary.LittleEndian, data)
	return string(file)
}

func TestEveryNumPyDType(t *testing.T) {
	archive := testFile(t, "dtypes.npz")
	for code := range strings.FieldsSeq("i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 f16 c8 c16 c32") {
		want := "1 -2 3; -4 5 127"
		switch code[0] {
		case 'u':
			want = "1 2 3; 4 5 127"
		case 'c':
			want = "(1+2i) (-2-4i) (3+6i); (-4-8i) (5+10i) (127+254i)"
		}
		for _, layout := range []string{"little-C", "little-F", "big-C", "big-F"} {
			got, err := read(archive, table.Options{Member: code + "-" + layout})
			if err != nil || show(got.Array) != want {
				t.Errorf("%s-%s: got %v, %v; want %s", code, layout, got, err, want)
			}
		}
	}
}

var npyCases = []readCase{
	{name: "int64 past 2^53", content: npyFile("'<i8'", "(2,)", []int64{1, -(1<<53 + 1)}),
		cause: table.ErrValue, says: "row 2, column 1|-9007199254740993|--type=float64"},
	{name: "largest uint64", content: npyFile("'<u8'", "()", uint64(math.MaxUint64)), cause: table.ErrValue, says: "18446744073709551615"},
	{name: "large but exact", content: npyFile("'<i8'", "(2,)", []int64{math.MinInt64, 1 << 60}), want: "-9.223372036854776e+18; 1.152921504606847e+18"},
	{name: "rounded on request", content: npyFile("'<i8'", "()", int64(1<<53+1)), options: rounded(driver.Float64), want: "9.007199254740992e+15"},
	{name: "rounded once", content: npyFile("'<i8'", "()", int64(1<<60+1<<36+1)), options: rounded(driver.Float32), want: fmt.Sprint(float64(1<<60 + 1<<37))},
	{name: "narrowing refused", content: npyFile("'<f8'", "()", 0.1), options: as(driver.Float32), cause: table.ErrValue, says: "0.1"},
	{name: "overflow", content: npyFile("'<f8'", "()", 1e39), options: rounded(driver.Float32), cause: table.ErrValue, says: "overflows float32"},
	{name: "half overflow", content: npyFile("'<f8'", "()", 65520.0), options: rounded(driver.Float16), cause: table.ErrValue, says: "overflows"},
	{name: "NaN as int32", content: npyFile("'<f8'", "()", math.NaN()), options: rounded(driver.Int32), cause: table.ErrValue, says: "NaN"},
	{name: "imaginary part", content: npyFile("'<c16'", "()", 1+2i), options: rounded(driver.Float64), cause: table.ErrValue, says: "imaginary"},
	{name: "quadruple", content: npyFile("'<f16'", "(2,)", []uint64{0, 0x3fff8 << 44, 0, 0xc000 << 48}), want: "1.5; -2", says: "quadruple"},
	{name: "inexact long double", content: npyFile("'<f16'", "()", []uint64{1<<63 | 1, 0x3fff}), cause: table.ErrValue, says: "long double"},
	{name: "Python 2", content: npyFile("'|b1'", "(1L, 2L)", []byte{0, 7}), want: "0 1"},
	{name: "second array", content: npyFile("'<f8'", "()", []float64{1, 2}), want: "1", says: "only the first"},
	{name: "structured", content: npyFile("[('x', '<f8')]", "()", 1.0), cause: table.ErrFormat, says: "structured"},
	{name: "strings", content: npyFile("'<U2'", "()", 1.0), cause: table.ErrFormat, says: "<U2"},
	{name: "negative shape", content: npyFile("'<f8'", "(-1, 2)", 1.0), cause: table.ErrFormat, says: "shape"},
	{name: "vast and empty", content: npyFile("'<f8'", "(0, 99999999999)", []byte{}), cause: driver.ErrTooLarge, says: "99999999999"},
	{name: "limit", content: npyFile("'|u1'", "(2,)", []byte{1, 2}), options: table.Options{MaxBytes: 15}, cause: driver.ErrTooLarge, says: "--max-bytes"},
	{name: "batch", content: npyFile("'|u1'", "(2, 1, 2)", []byte{1, 2, 3, 4}), want: "1 2; 3 4"},
	{name: "four dimensions", content: npyFile("'<f8'", "(1, 1, 1, 1)", 1.0), cause: table.ErrFormat, says: "4 dimensions|(1, 1, 1, 1)|reshape"},
	{name: "short batch", content: npyFile("'<f8'", "(2, 1, 1)", 1.0), cause: table.ErrFormat, says: "16 bytes declared|2×1×1"},
	{name: "batch whose size wraps", content: npyFile("'<f8'", "(4294967296, 4294967296, 1)", 1.0), cause: driver.ErrTooLarge, says: "size limit"},
	{name: "vast batch of nothing", content: npyFile("'<f2'", "(3000000000, 0, 0)", []byte{}), cause: driver.ErrTooLarge, says: "3000000000×0×0"},
	{name: "overflow in a member", content: npyFile("'<f8'", "(3, 1, 2)", []float64{0, 0, 0, 1e39, 0, 0}), options: rounded(driver.Float32),
		cause: table.ErrValue, says: "member 1, row 1, column 2"},
	{name: "overflow in Fortran order", options: rounded(driver.Float32), cause: table.ErrValue, says: "member 0, row 1, column 2",
		content: strings.Replace(npyFile("'<f8'", "(3, 1, 2)", []float64{0, 0, 0, 1e39, 0, 0}), "False", "True ", 1)},
	{name: "cut header", content: "\x93NUMPY\x01\x00\x40\x00{'descr'", cause: table.ErrFormat, says: "ends inside"},
	{name: "vast header", content: "\x93NUMPY\x02\x00\xff\xff\xff\xff", cause: table.ErrFormat, says: "limit"},
	{name: "version 4", content: "\x93NUMPY\x04\x00\x00\x00", cause: table.ErrFormat, says: "version 4"},
	{name: "gzip", content: gzipped(npyFile("'<f4'", "()", float32(2))), want: "2"},
	{name: "cut archive", content: "PK\x03\x04 and no more", cause: table.ErrFormat, says: "cut short"},
	{name: "other binary", content: "\x89HDF\r\n\x1a\n\x00\x00\x00\x00\x00\x08\x08\x00", cause: table.ErrFormat, says: "not text"},
}

func TestNPY(t *testing.T) { checkCases(t, npyCases) }

const banner = "%%MatrixMarket matrix "

var mtxCases = []readCase{
	{name: "upper triangle", content: banner + "coordinate real symmetric\n2 2 2\n1 2 3\n1 2 1\n", want: "0 4; 4 0"},
	{name: "hermitian array", content: banner + "array complex hermitian\n2 2\n1 0\n2 3\n4 0\n", want: "(1+0i) (2-3i); (2+3i) (4+0i)"},
	{name: "mark and blank lines", content: "\ufeff\n" + banner + "array real general\n\n1 2\n-inf\n\nNaN\n", want: "-Inf NaN"},
	{name: "both triangles", content: banner + "coordinate real symmetric\n2 2 2\n2 1 3\n1 2 3\n", cause: table.ErrFormat, says: "line 4|both"},
	{name: "skew diagonal", content: banner + "coordinate real skew-symmetric\n2 2 1\n1 1 5\n", cause: table.ErrFormat, says: "line 3|diagonal"},
	{name: "not square", content: banner + "array real symmetric\n2 3\n", cause: table.ErrFormat, says: "square"},
	{name: "extra entry", content: banner + "array real general\n1 1\n1\n2\n", cause: table.ErrFormat, says: "line 4|more entries"},
	{name: "rows on a line", content: banner + "array real general\n2 2\n1 2\n3 4\n", cause: table.ErrFormat, says: "line 3"},
	{name: "decimal comma", content: banner + "array real general\n1 1\n1,5\n", cause: table.ErrFormat, says: `line 3|"1,5"`},
	{name: "integer past 2^53", content: banner + "array integer general\n1 1\n9007199254740993\n", cause: table.ErrValue, says: "line 3"},
	{name: "sum past 2^53", content: banner + "coordinate integer general\n1 1 2\n1 1 9007199254740992\n1 1 1\n", cause: table.ErrValue, says: "line 4|sum"},
	{name: "fraction as int32", content: banner + "array real general\n1 1\n1.5\n", options: as(driver.Int32), cause: table.ErrValue, says: "1.5"},
	{name: "vector", content: "%%MatrixMarket vector array real general\n2 1\n1\n3.14-114\n", want: "1; 3.14e-114"},
	{name: "vector of complex entries", content: "%%MatrixMarket vector coordinate complex\n2 1\n2 3 4\n", want: "(0+0i); (3+4i)"},
	{name: "vector index", content: "%%MatrixMarket vector coordinate real general\n2 1\n3 1\n", cause: table.ErrFormat, says: "line 3|row 3"},
	{name: "symmetric vector", content: "%%MatrixMarket vector array real symmetric\n1\n1\n", cause: table.ErrFormat, says: "general"},
	{name: "tensor", content: "%%MatrixMarket tensor array real general\n1\n1\n", cause: table.ErrFormat, says: "banner"},
	{name: "cut bzip2", content: "BZh91AY&SY\x01\x02", cause: table.ErrFormat, says: "bzip2"},
	{name: "xz", content: "\xfd7zXZ\x00\x00", cause: table.ErrFormat, says: "xz: unpack"},
	{name: "cut gzip", content: gzipped(banner + "array real general\n1 1\n1\n")[:60], cause: table.ErrFormat, says: "gzip"},
}

func TestMatrixMarket(t *testing.T) { checkCases(t, mtxCases) }

func TestExtensionIsHeldToItsPromise(t *testing.T) {
	for _, format := range []Format{NPY, NPZ, MTX, "mtx.gz"} {
		if _, err := Read(t.Context(), strings.NewReader("2 2 1\n1 1 5\n"), format, &table.Options{}); !errors.Is(err, table.ErrFormat) {
			t.Errorf("text named .%s: got %v", format, err)
		}
	}
}

func TestDamagedArchiveFailsItsChecksum(t *testing.T) {
	archive := []byte(write(t, &table.Table{Array: zeros(driver.Float64, 4, 4)}, NPZ))
	archive[200] ^= 1
	if _, err := read(string(archive), table.Options{}); !errors.Is(err, table.ErrFormat) {
		t.Errorf("got %v", err)
	}
}

func allocated(f func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestDeclaredSizeIsNotAllocated(t *testing.T) {
	for _, content := range []string{npyFile("'<f8'", "(10000, 10000)", 1.0), banner + "array real general\n10000 10000\n1\n"} {
		for _, content := range []string{content, gzipped(content)} {
			var err error
			if n := allocated(func() { _, err = read(content, table.Options{}) }); n > 4<<20 || !errors.Is(err, table.ErrFormat) {
				t.Errorf("%q: allocated %d bytes, error %v", content, n, err)
			}
		}
	}
}

func TestReadEndsWithItsContextOrReader(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Read(ctx, strings.NewReader("1"), "", &table.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
	broken := errors.New("broken")
	for _, rows := range []int{1, 5000} {
		r := io.MultiReader(strings.NewReader(strings.Repeat("1,2\n", rows)), iotest.ErrReader(broken))
		if _, err := Read(t.Context(), r, "", &table.Options{}); !errors.Is(err, broken) {
			t.Errorf("after %d rows: got %v", rows, err)
		}
	}
}
