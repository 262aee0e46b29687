package blas

import (
	"slices"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// Matrices holds a call's matrix arguments by the slots of Args.Views.
type Matrices [3]*core.Matrix

// Apply checks a call and queues it on the matrices' device. A routine that has
// a Result returns it, carrying any error; the others return nil and the error.
func (r *Routine) Apply(c *Args, matrices Matrices) (*core.Matrix, error) {
	first := r.Params[slices.IndexFunc(r.Params, func(p Param) bool { return p.Kind.IsView() })]
	k := checker{Args: c, op: matrices[first.Slot].Begin(r.Name), routine: r, dtype: matrices[first.Slot].Type()}
	k.op.NameArgument(first.Name)
	k.check(matrices)
	if k.op.OK() {
		k.separate()
	}
	var result *core.Matrix
	if r.Result != NoResult {
		c.Views[C] = k.op.Scratch(r.Result.Type(k.dtype), 1, 1)
		result = k.op.Matrix(c.Views[C])
	}
	if k.op.OK() {
		k.op.Fail(r.Run(On(k.op), c))
	}
	return result, k.op.End()
}

// Writes reports whether the view in a slot is a target.
func (r *Routine) Writes(slot uint8) bool {
	for _, p := range r.Params {
		if p.Target && p.Slot == slot {
			return true
		}
	}
	return false
}

// separate replaces each source that overlaps the target by a copy.
func (k *checker) separate() {
	target := k.Views[C]
	for _, p := range k.routine.Params {
		if !p.Kind.IsView() || p.Slot == C {
			continue
		}
		switch source := &k.Views[p.Slot]; {
		case source.Buf != target.Buf:
		case p.Target:
			k.targetsOverlap = core.Overlap(*source, target)
		case k.batched:
			k.separateBatch(p.Slot)
		default:
			*source = k.op.CopyIfOverlapping(*source, target)
		}
	}
}

// On returns the machine that runs routines as part of op.
func On(op *core.Call) Machine { return coreMachine{op} }

type coreMachine struct{ op *core.Call }

func (m coreMachine) Run(op driver.Op) error {
	m.op.Run(op)
	return m.op.Err()
}

func (m coreMachine) Temp(t driver.DType, rows, cols int, content []byte) (o driver.Operand, err error) {
	if content == nil {
		o = m.op.Scratch(t, rows, cols)
	} else {
		o = m.op.Upload(t, rows, cols, content)
	}
	return o, m.op.Err()
}
