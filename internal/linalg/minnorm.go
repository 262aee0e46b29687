package linalg

import "math"

// rankDeficient is a least-squares problem a·x = b that many x may fit equally well.
// With its columns scaled alike it is U·S·Vᴴ·2^scales·x = c·2^columns, cut to
// the job's rank.
type rankDeficient struct {
	a, b, c         *view
	svd             *svd
	scales, columns exponents
	// uneven reports that the scaling was large, so that the rounding errors of V
	// are large in the caller's units.
	uneven bool
}

// minimumNorm returns the best fit that is shortest in the caller's units.
func (p *rankDeficient) minimumNorm(j *job) *view {
	v := p.svd.v.SubCols(0, j.rank)
	y := p.svd.divideRows(j, j.Product(p.svd.u.SubCols(0, j.rank).Adjoint(), p.c))
	// Any x with Vᴴ·2^scales·x = y fits best. V·y gives the shortest in scaled
	// units, which is the answer only if the columns were scaled alike.
	scaled := j.scaledResult(j.Product(v, y), p.scales.negated(), p.columns)
	var x *view
	switch {
	case j.rank == 0 || !j.OK():
	case p.uneven && j.options.Tolerance == nil:
		x = j.minimumNormByElimination(p.independentEquations(j, v))
	case p.scales.span() > 0:
		constraints := j.scaled(v, p.scales.relative(), nil)
		solution, columns := j.factorQR(constraints).solveAdjoint(j, constraints, y)
		for k := range columns {
			columns[k] += p.columns[k]
		}
		x = j.scaledResult(solution, exponents{-p.scales.largest()}, columns)
	}
	if x == nil || !p.keepsFit(j, x, scaled) {
		// A best fit that is not the shortest serves better than a short one that
		// does not fit.
		return scaled
	}
	return x
}

// keepsFit reports whether x fits to half the digits that the scaled solution
// does. Where the scales span more than the type's digits, it may instead be made
// of huge terms that cancel.
func (p *rankDeficient) keepsFit(j *job, x, scaled *view) bool {
	read := j.readAll(j.queueLogMaxima(x, p.scales), j.queueLogMaxima(scaled, p.scales))
	limits := read[1].realParts()
	for k, log := range read[0].realParts() {
		if !(log <= limits[k]-math.Log(x.Type.Epsilon())/2) {
			return false
		}
	}
	return true
}

// independentEquations returns a system of full row rank that the best fits
// satisfy. Its rows are rows of a, which unlike V has exact zeros and small
// elements with all their digits.
func (p *rankDeficient) independentEquations(j *job, v *view) (a, b *view) {
	if j.rank == p.a.Rows {
		return p.a, p.b
	}
	// The pivots of V pick columns that span the rest, and so fit as well as all.
	basis := j.gatherRows(p.a.Adjoint(), j.pivotOrder(v)[:j.rank]).Adjoint()
	w, scales := j.normalizeColumns(basis, theMatrix)
	order := j.pivotOrder(w)
	f := j.householderQR(j.Clone(w), order)
	f.columns = scales
	c, columns := f.project(j, p.b)
	j.Trsm(f.r.Upper(false), c)
	rows := order[:j.rank]
	return j.gatherRows(p.a, rows), j.scaled(j.Product(j.gatherRows(w, rows), c), nil, columns)
}

// minimumNormByElimination returns the shortest x with a·x = b, for independent rows
// of any scale, or nil if it cannot. In P·aᴴ = L·U the scales of a all go to U,
// which leaves the well-conditioned Lᴴ·P·x = U⁻ᴴ·b (Peters and Wilkinson, 1970).
func (j *job) minimumNormByElimination(a, b *view) *view {
	w, rows := j.normalizeColumns(a.Adjoint(), theMatrix)
	f := j.eliminate(j.Clone(w), rows)
	if f.largeGrowth || zeroAt(f.pivots) >= 0 || !finite(largest(j.columnMaxima(b))) {
		return nil
	}
	l, u := j.householderQR(j.Clone(f.packed.Lower(true)), nil), f.packed.SubRows(0, a.Rows).Upper(false)
	places := inverseOrder(f.order)
	y, columns := j.scaledRightSide(b, rows.negated(), 0)
	x := j.refined(w.Adjoint(), y, func(residual *view) *view {
		j.Trsm(u.Adjoint(), residual)
		return j.reordered(l.applyInverse(j, residual, true), places)
	})
	return j.scaledResult(x, nil, columns)
}

// refined solves a·x = b with solve, which may overwrite its argument, and then
// corrects x by solving for its residual. At first each element of x has an error
// in proportion to the largest, which is too much for one that multiplies a large
// element of a.
func (j *job) refined(a, b *view, solve func(residual *view) *view) *view {
	const corrections = 2
	x := solve(j.Clone(b))
	for range corrections {
		residual := j.Clone(b)
		j.Gemm(residual, -1, a, x, 1)
		correction := solve(residual)
		j.combine(x, 1, x, 1, correction)
		j.Free(residual, correction)
	}
	return x
}
