package shaders

import (
	"slices"
	"strconv"

	"github.com/tilemat/tilemat/internal/driver"
)

// expression is a driver.Expr as a kernel evaluates it. A planner may transpose
// or flatten its own copy of the inputs.
type expression struct {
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

func (x *expression) init(e *driver.Expr) {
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

func (x *expression) result() driver.DType { return x.code[len(x.code)-1].Type }

// loads iterates over the inputs that Load reads.
func (x *expression) loads(yield func(int, *driver.Operand) bool) {
	for i := range x.count {
		if x.loaded[i] && !yield(i, &x.inputs[i]) {
			return
		}
	}
}

// transpose exchanges the two indices of the shape being computed.
func (x *expression) transpose() {
	x.transposed = !x.transposed
	for _, o := range x.loads {
		*o = o.T()
	}
}

// flatten makes the shape a single row, if the value does not depend on it.
func (x *expression) flatten() bool {
	for _, o := range x.loads {
		if !flat(o) {
			return false
		}
	}
	if x.positional {
		return false
	}
	for _, o := range x.loads {
		*o = flattened(*o)
	}
	return true
}

// flat reports whether one stride walks o in row-major order.
func flat(o *driver.Operand) bool {
	return o.Storage == nil && (o.Rows == 1 || o.Cols == 1 || o.RowStride == o.Cols*o.ColStride)
}

func flattened(o driver.Operand) driver.Operand {
	if o.Cols == 1 {
		o.ColStride = o.RowStride
	}
	o.Rows, o.Cols, o.RowStride = 1, o.Rows*o.Cols, 0
	return o
}

// columnMajor reports whether neighbours in o's memory lie down its columns.
func columnMajor(o *driver.Operand) bool {
	return o.Rows > 1 && o.RowStride != 0 && (o.Cols == 1 || abs(o.RowStride) < abs(o.ColStride))
}

// columnMajor reports that of the first input that is not broadcast.
func (x *expression) columnMajor() bool {
	for _, o := range x.loads {
		if o.RowStride != 0 && o.ColStride != 0 {
			return columnMajor(o)
		}
	}
	return false
}

// weight estimates the machine instructions of one evaluation.
func (x *expression) weight(p *Planner) float64 {
	weight := 0.0
	for _, in := range x.code {
		cost := float64(in.Op.Definition().Cost)
		if in.Op.Args() > 0 { // A load takes no longer for a type whose arithmetic is slow.
			cost *= max(p.cost(in.Type), p.cost(x.code[in.A].Type))
		}
		weight += cost
	}
	return weight
}

// unrollable reports whether copies of the expression side by side pay: only
// a light one waits on memory rather than on arithmetic.
func (x *expression) unrollable(p *Planner) bool { return x.weight(p) <= 128 }

// bind declares the inputs and scalars in k.
func (x *expression) bind(k *kernel) {
	k.variant(len(x.code)<<1 | flag(x.transposed && x.positional))
	for _, in := range x.code {
		k.key = append(k.key, byte(in.Op), byte(in.Type), in.A, in.B, in.C, in.Slot)
	}
	k.variant(x.count)
	for i := range x.count {
		k.bind(inputNames[i], &x.inputs[i], false, x.wide[i])
	}
	var passed [driver.MaxScalars]bool
	pass := func(slot uint8, t driver.DType) {
		if !passed[slot] {
			passed[slot] = true
			k.scalar(scalarNames[slot], t, x.scalars[slot])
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
			k.word(inputNames[in.Slot], x.takeField("rows", in), uint32(x.inputs[in.Slot].Rows))
			k.word(inputNames[in.Slot], x.takeField("cols", in), uint32(x.inputs[in.Slot].Cols))
		}
	}
}

// takeField names a bound of a Take, apart from those of others on the same input.
func (x *expression) takeField(bound string, in driver.Instr) string {
	return bound + strconv.Itoa(slices.Index(x.code, in))
}

// call returns the evaluation at (batch, i, j), given the text for each loaded input.
func (x *expression) call(batch, i, j string, input func(slot int) string) string {
	text := expand("value($0, $1, $2", batch, i, j)
	for slot := range x.loads {
		text += ", " + input(slot)
	}
	return text + ")"
}

// write defines value, which takes the loaded inputs as arguments, and
// value_at(batch, i, j), which loads them.
func (x *expression) write(w *writer) {
	parameters := ""
	for slot, o := range x.loads {
		parameters += expand(", x$0: $1", slot, typeName(o.Type))
	}
	result := typeName(x.result())
	w.put("fn value(batch: u32, i: u32, j: u32$0) -> $1 {", parameters, result)
	for at, in := range x.code {
		text := x.instruction(w, in, at)
		if rounds(in) {
			text = expand("$0_fence($1)", typeName(in.Type), text)
		}
		w.put("  let v$0 = $1;", at, text)
	}
	w.put("  return v$0;\n}\n", len(x.code)-1)
	w.put("fn value_at(batch: u32, i: u32, j: u32) -> $0 {\n  return $1;\n}\n", result,
		x.call("batch", "i", "j", func(slot int) string { return expand("in$0_get(batch, i, j)", slot) }))
}

// rounds reports whether an instruction may round its result. A fence then keeps the
// compiler from regrouping it with the next, so that (a + b) − b is computed as written.
func rounds(in driver.Instr) bool { return in.Type != driver.Int32 && !in.Op.Definition().Exact }

// instruction returns the value of in, after adding any statements that it needs.
func (x *expression) instruction(w *writer, in driver.Instr, at int) string {
	a, b, c := expand("v$0", int(in.A)), expand("v$0", int(in.B)), expand("v$0", int(in.C))
	slot, result := int(in.Slot), typeName(in.Type)
	switch in.Op {
	case driver.Load:
		return expand("x$0", slot)
	case driver.Scalar:
		return expand("s$0_value()", slot)
	case driver.Row, driver.Col:
		return [...]string{"i32(i)", "i32(j)"}[flag((in.Op == driver.Col) != x.transposed)]
	case driver.Convert:
		return conversion(in.Type, x.code[in.A].Type, a)
	case driver.Complex:
		return expand("$0_make($1, $2)", result, a, b)
	case driver.Select:
		return expand("select($0, $1, $2 != 0)", c, b, a)
	case driver.Take:
		w.put(`  var taken$0 = $1();
  if (u32($2) < p.in$4_$5 && u32($3) < p.in$4_$6) { taken$0 = in$4_get(batch, u32($2), u32($3)); }`,
			at, result, a, b, slot, x.takeField("rows", in), x.takeField("cols", in))
		return expand("taken$0", at)
	case driver.Random, driver.Shuffle:
		arguments := expand("(u32($0), u32($1), vec2u(p.s$2_0, p.s$3_0))", a, b, slot, slot+1)
		if in.Op == driver.Shuffle {
			return expand("i32(shuffled($0u, $1)", driver.ShuffleRounds, arguments[1:])
		}
		return result + "_uniform(threefry" + arguments + ")"
	}
	if in.Op.Args() == 2 {
		a += ", " + b
	}
	call := expand("$0_$1($2)", typeName(x.code[in.A].Type), in.Op.Definition().WGSL, a)
	if in.Op.Definition().Result == driver.TruthType {
		return "i32(" + call + ")"
	}
	return call
}

// conversion returns value, of type from, as type to.
func conversion(to, from driver.DType, value string) string {
	part := func(name string) string {
		text := expand("$0_$1($2)", typeName(from), name, value)
		if to.Real() == from.Real() {
			return text
		}
		return expand("$0_to_$1($2)", typeName(from.Real()), typeName(to.Real()), text)
	}
	if to.IsComplex() {
		return expand("$0_make($1, $2)", typeName(to), part("re"), part("im"))
	}
	return part("re")
}
