package linalg

import (
	"context"
	"math"
	"slices"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/elementary"
)

// Sqrtm returns the principal square root.
func Sqrtm(ctx context.Context, m *core.Matrix, options Options) (*core.Matrix, error) {
	return principalFunction(ctx, "Sqrtm", m, options, 4, (*job).squareRoot)
}

func (j *job) squareRoot(t driver.DType, c *coefficient) *view {
	var x *view
	if c.hermitian {
		x = j.hermitianFunction(t, c, func(value, size float64) complex128 {
			if value >= -eigenvalueBound(t, c.w.Rows, size) {
				value = max(value, 0)
			}
			j.requireOffTheCut(t, complex(value, 0), c.exponent, "square root")
			return elementary.ComplexSqrt(complex(value, 0))
		})
	} else {
		x = j.schurRoot(t, c)
	}
	return j.unbalancedResult(t, x, c, c, c.exponent/2)
}

// schurRoot returns the root of c.w.
func (j *job) schurRoot(t driver.DType, c *coefficient) *view {
	f := j.triangularized(j.schur(c.w))
	f.snapToTheCut()
	defective, mayBeDefective := false, false
	if level := f.zeroLevel(); f.mostZeros(level) > 0 {
		var nullity int
		var whole bool
		f, nullity, whole = j.deflated(f, c.w, f.mostZeros(level))
		f.snapToTheCut()
		defective = whole && slices.Contains(f.values[nullity:], 0)
		mayBeDefective = f.raiseZeros(nullity, level)
	}
	for _, value := range f.values {
		j.requireOffTheCut(t, value, c.exponent, "square root")
	}
	u, growth := j.firstRoot(f, "square root")
	// Where an eigenvalue was raised from 0, only a chain of vectors makes the root this large.
	const mostGrowth = 64
	if defective || mayBeDefective && !(growth <= mostGrowth*float64(len(f.values))) {
		j.fail(core.ErrSingular, "the matrix has no principal square root: to the precision of %v, it has a defective eigenvalue of 0", t)
	}
	return j.transformed(f.z, u.matrix(), f.z.Adjoint())
}

// zeroLevel returns the size up to which eigenvalues count as 0. Rounding scatters zeros all around 0, so
// those on its left show how far. That is often far less than it might be, and a small value that is taken
// for 0 makes a much larger error in the root.
func (f *triangularForm) zeroLevel() float64 {
	t := f.t.Type
	// Under this, the recurrence would divide rounding errors by roots that are too small.
	level := t.Epsilon() / 64 * f.size
	noise := eigenvalueNoise(t, len(f.values), f.size)
	const gap, few = 64, 8
	small, inGap := 0, false
	for _, value := range f.values {
		size := modulus(value)
		if size > noise {
			inGap = inGap || size < gap*noise
			continue
		}
		if small++; real(value) <= 0 {
			level = max(level, 2*size)
		}
	}
	// A few zeros may all fall on the right by chance. They show by lying far under the other values.
	if small <= few && !inGap {
		return noise
	}
	return min(level, noise)
}

// mostZeros returns how many dimensions of a null space may have to be split off. Otherwise the recurrence would
// divide by a sum of eigenvalues that may be 0, or take the root of one that only rounding made negative.
func (f *triangularForm) mostZeros(level float64) int {
	n, zeros, negative := len(f.values), 0, false
	for _, value := range f.values {
		if modulus(value) <= level {
			zeros, negative = zeros+1, negative || isNegative(value)
		} else if isNegative(value) && -real(value) <= math.Sqrt(eigenvalueBound(f.t.Type, n, 1))*f.size {
			return n // Rounding moves a defective eigenvalue this far.
		}
	}
	if zeros == 1 && !negative {
		return 0
	}
	return zeros
}

// deflated returns a form of w in which Z starts with a basis of the null space, so that T
// starts with as many columns of exact zeros. Only then does the recurrence give the principal
// root. Singular values decide the rank, as rounding moves them far less than eigenvalues.
// It takes at most so many columns, and reports whether that is the whole null space.
func (j *job) deflated(f *triangularForm, w *view, most int) (_ *triangularForm, nullity int, whole bool) {
	n, s := w.Rows, j.svd(j.Clone(w), true)
	nullity = n - s.rank(eigenvalueNoise(w.Type, n, 1))
	if nullity == 0 || !j.OK() {
		return f, 0, true
	}
	nullity, whole = min(nullity, most), nullity <= most
	rank := n - nullity
	j.Free(f.t, f.z, s.u)
	null, rest := s.v.SubCols(rank, nullity), s.v.SubCols(0, rank)
	restT, restZ := j.schur(j.transformed(rest.Adjoint(), w, rest))
	t, z := j.Zeros(w.Type, n, n), j.AllocLike(w)
	j.Copy(z.SubCols(0, nullity), null)
	j.Gemm(z.SubCols(nullity, rank), 1, rest, restZ, 0)
	j.Copy(t.Sub(0, nullity, nullity, rank), j.transformed(null.Adjoint(), w, z.SubCols(nullity, rank)))
	j.Copy(t.Sub(nullity, nullity, rank, rank), restT)
	j.Free(s.v, restT, restZ)
	return j.triangularized(t, z), nullity, whole
}

// raiseZeros makes positive those eigenvalues, from first on, that only rounding
// keeps from being 0. It reports whether there were any.
func (f *triangularForm) raiseZeros(first int, level float64) (raised bool) {
	n, t := len(f.values), f.t.Type
	noise := eigenvalueNoise(t, n, f.size)
	for i, value := range f.values[first:] {
		size := modulus(value)
		if size <= level || real(value) <= 0 && size <= noise || isNegative(value) && size <= eigenvalueBound(t, n, f.size) {
			f.values[first+i], raised = complex(max(level, min(size, noise)), 0), true
		}
	}
	return raised
}

// firstRoot returns U = √T, with ‖U‖²/‖T‖. It warns if rounding may have taken nearly all
// the digits of U, and so of the named function.
func (j *job) firstRoot(f *triangularForm, function string) (u *blockedTriangle, growth float64) {
	t := f.t.Type
	j.setDiagonal(f.t, f.values)
	u = j.inBlocks(f.t)
	j.triangularRoot(u)
	read := j.readAll(j.queueFrobenius(f.t), j.queueFrobenius(u.padded))
	normT, normU := read[0].realParts()[0], read[1].realParts()[0]

	// A change E of T changes U by the Y with U·Y + Y·U = E. That is only so while E is
	// under the eigenvalues: no smaller one can magnify it more than the noise does.
	floor, probe := math.Sqrt(eigenvalueNoise(t, len(f.values), f.size)), *u
	probe.diagonal = &hostBlocks{u.side, u.side, slices.Clone(u.diagonal.values)}
	for i := range u.order {
		if root := &probe.diagonal.block(i / u.side)[i%u.side*(u.side+1)]; *root != 0 && modulus(*root) < floor {
			*root = complex(floor, 0)
		}
	}
	const leastTrusted = 1.0 / 16
	if _, exceeds := j.inverseNormExceeds(sylvesterForm{}, &probe, &probe, leastTrusted*normU/normT/t.Epsilon()); exceeds {
		j.warnOfFunction(function)
	}
	return u, normU / normT * normU
}
