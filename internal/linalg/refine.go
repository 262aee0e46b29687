package linalg

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
)

// Where double precision is emulated, its LU takes several times as long as that of
// single precision. So Solve first tries mixed-precision iterative refinement: it factors
// in single precision, and corrects x by residuals that it computes in double. It keeps
// that x only if it has measured a backward error as small as that of a double LU.
// Refinement gives no error or warning: at any doubt the double LU takes over.

const (
	// leastRefinedOrder is about where a double LU outlasts the launches of the corrections.
	leastRefinedOrder = 256
	// rowsPerRefinedColumn bounds the right-hand sides, each of which costs a product in every step.
	rowsPerRefinedColumn = 16
	// stepsPerRound is the count of corrections between waits: the least that fill a double's digits.
	stepsPerRound = 3
	// The backward error must be under firstRoundError after one round, and then shrink
	// by roundGain in each. That ends the iteration within four rounds.
	firstRoundError, roundGain = 0x1p-24, 0x1p-9
)

// solve returns the x with a·x = b, for a square a.
func (j *job) solve(a, b *view) *view {
	if results, _ := j.trySmall(driver.SmallSolve, []*view{a, b}, []*view{b}, nil); results != nil {
		return results[0]
	}
	byLU := func() *view { return j.factorLU(a).solve(j, b) }
	if j.refinementFailed || !j.suitsRefinement(a, b) {
		return byLU()
	}
	if x := j.solveByRefinement(a, b); x != nil {
		return x
	}
	j.refinementFailed = true
	j.compileAhead(0, func() []*view { return []*view{byLU()} })
	return byLU()
}

func (j *job) suitsRefinement(a, b *view) bool {
	return j.Call.Device().Info().Emulates(a.Type) &&
		a.Rows >= leastRefinedOrder && b.Cols > 0 && b.Cols <= a.Rows/rowsPerRefinedColumn
}

// singlePrecision returns the type that has half the digits of t.
func singlePrecision(t driver.DType) driver.DType {
	if t.IsComplex() {
		return driver.Complex64
	}
	return driver.Float32
}

// solveByRefinement returns nil if it cannot prove its result.
func (j *job) solveByRefinement(a, b *view) *view {
	f := j.eliminate(j.rounded(a), make(exponents, a.Cols))
	defer j.Free(f.packed)
	if !j.OK() || f.overflowed || zeroAt(f.pivots) >= 0 {
		return nil
	}

	// A singular system can have a small residual too, but not for an arbitrary
	// right-hand side. So one is added, and takes the place of a condition estimate.
	sides, moduli := j.Alloc(a.Type, b.Rows, b.Cols+1), j.roundedModuli(a)
	defer j.Free(sides, moduli)
	j.Copy(sides.SubCols(0, b.Cols), b)
	j.Copy(sides.SubCols(b.Cols, 1), j.arbitraryColumn(a.Type, a.Rows))
	// Its first solution mostly shows an ill-conditioned matrix already, before any emulated product.
	first := f.applyInverse(j, j.rounded(sides), false)
	if !solvableInSingle(largest(j.columnMaxima(j.Product(moduli, j.roundedModuli(first.SubCols(b.Cols, 1)))))) {
		return nil
	}
	x, residual := j.Zeros(a.Type, sides.Rows, sides.Cols), j.AllocLike(sides)
	defer j.Free(x, residual)
	j.addCorrection(x, first)

	// A residual's own rounding errors grow with the length of its sums.
	target := a.Type.Epsilon() * math.Sqrt(float64(a.Rows)) / 4
	for step, limit := 1, firstRoundError; ; step++ {
		j.Copy(residual, sides)
		j.Gemm(residual, -1, a, x, 1)
		if step%stepsPerRound == 0 {
			backwardError := j.backwardError(moduli, x, sides, residual)
			switch {
			case backwardError <= target || j.Call.Dry():
				return j.result(x.SubCols(0, b.Cols))
			case !(backwardError <= limit):
				return nil
			}
			limit = backwardError * roundGain
		}
		j.addCorrection(x, f.applyInverse(j, j.rounded(residual), false))
	}
}

// solvableInSingle judges A's condition by the largest element of |A|·|x|, for the arbitrary column's x.
func solvableInSingle(scale float64) bool { return scale*driver.Float32.Epsilon() <= 1 }

// rounded returns a copy of a in single precision.
func (j *job) rounded(a *view) *view {
	dst := j.Alloc(singlePrecision(a.Type), a.Rows, a.Cols)
	j.Copy(dst, a)
	return dst
}

// roundedModuli returns |a| in float32.
func (j *job) roundedModuli(a *view) *view {
	m := &driver.Map{Dst: j.Alloc(driver.Float32, a.Rows, a.Cols).Operand}
	e := &m.Expr
	e.Apply(driver.Abs, e.Convert(singlePrecision(a.Type), e.Load(a.Operand)))
	j.Run(m)
	return &view{Operand: m.Dst}
}

// addCorrection adds to x a correction in single precision, and frees that.
func (j *job) addCorrection(x, correction *view) {
	m := &driver.Map{Dst: x.Operand}
	e := &m.Expr
	e.Apply(driver.Add, e.Load(x.Operand), e.Convert(x.Type, e.Load(correction.Operand)))
	j.Run(m)
	j.Free(correction)
}

// backwardError returns the largest element of |residual| / (|A|·|x| + |b|), given the
// moduli |A|. By the theorem of Oettli and Prager, x solves a system that differs from
// A and b by that fraction of each element. It is computed in float32, so that underflow
// only makes it larger. It is infinite after an overflow, and if the solution for the
// last, arbitrary column shows A to be ill-conditioned in single precision.
func (j *job) backwardError(moduli, x, b, residual *view) float64 {
	sizes, scale := j.roundedModuli(x), j.roundedModuli(b)
	defer j.Free(sizes, scale)
	j.Gemm(scale, 1, moduli, sizes, 1)

	var e driver.Expr
	r, leastNormal := e.Load(residual.Operand), e.Scalar(driver.Float32, 0x1p-126)
	size := e.Apply(driver.Abs, e.Convert(singlePrecision(x.Type), r))
	ratio := e.Apply(driver.Div, e.Apply(driver.Maximum, size, leastNormal), e.Apply(driver.Maximum, e.Load(scale.Operand), leastNormal))
	e.Apply(driver.Select, e.Apply(driver.Equal, r, e.Scalar(x.Type, 0)), e.Scalar(driver.Float32, 0), ratio)
	read := j.readAll(j.reduce(driver.Max, driver.PerColumn, &e, scale), j.queueMaxima(scale))

	// WGSL's division is accurate only for divisors up to largestDivisor.
	const largestDivisor = 0x1p126
	scales := read[1].realParts()
	if !j.OK() || !(largest(scales) <= largestDivisor) || !solvableInSingle(scales[b.Cols-1]) {
		return math.Inf(1)
	}
	return largest(read[0].realParts())
}
