package linalg

import (
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// coefficient is a square input of a root, a logarithm or an equation, as
// 2^exponent·D·W·D⁻¹ with D = 2^balance.
type coefficient struct {
	// w has its largest element near 1, and is real if the input has no imaginary parts.
	w *view
	// exponent is even, so that it has a root.
	exponent int
	balance  exponents
	// hermitian reports that the input is exactly so. It is then not balanced.
	hermitian bool
	// triangular reports that the input is so. Then only underflow can round its eigenvalues.
	triangular bool
}

// coefficientOf checks and scales a, which is not empty.
func (j *job) coefficientOf(a *view, name string, mayBalance bool) *coefficient {
	above, below := j.offTriangleMaxima(a)
	measures := []*view{j.queueMaxima(a), j.queueAsymmetry(a, nil, driver.PerColumn), above, below}
	if a.Type.IsComplex() {
		measures = append(measures, j.measure(driver.Max, driver.All, func(e *driver.Expr, in []driver.Value) {
			e.Apply(driver.Abs, e.Apply(driver.Imag, in[0]))
		}, a))
	}
	read := j.readAll(measures...)
	maxima := read[0].realParts()
	j.requireFinite(maxima, name)
	c := &coefficient{exponent: exponentsOf(a.Type, largest(maxima))[0], balance: exponents{0}}
	c.hermitian = largest(read[1].realParts()) == 0 && !j.Call.Dry()
	c.triangular = read[2].realParts()[0] == 0 || read[3].realParts()[0] == 0
	if largest(maxima) == 0 { // It must not seem large beside another matrix.
		c.exponent = -maxExponent(a.Type)
	}
	if mayBalance && !c.hermitian && j.OK() && !j.Call.Dry() {
		// A smaller gain is not worth the risk: see unbalancedResult.
		const leastBitsGained = 6
		if balance := j.balancing(a); balance.span() >= leastBitsGained {
			if exponent := j.balancedExponent(a, balance, balance); exponent <= c.exponent-leastBitsGained {
				c.exponent, c.balance = exponent, balance
			}
		}
	}
	c.exponent &^= 1
	c.w = j.scaled(a, c.balance.negated().plus(-c.exponent), c.balance)
	// The real Schur form keeps real eigenvalues exactly real, and so on one side of a branch cut.
	if a.Type.IsComplex() && read[4].realParts()[0] == 0 && !j.Call.Dry() {
		c.w = j.convertedTo(a.Type.Real(), c.w)
	}
	return c
}

// balancedExponent returns that of the largest element of 2^−left·a·2^right, which may be out of range.
func (j *job) balancedExponent(a *view, left, right exponents) int {
	exponent := -2 * maxExponent(a.Type)
	for k, log := range j.readReal(j.queueLogMaxima(a, left.negated())) {
		if finite(log) {
			exponent = max(exponent, exponentOfLog(a.Type, log)+right[k%len(right)])
		}
	}
	return exponent
}

// unbalancedResult returns 2^exponent·D·x·E⁻¹ in type t, where D and E are the balances of
// left and right. It consumes x.
//
// The errors of x are about as large in all its elements. Where D and E magnify them far more than
// any element, as they may for a nearly triangular matrix, balancing has done harm. It then returns nil.
func (j *job) unbalancedResult(t driver.DType, x *view, left, right *coefficient, exponent int) *view {
	x = j.convertedTo(t, x)
	rows, cols := left.balance.plus(exponent), right.balance.negated()
	if !left.balance.zero() || !right.balance.zero() {
		const mostBitsLost = 12
		size := largest(j.columnMaxima(x))
		magnified := math.Log2(size) + float64(left.balance.largest()+cols.largest())
		if magnified > float64(j.balancedExponent(x, left.balance.negated(), cols)+mostBitsLost) {
			return nil
		}
	}
	return j.checkOverflow(j.scaledResult(x, rows, cols))
}

// finishBalanced is finishOne for an algorithm that ends in unbalancedResult. If balancing
// has done harm, it starts again without.
func (j *job) finishBalanced(work float64, algorithm func(mayBalance bool) *view) (*core.Matrix, error) {
	return j.finishOne(work, func() *view {
		if x := algorithm(true); x != nil {
			return x
		}
		j.warning = nil
		j.throttle.revise(work)
		return algorithm(false)
	})
}

// convertedTo returns a in type t, of which a real one takes the real parts. It consumes a.
func (j *job) convertedTo(t driver.DType, a *view) *view {
	if a.Type == t {
		return a
	}
	dst := j.Alloc(t, a.Rows, a.Cols)
	j.Copy(dst, a)
	j.Free(a)
	return dst
}
