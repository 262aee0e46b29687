package linalg

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// This file has least squares and the pseudo-inverse of a batch, which rest on its QR and its SVD.

func lstsqEach(ctx context.Context, a, b *core.Matrix, options Options) (*core.Matrix, error) {
	j := beginBatch(ctx, "Lstsq", a, options)
	left := j.input(a)
	right := j.rightSide(left, b)
	return j.finishSolve(2*qrWork(left)+2*solveWork(left, right.Cols), left.Cols, &batchProblem{
		inputs:  []*view{left, right},
		methods: []batchMethod{j.blocked(j.withScaledSides(j.fitFullRank)), j.blocked(j.withScaledSides(j.fitClearRank))},
		alone: func(in []*core.Matrix) ([]*core.Matrix, error) {
			x, _, err := Lstsq(ctx, in[0], in[1], j.nested())
			return listed(x, err)
		},
	})
}

// fitFullRank takes the members that plainly have full rank, by QR.
func (j *job) fitFullRank(inputs, results []*view) verdicts {
	a, b, x := inputs[0], inputs[1], results[0]
	rule, wide := j.newRankRule(a), a.Rows < a.Cols
	if wide {
		a = a.Adjoint()
	}
	factors, factored := j.solveMembers(j.qrProblem(a))
	v := j.fitByQR(factors[0], factors[1], b, x, wide, func(i int, cond float64) driver.Verdict {
		if !factored.of(i).HasAnswer() || !rule.plainlyFull(cond) {
			return driver.Undecided
		}
		return driver.Solved
	})
	largest := j.readNumbers(j.maxima(a, driver.All))[0]
	for i := range v {
		if !finite(largest[i]) {
			v[i] = driver.NotFinite
		}
	}
	return v
}

// truncatedInverse returns V·Σ⁺ and U for each member of w, where singular values up to the
// given fraction of the largest count as 0. It returns those values too.
func (j *job) truncatedInverse(w *view, fraction float64) (scaledV, u, values *view) {
	factors, _ := j.solveMembers(j.svdProblem(w, true))
	values, u, scaledV = factors[0], factors[1], factors[2]
	j.store(scaledV, func(e *driver.Expr, in []driver.Value) {
		e.Apply(driver.Select, isKept(e, in[1], in[2], fraction), byReal(e, driver.Div, in[0], e.Convert(w.Type.Real(), in[1])), e.Scalar(w.Type, 0))
	}, scaledV, values.Adjoint(), values.SubRows(0, 1))
	return scaledV, u, values
}

// fitClearRank takes, by the SVD, the members whose rank is the same however their rows and columns are scaled.
func (j *job) fitClearRank(inputs, results []*view) verdicts {
	// Rows and columns differ by less than evenness, and no singular value is within margin of the rounding errors.
	const evenness, margin = 16, 256
	if j.options.Tolerance != nil {
		return nil
	}
	a, b, x, rule := j.normalizeMembers(inputs[0]), inputs[1], results[0], j.newRankRule(inputs[0])
	scaledV, u, values := j.truncatedInverse(a.w, rule.noise)
	j.rescale(x, driver.Mul, j.Product(scaledV, j.Product(u.Adjoint(), b)), a.scale)
	leastColumn, _ := j.nonzeroRange(j.maxima(a.w, driver.PerColumn))
	// The rows of a tall matrix are never scaled.
	leastRow := leastColumn
	if a.w.Rows <= a.w.Cols {
		leastRow, _ = j.nonzeroRange(j.maxima(a.w, driver.PerRow))
	}
	read := j.readNumbers(a.largest, leastColumn, leastRow, j.ranks(values, rule.noise), j.ranks(values, margin*rule.worstNoise))
	return j.judge(func(i int) driver.Verdict {
		largest, least, rank, sureRank := read[0][i], min(read[1][i], read[2][i]), read[3][i], read[4][i]
		if !moderate(b.Type, largest) || largest != 0 && least*evenness < 1 || rank != sureRank {
			return driver.Undecided
		}
		return driver.Solved
	})
}

func pinvEach(ctx context.Context, m *core.Matrix, options Options) (*core.Matrix, error) {
	j := beginBatch(ctx, "Pinv", m, options)
	a := j.input(m)
	return firstOf(j.finishBatch(svdWork(a, true), &batchProblem{
		inputs: []*view{a}, results: []*view{a.Adjoint()},
		methods: []batchMethod{func(inputs, results []*view) verdicts {
			n := j.normalizeMembers(inputs[0])
			scaledV, u, _ := j.truncatedInverse(n.w, j.rankTolerance(a))
			j.rescale(results[0], driver.Mul, j.Product(scaledV, u.Adjoint()), n.scale)
			return j.requireFiniteMembers(allSolved, n.largest, results[0])
		}},
		alone: func(in []*core.Matrix) ([]*core.Matrix, error) { return listed(Pinv(ctx, in[0], j.nested())) },
	}))
}
