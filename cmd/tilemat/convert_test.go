package main

import (
	"strings"
	"testing"
)

func TestConvertThroughEveryFormat(t *testing.T) {
	inFolder(t, nil)
	last := "product64.npy"
	for _, next := range []string{"m.CSV", "m.mtx.gz", "m.tsv", "m.npz", "m.txt", "m.mtx", "m.npy"} {
		succeed(t, "convert", last, "-o", next)
		last = next
	}
	expectClose(t, loadFile(t, last), loadFile(t, "product64.npy"), 0)
}

func TestReaderFlags(t *testing.T) {
	for _, c := range []struct{ flags, input, stdout, stderr string }{
		{"", "x;=y\n1,5;2\n", "x,'=y\n1.5,2\n", "standard input: took line 1 for the header"},
		{"-q --no-labels", "id,x\na,1\n", "1\n", ""},
		{"--header --no-labels", "1,2\n3,4\n", "3,4\n", "took line 1 for a heading, as --header says"},
		{"--header=2 --row-names --no-labels", "1,2\n3,4\n5,6\n", "6\n", "took line 2 for a heading, as --header=2 says"},
		{"--no-header --no-row-names", ",0\n0,5\n", "NaN,0\n0,5\n", ""},
		{"--skip 1 --skip-footer 1 --delimiter : --decimal comma", "0\n1,5:2\n9\n", "1.5,2\n", ""},
		{"--columns 2-3 --missing ? --keep-empty", "1,?,3\n,,\n", "NaN,3\nNaN,NaN\n", ""},
		{"--comment !", "!c\n1\n", "1\n", "comment"},
		{"--type int32 --format tsv", "1.5,-2.5\n", "2\t-2\n", ""},
	} {
		got := executeWith(t.Context(), c.input, strings.Fields("convert - "+c.flags)...)
		if got.stdout != c.stdout || !strings.Contains(got.stderr, c.stderr) || c.stderr == "" && got.stderr != "" {
			t.Errorf("%s: got %+v, want %q and %q", c.flags, got, c.stdout, c.stderr)
		}
	}
}
