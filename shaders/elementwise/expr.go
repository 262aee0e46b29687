package elementwise

import (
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

// numbered returns count names, which are made once so that no launch has to.
func numbered(prefix string, count int, suffix string) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = prefix + strconv.Itoa(i) + suffix
	}
	return names
}

var (
	inputNames  = numbered("in", driver.MaxInputs, "")
	rowsNames   = numbered("in", driver.MaxInputs, "_rows")
	colsNames   = numbered("in", driver.MaxInputs, "_cols")
	scalarNames = numbered("s", driver.MaxScalars, "")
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

// ColumnMajor reports whether the first input that is not broadcast is column-major.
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

// maxUnrolledWeight is about where arithmetic takes longer than memory does.
const maxUnrolledWeight = 128

// Unrollable reports whether copies of the expression side by side pay: only
// a light one waits on memory rather than on arithmetic.
func (x *Expression) Unrollable(p *kernel.Planner) bool { return x.Weight(p) <= maxUnrolledWeight }

// Bind declares the inputs and scalars in k, and gives its template ${expression}.
// That text defines two functions, which return the value at an element:
//
//	value_at(batch, i, j)       loads the inputs
//	value(batch, i, j, x0, …)   takes those that Load reads as arguments
func (x *Expression) Bind(k *kernel.Kernel) {
	var encoded [driver.MaxInstrs * instrSize]byte
	k.Generated("expression", generator, x.encode(encoded[:0]))
	for i := range x.count {
		k.Bind(inputNames[i], &x.inputs[i], false, x.wide[i])
	}
	var bounded [driver.MaxInputs]bool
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
			if !bounded[in.Slot] {
				bounded[in.Slot] = true
				k.Param(rowsNames[in.Slot], x.inputs[in.Slot].Rows)
				k.Param(colsNames[in.Slot], x.inputs[in.Slot].Cols)
			}
		}
	}
}
