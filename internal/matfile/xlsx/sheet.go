package xlsx

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/tilemat/tilemat/internal/matfile/delimited"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

// A sheet reads as CSV. Its rows are stored without their last empty cells, since the
// widest is known only at the end.
type sheet struct {
	rows    []row
	width   int
	pending bytes.Buffer

	uncomputed string // the first cell whose formula has no result, as in "C2"
}

type row struct {
	csv   string
	cells int
}

func (s *sheet) Read(p []byte) (int, error) {
	if s.pending.Len() == 0 {
		if len(s.rows) == 0 {
			return 0, io.EOF
		}
		s.pending.WriteString(s.rows[0].csv + strings.Repeat(",", s.width-max(s.rows[0].cells, 1)) + "\n")
		s.rows = s.rows[1:]
	}
	return s.pending.Read(p)
}

// table reads the sheet as delimited text.
func (s *sheet) table(o table.Options) (*table.Table, error) {
	wantsComma := o.Decimal != "" && o.Decimal != "point" && o.Decimal != "."
	// A cell such as "#1" starts no comment in a spreadsheet.
	o.Delimiter, o.Decimal, o.Comment = "comma", "point", cmp.Or(o.Comment, "none")
	t, err := delimited.Read(s, -1, &o)
	var remarks []string
	if wantsComma || err != nil && strings.Contains(err.Error(), o.Hint("decimal", o.Decimal)) {
		remarks = append(remarks, "a workbook is always read with a decimal point: convert text such as 1,5 to numbers in it")
	}
	if s.uncomputed != "" {
		remarks = append(remarks, fmt.Sprintf("%s stands for a formula with no saved result, as in %s: "+
			"open and save the workbook in Excel, or in LibreOffice after Recalculate Hard", delimited.Uncomputed, s.uncomputed))
	}
	for _, remark := range remarks {
		if err != nil {
			err = fmt.Errorf("%w; %s", err, remark)
		} else {
			t.Notes = append(t.Notes, remark)
		}
	}
	return t, err
}

func readSheet(ctx context.Context, book *excelize.File, name string, hasDates bool, o *table.Options) (*sheet, error) {
	stored, err := book.Rows(name)
	if err != nil {
		return nil, damaged(err)
	}
	shown, err := book.Rows(name)
	if err != nil {
		return nil, damaged(err)
	}
	s := &sheet{}
	filledRows, textBytes := 0, int64(0)
	for stored.Next() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		cells, err := stored.Columns(excelize.Options{RawCellValue: true})
		if err == nil && hasDates && shown.Next() {
			var formatted []string
			formatted, err = shown.Columns()
			for j := range min(len(cells), len(formatted)) {
				cells[j] = dateOr(cells[j], formatted[j])
			}
		}
		if err != nil {
			return nil, damaged(err)
		}
		if j := slices.Index(cells, delimited.Uncomputed); j >= 0 && s.uncomputed == "" {
			s.uncomputed, _ = excelize.CoordinatesToCellName(j+1, len(s.rows)+1)
		}
		// Many cells can share one long string, so the text may far exceed the file.
		for _, cell := range cells {
			textBytes += int64(len(cell))
		}
		if len(cells) > 0 {
			filledRows, s.width = len(s.rows)+1, max(s.width, len(cells))
		}
		const smallestElement, longestNumber = 2, 24
		if int64(filledRows)*int64(s.width)*smallestElement > o.Limit() || textBytes > o.Limit()*longestNumber/8 {
			return nil, o.TooLarge(fmt.Sprintf("the range of %d×%d cells", filledRows, s.width))
		}
		s.rows = append(s.rows, row{joinCells(cells), len(cells)})
	}
	if err := stored.Error(); err != nil {
		return nil, damaged(err)
	}
	s.rows = s.rows[:filledRows]
	return s, nil
}

// inOneLine keeps the numbers of lines in messages those of the rows.
var inOneLine = strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ", `"`, `""`)

func joinCells(cells []string) string {
	for j, cell := range cells {
		// Needless quotes would mark a row, such as one of #N/A, as the header.
		if strings.ContainsAny(cell, ",\"\r\n") {
			cells[j] = `"` + inOneLine.Replace(cell) + `"`
		}
	}
	return strings.Join(cells, ",")
}
