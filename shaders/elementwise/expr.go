package elementwise

import (
	"slices"
	"strconv"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// Expression is a driver.Expr as a kernel evaluates it. A planner may transpose
// or flatten its own copy of the inputs.
type Expression struct {
	code    []driver.Instr
	scalars []complex128
	inputs  [driver.MaxInputs]driver.Operand
	count   int
	// loaded tells the inputs that Load reads from those that Take does.
	loaded [driver.MaxInputs]bool
	// wide marks inputs to be read four at a time.
	wide [driver.MaxInputs]bool
	// positional is set if the value depends on Row or Col.
	positional bool
	transposed bool
}

func numbered(prefix string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = prefix + strconv.Itoa(i)
	}
	return names
}

var (
	inputNames  = numbered("in", driver.MaxInputs)
	scalarNames = numbered("s", driver.MaxScalars)
)

// Init sets x to evaluate e.
func (x *Expression) Init(e *driver.Expr) {
	x.code, x.scalars = e.Code, e.Scalars
	x.count = copy(x.inputs[:], e.Inputs)
	for _, in := range e.Code {
		switch in.Op {
		case driver.Load:
			x.loaded[in.Slot] = true
		case driver.Row, driver.Col:
			x.positional = true
		}
	}
}

// Result returns the type of the value.
func (x *Expression) Result() driver.DType { return x.code[len(x.code)-1].Type }

// loads iterates over the inputs that Load reads.
func (x *Expression) loads(yield func(int, *driver.Operand) bool) {
	for i := range x.count {
		if x.loaded[i] && !yield(i, &x.inputs[i]) {
			return
		}
	}
}

// Transpose exchanges the two indices of the shape being computed.
func (x *Expression) Transpose() {
	x.transposed = !x.transposed
	for _, o := range x.loads {
		*o = o.T()
	}
}

// Flatten makes the shape a single row, if the value does not depend on it.
func (x *Expression) Flatten() bool {
	for _, o := range x.loads {
		if !kernel.Flat(o) {
			return false
		}
	}
	if x.positional {
		return false
	}
	for _, o := range x.loads {
		*o = kernel.Flattened(*o)
	}
	return true
}

// ColumnMajor reports that of the first input that is not broadcast.
func (x *Expression) ColumnMajor() bool {
	for _, o := range x.loads {
		if o.RowStride != 0 && o.ColStride != 0 {
			return kernel.ColumnMajor(o)
		}
	}
	return false
}

// Weight estimates the machine instructions of one evaluation.
func (x *Expression) Weight(p *kernel.Planner) float64 {
	weight := 0.0
	for _, in := range x.code {
		cost := float64(in.Op.Definition().Cost)
		if in.Op.Args() > 0 { // A load takes no longer for a type whose arithmetic is slow.
			cost *= max(p.Cost(in.Type), p.Cost(x.code[in.A].Type))
		}
		weight += cost
	}
	return weight
}

// Unrollable reports whether copies of the expression side by side pay: only
// a light one waits on memory rather than on arithmetic.
func (x *Expression) Unrollable(p *kernel.Planner) bool { return x.Weight(p) <= 128 }

// Bind declares the inputs and scalars in k.
func (x *Expression) Bind(k *kernel.Kernel) {
	k.Variant(len(x.code)<<1 | kernel.Bit(x.transposed && x.positional))
	for _, in := range x.code {
		k.Variant(int(in.Op)<<16 | int(in.Type)<<8 | int(in.Slot))
		k.Variant(int(in.A)<<16 | int(in.B)<<8 | int(in.C))
	}
	k.Variant(x.count)
	for i := range x.count {
		k.Bind(inputNames[i], &x.inputs[i], false, x.wide[i])
	}
	var passed [driver.MaxScalars]bool
	pass := func(slot uint8, t driver.DType) {
		if !passed[slot] {
			passed[slot] = true
			k.Scalar(scalarNames[slot], t, x.scalars[slot])
		}
	}
	for _, in := range x.code {
		switch in.Op {
		case driver.Scalar:
			pass(in.Slot, in.Type)
		case driver.Random, driver.Shuffle:
			pass(in.Slot, driver.Int32)
			pass(in.Slot+1, driver.Int32)
		case driver.Take:
			k.Param(inputNames[in.Slot]+"_"+x.takeField("rows", in), x.inputs[in.Slot].Rows)
			k.Param(inputNames[in.Slot]+"_"+x.takeField("cols", in), x.inputs[in.Slot].Cols)
		}
	}
}

// takeField names a bound of a Take, apart from those of others on the same input.
func (x *Expression) takeField(bound string, in driver.Instr) string {
	return bound + strconv.Itoa(slices.Index(x.code, in))
}

// call returns the evaluation at (batch, i, j), given the text for each loaded input.
func (x *Expression) call(batch, i, j string, input func(slot int) string) string {
	text := kernel.Expand("value($0, $1, $2", batch, i, j)
	for slot := range x.loads {
		text += ", " + input(slot)
	}
	return text + ")"
}

// Write defines value, which takes the loaded inputs as arguments, and
// value_at(batch, i, j), which loads them.
func (x *Expression) Write(w *kernel.Writer) {
	parameters := ""
	for slot, o := range x.loads {
		parameters += kernel.Expand(", x$0: $1", slot, kernel.TypeName(o.Type))
	}
	result := kernel.TypeName(x.Result())
	w.Put("fn value(batch: u32, i: u32, j: u32$0) -> $1 {", parameters, result)
	for at, in := range x.code {
		text := x.instruction(w, in, at)
		if rounds(in) {
			text = kernel.Expand("$0_fence($1)", kernel.TypeName(in.Type), text)
		}
		w.Put("  let v$0 = $1;", at, text)
	}
	w.Put("  return v$0;\n}\n", len(x.code)-1)
	w.Put("fn value_at(batch: u32, i: u32, j: u32) -> $0 {\n  return $1;\n}\n", result,
		x.call("batch", "i", "j", func(slot int) string { return kernel.Expand("in$0_get(batch, i, j)", slot) }))
}

// rounds reports whether an instruction may round its result. A fence then keeps the
// compiler from regrouping it with the next, so that (a + b) − b is computed as written.
func rounds(in driver.Instr) bool { return in.Type != driver.Int32 && !in.Op.Definition().Exact }

// instruction returns the value of in, after adding any statements that it needs.
func (x *Expression) instruction(w *kernel.Writer, in driver.Instr, at int) string {
	a, b, c := kernel.Expand("v$0", int(in.A)), kernel.Expand("v$0", int(in.B)), kernel.Expand("v$0", int(in.C))
	slot, result := int(in.Slot), kernel.TypeName(in.Type)
	switch in.Op {
	case driver.Load:
		return kernel.Expand("x$0", slot)
	case driver.Scalar:
		return kernel.Expand("s$0_value()", slot)
	case driver.Row, driver.Col:
		return [...]string{"i32(i)", "i32(j)"}[kernel.Bit((in.Op == driver.Col) != x.transposed)]
	case driver.Convert:
		return conversion(in.Type, x.code[in.A].Type, a)
	case driver.Complex:
		return kernel.Expand("$0_make($1, $2)", result, a, b)
	case driver.Select:
		return kernel.Expand("select($0, $1, $2 != 0)", c, b, a)
	case driver.Take:
		w.Put(`  var taken$0 = $1();
  if (u32($2) < p.in$4_$5 && u32($3) < p.in$4_$6) { taken$0 = in$4_get(batch, u32($2), u32($3)); }`,
			at, result, a, b, slot, x.takeField("rows", in), x.takeField("cols", in))
		return kernel.Expand("taken$0", at)
	case driver.Random, driver.Shuffle:
		arguments := kernel.Expand("(u32($0), u32($1), vec2u(p.s$2_0, p.s$3_0))", a, b, slot, slot+1)
		if in.Op == driver.Shuffle {
			return kernel.Expand("i32(shuffled($0u, $1)", driver.ShuffleRounds, arguments[1:])
		}
		return result + "_uniform(threefry" + arguments + ")"
	}
	if in.Op.Args() == 2 {
		a += ", " + b
	}
	call := kernel.Expand("$0_$1($2)", kernel.TypeName(x.code[in.A].Type), in.Op.Definition().WGSL, a)
	if in.Op.Definition().Result == driver.TruthType {
		return "i32(" + call + ")"
	}
	return call
}

// conversion returns value, of type from, as type to.
func conversion(to, from driver.DType, value string) string {
	part := func(name string) string {
		text := kernel.Expand("$0_$1($2)", kernel.TypeName(from), name, value)
		if to.Real() == from.Real() {
			return text
		}
		return kernel.Expand("$0_to_$1($2)", kernel.TypeName(from.Real()), kernel.TypeName(to.Real()), text)
	}
	if to.IsComplex() {
		return kernel.Expand("$0_make($1, $2)", kernel.TypeName(to), part("re"), part("im"))
	}
	return part("re")
}
