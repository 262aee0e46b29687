package matfile

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// fuzzOptions makes a choice from each few bits.
func fuzzOptions(choices uint16) table.Options {
	take := func(n int) int {
		choice := int(choices) % n
		choices /= uint16(n)
		return choice
	}
	return table.Options{
		MaxBytes:    1 << 16,
		Type:        []*driver.DType{nil, new(driver.Float32), new(driver.Int32), new(driver.Complex64)}[take(4)],
		Round:       take(2) == 1,
		Header:      []*int{nil, new(0), new(1), new(2)}[take(4)],
		RowNames:    []*bool{nil, new(true), new(false)}[take(3)],
		Delimiter:   []string{"", "space", "comma"}[take(3)],
		Decimal:     []string{"", "comma"}[take(2)],
		Columns:     []string{"", "2,1"}[take(2)],
		KeepEmpty:   take(2) == 1,
		SkipFooter:  take(2),
		OneHotAll:   take(2) == 1,
		OneHot:      []string{"", "2", "x"}[take(3)],
		KeepText:    take(2) == 1,
		ListColumns: true,
	}
}

// fuzzRead checks that whatever is read is whole, and survives each format.
func fuzzRead(f *testing.F, seeds []readCase, format Format) {
	for _, c := range seeds {
		if len(c.content) < 2000 {
			f.Add(c.content, uint16(0))
		}
	}
	f.Fuzz(func(t *testing.T, content string, choices uint16) {
		if got, err := read(content, fuzzOptions(choices)); err == nil && (!got.IsBatch || format.CheckBatch() == nil) {
			checkRoundTrip(t, got, format)
		}
	})
}

func FuzzNPY(f *testing.F)          { fuzzRead(f, npyCases, NPY) }
func FuzzMatrixMarket(f *testing.F) { fuzzRead(f, mtxCases, MTX) }
func FuzzDelimited(f *testing.F)    { fuzzRead(f, delimitedCases, CSV) }

func FuzzNPZ(f *testing.F) {
	fuzzRead(f, []readCase{{content: write(f, &table.Table{Array: zeros(driver.Int32, 1, 2)}, NPZ)}}, NPZ)
}

// FuzzNumber holds the quick way with short numbers to strconv.
func FuzzNumber(f *testing.F) {
	for _, s := range []string{"0.1", "-0", "999999999999999", "9007199254740.993", ".1234567", "16777217", "1e-320", "1e39"} {
		f.Add(s)
	}
	f.Fuzz(checkNumber)
}

func TestLongNumbersRoundAsStrconvDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50000 {
		checkNumber(t, fmt.Sprintf("%de-%d", random.Uint64()>>random.IntN(64), random.IntN(30)))
		// Halfway between two values of float64, and just either side.
		tie := (1<<53 | random.Uint64N(1<<53) | 1) * 125
		checkNumber(t, fmt.Sprintf("%de-3", tie+random.Uint64N(3)-1))
	}
}

func checkNumber(t *testing.T, s string) {
	for _, dtype := range []driver.DType{driver.Float32, driver.Float64} {
		got, fit, ok := text.NewParser(new(rounded(dtype))).Parse([]byte(s), '.')
		if dtype == driver.Float32 {
			got = float64(float32(got))
		}
		want, err := strconv.ParseFloat(strings.ReplaceAll(strings.ToLower(s), "d", "e"), 8*dtype.Size())
		if ok && (math.Float64bits(got) != math.Float64bits(want) || (fit == table.Exact) != (err == nil)) {
			t.Errorf("%q as %v: got %v, want %v, %v", s, dtype, got, want, err)
		}
	}
}
