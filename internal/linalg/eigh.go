package linalg

import (
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/lapack"
)

// span is a run of positions.
type span struct{ first, count int }

// wantedValues returns the positions that the options choose among n values, and whether those exist.
func (o *Options) wantedValues(n int) (wanted span, valid bool) {
	if o.Range == nil {
		return span{0, n}, true
	}
	start, end := o.Range[0], o.Range[1]
	return span{start, end - start}, 0 <= start && start <= end && end <= n
}

// wantedValues returns the positions of the eigenvalues of a that the caller wants.
func (j *job) wantedValues(a *view) span {
	wanted, valid := j.options.wantedValues(a.Rows)
	if !valid {
		j.fail(core.ErrArgument, "the index range is from %d up to %d, and must run forwards within 0 to %d", j.options.Range[0], j.options.Range[1], a.Rows)
	}
	return wanted
}

// selectPairs cuts results down to the wanted values, which are the first result, and their vectors.
func (j *job) selectPairs(results []*view, wanted span) []*view {
	if wanted.count < results[0].Rows {
		results[0] = j.copyOfMembers(results[0].SubRows(wanted.first, wanted.count))
		for i := 1; i < len(results); i++ {
			results[i] = j.copyOfMembers(results[i].SubCols(wanted.first, wanted.count))
		}
	}
	return results
}

// eigh returns the ascending eigenvalues of a, and on request its eigenvectors.
func (j *job) eigh(a *view, wantVectors bool) []*view {
	return j.eighPart(a, wantVectors, span{0, a.Rows}, 0)
}

// eighPart is eigh for the wanted values of a·2^shift.
func (j *job) eighPart(a *view, wantVectors bool, wanted span, shift int) []*view {
	n, t := a.Rows, a.Type
	size := largest(j.finiteMaxima(a, theMatrix))
	exponent := exponentsOf(t, size)
	scaled, size := j.scaled(a, nil, exponent.negated()), math.Ldexp(size, -exponent[0])
	if n == 0 || !j.OK() {
		return j.outputsLike(eighShapes(a, wantVectors))
	}
	asymmetry := j.queueAsymmetry(scaled, nil, driver.PerColumn)
	w, exact := scaled, false
	if !j.speculative { // a long job fails early
		differences := j.readReal(asymmetry)
		exact = largest(differences) == 0
		j.requireSymmetric(a, differences, size)
	}
	if !exact || !j.OnCPU() { // a GPU takes the path of its dry run
		w = j.symmetrized(scaled)
		j.Free(scaled)
	}

	q, subdiagonal := j.Hetrd(w)
	read := j.readAll(w.Diagonal(), subdiagonal, asymmetry)
	j.requireSymmetric(a, read[2].realParts(), size)
	e, phases := lapack.RealTridiagonal(read[1].values())
	j.Free(w)
	d, z := j.Stedc(t, read[0].realParts(), e, wantVectors)
	values := j.valuesResult(t, d[wanted.first:][:wanted.count], exponent[0]+shift)
	if !wantVectors {
		return []*view{values}
	}
	vectors := j.Expand(z, t, n, phases).SubCols(wanted.first, wanted.count)
	j.Unmqr(q, vectors, false)
	return []*view{values, j.result(vectors)}
}
