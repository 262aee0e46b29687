package linalg

import (
	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/hostmem"
	"github.com/tilemat/tilemat/internal/lapack"
	"github.com/tilemat/tilemat/internal/lapack/schur"
)

// smallMembers is the batchMethod for small matrices, and takes a plain one as a batch of one.
// It reads them all at once, solves each on the host, and writes each result once.
func (e *eigensolver) smallMembers(results []*view) verdicts {
	if !e.isSmall() {
		return nil
	}
	if e.Call.Dry() {
		return allSolved
	}
	members, t := e.input.Members(), results[0].Type
	input := e.courier.Stage(e.input.Type, members*e.input.Rows*e.input.Cols)
	e.courier.Read(e.input, input)
	outputs := make([][]byte, len(results))
	for i, r := range results {
		size := members * r.Rows * r.Cols * t.Size()
		hostmem.Require(int64(size))
		outputs[i] = make([]byte, size)
	}

	// The members go in rounds, between which the work can stop. Each thread has a solver of its own.
	// A member costs setUpWork beside its arithmetic, and a thread is worth starting for threadWork.
	const roundWork, threadWork, setUpWork = 2e8, 2e6, 2e4
	work := e.form.work(e.input)
	each, leastEach := int(roundWork/(work+setUpWork))+1, int(threadWork/(work+setUpWork))+1
	solvers := make([]*eigensolver, max(1, min(e.HostThreads(), members/leastEach)))
	for i := range solvers {
		solvers[i] = e.newEigensolver(e.form, e.input)
	}
	v := make(verdicts, members)
	for first := 0; first < members && e.OK(); {
		count := min(each*len(solvers), members-first)
		cpu.ParallelFor(len(solvers), len(solvers), func(task int) {
			for i := first + count*task/len(solvers); i < first+count*(task+1)/len(solvers); i++ {
				part := func(all []byte) []byte { return all[len(all)/members*i:][:len(all)/members] }
				v[i] = solvers[task].small(part(input), t, part(outputs[0]), part(outputs[len(outputs)-1]))
			}
		})
		first += count
		e.throttle.credit(float64(count) * work)
	}
	for i, r := range results {
		e.Call.Write(r.Operand, outputs[i])
	}
	return v
}

// small solves one matrix on the host, and stores its one or two results as elements of type t.
func (e *eigensolver) small(member []byte, t driver.DType, first, second []byte) driver.Verdict {
	e.member = member
	w := &e.window
	if e.form >= eigenvalues {
		verdict := e.eig(e.smallEig, (*schur.Matrix).Multiply)
		if verdict == driver.Solved {
			verdict = e.encodeValues(first, t)
		}
		if verdict == driver.Solved && e.form == eigenvectors {
			schur.Measure(e.pairs, &e.vectors)
			e.encodeVectors(second, t, 0, len(e.pairs))
		}
		return verdict
	}
	if !e.prepare(false) {
		return driver.NotFinite
	}
	if !e.smallForm() {
		return notConverged
	}
	e.balance.Undo(&w.U, &e.scratch)
	lapack.Encode(second, t, &w.U)
	return e.encodeScaled(first, t, &w.H)
}

// smallForm takes the prepared matrix to Hessenberg or Schur form, and leaves any vectors in window.U.
func (e *eigensolver) smallForm() bool {
	w, b := &e.window, &e.balance
	w.Start(e.form != eigenvalues)
	w.Reduce(b.Lo, b.Hi)
	ok := e.form == hessenbergForm || e.solver.Solve(w, b.Lo, b.Hi)
	w.U.Adjoint()
	return ok
}

func (e *eigensolver) smallEig() bool {
	if !e.smallForm() {
		return false
	}
	t, x := &e.window.H, &e.scratch
	e.values = schur.Values(e.values[:0], t.Rows, t.At)
	if e.form == eigenvectors {
		x.Reset(t.Rows, t.Rows, t.Complex)
		e.solver.BackSubstitute(x, t, e.values)
		e.vectors.Multiply(&e.window.U, x)
	}
	return true
}

// credit counts work that the host has done, which leaves nothing to wait for.
func (t *throttle) credit(work float64) {
	t.done += work
	t.Yield()
}
