package linalg

import (
	"math"
	"math/cmplx"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// The square root, the logarithm and the Sylvester equation all work on a Schur form that is
// complex and triangular, also for a real matrix. Only their results are made real again.

// triangularForm is Z·T·Zᴴ, with a unitary Z and an upper triangular T, both complex.
type triangularForm struct {
	t, z *view
	// values is the diagonal of T, and size its largest element.
	values []complex128
	size   float64
}

// triangularized makes a Schur form complex and triangular, and consumes it.
func (j *job) triangularized(t, z *view) *triangularForm {
	n, isReal, complexType := t.Rows, !t.Type.IsComplex(), core.ComplexOf(t.Type.Real())
	read := j.readAll(t.Diagonal(), t.Sub(0, 1, n-1, n-1).Diagonal(), t.Sub(1, 0, n-1, n-1).Diagonal(), j.queueMaxima(t))
	f := &triangularForm{j.convertedTo(complexType, t), j.convertedTo(complexType, z), read[0].values(), largest(read[3].realParts())}
	if isReal {
		j.splitPairs(f, read[1].realParts(), read[2].realParts())
	}
	return f
}

// splitPairs makes the 2×2 blocks of a real Schur form triangular, each by a rotation G whose
// first column is an eigenvector. It takes the diagonals above and below the main one.
func (j *job) splitPairs(f *triangularForm, above, below []float64) {
	n := len(f.values)
	// Row i of Gᴴ·X is weights[i] times row i of X, plus weights[n+i] times row partners[i].
	weights, partners := make([]complex128, 2*n), make([]int, n)
	for i := range n {
		weights[i], partners[i] = 1, i
	}
	for i, c := range below {
		if c == 0 || partners[i] != i {
			continue
		}
		// A standard block has equal diagonal elements, and others of opposite signs.
		b := above[i]
		omega := math.Sqrt(math.Abs(b)) * math.Sqrt(math.Abs(c))
		length := math.Hypot(b, omega)
		cos, sin := complex(b/length, 0), complex(0, -omega/length)
		weights[i], weights[i+1], weights[n+i], weights[n+i+1] = cos, cos, sin, sin
		partners[i], partners[i+1] = i+1, i
		f.values[i] += complex(0, omega)
		f.values[i+1] = cmplx.Conj(f.values[i])
	}
	table, order := j.Upload(f.t.Type, n, 2, weights), j.indices(partners)
	spare := j.AllocLike(f.t)
	for _, x := range []*view{f.t, f.t.Adjoint(), f.z.Adjoint()} {
		j.store(x, func(e *driver.Expr, in []driver.Value) {
			e.Apply(driver.Add, e.Apply(driver.Mul, in[0], in[1]), e.Apply(driver.Mul, in[2], in[3]))
		}, table.SubCols(0, 1), x, table.SubCols(1, 1), j.gatherRowsInto(spare, x, order))
	}
	j.Free(spare)
	j.Fill(f.t.Sub(1, 0, n-1, n-1).Diagonal(), 0)
	j.setDiagonal(f.t, f.values)
}

func (j *job) setDiagonal(a *view, values []complex128) {
	j.Copy(a.Diagonal(), j.Upload(a.Type, len(values), 1, values))
}

// transformed returns left·x·right.
func (j *job) transformed(left, x, right *view) *view {
	half := j.Product(left, x)
	defer j.Free(half)
	return j.Product(half, right)
}

// eigenvalueNoise is about the most that rounding moves a well-conditioned eigenvalue
// of an n×n matrix of that size.
func eigenvalueNoise(t driver.DType, n int, size float64) float64 {
	return 4 * math.Sqrt(float64(n)) * t.Epsilon() * size
}

// eigenvalueBound is a bound on the same, for rounding errors that add up.
func eigenvalueBound(t driver.DType, n int, size float64) float64 {
	return math.Sqrt(float64(n)) * eigenvalueNoise(t, n, size)
}
