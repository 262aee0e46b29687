package blas

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// The option values, which are CBLAS's and, for the last pair, CLBlast's.
const (
	RowMajor         = 101
	ColMajor         = 102
	NoTrans          = 111
	Trans            = 112
	ConjTrans        = 113
	Upper            = 121
	Lower            = 122
	NonUnit          = 131
	Unit             = 132
	Left             = 141
	Right            = 142
	CrossCorrelation = 151
	Convolution      = 152
)

// Routine describes one routine.
type Routine struct {
	Name   string
	Params []Param
	// Form and Scheme describe the routine's structured matrix, if it has one: that
	// which is symmetric, Hermitian, triangular, banded or packed.
	Form   Form
	Scheme Scheme
	Types  Types
	Result Result

	run func(*core.Call, *Args)
	// scalars counts the parameters in Args.Scalars.
	scalars uint8
}

// Form is what a routine assumes of its structured matrix.
type Form uint8

// The forms.
const (
	General Form = iota
	Symmetric
	Hermitian
	Triangular
)

// Scheme is how a routine's structured matrix is stored.
type Scheme uint8

// The schemes.
const (
	Dense Scheme = iota
	Banded
	Packed
)

// Types is a set of element types, with bit t set for driver.DType t.
type Types uint8

// The sets that routines take.
const (
	RealTypes  Types = 1<<driver.Float16 | 1<<driver.Float32 | 1<<driver.Float64
	FloatTypes Types = RealTypes | 1<<driver.Complex64 | 1<<driver.Complex128
)

// Result says what a routine returns beside its error: nothing, or a 1×1 matrix.
type Result uint8

// The results.
const (
	NoResult      Result = iota
	ElementResult        // of the arguments' type
	IndexResult          // of Int32
	DoubleResult         // of Float64
)

// Type returns the type of the result for arguments of type t.
func (r Result) Type(t driver.DType) driver.DType {
	switch r {
	case IndexResult:
		return driver.Int32
	case DoubleResult:
		return driver.Float64
	}
	return t
}

// Param describes one parameter.
type Param struct {
	Name string
	Kind Kind
	// Slot is the argument's place in the field of Args that its Kind names.
	Slot uint8
	// Rows and Cols name the dimensions by letters. Within a call, a letter has one
	// value. The letter s is the order of a matrix on a Side: m if left, n if right.
	Rows, Cols byte
	// Target is set if the routine writes the argument.
	Target bool
}

// Kind is the nature of a parameter.
type Kind uint8

// The kinds, grouped by the field of Args that holds the argument.
const (
	Option Kind = iota // in Ints
	Count
	Stride
	Scalar // in Scalars
	RealScalar
	Matrix // in Views
	Vector
	BandArray
	PackedArray
	OffsetList       // in Offsets
	ScalarList       // in ScalarLists
	Geometry         // Window
	ModifiedRotation // Ints[Flag], and the elements of H in Scalars
)

// IsView reports whether the argument is a matrix.
func (k Kind) IsView() bool { return k >= Matrix && k <= PackedArray }
