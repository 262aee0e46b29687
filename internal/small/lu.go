package small

import "math"

// Eliminate is Factor by LU with partial pivoting, for a matrix that may be singular or
// nearly so. It reports only whether the factors are accurate.
func (f *Factors) Eliminate(w *Workspace, a *Matrix, limits *Limits) bool {
	f.Method, f.packed, f.q.data = LU, *a, nil
	n, data, stride, sums := a.Rows, a.Data, a.Stride, w.norms(a)
	leastRow, mostRow := extremes(sums.rows)
	least, most := extremes(sums.columns)
	if (!limits.safe(least) || !limits.safe(most)) && !limits.safeOrZero(sums.columns) || mostRow >= limits.RowRatio*leastRow {
		return false
	}
	f.norm, f.swaps = most, w.indices(n)
	for k := range n {
		best, size := k, 0.0
		for i := k; i < n; i++ {
			if x := math.Abs(data[i*stride+k]); x > size {
				best, size = i, x
			}
		}
		if f.swaps[k] = best; best != k {
			a.swapRows(k, best)
		}
		row := a.Row(k)[k:]
		for j, sum := range sums.columns[k:][:len(row)] {
			if math.Abs(row[j]) > limits.Growth*sum {
				return false
			}
		}
		if k+1 < n && size != 0 {
			for i, pivot := k+1, row[0]; i < n; i++ {
				data[i*stride+k] /= pivot
			}
			a.block(k+1, k+1, n-k-1).AddOuter(-1, a.from(k+1, k), stride, a.from(k, k+1))
		}
	}
	return true
}

// Order sets order[i] to the row of A that is row i of L·U.
func (f *Factors) Order(order []int32) {
	for i := range f.swaps {
		order[i] = int32(i)
	}
	for i, from := range f.swaps {
		order[i], order[from] = order[from], order[i]
	}
}
