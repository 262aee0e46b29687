package main

import (
	"math"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

func TestCovAndCorrAsText(t *testing.T) {
	const complete, holed = "x,y\n1,10\n2,30\n3,20\n", "x,y,nil\n1,10,\n9,NA,\n2,30,\n,7,\n3,20,\n"
	for _, c := range []struct{ command, input, want, warning string }{
		{"cov", complete, ",x,y\nx,1,5\ny,5,100\n", ""},
		{"corr", complete, ",x,y\nx,1,0.5\ny,0.5,1\n", ""},
		{"cov", "1,10\n2,30\n3,20\n", "1,5\n5,100\n", ""},
		{"cov", holed, ",x,y,nil\nx,1,5,NaN\ny,5,100,NaN\nnil,NaN,NaN,NaN\n", "left out 2 of 5 rows"},
		{"corr", "x,y\n1,NA\nNA,2\n", ",x,y\nx,NaN,NaN\ny,NaN,NaN\n", "left out 2 of 2 rows"},
		{"cov", "# empty matrix, 0 x 1\n", "NaN\n", ""},
	} {
		got := executeWith(t.Context(), c.input, c.command, "-", "--quiet", "--device", "cpu")
		if got.stdout != c.want || !strings.Contains(got.stderr, c.warning) || c.warning == "" && got.stderr != "" {
			t.Errorf("%s of %q: got %+v, want %q and the warning %q", c.command, c.input, got, c.want, c.warning)
		}
	}
}

func TestCovLeavesOutRowsMemberByMember(t *testing.T) {
	inFolder(t, nil)
	values, err := table.Array{Rows: 3, Cols: 1, IsBatch: true, Count: 2}.Zeros(driver.Float32)
	if err != nil {
		t.Fatal(err)
	}
	for i, v := range []float64{1, 2, 3, 0, math.NaN(), 4} {
		values.Set(i, complex(v, 0))
	}
	cmd := &cobra.Command{}
	cmd.SetContext(t.Context())
	if err := (&outputFlags{path: "holed.npy"}).write(cmd, &table.Table{Array: values}); err != nil {
		t.Fatal(err)
	}
	eachDevice(t, func(t *testing.T, device string) {
		got := succeed(t, "cov", "holed.npy", "--stacked", "--device", device)
		if got.stdout != "1\n8\n" || !strings.Contains(got.stderr, "1 of 6 rows for their missing values (in member 1)") {
			t.Errorf("got %+v", got)
		}
	})
}
