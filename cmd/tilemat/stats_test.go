package main

import (
	"strings"
	"testing"
)

func TestStatsGivesNumPysResult(t *testing.T) {
	inFolder(t, nil)
	eachDevice(t, func(t *testing.T, device string) {
		succeed(t, "stats", "samples.npy", "--device", device, "-o", "got.npy")
		expectClose(t, loadFile(t, "got.npy"), loadFile(t, "stats.npy"), 40) // the count of rows
	})
}

func TestStatsAsText(t *testing.T) {
	for input, want := range map[string]string{
		"x,one,nil\n1,5,\n2,,\n3,NA,\n": ",x,one,nil\ncount,3,1,0\nmean,2,5,NaN\nstd,1,NaN,NaN\nmin,1,5,NaN\nmax,3,5,NaN\n",
		"# empty matrix, 0 x 1\n":       "count,0\nmean,NaN\nstd,NaN\nmin,NaN\nmax,NaN\n",
	} {
		if got := executeWith(t.Context(), input, "stats", "-", "--device", "cpu"); got.stdout != want {
			t.Errorf("%q: got %+v, want %q", input, got, want)
		}
	}
}

func TestStatsWithQuantiles(t *testing.T) {
	const want = "min,1,7,NaN\nmax,9,9,NaN\n\"25%\",1.75,7.5,NaN\n\"50%\",3,8,NaN\n\"87.5%\",7.125,8.75,NaN\n"
	eachDevice(t, func(t *testing.T, device string) {
		got := executeWith(t.Context(), "a,b,c\n9,,\n2,9,\n4,7,\n1,,\n", "stats", "-", "--quantiles", "0.25, .5", "--quantiles", "0.875", "--device", device)
		if !strings.HasSuffix(got.stdout, want) {
			t.Errorf("got %+v, want it to end in %q", got, want)
		}
	})
}
