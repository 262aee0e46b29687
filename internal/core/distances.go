package core

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
)

// Metric names a distance between rows.
type Metric uint8

// The metrics.
const (
	Euclidean Metric = iota
	SquaredEuclidean
	Cosine
)

// Distances returns the distance from each row of m to each row of b.
func (m *Matrix) Distances(b *Matrix, metric Metric) *Matrix {
	c := m.Begin("Distances")
	c.require(driver.RealTypes, m.Type())
	c.SameType(m.Type(), b.Type())
	if metric > Cosine {
		c.Failf(ErrArgument, "metric %d is none of Euclidean, SquaredEuclidean and Cosine", int(metric))
	}
	op := &driver.Distances{A: c.points(m, metric), B: c.points(b, metric), Root: metric == Euclidean}
	if m.Cols() != b.Cols() {
		c.Failf(ErrShape, "the rows of %s and %s differ in length", ShapeOf(op.A), ShapeOf(op.B))
	}

	// Measured from the mean of b's finite elements, the rows are short, and few distances cancel.
	t := op.A.Type
	finite := viewNode(op.B).derive(t, func(e *driver.Expr, x, _, _ driver.Value) driver.Value {
		return e.Apply(driver.Select, e.Apply(driver.IsFinite, x), x, like(e, x, complex(math.NaN(), 0)))
	})
	centre := viewNode(c.evaluate(c.sample(finite, driver.PerColumn, ReduceOptions{SkipNaN: true}).mean(t)))
	left, right := c.shifted(&op.SquaresA, &op.A, centre), c.shifted(&op.SquaresB, &op.B, centre)
	op.Dst = c.ScratchBatch(t, c.members(), m.Rows(), b.Rows())
	c.gemmOp = driver.Gemm{C: op.Dst, A: left, B: right.T()}
	c.runGemm(1, 0)
	c.Run(op)
	if metric != Cosine {
		return c.resultAs(m.Type(), op.Dst)
	}
	// For rows of length 1, 1 − cos is half the squared distance.
	half := 0.5
	if m.Cols() == 0 { // such rows have no direction
		half = math.NaN()
	}
	return c.Result(c.evaluate(viewNode(op.Dst).derive(m.Type(), func(e *driver.Expr, x, _, _ driver.Value) driver.Value {
		return e.Apply(driver.Minimum, e.Apply(driver.Mul, x, like(e, x, complex(half, 0))), like(e, x, 2))
	})))
}

// points returns the rows of m in the Compute type. For Cosine, each is divided by its length.
func (c *Call) points(m *Matrix, metric Metric) driver.Operand {
	n, t := c.pinBatch(m), m.Type().Compute()
	if metric == Cosine {
		if m.Cols() > 0 { // A power of two first brings each row near 1, so that its length is a normal number.
			n = viewNode(c.evaluate(n.derive(t, opcode(driver.Mul), c.normalizers(n, driver.PerRow))))
		}
		n = n.derive(t, opcode(driver.Div), viewNode(c.reduce(n, t, driver.Norm, driver.PerRow, false)))
	} else if t != m.Type() {
		n = converted(n, t)
	}
	return c.materialize(n)
}

// shifted returns the points less a centre, and sets squares to their squared lengths.
func (c *Call) shifted(squares, points *driver.Operand, centre *node) driver.Operand {
	t := points.Type
	o := c.evaluate(viewNode(*points).derive(t, opcode(driver.Sub), centre))
	*squares = c.reduce(viewNode(o).derive(t, squaredMagnitude), t, driver.Sum, driver.PerRow, false)
	return o
}
