package matio_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/matio"
)

// tableOptions are those of a case in tables.json.
type tableOptions struct {
	Header  *int
	Missing []string
	Columns string
	OneHot  any
}

func (o tableOptions) list() []matio.ReadOption {
	opts := []matio.ReadOption{matio.Missing(o.Missing...), matio.Columns(o.Columns)}
	if o.Header != nil {
		opts = append(opts, matio.Header(*o.Header))
	}
	switch columns := o.OneHot.(type) {
	case bool:
		opts = append(opts, matio.OneHot())
	case string:
		opts = append(opts, matio.OneHot(columns))
	}
	return opts
}

func TestTables(t *testing.T) {
	var cases []struct {
		Name, Text, File, RowNamesHeader, Hint string
		Options                                tableOptions
		Rows                                   [][]element
		Header, RowNames, Roles, Notes, Error  []string
	}
	listing, _ := testdata.ReadFile("testdata/tables.json")
	if err := json.Unmarshal(listing, &cases); err != nil || len(cases) == 0 {
		t.Fatal(len(cases), err)
	}
	dev := devicetest.Device(t, "cpu")
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			if c.File != "" {
				content, _ := testdata.ReadFile("testdata/" + c.File)
				c.Text = string(content)
			}
			var info matio.Info
			m, err := matio.Read[complex128](t.Context(), dev, strings.NewReader(c.Text), append(c.Options.list(), matio.Describe(&info))...)
			if (err != nil) != (c.Error != nil) {
				t.Fatalf("got %v, %v", m, err)
			}
			said := strings.Join(info.Notes, "\n")
			if err != nil {
				said = err.Error()
			}
			if c.Hint != "" {
				c.Error = append(c.Error, "matio."+strings.ToUpper(c.Hint[:1])+c.Hint[1:]+"(")
			}
			for _, piece := range slices.Concat(c.Notes, c.Error) {
				if !strings.Contains(said, piece) {
					t.Errorf("said %q, want %q", said, piece)
				}
			}
			if err != nil {
				return
			}
			var roles []string
			for _, column := range info.Columns {
				roles = append(roles, column.Role)
			}
			differs := func(got, want []string) bool { return want != nil && !slices.Equal(got, want) }
			if m.Rows() != len(c.Rows) || differs(info.Header, c.Header) || differs(info.RowNames, c.RowNames) || differs(roles, c.Roles) ||
				c.RowNamesHeader != "" && info.RowNamesHeader != c.RowNamesHeader {
				t.Errorf("got %d rows and %+v", m.Rows(), info)
			}
			var want []complex128
			for _, e := range slices.Concat(c.Rows...) {
				want = append(want, complex128(e))
			}
			devicetest.Expect(t, m, 0, want...)
		})
	}
}

func TestTextAndTheNameOfRowNamesAreKept(t *testing.T) {
	var info matio.Info
	m, err := matio.Read[float64](t.Context(), devicetest.Device(t, "cpu"), strings.NewReader("id,x,sex,y\np7,1,F,2\np8,3,,4\n"),
		matio.KeepText(), matio.Describe(&info))
	want := []matio.FileColumn{
		{Name: "id", Role: "rowNames"}, {Name: "x", Role: "numbers"}, {Name: "sex", Role: "text", Cells: []string{"F", ""}}, {Name: "y", Role: "numbers"},
	}
	if err != nil || !reflect.DeepEqual(info.Columns, want) {
		t.Fatalf("got %+v, %v", info.Columns, err)
	}
	var file strings.Builder
	err = matio.Write(t.Context(), &file, m, matio.Labels(info.Header, info.RowNames), matio.RowNamesHeader(info.RowNamesHeader))
	if err != nil || file.String() != "id,x,y\np7,1,2\np8,3,4\n" {
		t.Errorf("got %q, %v", &file, err)
	}
}
