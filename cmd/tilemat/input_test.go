package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/version"
)

func TestTables(t *testing.T) {
	const folder = "../../matio/testdata/"
	var cases []struct {
		Name, Text, File, RowNamesHeader, Hint string
		Options                                map[string]any
		Rows                                   [][]any
		Header, RowNames, Notes, Error         []string
	}
	listing, _ := os.ReadFile(folder + "tables.json")
	if err := json.Unmarshal(listing, &cases); err != nil || len(cases) == 0 {
		t.Fatal(len(cases), err)
	}
	flag := func(option string) string { return "--" + strings.Replace(option, "oneHot", "one-hot", 1) }
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			args := []string{"convert", "-"}
			if c.File != "" {
				args[1] = folder + c.File
			}
			for option, value := range c.Options {
				if value == true {
					args = append(args, flag(option))
				} else {
					args = append(args, flag(option)+"="+strings.Trim(fmt.Sprint(value), "[]"))
				}
			}
			got := executeWith(t.Context(), c.Text, append(args, "--no-labels")...)
			if (got.status != 0) != (c.Error != nil) {
				t.Fatalf("got %+v", got)
			}
			if c.Hint != "" {
				c.Error = append(c.Error, flag(c.Hint))
			}
			for _, piece := range slices.Concat(c.Notes, c.Error) {
				if !strings.Contains(got.stderr, piece) {
					t.Errorf("said %q, want %q", got.stderr, piece)
				}
			}
			if rows, _ := csv.NewReader(strings.NewReader(got.stdout)).ReadAll(); fmt.Sprint(rows) != fmt.Sprint(c.Rows) {
				t.Errorf("got %v, want %v", rows, c.Rows)
			}
			if len(c.Header) > 0 {
				lines, _ := csv.NewReader(strings.NewReader(executeWith(t.Context(), c.Text, args...).stdout)).ReadAll()
				if first := lines[0]; !slices.Equal(first[len(first)-len(c.Header):], c.Header) || c.RowNamesHeader != "" && first[0] != c.RowNamesHeader {
					t.Errorf("got the header %q", first)
				}
			}
		})
	}
}

func TestVersion(t *testing.T) {
	if got := succeed(t, "--version"); got.stdout != "tilemat "+version.Number+"\n" {
		t.Errorf("got %+v", got)
	}
}
