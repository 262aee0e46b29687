package small

import "math"

// Scaling multiplies element (i, j) of a matrix by Rows[i]·Columns[j]. The factors
// are powers of 2, and nil stands for ones.
type Scaling struct{ Rows, Columns []float64 }

// Apply scales a.
func (s Scaling) Apply(a *Matrix) {
	for i, factor := range s.Rows {
		row := a.Row(i)
		for j := range row {
			row[j] *= factor
		}
	}
	for j, factor := range s.Columns {
		for i := range a.Rows {
			a.Data[i*a.Stride+j] *= factor
		}
	}
}

// Equilibrate brings the largest element of each row, and then of each column, to
// between 1 and 2. It returns the scaling, and whether that is within the limits.
func (w *Workspace) Equilibrate(a *Matrix, limits *Limits) (s Scaling, ok bool) {
	s = Scaling{w.vector(a.Rows)[:a.Rows], w.vector(a.Cols)[:a.Cols]}
	for i := range s.Rows {
		s.Rows[i] = 1 / powerOfTwo(largest(a.from(i, 0), a.Cols, 1))
	}
	Scaling{Rows: s.Rows}.Apply(a)
	for j := range s.Columns {
		s.Columns[j] = 1 / powerOfTwo(largest(a.from(0, j), a.Rows, a.Stride))
	}
	Scaling{Columns: s.Columns}.Apply(a)
	return s, limits.safeOrZero(s.Rows) && limits.safeOrZero(s.Columns)
}

// Balance scales a symmetric matrix on both sides, so that its diagonal, which must be
// positive, is from 1 to 4. It returns the scaling that takes a Cholesky factor back.
func (w *Workspace) Balance(a *Matrix) Scaling {
	factors := w.vector(a.Rows)[:a.Rows]
	for i := range factors {
		factors[i] = 1 / powerOfTwo(math.Sqrt(a.Row(i)[i]))
	}
	Scaling{factors, factors}.Apply(a)
	for i, x := range factors {
		factors[i] = 1 / x
	}
	return Scaling{Rows: factors}
}

// HasZeroLine reports whether a row or a column is all zeros.
func (w *Workspace) HasZeroLine(a *Matrix) bool {
	sums := w.norms(a)
	leastRow, _ := extremes(sums.rows)
	leastColumn, _ := extremes(sums.columns)
	return leastRow == 0 || leastColumn == 0
}
