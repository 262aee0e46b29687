package linalg

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// This file has the solves with a kept factorization. The inputs of their methods are its
// handles and then the right-hand sides. For small members, substituting would take many
// primitives, and one that solves anew is far quicker.

func (f *Factorization) solveEach(ctx context.Context, b *core.Matrix, options Options) (*core.Matrix, error) {
	j, a, held := f.beginEach(ctx, "Solve", options)
	f.requireSolvableShape(j, a)
	right := j.rightSide(a, b)
	p := &batchProblem{inputs: append(held, right), failed: f.verdicts}
	solve := func(f *Factorization, b *core.Matrix) (*core.Matrix, error) { return f.Solve(ctx, b, j.nested()) }
	switch {
	case !f.isBatch(): // The first handle stands for the matrix that the members share.
		p.inputs = []*view{held[0], right}
		p.alone = func(in []*core.Matrix) ([]*core.Matrix, error) { return listed(solve(f, in[1])) }
	case f.name == "LU":
		j.solveWithLU(p, false)
	case f.name == "QR":
		j.solveWithQR(p, false, solve)
	default:
		j.solveWithCholesky(p)
	}
	return j.finishSolve(solveWork(a, right.Cols), a.Cols, p)
}

// judgeByCondition judges solves whose matrices have been scaled, by the product of their norms
// and those of their inverses. A member with an extreme scale is undecided.
func (j *job) judgeByCondition(scales, norms, inverseNorms *view, verdict func(member int, cond float64) driver.Verdict) verdicts {
	read := j.readNumbers(j.minimum(scales), j.maxima(scales, driver.All), norms, inverseNorms)
	return j.judge(func(i int) driver.Verdict {
		if !moderate(scales.Type, read[0][i], read[1][i]) {
			return driver.Undecided
		}
		return verdict(i, read[2][i]*read[3][i])
	})
}

// warnOfCondition returns the verdict of judgeByCondition for a method that needs no other care.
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

// solveWithLU gives p the methods for a solve with each matrix, or with its adjoint.
func (j *job) solveWithLU(p *batchProblem, adjoint bool) {
	const order, lower, upper, matrix, sides = 0, 1, 2, 3, 4
	if adjoint {
		p.inputs[matrix] = p.inputs[matrix].Adjoint()
	}
	// Substitution takes the members for which plain partial pivoting was safe.
	substitute := func(in, results []*view) verdicts {
		f, a := &triangles{in[lower].Lower(true), in[upper].Upper(false), in[order]}, in[matrix]
		if adjoint {
			a = a.Adjoint() // the matrix that was factored
			j.Run(&driver.Scatter{Dst: results[0].Operand, Src: f.substitute(j, in[sides], true).Operand, Index: f.order.Operand})
		} else {
			j.Copy(results[0], f.solve(j, in[sides]))
		}
		rows, sums := j.maxima(a, driver.PerRow), j.columnSums(a)
		read := j.readNumbers(j.minimum(rows), j.maxima(rows, driver.All), j.growth(f.upper, sums))
		return j.judgeByCondition(rows, j.maxima(sums, driver.All), f.inverseNorms(j), func(i int, cond float64) driver.Verdict {
			if isUneven(read[0][i], read[1][i]) || !(read[2][i] <= maxGrowth && cond*a.Type.Epsilon() <= 1) {
				return driver.Undecided
			}
			return driver.Solved
		})
	}
	fresh := j.solveProblem(p.inputs[matrix], p.inputs[sides])
	fromMatrix := func(method batchMethod) batchMethod {
		return func(in, results []*view) verdicts { return method(in[matrix:], results) }
	}
	p.methods = []batchMethod{fromMatrix(fresh.methods[0]), j.withScaledSides(substitute), fromMatrix(fresh.methods[1])}
	p.alone = func(in []*core.Matrix) ([]*core.Matrix, error) { return fresh.alone(in[matrix:]) }
}

func (j *job) solveWithCholesky(p *batchProblem) {
	const factor, sides = 0, 1
	// The rows of L are scaled alike, so that different units give no warning.
	method := func(in, results []*view) verdicts {
		x, scales := results[0], j.normalizers(j.maxima(in[factor], driver.PerRow))
		l, b := j.finiteTimes(j.AllocLike(in[factor]), in[factor], scales), j.finiteTimes(j.AllocLike(x), in[sides], scales)
		f := &triangles{lower: l.Lower(false), upper: l.Lower(false).Adjoint()}
		j.rescale(x, driver.Mul, f.solve(j, b), scales)
		// One round of the estimate, as for the inverse.
		times := func(x *view) *view { return j.Product(l, j.Product(l.Adjoint(), x)) }
		norms := j.maxima(times(j.signs(times(j.arbitraryColumn(l.Type, l.Rows)))), driver.All)
		return j.judgeByCondition(scales, norms, f.inverseNorms(j), warnOfCondition(l.Type))
	}
	anew := func(in, results []*view) verdicts {
		l := in[factor]
		if j.smallOp(driver.SmallSolve, in, results) == nil {
			return nil
		}
		v := j.inOneLaunch(driver.SmallSolve)([]*view{j.Product(l, l.Adjoint()), in[sides]}, results)
		// The product may have overflowed or lost digits, so only a plain success stands.
		least := j.readNumbers(j.minimum(l.Diagonal()))[0]
		return j.judge(func(i int) driver.Verdict {
			if v.of(i) > driver.Rescaled || !moderate(l.Type, least[i]) {
				return driver.Undecided
			}
			return driver.Solved
		})
	}
	p.methods = []batchMethod{anew, j.withScaledSides(method)}
	p.alone = func(in []*core.Matrix) ([]*core.Matrix, error) {
		member := begin(j.ctx, j.name, in[factor], j.nested())
		l, b := member.input(in[factor]), member.input(in[sides])
		return listed(member.finishOne(solveWork(l, b.Cols), func() *view {
			scaled, rows := member.normalizeColumns(l.Adjoint(), theMatrix)
			if len(rows) == 0 {
				rows = exponents{0}
			}
			return (&cholesky{l: scaled.Adjoint(), rows: rows}).solve(member, b)
		}))
	}
}

// solveWithQR is solveWithLU for QR. solve does the same for a plain matrix.
func (j *job) solveWithQR(p *batchProblem, adjoint bool, solve func(f *Factorization, b *core.Matrix) (*core.Matrix, error)) {
	const q, r, matrix, sides = 0, 1, 2, 3
	p.methods = []batchMethod{j.withScaledSides(func(in, results []*view) verdicts {
		return j.fitByQR(in[q], in[r], in[sides], results[0], adjoint, warnOfCondition(results[0].Type))
	})}
	p.alone = func(in []*core.Matrix) ([]*core.Matrix, error) {
		member, err := QR(j.ctx, in[matrix], j.nested())
		if err != nil {
			return nil, err
		}
		defer member.Free()
		return listed(solve(member, in[sides]))
	}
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
	return j.judgeByCondition(scales, j.norms(r), f.inverseNorms(j), verdict)
}
