// Package delimited reads and writes tables of numbers in text: CSV and its
// relatives, as people and their programs save them.
//
// A read infers the delimiter, headings, row names and decimal mark from a
// sample at the top of the file, and then streams the whole file, holding each
// row to that layout. Whatever it infers or leaves out gets a note.
package delimited

import (
	"errors"
	"io"
	"slices"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// Read reads a file of about size bytes, or of unknown size if that is negative.
func Read(src io.Reader, size int64, o *table.Options) (*table.Table, error) {
	s, err := parseSettings(o)
	if err != nil {
		return nil, err
	}
	lines := withoutFooter(withoutTop(text.NewLines(src, o).Next, o.Skip), o.SkipFooter)
	sample, err := takeSample(lines)
	if err != nil {
		return nil, err
	}
	if rows, cols, ok := emptyShape(sample); ok {
		typ := o.TypeOr(driver.Float64)
		if err := o.CheckSize(rows, cols, typ.Size()); err != nil {
			return nil, err
		}
		empty, err := table.NewArray(typ, int(rows), int(cols))
		return &table.Table{Array: empty}, err
	}
	delimiter, sample := chooseDelimiter(s, sample)
	reader := &cellReader{parser: text.NewParser(o), missing: o.Missing, delimiter: delimiter, scientific: slices.ContainsFunc(sample, hasExponents)}
	records := &scanner{settings: s, next: replay(sample, lines), delimiter: delimiter}

	t := &table.Table{}
	top := &survey{settings: s, notes: t, delimiter: delimiter, reader: reader, sample: sample}
	layout, err := top.layout(classify(s, sample, reader))
	if err != nil {
		if len(top.data) == 0 {
			err = explainNoData(records, len(sample), err)
		}
		return nil, err
	}
	b := &body{
		layout: layout, survey: top, records: records, table: t,
		style:  numberStyle{settings: s, reader: reader, notes: t, mark: s.mark},
		values: table.Builder{Type: o.TypeOr(driver.Float64)},
		held:   make([]content, len(layout.columns)),
		units:  map[int]string{},
	}
	for _, c := range layout.text {
		b.texts = append(b.texts, newCategories(c, o.KeepText))
	}
	b.learnUnits()
	if b.style.learn(top.data, layout.columns); b.style.mark == 0 {
		b.takeMarkFromCurrency()
	}
	b.reserve(size, sample)
	// From here on only the kinds of the sample's cells matter, so their storage serves again.
	for _, r := range top.data {
		records.record.cells, r.cells = r.cells, nil
	}
	for {
		r, err := records.scan()
		if errors.Is(err, io.EOF) {
			return b.finish()
		}
		if err == nil {
			err = b.add(r)
		}
		if err != nil {
			return nil, err
		}
	}
}

// explainNoData returns the fault that hid the sample's rows, such as an open
// quote, or else the given error.
func explainNoData(records *scanner, lines int, otherwise error) error {
	for range lines {
		if _, err := records.scan(); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
	}
	return otherwise
}
