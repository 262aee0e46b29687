// Package secular is the O(n²) part of divide and conquer for the symmetric
// tridiagonal eigenproblem and the bidiagonal SVD: it decomposes the diagonal
// matrix with a rank-one change that joins two solved halves.
package secular

import (
	"math"
	"runtime"
	"sync"
)

// Merge is a solved join. Its vectors are made on demand.
type Merge struct {
	// Values holds the eigenvalues in ascending order, or the singular values in
	// descending order.
	Values []float64

	equation
	// kept gives the coordinate of each of the equation's poles.
	kept []int
	// source has, for each value, the number of its root, or the complement of
	// the coordinate that was deflated.
	source    []int
	rotations []rotation
}

// rotation moves all of z's weight from coordinate a to coordinate b.
type rotation struct {
	a, b int
	c, s float64
}

// Eigen decomposes diag(d) + rho·z·zᵀ, where rho ≥ 0 and ‖z‖ is near 1. It
// overwrites d and z.
func Eigen(d, z []float64, rho float64) *Merge {
	scale := normalize(rho, d)
	weight := math.Sqrt(rho / scale)
	for j := range z {
		z[j] *= weight
	}
	m := &Merge{}
	m.deflate(d, z, -1, epsilon/weight)
	m.mate = make([]float64, len(m.d))
	for j := range m.mate {
		m.mate[j] = 0.5
	}
	m.solve()
	for i, at := range m.kept {
		d[at] = m.d[m.origin[i]] + m.offset[i]
	}
	m.order(d, scale, 1)
	return m
}

// Singular decomposes the matrix with the diagonal d ≥ 0 whose row k, where d is
// 0, is replaced by z. If z is one longer than d, so are the rows, and the last
// right vector spans the null space. It overwrites d and z.
func Singular(d, z []float64, k int) *Merge {
	// floor stands in for a 0 that the equation cannot take.
	const floor = epsilon * epsilon
	scale := normalize(0, d, z)
	m := &Merge{}
	if len(z) > len(d) {
		m.rotate(z, len(d), k)
	}
	z[k] = math.Copysign(max(math.Abs(z[k]), floor), z[k])
	m.kept = append(m.kept, k)
	m.deflate(d, z, k, epsilon)
	if len(m.d) > 1 {
		m.d[1] = max(m.d[1], floor)
	}
	m.mate = m.d
	m.solve()
	for i, at := range m.kept {
		pole := m.d[m.origin[i]]
		if d[at] = math.Sqrt(pole*pole + m.offset[i]); d[at] <= 2*floor {
			d[at] = 0
		}
	}
	m.order(d, scale, -1)
	m.source = append(m.source, ^len(d))
	return m
}

// normalize divides the vectors by a power of 2 near the largest of their
// magnitudes and least, and returns it.
func normalize(least float64, vectors ...[]float64) float64 {
	for _, v := range vectors {
		for _, x := range v {
			least = max(least, math.Abs(x))
		}
	}
	_, exponent := math.Frexp(least)
	scale := math.Ldexp(1, exponent-1)
	for _, v := range vectors {
		for j := range v {
			v[j] /= scale
		}
	}
	return scale
}

// deflate sets the equation up, without the coordinates whose weight is under
// small or whose pole is within rounding of the next. It passes over fixed.
func (m *Merge) deflate(d, z []float64, fixed int, small float64) {
	for _, j := range ascending(d, 1) {
		if j == fixed || math.Abs(z[j]) <= small {
			continue
		}
		if n := len(m.kept) - 1; n >= 0 && m.kept[n] != fixed && d[j]-d[m.kept[n]] <= epsilon {
			m.rotate(z, m.kept[n], j)
			m.kept = m.kept[:n]
		}
		m.kept = append(m.kept, j)
	}
	for _, j := range m.kept {
		m.d, m.z = append(m.d, d[j]), append(m.z, z[j])
	}
}

func (m *Merge) rotate(z []float64, a, b int) {
	// Subnormal weights would not give an accurate rotation.
	if r := math.Hypot(z[a], z[b]); r > 0x1p-900 {
		m.rotations = append(m.rotations, rotation{a, b, z[b] / r, z[a] / r})
		z[a], z[b] = 0, r
	}
}

// ascending returns the indices that sort sign·values. Insertion is O(n²) as the
// rest is, with a far smaller factor, and spares the wasm download package sort.
func ascending(values []float64, sign float64) []int {
	index := make([]int, len(values))
	for j, v := range values {
		lo, hi := 0, j
		for lo < hi {
			if mid := (lo + hi) / 2; sign*values[index[mid]] <= sign*v {
				lo = mid + 1
			} else {
				hi = mid
			}
		}
		copy(index[lo+1:j+1], index[lo:j])
		index[lo] = j
	}
	return index
}

// order sets Values and source from the values of the coordinates.
func (m *Merge) order(values []float64, scale, sign float64) {
	source := make([]int, len(values))
	for j := range source {
		source[j] = ^j
	}
	for i, j := range m.kept {
		source[j] = i
	}
	for _, j := range ascending(values, sign) {
		m.Values = append(m.Values, values[j]*scale)
		m.source = append(m.source, source[j])
	}
}

// Vectors calls use with each of the eigenvectors, or right or left singular
// vectors, from lo up to hi. They have the given size. Calls may be concurrent,
// and must not keep the vector.
func (m *Merge) Vectors(lo, hi, size int, left bool, use func(i int, vector []float64)) {
	inParallel(hi-lo, size, func(from, to int) {
		vector := make([]float64, size)
		for i := lo + from; i < lo+to; i++ {
			m.vector(vector, m.source[i], left)
			use(i, vector)
		}
	})
}

func (m *Merge) vector(v []float64, source int, left bool) {
	clear(v)
	if source < 0 {
		v[^source] = 1
	} else {
		origin, offset := m.origin[source], m.offset[source]
		squares := 0.0
		for j, at := range m.kept {
			x := m.z[j] / (m.gap(j, origin) - offset)
			if left && j == 0 {
				x = -1
			} else if left {
				x *= m.d[j]
			}
			v[at] = x
			squares += x * x
		}
		scale := 1 / math.Sqrt(squares)
		for _, at := range m.kept {
			v[at] *= scale
		}
	}
	for i := len(m.rotations) - 1; i >= 0; i-- {
		// Left vectors lack the extra coordinate, and so its rotation.
		if r := m.rotations[i]; r.a < len(v) {
			v[r.a], v[r.b] = r.c*v[r.a]+r.s*v[r.b], r.c*v[r.b]-r.s*v[r.a]
		}
	}
}

// inParallel shares out n tasks, each of the given cost in divisions.
func inParallel(n, cost int, run func(lo, hi int)) {
	parts := min(runtime.GOMAXPROCS(0), n*cost/8192)
	if parts < 2 {
		run(0, n)
		return
	}
	var group sync.WaitGroup
	for p := range parts {
		group.Go(func() { run(p*n/parts, (p+1)*n/parts) })
	}
	group.Wait()
}
