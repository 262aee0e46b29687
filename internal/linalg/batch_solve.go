package linalg

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// This file has the solves of a batch, and the other results of its LU.

// triangles are the factors of each member of a batch: P·A = lower·upper. Only upper is always there.
type triangles struct {
	lower, upper *view
	// order has, for each row of lower·upper, the number of the row of A.
	order *view
}

// substitute replaces x by (lower·upper)⁻¹·x, or by the adjoint's.
func (f *triangles) substitute(j *job, x *view, adjoint bool) *view {
	factors := []*view{f.lower, f.upper}
	if adjoint {
		factors = []*view{f.upper, f.lower}
	}
	for _, triangle := range factors {
		if triangle != nil && adjoint {
			j.Trsm(triangle.Adjoint(), x)
		} else if triangle != nil {
			j.Trsm(triangle, x)
		}
	}
	return x
}

// solve returns A⁻¹·b, and may overwrite b.
func (f *triangles) solve(j *job, b *view) *view {
	if f.order != nil {
		b = j.gatherRowsInto(j.AllocLike(b), b, f.order)
	}
	return f.substitute(j, b, false)
}

// inverseNorms is a quick estimateNorm of each A⁻¹, with one vector.
func (f *triangles) inverseNorms(j *job) *view {
	y := f.substitute(j, j.Clone(j.arbitraryColumn(f.upper.Type, f.upper.Rows)), false)
	return j.maxima(f.substitute(j, j.signs(y), true), driver.All)
}

// eliminateMembers factors a times the real factors. It returns L and U packed together, the
// 1-norms of the columns before, the pivots, and the order of the rows.
func (j *job) eliminateMembers(a *view, factors ...*view) (packed, sums, pivots, order *view) {
	// A further column, of the rows' numbers, takes part in the exchanges.
	both := j.Alloc(a.Type, a.Rows, a.Cols+1)
	packed, numbers := j.finiteTimes(both.SubCols(0, a.Cols), a, factors...), both.SubCols(a.Cols, 1)
	j.store(numbers, func(e *driver.Expr, _ []driver.Value) { e.Convert(a.Type, e.Apply(driver.Row)) })
	sums, pivots, order = j.columnSums(packed), j.Alloc(driver.Int32, min(a.Rows, a.Cols), 1), j.Alloc(driver.Int32, a.Rows, 1)
	j.GetrfBeside(both, a.Cols, pivots)
	j.Copy(order, numbers)
	return packed, sums, pivots, order
}

// equilibratedMembers is the LU of rows·A·columns, whose rows and columns are scaled alike.
type equilibratedMembers struct {
	triangles
	rows, columns, pivots *view
	// measures are the 1×1 batches that verdicts needs.
	measures []*view
}

func (j *job) equilibrateMembers(a *view) *equilibratedMembers {
	rowMaxima := j.maxima(a, driver.PerRow)
	f := &equilibratedMembers{rows: j.normalizers(rowMaxima)}
	columnMaxima := j.measure(driver.Max, driver.PerColumn, func(e *driver.Expr, in []driver.Value) {
		e.Apply(driver.Mul, magnitude(e, in[0]), in[1])
	}, a, f.rows)
	f.columns = j.normalizers(columnMaxima)
	packed, sums, pivots, order := j.eliminateMembers(a, f.rows, f.columns)
	f.triangles, f.pivots = triangles{packed.Lower(true), packed.Upper(false), order}, pivots
	f.measures = []*view{
		j.leastNonzero(rowMaxima), j.maxima(rowMaxima, driver.All), j.leastNonzero(columnMaxima), j.minimum(a),
		j.minimum(packed.Diagonal()), j.growth(f.upper, sums), j.maxima(sums, driver.All), f.inverseNorms(j),
	}
	return f
}

// growth returns the largest ratio of an element of U to the 1-norm of its column of A.
func (j *job) growth(u, sums *view) *view {
	return j.measure(driver.Max, driver.All, func(e *driver.Expr, in []driver.Value) {
		e.Apply(driver.Div, magnitude(e, in[0]), e.Apply(driver.Maximum, in[1], e.Scalar(sums.Type, 0x1p-126)))
	}, u, sums)
}

// verdict is that on a solve with member i, given the values of the measures.
func (f *equilibratedMembers) verdict(measures [][]float64, i int) driver.Verdict {
	leastRow, mostRow, leastColumn, leastElement := measures[0][i], measures[1][i], measures[2][i], measures[3][i]
	leastPivot, growth, cond := measures[4][i], measures[5][i], measures[6][i]*measures[7][i]
	t := f.upper.Type
	// In a sparse matrix the largest elements may mislead about the units.
	doubtfulUnits := leastElement == 0 && (isUneven(leastRow, mostRow) || isUneven(leastColumn, 2))
	switch {
	case !finite(mostRow):
		return driver.NotFinite
	case !moderate(t, leastRow, mostRow, leastColumn) || !(growth <= maxGrowth):
		return driver.Undecided
	case doubtfulUnits && (leastPivot == 0 || !(cond <= scalingGain*float64(f.upper.Rows))):
		return driver.Undecided
	case leastPivot == 0:
		return driver.Singular
	case !(cond*t.Epsilon() <= 1):
		return driver.IllConditioned
	}
	return driver.Solved
}

// solutionMeasures returns the 1×1 batches that solutionVerdict needs, for a right-hand side and its solution.
func (j *job) solutionMeasures(b, x *view) []*view {
	columns := j.maxima(b, driver.PerColumn)
	return []*view{j.leastNonzero(columns), j.maxima(columns, driver.All), j.maxima(x, driver.All)}
}

// solutionVerdict returns the verdict on member i, given that on its matrix. Its own measures come last.
func solutionVerdict(t driver.DType, verdict driver.Verdict, measures [][]float64, i int) driver.Verdict {
	own := measures[len(measures)-3:]
	switch least, most, solution := own[0][i], own[1][i], own[2][i]; {
	case !finite(most):
		return driver.NotFinite
	case verdict.HasAnswer() && !(moderate(t, least, most) && finite(solution)):
		return driver.Undecided
	}
	return verdict
}

// solveByBlocks is the blocked method for a solve, or without a right-hand side for the inverse.
func (j *job) solveByBlocks(inputs, results []*view) verdicts {
	a, b, x := inputs[0], inputs[len(inputs)-1], results[0]
	if len(inputs) == 1 {
		j.withMembers(1, func() { b = j.identity(a.Type, a.Rows, a.Rows) })
	}
	f := j.equilibrateMembers(a)
	j.rescale(x, driver.Mul, f.solve(j, j.finiteTimes(j.AllocLike(b), b, f.rows)), f.columns.Adjoint())
	measures := j.readNumbers(append(f.measures, j.solutionMeasures(b, x)...)...)
	return j.judge(func(i int) driver.Verdict { return solutionVerdict(a.Type, f.verdict(measures, i), measures, i) })
}

// sideBySide is the method for a matrix that all the members share. It hands solve their
// right-hand sides as one.
func (j *job) sideBySide(solve func(inputs []*core.Matrix) ([]*core.Matrix, error)) batchMethod {
	return func(inputs, results []*view) verdicts {
		b, x := inputs[1], results[0]
		// The transposes of contiguous members lie one under another.
		joined := func(transposes *view) *view {
			return &view{Operand: driver.Dense(transposes.Buf, b.Type, j.Members*b.Cols, transposes.Cols).T()}
		}
		sides, solutions := j.output(b.Type, b.Cols, b.Rows), j.output(b.Type, x.Cols, x.Rows)
		j.finiteTimes(&view{Operand: sides.T()}, b)
		verdict := driver.Solved
		if !j.Call.Dry() && j.OK() {
			whole := &batchProblem{inputs: []*view{inputs[0], joined(sides)}, alone: solve}
			verdict = j.solveAlone(whole, []*view{joined(solutions)}, 0)
		}
		if verdict == driver.NotFinite { // which may be the overflow of only some solutions
			verdict = driver.Undecided
		}
		j.Copy(x, &view{Operand: solutions.T()})
		return j.requireFiniteMembers(j.judge(func(int) driver.Verdict { return verdict }), b)
	}
}

// nested returns the options for an operation that is a part of the job.
func (j *job) nested() Options {
	options := j.options
	options.Progress = nil
	return options
}

func listed(x *core.Matrix, err error) ([]*core.Matrix, error) { return []*core.Matrix{x}, err }

// finishSolve is finishBatch for a problem whose last input is a right-hand side, and whose
// solution has so many rows.
func (j *job) finishSolve(work float64, rows int, p *batchProblem) (*core.Matrix, error) {
	last := len(p.inputs) - 1
	b := p.inputs[last]
	if last == 1 && p.inputs[0].BatchStride == 0 && j.Members > 1 {
		p.methods = []batchMethod{j.sideBySide(p.alone)}
	}
	return firstOf(j.finishEach(work, func() ([]*view, verdicts) {
		if b.Cols == 0 { // The matrices must still be fit to solve with.
			j.withMembers(1, func() { p.inputs[last] = j.Zeros(b.Type, b.Rows, 1) })
		}
		p.results = []*view{shaped(b.Type, rows, p.inputs[last].Cols)}
		results, v := j.solveMembers(p)
		return []*view{results[0].SubCols(0, b.Cols)}, v
	}))
}

func (j *job) solveProblem(a, b *view) *batchProblem {
	return &batchProblem{
		inputs: []*view{a, b}, results: []*view{b},
		methods: []batchMethod{j.inOneLaunch(driver.SmallSolve), j.blocked(j.solveByBlocks)},
		alone:   func(in []*core.Matrix) ([]*core.Matrix, error) { return listed(Solve(j.ctx, in[0], in[1], j.nested())) },
	}
}

func solveEach(ctx context.Context, a, b *core.Matrix, options Options) (*core.Matrix, error) {
	j := beginBatch(ctx, "Solve", a, options)
	left := j.square(a)
	right := j.rightSide(left, b)
	return j.finishSolve(luWork(left)+solveWork(left, right.Cols), left.Rows, j.solveProblem(left, right))
}

func (j *job) inverseProblem(a *view) *batchProblem {
	return &batchProblem{
		inputs: []*view{a}, results: []*view{a},
		methods: []batchMethod{j.inOneLaunch(driver.SmallInverse), j.blocked(j.solveByBlocks)},
		alone:   func(in []*core.Matrix) ([]*core.Matrix, error) { return listed(Inverse(j.ctx, in[0], j.nested())) },
	}
}

func inverseEach(ctx context.Context, m *core.Matrix, options Options) (*core.Matrix, error) {
	j := beginBatch(ctx, "Inverse", m, options)
	a := j.square(m)
	return firstOf(j.finishBatch(luWork(a)+solveWork(a, a.Rows), j.inverseProblem(a)))
}
