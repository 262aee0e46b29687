package delimited

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// mostCategories is the count past which a column is taken to hold ids or free text,
// and is one-hot encoded only for a user who names it.
const mostCategories = 100

// categories gathers the cells of a text column, each distinct one once.
type categories struct {
	textColumn
	names  []string
	codeOf map[string]int32 // the index in names; nil if the cells are not wanted
	codes  []int32          // one for each row
}

func newCategories(c textColumn, keep bool) *categories {
	gathered := &categories{textColumn: c}
	if keep || c.encoding != leaveOut {
		gathered.codeOf = map[string]int32{}
	}
	return gathered
}

// addText takes a row's cells in the text columns.
func (b *body) addText(r *record) error {
	for _, c := range b.texts {
		content := r.cells[c.index]
		if c.strict {
			_, _, isNumber := b.style.reader.parser.Parse(content.text, cmp.Or(b.style.mark, '.'))
			if isNumber && !b.style.reader.isDeclaredMissing(content) {
				return b.numberInText(r, c.index)
			}
		}
		if c.codeOf == nil {
			continue
		}
		code, known := c.codeOf[string(content.text)]
		if !known {
			const mapEntry = 48
			code = int32(len(c.names))
			c.codeOf[string(content.text)], c.names = code, append(c.names, text.String(content.text))
			b.textBytes += int64(2*len(content.text) + mapEntry)
		}
		c.codes = append(c.codes, code)
		b.textBytes += 4
		if b.survey.KeepText {
			b.textBytes += stringHeader
		}
		if c.encoding == encodeIfFew && len(c.names) > mostCategories {
			c.encoding, b.tooVaried = leaveOut, append(b.tooVaried, c.index)
			if !b.survey.KeepText {
				c.names, c.codeOf, c.codes = nil, nil, nil
			}
		}
	}
	return nil
}

func (c *categories) cells() []string {
	cells := make([]string, len(c.codes))
	for i, code := range c.codes {
		cells[i] = c.names[code]
	}
	return cells
}

// rank sorts the categories, so that files with the same ones get the same columns. It returns
// their names, and for each code its place among them, which is -1 for a missing value.
func (c *categories) rank(reader *cellReader) (sorted []string, places []int) {
	var codes []int
	values, allNumbers := make([]float64, len(c.names)), true
	places = make([]int, len(c.names))
	for code, name := range c.names {
		places[code] = -1
		content := cell{text: []byte(name)}
		isNone := bytes.EqualFold(content.text, []byte("none")) // as in none, some, all
		if name == "" || reader.isDeclaredMissing(content) || reader.isMissing(content) && !isNone {
			continue
		}
		var err error
		values[code], err = strconv.ParseFloat(name, 64)
		codes, allNumbers = append(codes, code), allNumbers && err == nil
	}
	slices.SortFunc(codes, func(a, b int) int {
		if allNumbers && values[a] != values[b] {
			return cmp.Compare(values[a], values[b])
		}
		return strings.Compare(c.names[a], c.names[b])
	})
	for place, code := range codes {
		sorted, places[code] = append(sorted, c.names[code]), place
	}
	return sorted, places
}

// encode puts a column of 0 and 1 for each category where its text column stood.
func (b *body) encode(t *table.Table) error {
	type expansion struct {
		*categories
		sorted []string
		places []int
	}
	expansions := map[int]expansion{}
	for _, c := range b.texts {
		if c.encoding != leaveOut {
			sorted, places := c.rank(b.style.reader)
			expansions[c.index] = expansion{c, sorted, places}
			t.Notef("one-hot encoded %s as %s", b.describe(c.index), plural(len(sorted), "column"))
			if slices.Contains(places, -1) {
				t.Notef("a row with a missing value in %s has 0 in each of them", b.describe(c.index))
			}
		}
	}
	if len(expansions) == 0 {
		return nil
	}
	isNumeric := setOf(b.columns)
	order := slices.DeleteFunc(slices.Clone(b.order), func(j int) bool { return !isNumeric[j] && expansions[j].categories == nil })
	var header []string
	for _, j := range order {
		name := cmp.Or(b.name(j), fmt.Sprint("column", j+1))
		if isNumeric[j] {
			header = append(header, name)
		}
		for _, category := range expansions[j].sorted {
			header = append(header, name+"_"+category)
		}
	}
	size := t.Type.Size()
	if float64(t.Rows)*float64(len(header))*float64(size) > float64(b.survey.Limit()) {
		return b.survey.TooLarge(fmt.Sprintf("the one-hot encoded matrix of %d×%d", t.Rows, len(header)))
	}
	wide, err := table.NewArray(t.Type, t.Rows, len(header))
	if err != nil {
		return err
	}
	from, to := 0, 0
	for _, j := range order {
		if e, isEncoded := expansions[j]; isEncoded {
			for i, code := range e.codes {
				if place := e.places[code]; place >= 0 {
					wide.Set(i*wide.Cols+to+place, 1)
				}
			}
			to += len(e.sorted)
			continue
		}
		for i := range t.Rows {
			copy(wide.Data[(i*wide.Cols+to)*size:][:size], t.Data[(i*t.Cols+from)*size:])
		}
		from, to = from+1, to+1
	}
	t.Array, t.Header = wide, header
	return nil
}

// noteText names the text columns that are not in the matrix, but for those that the user did not choose.
func (b *body) noteText(t *table.Table) {
	if len(b.texts) == 0 {
		return
	}
	var leftOut []int
	isChosen, isVaried := setOf(b.order), setOf(b.tooVaried)
	for _, c := range b.texts {
		if c.encoding == leaveOut && isChosen[c.index] && !isVaried[c.index] {
			leftOut = append(leftOut, c.index)
		}
	}
	if len(leftOut) > 0 {
		t.Notef("left out %s of text: %s; to turn categories into columns of 0 and 1, use %s",
			plural(len(leftOut), "column"), b.describeAll(leftOut), b.survey.Hint("oneHot", b.oneHotValue(leftOut)))
	}
	if len(b.tooVaried) > 0 {
		t.Notef("left out %s of text with over %d different cells: %s; %s encodes any column that it lists",
			plural(len(b.tooVaried), "column"), mostCategories, b.describeAll(b.tooVaried), b.survey.Hint("oneHot", table.Placeholder("LIST")))
	}
}

// listColumns describes every column of the file.
func (b *body) listColumns() []table.Column {
	all := make([]table.Column, b.width)
	for j := range all {
		all[j] = table.Column{Name: b.name(j), Role: table.Omitted}
	}
	for _, j := range b.columns {
		all[j].Role = table.Numbers
	}
	if b.names != noColumn {
		all[b.names].Role = table.RowNames
	}
	for _, c := range b.texts {
		if all[c.index].Role = table.Text; c.encoding != leaveOut {
			all[c.index].Role = table.OneHot
		}
		if b.survey.KeepText {
			all[c.index].Cells = c.cells()
		}
	}
	return all
}
