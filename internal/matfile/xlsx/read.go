// Package xlsx reads a sheet of an Excel workbook. It turns the sheet into CSV, with a line
// for each row, so that headings, names and text are found as in any other table.
//
// Only the command line may import it: the library that it uses would enlarge every
// program that reads a matrix.
package xlsx

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// Read reads the sheet that has the given name, or number from 1. If that is empty, it
// reads the first visible sheet that has any cell.
func Read(ctx context.Context, file *io.SectionReader, sheetName string, o *table.Options) (*table.Table, error) {
	book, err := open(file, o)
	if err != nil {
		return nil, err
	}
	defer func() { _ = book.Close() }()
	all := book.GetSheetList()
	candidates, err := chooseSheets(book, sheetName, o)
	if err != nil {
		return nil, err
	}
	dates := markDates(book)
	for _, name := range candidates {
		s, err := readSheet(ctx, book, name, dates, o)
		if err == nil && s.width == 0 {
			continue
		}
		var t *table.Table
		if err == nil {
			t, err = s.table(*o)
		}
		choice := ""
		if sheetName == "" && len(all) > 1 {
			choice = fmt.Sprintf("the sheets are %s, and %s chooses one", quoteAll(all), o.Hint("sheet", table.Placeholder("NAME")))
		}
		switch {
		case err != nil && choice != "":
			return nil, fmt.Errorf("sheet %s: %w; %s", quoteAll([]string{name}), err, choice)
		case err != nil:
			return nil, fmt.Errorf("sheet %s: %w", quoteAll([]string{name}), err)
		case choice != "":
			t.Notes = slices.Insert(t.Notes, 0, fmt.Sprintf("read the sheet %s; %s", quoteAll([]string{name}), choice))
		}
		return t, nil
	}
	return nil, table.Errorf(table.ErrFormat, "there is no cell in the sheet %s", quoteAll(candidates))
}

func open(file *io.SectionReader, o *table.Options) (*excelize.File, error) {
	const fixedParts = 1 << 20 // styles, themes and the like
	limit := o.Limit() + fixedParts
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, damaged(err)
	}
	unpacked := 0.0
	for _, part := range archive.File {
		unpacked += float64(part.UncompressedSize64)
	}
	if unpacked > float64(limit) {
		return nil, o.TooLarge("the workbook, unpacked,")
	}
	// With the two limits equal, nothing is unpacked to a temporary file.
	book, err := excelize.OpenReader(file, excelize.Options{UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit, ShortDatePattern: datePattern})
	if err == nil {
		err = markFormulas(book)
	}
	if err != nil {
		return nil, damaged(err)
	}
	return book, nil
}

func damaged(err error) error {
	return table.Errorf(table.ErrFormat, "the workbook is damaged (%s)", text.Quote([]byte(err.Error())))
}

// chooseSheets returns the sheets to try, in order.
func chooseSheets(book *excelize.File, name string, o *table.Options) ([]string, error) {
	all := book.GetSheetList()
	if name == "" {
		return slices.DeleteFunc(all, func(sheet string) bool {
			visible, _ := book.GetSheetVisible(sheet)
			return !visible
		}), nil
	}
	if i := slices.IndexFunc(all, func(sheet string) bool { return strings.EqualFold(sheet, name) }); i >= 0 {
		return all[i : i+1], nil
	}
	if n, err := strconv.Atoi(name); err == nil && n >= 1 && n <= len(all) {
		return all[n-1 : n], nil
	}
	return nil, table.Errorf(table.ErrOption, "%s: the sheets are %s", o.Hint("sheet", name), quoteAll(all))
}

func quoteAll(names []string) string {
	return text.List(len(names), func(i int) string { return text.Quote([]byte(names[i])) })
}
