package xlsx

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/tilemat/tilemat/internal/matfile/table"
)

// A sheet reads as CSV. Its rows are stored without their last empty cells, since the
// widest is known only at the end.
type sheet struct {
	rows    []row
	width   int
	pending bytes.Buffer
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
		// In quotes, a name such as "#1" starts no comment.
		if strings.ContainsAny(cell, ",\"\r\n#%/`") {
			cells[j] = `"` + inOneLine.Replace(cell) + `"`
		}
	}
	return strings.Join(cells, ",")
}
