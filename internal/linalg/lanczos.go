package linalg

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
)

// lanczos finds the k leading singular triplets of A = factor·a, which is near 1 and not wide, by
// block Golub–Kahan–Lanczos. Each step adds the block A·Vᵢ to an orthonormal basis U, and Aᴴ·Uᵢ
// to a basis V. The SVD of the small Uᴴ·A·V then gives triplets, whose residuals are measured.
type lanczos struct {
	a                 *view
	factor, tolerance float64
	k                 int
	// streams counts the random matrices that have been drawn.
	streams int
}

const (
	// firstLanczosCheck is the count of steps that a matrix of nearly low rank needs.
	firstLanczosCheck = 2
	// With bases of more than this fraction of the columns, a direct method costs less.
	mostLanczosFraction = 4
	// Convergence speeds up as it goes, so the steps still needed are about this much of what the rate so far implies.
	lanczosOptimism = 0.7
	// If at the first check even the least value is this much of the k-th, there is no rate worth measuring.
	flatSpectrum = 0.7
)

// lanczosWidth returns the width of a block. The columns beyond k widen the gap that sets the rate of convergence.
func lanczosWidth(k int) int {
	const alignment = 8
	return (k + max(alignment, k/4) + alignment - 1) / alignment * alignment
}

func mostLanczosSteps(a *view, width int) int {
	return min(a.Rows, a.Cols) / mostLanczosFraction / width
}

func lanczosWork(a *view, width, steps int) float64 {
	size := float64(width * steps)
	return 2*solveWork(a, width*steps) + 3*float64(a.Rows+a.Cols)*size*size + driver.ReflectCost*size*size*size
}

// iterate starts from a block of V, which it frees, and first checks the triplets after so many steps. A check costs
// several steps, so the next is put where they should pass. It returns nil once that is too far.
func (p *lanczos) iterate(j *job, block *view, check int) (s *svd) {
	t, width := p.a.Type, block.Cols
	most := mostLanczosSteps(p.a, width)
	// images is Aᴴ·U.
	u, v, images := j.Alloc(t, p.a.Rows, 0), j.Alloc(t, p.a.Cols, 0), j.Alloc(t, p.a.Cols, 0)
	defer func() { j.Free(u, v, images, block) }()
	for step, lastExcess := 0, 0.0; j.OK(); {
		since := check - step
		u, v, images = j.widened(u, check*width), j.widened(v, check*width), j.widened(images, check*width)
		for ; step < check && j.OK(); step++ {
			at := step * width
			p.extend(j, v, at, block)
			block = j.Alloc(t, u.Rows, width)
			j.Gemm(block, p.factor, p.a, v.SubCols(at, width), 0)
			p.extend(j, u, at, block)
			block = j.Alloc(t, v.Rows, width)
			j.Gemm(block, p.factor, p.a.Adjoint(), u.SubCols(at, width), 0)
			j.Copy(images.SubCols(at, width), block)
		}
		s, excess := p.triplets(j, u, v, images)
		if excess <= 1 {
			return s
		}
		if step == firstLanczosCheck && lastExcess == 0 && finite(excess) && s.values[len(s.values)-1] > flatSpectrum*s.values[p.k-1] {
			return nil
		}
		needed := float64(step)
		if lastExcess > 0 {
			needed = lanczosOptimism * float64(since) * math.Log(excess) / math.Log(lastExcess/excess)
		}
		if !finite(excess) || step == most || lastExcess > 0 && !(needed >= 0 && needed <= float64(most-step)+1) {
			return nil
		}
		j.Free(s.u, s.v)
		check, lastExcess = min(step+1+min(int(needed), step*3/2-1), most), excess
		j.throttle.total = max(j.throttle.total, j.throttle.done+lanczosWork(p.a, width, check)-lanczosWork(p.a, width, step))
	}
	return nil
}

// widened returns a copy of a with room for so many columns, and frees a.
func (j *job) widened(a *view, cols int) *view {
	dst := j.Alloc(a.Type, a.Rows, cols)
	j.Copy(dst.SubCols(0, a.Cols), a)
	j.Free(a)
	return dst
}

// extend stores in the basis, from column at on, orthonormal columns that span what the block adds to those before. It frees the block.
func (p *lanczos) extend(j *job, basis *view, at int, block *view) {
	known := basis.SubCols(0, at)
	project := func() {
		if at > 0 {
			overlap := j.Product(known.Adjoint(), block)
			j.Gemm(block, -1, known, overlap, 1)
			j.Free(overlap)
		}
	}
	// Where A has a low rank, a block may add too few directions. Noise of the size of its rounding errors supplies the rest.
	p.addNoise(j, block, 8*block.Type.Epsilon())
	project()
	project()
	if q, r := j.choleskyQR(block); q != nil {
		block = q.basis
		j.Free(r)
	} else {
		block = j.orthonormalized(block)
	}
	// Normalizing a nearly dependent block has magnified what was left of the known columns. The block
	// is now well-conditioned, so one step of Cholesky's QR makes it orthonormal after they are removed.
	project()
	j.Trsm(j.upperCholesky(j.innerProducts(block, block)).Upper(false).Adjoint(), block.Adjoint())
	j.Copy(basis.SubCols(at, block.Cols), block)
	j.Free(block)
}

// orthonormalized returns the thin Q of a, which it frees.
func (j *job) orthonormalized(a *view) *view {
	reflectors, r := j.Geqrf(a)
	q := j.identity(a.Type, a.Rows, a.Cols)
	j.Unmqr(reflectors, q, false)
	j.Free(reflectors.V, reflectors.T, r)
	return q
}

// addNoise adds to each column of a random values, whose norm is about level/4 times the larger of 1 and the column's.
func (p *lanczos) addNoise(j *job, a *view, level float64) {
	t := a.Type.Real()
	norms := j.columnNorms(a)
	p.streams++
	j.store(a, func(e *driver.Expr, in []driver.Value) {
		position := e.Apply(driver.Add, e.Apply(driver.Mul, e.Apply(driver.Row), e.Int(a.Cols)), e.Apply(driver.Col))
		uniform := e.Apply(driver.Sub, e.Keyed(driver.Random, t, j.options.Seed, position, e.Int(-p.streams)), e.Scalar(t, 0.5))
		size := e.Apply(driver.Mul, e.Apply(driver.Maximum, in[1], e.Scalar(t, 1)), e.Scalar(t, complex(level/math.Sqrt(float64(a.Rows)), 0)))
		e.Apply(driver.Add, in[0], e.Convert(a.Type, e.Apply(driver.Mul, uniform, size)))
	}, a, norms)
	j.Free(norms)
}

// columnNorms returns the row of the 2-norms of a's columns.
func (j *job) columnNorms(a *view) *view {
	return j.measure(driver.Norm, driver.PerColumn, func(*driver.Expr, []driver.Value) {}, a)
}

// residualNorms returns the norms of the columns of factor·a·b − vectors·diag(values), for a real column of values.
func (j *job) residualNorms(factor float64, a, b, vectors, values *view) *view {
	r := j.store(j.AllocLike(vectors), func(e *driver.Expr, in []driver.Value) { e.Apply(driver.Mul, in[0], in[1]) }, vectors, values.Adjoint())
	defer j.Free(r)
	j.Gemm(r, factor, a, b, -1)
	return j.columnNorms(r)
}

// triplets returns the best k that the bases hold, followed by their other values, and the largest ratio of a residual to what is allowed.
// That is not finite if the bases have not stayed orthonormal.
func (p *lanczos) triplets(j *job, u, v, images *view) (s *svd, excess float64) {
	t, k := u.Type, p.k
	projected := j.Product(images.Adjoint(), v)
	if !finite(largest(j.columnMaxima(projected))) || !j.OK() {
		return nil, math.NaN()
	}
	small := j.svd(projected, true)
	if !j.OK() {
		return nil, math.NaN()
	}
	x, y := small.u.SubCols(0, k), small.v.SubCols(0, k)
	s = &svd{values: small.values, u: j.Product(u, x), v: j.Product(v, y)}
	values := j.valuesResult(t, s.values[:k], 0)
	departure := func(q *view) *view {
		gram := j.innerProducts(q, q)
		j.combine(gram, 1, gram, -1, j.identity(t, k, k))
		return j.columnNorms(gram)
	}
	read := j.readAll(j.residualNorms(p.factor, p.a, s.v, s.u, values), j.residualNorms(1, images, x, s.v, values), departure(s.u), departure(s.v))
	j.Free(projected, small.u, small.v)
	if j.Call.Dry() {
		return s, 0
	}
	rounding := max(64, math.Sqrt(float64(u.Rows))) * t.Epsilon()
	if !(max(largest(read[2].realParts()), largest(read[3].realParts())) <= rounding) {
		return s, math.NaN()
	}
	for _, norms := range read[:2] {
		for i, norm := range norms.realParts() {
			excess = max(excess, norm/max(p.tolerance*s.values[i], rounding*max(s.values[0], 0.5)))
		}
	}
	return s, excess
}
