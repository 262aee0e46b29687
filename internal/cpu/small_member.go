package cpu

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/small"
)

// solveMember solves one member with package small. If that declines, it looks for a
// fault that any method would find, and then tries once more with the matrix scaled.
func (t *smallTask) solveMember(member int) driver.Verdict {
	if t.op.A.Type.IsComplex() {
		return driver.Undecided
	}
	t.member = member
	t.Reset()
	if verdict := t.solveAsGiven(); verdict != driver.Undecided {
		return verdict
	}

	t.Reset()
	a := t.loadA()
	largest := a.Largest()
	if !(largest <= math.MaxFloat64) || t.op.Method == driver.SmallSolve && !(t.load(&t.op.B, false).Largest() <= math.MaxFloat64) {
		return driver.NotFinite
	}
	if t.isSymmetric() {
		// The solvers' own limit lies between these two.
		if asymmetry := t.loadA().Symmetrize() / largest; asymmetry > 4*t.limits.Asymmetry {
			return driver.NotSymmetric
		} else if asymmetry > t.limits.Asymmetry {
			return driver.Undecided
		}
	}
	switch t.op.Method {
	case driver.SmallSolve, driver.SmallInverse, driver.SmallDeterminant:
		return t.solveEquilibrated(a)
	case driver.SmallCholesky:
		return t.choleskyBalanced(a)
	case driver.SmallQR, driver.SmallEigh, driver.SmallSVD:
		if largest == 0 {
			return t.decomposeZeros()
		}
	}
	return driver.Undecided
}

func (t *smallTask) solveAsGiven() driver.Verdict {
	op, w, f, limits := t.op, &t.Workspace, &t.factors, &t.limits
	wantVectors := op.Results[1].Rows > 0
	switch op.Method {
	case driver.SmallLU:
		if f.Eliminate(w, t.loadA(), limits) {
			t.storeOrder()
			return t.store(driver.Solved, nil, f.Left(w), f.Right(w))
		}
	case driver.SmallCholesky:
		if f.Factor(w, small.Cholesky, t.loadA(), limits) {
			return t.store(driver.Solved, f.Left(w))
		}
	case driver.SmallQR:
		if f.Factor(w, small.QR, t.loadA(), limits) {
			return t.store(driver.Solved, f.Left(w), f.Right(w))
		}
	case driver.SmallEigh:
		if values, vectors := w.Eigh(t.loadA(), wantVectors, limits); values != nil {
			return t.store(driver.Solved, values, vectors)
		}
	case driver.SmallSVD:
		wide := op.A.Rows < op.A.Cols
		if values, u, v := w.SVD(t.load(&op.A, wide), wantVectors, limits); values != nil {
			if wide {
				u, v = v, u
			}
			return t.store(driver.Solved, values, u, v)
		}
	default:
		return t.solveByLU(t.loadA(), small.Scaling{}, t.maxCondition(), driver.Solved)
	}
	return driver.Undecided
}

// solveByLU gives the solution, inverse or determinant from a, which is A after the scaling.
func (t *smallTask) solveByLU(a *small.Matrix, s small.Scaling, maxCondition float64, success driver.Verdict) driver.Verdict {
	w, f := &t.Workspace, &t.factors
	if !f.Eliminate(w, a, &t.limits) {
		return driver.Undecided
	}
	// An estimate settles most members, and the inverse those that are near the limit.
	estimated := t.limits
	if estimated.Condition > maxCondition/16 {
		estimated.Condition = maxCondition / 16
	}
	needsCondition := t.op.Method != driver.SmallDeterminant || success == driver.Rescaled
	if needsCondition && !f.WellConditioned(w, &estimated) && !(f.Condition(w) < maxCondition) {
		return driver.Undecided
	}
	if t.op.Method == driver.SmallDeterminant {
		d := determinant{mantissa: 1}
		for i := range a.Rows {
			d.multiply(f.Pivot(i))
		}
		for i := range s.Rows {
			d.multiply(1 / (s.Rows[i] * s.Columns[i]))
		}
		t.storeDeterminant(d)
		return success
	}
	if t.op.Method == driver.SmallInverse {
		x := f.Inverse(w)
		small.Scaling{Rows: s.Columns, Columns: s.Rows}.Apply(x)
		return t.store(success, x)
	}
	x := t.load(&t.op.B, false)
	if !w.SafeRightSide(x, &t.limits) {
		return driver.Undecided
	}
	small.Scaling{Rows: s.Rows}.Apply(x)
	f.Solve(w, x)
	small.Scaling{Rows: s.Columns}.Apply(x)
	return t.store(success, x)
}

func (t *smallTask) solveEquilibrated(a *small.Matrix) driver.Verdict {
	// Any other pivot of 0 may be a matter of rounding.
	if t.HasZeroLine(a) {
		if t.op.Method != driver.SmallDeterminant {
			return driver.Singular
		}
		t.storeDeterminant(determinant{})
		return driver.Solved
	}
	if s, ok := t.Equilibrate(a, &t.limits); ok {
		// The largest elements may mislead about the units, which a large condition number would show.
		// Single precision has digits to spare here.
		maxCondition := float64(driver.ScalingGain * a.Rows)
		if t.op.A.Type == driver.Float32 {
			maxCondition = t.maxCondition() / driver.ScalingGain
		}
		return t.solveByLU(a, s, maxCondition, driver.Rescaled)
	}
	return driver.Undecided
}

// choleskyBalanced scales the diagonal alike. That changes no rounding, but shows which pivots are small.
func (t *smallTask) choleskyBalanced(a *small.Matrix) driver.Verdict {
	w, f, n := &t.Workspace, &t.factors, a.Rows
	for i := range n {
		if a.Row(i)[i] <= 0 {
			return driver.NotDefinite
		}
	}
	if back := w.Balance(a); f.Factor(w, small.Cholesky, a, &t.limits) {
		l := f.Left(w)
		back.Apply(l)
		return t.store(driver.Solved, l)
	}

	// No method finds a factor if none is left after a shift that outweighs all rounding errors.
	a = t.loadA()
	w.Balance(a)
	if a.Symmetrize() > t.limits.Asymmetry {
		return driver.Undecided
	}
	for i := range n {
		a.Row(i)[i] *= 1 + 64*float64(n*n)*t.limits.Epsilon
	}
	anyPivot := t.limits
	anyPivot.Condition = math.Inf(1)
	if f.Factor(w, small.Cholesky, a, &anyPivot) {
		return driver.Undecided
	}
	return driver.NotDefinite
}

// decomposeZeros gives the QR, eigenvalues or SVD of a matrix of zeros, which has no scale to work in.
func (t *smallTask) decomposeZeros() driver.Verdict {
	var results [3]*small.Matrix
	for n := range results {
		switch o := &t.op.Results[n]; {
		case o.Rows == 0:
		case (n == 0) == (t.op.Method == driver.SmallQR):
			results[n] = t.Identity(o.Rows, o.Cols)
		default:
			results[n] = t.Zeros(o.Rows, o.Cols)
		}
	}
	return t.store(driver.Solved, results[:]...)
}

// storeOrder stores the order of the rows of an LU.
func (t *smallTask) storeOrder() {
	o := &t.op.Results[0]
	order, dst := cast[int32](t.Zeros(o.Rows, 1).Data)[:o.Rows], Slice[int32](o.Buf)
	t.factors.Order(order)
	for i, row := range order {
		dst[o.Offset+t.member*o.BatchStride+i*o.RowStride] = row
	}
}
