package small

import "math"

// LeastSquares returns the shortest x that minimizes ‖a·x − b‖, and the rank of a. It
// returns nil unless that rank is plainly full, once rows and columns of zeros are left
// out: the least singular value must be well over rounding errors, and over tolerance
// times the largest.
//
// It scales by powers of 2, so neither such a scale nor those zeros change any bit of x.
func (w *Workspace) LeastSquares(a, b *Matrix, tolerance float64, limits *Limits) (x *Matrix, rank int) {
	sums := w.norms(a)
	rows, columns := w.dropZeros(&sums.rows), w.dropZeros(&sums.columns)
	m, n := len(rows), len(columns)
	if m == 0 || !limits.leadersAreEven(sums.rows, min(m, n)) || m < n && !limits.leadersAreEven(sums.columns, n) {
		return nil, 0
	}
	if m < n { // Which solution is the shortest depends on the columns' scales.
		_, most := extremes(sums.columns)
		for j := range sums.columns {
			sums.columns[j] = most
		}
	}
	scales, rightScales := sums.columns, w.norms(b).columns
	if !toScales(scales) || !toScales(rightScales) {
		return nil, 0
	}

	scaled, y := w.Zeros(max(m, n), min(m, n)), w.Zeros(max(m, n), b.Cols)
	rowStep, colStep := scaled.Stride, 1
	if m < n {
		rowStep, colStep = colStep, rowStep
	}
	for i, from := range rows {
		row := a.Row(from)
		for j, column := range columns {
			scaled.Data[i*rowStep+j*colStep] = row[column] * scales[j]
		}
		for k, v := range b.Row(from) {
			// The scale may come from a far larger element, in a row that is left out.
			if v != 0 && math.Abs(v*rightScales[k]) < 1/maxScale {
				return nil, 0
			}
			y.Data[i*y.Stride+k] = v * rightScales[k]
		}
	}
	// A tolerance is meant for columns scaled by their largest elements, which can
	// raise the condition number by the root of their length.
	strict, root := *limits, math.Sqrt(float64(scaled.Rows))
	strict.Condition = min(strict.Condition, 1/(4*max(16*root*limits.Epsilon, max(8, root)*tolerance)))
	var f Factors
	if !f.Factor(w, QR, scaled, limits) || !f.WellConditioned(w, &strict) {
		return nil, 0
	}
	if m < n { // A = Rᵀ·Qᵀ
		r := scaled.upper()
		r.transpose()
		r.solve(y)
		f.q.apply(w, y, false)
	} else {
		f.Solve(w, y)
	}

	x = w.Zeros(a.Cols, b.Cols)
	for j, to := range columns {
		for k, v := range y.Row(j) {
			ratio := scales[j] / rightScales[k]
			if v *= ratio; !(math.Abs(v) <= limits.Largest) || ratio < 1/maxScale {
				return nil, 0
			}
			x.Data[to*x.Stride+k] = v
		}
	}
	return x, min(m, n)
}

// dropZeros removes the zeros from values, and returns where the others were.
func (w *Workspace) dropZeros(values *[]float64) []int {
	kept, positions := (*values)[:0], w.indices(len(*values))
	for i, x := range *values {
		if x != 0 {
			positions[len(kept)] = i
			kept = kept[:len(kept)+1]
			kept[len(kept)-1] = x
		}
	}
	*values = kept
	return positions[:len(kept)]
}

// maxScale and its reciprocal are normal numbers, with room to spare.
const maxScale = 0x1p960

// toScales replaces each magnitude by the power of 2 that brings it near 1, and reports
// whether all are in range.
//
//go:noinline
func toScales(magnitudes []float64) bool {
	for i, x := range magnitudes {
		switch {
		case x == 0:
			magnitudes[i] = 1
		case 1/maxScale <= x && x <= maxScale:
			magnitudes[i] = 1 / powerOfTwo(x)
		default:
			return false
		}
	}
	return true
}

// powerOfTwo returns the largest one that is at most x, a positive normal number.
func powerOfTwo(x float64) float64 {
	const exponentBits = 0x7ff << 52
	return math.Float64frombits(math.Float64bits(x) & exponentBits)
}
