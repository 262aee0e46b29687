package xlsx

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"path"
	"slices"

	"github.com/xuri/excelize/v2"

	"github.com/tilemat/tilemat/internal/matfile/delimited"
)

// Libraries that write formulas do not compute them. Openpyxl saves no result; XlsxWriter
// saves 0 for each, and asks that all be computed when the workbook is opened. Excelize's
// rows would give these as empty cells and zeros.

// A formula is a cell that has one.
type formula struct {
	start, end   int64 // in the sheet's XML
	name, result string
	isText       bool // so that the result may be empty
}

// markFormulas changes the sheets, in memory, so that a formula with no result reads as an error
// cell. It also finds a fault in their XML, at which excelize would end the rows without a word.
func markFormulas(book *excelize.File) error {
	calculation, err := book.GetCalcProps()
	if err != nil {
		return err
	}
	isStale := calculation.FullCalcOnLoad != nil && *calculation.FullCalcOnLoad
	for key, value := range book.Pkg.Range {
		name, _ := key.(string)
		content, _ := value.([]byte)
		if path.Dir(name) != "xl/worksheets" || path.Ext(name) != ".xml" {
			continue
		}
		formulas, err := findFormulas(content)
		if err != nil {
			return err
		}
		if !isStale || slices.ContainsFunc(formulas, func(f formula) bool { return f.result != "0" && f.result != "" }) {
			formulas = slices.DeleteFunc(formulas, func(f formula) bool { return f.result != "" || f.isText })
		}
		if len(formulas) > 0 {
			book.Pkg.Store(name, markUncomputed(content, formulas))
		}
	}
	return nil
}

func findFormulas(content []byte) (formulas []formula, err error) {
	var cell formula
	hasFormula, inResult := false, false
	for tokens := xml.NewDecoder(bytes.NewReader(content)); ; {
		offset := tokens.InputOffset()
		token, err := tokens.Token()
		if errors.Is(err, io.EOF) {
			return formulas, nil
		} else if err != nil {
			return nil, err
		}
		switch t := token.(type) {
		case xml.StartElement:
			if t.Name.Local == "c" {
				cell, hasFormula = formula{start: offset, name: attribute(t, "r"), isText: attribute(t, "t") == "str"}, false
			}
			hasFormula, inResult = hasFormula || t.Name.Local == "f", t.Name.Local == "v" || t.Name.Local == "t"
		case xml.CharData:
			if inResult && hasFormula {
				cell.result += string(t)
			}
		case xml.EndElement:
			if inResult = false; t.Name.Local == "c" && hasFormula {
				cell.end = tokens.InputOffset()
				formulas, hasFormula = append(formulas, cell), false
			}
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func markUncomputed(content []byte, formulas []formula) (marked []byte) {
	done := int64(0)
	for _, f := range formulas {
		marked = append(marked, content[done:f.start]...)
		marked = fmt.Appendf(marked, `<c r="%s" t="str"><v>%s</v></c>`, html.EscapeString(f.name), delimited.Uncomputed)
		done = f.end
	}
	return append(marked, content[done:]...)
}
