package table

// A Role says what became of a column of delimited text.
type Role string

// The roles. Only the first two are in the matrix.
const (
	Numbers  Role = "numbers"
	OneHot   Role = "oneHot"
	RowNames Role = "rowNames"
	Text     Role = "text"
	Omitted  Role = "omitted" // not chosen, or padding
)

// Column describes a column of the file, whether or not it is in the matrix.
type Column struct {
	Name  string // empty without a header
	Role  Role
	Cells []string // under KeepText, a cell for each row of a Text or OneHot column
}
