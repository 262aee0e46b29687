package blas

import (
	"slices"

	"github.com/tilemat/tilemat/internal/core"
)

// Matrices holds a call's matrix arguments by the slots of Args.Views.
type Matrices [3]*core.Matrix

// Apply checks a call and queues it on the matrices' device. A routine that has
// a Result returns it, carrying any error; the others return nil and the error.
func (r *Routine) Apply(args *Args, matrices Matrices) (*core.Matrix, error) {
	first := r.Params[slices.IndexFunc(r.Params, func(p Param) bool { return p.Kind.IsView() })]
	k := checker{Args: args, call: matrices[first.Slot].Begin(r.Name), routine: r, dtype: matrices[first.Slot].Type()}
	k.call.NameArgument(first.Name)
	k.check(matrices)
	if k.call.OK() {
		k.copyOverlappingSources()
	}
	var result *core.Matrix
	if r.Result != NoResult {
		args.Views[C] = k.call.Scratch(r.Result.Type(k.dtype), 1, 1)
		result = k.call.Matrix(args.Views[C])
	}
	r.Run(k.call, args)
	return result, k.call.End()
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

// copyOverlappingSources replaces each source that overlaps the target by a copy.
func (k *checker) copyOverlappingSources() {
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
			k.copyBatchIfOverlapping(p.Slot)
		default:
			*source = k.call.CopyIfOverlapping(*source, target)
		}
	}
}
