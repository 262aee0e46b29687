package simd

import "unsafe"

// Lanes is one number for each matrix of an Interleaved.
type Lanes [LaneCount]float64

// Interleaved is several matrices of one shape, laid out so that a vector operation takes
// the same step in each. No matrix affects another, whatever values it holds.
//
// The methods have no form in plain Go, and need a set for which CanInterleave holds.
type Interleaved struct {
	// Data has element (i, j) at i·Stride + j.
	Data               []Lanes
	Rows, Cols, Stride int
	// Count is how many lanes are in use. The methods may change the others too.
	Count int
}

// CanInterleave reports whether s has the routines of an Interleaved.
func (s *Set) CanInterleave() bool { return s.width > 0 }

// Columns returns so many columns of a, from the first.
func (a *Interleaved) Columns(first, count int) Interleaved {
	return Interleaved{a.Data[first:], a.Rows, count, a.Stride, a.Count}
}

const lanesSize = int(unsafe.Sizeof(Lanes{}))

// run gives a routine the lanes in use, as whole groups of four vectors.
//
//go:noinline
func (a *Interleaved) run(r routine, p *args) {
	checkLines(a.Data, a.Stride, a.Rows, a.Cols)
	s := Active()
	p.length = min(lanesSize, (8*a.Count+4*s.width-1)&^(4*s.width-1))
	s.run(r.sized(8), p)
}

// square returns the arguments for a routine on the leading square of a, and the columns after it.
func (a *Interleaved) square(dst *Lanes) args {
	_ = a.Data[a.Rows:a.Cols] // It must not be tall.
	return args{a: pointer(a.Data), dst: unsafe.Pointer(dst), lines: a.Rows, panels: a.Cols - a.Rows, aStride: a.Stride * lanesSize}
}

// ColumnNorms stores the least 1-norm of a column in norms[0], the largest in norms[1],
// and each after those. If one is NaN, so is the least.
func (a *Interleaved) ColumnNorms(norms []Lanes) {
	a.run(interleavedNormsRoutine, &args{a: pointer(a.Data), dst: pointer(norms[:2+a.Cols]),
		lines: a.Cols, aStride: lanesSize, panels: a.Rows, bStride: a.Stride * lanesSize})
}

// RowNorms is ColumnNorms for the rows.
func (a *Interleaved) RowNorms(norms []Lanes) {
	a.run(interleavedNormsRoutine, &args{a: pointer(a.Data), dst: pointer(norms[:2+a.Rows]),
		lines: a.Rows, aStride: a.Stride * lanesSize, panels: a.Cols, bStride: lanesSize})
}

// Eliminate takes [A B], with A square, to [U C] by Gaussian elimination with partial
// pivoting. It leaves any values under the diagonal, and stores the sign of the permutation.
func (a *Interleaved) Eliminate(sign *Lanes) {
	p := a.square(sign)
	a.run(interleavedEliminateRoutine, &p)
}

// Growth stores the largest ratio of an element of U to the norm that is given for its column.
func (a *Interleaved) Growth(growth *Lanes, norms []Lanes) {
	p := a.square(growth)
	p.b = pointer(norms[:a.Rows])
	a.run(interleavedGrowthRoutine, &p)
}

// Substitute takes [U C] to [U U⁻¹·C].
func (a *Interleaved) Substitute() {
	p := a.square(nil)
	p.a = pointer(a.Data[(a.Rows-1)*(a.Stride+1):])
	a.run(interleavedSubstituteRoutine, &p)
}

// Cholesky replaces a by L, with zeros above it, from the mean of the triangles. It stores
// three measures: the least element of A's diagonal, the sum of the differences between
// the triangles, and the least ratio of a pivot to its element of the diagonal. The last is
// NaN or −Inf where A is not finite.
func (a *Interleaved) Cholesky(measures []Lanes) {
	p := a.square(&measures[0])
	_ = measures[2]
	a.run(interleavedSymmetrizeRoutine, &p)
	p.dst = pointer(measures[2:])
	a.run(interleavedCholeskyRoutine, &p)
}
