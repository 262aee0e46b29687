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

// Value is the position of an instruction in an Expr's Code.
type Value = uint8

// Type returns the type of the result.
func (e *Expr) Type() DType { return e.Code[len(e.Code)-1].Type }

// Formulas call emit and Scalar so often that inlining them would add to the wasm download.

//go:noinline
func (e *Expr) emit(in Instr) Value {
	e.Code = append(e.Code, in)
	return Value(len(e.Code) - 1)
}

// Load appends a read of o at the current element.
func (e *Expr) Load(o Operand) Value {
	e.Inputs = append(e.Inputs, o)
	return e.emit(Instr{Op: Load, Type: o.Type.Compute(), Slot: uint8(len(e.Inputs) - 1)})
}

// Take appends a read of o at a computed row and column. Outside o it gives 0.
func (e *Expr) Take(o Operand, row, col Value) Value {
	e.Inputs = append(e.Inputs, o)
	return e.emit(Instr{Op: Take, Type: o.Type.Compute(), A: row, B: col, Slot: uint8(len(e.Inputs) - 1)})
}

// Scalar appends the constant v, of t's Compute type.
//
//go:noinline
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

// Apply appends any opcode whose result is not of a GivenType. Like Convert, it
// may append nothing, and return an argument.
func (e *Expr) Apply(op Opcode, args ...Value) Value {
	var at [3]Value
	copy(at[:], args)
	in := Instr{Op: op, A: at[0], B: at[1], C: at[2]}
	d := op.Definition()
	if d.KeepsIntegers && e.Code[in.A].Type == Int32 {
		return in.A
	}
	switch d.Result {
	case SameType:
		in.Type = e.Code[in.A].Type
	case RealType:
		in.Type = e.Code[in.A].Type.Real()
	case ComplexType:
		in.Type = Complex64
		if e.Code[in.A].Type == Float64 {
			in.Type = Complex128
		}
	case SingleType:
		in.Type = Float32
	case TruthType, IndexType:
		in.Type = Int32
	case ChosenType:
		in.Type = e.Code[in.B].Type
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
