package linalg

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// A batch goes through a series of methods, each of which takes all its members at once and
// gives each a verdict. Those that a method leaves undecided go on to the next, as a smaller
// batch. The first is as a rule one launch, and the second the blocked algorithm. The few members
// that need still more care, such as a second factorization, go last and one at a time, as plain
// matrices. Each method applies the rules of a plain matrix, or passes the member on.

// batchProblem is an operation on the members of the job's batch.
type batchProblem struct {
	// inputs have the job's count of members, or are shared by all.
	inputs []*view
	// results give only types and shapes.
	results []*view
	methods []batchMethod
	// failed has the verdicts of an earlier operation, whose failures stand.
	failed verdicts
	// alone computes the results of one member.
	alone func(inputs []*core.Matrix) ([]*core.Matrix, error)
}

// A batchMethod stores the results of the members that it can, and returns the verdicts
// on all. It returns nil if it does not take such a problem. No input is empty.
type batchMethod func(inputs, results []*view) verdicts

// verdicts has one for each member, or none where all are solved.
type verdicts []driver.Verdict

var allSolved = verdicts{}

func (v verdicts) of(member int) driver.Verdict {
	if len(v) == 0 {
		return driver.Solved
	}
	return v[member]
}

// members lists those whose verdict passes the test.
func (v verdicts) members(test func(driver.Verdict) bool) (list []int) {
	for i, verdict := range v {
		if verdict > driver.Rescaled && test(verdict) {
			list = append(list, i)
		}
	}
	return list
}

// judge returns the verdict of f on each member.
func (j *job) judge(f func(member int) driver.Verdict) verdicts {
	requireHostMemory(j.Members)
	v := make(verdicts, j.Members)
	for i := range v {
		v[i] = f(i)
	}
	return v
}

// beginBatch is begin for an operation on each member of m, and of any other batch that it takes.
func beginBatch(ctx context.Context, name string, m *core.Matrix, options Options) *job {
	j := begin(ctx, name, m, options)
	j.takesBatches, j.Members = true, 1
	return j
}

// beginFor is beginBatch if any of the inputs is a batch, and otherwise begin.
func beginFor(ctx context.Context, name string, options Options, inputs ...*core.Matrix) *job {
	if slices.ContainsFunc(inputs, (*core.Matrix).IsBatch) {
		return beginBatch(ctx, name, inputs[0], options)
	}
	return begin(ctx, name, inputs[0], options)
}

// hasMembers is false for an empty batch, on whose results nothing may run.
func (j *job) hasMembers() bool { return !j.batched || j.Members > 0 }

// inputBatch takes m, whose count must be that of the batches before it.
func (j *job) inputBatch(m *core.Matrix) driver.Operand {
	o := j.Call.InputBatch(m)
	if m.IsBatch() {
		if j.batched && j.Members != m.Count() {
			j.fail(core.ErrShape, "batches of %d and %d members do not match", j.Members, m.Count())
		}
		j.batched, j.Members = true, m.Count()
	}
	return o
}

// finishBatch is finishEach for a problem.
func (j *job) finishBatch(work float64, p *batchProblem) ([]*core.Matrix, error) {
	return j.finishEach(work, func() ([]*view, verdicts) { return j.solveMembers(p) })
}

// finishAndAdjust is finishBatch, with a last step that makes the caller's results from the problem's.
func (j *job) finishAndAdjust(work float64, p *batchProblem, adjust func(results []*view) []*view) ([]*core.Matrix, error) {
	return j.finishEach(work, func() ([]*view, verdicts) {
		results, v := j.solveMembers(p)
		results = adjust(results)
		j.markFailed(results, v)
		return results, v
	})
}

// finishOneByOne is finishBatch for an operation that has no method for a whole batch. It calls alone,
// the operation on plain matrices, for each member. The results give only types and shapes.
func (j *job) finishOneByOne(work float64, inputs, results []*view, alone func(inputs []*core.Matrix) ([]*core.Matrix, error)) ([]*core.Matrix, error) {
	return j.finishBatch(work, &batchProblem{inputs: inputs, results: results, alone: alone})
}

// finishEach is finish for a batch, where the work is that of one member. The results come
// with a [BatchError] if any member has failed, or has a warning.
func (j *job) finishEach(work float64, algorithm func() ([]*view, verdicts)) ([]*core.Matrix, error) {
	return j.finish(work*float64(j.Members), func() []*view {
		j.speculative = false
		results, v := algorithm()
		j.warning = newBatchError(j.name, j.Members, v)
		return results
	})
}

// firstOf returns the only result of an operation.
func firstOf(results []*core.Matrix, err error) (*core.Matrix, error) {
	if results == nil {
		return nil, err
	}
	return results[0], err
}

func shaped(t driver.DType, rows, cols int) *view {
	return &view{Operand: driver.Dense(nil, t, rows, cols)}
}

func isEmpty(a *view) bool { return a.Rows == 0 || a.Cols == 0 }

func isUndecided(v driver.Verdict) bool { return v == driver.Undecided }

func hasFailed(v driver.Verdict) bool { return !v.HasAnswer() }

// solveMembers returns the results, in which a member that has failed is NaN, and the verdicts.
func (j *job) solveMembers(p *batchProblem) (results []*view, v verdicts) {
	results = j.outputsLike(p.results)
	if j.Members == 0 || !j.OK() {
		return results, allSolved
	}
	methods := p.methods
	if slices.ContainsFunc(p.inputs, isEmpty) {
		methods = []batchMethod{j.firstForAll(p)}
	}
	var open []int
	if len(p.failed.members(hasFailed)) > 0 {
		v = j.judge(func(i int) driver.Verdict { return max(p.failed[i], driver.Undecided) })
		open = v.members(isUndecided)
	}
	for _, method := range methods {
		if v == nil || len(open) == j.Members {
			if found := method(p.inputs, results); found != nil {
				v = found
			}
		} else if len(open) > 0 {
			j.retryMembers(method, p.inputs, results, open, v)
		}
		if open = v.members(isUndecided); v != nil && (len(open) == 0 || j.Call.Dry()) {
			break
		}
	}
	if v == nil {
		v = j.judge(func(int) driver.Verdict { return driver.Undecided })
		open = v.members(isUndecided)
	}
	share := max(j.throttle.total-j.throttle.done, 0) / float64(len(open)+1)
	for _, member := range open {
		if !j.OK() || j.Call.Dry() {
			break
		}
		v[member] = j.solveAlone(p, results, member)
		j.throttle.advance(share)
	}
	j.markFailed(results, v)
	return results, v
}

func (j *job) outputsLike(shapes []*view) []*view {
	outputs := make([]*view, len(shapes))
	for i, s := range shapes {
		outputs[i] = j.output(s.Type, s.Rows, s.Cols)
	}
	return outputs
}

// retryMembers runs a method on the listed members, and takes in their results and verdicts.
func (j *job) retryMembers(method batchMethod, inputs, results []*view, members []int, v verdicts) {
	some := make([]*view, len(inputs))
	for i, a := range inputs {
		some[i] = j.gatherMembers(a, members)
	}
	var outputs []*view
	var found verdicts
	j.withMembers(len(members), func() {
		outputs = j.outputsLike(results)
		found = method(some, outputs)
	})
	if found == nil {
		return
	}
	places := j.indices(members)
	for i, dst := range results {
		j.Run(&driver.Scatter{Dst: membersAsRows(dst).Operand, Src: membersAsRows(outputs[i]).Operand, Index: places.Operand})
	}
	for i, member := range members {
		v[member] = found.of(i)
	}
}

// wrap returns a matrix for one member of a, which lasts as long as the job.
func (j *job) wrap(a *view, member int) *core.Matrix {
	return core.Wrap(j.Call.Device(), a.Member(member))
}

// solveAlone computes the results of one member as those of a plain matrix.
func (j *job) solveAlone(p *batchProblem, results []*view, member int) driver.Verdict {
	inputs := make([]*core.Matrix, len(p.inputs))
	for i, a := range p.inputs {
		inputs[i] = j.wrap(a, member)
	}
	found, err := p.alone(inputs)
	for i, m := range found {
		if m != nil {
			j.Call.Fail(j.wrap(results[i], member).Assign(m))
			m.Free()
		}
	}
	return j.verdictOf(err)
}

// verdictOf returns the verdict for an error of a plain matrix. Any other error fails the job.
func (j *job) verdictOf(err error) driver.Verdict {
	if err == nil {
		return driver.Solved
	}
	for verdict, cause := range causes {
		if cause != nil && errors.Is(err, cause) {
			return driver.Verdict(verdict)
		}
	}
	j.Call.Fail(err)
	return driver.Solved
}

// firstForAll is the method for a problem with an empty input. Its members can differ only in
// whether another input is finite.
func (j *job) firstForAll(p *batchProblem) batchMethod {
	return func(inputs, results []*view) verdicts {
		if j.Call.Dry() {
			return allSolved
		}
		first := &batchProblem{alone: p.alone}
		for _, a := range inputs {
			first.inputs = append(first.inputs, &view{Operand: a.Member(0)})
			if !isEmpty(a) {
				j.withMembers(1, func() { first.inputs[len(first.inputs)-1] = j.Zeros(a.Type, a.Rows, a.Cols) })
			}
		}
		var one []*view
		j.withMembers(1, func() { one = j.outputsLike(results) })
		verdict := j.solveAlone(first, one, 0)
		for i, dst := range results {
			j.Copy(dst, one[i])
		}
		return j.requireFiniteMembers(j.judge(func(int) driver.Verdict { return verdict }), inputs...)
	}
}

// markFailed fills the members that have no answer with NaN, or with −1 in integers.
func (j *job) markFailed(results []*view, v verdicts) {
	if len(v.members(hasFailed)) == 0 {
		return
	}
	failed := j.uploadEach(driver.Int32, func(member int) complex128 {
		if hasFailed(v[member]) {
			return 1
		}
		return 0
	})
	for _, x := range results {
		mark := complex(math.NaN(), math.NaN())
		if x.Type == driver.Int32 {
			mark = -1
		}
		j.store(x, func(e *driver.Expr, in []driver.Value) { e.Apply(driver.Select, in[0], e.Scalar(x.Type, mark), in[1]) }, failed, x)
	}
}
