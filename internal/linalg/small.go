package linalg

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders"
)

// A small problem, or a batch of them, takes one primitive: driver.Small.

// smallOp returns the primitive for the inputs, or nil if the device does not take them.
// The results need have only their shapes so far.
func (j *job) smallOp(method driver.SmallMethod, inputs, results []*view) *driver.Small {
	op := &driver.Small{Method: method, A: inputs[0].Operand, Triangle: j.options.Triangle}
	if len(inputs) > 1 {
		op.B = inputs[1].Operand
	}
	for i, r := range results {
		op.Results[i] = r.Operand
	}
	a, fits := inputs[0], false
	switch {
	case isEmpty(a) || isEmpty(inputs[len(inputs)-1]) || method == driver.SmallLU && a.Rows != a.Cols:
	case j.OnCPU():
		fits = !a.Type.IsComplex() && max(a.Rows, a.Cols, op.B.Cols) <= maxDirectSide
	default:
		fits = shaders.FitsSmall(j.Call.Device().Info(), op)
	}
	if !fits {
		return nil
	}
	return op
}

// inOneLaunch returns the method for a batch of small problems.
func (j *job) inOneLaunch(method driver.SmallMethod) batchMethod {
	return func(inputs, results []*view) verdicts {
		op := j.smallOp(method, inputs, results)
		if op == nil {
			return nil
		}
		status := j.output(driver.Int32, 1, 1)
		op.Status = status.Operand
		j.runInParts(op)
		all := membersAsRows(status)
		// Of very many verdicts, the worst is quicker to read, and as a rule says all.
		const manyMembers = 1 << 14
		worst := float64(driver.Undecided)
		if j.Members > manyMembers {
			j.withMembers(1, func() { worst = j.readReal(j.maxima(all, driver.All))[0] })
		}
		if worst <= float64(driver.Rescaled) || j.Call.Dry() {
			return allSolved
		}
		requireHostMemory(j.Members)
		v := make(verdicts, j.Members)
		if j.Call.Read(j.ctx, all.Operand, core.Bytes(v)); !j.OK() {
			return allSolved
		}
		return v
	}
}

// runInParts runs op on as many members at a time as lets the job stop, and report its progress.
func (j *job) runInParts(op *driver.Small) {
	members := op.Status.Members()
	op.A = op.A.Batched(members, op.A.BatchStride)
	step := int(max(1, min(float64(members)*j.throttle.leastBudget/op.Cost(), float64(members))))
	for first := 0; first < members && j.OK(); first += step {
		part := *op
		for _, o := range []*driver.Operand{&part.A, &part.B, &part.Status, &part.Results[0], &part.Results[1], &part.Results[2]} {
			*o = o.Member(first).Batched(min(step, members-first), o.BatchStride)
		}
		j.Run(&part)
	}
}

// trySmall has a GPU solve a plain problem in one launch, with one wait. It returns the results,
// and also the elements of peek(results) if peek is not nil. It returns nil unless the problem
// is small and plainly well behaved, so that errors and warnings come from the general methods alone.
func (j *job) trySmall(method driver.SmallMethod, inputs, shapes []*view, peek func(results []*view) []*view) ([]*view, []elements) {
	// Past this side, one workgroup is slower than the general QR or reduction on the whole device.
	// So it is for all methods in an emulated type, in which Jacobi's is also slow to compile.
	const mostIteratedSide = 32
	emulated := j.Call.Device().Info().Emulates(inputs[0].Type)
	slow := (method >= driver.SmallQR || emulated) && min(inputs[0].Rows, inputs[0].Cols) > mostIteratedSide || emulated && method >= driver.SmallEigh
	if j.OnCPU() || j.smallDeclined || slow || j.smallOp(method, inputs, shapes) == nil {
		return nil, nil
	}
	results, status := j.outputsLike(shapes), j.output(driver.Int32, 1, 1)
	op := j.smallOp(method, inputs, results)
	op.Status = status.Operand
	j.Run(op)
	wanted := []*view{status}
	if peek != nil {
		wanted = append(wanted, peek(results)...)
	}
	read := j.readAll(wanted...)
	if driver.Verdict(read[0].realParts()[0]) != driver.Solved {
		j.Free(results...)
		j.declineSmall()
		return nil, nil
	}
	return results, read[1:]
}

// declineSmall leaves the rest of the job to the general methods, and has their kernels compiled all at once.
func (j *job) declineSmall() {
	j.smallDeclined = true
	j.compileAhead(j.throttle.total, j.algorithm)
}
