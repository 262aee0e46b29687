package linalg

import (
	"context"
	"slices"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// The factorization of a batch holds the factors as Factors gives them. LU and QR also keep a
// copy of the matrices, as the last handle, for the members whose solves need more care.

// factorEach finishes the factorization of the batch a.
func (j *job) factorEach(a *view, work float64, p *batchProblem) (*Factorization, error) {
	f := &Factorization{name: j.name, t: a.Type, rows: a.Rows, cols: a.Cols, full: j.options.Full, factorCount: len(p.results)}
	var err error
	f.handles, err = j.finishEach(work, func() (held []*view, _ verdicts) {
		if held, f.verdicts = j.solveMembers(p); j.name != "Cholesky" {
			held = append(held, j.copyOfMembers(a))
		}
		return held, f.verdicts
	})
	if f.handles == nil {
		return nil, err
	}
	return f, err
}

// copyOfMembers is result for a batch that may have no members.
func (j *job) copyOfMembers(a *view) *view {
	if !j.hasMembers() {
		return j.output(a.Type, a.Rows, a.Cols)
	}
	return j.result(a)
}

// factorsAlone returns the alone of a problem whose results are the factors.
func (j *job) factorsAlone(factor func(context.Context, *core.Matrix, Options) (*Factorization, error)) func([]*core.Matrix) ([]*core.Matrix, error) {
	return func(in []*core.Matrix) ([]*core.Matrix, error) {
		f, err := factor(j.ctx, in[0], j.nested())
		if err != nil {
			return nil, err
		}
		defer f.Free()
		return f.Factors(j.ctx, j.nested())
	}
}

func luEach(ctx context.Context, m *core.Matrix, options Options) (*Factorization, error) {
	j := beginBatch(ctx, "LU", m, options)
	a := j.input(m)
	k := min(a.Rows, a.Cols)
	return j.factorEach(a, luWork(a), &batchProblem{
		inputs:  []*view{a},
		results: []*view{shaped(driver.Int32, a.Rows, 1), shaped(a.Type, a.Rows, k), shaped(a.Type, k, a.Cols)},
		methods: []batchMethod{j.inOneLaunch(driver.SmallLU), j.blocked(j.luByBlocks)},
		alone:   j.factorsAlone(LU),
	})
}

func (j *job) luByBlocks(inputs, results []*view) verdicts {
	a, k := inputs[0], results[2].Rows
	if a.Rows > mostNumberedRows {
		return nil
	}
	maxima := j.maxima(a, driver.PerColumn)
	columns := j.normalizers(maxima)
	packed, _, _, order := j.eliminateMembers(a, columns)
	j.Copy(results[0], order)
	j.Copy(results[1], packed.SubCols(0, k).Lower(true))
	return j.judgeResults(allSolved, maxima, j.rescale(results[2], driver.Div, packed.SubRows(0, k).Upper(false), columns))
}

func choleskyEach(ctx context.Context, m *core.Matrix, options Options) (*Factorization, error) {
	j := beginBatch(ctx, "Cholesky", m, options)
	a := j.square(m)
	return j.factorEach(a, luWork(a)*0.75, j.choleskyProblem(a))
}

func (j *job) choleskyProblem(a *view) *batchProblem {
	return &batchProblem{
		inputs: []*view{a}, results: []*view{a},
		methods: []batchMethod{j.inOneLaunch(driver.SmallCholesky), j.blocked(j.choleskyByBlocks)},
		alone:   j.factorsAlone(Cholesky),
	}
}

// hermitianPart sets dst to the mean of a and its adjoint, with 0 for what is not finite.
func (j *job) hermitianPart(dst, a *view) *view {
	return j.store(dst, func(e *driver.Expr, in []driver.Value) {
		mean := byReal(e, driver.Mul, e.Apply(driver.Add, in[0], in[1]), e.Scalar(a.Type.Real(), 0.5))
		e.Apply(driver.Select, e.Apply(driver.IsFinite, mean), mean, e.Scalar(a.Type, 0))
	}, a, a.Adjoint())
}

// asymmetries returns the largest magnitude in a − aᴴ times the real factors. It is not finite unless a is.
func (j *job) asymmetries(a *view, factors ...*view) *view {
	return j.measure(driver.Max, driver.All, func(e *driver.Expr, in []driver.Value) {
		byReals(e, driver.Mul, magnitude(e, e.Apply(driver.Sub, in[0], in[1])), in[2:])
	}, append([]*view{a, a.Adjoint()}, factors...)...)
}

// Scaling changes no rounding in Cholesky's method, so only a member near the ends of the range needs any.
func (j *job) choleskyByBlocks(inputs, results []*view) verdicts {
	a, t := j.mirrored(inputs[0]), inputs[0].Type
	balance := j.store(j.Alloc(t.Real(), a.Rows, 1), func(e *driver.Expr, in []driver.Value) {
		e.Apply(driver.Normalizer, e.Apply(driver.Sqrt, magnitude(e, in[0])))
	}, a.Diagonal())
	asymmetry, l := j.asymmetries(a, balance, balance.Adjoint()), j.AllocLike(a)
	j.Potrf(l, j.hermitianPart(j.AllocLike(a), a))
	j.Copy(results[0], l.Lower(false))
	read := j.readNumbers(asymmetry, j.minimum(l.Diagonal()), j.minimum(balance), j.maxima(balance, driver.All))
	return j.judge(func(i int) driver.Verdict {
		switch {
		case !(read[0][i] <= driver.MaxAsymmetry(t, a.Rows)) || !moderate(t, read[2][i], read[3][i]):
			return driver.Undecided
		case !(read[1][i] > 0):
			return driver.NotDefinite
		}
		return driver.Solved
	})
}

func qrShapes(a *view) []*view {
	k := min(a.Rows, a.Cols)
	return []*view{shaped(a.Type, a.Rows, k), shaped(a.Type, k, a.Cols)}
}

func (j *job) qrProblem(a *view) *batchProblem {
	return &batchProblem{
		inputs: []*view{a}, results: qrShapes(a),
		methods: []batchMethod{j.inOneLaunch(driver.SmallQR), j.blocked(j.qrByBlocks)},
		alone:   j.factorsAlone(QR),
	}
}

func qrEach(ctx context.Context, m *core.Matrix, options Options) (*Factorization, error) {
	j := beginBatch(ctx, "QR", m, options)
	a := j.input(m)
	return j.factorEach(a, 2*qrWork(a), j.qrProblem(a))
}

// qrByBlocks takes the rows in the order of LU's pivots if any member has a small leading row: see factorScaled.
func (j *job) qrByBlocks(inputs, results []*view) verdicts {
	a, q, k := inputs[0], results[0], results[1].Rows
	maxima := j.maxima(a, driver.PerColumn)
	columns := j.normalizers(maxima)
	w := j.finiteTimes(j.AllocLike(a), a, columns)
	leastRows := j.readNumbers(j.minimum(j.maxima(w.SubRows(0, k), driver.PerRow)))[0]
	var order *view
	if slices.ContainsFunc(leastRows, func(least float64) bool { return isUneven(least, 1) }) {
		if a.Rows > mostNumberedRows {
			return nil
		}
		_, _, _, order = j.eliminateMembers(w)
		w = j.gatherRowsInto(j.AllocLike(w), w, order)
	}
	reflectors, r := j.Geqrf(w)

	phases := j.store(j.Alloc(a.Type, k, 1), func(e *driver.Expr, in []driver.Value) {
		e.Apply(driver.Select, e.Apply(driver.Equal, in[0], e.Scalar(a.Type, 0)), e.Scalar(a.Type, 1), e.Apply(driver.Sign, in[0]))
	}, r.Diagonal())
	basis := j.Zeros(a.Type, q.Rows, k)
	j.Copy(basis.Diagonal(), phases)
	j.Unmqr(reflectors, basis, false)
	if order == nil {
		j.Copy(q, basis)
	} else {
		j.Run(&driver.Scatter{Dst: q.Operand, Src: basis.Operand, Index: order.Operand})
	}
	j.store(r, func(e *driver.Expr, in []driver.Value) {
		turned := e.Apply(driver.Mul, e.Apply(driver.Conj, in[1]), in[0])
		onDiagonal := e.Apply(driver.Equal, e.Apply(driver.Row), e.Apply(driver.Col))
		e.Apply(driver.Select, onDiagonal, e.Convert(a.Type, e.Apply(driver.Abs, in[0])), turned)
	}, r, phases)
	return j.judgeResults(allSolved, maxima, j.rescale(results[1], driver.Div, r.Upper(false), columns))
}

// beginEach is begin for a factorization of a batch, or one that meets a batch. It returns the handles' views too.
func (f *Factorization) beginEach(ctx context.Context, name string, options Options) (j *job, a *view, held []*view) {
	j = beginBatch(ctx, f.name+"."+name, f.handles[0], options)
	for _, m := range f.handles {
		held = append(held, &view{Operand: j.inputBatch(m)})
	}
	a = shaped(f.t, f.rows, f.cols)
	j.addToClass(a)
	return j, a, held
}

func (f *Factorization) isBatch() bool { return f.Handles() != nil && f.handles[0].IsBatch() }

// factorsEach returns copies of the factors, with the error that the factorization came with.
func (f *Factorization) factorsEach(ctx context.Context, options Options) ([]*core.Matrix, error) {
	j, _, held := f.beginEach(ctx, "Factors", options)
	return j.finishEach(0, func() (results []*view, _ verdicts) {
		for _, factor := range held[:f.factorCount] {
			results = append(results, j.copyOfMembers(factor))
		}
		if f.name == "QR" && options.Full {
			j.markFailed(j.completeQR(results), f.verdicts)
		}
		return results, f.verdicts
	})
}
