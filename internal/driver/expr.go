package driver

// Expr is a straight-line program that gives a value for each element (i, j).
// Its result is that of its last instruction. The code alone decides which
// kernel is compiled: shapes, strides and scalars travel as parameters.
type Expr struct {
	Code []Instr
	// Inputs that Load reads have the shape being computed, broadcast by their
	// strides. Those that Take reads have any. Each may have a Storage.
	Inputs  []Operand
	Scalars []complex128
}

// The bounds on one expression. Its inputs and destination must also keep
// within Limits.MaxBindings.
const (
	MaxInstrs  = 96
	MaxInputs  = 12
	MaxScalars = 32
)

// Instr computes one value from earlier ones.
type Instr struct {
	Op Opcode
	// Type is that of the result. It is a Compute type, so never Float16.
	Type DType
	// A, B and C are the positions in Code of the arguments.
	A, B, C uint8
	// Slot is a position in Inputs or Scalars.
	Slot uint8
}

// Opcode is what an instruction does. Arguments have the type of the result
// unless said. Real functions keep within 8 ulp, with IEEE results for special
// values; complex ones take principal values; Int32 wraps.
type Opcode uint8

// The opcodes, by their count of arguments.
const (
	Load   Opcode = iota // Inputs[Slot] at (i, j)
	Scalar               // Scalars[Slot], rounded to Type
	Row                  // i, as Int32
	Col                  // j, as Int32

	// Convert takes any type and rounds to nearest even. From complex to real
	// it takes the real part. To Int32 it truncates and saturates, and NaN gives 0.
	Convert
	// RoundHalf rounds a Float32 or Float64 to the nearest Float16, giving
	// Float32, so that a later store as Float16 is exact.
	RoundHalf
	Neg
	Abs  // of a complex argument, Type is its Real type
	Sign // −1, 0, 1 or NaN; z/|z| if complex
	Conj
	Imag     // Type is the argument's Real type; 0 for a real argument
	IsNaN    // of any type, in either part; gives Int32 0 or 1
	IsFinite // of any type, in both parts; gives Int32 0 or 1
	// From here to Sigmoid, the type is floating-point: real or complex.
	Sqrt
	Exp
	Log
	Sin
	Cos
	Tan
	Asin
	Acos
	Atan
	Sinh
	Cosh
	Tanh
	Asinh
	Acosh
	Atanh
	Sigmoid // real only

	Add
	Sub
	Mul
	// Div of Int32 truncates; x/0 is 0, and MinInt32/−1 wraps. Complex division
	// scales, so that it overflows only if the result does.
	Div
	Rem // Int32 only, with the sign of A; x%0 is 0
	// Pow follows C's pow. For Int32, a negative power is 0 unless the base is ±1.
	Pow
	Minimum // not complex; NaN if either is
	Maximum
	// Comparisons take two values of any one type (an order, not complex), and
	// give Int32 0 or 1. NaN is unequal to all and unordered.
	Equal
	NotEqual
	Less
	LessEqual
	Complex // A + B·i, from two values of the Real type
	// Take is Inputs[Slot] at the Int32 row A and column B of the current member,
	// or 0 if that is out of range.
	Take
	// Random runs Threefry-2x32-20 on the Int32 counter (A, B) with the Int32 key
	// (Scalars[Slot], Scalars[Slot+1]), giving words x₀ and x₁. The result is x₀
	// for Int32, (x₀≫8)·2⁻²⁴ for Float32, and (x₀·2²¹ + (x₁≫11))·2⁻⁵³ for Float64.
	Random
	// Shuffle is the image of the Int32 A under a keyed permutation of [0, B).
	// With the key of Random, and f(a, b) its word x₀, each round r from 0 to
	// ShuffleRounds−1 takes y = (f(r, 2³²−1) mod B + B − x) mod B, and replaces x
	// by y if f(r, max(x, y)) is odd: the swap-or-not shuffle.
	Shuffle

	Select // B if the Int32 A is not 0, else C
)

// ShuffleRounds is the count of rounds in Shuffle.
const ShuffleRounds = 96

// Args returns how many of A, B and C the opcode reads.
func (op Opcode) Args() int {
	switch {
	case op < Convert:
		return 0
	case op < Add:
		return 1
	case op < Select:
		return 2
	}
	return 3
}

// Value is the position of an instruction in an Expr's Code.
type Value = uint8

// Type returns the type of the result.
func (e *Expr) Type() DType { return e.Code[len(e.Code)-1].Type }

func (e *Expr) emit(in Instr) Value {
	e.Code = append(e.Code, in)
	return Value(len(e.Code) - 1)
}

// Load appends a read of o at the current element.
func (e *Expr) Load(o Operand) Value {
	e.Inputs = append(e.Inputs, o)
	return e.emit(Instr{Op: Load, Type: o.Type.Compute(), Slot: uint8(len(e.Inputs) - 1)})
}

// Take appends a read of o at a computed row and column.
func (e *Expr) Take(o Operand, row, col Value) Value {
	e.Inputs = append(e.Inputs, o)
	return e.emit(Instr{Op: Take, Type: o.Type.Compute(), A: row, B: col, Slot: uint8(len(e.Inputs) - 1)})
}

// Scalar appends the constant v, of t's Compute type.
func (e *Expr) Scalar(t DType, v complex128) Value {
	e.Scalars = append(e.Scalars, v)
	return e.emit(Instr{Op: Scalar, Type: t.Compute(), Slot: uint8(len(e.Scalars) - 1)})
}

// Int appends an Int32 constant.
func (e *Expr) Int(v int) Value { return e.Scalar(Int32, complex(float64(v), 0)) }

// Convert appends the conversion of v to what a store as t needs.
func (e *Expr) Convert(t DType, v Value) Value {
	if t == Float16 {
		if e.Code[v].Type.Real() == Float64 {
			return e.Apply(RoundHalf, e.Convert(Float64, v))
		}
		t = Float32
	}
	if e.Code[v].Type == t {
		return v
	}
	return e.emit(Instr{Op: Convert, Type: t, A: v})
}

// Keyed appends Random, of type t, or Shuffle.
func (e *Expr) Keyed(op Opcode, t DType, key uint64, a, b Value) Value {
	e.Scalars = append(e.Scalars, complex(float64(int32(key)), 0), complex(float64(int32(key>>32)), 0))
	return e.emit(Instr{Op: op, Type: t.Compute(), A: a, B: b, Slot: uint8(len(e.Scalars) - 2)})
}

// Apply appends any opcode that has no method of its own.
func (e *Expr) Apply(op Opcode, args ...Value) Value {
	var at [3]Value
	copy(at[:], args)
	in := Instr{Op: op, A: at[0], B: at[1], C: at[2]}
	switch op {
	case Row, Col, IsNaN, IsFinite, Equal, NotEqual, Less, LessEqual:
		in.Type = Int32
	case RoundHalf:
		in.Type = Float32
	case Abs, Imag:
		in.Type = e.Code[in.A].Type.Real()
	case Complex:
		in.Type = Complex64
		if e.Code[in.A].Type == Float64 {
			in.Type = Complex128
		}
	case Select:
		in.Type = e.Code[in.B].Type
	default:
		in.Type = e.Code[in.A].Type
	}
	return e.emit(in)
}

// Copy returns the Map that copies src to dst, converting its type if need be.
func Copy(dst, src Operand) *Map {
	m := &Map{Dst: dst}
	m.Expr.Convert(dst.Type, m.Expr.Load(src))
	return m
}

// Fill returns the Map that sets every element of dst to v.
func Fill(dst Operand, v complex128) *Map {
	m := &Map{Dst: dst}
	m.Expr.Scalar(dst.Type, v)
	return m
}
