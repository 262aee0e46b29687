package linalg

import (
	"context"
	"math"
	"slices"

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

// mostNumberedRows bounds the rows of eliminateMembers, whose numbers travel in the matrix's type.
const mostNumberedRows = 1 << 24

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
	findings              []findings
}

// findings are what the scaling and the factorization have shown of one member.
type findings struct {
	verdict driver.Verdict
	// cond estimates the condition number of the scaled matrix.
	cond float64
	// scaledRows reports that the rows were uneven, and so have changed the pivots.
	scaledRows bool
}

// equilibrateMembers is equilibrate for a batch. It measures the rows as if the columns had
// been multiplied by guess, and scales even rows by a single factor.
func (j *job) equilibrateMembers(a, guess *view) *equilibratedMembers {
	t, n := a.Type, a.Rows
	scaledMagnitudes := func(e *driver.Expr, in []driver.Value) { e.Apply(driver.Mul, magnitude(e, in[0]), in[1]) }
	rowMaxima := j.measure(driver.Max, driver.PerRow, scaledMagnitudes, a, guess)
	leastRow, mostRow := j.nonzeroRange(rowMaxima)
	f := &equilibratedMembers{rows: j.store(j.AllocLike(rowMaxima), func(e *driver.Expr, in []driver.Value) {
		even := e.Apply(driver.Less, in[2], e.Apply(driver.Mul, in[1], e.Scalar(t.Real(), 1<<unevenSpan)))
		e.Apply(driver.Normalizer, e.Apply(driver.Select, even, in[2], in[0]))
	}, rowMaxima, leastRow, mostRow)}
	columnMaxima := j.measure(driver.Max, driver.PerColumn, scaledMagnitudes, a, f.rows)
	f.columns = j.normalizers(columnMaxima)
	packed, sums, pivots, order := j.eliminateMembers(a, f.rows, f.columns)
	f.triangles, f.pivots = triangles{packed.Lower(true), packed.Upper(false), order}, pivots

	leastColumn, mostColumn := j.nonzeroRange(columnMaxima)
	read := j.readNumbers(leastRow, mostRow, leastColumn, mostColumn, j.minimum(a),
		j.minimum(packed.Diagonal()), j.growth(f.upper, sums), j.maxima(sums, driver.All), f.inverseNorms(j))
	requireHostMemory(j.Members)
	f.findings = make([]findings, j.Members)
	for i := range f.findings {
		leastRow, mostRow, leastColumn, mostColumn, sparse := read[0][i], read[1][i], read[2][i], read[3][i], read[4][i] == 0
		singular, growth := read[5][i] == 0, read[6][i]
		found := findings{cond: read[7][i] * read[8][i], scaledRows: isUneven(leastRow, mostRow)}
		if singular || math.IsNaN(found.cond) {
			found.cond = math.Inf(1)
		}
		switch uneven := found.scaledRows || isUneven(leastColumn, mostColumn); {
		case !finite(mostRow):
			found.verdict = driver.NotFinite
		case !moderate(t, leastRow, mostRow, leastColumn, mostColumn) || !(growth <= maxGrowth):
			found.verdict = driver.Undecided
		case sparse && uneven && found.cond > scalingGain*float64(n): // where the largest elements may mislead about the units
			found.verdict = driver.Undecided
		case singular:
			found.verdict = driver.Singular
		case found.cond*t.Epsilon() > 1:
			found.verdict = driver.IllConditioned
		}
		f.findings[i] = found
	}
	return f
}

// growth returns the largest ratio of an element of U to the 1-norm of its column of A.
func (j *job) growth(u, sums *view) *view {
	return j.measure(driver.Max, driver.All, func(e *driver.Expr, in []driver.Value) {
		e.Apply(driver.Div, magnitude(e, in[0]), e.Apply(driver.Maximum, in[1], e.Scalar(sums.Type, 0x1p-126)))
	}, u, sums)
}

// withBestScaling has use store the results from the LU of a with its rows scaled first. Where that
// leaves a large condition number, the columns may be what is uneven, as in Vandermonde's
// matrix. It then tries again with those scaled first, and each member keeps the better results.
func (j *job) withBestScaling(a *view, results []*view, use func(f *equilibratedMembers, results []*view)) verdicts {
	first := j.equilibrateMembers(a, j.Upload(a.Type.Real(), 1, 1, []complex128{1}))
	use(first, results)
	best := first.findings
	inDoubt := func(f findings) bool {
		return f.scaledRows && f.cond > scalingGain*float64(a.Rows) && f.verdict != driver.NotFinite
	}
	if slices.ContainsFunc(best, inDoubt) {
		second, others := j.equilibrateMembers(a, j.normalizers(j.maxima(a, driver.PerColumn))), j.outputsLike(results)
		use(second, others)
		better := j.uploadEach(driver.Int32, func(i int) complex128 {
			if !inDoubt(best[i]) || second.findings[i].cond >= best[i].cond {
				return 0
			}
			best[i] = second.findings[i]
			return 1
		})
		for k, x := range results {
			j.store(x, func(e *driver.Expr, in []driver.Value) { e.Apply(driver.Select, in[0], in[1], in[2]) }, better, others[k], x)
		}
	}
	return j.judge(func(i int) driver.Verdict { return best[i].verdict })
}

// withScaledSides returns a method for solves, whose right-hand sides are the last input. It gives
// those to the given method with their columns near 1, and judges whether they and the solutions are finite.
func (j *job) withScaledSides(method batchMethod) batchMethod {
	return func(inputs, results []*view) verdicts {
		last := len(inputs) - 1
		b, x := inputs[last], results[0]
		maxima := j.maxima(b, driver.PerColumn)
		scales := j.normalizers(maxima)
		v := method(append(inputs[:last:last], j.finiteTimes(j.AllocLike(b), b, scales)), results)
		if v == nil {
			return nil
		}
		return j.judgeResults(v, maxima, j.rescale(x, driver.Div, x, scales))
	}
}

// solveByBlocks is the blocked method for a solve, or without a right-hand side for the inverse.
func (j *job) solveByBlocks(inputs, results []*view) verdicts {
	a, b := inputs[0], inputs[len(inputs)-1]
	if len(inputs) == 1 {
		j.withMembers(1, func() { b = j.identity(a.Type, a.Rows, a.Rows) })
	}
	v := j.withBestScaling(a, results, func(f *equilibratedMembers, results []*view) {
		j.rescale(results[0], driver.Mul, f.solve(j, j.finiteTimes(j.AllocLike(b), b, f.rows)), f.columns.Adjoint())
	})
	if len(inputs) == 1 {
		return j.judgeResults(v, b.Diagonal(), results[0])
	}
	return v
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
		j.Copy(&view{Operand: sides.T()}, b)
		verdict := driver.Solved
		if !j.Call.Dry() && j.OK() {
			whole := &batchProblem{inputs: []*view{inputs[0], joined(sides)}, alone: solve}
			verdict = j.solveAlone(whole, []*view{joined(solutions)}, 0)
		}
		if verdict == driver.NotFinite { // which may be the overflow of only some solutions
			verdict = driver.Undecided
		}
		j.Copy(x, &view{Operand: solutions.T()})
		return j.judge(func(int) driver.Verdict { return verdict })
	}
}

// nested returns the options for an operation that is a part of the job. Its results have the usual shapes.
func (j *job) nested() Options {
	options := j.options
	options.Progress, options.Full, options.Range = nil, false, nil
	return options
}

func listed(x *core.Matrix, err error) ([]*core.Matrix, error) { return []*core.Matrix{x}, err }

// finishSolve is finishBatch for a problem whose last input is a right-hand side, and whose
// solution has so many rows.
func (j *job) finishSolve(work float64, rows int, p *batchProblem) (*core.Matrix, error) {
	last := len(p.inputs) - 1
	b := p.inputs[last]
	if last == 1 && p.inputs[0].BatchStride == 0 && j.Members > 1 {
		p.methods = []batchMethod{j.withScaledSides(j.sideBySide(p.alone))}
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
		methods: []batchMethod{j.inOneLaunch(driver.SmallSolve), j.blocked(j.withScaledSides(j.solveByBlocks))},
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
