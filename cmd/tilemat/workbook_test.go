package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

// workbook returns an .xlsx file whose first sheet is empty, and whose second has a title, dates and formatted numbers.
func workbook(t *testing.T) []byte {
	t.Helper()
	book := excelize.NewFile()
	var faults []error
	fill := func(sheet string, rows map[string][]any) {
		_, err := book.NewSheet(sheet)
		faults = append(faults, err)
		for corner, cells := range rows {
			faults = append(faults, book.SetSheetRow(sheet, corner, &cells))
		}
	}
	format := func(from, to, code string) {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
		faults = append(faults, err, book.SetCellStyle("Sales", from, to, style))
	}
	fill("Sales", map[string][]any{
		"A1": {"Sales, by day"},
		"A3": {"day", "share", "due", "# of\nitems", "paid"},
		"A4": {time.Date(2024, 1, 31, 0, 0, 0, 0, time.UTC), nil, 45400, 1234.5, true},
		"A5": {time.Date(2024, 2, 1, 9, 30, 0, 0, time.UTC), 0.5, 45401, -2},
	})
	faults = append(faults, book.SetCellDefault("Sales", "B4", "0.12345678901234568")) // a float would be cut to 15 digits
	format("B4", "B5", "0%")
	format("C4", "C5", "d. mmmm")
	format("D4", "D5", `#,##0 "days";[Red](#,##0)`)
	fill("Faulty", map[string][]any{"A1": {1, 2}, "A4": {3, "#DIV/0!"}})
	fill("Vast", map[string][]any{"A1": {1}, "XFD100000": {2}})
	file, err := book.WriteToBuffer()
	if err := errors.Join(append(faults, err)...); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// rewritten returns a workbook with the XML of its second sheet changed.
func rewritten(t *testing.T, file []byte, change func(string) string) string {
	t.Helper()
	from, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	var changed strings.Builder
	to := zip.NewWriter(&changed)
	for _, part := range from.File {
		r, _ := part.Open()
		content, _ := io.ReadAll(r)
		if part.Name == "xl/worksheets/sheet2.xml" {
			content = []byte(change(string(content)))
		}
		w, _ := to.Create(part.Name)
		_, _ = w.Write(content)
	}
	if err := to.Close(); err != nil {
		t.Fatal(err)
	}
	return changed.String()
}

func TestWorkbook(t *testing.T) {
	file := workbook(t)
	inFolder(t, map[string]string{
		"book.xlsx":   string(file),
		"cut.xlsx":    rewritten(t, file, func(xml string) string { return strings.Split(xml, `<row r="5"`)[0] }),
		"padded.xlsx": rewritten(t, file, func(xml string) string { return xml + strings.Repeat(" ", 3<<20) }),
	})
	const sales = "day,share,\"# of items\",paid\n2024-01-31,0.12345678901234568,1234.5,1\n\"2024-02-01 09:30:00\",0.5,-2,NaN\n"
	for _, c := range []struct{ line, stdout, says string }{
		{"book.xlsx", sales, `read the sheet "Sales"; the sheets are "Sheet1", "Sales", "Faulty", "Vast"`},
		{"book.xlsx:sales", sales, `text: column 3 ("due")`},
		{"- --sheet=2", sales, "line 3 for the header"},
		{"book.xlsx --sheet=Faulty", "", `sheet "Faulty": line 4, column 2: "#DIV/0!"`},
		{"book.xlsx --sheet=Sheet1", "", "no cell"},
		{"book.xlsx --sheet=Costs", "", `the sheets are "Sheet1"`},
		{"book.xlsx:Vast --max-bytes=1MB", "", "100000×16384 cells is past the size limit"},
		{"padded.xlsx --max-bytes=1MB", "", "unpacked, is past the size limit"},
		{"cut.xlsx", "", "damaged"},
	} {
		got := executeWith(t.Context(), string(file), strings.Fields("convert "+c.line)...)
		if got.stdout != c.stdout || (got.status == 0) != (c.stdout != "") || !strings.Contains(got.stderr, c.says) {
			t.Errorf("%s: got %+v", c.line, got)
		}
	}
}

func TestWorkbookCells(t *testing.T) {
	// As XlsxWriter does, the second book asks to be computed when it is opened.
	book, err := excelize.OpenReader(bytes.NewReader(workbook(t)))
	if err != nil {
		t.Fatal(err)
	}
	if err := book.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: new(true)}); err != nil {
		t.Fatal(err)
	}
	stale, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	const notAvailable, noResult = `<c t="e"><v>#N/A</v></c>`, "formula with no saved result, as in B2"
	saved := workbook(t)
	for _, c := range []struct {
		file                       []byte
		cells, flags, stdout, says string
	}{
		{saved, `<c><v>3</v></c><c><f>A2-3</f><v>0</v></c>`, "", "1,2\n3,0\n", ""},
		{saved, `<c><v>3</v></c><c t="str"><f>""</f><v></v></c>`, "", "1,2\n3,NaN\n", ""},
		{saved, `<c><v>3</v></c><c><f>A2*2</f><v/></c>`, "", "", noResult},
		{saved, `<c><v>3</v></c><c r="B2"><f>A2*2</f></c>`, "--columns=1", "1\n3\n", noResult},
		{stale.Bytes(), `<c><v>3</v></c><c><f>A2*2</f><v>0</v></c>`, "", "", noResult},
		{stale.Bytes(), `<c><f>1+2</f><v>3</v></c><c><f>A2-3</f><v>0</v></c>`, "", "1,2\n3,0\n", ""},
		{saved, notAvailable + notAvailable + `</row><row>` + notAvailable + `<c><v>4</v></c>`, "--skip=1", "NaN,NaN\nNaN,4\n", ""},
		{saved, `<c><v>3</v></c><c t="str"><v>4,5</v></c>`, "", "", "convert text such as 1,5 to numbers"},
	} {
		file := rewritten(t, c.file, func(string) string {
			return `<worksheet><sheetData><row><c><v>1</v></c><c><v>2</v></c></row><row>` + c.cells + `</row></sheetData></worksheet>`
		})
		got := executeWith(t.Context(), file, strings.Fields("convert - --sheet=2 "+c.flags)...)
		if got.stdout != c.stdout || !strings.Contains(got.stderr, c.says) {
			t.Errorf("%s: got %+v", c.cells, got)
		}
	}
}

func TestOnlyTheCommandLineLinksExcelize(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip(err)
	}
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "../../matio", "../../wasm/matio")
	list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	packages, err := list.Output()
	if err != nil || !bytes.Contains(packages, []byte("matfile/delimited")) || bytes.Contains(packages, []byte("excelize")) {
		t.Errorf("got %v and the packages\n%s", err, packages)
	}
}
