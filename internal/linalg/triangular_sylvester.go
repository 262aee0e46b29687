package linalg

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
)

// sylvesterForm is the left side of an equation in Y: T·Y + Y·S, or if it is
// discrete, weight·Y − T·Y·S.
type sylvesterForm struct {
	discrete bool
	weight   complex128
}

// pivot returns the factor of an element of Y, given those on the diagonals of T and S.
func (f sylvesterForm) pivot(t, s complex128) complex128 {
	if f.discrete {
		return f.weight - t*s
	}
	return t + s
}

// size returns that of the form's terms, given those of T and S.
func (f sylvesterForm) size(t, s float64) float64 {
	if f.discrete {
		return real(f.weight) + t*s
	}
	return t + s
}

// solveOnHost replaces c by the solution, by substitution. T is m×m and S is n×n.
func (f sylvesterForm) solveOnHost(c, t, s []complex128, m, n int) {
	known := make([]complex128, m) // what the columns before give to column k of Y·S
	for k := range n {
		clear(known)
		for before := range k {
			addMultiple(known, s[k*n+before], c[before*m:])
		}
		y, skk := c[k*m:][:m], s[k*n+k]
		for i := m - 1; i >= 0; i-- {
			tii := t[i*m+i]
			if f.discrete {
				y[i] = quotientOrZero(y[i]+tii*known[i], f.pivot(tii, skk))
				addMultiple(y[:i], known[i]+y[i]*skk, t[i*m:])
			} else {
				y[i] = quotientOrZero(y[i]-known[i], f.pivot(tii, skk))
				addMultiple(y[:i], -y[i], t[i*m:])
			}
		}
	}
}

// triangularSylvester returns the Y for which the form equals c (Bartels and Stewart).
// The diagonals of Y's blocks are solved from the bottom left to the top right.
func (j *job) triangularSylvester(f sylvesterForm, t, s *blockedTriangle, c *view) *view {
	m, n := t.side, s.side
	// Each block of Y takes the place of its right side, once that is up to date.
	rest, y := j.inWholeBlocks(c, t.blocking, s.blocking), j.inWholeBlocks(c, t.blocking, s.blocking)
	defer j.Free(rest)
	ys := rest // The continuous form subtracts Y·S from the right side. The discrete one keeps it.
	sign := -1.0
	if f.discrete {
		ys, sign = j.Zeros(c.Type, y.Rows, y.Cols), 1
		defer j.Free(ys)
	}
	for offset := 1 - t.count; offset < s.count && j.OK(); offset++ {
		i, k := max(-offset, 0), max(offset, 0)
		count := min(t.count-i, s.count-k)
		blocksOf := func(a *view) *view { return blockDiagonal(a, i, k, m, n, count) }
		if f.discrete {
			j.Gemm(blocksOf(rest), 1, blockDiagonal(t.padded, i, i, m, m, count), blocksOf(ys), 1)
		}
		j.solveBlocks(blocksOf(y), j.readBlocks(blocksOf(rest)), func(at int, block []complex128) {
			f.solveOnHost(block, t.diagonal.block(i+at), s.diagonal.block(k+at), m, n)
		})

		// Each block updates its own block row, and then its own block column. To be a batch, all
		// take the widest extent that any needs, where the others meet zeros of S and T.
		width, height := y.Cols-k*n, (i+count)*m
		j.Gemm(repeated(ys.Sub(i*m, k*n, m, width), count, m, 0), sign,
			blocksOf(y), repeated(s.padded.Sub(k*n, k*n, n, width), count, n, 0), 1)
		factor := y
		if f.discrete {
			factor = ys
		}
		j.Gemm(repeated(rest.Sub(0, k*n, height, n), count, 0, n), sign,
			repeated(t.padded.Sub(0, i*m, height, m), count, 0, m), blocksOf(factor), 1)
	}
	return y.Sub(0, 0, c.Rows, c.Cols)
}

// inverseNormExceeds reports whether a solution can be more than limit times as large as its
// right side, in the Frobenius norm, and gives a lower bound on that ratio. It makes one round of
// the power method, which comes close where it matters: see estimateNorm.
func (j *job) inverseNormExceeds(f sylvesterForm, t, s *blockedTriangle, limit float64) (norm float64, exceeds bool) {
	m, n := t.order, s.order
	c := j.arbitraryMatrix(t.padded.Type, m, n)
	y := j.triangularSylvester(f, t, s, c)
	defer j.Free(c, y)
	read := j.readAll(j.queueFrobenius(c), j.queueFrobenius(y))
	size := read[1].realParts()[0]
	norm = size / read[0].realParts()[0]
	// An arbitrary right side has about 1/√(m·n) of its norm in the worst direction.
	const margin = 64
	if margin*math.Sqrt(float64(m)*float64(n))*norm > limit && norm <= limit {
		// The adjoint equation, in Yᴴ, is the same with T and S exchanged.
		gradient := j.triangularSylvester(f, s, t, y.Adjoint())
		norm = j.readReal(j.queueFrobenius(gradient))[0] / size
		j.Free(gradient)
	}
	return norm, j.OK() && !(norm <= limit)
}

// arbitraryMatrix is arbitraryColumn for a matrix, which has rank 1.
func (j *job) arbitraryMatrix(t driver.DType, rows, cols int) *view {
	values := j.arbitraryColumn(t, rows+cols)
	return j.Product(values.SubRows(0, rows), values.SubRows(rows, cols).Adjoint())
}

func (j *job) queueFrobenius(a *view) *view {
	return j.measure(driver.Norm, driver.All, func(*driver.Expr, []driver.Value) {}, a)
}
