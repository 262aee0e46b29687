package linalg

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
)

// The full factors and the null space come from completing a thin orthonormal basis. That
// serves every method of finding the thin one, for a plain matrix and for a batch.

// complement returns an orthonormal basis of all that is orthogonal to the orthonormal columns of q.
func (j *job) complement(q *view) *view {
	rest := j.Zeros(q.Type, q.Rows, q.Rows-q.Cols)
	if rest.Cols > 0 {
		reflectors, r := j.Geqrf(j.finiteTimes(j.AllocLike(q), q))
		j.Fill(rest.SubRows(q.Cols, rest.Cols).Diagonal(), 1)
		j.Unmqr(reflectors, rest, false)
		j.Free(reflectors.V, reflectors.T, r)
	}
	return rest
}

// withComplement returns a result that has the columns of q from first on, and then their complement.
func (j *job) withComplement(q *view, first int) *view {
	dst, kept := j.output(q.Type, q.Rows, q.Rows-first), q.Cols-first
	if j.hasMembers() {
		j.Copy(dst.SubCols(0, kept), q.SubCols(first, kept))
		j.Copy(dst.SubCols(kept, dst.Cols-kept), j.complement(q))
	}
	return dst
}

// completed returns the result q, with more columns if it needs them to be square.
func (j *job) completed(q *view) *view {
	if q.Rows == q.Cols {
		return q
	}
	return j.withComplement(q, 0)
}

// completeSVD gives the results of the SVD a square U and V, if the options ask for that.
func (j *job) completeSVD(results []*view) []*view {
	for i := 1; i < len(results) && j.options.Full; i++ {
		results[i] = j.completed(results[i])
	}
	return results
}

// completeQR makes the first of the results Q and R square, and pads the second with zeros, if the options ask for that.
func (j *job) completeQR(results []*view) []*view {
	if q, r := results[0], results[1]; j.options.Full && q.Rows > q.Cols {
		results[0], results[1] = j.completed(q), j.output(r.Type, q.Rows, r.Cols)
		if j.hasMembers() {
			j.Fill(results[1], 0)
			j.Copy(results[1].SubRows(0, r.Rows), r)
		}
	}
	return results
}

// NullSpace returns an orthonormal basis of the x with m·x = 0.
func NullSpace(ctx context.Context, m *core.Matrix, options Options) (*core.Matrix, error) {
	j := begin(ctx, "NullSpace", m, options)
	j.Call.RefuseBatch(m, "the members' null spaces may differ in size, so pass one Member at a time")
	a := j.input(m)
	return j.finishOne(svdWork(a, true), func() *view {
		s, _ := j.normalizedSVD(a, true)
		return j.withComplement(s.v, s.rank(j.rankTolerance(a)))
	})
}
