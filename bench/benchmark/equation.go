package benchmark

import (
	"fmt"
	"math"
)

// equation checks the solvers, each by a few rows of what defines it.
func (s *inspection) equation(c Case) {
	t, n, a, b := c.DType(), c.N, c.Inputs[0].At, c.Inputs[1].At
	row := func(output, i int) []float64 { return s.read(output, progression(n, i*n, 1)) }
	column := func(output, j int) []float64 { return s.read(output, progression(n, j, n)) }
	// stable is a sum with the error that LAPACK's tests allow: 30·n·ε of its size.
	stable := func(n int, term func(k int) float64) expected {
		total, norm := accumulate(n, term)
		return expected{total, 30 * float64(n) * t.Epsilon() * norm}
	}
	// maps checks that v is a unit vector, and that A·v is scale times column j of output 1.
	maps := func(v []float64, scale float64, j int) {
		s.compare(length(v), expected{1, 30 * float64(n) * t.Epsilon()})
		rows := spread(c.M, 16)
		positions := make([]int, len(rows))
		for k, i := range rows {
			positions[k] = i*n + j
		}
		for k, u := range s.read(1, positions) {
			want := stable(n, func(l int) float64 { return a(rows[k], l) * v[l] })
			want.tolerance *= math.Sqrt(float64(c.M) / float64(n)) // a tall matrix's norm is that much larger
			s.compare(scale*u, want)
		}
	}

	switch c.Op {
	case "solve":
		p := parts(t)
		values := s.read(0, progression(p*n, 0, 1))
		x := rightFactor(t, func(i, part int) float64 { return values[p*i+part] })
		for _, i := range spread(n, 24) {
			for part := range p {
				s.compare(b(i, part), stable(p*n, func(k int) float64 { return a(i, k) * x(k, part) }))
			}
		}
	case "inverse":
		x := column(0, n-1)
		for _, i := range spread(n, 24) {
			var identity float64
			if i == n-1 {
				identity = 1
			}
			s.compare(identity, stable(n, func(k int) float64 { return a(i, k) * x[k] }))
		}
	case "expm":
		want := exponentialColumn(c.Inputs[0], n-1)
		typical := length(want) / math.Sqrt(float64(n))
		for i, got := range column(0, n-1) {
			s.compare(got, expected{want[i], 30 * float64(n) * t.Epsilon() * typical})
		}
	case "lstsq":
		s.leastSquares(c, row(0, 0))
	case "pca":
		variances := row(0, 0)
		for _, j := range spread(n, 3) {
			s.principalComponent(c, variances[j], column(1, j))
		}
	case "trsm":
		x := row(0, n-1)
		for _, j := range spread(n, 24) {
			s.compare(b(n-1, j), sum(t, j+1, func(k int) float64 { return a(k, j) * x[k] }))
		}
	case "cholesky":
		bottom := row(0, n-1)
		for _, i := range spread(n, 4) {
			l := row(0, i)
			s.compare(a(n-1, i), sum(t, i+1, func(k int) float64 { return bottom[k] * l[k] }))
		}
	case "qr":
		r := column(1, n-1)
		for _, i := range spread(n, 4) {
			q := row(0, i)
			s.compare(a(i, n-1), stable(n, func(k int) float64 { return q[k] * r[k] }))
		}
	case "eigh", "svd":
		values := row(0, 0)
		for _, j := range spread(n, 3) {
			if c.Op == "svd" {
				maps(column(2, j), values[j], j)
			} else {
				maps(column(1, j), values[j], j)
			}
		}
	case "eig":
		s.eigenpairs(c)
	case "truncatedSVD":
		s.singularTriplets(c)
	case "eighValues":
		// The values keep the matrix's trace and its Frobenius norm.
		values := row(0, 0)
		total, norm := accumulate(n, func(k int) float64 { return values[k] })
		trace, _ := accumulate(n, func(k int) float64 { return a(k, k) })
		_, frobenius := accumulate(n*n, func(p int) float64 { return a(p/n, p%n) })
		tolerance := 30 * float64(n) * t.Epsilon() * frobenius
		s.compare(total, expected{trace, tolerance})
		s.compare(norm, expected{frobenius, tolerance})
	default:
		s.err = fmt.Errorf("%s has no reference", c.Op)
	}
}

// times returns the product of a row-major matrix and a vector.
func times(matrix, x []float64) []float64 {
	n := len(x)
	y := make([]float64, len(matrix)/n)
	for i := range y {
		for k, element := range matrix[i*n:][:n] {
			y[i] += element * x[k]
		}
	}
	return y
}

func length(x []float64) float64 {
	_, norm := accumulate(len(x), func(k int) float64 { return x[k] })
	return norm
}

// exponentialColumn returns column j of an input's exponential, by its Taylor series. The
// terms of a random matrix point in unrelated directions, so they do not cancel.
func exponentialColumn(in Input, j int) []float64 {
	matrix, total, term := Data[float64](in), make([]float64, in.Rows), make([]float64, in.Rows)
	total[j], term[j] = 1, 1
	for power := 1.0; length(term) > 0x1p-60*length(total); power++ {
		term = times(matrix, term)
		for i := range term {
			term[i] /= power
			total[i] += term[i]
		}
	}
	return total
}

// leastSquares checks that the residual of x is orthogonal to some columns of the matrix.
func (s *inspection) leastSquares(c Case, x []float64) {
	a, b := c.Inputs[0].At, Data[float64](c.Inputs[1])
	fit := times(Data[float64](c.Inputs[0]), x)
	for _, j := range spread(c.N, 4) {
		_, column := accumulate(c.M, func(i int) float64 { return a(i, j) })
		overlap, _ := accumulate(c.M, func(i int) float64 { return a(i, j) * (fit[i] - b[i]) })
		size := column * (length(b) + column*length(x))
		s.compare(overlap, expected{0, 30 * math.Sqrt(float64(c.N)) * c.DType().Epsilon() * size})
	}
}

// principalComponent checks that v is a unit eigenvector of the columns' covariance.
func (s *inspection) principalComponent(c Case, variance float64, v []float64) {
	tolerance := 30 * float64(c.M) * c.DType().Epsilon()
	s.compare(length(v), expected{1, tolerance})
	scores := times(Data[float64](c.Inputs[0]), v)
	total, _ := accumulate(c.M, func(i int) float64 { return scores[i] })
	for _, j := range spread(c.N, 4) {
		covariance, _ := accumulate(c.M, func(i int) float64 { return c.Inputs[0].At(i, j) * (scores[i] - total/float64(c.M)) })
		s.compare(variance*v[j], expected{covariance / float64(c.M-1), tolerance})
	}
}
