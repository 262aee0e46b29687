package driver

// Op is a primitive: a pointer to one of this package's operation structs.
//
// Operands may share a buffer, but a destination shares no element with a
// source unless its primitive says so. Any dimension may be 0. Scalars travel
// as complex128, which holds every type exactly.
//
// A primitive is carried out once for each member of its destination, on the
// same member of every other operand. All the operands that it writes have the
// same count of members, no two of which share an element. An operand that it
// only reads has that count too, or else a BatchStride of 0, and is then shared
// by all the members. A single matrix has that stride, and so is shared.
type Op interface {
	// Name names the primitive in messages and in the profile.
	Name() string
	// Cost estimates the time of its matrix arithmetic, in multiply-adds of a
	// large product. The solvers measure their progress by it.
	Cost() float64
	// Bytes returns how much it must at least read and write.
	Bytes() int64
}

// Map stores an expression at every element of Dst.
//
// Dst may have a Storage, and may be the very same view as an input that Load
// reads. Its type has the expression's as its Compute type.
type Map struct {
	Dst  Operand
	Expr Expr
}

// Axis names the direction of a reduction by its result.
type Axis uint8

// The directions.
const (
	All       Axis = iota // to 1×1, taking elements in row-major order
	PerRow                // to rows×1
	PerColumn             // to 1×cols
)

// Reduction is a way to combine values.
type Reduction uint8

// The reductions. Only Sum, Product and Norm take complex values or no values at all.
const (
	// Sum adds in a fixed order whose error grows as a tree's does. Int32 wraps.
	Sum Reduction = iota
	// Min and Max give NaN if any value is NaN.
	Min
	Max
	// ArgMin and ArgMax give the Int32 index of the first extreme, or of the first NaN.
	ArgMin
	ArgMax
	// Norm is √Σ|x|², of the Real type, without overflow or underflow on the way.
	// It is NaN if a value is NaN, and otherwise +Inf if one is infinite.
	Norm
	// Product multiplies in the order in which Sum adds. Int32 wraps.
	Product
)

// Reduce combines an expression, evaluated over Rows×Cols, along an axis.
// The type of Dst has the result's as its Compute type.
type Reduce struct {
	Dst        Operand
	Expr       Expr
	Rows, Cols int
	Axis       Axis
	Kind       Reduction
	// SkipNaN makes Min, Max, ArgMin and ArgMax pass over NaN. Where nothing
	// else is left, they give NaN and index 0.
	SkipNaN bool
}

// Scan stores the inclusive cumulative sums of Src, along each row, down each
// column or over all in row-major order. Dst has the shape and type of Src.
type Scan struct {
	Dst, Src Operand
	Axis     Axis
}

// Softmax stores the softmax of each row of Src, or its logarithm. Dst has the
// shape and the real floating-point type of Src. A row that holds NaN or +Inf,
// or only −Inf, gives NaN throughout.
type Softmax struct {
	Dst, Src Operand
	Log      bool
}

// Scatter copies row i of Src to row Index[i] of Dst. Index is a column of
// Int32 values; one that is out of range is passed over.
type Scatter struct {
	Dst, Src, Index Operand
	Repeats         Repeats
}

// Repeats says what a Scatter does with rows that have the same index.
type Repeats uint8

// The treatments. The last two sort the indices, and so take longer.
const (
	// NoRepeats promises that there are none.
	NoRepeats Repeats = iota
	// KeepLast stores the last of them.
	KeepLast
	// AddUp adds their sum to the row of Dst. It is summed as Sum is.
	AddUp
)

// Gemm computes C = Alpha·A·B + Beta·C for operands of one type, accumulating in
// its Compute type. Matrix-vector and outer products are shapes of it.
//
// Where Beta is 0, C is not read. Where Alpha is 0, neither are A and B. Each
// operand may have a Storage; of C, only the stored elements are computed.
type Gemm struct {
	C, A, B     Operand
	Alpha, Beta complex128
	// Table, if not nil, lets the products of a batch lie anywhere and have
	// scalars of their own.
	Table *GemmTable
}

// GemmTable has a row for each member of C. Its operands are single matrices, and
// Contiguous.
type GemmTable struct {
	// Offsets has 3 columns of Int32: what to add to the offsets of A, B and C.
	Offsets Operand
	// Scalars has 2 columns of the Compute type: they replace Alpha and Beta.
	Scalars Operand
}

// MaxTriangle is the largest order that TriangularSolve takes. Larger systems
// are solved in blocks, above the contract.
const MaxTriangle = 128

// TriangularSolve replaces B by the solution X of A·X = B, by substitution.
// A has a Storage that is lower (Hi = 0) or upper (Lo = 0), with Mirror Zeros.
type TriangularSolve struct {
	A, B Operand
}
