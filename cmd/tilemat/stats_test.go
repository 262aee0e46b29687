package main

import "testing"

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
