package linalg

import (
	"context"
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// The operations of this file give a number for each member of a batch, as a batch of 1×1.
// A plain matrix gives a plain 1×1.

// numbers returns the results of one member, each of type t.
func (j *job) numbers(t driver.DType, err error, values ...complex128) ([]*core.Matrix, error) {
	if err != nil {
		return nil, err
	}
	results := make([]*core.Matrix, len(values))
	for i, v := range values {
		results[i] = j.wrap(j.Upload(t, 1, 1, []complex128{v}), 0)
	}
	return results, nil
}

// parts returns the determinant, its sign and its logarithm.
func (d Determinant) parts() []complex128 {
	sign, logAbs := d.Log()
	return []complex128{d.Value(), sign, complex(logAbs, 0)}
}

// DetEach returns the determinants; or with logs, their signs and the logarithms of their magnitudes.
func DetEach(ctx context.Context, m *core.Matrix, logs bool, options Options) ([]*core.Matrix, error) {
	name, first, end := "DetEach", 0, 1
	if logs {
		name, first, end = "LogDetEach", 1, 3
	}
	j := beginBatch(ctx, name, m, options)
	a := j.square(m)
	one := shaped(a.Type, 1, 1)
	return j.finishEach(luWork(a), func() ([]*view, verdicts) {
		results, v := j.solveMembers(&batchProblem{
			inputs: []*view{a}, results: []*view{one, one, one},
			methods: []batchMethod{j.inOneLaunch(driver.SmallDeterminant), j.blocked(j.determinantsByBlocks)},
			alone: func(in []*core.Matrix) ([]*core.Matrix, error) {
				d, err := Det(ctx, in[0], j.nested())
				return j.numbers(a.Type, err, d.parts()...)
			},
		})
		return results[first:end], v
	})
}

func (j *job) determinantsByBlocks(inputs, results []*view) verdicts {
	v := j.withBestScaling(inputs[0], results, j.storeDeterminants)
	for i, verdict := range v {
		if verdict == driver.Singular || verdict == driver.IllConditioned {
			v[i] = driver.Solved
		}
	}
	return v
}

// storeDeterminants multiplies the pivots on the host.
func (j *job) storeDeterminants(f *equilibratedMembers, results []*view) {
	n, diagonal := f.upper.Rows, f.upper.Diagonal()
	diagonal.Storage = nil
	read := j.readEach(diagonal, f.pivots, f.rows, f.columns)
	if !j.OK() {
		return
	}
	pivots, swaps, rows, columns := read[0].values(), read[1].realParts(), read[2].realParts(), read[3].realParts()
	parts := make([][]complex128, j.Members)
	for i := range parts {
		d := Determinant{mantissa: 1}
		for k := range n {
			at := i*n + k
			if int(swaps[at]) != k {
				d.mantissa = -d.mantissa
			}
			d.multiply(pivots[at], -math.Ilogb(rows[at])-math.Ilogb(columns[at]))
		}
		parts[i] = d.parts()
	}
	for k, dst := range results {
		j.Copy(dst, j.uploadEach(dst.Type, func(i int) complex128 { return parts[i][k] }))
	}
}

// measureEach is an operation whose method gets the members scaled to near 1, and finds one number for each.
func (j *job) measureEach(a *view, t driver.DType, work float64, method func(w, result *view), alone func(m *core.Matrix) (float64, error)) (*core.Matrix, error) {
	return firstOf(j.finishBatch(work, &batchProblem{
		inputs: []*view{a}, results: []*view{shaped(t, 1, 1)},
		methods: []batchMethod{func(inputs, results []*view) verdicts {
			n := j.normalizeMembers(inputs[0])
			method(n.w, results[0])
			return j.requireFiniteMembers(allSolved, n.largest)
		}},
		alone: func(in []*core.Matrix) ([]*core.Matrix, error) {
			x, err := alone(in[0])
			return j.numbers(t, err, complex(x, 0))
		},
	}))
}

// singularValuesOf returns those of each member of w, which is finite and near 1.
func (j *job) singularValuesOf(w *view) *view {
	results, _ := j.solveMembers(j.svdProblem(w, false))
	return results[0]
}

// isKept appends whether a singular value is above a fraction of the largest.
func isKept(e *driver.Expr, value, largest driver.Value, fraction float64) driver.Value {
	t := e.Code[value].Type.Real()
	return e.Apply(driver.Less, e.Apply(driver.Mul, e.Convert(t, largest), e.Scalar(t, complex(fraction, 0))), e.Convert(t, value))
}

// ranks counts, for each member, the singular values that are above a fraction of the largest.
func (j *job) ranks(values *view, fraction float64) *view {
	return j.measure(driver.Sum, driver.All, func(e *driver.Expr, in []driver.Value) {
		e.Convert(values.Type.Real(), isKept(e, in[0], in[1], fraction))
	}, values, values.SubRows(0, 1))
}

// RankEach returns the numerical ranks, as Int32.
func RankEach(ctx context.Context, m *core.Matrix, options Options) (*core.Matrix, error) {
	j := beginBatch(ctx, "RankEach", m, options)
	a := j.input(m)
	return j.measureEach(a, driver.Int32, svdWork(a, false), func(w, result *view) {
		j.Copy(result, j.ranks(j.singularValuesOf(w), j.rankTolerance(a)))
	}, func(m *core.Matrix) (float64, error) {
		rank, err := Rank(ctx, m, j.nested())
		return float64(rank), err
	})
}

// storeCondition sets dst to a·b or a/b, of their real parts, and to +Inf where that is NaN.
func (j *job) storeCondition(dst *view, op driver.Opcode, a, b *view) {
	t := dst.Type.Real()
	j.store(dst, func(e *driver.Expr, in []driver.Value) {
		cond := e.Apply(op, e.Convert(t, in[0]), e.Convert(t, in[1]))
		e.Convert(dst.Type, e.Apply(driver.Select, e.Apply(driver.IsNaN, cond), e.Scalar(t, complex(math.Inf(1), 0)), cond))
	}, a, b)
}

// CondEach returns the condition numbers in the 2-norm.
func CondEach(ctx context.Context, m *core.Matrix, options Options) (*core.Matrix, error) {
	j := beginBatch(ctx, "CondEach", m, options)
	a := j.input(m)
	return j.measureEach(a, a.Type, svdWork(a, false), func(w, result *view) {
		values := j.singularValuesOf(w)
		j.storeCondition(result, driver.Div, values.SubRows(0, 1), values.SubRows(values.Rows-1, 1))
	}, func(m *core.Matrix) (float64, error) { return Cond(ctx, m, j.nested()) })
}

// CondEstimateEach returns the condition numbers in the 1-norm. It finds them from the inverses.
func CondEstimateEach(ctx context.Context, m *core.Matrix, options Options) (*core.Matrix, error) {
	j := beginBatch(ctx, "CondEstimateEach", m, options)
	a := j.square(m)
	return j.measureEach(a, a.Type, luWork(a)+solveWork(a, a.Rows), func(w, result *view) {
		inverses, _ := j.solveMembers(j.inverseProblem(w))
		j.storeCondition(result, driver.Mul, j.norms(w), j.norms(inverses[0]))
	}, func(m *core.Matrix) (float64, error) { return CondEstimate(ctx, m, j.nested()) })
}
