package matfile

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/matfile/table"
)

// faultyTable returns a file with the faults that real ones have, and its count of rows of data.
func faultyTable(random *rand.Rand) (content string, rows int) {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	oneIn := func(n int) bool { return random.IntN(n) == 0 }
	delimiter := pick(",", ",", ";", "\t", " ")
	columns := []string{pick("1#.5", "1#.5", "#%")} // in a cell, # stands for the number of its row
	for range random.IntN(4) {
		columns = slices.Insert(columns, random.IntN(len(columns)+1), pick("#", "#.25", "#%", "$#", "p#", "cat", "2024-01-0#", "#kg", "202#"))
	}
	var lines []string
	add := func(cell func(pattern string) string) {
		cells := make([]string, len(columns))
		for j, pattern := range columns {
			cells[j] = cell(pattern)
		}
		lines = append(lines, strings.Join(cells, delimiter))
	}
	hasHeader := !oneIn(3)
	if hasHeader {
		if oneIn(4) {
			lines = append(lines, "Results of the survey", "")
		}
		add(func(string) string { return pick("alpha", "beta", "gamma") })
		if delimiter != " " && oneIn(6) {
			add(func(string) string { return "" })
		}
	}
	rows = 2 + random.IntN(4)
	whole := random.IntN(rows)
	for i := range rows {
		fault := random.IntN(10)
		placeholder := pick("?", "-", "..", "*", "NA")
		// Nothing can tell a word at the very top from a heading.
		if i > 0 && i > whole {
			placeholder = pick(placeholder, "n.d.", "five", "2O", "#DIV/0!", "(3)")
		}
		add(func(pattern string) string {
			isText := pattern == "p#" || pattern == "cat" || strings.HasPrefix(pattern, "2024-")
			if i != whole && !isText && (fault == 0 || fault == 1 && oneIn(2)) {
				return placeholder
			}
			return strings.ReplaceAll(pattern, "#", strconv.Itoa(i+1))
		})
		if line := &lines[len(lines)-1]; i != whole && fault == 2 {
			*line += delimiter + "7"
		} else if end := strings.LastIndex(*line, delimiter); i > whole && fault == 3 && end > 0 {
			*line = (*line)[:end]
		}
	}
	if len(columns) > 1 && delimiter != " " && oneIn(4) {
		lines = append(lines, "", "Source: our own survey")
	}
	return strings.Join(lines, "\n") + "\n", rows
}

// follow returns the options as a user would set them after a hint.
func follow(t *testing.T, o table.Options, name string, value any) table.Options {
	switch name {
	case "header":
		o.Header = new(value.(int))
	case "rowNames":
		o.RowNames = new(value.(bool))
	case "skip":
		o.Skip = value.(int)
	case "skipFooter":
		o.SkipFooter = value.(int)
	case "columns":
		o.Columns = value.(string)
	case "missing":
		o.Missing = append(slices.Clone(o.Missing), value.(string))
	case "decimal":
		o.Decimal = value.(string)
	case "comment":
		o.Comment = value.(string)
	case "oneHot":
		o.OneHotAll = true
	case "delimiter":
		o.Delimiter, _ = value.(string)
		o.Delimiter = cmp.Or(o.Delimiter, ":")
	default:
		t.Fatalf("cannot follow the hint %s=%v", name, value)
	}
	return o
}

func TestNoHintLosesARow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	cured := map[string]int{}
	var try func(content string, rows int, o table.Options, path []string)
	try = func(content string, rows int, o table.Options, path []string) {
		hints := map[string]table.Options{}
		o.Spell = func(name string, value any) string {
			hint := fmt.Sprintf("<%s=%v>", name, value)
			if _, isVague := value.(table.Placeholder); name != "keepEmpty" && (!isVague || name == "delimiter") {
				hints[hint] = follow(t, o, name, value)
			}
			return hint
		}
		got, err := read(content, o)
		if err == nil {
			if got.Rows < rows || got.Cols == 0 {
				t.Errorf("%q, after %v: %d×%d, but the file has %d rows", content, path, got.Rows, got.Cols, rows)
			}
			for _, hint := range path {
				cured[hint[1:strings.IndexByte(hint, '=')]]++
			}
			return
		}
		for hint, next := range hints {
			if strings.Contains(err.Error(), hint) && !slices.Contains(path, hint) && len(path) < 4 {
				try(content, rows, next, append(slices.Clone(path), hint))
			}
		}
	}
	for range 5000 {
		content, rows := faultyTable(random)
		try(content, rows, table.Options{}, nil)
	}
	for _, name := range []string{"missing", "columns", "rowNames", "skipFooter"} {
		if cured[name] == 0 {
			t.Errorf("the hint %s never led to a matrix", name)
		}
	}
}
