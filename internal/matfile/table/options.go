package table

import (
	"fmt"
	"io"
	"math"
	"math/bits"
	"runtime"
	"strings"
	"unicode"

	"github.com/tilemat/tilemat/internal/driver"
)

// Options are the choices of a read. The zero value infers everything.
type Options struct {
	// Type is the element type of the result. If nil, it is the file's own, or
	// float64 (complex128) for a file whose type no matrix has.
	Type *driver.DType
	// Round lets a stored value become the nearest that the type has.
	Round bool
	// MaxBytes bounds the size of the result; 0 means DefaultMaxBytes.
	MaxBytes int64
	// Member names an array in an .npz archive.
	Member string
	// Sparse, if not nil, is told what a Matrix Market file of coordinates declares. The table
	// gets Entries if it returns true, or if a dense matrix would be past the limit.
	Sparse func(rows, cols, entries int64) bool

	// Workbook, if not nil, reads an .xlsx file. Only the command line links a reader for one.
	Workbook func(file *io.SectionReader, o *Options) (*Table, error)

	// The rest concerns delimited text.

	Delimiter   string   // "comma", "semicolon", "tab", "space", "pipe" or one character
	Decimal     string   // "point" or "comma"
	Comment     string   // what starts a comment line, or "none"
	Header      *int     // rows of headings, the first of which names the columns
	RowNames    *bool    // whether the first column holds names
	Skip        int      // lines to pass over at the top
	SkipFooter  int      // lines to pass over at the end, blank ones not counted
	Columns     string   // the columns to read, from 1, as in "2-4,7,price"
	OneHot      string   // the columns to encode, listed likewise
	OneHotAll   bool     // encode the text columns that hold categories
	KeepText    bool     // Table.Columns gets the cells of the text columns
	ListColumns bool     // fill Table.Columns, which is large for a very wide file
	Missing     []string // further cells that mean NaN
	KeepEmpty   bool     // rows and outer columns of empty cells are NaN, not padding

	// Spell writes the setting of an option as the caller's users would, for
	// messages. Names are those of the fields, in camelCase. If nil, they are
	// spelled as command-line flags.
	Spell func(name string, value any) string
}

// DefaultMaxBytes returns the size limit that holds unless another is given.
func DefaultMaxBytes() int64 {
	if runtime.GOARCH == "wasm" || bits.UintSize == 32 {
		return 1 << 30 // a read holds up to three copies, in 32 address bits
	}
	return 16 << 30
}

// Limit returns the largest result allowed, in bytes.
func (o *Options) Limit() int64 {
	if o.MaxBytes <= 0 {
		return DefaultMaxBytes()
	}
	return min(o.MaxBytes, math.MaxInt, 1<<46)
}

// CheckSize returns an error if a matrix of the given shape, with size bytes
// to an element, is past the limit.
func (o *Options) CheckSize(rows, cols uint64, size int) error {
	// Work on an empty matrix still takes memory for each row or column.
	if bytes := float64(max(rows, 1)) * float64(max(cols, 1)) * float64(size); bytes > float64(o.Limit()) {
		return o.TooLarge(fmt.Sprintf("the declared shape %d×%d takes %s, which", rows, cols, byteCount(bytes)))
	}
	if max(rows, cols) > driver.MaxElements {
		return Errorf(driver.ErrTooLarge, "the declared shape %d×%d is past the limit of %d rows or columns",
			rows, cols, driver.MaxElements)
	}
	return nil
}

// CheckBatchSize is CheckSize for a batch of count matrices.
func (o *Options) CheckBatchSize(count, rows, cols uint64, size int) error {
	stackedRows := float64(max(count, 1)) * float64(max(rows, 1))
	shape := fmt.Sprintf("the declared shape %d×%d×%d", count, rows, cols)
	if bytes := stackedRows * float64(max(cols, 1)) * float64(size); bytes > float64(o.Limit()) {
		return o.TooLarge(fmt.Sprintf("%s takes %s, which", shape, byteCount(bytes)))
	}
	if max(stackedRows, float64(cols)) > driver.MaxElements {
		return Errorf(driver.ErrTooLarge, "%s is past the limit of %d columns, or rows in all members", shape, driver.MaxElements)
	}
	return nil
}

// TooLarge returns the error for a subject that is past the limit.
func (o *Options) TooLarge(subject string) error {
	return Errorf(driver.ErrTooLarge, "%s is past the size limit of %s; %s raises the limit",
		subject, byteCount(float64(o.Limit())), o.Hint("maxBytes", Placeholder("N")))
}

func byteCount(n float64) string {
	units := []string{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}
	for n >= 1024 && len(units) > 1 {
		n, units = n/1024, units[1:]
	}
	return fmt.Sprintf("%.4g %s", n, units[0])
}

// TypeOr returns the type asked for, or else own.
func (o *Options) TypeOr(own driver.DType) driver.DType {
	if o.Type != nil {
		return *o.Type
	}
	return own
}

// ParseType returns the element type of the given name.
func ParseType(name string) (driver.DType, error) {
	var names []string
	for _, t := range driver.DTypes {
		if t.String() == name {
			return t, nil
		}
		names = append(names, t.String())
	}
	return 0, Errorf(ErrOption, "unknown type %q: the types are %s", name, strings.Join(names, ", "))
}

// Placeholder stands in a hint for a value that the user must supply.
type Placeholder string

// GoString keeps a placeholder free of quotes under %#v.
func (p Placeholder) GoString() string { return string(p) }

// Hint spells the setting of an option. The value is a bool, an int, a string
// or a Placeholder; that of "round" is the driver.DType to round to.
func (o *Options) Hint(name string, value any) string {
	if o.Spell != nil {
		return o.Spell(name, value)
	}
	var flag strings.Builder
	for _, r := range name {
		if unicode.IsUpper(r) {
			flag.WriteByte('-')
		}
		flag.WriteRune(unicode.ToLower(r))
	}
	switch {
	case name == "round":
		return fmt.Sprintf("--type=%v", value)
	case value == true, name == "header" && value == 1:
		return "--" + flag.String()
	case value == false, name == "header" && value == 0:
		return "--no-" + flag.String()
	}
	if s, ok := value.(string); ok && strings.ContainsAny(s, " !\"#$&'()*;<>?[\\]`{|}~") { // which a shell would act on
		value = "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
	}
	return fmt.Sprintf("--%s=%v", &flag, value)
}
