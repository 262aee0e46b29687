package linalg

import (
	"context"
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// SolveSylvester returns the x with a·x + x·b = q, or in discrete time a·x·b − x + q = 0.
func SolveSylvester(ctx context.Context, a, b, q *core.Matrix, options Options) (*core.Matrix, error) {
	return solveEquation(ctx, "SolveSylvester", []*core.Matrix{a, b, q}, options)
}

// SolveLyapunov is SolveSylvester with aᴴ for b.
func SolveLyapunov(ctx context.Context, a, q *core.Matrix, options Options) (*core.Matrix, error) {
	return solveEquation(ctx, "SolveLyapunov", []*core.Matrix{a, q}, options)
}

// solveEquation takes one or two coefficients, and then the right side.
func solveEquation(ctx context.Context, name string, matrices []*core.Matrix, options Options) (*core.Matrix, error) {
	j := beginBatch(ctx, name, matrices[0], options)
	last, work := len(matrices)-1, 0.0
	var in []*view
	for i, m := range matrices[:last] {
		a := j.input(m)
		if a.Rows != a.Cols {
			j.fail(core.ErrShape, "%s is %d×%d, and must be square", "AB"[i:i+1], a.Rows, a.Cols)
		}
		in, work = append(in, a), work+schurWork(a)
	}
	a, b, q := in[0], in[last-1], j.input(matrices[last])
	j.Call.SameType(a.Type, b.Type)
	j.Call.SameType(a.Type, q.Type)
	if q.Rows != a.Rows || q.Cols != b.Rows {
		j.fail(core.ErrShape, "the right-hand side must be %d×%d, but it is %d×%d", a.Rows, b.Rows, q.Rows, q.Cols)
	}
	work += 4 * (solveWork(a, q.Cols) + solveWork(b, q.Rows))
	if j.batched {
		return firstOf(j.finishOneByOne(work, append(in, q), []*view{q}, func(in []*core.Matrix) ([]*core.Matrix, error) {
			return listed(solveEquation(ctx, name, in, j.nested()))
		}))
	}
	return j.finishBalanced(work, func(mayBalance bool) *view {
		if isEmpty(q) {
			j.finiteMaxima(a, "A")
			j.finiteMaxima(b, "B")
			return j.result(q)
		}
		return j.sylvester(a, b, q, mayBalance)
	})
}

// sylvester solves the equation by the method of Bartels and Stewart. If b is a, it stands for aᴴ.
func (j *job) sylvester(a, b, q *view, mayBalance bool) *view {
	lyapunov := a == b
	left := j.coefficientOf(a, "A", mayBalance)
	right := &coefficient{exponent: left.exponent, balance: left.balance.negated()}
	if !lyapunov {
		right = j.coefficientOf(b, "B", mayBalance)
	}
	size := largest(j.finiteMaxima(q, theRightSide))
	// A product B·Bᴴ is Hermitian only to its last bits.
	hermitian := lyapunov && j.readReal(j.queueAsymmetry(q, nil, driver.All))[0] <= 4*q.Type.Epsilon()*size
	exponent := exponentsOf(q.Type, size)[0]
	if !left.balance.zero() || !right.balance.zero() {
		exponent = j.balancedExponent(q, left.balance, right.balance)
	}
	c := j.scaled(q, left.balance.negated().plus(-exponent), right.balance)

	e := j.newEquation(left, right)
	x := j.convertedTo(q.Type, e.solve(j, j.convertedTo(e.t.z.Type, c)))
	if cond, nearlySingular := e.condition(j); nearlySingular {
		j.warning = driver.Errorf(core.ErrIllConditioned,
			"%s: the equation is nearly singular: its condition number is about %s, so in %v the result may have few or no correct digits",
			j.name, twoDigits(min(cond, math.MaxFloat64)), q.Type)
	}
	if hermitian {
		x = j.symmetrized(x)
	}
	return j.unbalancedResult(q.Type, x, left, right, exponent-e.divisor)
}
