package linalg

import (
	"context"
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/lapack"
)

// PivotedQR returns Q, R, and for each column of Q·R the column of m that it is.
func PivotedQR(ctx context.Context, m *core.Matrix, options Options) ([]*core.Matrix, error) {
	j := beginFor(ctx, "PivotedQR", options, m)
	a := j.input(m)
	work := 2*qrWork(a) + svdWork(shaped(a.Type, min(a.Rows, a.Cols), a.Cols), false)
	if !j.batched {
		return j.finish(work, func() []*view { return j.completeQR(j.pivotedQR(a)) })
	}
	return j.finishAndAdjust(work, &batchProblem{
		inputs: []*view{a}, results: append(qrShapes(a), shaped(driver.Int32, a.Cols, 1)),
		alone: func(in []*core.Matrix) ([]*core.Matrix, error) { return PivotedQR(ctx, in[0], j.nested()) },
	}, j.completeQR)
}

func (j *job) pivotedQR(a *view) []*view {
	t, n := a.Type, a.Cols
	requireHostMemory(n)
	w, columns := j.normalizeColumns(a, theMatrix)
	// Pivoting passes over the matrix for each column. The R of a plain QR has the same pivots, and fewer rows.
	var first *lapack.Reflectors
	if 2*a.Rows >= 3*n {
		first, w = j.Geqrf(w)
	}
	// The weights take up the type's range, but leave room for the norms that they multiply.
	const headroom = 20
	weights := make([]complex128, n)
	for k, e := range columns.relative() {
		weights[k] = complex(math.Ldexp(1, max(e+maxExponent(t)-headroom, -maxExponent(t))), 0)
	}
	weighted := j.padded(w, w.Rows+1)
	j.Copy(weighted.SubRows(w.Rows, 1), j.Upload(t, 1, n, weights))
	j.Free(w)
	q, r, pivots := j.Geqp3(weighted)
	j.Free(weighted)

	read := j.readAll(pivots, r.Diagonal())
	swaps := read[0].realParts()
	for k := range swaps {
		swaps[k] += float64(k)
	}
	order, _ := lapack.RowOrder(n, swaps)
	f := &qr{q: q, r: r, columns: make(exponents, n), diagonal: read[1].values()}
	for k, at := range order {
		f.columns[k] = columns[at]
	}
	// Between columns that tie, rounding may leave the later element a little larger.
	sizes := f.diagonalSizes()
	for k := 1; k < len(sizes); k++ {
		sizes[k] = complex(min(real(sizes[k]), math.Ldexp(real(sizes[k-1]), f.columns[k-1]-f.columns[k])), 0)
	}
	basis, triangle := f.factorsWithDiagonal(j, sizes)
	if first != nil {
		basis = j.padded(basis, a.Rows)
		j.Unmqr(first, basis, false)
	}
	return []*view{j.result(basis), triangle, j.result(j.indices(order))}
}
