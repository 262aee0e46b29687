package matio

import (
	"fmt"
	"strings"

	"github.com/tilemat/tilemat/internal/matfile"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

// Info is what a read found besides the numbers.
type Info struct {
	// Header has a name for each column, or is nil.
	Header []string
	// RowNames has a name for each row, or is nil.
	RowNames []string
	// Notes say, for people, what was inferred or left out, and on which line.
	Notes []string
	// RowNamesHeader is the name of the column of row names, if it has one.
	RowNamesHeader string
	// Columns lists every column of delimited text, in the file's order, whether or
	// not it is in the matrix. It is nil for the other formats.
	Columns []FileColumn
}

// FileColumn says what became of a column of delimited text.
type FileColumn struct {
	// Name is empty if the file has no header.
	Name string
	// Role is "numbers" or "oneHot" for a column that is in the matrix. Otherwise it is
	// "rowNames", "text", or "omitted" for padding and what [Columns] did not choose.
	Role string
	// Cells has, under [KeepText], a cell for each row of a "text" or "oneHot" column.
	Cells []string
}

// ReadOption is a choice in [Load] and [Read]. One that concerns another format
// than the file's has no effect.
type ReadOption struct{ apply func(*readConfig) }

type readConfig struct {
	table.Options
	info *Info
}

// Describe makes a read fill info.
func Describe(info *Info) ReadOption {
	return ReadOption{func(c *readConfig) { c.info, c.ListColumns = info, info != nil }}
}

// Round lets a stored value become the nearest that the element type has.
func Round() ReadOption { return ReadOption{func(c *readConfig) { c.Round = true }} }

// MaxBytes sets the size of the largest matrix that is read: by default 16 GiB,
// or 1 GiB in wasm and on 32-bit systems. Lower it for files from strangers.
func MaxBytes(n int64) ReadOption { return ReadOption{func(c *readConfig) { c.MaxBytes = n }} }

// Member names the array to read from an .npz archive that has several.
func Member(name string) ReadOption { return ReadOption{func(c *readConfig) { c.Member = name }} }

// Delimiter says what separates cells: "comma", "semicolon", "tab", "pipe",
// "space" (any run of spaces and tabs), or one character.
func Delimiter(name string) ReadOption { return ReadOption{func(c *readConfig) { c.Delimiter = name }} }

// Decimal says whether the decimal mark is a "point" or a "comma".
func Decimal(mark string) ReadOption { return ReadOption{func(c *readConfig) { c.Decimal = mark }} }

// Header says how many rows at the top are headings, which may be 0. The first
// names the columns.
func Header(rows int) ReadOption { return ReadOption{func(c *readConfig) { c.Header = &rows }} }

// RowNames says that the first column holds names, or that none does.
func RowNames(present bool) ReadOption {
	return ReadOption{func(c *readConfig) { c.RowNames = &present }}
}

// Skip passes over so many lines at the top.
func Skip(lines int) ReadOption { return ReadOption{func(c *readConfig) { c.Skip = lines }} }

// SkipFooter passes over so many lines at the end, not counting blank ones.
func SkipFooter(lines int) ReadOption {
	return ReadOption{func(c *readConfig) { c.SkipFooter = lines }}
}

// Columns lists the columns to read, by name or number, as in "2-4,7,price". They
// count from 1, as they do in messages. A name goes in double quotes if it holds a
// comma or could be a column's number.
func Columns(list string) ReadOption { return ReadOption{func(c *readConfig) { c.Columns = list }} }

// OneHot replaces each listed column with a column of 0 and 1 for each of its values,
// in sorted order. The lists are as in [Columns]. With none, it encodes each text
// column that has up to 100 different cells.
func OneHot(lists ...string) ReadOption {
	return ReadOption{func(c *readConfig) { c.OneHot, c.OneHotAll = strings.Join(lists, ","), len(lists) == 0 }}
}

// KeepText keeps the cells of the text columns, for [Describe] to give in Info.Columns.
func KeepText() ReadOption { return ReadOption{func(c *readConfig) { c.KeepText = true }} }

// Missing adds to the cells that mean NaN.
func Missing(cells ...string) ReadOption {
	return ReadOption{func(c *readConfig) { c.Missing = append(c.Missing, cells...) }}
}

// Comment says what starts a comment line, in place of #, % and //, or that
// there are "none".
func Comment(mark string) ReadOption { return ReadOption{func(c *readConfig) { c.Comment = mark }} }

// KeepEmpty reads rows and outer columns of empty cells as NaN. Without it they
// are taken for padding, and left out with a note.
func KeepEmpty() ReadOption { return ReadOption{func(c *readConfig) { c.KeepEmpty = true }} }

// spell writes an option as a call of this package.
func spell(name string, value any) string {
	argument := fmt.Sprintf("%#v", value)
	if name == "round" || name == "keepEmpty" || name == "oneHot" && value == true {
		argument = ""
	}
	return fmt.Sprintf("matio.%s%s(%s)", strings.ToUpper(name[:1]), name[1:], argument)
}

// WriteOption is a choice in [Save] and [Write].
type WriteOption struct{ apply func(*writeConfig) }

type writeConfig struct {
	table  table.Table
	format matfile.Format
	member string
}

func configureWrite(opts []WriteOption) *writeConfig {
	c := new(writeConfig)
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(c)
		}
	}
	return c
}

// Format names the format: "npy", "npz", "mtx", "csv", "tsv" or "txt" (with
// spaces), each with or without ".gz".
func Format(name string) WriteOption {
	return WriteOption{func(c *writeConfig) { c.format = matfile.Format(name) }}
}

// Labels gives delimited text a header and row names; either may be nil. A
// label that a spreadsheet would take for a formula gets an apostrophe.
func Labels(header, rowNames []string) WriteOption {
	return WriteOption{func(c *writeConfig) { c.table.Header, c.table.RowNames = header, rowNames }}
}

// RowNamesHeader names the column of the row names that [Labels] gives. The name is
// left out if a row name could pass for a value, since an empty one marks the column as names.
func RowNamesHeader(name string) WriteOption {
	return WriteOption{func(c *writeConfig) { c.table.Corner = name }}
}

// AsMember names the array in an .npz archive, in place of "arr_0".
func AsMember(name string) WriteOption { return WriteOption{func(c *writeConfig) { c.member = name }} }
