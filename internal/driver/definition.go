package driver

// Definition is a row of the table of element-wise operations in elementwise.go.
type Definition struct {
	// Name is used in errors and in the profile.
	Name string
	// Public makes the operation a method of Matrix with that name, in Go and in
	// JavaScript. The method converts the result back to the matrix's type.
	Public bool
	// Args is how many of an instruction's A, B and C are read.
	Args uint8
	// Types are those that the arguments may have, all the same one. Where the
	// arguments are indices, or there are none, they are those of the result.
	Types  TypeSet
	Result ResultType
	// Exact says that no rounding error arises. After any other operation, kernels
	// put a fence, so that the compiler cannot regroup it with the next.
	Exact bool
	// KeepsIntegers says that an Int32 argument is its own result, so that no back
	// end needs an implementation for that type.
	KeepsIntegers bool
	// Cost is about how many machine instructions a GPU takes for it in float32.
	Cost uint16

	// Intrinsic marks what is more than a function of its arguments, as a load is.
	// Each back end has a case for it, and the fields below are not used.
	Intrinsic bool
	// Loops says that internal/cpu/arithmetic.go has a loop for each type that the
	// Go functions below leave out. That is for arithmetic, which is quicker than a call.
	Loops bool
	// WGSL names the function in shaders/lib, without its prefix T_.
	WGSL string
	// The CPU calls these for each element, in double precision, and rounds the
	// result. Where package simd has a vector routine, it takes that instead.
	Real     func(x float64) float64
	Real2    func(x, y float64) float64
	Complex  func(z complex128) complex128
	Complex2 func(z, w complex128) complex128
}

// Definition returns the opcode's row. The caller must not change it.
func (op Opcode) Definition() *Definition { return &definitions[op] }

// Args returns how many of A, B and C the opcode reads.
func (op Opcode) Args() int { return int(definitions[op].Args) }

// String returns the operation's name.
func (op Opcode) String() string { return definitions[op].Name }

// ResultType says how the type of a result follows from that of the arguments.
type ResultType uint8

// The rules. None is 0, so that a row cannot leave its rule out.
const (
	SameType    ResultType = iota + 1
	RealType               // that of the argument's real part
	ComplexType            // the one whose parts have the arguments' type
	SingleType             // Float32
	TruthType              // Int32, 0 or 1; the WGSL function returns a bool
	IndexType              // Int32
	ChosenType             // that of B and C
	GivenType              // whichever the instruction states
)

// TypeSet is a set of element types.
type TypeSet uint8

// The sets for which operations are defined.
const (
	IntTypes     TypeSet = 1 << Int32
	RealTypes    TypeSet = 1<<Float32 | 1<<Float64 | 1<<Float16
	ComplexTypes TypeSet = 1<<Complex64 | 1<<Complex128
	FloatTypes           = RealTypes | ComplexTypes
	OrderedTypes         = RealTypes | IntTypes
	AllTypes             = OrderedTypes | ComplexTypes
)

// Has reports whether t is in the set.
func (s TypeSet) Has(t DType) bool { return s&(1<<t) != 0 }
