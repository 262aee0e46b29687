package linalg

import (
	"context"
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// This file has the powers and the exponentials of a batch.

func powerEach(ctx context.Context, m *core.Matrix, p int, options Options) (*core.Matrix, error) {
	j := beginBatch(ctx, "Power", m, options)
	a := j.square(m)
	return firstOf(j.finishBatch(powerWork(a, p), &batchProblem{
		inputs: []*view{a}, results: []*view{a},
		methods: []batchMethod{func(inputs, results []*view) verdicts {
			base, v := inputs, allSolved
			if p < 0 {
				base, v = j.solveMembers(j.inverseProblem(inputs[0]))
			}
			j.Copy(results[0], j.repeatedProduct(base[0], p))
			return j.requireFiniteMembers(v, inputs[0], results[0])
		}},
		alone: func(in []*core.Matrix) ([]*core.Matrix, error) { return listed(Power(ctx, in[0], p, j.nested())) },
	}))
}

func expmEach(ctx context.Context, m *core.Matrix, options Options) (*core.Matrix, error) {
	j := beginBatch(ctx, "Expm", m, options)
	a := j.square(m)
	return firstOf(j.finishBatch(expmWork(a), &batchProblem{
		inputs: []*view{a}, results: []*view{a},
		methods: []batchMethod{j.taylorExponentials},
		alone:   func(in []*core.Matrix) ([]*core.Matrix, error) { return listed(Expm(ctx, in[0], j.nested())) },
	}))
}

// taylorExponentials is taylorExponential for a batch. Each member has its own count of
// squarings, and all have the highest degree that the type ever needs.
func (j *job) taylorExponentials(inputs, results []*view) verdicts {
	a := j.normalizeMembers(inputs[0])
	t, n := a.w.Type, a.w.Rows
	powers := j.powersOf(a.w)
	measures := []*view{a.largest, a.scale}
	for _, power := range powers[1:] {
		measures = append(measures, j.norms(power))
	}
	read := j.readNumbers(measures...)
	j.Free(powers[0])
	j.Free(powers[2:]...)

	plans, most := make([]taylorPlan, j.Members), 0
	v := j.judge(func(i int) driver.Verdict {
		if !finite(read[0][i]) || !j.OK() {
			return driver.NotFinite
		}
		plan, ok := planTaylor(t, n, []float64{1, read[2][i], read[3][i], read[4][i], read[5][i]}, -math.Ilogb(read[1][i]))
		if !ok {
			return driver.Undecided
		}
		plans[i], most = plan, max(most, plan.squarings)
		return driver.Solved
	})
	scales := j.uploadEach(t.Real(), func(i int) complex128 { return complex(plans[i].scale, 0) })
	x, spare := j.taylorPolynomial(j.powersOf(j.rescale(a.w, driver.Mul, a.w, scales)), 1, highestTaylorDegree(t))
	squarings := j.uploadEach(driver.Int32, func(i int) complex128 { return complex(float64(plans[i].squarings), 0) })
	for done := range most {
		j.Gemm(spare, 1, x, x, 0)
		j.store(x, func(e *driver.Expr, in []driver.Value) {
			e.Apply(driver.Select, e.Apply(driver.Less, e.Int(done), in[0]), in[1], in[2])
		}, squarings, spare, x)
	}
	j.Copy(results[0], x)
	return j.requireFiniteMembers(v, x)
}
