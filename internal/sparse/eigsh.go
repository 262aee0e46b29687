package sparse

import (
	"context"
	"math"
	"slices"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/linalg"
)

// eigensolver is subspace iteration with a Chebyshev filter. Each round multiplies a block of
// vectors by a polynomial in the matrix that is small on the unwanted part of the spectrum,
// and then takes the best eigenpairs within the block. A block finds repeated eigenvalues, and
// nearly all its work is products, with no sums to wait for.
//
// It seeks the smallest eigenvalues of sign·A, and all its numbers are those of that matrix.
type eigensolver struct {
	*iteration
	sign float64
	// wanted is the count of eigenpairs. The block x has some more, which speed them up.
	wanted int
	x      *view
	// values and residuals are those of the columns of x, and the values ascend.
	values, residuals []float64
	// lowest is the least eigenvalue as far as is known, and ceiling lies above all of them.
	lowest, ceiling float64
	// excess is the largest factor by which a wanted residual is too large.
	excess float64
	// host solves the small dense eigenproblems, for which a GPU would take longer to compile than to run.
	host *core.Device
}

// Eigsh returns k of the largest or smallest eigenvalues of a Hermitian matrix, ascending, and their vectors.
func Eigsh(ctx context.Context, a *Operator, k int, o Options) (values, vectors *core.Matrix, err error) {
	const fewestSpare = 8
	e := &eigensolver{iteration: beginIteration(ctx, "Eigsh", a, o), sign: -1, wanted: k, host: core.NewDevice(cpu.Open(driver.Options{}))}
	if o.Smallest {
		e.sign = 1
	}
	n := e.a.rows
	e.requireSquare(e.a, "")
	if k < 0 || k > n {
		e.Call.Failf(core.ErrArgument, "the matrix is %d×%d, so it has no %d eigenvalues", n, n, k)
	}
	if k == 0 || !e.OK() {
		return e.end(e.matrix(0, 1), e.matrix(n, 0))
	}
	e.probe(e.a, "make it dense and use Eig")
	e.x = e.set(e.matrix(n, min(n, k+max(k/2, fewestSpare))), random(3))
	if o.Guess != nil {
		e.startFrom(e.input(o.Guess))
	}
	e.boundSpectrum()
	e.iterate()
	if !e.OK() {
		return e.end(nil, nil)
	}

	found, columns := make([]complex128, k), e.x.SubCols(0, k)
	for i := range found {
		value := e.sign * e.values[i] / e.a.scale
		if !finite(value) || e.t.Real() == driver.Float32 && math.Abs(value) > math.MaxFloat32 {
			e.Call.Failf(core.ErrNotFinite, "an eigenvalue overflows %v", e.t)
		}
		found[i] = complex(value, 0)
	}
	if !o.Smallest {
		slices.Reverse(found)
		columns.Offset, columns.ColStride = columns.Index(0, k-1), -columns.ColStride
	}
	return e.end(e.Upload(e.t, k, 1, found), e.set(e.matrix(n, k), columns))
}

// startFrom puts a guess into the first columns of x, with a few per cent of their noise left. Without
// that, exact eigenvectors would pass at once, before the filter could bring out better ones.
func (e *eigensolver) startFrom(guess *view) {
	n := e.x.Rows
	if guess.Rows != n || guess.Cols > e.wanted {
		e.Call.Failf(core.ErrShape, "the guess is %d×%d, and must have %d rows and at most %d columns", guess.Rows, guess.Cols, n, e.wanted)
	}
	norms := e.reduce(e.Alloc(e.t.Real(), 1, guess.Cols), driver.Norm, guess)
	if !finite(e.norms(norms.Adjoint())[0]) {
		e.Call.Failf(core.ErrNotFinite, "the guess holds NaN or Inf")
	}
	first := e.x.SubCols(0, guess.Cols)
	e.set(first, add(ratio(guess, apply(driver.Complex, norms)), mul(first, 0.1/math.Sqrt(float64(n)))))
}

// boundSpectrum takes a few steps of Lanczos. As Zhou and Li show, the largest Ritz value plus
// the norm of the last remainder is a bound in practice, if not in theory.
func (e *eigensolver) boundSpectrum() {
	const steps, margin = 16, 0.01
	space := e.newArnoldi(e.x.Rows, min(steps, e.x.Rows), random(4))
	defer space.free()
	for range min(steps, e.x.Rows) {
		space.extend(e.a.times)
	}
	tridiagonal, size, remainder := make([]complex128, steps*steps), 0, 0.0
	for i, column := range space.hessenberg(0) {
		copy(tridiagonal[i*steps+i:(i+1)*steps], column[i:])
		if size, remainder = i+1, real(column[i+1]); remainder <= 16*e.t.Epsilon()*e.a.gain {
			break
		}
	}
	values, _ := e.hostEigh(tridiagonal, steps, size)
	e.lowest, e.ceiling = values[0], values[size-1]+remainder
	e.ceiling += margin * (e.ceiling - e.lowest)
}

// hostEigh decomposes sign times the leading n×n block of a matrix, which is given by its lower
// triangle. The matrix and the vectors are in column-major order.
func (e *eigensolver) hostEigh(elements []complex128, order, n int) (values []float64, vectors []complex128) {
	values, vectors = make([]float64, n), make([]complex128, n*n)
	if !e.OK() {
		return values, vectors
	}
	scope := e.host.NewScope()
	defer scope.Close()
	m := core.FromBytes(scope, driver.Complex128, order, order, core.Bytes(elements)).T().Block(0, 0, n, n).Scale(complex(e.sign, 0))
	if !e.t.IsComplex() {
		m = m.Real(driver.Float64)
	}
	results, err := linalg.Eigh(e.ctx, m, true, linalg.Options{Triangle: linalg.LowerTriangle})
	if e.Call.Fail(err); err == nil {
		e.Call.Fail(results[0].Real(driver.Float64).ReadInto(e.ctx, driver.Float64, core.Bytes(values)))
		e.Call.Fail(results[1].T().Convert(driver.Complex128).ReadInto(e.ctx, driver.Complex128, core.Bytes(vectors)))
	}
	return values, vectors
}

// iterate runs rounds until the wanted eigenpairs have converged, or cannot.
func (e *eigensolver) iterate() {
	// It stagnates when so many rounds fail to bring the worst residual down by this factor.
	const patience, progress = 12, 0.9
	// After so many such rounds, an eigenvalue that cannot be told from 0 may miss the noise by this factor.
	// Sums of thousands of equal terms leave that much, as in the null vector of a graph with a hub.
	const roundingPatience, leniency = 3, 64
	const firstDegree, mostDegree = 32, 4096
	// Up to this order, a block of all n vectors costs little beside so many steps for each row. It resolves any cluster.
	const smallOrder, stepsPerRow = 1024, 4
	n := e.x.Rows
	least, idle, degree, crowded := math.Inf(1), 0, firstDegree/2, false
	for e.OK() {
		before, worst, nearly := e.excess, 0.0, true
		e.rayleighRitz()
		e.excess = 0
		for i, r := range e.residuals[:e.wanted] {
			if size := math.Abs(e.values[i]); r > 0 {
				excess := r / max(e.tolerance*size, e.noise())
				e.excess, worst = max(e.excess, excess), max(worst, r/e.norm())
				nearly = nearly && (excess <= 1 || excess <= leniency && size <= r)
			}
		}
		e.stats = Stats{e.steps, worst}
		if e.unexplored() {
			e.excess = max(e.excess, math.Sqrt(float64(n)))
		}
		if idle++; e.excess < progress*least {
			least, idle = e.excess, 0
		}
		switch {
		case e.excess <= 1 || nearly && idle >= roundingPatience && !e.unexplored():
			return
		case n <= smallOrder && e.x.Cols < n && (e.steps >= stepsPerRow*n || idle == patience):
			e.Free(e.x)
			e.x, idle = e.set(e.matrix(n, n), random(3)), 0
			continue
		case e.steps >= e.MaxSteps:
			e.giveUp(errOutOfSteps, worst)
			return
		case idle == patience:
			e.giveUp(errCluster, worst)
			return
		}

		e.report(worst, worst/e.excess)

		// A polynomial is only as good as the bounds that it is built on, so its degree grows gradually.
		// A crowded filter gains no more for a higher degree. If it gained nearly that much, then
		// no eigenvalue lies near, and a lower degree will do as well.
		if crowded && before > 0.7*crowdedGain*e.excess {
			degree = max(degree/2, firstDegree/2)
		} else {
			degree = min(2*degree, mostDegree)
		}
		crowded = e.filter(min(degree, e.MaxSteps-e.steps))
	}
}

// unexplored reports that the residuals cannot be trusted yet. A random vector has only 1/√n of
// each eigenvector. So if nearly all the eigenvalues are equal, it passes for an eigenvector
// until a filter has brought out the few others.
func (e *eigensolver) unexplored() bool {
	const fewestSteps = 8
	return e.steps < min(fewestSteps, e.MaxSteps) && e.x.Cols < e.x.Rows && e.ceiling-e.lowest > 4*e.noise()
}

var errCluster = driver.Errorf(core.ErrNoConvergence, "the residual no longer falls: the eigenvalues may lie too close together for this tolerance")

// norm estimates the matrix's 2-norm, and noise the residual that rounding may leave.
func (e *eigensolver) norm() float64  { return max(math.Abs(e.lowest), math.Abs(e.ceiling)) }
func (e *eigensolver) noise() float64 { return 16 * e.t.Epsilon() * e.norm() }

// rayleighRitz replaces x by the best eigenvectors within its span. The filter leaves its
// columns far from orthogonal, which Householder's QR does not mind.
func (e *eigensolver) rayleighRitz() {
	n, b := e.x.Rows, e.x.Cols
	reflectors, r := e.Geqrf(e.Clone(e.x))
	q, aq := e.Ungqr(reflectors, slices.Repeat([]complex128{1}, b)), e.matrix(n, b)
	e.Free(reflectors.V, reflectors.T, r)
	e.a.times(aq, q)
	projected := e.Product(q.Adjoint(), aq)
	var vectors []complex128
	e.values, vectors = e.hostEigh(e.read(projected), b, b)

	for _, value := range e.values {
		vectors = append(vectors, complex(e.sign*value, 0))
	}
	uploaded, norms := e.Upload(e.t, b, b+1, vectors), e.Alloc(e.t.Real(), 1, b)
	e.Gemm(e.x, 1, q, uploaded.SubCols(0, b), 0)
	e.a.times(aq, e.x)
	e.residuals = e.readReal(e.reduce(norms, driver.Norm, sub(aq, mul(e.x, uploaded.SubCols(b, 1).Adjoint()))))
	e.Free(q, aq, projected, uploaded, norms)

	e.lowest = min(e.lowest, e.values[0])
	if highest := e.values[b-1]; highest >= e.ceiling { // The bound was wrong, and the filter has brought that out.
		e.ceiling = highest + e.residuals[b-1] + (highest-e.lowest)/4
	}
}
