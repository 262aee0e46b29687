package small

import "github.com/tilemat/tilemat/internal/cpu/simd"

// Method is a way to factor a matrix.
type Method int

// The methods.
const (
	LU       Method = iota // P·A = L·U, of a square A
	Cholesky               // A = Uᵀ·U
	QR                     // A = Q·R
)

// Factors is a factored matrix. Only Factor, Eliminate and MoveTo change it.
type Factors struct {
	Method Method
	// packed has U or R in its upper triangle, and the L of LU under it.
	packed Matrix
	// norm is the 1-norm of A, for LU and Cholesky.
	norm float64
	// swaps has the row that each step of LU took its pivot from.
	swaps []int
	q     reflectors
}

// Factor sets f to the factors of a, which take a's memory, and reports whether a is
// well behaved. Only LU finds out whether it is WellConditioned.
func (f *Factors) Factor(w *Workspace, method Method, a *Matrix, limits *Limits) bool {
	f.Method, f.packed, f.swaps, f.q.data = method, *a, nil, nil
	switch method {
	case LU:
		return f.Eliminate(w, a, limits) && f.WellConditioned(w, limits)
	case Cholesky:
		return f.factorCholesky(w, limits)
	}
	return f.factorQR(w, limits)
}

// Size returns the count of elements that MoveTo needs.
func (f *Factors) Size() int { return len(f.packed.Data) + len(f.q.data) + len(f.swaps) }

// MoveTo moves f to the given memory, so that it outlives its Workspace.
func (f *Factors) MoveTo(memory []float64) {
	for _, part := range [...]*[]float64{&f.packed.Data, &f.q.data} {
		n := copy(memory, *part)
		*part, memory = memory[:n], memory[n:]
	}
	f.swaps = append(simd.Cast[int](memory)[:0], f.swaps...)
}

// triangles sets both to the two triangular factors of LU or Cholesky.
func (f *Factors) triangles(both *[2]triangle) {
	both[0], both[1] = f.packed.upper(), f.packed.upper()
	if f.Method == LU {
		both[0].lower, both[0].unit = true, true
	} else {
		both[0].transpose()
	}
}

// WellConditioned reports whether A, which is not wide, is plainly far from singular.
func (f *Factors) WellConditioned(w *Workspace, limits *Limits) bool {
	if f.Method == QR {
		return w.inverseIsUnder(limits.Condition/f.packed.upperNorm(w), []triangle{f.packed.upper()})
	}
	var both [2]triangle
	f.triangles(&both)
	return w.inverseIsUnder(limits.Condition/f.norm, both[:])
}

// Solve replaces b by the x with A·x = b; or by QR, the x that comes nearest, which
// may have fewer rows. A should be WellConditioned.
func (f *Factors) Solve(w *Workspace, b *Matrix) {
	if f.Method == QR {
		f.q.applyTransposed(w, b)
		r := f.packed.upper()
		r.solve(b)
		b.Rows = r.n
		return
	}
	for i, from := range f.swaps {
		if from != i {
			b.swapRows(i, from)
		}
	}
	var both [2]triangle
	f.triangles(&both)
	both[0].solve(b)
	both[1].solve(b)
}

// Inverse returns A⁻¹, for a square A.
func (f *Factors) Inverse(w *Workspace) *Matrix {
	x := w.Identity(f.packed.Rows, f.packed.Rows)
	f.Solve(w, x)
	return x
}

// Condition returns the condition number in the 1-norm, from LU or Cholesky.
func (f *Factors) Condition(w *Workspace) float64 {
	_, norm := extremes(w.norms(f.Inverse(w)).columns)
	return max(1, f.norm*norm)
}

// Pivot returns the i-th of the numbers whose product is the determinant, from LU or Cholesky.
func (f *Factors) Pivot(i int) float64 {
	pivot := f.packed.Row(i)[i]
	switch {
	case f.Method == Cholesky:
		return pivot * pivot
	case f.swaps[i] != i:
		return -pivot
	}
	return pivot
}

// Left returns L, or the thin Q.
func (f *Factors) Left(w *Workspace) *Matrix {
	a := &f.packed
	left := w.Identity(a.Rows, min(a.Rows, a.Cols))
	for i := range left.Cols {
		row := left.Row(i)
		switch f.Method {
		case LU:
			copy(row[:i], a.Row(i))
		case Cholesky:
			for j := range row[:i+1] {
				row[j] = a.Data[j*a.Stride+i]
			}
		case QR:
			if a.Row(i)[i] < 0 {
				row[i] = -1
			}
		}
	}
	if f.Method == QR {
		f.q.apply(w, left, true)
	}
	return left
}

// Right returns U, or the R of the thin Q, whose diagonal is not negative.
func (f *Factors) Right(w *Workspace) *Matrix {
	a := &f.packed
	right := w.Zeros(min(a.Rows, a.Cols), a.Cols)
	for i := range right.Rows {
		row := right.Row(i)[i:]
		copy(row, a.Row(i)[i:])
		if f.Method == QR && row[0] < 0 {
			negate(row)
		}
	}
	return right
}

// Product returns A, up to rounding errors.
func (f *Factors) Product(w *Workspace) *Matrix {
	left, right := f.Left(w), f.Right(w)
	a := w.Zeros(left.Rows, right.Cols)
	for i := range a.Rows {
		for k, factor := range left.Row(i) {
			simd.Axpy(factor, right.Row(k), a.Row(i))
		}
	}
	for i := len(f.swaps) - 1; i >= 0; i-- {
		a.swapRows(i, f.swaps[i])
	}
	return a
}

// negate leaves no −0.
//
//go:noinline
func negate(values []float64) {
	for i, x := range values {
		values[i] = 0 - x
	}
}
