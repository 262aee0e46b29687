package linalg

import (
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/lapack"
	"github.com/tilemat/tilemat/internal/lapack/schur"
)

// The host reads a matrix, and checks and balances it. It goes on to solve a small one, and hands a
// large one back to the device. Eigenvectors then come to the host, which sorts and normalizes them.

// eigSizes steer the work.
type eigSizes struct {
	schur.Tuning
	// small is the order up to which the host does everything.
	small int
	// The reduction takes panels of that width until so many columns are left.
	panel, unblocked int
	// rows is how many rows of eigenvectors are found at a time.
	rows int
}

// The sizes for each kind of device. On a GPU a single reflection takes half the launches of
// one in a panel, which counts for more than its passes over a matrix of moderate size. On the CPU, bulges are
// best chased in the matrix itself for as long as it fits the cache.
var (
	gpuEigSizes = eigSizes{
		Tuning: schur.Tuning{Francis: 128, Whole: 192, Bulges: 40, Patience: 300},
		small:  128, panel: 32, unblocked: 768, rows: 64,
	}
	cpuEigSizes = eigSizes{
		Tuning: schur.Tuning{Francis: 128, Whole: 600, Bulges: 48, Patience: 300},
		small:  128, panel: 32, unblocked: 64, rows: 64,
	}
)

// eigensolver finds a form of one matrix after another, all of one type and order.
type eigensolver struct {
	*job
	form  form
	input *view
	sizes *eigSizes
	// member has the elements of a small matrix. A large one is read from the input.
	member  []byte
	courier lapack.Courier
	solver  schur.Solver
	balance schur.Balance
	// window.H is the matrix, over 2^exponent.
	window           schur.Window
	exponent         int
	values           []complex128
	pairs            []schur.Eigenpair
	vectors, scratch schur.Matrix
	row              []complex128
}

func (j *job) newEigensolver(f form, a *view) *eigensolver {
	e := &eigensolver{job: j, form: f, input: a, sizes: &gpuEigSizes}
	if j.OnCPU() {
		e.sizes = &cpuEigSizes
	}
	e.solver.Tuning, e.solver.Precision = e.sizes.Tuning, schur.Double
	if a.Type.Real() == driver.Float32 && !e.isSmall() {
		e.solver.Precision = schur.Single
	} else if a.Type.Real() == driver.Float32 && f == schurForm {
		e.solver.Tiny = schur.Single.Tiny // A 2×2 block must outlast the rounding.
	}
	e.courier = lapack.Courier{Workspace: &j.Workspace, Read: func(a *view, dst []byte) {
		if !j.Call.Dry() {
			j.Call.Read(j.ctx, a.Operand, dst)
			j.throttle.queued = 0
			j.throttle.Yield() // Only now is the progress known.
		}
		if !j.OK() || j.Call.Dry() {
			clear(dst)
		}
	}}
	return e
}

func (e *eigensolver) isSmall() bool { return e.input.Rows <= e.sizes.small }

// plain stores the results for an input that is no batch, or fails the job.
func (e *eigensolver) plain(results []*view) {
	if e.input.Rows == 0 || !e.OK() {
		return
	}
	var verdict driver.Verdict
	if e.isSmall() {
		verdict = e.smallMembers(results).of(0)
	} else {
		verdict = e.large(results)
	}
	switch verdict {
	case driver.NotFinite:
		e.requireFinite([]float64{math.NaN()}, theMatrix)
	case outOfRange:
		e.failOverflow(results[0].Type)
	case notConverged:
		e.fail(core.ErrNoConvergence, "the QR algorithm found no eigenvalue in %d sweeps", e.solver.Patience)
	}
}

// load makes window.H the input, sets the exponent that would normalize it, and reports whether it is finite.
func (e *eigensolver) load() bool {
	if a := &e.window.H; e.isSmall() {
		lapack.Decode(a, e.input, e.member)
	} else {
		e.courier.Fetch(a, e.input)
	}
	largest := e.window.H.Largest()
	_, e.exponent = math.Frexp(largest)
	return finite(largest) && e.OK()
}

// prepare loads and normalizes the matrix, and permutes it unless the Hessenberg form is wanted. If scale
// is set it also balances by scaling. It reports whether the matrix is finite.
func (e *eigensolver) prepare(scale bool) bool {
	a, b := &e.window.H, &e.balance
	if !e.load() {
		return false
	}
	if b.Lo, b.Hi = 0, a.Rows; e.form != hessenbergForm && !e.Call.Dry() {
		b.Permute(a, &e.scratch)
	}
	if !scale {
		a.Shift(-e.exponent)
		return true
	}
	// Balancing comes first, and near the top of the range, as it may raise elements that normalizing would lose.
	const top = 900
	a.Shift(top - e.exponent)
	b.Scale(a, func() bool { return e.isSmall() || e.solver.Continue(0) })
	if b.Scaled {
		e.exponent += a.Normalize() - top
	} else {
		a.Shift(-top)
	}
	return true
}

// eig finds the eigenvalues and any vectors. It is given a way to solve the prepared matrix, and to multiply.
//
// Scaling usually gains digits. But undoing it can magnify the errors of the vectors, as Watkins found
// for Hessenberg matrices. So they are checked, and a failure is solved again without it.
func (e *eigensolver) eig(solve func() bool, multiply func(product, a, b *schur.Matrix)) driver.Verdict {
	for scale := true; ; scale = false {
		if !e.prepare(scale) {
			return driver.NotFinite
		}
		if !solve() || !e.OK() {
			return notConverged
		}
		if e.form == eigenvalues {
			return driver.Solved
		}
		e.balance.Undo(&e.vectors, &e.scratch)
		if !e.balance.Scaled || e.hasSmallResiduals(multiply) {
			return driver.Solved
		}
		if !e.isSmall() {
			e.throttle.revise(e.form.work(e.input))
		}
	}
}

// hasSmallResiduals checks the vectors against the input, which it loads again.
func (e *eigensolver) hasSmallResiduals(multiply func(product, a, b *schur.Matrix)) bool {
	// LAPACK's tests allow 15 of these units. Rounding the results takes up a few more.
	const allowed = 4
	exponent, a := e.exponent, &e.window.H
	schur.Equalize(&e.vectors, e.values)
	e.load()
	a.Shift(-e.exponent)
	values := make([]complex128, len(e.values))
	for i, value := range e.values {
		values[i] = shifted(value, exponent-e.exponent)
	}
	e.exponent = exponent
	multiply(&e.scratch, a, &e.vectors)
	return schur.Residual(a, &e.vectors, &e.scratch, values) <= allowed*float64(a.Rows)*e.input.Type.Epsilon()
}

// shifted returns z·2^exponent.
func shifted(z complex128, exponent int) complex128 {
	return complex(math.Ldexp(real(z), exponent), math.Ldexp(imag(z), exponent))
}

// encodeValues sorts the eigenpairs and stores their values, as elements of type t.
func (e *eigensolver) encodeValues(dst []byte, t driver.DType) driver.Verdict {
	e.pairs = schur.Sorted(e.pairs, e.values, e.input.Type.IsComplex())
	e.scratch.Reset(len(e.pairs), 1, true)
	for i := range e.pairs {
		e.scratch.Set(i, 0, e.pairs[i].Value)
	}
	return e.encodeScaled(dst, t, &e.scratch)
}

// encodeScaled stores m in the units of the input.
func (e *eigensolver) encodeScaled(dst []byte, t driver.DType, m *schur.Matrix) driver.Verdict {
	m.Shift(e.exponent)
	lapack.Encode(dst, t, m)
	if largest := m.Largest(); !finite(largest) || t.Real() == driver.Float32 && !finite(float64(float32(largest))) {
		return outOfRange
	}
	return driver.Solved
}

// encodeVectors stores so many rows, from first on, of the measured eigenvectors.
func (e *eigensolver) encodeVectors(dst []byte, t driver.DType, first, rows int) {
	n := len(e.pairs)
	if e.row == nil {
		e.row = make([]complex128, n)
	}
	for i := range rows {
		schur.Row(e.row, e.pairs, &e.vectors, first+i)
		lapack.EncodeNumbers(dst[i*n*t.Size():], t, simd.Cast[float64](e.row))
	}
}
