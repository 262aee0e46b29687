package sparse

import (
	"slices"

	"github.com/tilemat/tilemat/internal/driver"
)

// term is an element-wise formula, which becomes one Map or Reduce. It is one of these:
//
//	*view                    the elements, broadcast if need be
//	float64 or complex128    a constant of the job's type
//	*operation               an instruction on other terms
type term any

type operation struct {
	op   driver.Opcode
	args []term
}

// apply returns an instruction. Convert gives the real part, and Complex a real number as
// the job's type. Take has a column and the row in it, and Random the key, as an int.
//
//go:noinline
func apply(op driver.Opcode, args ...term) term { return &operation{op, args} }

func add(x, y term) term { return apply(driver.Add, x, y) }
func sub(x, y term) term { return apply(driver.Sub, x, y) }
func mul(x, y term) term { return apply(driver.Mul, x, y) }

// less compares the real parts. It is 1 or 0, so conditions are joined by mul.
func less(x, y term) term {
	return apply(driver.Less, apply(driver.Convert, x), apply(driver.Convert, y))
}

func nonzero(x term) term { return apply(driver.NotEqual, x, 0.0) }

// when is x if the condition holds, and else 0.
func when(condition, x term) term { return apply(driver.Select, condition, x, 0.0) }

// ratio is x/y, or 0 if that is not finite. It tests y too, as a GPU may make anything of x/0.
func ratio(x, y term) term {
	quotient := apply(driver.Div, x, y)
	return when(mul(nonzero(y), apply(driver.IsFinite, quotient)), quotient)
}

// random is uniform in [−½, ½), and the same on every device.
func random(key int) term { return sub(apply(driver.Complex, apply(driver.Random, key)), 0.5) }

// compiler turns a term into an expression.
type compiler struct {
	driver.Expr
	t driver.DType
	// seen and values pair the terms that have been emitted with their results.
	seen   []term
	values []driver.Value
	// loaded lists the positions in Inputs of those that must be broadcast.
	loaded []int
}

func (c *compiler) emit(x term) (v driver.Value) {
	if i := slices.Index(c.seen, x); i >= 0 {
		return c.values[i]
	}
	switch x := x.(type) {
	case float64:
		v = c.Scalar(c.t, complex(x, 0))
	case complex128:
		v = c.Scalar(c.t, x)
	case *view:
		c.loaded = append(c.loaded, len(c.Inputs))
		v = c.Load(x.Operand)
	case *operation:
		v = c.emitOperation(x)
	}
	c.seen, c.values = append(c.seen, x), append(c.values, v)
	return v
}

func (c *compiler) emitOperation(x *operation) driver.Value {
	switch x.op {
	case driver.Convert:
		return c.Convert(c.t.Real(), c.emit(x.args[0]))
	case driver.Complex:
		return c.Convert(c.t, c.emit(x.args[0]))
	case driver.Take:
		return c.Take(x.args[0].(*view).Operand, c.emit(x.args[1]), c.Int(0))
	case driver.Random:
		return c.Keyed(driver.Random, c.t.Real(), uint64(x.args[0].(int)), c.Apply(driver.Row), c.Apply(driver.Col))
	}
	var args [3]driver.Value
	for i, arg := range x.args {
		args[i] = c.emit(arg)
	}
	return c.Apply(x.op, args[:len(x.args)]...)
}

// compile returns the expression of x for so many columns, and its count of rows. That is
// the given one, unless a view has another besides 1.
func (j *job) compile(x term, rows, cols int) (*driver.Expr, int) {
	c := &compiler{t: j.t}
	c.emit(x)
	for _, i := range c.loaded {
		if c.Inputs[i].Rows != 1 {
			rows = c.Inputs[i].Rows
		}
	}
	for _, i := range c.loaded {
		c.Inputs[i] = c.Inputs[i].Broadcast(rows, cols)
	}
	return &c.Expr, rows
}

// set stores x in dst, and returns dst.
func (j *job) set(dst *view, x term) *view {
	if j.OK() {
		e, _ := j.compile(x, dst.Rows, dst.Cols)
		j.Run(&driver.Map{Dst: dst.Operand, Expr: *e})
	}
	return dst
}

// reduce combines each column of x into the row dst, and returns dst.
func (j *job) reduce(dst *view, kind driver.Reduction, x term) *view {
	if j.OK() {
		e, rows := j.compile(x, 1, dst.Cols)
		op := &driver.Reduce{Dst: dst.Operand, Expr: *e, Rows: rows, Cols: dst.Cols, Kind: kind}
		if dst.Cols != 1 {
			op.Axis = driver.PerColumn
		}
		j.Run(op)
	}
	return dst
}

// dot stores xᴴ·y in dst.
func (j *job) dot(dst, x, y *view) { j.reduce(dst, driver.Sum, j.conjugateTimes(x, y)) }

func (j *job) conjugateTimes(x, y term) term {
	if j.t.IsComplex() {
		x = apply(driver.Conj, x)
	}
	return mul(x, y)
}

// normalize divides the column x by its norm, unless that is 0. It stores the norm in
// the real part of an element of the job's type.
func (j *job) normalize(x, element *view) {
	norm := element.SubRows(0, 1)
	if j.t.IsComplex() {
		norm.Type, norm.Offset = j.t.Real(), 2*norm.Offset
	}
	j.reduce(norm, driver.Norm, x)
	inReals := *j
	inReals.t = norm.Type
	reciprocal := inReals.vector(1, ratio(1.0, norm))
	j.set(x, mul(x, apply(driver.Complex, reciprocal)))
	j.Free(reciprocal)
}
