package xlsx

import (
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

// A workbook stores a date as a count of days, and only the cell's number format tells it
// from a number. Excelize's rows do not give the format, but they can apply it.

const (
	generalFormat = 0
	dateFormat    = 14 // shown by datePattern
	datePattern   = "yyyy-mm-dd hh:mm:ss"
)

// markDates changes the formats, in memory, so that every date and time is shown in one
// way and nothing else is formatted. It reports whether there is a format for dates.
func markDates(book *excelize.File) (found bool) {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return false
	}
	custom := map[int]string{}
	if book.Styles.NumFmts != nil {
		for _, format := range book.Styles.NumFmts.NumFmt {
			custom[format.NumFmtID] = format.FormatCode
		}
		book.Styles.NumFmts = nil
	}
	for i, style := range book.Styles.CellXfs.Xf {
		id := generalFormat
		if style.NumFmtID != nil && isDateFormat(*style.NumFmtID, custom) {
			id, found = dateFormat, true
		}
		book.Styles.CellXfs.Xf[i].NumFmtID = &id
	}
	return found
}

func isDateFormat(id int, custom map[int]string) bool {
	code, isCustom := custom[id]
	if !isCustom { // the standard's formats, and those it reserves for East Asia and Thailand
		return id >= 14 && id <= 22 || id >= 27 && id <= 36 || id >= 45 && id <= 47 || id >= 50 && id <= 58 || id >= 71 && id <= 81
	}
	parser := nfp.NumberFormatParser()
	for _, section := range parser.Parse(code) {
		for _, token := range section.Items {
			if token.TType == nfp.TokenTypeDateTimes || token.TType == nfp.TokenTypeElapsedDateTimes {
				return true
			}
		}
	}
	return false
}

// dateOr returns a cell as a date or a time if it is shown as one, and otherwise as it is stored.
func dateOr(stored, shown string) string {
	date, time, isDate := strings.Cut(shown, " ")
	days, err := strconv.ParseFloat(stored, 64)
	switch {
	case !isDate || err != nil:
		return stored
	case days < 1:
		return time
	case time == "00:00:00":
		return date
	}
	return shown
}
