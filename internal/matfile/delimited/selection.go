package delimited

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// A selection is a list of columns as a user writes it: numbers from 1, ranges and
// names, with commas between them. An item in quotes is always a name.
type selection struct {
	option string // the one that gave it
	items  []cell
}

func (s *settings) parseSelection(option, list string) (selection, error) {
	chosen := selection{option: option}
	if list == "" {
		return chosen, nil
	}
	cells := scanner{settings: &settings{Options: &table.Options{}}, next: replay([]text.Line{{Text: []byte(list)}}, endOfFile), delimiter: ','}
	r, err := cells.scan()
	isInvalid := func(item cell) bool {
		first, last, isRange := parseRange(item)
		return len(item.text) == 0 && !item.quoted || isRange && (first < 1 || last < first)
	}
	if err != nil || slices.ContainsFunc(r.cells, isInvalid) {
		return chosen, table.Errorf(table.ErrOption, "%s: list columns by name, or by number from 1, as in 2-4,7,price", s.Hint(option, list))
	}
	chosen.items = r.cells
	return chosen, nil
}

// parseRange reads "2-4" or "7".
func parseRange(item cell) (first, last int64, ok bool) {
	from, to, isRange := strings.Cut(string(item.text), "-")
	if !isRange {
		to = from
	}
	first, err := strconv.ParseInt(strings.TrimSpace(from), 10, 64)
	last, lastErr := strconv.ParseInt(strings.TrimSpace(to), 10, 64)
	return first, last, err == nil && lastErr == nil && !item.quoted
}

// resolve returns the chosen columns, from 0. Numbers past the last column, such as
// years, are tried as names.
func (s *survey) resolve(chosen selection, l *layout) ([]int, error) {
	if chosen.items == nil {
		return nil, nil
	}
	const repeated = -1
	byName := make(map[string]int, len(l.header))
	for j, c := range l.header {
		name := text.String(c.text)
		if _, seen := byName[name]; seen {
			j = repeated
		}
		byName[name] = j
	}
	var columns []int
	for _, item := range chosen.items {
		from, to, isRange := parseRange(item)
		first, found := byName[string(item.text)]
		last := first
		if isRange && to <= int64(l.width) {
			first, last, found = int(from-1), int(to-1), true
		} else if isRange && !found {
			var foundLast bool
			first, found = byName[strconv.FormatInt(from, 10)]
			last, foundLast = byName[strconv.FormatInt(to, 10)]
			found = found && foundLast && first <= last
		}
		problem := ""
		switch {
		case !found && isRange:
			problem = fmt.Sprintf("there is no column %s: the rows have only %s", item.text, plural(l.width, "cell"))
		case !found && l.header == nil:
			problem = fmt.Sprintf("no column is named %s, as no header was found: give its number", text.Quote(item.text))
		case !found:
			problem = fmt.Sprintf("no column is named %s: the names are %s", text.Quote(item.text), text.List(l.width, func(j int) string { return text.Quote(l.header[j].text) }))
		case first == repeated:
			problem = fmt.Sprintf("several columns are named %s: give the number of one", text.Quote(item.text))
		}
		if problem != "" {
			return nil, table.Errorf(table.ErrOption, "%s: %s", s.Hint(chosen.option, table.Placeholder("LIST")), problem)
		}
		for j := first; j <= last; j++ {
			columns = append(columns, j)
		}
	}
	return columns, nil
}

// spellColumns is the inverse of resolve: it gives "1,3-5".
func spellColumns(columns []int) string {
	var items []string
	for start, end := 0, 1; start < len(columns); start, end = end, end+1 {
		for end < len(columns) && columns[end] == columns[end-1]+1 {
			end++
		}
		item := strconv.Itoa(columns[start] + 1)
		if end-start > 1 {
			item += "-" + strconv.Itoa(columns[end-1]+1)
		}
		items = append(items, item)
	}
	return strings.Join(items, ",")
}
