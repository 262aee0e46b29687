package matio_test

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/matio"
)

//go:embed testdata
var testdata embed.FS

// refusals gives the cause of each error in cases.json, and the words that name
// what it must name.
var refusals = map[string]struct {
	cause error
	says  []string
}{
	"four-d.npy":          {matio.ErrFormat, []string{"4 dimensions", "(1, 2, 2, 2)"}},
	"object.npy":          {matio.ErrFormat, []string{"object dtype"}},
	"truncated.npy":       {matio.ErrFormat, []string{"48 bytes declared", "36 present"}},
	"huge-shape.npy":      {tilemat.ErrTooLarge, []string{"4294967296×4294967296", "size limit", "matio.MaxBytes(N)"}},
	"two.npz":             {matio.ErrAmbiguous, []string{`"A", "b"`, "matio.Member(NAME)"}},
	"index-too-large.mtx": {matio.ErrFormat, []string{"line 4", "row 3", "2 rows"}},
	"index-zero.mtx":      {matio.ErrFormat, []string{"line 3", "start at 1"}},
	"too-few.mtx":         {matio.ErrFormat, []string{"3 entries declared, 2 present"}},
	"huge-sparse.mtx":     {tilemat.ErrTooLarge, []string{"100000000×100000000", "size limit"}},
	"ragged.csv":          {matio.ErrFormat, []string{"line 2 has 2 cells against 3"}},
	"text-cell.csv":       {matio.ErrFormat, []string{"line 3, column 2", "five"}},
	"typo-first-row.csv":  {matio.ErrAmbiguous, []string{"line 1", "2O", "matio.Header(1)"}},
}

// element is a number, a string such as "NaN", or [re, im].
type element complex128

func (e *element) UnmarshalJSON(data []byte) error {
	var parts [2]float64
	var err error
	if data[0] == '[' {
		err = json.Unmarshal(data, &parts)
	} else {
		parts[0], err = strconv.ParseFloat(strings.Trim(string(data), `"`), 64)
	}
	*e = element(complex(parts[0], parts[1]))
	return err
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	var cases []struct {
		File, Member, Error string
		Count               int
		Shape               []int
		Rows                [][]element
	}
	listing, _ := testdata.ReadFile("testdata/cases.json")
	if err := json.Unmarshal(listing, &cases); err != nil || len(cases) == 0 {
		t.Fatal(len(cases), err)
	}
	dev := devicetest.Device(t, "cpu")
	for _, c := range cases {
		t.Run(c.File, func(t *testing.T) {
			file, err := testdata.Open("testdata/" + c.File)
			if err != nil {
				t.Fatal(err)
			}
			m, err := matio.Read[complex128](t.Context(), dev, file, matio.Member(c.Member))
			if c.Error != "" {
				want := refusals[c.File]
				isUnsaid := func(words string) bool { return !strings.Contains(fmt.Sprint(err), words) }
				if err == nil || !errors.Is(err, want.cause) || slices.ContainsFunc(want.says, isUnsaid) {
					t.Fatalf("got %v, want an error that names %s", err, c.Error)
				}
				return
			}
			if c.Shape == nil {
				c.Shape = []int{len(c.Rows), len(c.Rows[0])}
			}
			if err != nil || m.IsBatch() != (c.Count > 0) || !slices.Equal(c.Shape, []int{m.Rows(), m.Cols()}) {
				t.Fatalf("got %v, %v; want the shape %v", m, err, c.Shape)
			}
			var want []complex128
			for _, e := range slices.Concat(c.Rows...) {
				want = append(want, complex128(e))
			}
			devicetest.Expect(t, m, 0, want...)
		})
	}
}
