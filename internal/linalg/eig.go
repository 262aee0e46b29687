package linalg

import (
	"context"
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// form is what is asked of a general square matrix.
type form uint8

const (
	hessenbergForm form = iota
	schurForm
	eigenvalues
	eigenvectors
)

// Eig returns the complex eigenvalues as a column, by falling magnitude, followed on request by the unit right eigenvectors.
func Eig(ctx context.Context, m *core.Matrix, vectors bool, options Options) ([]*core.Matrix, error) {
	return EigAs(ctx, m, core.ComplexOf(m.Type().Real()), vectors, options)
}

// EigAs is Eig for a caller who names the type of the results, which must have the precision of m.
func EigAs(ctx context.Context, m *core.Matrix, t driver.DType, vectors bool, options Options) ([]*core.Matrix, error) {
	if vectors {
		return decompose(ctx, "Eig", m, eigenvectors, t, options)
	}
	return decompose(ctx, "Eig", m, eigenvalues, t, options)
}

// Schur returns T and Z, where m = Z·T·Zᴴ.
func Schur(ctx context.Context, m *core.Matrix, options Options) ([]*core.Matrix, error) {
	return decompose(ctx, "Schur", m, schurForm, m.Type(), options)
}

// Hessenberg returns H and Q, where m = Q·H·Qᴴ.
func Hessenberg(ctx context.Context, m *core.Matrix, options Options) ([]*core.Matrix, error) {
	return decompose(ctx, "Hessenberg", m, hessenbergForm, m.Type(), options)
}

// decompose returns that form of m, or of each member of a batch, in matrices of type t.
func decompose(ctx context.Context, name string, m *core.Matrix, f form, t driver.DType, options Options) ([]*core.Matrix, error) {
	start := begin
	if m.IsBatch() {
		start = beginBatch
	}
	j := start(ctx, name, m, options)
	a := j.square(m)
	if t.Real() != a.Type.Real() {
		j.fail(core.ErrType, "the results have parts of %v, and so must the matrix, which is %v: convert it first", t.Real(), a.Type)
	}
	shapes := f.shapes(t, a.Rows)
	if m.IsBatch() {
		return j.finishBatch(f.work(a), &batchProblem{
			inputs: []*view{a}, results: shapes,
			methods: []batchMethod{func(inputs, results []*view) verdicts {
				return j.newEigensolver(f, inputs[0]).smallMembers(results)
			}},
			alone: func(in []*core.Matrix) ([]*core.Matrix, error) { return decompose(ctx, name, in[0], f, t, j.nested()) },
		})
	}
	return j.finish(f.work(a), func() []*view {
		results := j.outputsLike(shapes)
		j.newEigensolver(f, a).plain(results)
		return results
	})
}

// schur returns T and Z, where a = Z·T·Zᴴ, in new scratch.
func (j *job) schur(a *view) (t, z *view) {
	t, z = j.AllocLike(a), j.AllocLike(a)
	j.newEigensolver(schurForm, a).plain([]*view{t, z})
	return t, z
}

// balancing returns the exponents of the diagonal D for which D⁻¹·w·D has rows and columns of like
// sizes. It takes a square w whose largest element is near 1, and waits once.
func (j *job) balancing(w *view) exponents {
	e := j.newEigensolver(schurForm, w)
	a, b := &e.window.H, &e.balance
	e.courier.Fetch(a, w)
	b.Hi = w.Rows
	b.Scale(a, func() bool { return j.Call.Yield(j.ctx) })
	d := make(exponents, w.Rows)
	for i, scale := range b.Scales {
		d[i] = math.Ilogb(scale)
	}
	return d
}

func schurWork(a *view) float64 { return schurForm.work(a) }

// shapes returns those of the results for a matrix of order n.
func (f form) shapes(t driver.DType, n int) []*view {
	switch column, square := shaped(t, n, 1), shaped(t, n, n); f {
	case eigenvalues:
		return []*view{column}
	case eigenvectors:
		return []*view{column, square}
	default:
		return []*view{square, square}
	}
}

// iterationCost times n² is the work that the host is credited with for each eigenvalue.
const iterationCost = 20

// work estimates that of the form, as work.go does for others.
func (f form) work(a *view) float64 {
	n := float64(a.Rows)
	return n * n * n * [...]float64{hessenbergForm: 3, schurForm: iterationCost + 12, eigenvalues: iterationCost + 5, eigenvectors: iterationCost + 13}[f]
}
