package matfile

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

func inUTF16(s string, order binary.ByteOrder) string {
	b, _ := binary.Append(nil, order, utf16.Encode([]rune(s)))
	return string(b)
}

// pastSample is more rows than a layout is inferred from.
const pastSample = 3000

var manyIDs = func() (content string) {
	for i := range 101 {
		content += fmt.Sprintf("1,id%d,2\n", i)
	}
	return content
}()

var delimitedCases = []readCase{
	// Encodings and delimiters.
	{name: "UTF-16BE", content: inUTF16("\ufeff😀,y\n1,2\n", binary.BigEndian), want: "1 2", says: "😀"},
	{name: "UTF-16 with half a surrogate pair", content: "\xff\xfe\x3d\xd8x\x00\n\x001\x00", want: "1", says: "\ufffdx"},
	{name: "Windows-1252 beyond Latin-1", content: "\x80\x9f\x81\xe9\n1\n", want: "1", says: "€Ÿ\ufffdé"},
	{name: "UTF-16 unmarked", content: inUTF16("1\t2\r\n", binary.LittleEndian), want: "1 2"},
	{name: "UTF-16 cut", content: inUTF16("\ufeff1,2", binary.LittleEndian)[:7], cause: table.ErrFormat, says: "cut short"},
	{name: "mixed line ends", content: "1,2\r\n3,4\r5,6\n\r\r\n7,8\n\x1a", want: "1 2; 3 4; 5 6; 7 8"},
	{name: "line numbers under CRLF", content: "1\r\n2\r\n\r\nx\r\n", cause: table.ErrFormat, says: "line 4"},
	{name: "comma and space", content: "1, 2\n3,\t4\n", want: "1 2; 3 4"},
	{name: "spaces and tabs", content: "1 \t2  3\n4 5\t6 \n", want: "1 2 3; 4 5 6"},
	{name: "sep line", content: "sep=:\n1:2\n", want: "1 2"},
	{name: "Markdown", content: "```\n| x | y |\n|---|--:|\n| 1 | 2 |\n```\n", want: "1 2", says: "line 2 for the header|2 columns"},
	{name: "tabs that align", content: "1\t\t2\n100000000\t3\n", cause: table.ErrFormat, says: "line 2|--delimiter=space"},
	{name: "given delimiter", content: "1\t\t2\n10\t3\n", options: table.Options{Delimiter: "space"}, want: "1 2; 10 3"},
	{name: "bad delimiter", content: "1", options: table.Options{Delimiter: "ab"}, cause: table.ErrOption, says: "--delimiter"},
	{name: "open quote", content: "a,1\n\"b,2\nc,3\n", cause: table.ErrFormat, says: "line 2|never closed"},
	{name: "open quote at the top", content: "\"1,2\n3,4\n", cause: table.ErrFormat, says: "line 1|never closed"},
	{name: "text after a quote", content: "1,2\n3,\"4\"5\n", cause: table.ErrFormat, says: "line 2, column 2"},

	// Numbers.
	{name: "spellings", content: "+1,.5,2.,1D2,−3,１２,TRUE,n/a,-Infinity,#N/A\n", want: "1 0.5 2 100 -3 12 1 NaN -Inf NaN"},
	{name: "Go's spellings", content: "1,2\n1_0,0x10\n", cause: table.ErrFormat, says: "1_0"},
	{name: "spaces and decimal commas", content: "1,5 200,5\n3,25 4\n", want: "1.5 200.5; 3.25 4", says: "decimal"},
	{name: "thousands commas", content: "\"1,234\",2.5\n", want: "1234 2.5", says: "thousands"},
	{name: "thousands points", content: "1.234;2\n1.234,5;3\n", want: "1234 2; 1234.5 3", says: "thousands"},
	{name: "thousands spaces", content: "1 234,5;2\xa0000\n", want: "1234.5 2000", says: "thousands"},
	{name: "three decimals", content: "1.234,5.678\n", want: "1.234 5.678"},
	{name: "doubtful comma", content: "\"1,234\",5\n", cause: table.ErrAmbiguous, says: "line 1|--decimal=point|--decimal=comma"},
	{name: "doubtful comma settled", content: "\"1,234\",5\n", options: table.Options{Decimal: "comma"}, want: "1.234 5"},
	{name: "doubtful point", content: "1.234;5\n", want: "1.234 5", says: "--decimal=comma"},
	{name: "two doubtful marks", content: "1.234;5,678\n", cause: table.ErrAmbiguous, says: "5,678"},
	{name: "mixed marks", content: "1.5;2\n3;4,5\n", cause: table.ErrAmbiguous, says: "line 2, column 2|line 1, column 1"},
	{name: "column of decimal commas", content: "1,5\n2\n", cause: table.ErrFormat, says: "line 2|--decimal=comma"},
	{name: "headed column of decimal commas", content: "x\n1,5\n2,5\n", cause: table.ErrAmbiguous, says: "line 1|--decimal=comma"},
	{name: "that column settled", content: "x\n1,5\n2\n", options: table.Options{Decimal: "comma"}, want: "1.5; 2", says: "header"},
	{name: "split number", content: "1,05\n2,50\n", want: "1 5; 2 50", says: "as two cells"},
	{name: "complex", content: "1,(1+-2j)\n3-4i,1e-1j\n", want: "(1+0i) (1-2i); (3-4i) (0+0.1i)", says: "complex"},
	{name: "overflow", content: "1e999\n", cause: table.ErrValue, says: "line 1|overflows"},
	{name: "integer past 2^53", content: "9007199254740993\n", cause: table.ErrValue, says: "--type=float64"},
	{name: "rounded once", content: "7.038531e-26\n", options: as(driver.Float32), want: fmt.Sprint(float64(float32(7.038531e-26)))},
	{name: "to int32", content: "2.5,3.5\n", options: rounded(driver.Int32), want: "2 4"},
	{name: "units", content: "x,y\n5 kg,1\n6 kg,2\n", cause: table.ErrFormat, says: "line 2, column 1|unit"},
	{name: "dash", content: "1,2\n3,-\n", cause: table.ErrFormat, says: "--missing"},
	{name: "declared missing", content: "-,-999,1\n", options: table.Options{Missing: []string{"-", "-999"}}, want: "NaN NaN 1"},

	// Headings.
	{name: "export details", content: "Source,lab\nRows,2\n\nid,x,y\n1,2,3\n", want: "1 2 3", says: "line 1 and 1 more for a title|line 4 for the header"},
	{name: "title with a number", content: "Run 7\n1 2 3\n4 5 6\n", want: "1 2 3; 4 5 6", says: "title"},
	{name: "units row", content: "x,y,z\n-,kg,-\n1,2,3\n", want: "1 2 3", says: "line 1 for the header|line 2 for units"},
	{name: "group names", content: "A,,B,\nw,x,y,z\n1,2,3,4\n", want: "1 2 3 4", says: "line 2 for the header"},
	{name: "word atop one column", content: "x\nfive\n6\n", cause: table.ErrAmbiguous, says: "line 2|--header=2"},
	{name: "two header rows given", content: "x\nkg\n6\n", options: table.Options{Header: new(2)}, want: "6"},
	{name: "no header given", content: "x,y\n1,2\n", options: table.Options{Header: new(0)}, cause: table.ErrAmbiguous, says: "line 1"},
	{name: "sodium", content: "K,Na\n1,2\n", want: "1 2", says: "header"},
	{name: "hash as a name", content: "#,x\n1,2\n", want: "1 2", says: "header"},
	{name: "years", content: "id,2020,2021\n1,2,3\n", want: "1 2 3", says: "header"},
	{name: "years or data", content: "city,2020,2021\nOslo,2,3\n", cause: table.ErrAmbiguous, says: "line 1|--header|--no-header"},
	{name: "numbered columns", content: "0,1\n1.5,2.0\n", want: "0 1; 1.5 2", says: "--header"},
	{name: "corner or gap", content: ",10,20\n0,1,2\n1,3,4\n", cause: table.ErrAmbiguous, says: "line 1|--header"},
	{name: "gap in the first cell", content: ",5\n7,6\n", want: "NaN 5; 7 6", says: "--header"},
	{name: "header too wide", content: "x,y,z\n1,2\n", cause: table.ErrAmbiguous, says: "line 1|3 cells against 2|--skip=1"},
	{name: "header alone", content: "x,y\n", cause: table.ErrFormat, says: "no row of numbers"},
	{name: "skipped lines", content: "7\n1,2\n\nTotal 3\n\n", options: table.Options{Skip: 1, SkipFooter: 1}, want: "1 2"},

	// Names, and what is empty.
	{name: "dates", content: "2024-01-01 10:00,5\n2024-01-02 11:00,6\n", want: "5; 6", says: "row names"},
	{name: "numbered names", content: "Sample 1\t5\nSample 2\t6\n", want: "5; 6", says: "row names"},
	{name: "names last", content: "1,2,setosa\n3,4,virginica\n", want: "1 2; 3 4", says: "column 3 for row names"},
	{name: "more text", content: "id,city,x,remark\na,Oslo,1,fine\n", want: "1", says: `column 2 ("city"), column 4 ("remark")`},
	{name: "measures are no names", content: "1.5 metres,1\n2.5 metres,2\n", cause: table.ErrAmbiguous, says: "1.5 metres"},
	{name: "named row of NA", content: "a,NA,NA\nb,1,2\n", want: "NaN NaN; 1 2", says: "row names"},
	{name: "named row of gaps", content: "id,x,y\na,,\nb,1,2\n", want: "NaN NaN; 1 2", says: "row names"},
	{name: "name of two lines", content: "\"a\nb\",1\nc,2\n", want: "1; 2", says: "runs on"},
	{name: "names refused", content: ",x\n0,5\n", options: table.Options{RowNames: new(false)}, want: "0 5", says: "header"},
	{name: "names given", content: "7,5\n", options: table.Options{RowNames: new(true)}, want: "5"},
	{name: "comment or name", content: "a,1\n#2 seed,2\n", cause: table.ErrAmbiguous, says: "line 2|--comment=none"},
	{name: "no comments", content: "a,1\n#2 seed,2\n", options: table.Options{Comment: "none"}, want: "1; 2", says: "row names"},
	{name: "total", content: "a,1\nb,2\nTotal,3\n", want: "1; 2; 3", says: "line 3|--skip-footer=1"},
	{name: "text column", content: "1,a,2\n3,b,4\n", want: "1 2; 3 4", says: "text: column 2"},
	{name: "chosen columns", content: "1,a,2\n3,b,4\n", options: table.Options{Columns: "3,1"}, want: "2 1; 4 3"},
	{name: "column out of range", content: "1,2\n", options: table.Options{Columns: "1-9999999999"}, cause: table.ErrOption, says: "--columns"},
	{name: "delimiter at the end", content: "x,y\n1,2,\n3,4,\n", want: "1 2; 3 4", says: "1 column"},
	{name: "empty row", content: "1,2\n,\n3,4\n", want: "1 2; 3 4", says: "line 2|--keep-empty"},
	{name: "empty kept", content: "1,2,\n,,\n", options: table.Options{KeepEmpty: true}, want: "1 2 NaN; NaN NaN NaN"},
	{name: "gap in one column", content: "1\n\n3\n\"\"\n\n", want: "1; 3; NaN", says: "line 2|--keep-empty"},
	{name: "that gap kept", content: "1\n\n3\n\n", options: table.Options{KeepEmpty: true}, want: "1; NaN; 3"},

	{name: "units above money", content: "id,price,n\n-,dollars,-\na,$5,2\n", want: "5 2", says: "line 2 for units"},
	{name: "quarters", content: "1,2024Q1,2\n3,2024Q2,4\n", want: "1 2; 3 4", says: "text: column 2"},
	{name: "column of placeholders", content: "1,?,2\n3,?,4\n", cause: table.ErrFormat, says: "--missing='?'"},
	{name: "only text", content: "kind,cap\np,x\n", cause: table.ErrFormat, says: "--one-hot"},
	{name: "footer", content: "x,y\n1,2\n\nSource: us,\n# end\n", cause: table.ErrFormat, says: "line 4|--skip-footer=2"},
	{name: "header of numbers given", content: "5,6\n1,2\n", options: table.Options{Header: new(1)}, want: "1 2", says: "line 1|holds numbers"},
	{name: "too many categories", content: manyIDs, options: table.Options{OneHotAll: true}, want: strings.Repeat("1 2; ", 100) + "1 2", says: "over 100|--one-hot=LIST"},
	{name: "one-hot past the limit", content: manyIDs, options: table.Options{OneHot: "2", MaxBytes: 20000}, cause: driver.ErrTooLarge, says: "101×103"},
	{name: "text past the limit", content: manyIDs, options: table.Options{KeepText: true, MaxBytes: 2000}, cause: driver.ErrTooLarge, says: "size limit"},

	{name: "quoted first column", content: "\"id\",x\n\"7\",5\n", want: "7 5", says: "header"},
	{name: "header named like a placeholder", content: "Source,lab\n\nid,error\na,2\n", want: "2", says: "line 3 for the header"},
	{name: "that header fuller than the title", content: "Source,lab\nerror,missing,unknown\n1,2,3\n", want: "1 2 3", says: "line 2 for the header"},
	{name: "that header or a row", content: "Source,lab\nid,error\na,2\n", cause: table.ErrFormat, says: "--missing=error|--skip=1 takes it out"},
	{name: "a placeholder that repeats", content: "x,y\n\nerror,error\n1,2\n", cause: table.ErrFormat, says: "--missing=error"},
	{name: "a placeholder in a title", content: "Source,lab\nAuthor,unknown\n\nid,x\na,2\n", want: "2", says: "line 4 for the header"},
	{name: "years below a short header", content: "a,b,c,d\nA,1990,1995,2000,2005\nB,1,2,3,4\n", want: "1990 1995 2000 2005; 1 2 3 4", says: "line 1 for the header"},
	{name: "years above years", content: "A,u,1850,1900,1950,2000\nB,v,2100,1800,1900,1500\n", cause: table.ErrAmbiguous, says: "--no-header keeps it"},
	{name: "a year and a word", content: "year,x\n2000,none yet\n2001,5%\n", cause: table.ErrFormat, says: "line 2, column 2"},
	{name: "a truth value and a word", content: "a,b\nTRUE,off\nFALSE,5\n", cause: table.ErrFormat, says: "--missing=off"},
	{name: "a date and no value", content: "2024-01-01,\n2024-01-02,3\n", want: "NaN; 3", says: "row names"},
	{name: "no first cell", content: "n id x\n  p 2\n3 q 4\n", cause: table.ErrAmbiguous, says: "line 2"},
	{name: "a word in the one column", content: "id,x\na,off\nb,1\n", cause: table.ErrAmbiguous, says: "--missing=off|--header=2 leaves it out"},
	{name: "a hint's cost", content: "1,2O,3\n4,5,6\n", cause: table.ErrAmbiguous, says: "--missing=2O|--header takes it out of the matrix"},
	{name: "a comment for the given header", content: "# a,b\n2000,1\n2001,2\n", options: table.Options{Header: new(1)}, want: "2000 1; 2001 2", says: "line 2 for data|--skip=1"},
	{name: "years below an empty row", content: "a,b\n\n2001,2002\n1,2\n", options: table.Options{Header: new(2)}, want: "1 2", says: "line 3 for a heading"},
	{name: "a currency's code", content: "a,USD 5\nb,USD 6\n", want: "5; 6", says: "currency"},
	{name: "millions at the edge", content: "id;n;x\na;1;1.200.300 €\n", want: "1 1.2003e+06", says: "currency"},
	{name: "percentages among placeholders", content: "id,n,x\na,1,?\nb,2,?\nc,3,5%\n", cause: table.ErrFormat, says: "--missing='?'"},
	{name: "amounts as names", content: "x,n\nUSD 5,1\n", want: "1", says: "--no-row-names"},
	{name: "a column with units", content: "1,5 miles,2\n3,$6M,4\n", want: "1 2; 3 4", says: `column 2 for text|"5 miles"|remove the units`},
	{name: "only placeholders at the edge", content: "id,n,x\na,1,?\n", want: "1", says: "--missing='?'"},
	{name: "a printed array", content: "[[1 2 3]\n [4 5 6]]\n", cause: table.ErrAmbiguous, says: "3]"},

	// What the sample does not show.
	{name: "late number among text", content: strings.Repeat("1,a,2\n", pastSample) + "3,4,5\n", cause: table.ErrFormat, says: "line 3001, column 2|--columns=1,3"},
	{name: "late number among percentages", content: strings.Repeat("1%,2\n", pastSample) + "3,4\n", cause: table.ErrFormat, says: "line 3001, column 1|percentages"},
	{name: "late decimal comma", content: strings.Repeat("1;2\n", pastSample) + "3;4,5\n", want: strings.Repeat("1 2; ", pastSample) + "3 4.5", says: "decimal"},
	{name: "late conflict", content: strings.Repeat("1.000;2\n", pastSample) + "3;4,5\n", cause: table.ErrAmbiguous, says: "line 3001|--decimal=comma"},
	{name: "late value in the last column", content: strings.Repeat("1,\n", pastSample) + "3,4\n", want: strings.Repeat("1 NaN; ", pastSample) + "3 4"},
	{name: "limit", content: "1,2\n3,4\n", options: table.Options{MaxBytes: 31}, cause: driver.ErrTooLarge, says: "line 2|--max-bytes"},
	{name: "endless line", content: gzipped(strings.Repeat("1", 200000)), options: table.Options{MaxBytes: 100}, cause: driver.ErrTooLarge, says: "line 1"},
}

func TestDelimited(t *testing.T) { checkCases(t, delimitedCases) }

func TestLabelsAreReturned(t *testing.T) {
	got, err := read("city;H\xf6he;\x80\n\"a \"\"b\"\"\";1;2\n", table.Options{})
	if err != nil || got.Corner != "city" || !slices.Equal(got.Header, []string{"Höhe", "€"}) || !slices.Equal(got.RowNames, []string{`a "b"`}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestNameOfRowNamesRoundTrips(t *testing.T) {
	for _, c := range []struct{ corner, name string }{{"id", "a"}, {"2020", "a"}, {"patient id", "p7"}, {"", "7"}} {
		for _, format := range []Format{CSV, TSV, TXT} {
			want := &table.Table{Array: zeros(driver.Float64, 1, 1), Header: []string{"x"}, RowNames: []string{c.name}, Corner: c.corner}
			got, err := read(write(t, want, format), table.Options{})
			if err != nil || got.Corner != c.corner || !slices.Equal(got.RowNames, want.RowNames) || got.Cols != 1 {
				t.Errorf("%v in %s: got %+v, %v", c, format, got, err)
			}
		}
	}
}

func TestMessagesHoldNoControlCharacters(t *testing.T) {
	_, err := read("1\n\x1b[2J"+strings.Repeat("x", 1000), table.Options{})
	if message := fmt.Sprint(err); err == nil || strings.Contains(message, "\x1b") || len(message) > 300 {
		t.Errorf("got %q", message)
	}
}

func TestOneLongRowTakesWhatTheManualSays(t *testing.T) {
	const cells = 100000
	content := strings.Repeat("12.345678,", cells-1) + "1\n"
	var got *table.Table
	var err error
	if n := allocated(func() { got, err = read(content, table.Options{}) }); err != nil || n > 60*cells+5*len(content) || got.Cols != cells {
		t.Errorf("allocated %d bytes, error %v", n, err)
	}
}

func TestTextTakesUnderThreeTimesTheMatrix(t *testing.T) {
	for _, row := range []string{"1,2,3,4\n", "1.000000000000000056e-01,3.333333333333333148e-01\n"} {
		content := strings.Repeat(row, 300000)
		var got *table.Table
		var err error
		if n := allocated(func() { got, err = read(content, table.Options{}) }); err != nil || n > 3*len(got.Data) {
			t.Errorf("rows of %q: allocated %d bytes, error %v", row, n, err)
		}
	}
}
