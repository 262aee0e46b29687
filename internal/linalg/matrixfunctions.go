package linalg

import "github.com/tilemat/tilemat/internal/driver"

func (j *job) inverse(a *view) *view {
	if results, _ := j.trySmall(driver.SmallInverse, []*view{a}, []*view{a}, nil); results != nil {
		return results[0]
	}
	f := j.factorLU(a)
	if !j.Blocked(a) || f.refactored != nil || f.singular() {
		return f.solve(j, j.identity(a.Type, a.Rows, a.Rows))
	}
	// A⁻¹ = 2^−columns·(L·U)⁻¹·P, and P only moves whole columns.
	z, permuted := j.Getri(f.packed), j.AllocLike(a)
	j.Run(&driver.Scatter{Dst: permuted.T(), Src: z.T(), Index: j.indices(f.order).Operand})
	j.Free(z)
	x := j.scaledResult(permuted, f.columns.negated(), nil)
	// The inverse's own norm gives the condition, for less than an estimate of it costs.
	if f.isPlain() && j.surveyable(x) && f.norm*largest(j.readReal(j.surveyColumns(x).sums))*a.Type.Epsilon() <= 1 {
		return x
	}
	j.checkOverflow(x)
	f.cachedCondition.check(j, a.Type, f.condition)
	return x
}

// power returns a^p.
func (j *job) power(a *view, p int) *view {
	if p < 0 {
		a = j.inverse(a)
	} else {
		j.finiteMaxima(a, theMatrix)
	}
	return j.finiteResult(j.repeatedProduct(a, p))
}

// repeatedProduct returns a^|p| by repeated squaring.
func (j *job) repeatedProduct(a *view, p int) *view {
	remaining := uint(max(p, -p))
	if p == 0 {
		return j.identity(a.Type, a.Rows, a.Rows)
	}
	bit := uint(1)
	for bit <= remaining/2 {
		bit *= 2
	}
	x, spare := j.Clone(a), j.AllocLike(a)
	for bit /= 2; bit > 0; bit /= 2 {
		j.Gemm(spare, 1, x, x, 0)
		if remaining&bit != 0 {
			j.Gemm(x, 1, spare, a, 0)
		} else {
			x, spare = spare, x
		}
	}
	return x
}

// finiteResult is result, but fails if x has overflowed, as products then turn
// even its small elements to NaN.
func (j *job) finiteResult(x *view) *view {
	if !finite(largest(j.columnMaxima(x))) {
		j.failOverflow(x.Type)
	}
	return j.result(x)
}

func (j *job) norm1(a *view) float64 { return largest(j.readReal(j.columnSums(a))) }
