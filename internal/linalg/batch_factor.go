package linalg

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// The factorization of a batch holds the factors as Factors gives them. LU and QR also keep a
// copy of the matrices, as the last handle, for the members whose solves need more care.

// factorEach finishes the factorization of the batch a.
func (j *job) factorEach(a *view, work float64, p *batchProblem) (*Factorization, error) {
	f := &Factorization{name: j.name, t: a.Type, rows: a.Rows, cols: a.Cols, factorCount: len(p.results)}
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
	if j.Members == 0 {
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

// factorVerdicts judges the members by the largest magnitudes of their inputs and of a factor.
func (j *job) factorVerdicts(inputMaxima, factor *view, undecided func(member int) bool) verdicts {
	read := j.readNumbers(j.maxima(inputMaxima, driver.All), j.maxima(factor, driver.All))
	return j.judge(func(i int) driver.Verdict {
		switch {
		case !finite(read[0][i]):
			return driver.NotFinite
		case !finite(read[1][i]) || undecided != nil && undecided(i):
			return driver.Undecided
		}
		return driver.Solved
	})
}

func (j *job) luByBlocks(inputs, results []*view) verdicts {
	a, k := inputs[0], results[2].Rows
	if a.Rows > 1<<24 { // The rows' numbers travel in the matrix's type.
		return nil
	}
	maxima := j.maxima(a, driver.PerColumn)
	columns := j.normalizers(maxima)
	packed, _, _, order := j.eliminateMembers(a, columns)
	j.Copy(results[0], order)
	j.Copy(results[1], packed.SubCols(0, k).Lower(true))
	return j.factorVerdicts(maxima, j.rescale(results[2], driver.Div, packed.SubRows(0, k).Upper(false), columns), nil)
}

func choleskyEach(ctx context.Context, m *core.Matrix, options Options) (*Factorization, error) {
	j := beginBatch(ctx, "Cholesky", m, options)
	a := j.square(m)
	return j.factorEach(a, luWork(a)*0.75, &batchProblem{
		inputs: []*view{a}, results: []*view{a},
		methods: []batchMethod{j.inOneLaunch(driver.SmallCholesky), j.blocked(j.choleskyByBlocks)},
		alone:   j.factorsAlone(Cholesky),
	})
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
		v := magnitude(e, e.Apply(driver.Sub, in[0], in[1]))
		for _, factor := range in[2:] {
			v = e.Apply(driver.Mul, v, factor)
		}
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

// qrByBlocks leaves a member with a small leading row undecided, as its rows need another order.
func (j *job) qrByBlocks(inputs, results []*view) verdicts {
	a, q, k := inputs[0], results[0], results[1].Rows
	maxima := j.maxima(a, driver.PerColumn)
	columns := j.normalizers(maxima)
	w := j.finiteTimes(j.AllocLike(a), a, columns)
	leastRow := j.minimum(j.maxima(w.SubRows(0, k), driver.PerRow))
	reflectors, r := j.Geqrf(w)

	phases := j.store(j.Alloc(a.Type, k, 1), func(e *driver.Expr, in []driver.Value) {
		e.Apply(driver.Select, e.Apply(driver.Equal, in[0], e.Scalar(a.Type, 0)), e.Scalar(a.Type, 1), e.Apply(driver.Sign, in[0]))
	}, r.Diagonal())
	basis := j.Zeros(a.Type, q.Rows, k)
	j.Copy(basis.Diagonal(), phases)
	j.Unmqr(reflectors, basis, false)
	j.Copy(q, basis)
	j.store(r, func(e *driver.Expr, in []driver.Value) {
		turned := e.Apply(driver.Mul, e.Apply(driver.Conj, in[1]), in[0])
		onDiagonal := e.Apply(driver.Equal, e.Apply(driver.Row), e.Apply(driver.Col))
		e.Apply(driver.Select, onDiagonal, e.Convert(a.Type, e.Apply(driver.Abs, in[0])), turned)
	}, r, phases)
	j.rescale(results[1], driver.Div, r.Upper(false), columns)
	least := j.readNumbers(leastRow)[0]
	return j.factorVerdicts(maxima, results[1], func(i int) bool { return isUneven(least[i], 1) })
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
		return results, f.verdicts
	})
}

func (f *Factorization) solveEach(ctx context.Context, b *core.Matrix, options Options) (*core.Matrix, error) {
	j, a, held := f.beginEach(ctx, "Solve", options)
	f.requireSolvableShape(j, a)
	right := j.rightSide(a, b)
	work := solveWork(a, right.Cols)
	if !f.isBatch() {
		return j.finishSolve(work, a.Cols, &batchProblem{
			inputs: []*view{held[0], right}, // The handle stands for the matrix that the members share.
			alone:  func(in []*core.Matrix) ([]*core.Matrix, error) { return listed(f.Solve(ctx, in[1], j.nested())) },
		})
	}
	p := &batchProblem{inputs: append(held, right), failed: f.verdicts}
	switch f.name {
	case "LU":
		p.methods = []batchMethod{j.solveByLU, func(inputs, results []*view) verdicts {
			solutions, v := j.solveMembers(j.solveProblem(inputs[3], inputs[4]))
			j.Copy(results[0], solutions[0])
			return v
		}}
		p.alone = func(in []*core.Matrix) ([]*core.Matrix, error) { return listed(Solve(ctx, in[3], in[4], j.nested())) }
	case "QR":
		p.methods = []batchMethod{j.solveByQR}
		p.alone = func(in []*core.Matrix) ([]*core.Matrix, error) {
			member, err := QR(ctx, in[2], j.nested())
			if err != nil {
				return nil, err
			}
			defer member.Free()
			return listed(member.Solve(ctx, in[3], j.nested()))
		}
	default:
		p.methods = []batchMethod{j.solveByCholesky}
		p.alone = func(in []*core.Matrix) ([]*core.Matrix, error) {
			member := begin(ctx, j.name, in[0], j.nested())
			l, side := member.input(in[0]), member.input(in[1])
			return listed(member.finishOne(work, func() *view {
				scaled, rows := member.normalizeColumns(l.Adjoint(), theMatrix)
				if len(rows) == 0 {
					rows = exponents{0}
				}
				return (&cholesky{l: scaled.Adjoint(), rows: rows}).solve(member, side)
			}))
		}
	}
	return j.finishSolve(work, a.Cols, p)
}

// judgeSolutions judges solves with given factors. The matrices' extreme scales are moderate,
// and their norms times those of their inverses are the condition numbers.
func (j *job) judgeSolutions(b, x, scales, norms, inverseNorms *view, verdict func(member int, cond float64) driver.Verdict) verdicts {
	measures := j.readNumbers(append([]*view{j.minimum(scales), j.maxima(scales, driver.All), norms, inverseNorms}, j.solutionMeasures(b, x)...)...)
	return j.judge(func(i int) driver.Verdict {
		v := verdict(i, measures[2][i]*measures[3][i])
		if !moderate(b.Type, measures[0][i], measures[1][i]) {
			v = driver.Undecided
		}
		return solutionVerdict(b.Type, v, measures, i)
	})
}

// warnOfCondition returns the verdict of judgeSolutions for a method that needs no other care.
func warnOfCondition(t driver.DType) func(int, float64) driver.Verdict {
	return func(_ int, cond float64) driver.Verdict {
		switch {
		case cond*t.Epsilon() <= 1:
			return driver.Solved
		case finite(cond):
			return driver.IllConditioned
		}
		return driver.Undecided
	}
}

// solveByLU takes the members for which plain partial pivoting was safe.
func (j *job) solveByLU(inputs, results []*view) verdicts {
	f, a, b := &triangles{inputs[1].Lower(true), inputs[2].Upper(false), inputs[0]}, inputs[3], inputs[4]
	j.Copy(results[0], f.solve(j, b))
	rows, sums := j.maxima(a, driver.PerRow), j.columnSums(a)
	read := j.readNumbers(j.minimum(rows), j.maxima(rows, driver.All), j.growth(f.upper, sums))
	return j.judgeSolutions(b, results[0], rows, j.maxima(sums, driver.All), f.inverseNorms(j), func(i int, cond float64) driver.Verdict {
		if isUneven(read[0][i], read[1][i]) || !(read[2][i] <= maxGrowth && cond*a.Type.Epsilon() <= 1) {
			return driver.Undecided
		}
		return driver.Solved
	})
}

// solveByCholesky scales the rows of L alike, so that different units give no warning.
func (j *job) solveByCholesky(inputs, results []*view) verdicts {
	b, scales := inputs[1], j.normalizers(j.maxima(inputs[0], driver.PerRow))
	l := j.finiteTimes(j.AllocLike(inputs[0]), inputs[0], scales)
	f := &triangles{lower: l.Lower(false), upper: l.Lower(false).Adjoint()}
	j.rescale(results[0], driver.Mul, f.solve(j, j.finiteTimes(j.AllocLike(b), b, scales)), scales)
	// One round of the estimate, as for the inverse.
	times := func(x *view) *view { return j.Product(l, j.Product(l.Adjoint(), x)) }
	norms := j.maxima(times(j.signs(times(j.arbitraryColumn(l.Type, l.Rows)))), driver.All)
	return j.judgeSolutions(b, results[0], scales, norms, f.inverseNorms(j), warnOfCondition(l.Type))
}

func (j *job) solveByQR(inputs, results []*view) verdicts {
	return j.fitByQR(inputs[0], inputs[1], inputs[3], results[0], false, warnOfCondition(inputs[0].Type))
}

// fitByQR stores R⁻¹·Qᴴ·b in x; or if the factors are those of a wide matrix's adjoint, the shortest solution,
// Q·R⁻ᴴ·b. The condition number that verdict gets is that of R with its columns scaled alike.
func (j *job) fitByQR(q, r, b, x *view, wide bool, verdict func(member int, cond float64) driver.Verdict) verdicts {
	scales := j.normalizers(j.columnSums(r))
	r = j.finiteTimes(j.AllocLike(r), r, scales)
	f := &triangles{upper: r.Upper(false)}
	if wide {
		j.Gemm(x, 1, q, f.substitute(j, j.finiteTimes(j.AllocLike(b), b, scales.Adjoint()), true), 0)
	} else {
		j.rescale(x, driver.Mul, f.solve(j, j.Product(q.Adjoint(), b)), scales.Adjoint())
	}
	return j.judgeSolutions(b, x, scales, j.norms(r), f.inverseNorms(j), verdict)
}
