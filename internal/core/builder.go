package core

import (
	"slices"

	"github.com/tilemat/tilemat/internal/driver"
)

// A builder turns a node into one expression, computing what is shared once.
type builder struct {
	expr       driver.Expr
	rows, cols int
	// seen and values pair the nodes emitted so far with their results.
	seen   []*node
	values []driver.Value
	// buffers are the distinct ones among the inputs.
	buffers []driver.Buffer
	// full reports that the node needs more than one kernel.
	full bool
}

func (b *builder) reset() {
	b.expr = driver.Expr{Code: b.expr.Code[:0], Inputs: emptied(b.expr.Inputs), Scalars: b.expr.Scalars[:0]}
	b.seen, b.values, b.buffers, b.full = emptied(b.seen), b.values[:0], emptied(b.buffers), false
}

// build leaves n in the call's builder, and reports whether one kernel can run
// it. Nodes in done have been computed, and are loaded.
func (c *Call) build(n *node, done map[*node]driver.Operand) bool {
	b := &c.builder
	b.reset()
	b.rows, b.cols = n.view.Rows, n.view.Cols
	result := c.emit(n, done, 0)
	if e := &b.expr; !b.full && int(result) != len(e.Code)-1 {
		// A formula returned one of its arguments, but the last instruction is the result.
		e.Code = append(e.Code, e.Code[result])
	}
	return !b.full
}

func (c *Call) emit(n *node, done map[*node]driver.Operand, depth int) driver.Value {
	b := &c.builder
	if i := slices.Index(b.seen, n); i >= 0 {
		return b.values[i]
	}
	var v driver.Value
	if o, ok := done[n]; ok {
		v = b.load(o)
	} else if n.stored() {
		c.inheritIndexChecks(n.store)
		v = b.load(n.view)
	} else if n.window != nil || depth > driver.MaxInstrs {
		b.full = true
	} else {
		var args [3]driver.Value
		for i, a := range n.arguments() {
			if !b.full {
				args[i] = c.emit(a, done, depth+1)
			}
		}
		if !b.full {
			v = n.formula(&b.expr, args[0], args[1], args[2])
		}
	}
	b.seen, b.values = append(b.seen, n), append(b.values, v)
	// One instruction is kept back for build, and one binding for the destination.
	b.full = b.full || len(b.expr.Code) >= driver.MaxInstrs || len(b.expr.Inputs) > driver.MaxInputs ||
		len(b.expr.Scalars) > driver.MaxScalars || len(b.buffers) >= c.dev.info.Limits.MaxBindings
	return v
}

func (b *builder) load(o driver.Operand) driver.Value {
	o = o.Broadcast(b.rows, b.cols)
	if !slices.Contains(b.buffers, o.Buf) {
		b.buffers = append(b.buffers, o.Buf)
		return b.expr.Load(o)
	}
	for at, in := range b.expr.Code {
		if in.Op == driver.Load && SameView(b.expr.Inputs[in.Slot], o) {
			return driver.Value(at)
		}
	}
	return b.expr.Load(o)
}

// compile leaves n in the call's builder, first computing any parts of it that
// do not fit one kernel. It reports whether the call may go on.
func (c *Call) compile(n *node) bool {
	if c.OK() && !c.build(n, nil) {
		c.split(n)
	}
	return c.OK()
}

// runMap stores the builder's expression in dst.
func (c *Call) runMap(dst driver.Operand) {
	c.mapOp = driver.Map{Dst: dst, Expr: c.builder.expr}
	if smallMembers(&dst) {
		mergeMap(&c.mapOp)
	}
	c.Run(&c.mapOp)
	c.mapOp.Dst.Buf = nil
	c.builder.reset()
}

// evaluate returns n's elements in new scratch.
func (c *Call) evaluate(n *node) driver.Operand {
	c.compile(n)
	dst := c.scratchFor(&n.view, n.view.Type, n.view.Rows, n.view.Cols)
	c.runMap(dst)
	return dst
}

// assign stores n, which has dst's shape, as if all were read before any write.
func (c *Call) assign(dst driver.Operand, n *node) {
	c.compile(n)
	for _, in := range c.builder.expr.Inputs {
		if in.Buf == dst.Buf && !SameView(in, dst) && Overlap(in, dst) {
			staged := c.scratchFor(&dst, dst.Type, dst.Rows, dst.Cols)
			c.runMap(staged)
			c.Copy(dst, staged)
			c.Release(staged)
			return
		}
	}
	c.runMap(dst)
}

// Copy stores src, which has the shape and type of dst and may overlap it.
func (c *Call) Copy(dst, src driver.Operand) { c.assign(dst, viewNode(src)) }

// reduce combines n along an axis into new scratch of type t.
func (c *Call) reduce(n *node, t driver.DType, kind driver.Reduction, axis driver.Axis, skipNaN bool) driver.Operand {
	c.compile(n)
	rows, cols := 1, 1
	switch axis {
	case driver.All:
	case driver.PerRow:
		rows = n.view.Rows
	case driver.PerColumn:
		cols = n.view.Cols
	default:
		c.failAxis(axis)
	}
	dst := c.scratchFor(&n.view, t, rows, cols)
	c.RunMerged(&driver.Reduce{
		Dst: dst, Expr: c.builder.expr, Rows: n.view.Rows, Cols: n.view.Cols,
		Axis: axis, Kind: kind, SkipNaN: skipNaN,
	})
	c.builder.reset()
	return dst
}

// acrossMembers combines the 1×1 members of o, which is scratch, into one.
func (c *Call) acrossMembers(kind driver.Reduction, o driver.Operand) driver.Operand {
	if o.Members() == 1 {
		return o
	}
	return c.reduce(viewNode(driver.Dense(o.Buf, o.Type, 1, o.Members())), o.Type, kind, driver.All, false)
}

func (c *Call) failAxis(axis driver.Axis) {
	c.Failf(ErrArgument, "axis %d is none of All, PerRow and PerColumn", int(axis))
}

// opcode returns the formula of a single instruction.
func opcode(op driver.Opcode) formula {
	return func(e *driver.Expr, x, y, z driver.Value) driver.Value {
		args := [...]driver.Value{x, y, z}
		return e.Apply(op, args[:op.Args()]...)
	}
}

// unchanged is the formula that gives its argument.
func unchanged(_ *driver.Expr, x, _, _ driver.Value) driver.Value { return x }

// typeOf returns the type of a value.
func typeOf(e *driver.Expr, v driver.Value) driver.DType { return e.Code[v].Type }

// like appends the constant v, of x's type.
func like(e *driver.Expr, x driver.Value, v complex128) driver.Value {
	return e.Scalar(typeOf(e, x), v)
}

// constantNode returns v at every element.
func constantNode(t driver.DType, rows, cols int, v complex128) *node {
	return formulaNode(t, rows, cols, func(e *driver.Expr, _, _, _ driver.Value) driver.Value { return e.Scalar(t, v) })
}
