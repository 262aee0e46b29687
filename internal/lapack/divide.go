package lapack

import (
	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/lapack/secular"
)

// divideAndConquer is what Stedc and Bdsdc share. They halve the matrix, solve the
// halves, and merge the two solutions. First the host solves the secular equations of
// all the merges, in O(n²). Then the device multiplies the bases, in O(n³).
type divideAndConquer struct {
	*Workspace
	// t is the real type of the bases. Without vectors, only their first and last rows are kept.
	t       driver.DType
	vectors bool
	// order is that of the whole matrix, and threads is how many the host may use.
	order, threads int
	// staged holds vectors on their way to a GPU.
	staged []byte
}

func (ws *Workspace) newDivideAndConquer(t driver.DType, order int, vectors bool) *divideAndConquer {
	return &divideAndConquer{Workspace: ws, t: t.Real(), vectors: vectors, order: order, threads: ws.HostThreads()}
}

// options returns those of a merge that has so many threads. In single precision, a
// tolerance well under the type's rounding still saves steps and deflates more.
func (c *divideAndConquer) options(threads int) secular.Options {
	return secular.Options{Tolerance: max(0x1p-52, c.t.Epsilon()/16), Threads: threads}
}

// The halves of a problem are solved side by side if its order lies between these. A
// smaller one does not repay a thread. A larger one has enough work for all the threads
// in its merges, and takes so long that it must be able to stop between them.
const leastForkedOrder, mostForkedOrder = 96, 1024

// solveHalves calls solve for halves 0 and 1 of a problem of order n, with the threads
// that each may use. It reports whether the work should go on.
func (c *divideAndConquer) solveHalves(n, threads int, solve func(half, threads int)) bool {
	switch {
	case n > mostForkedOrder:
		for half := 0; half < 2 && c.OK(); half++ {
			solve(half, threads)
			c.Scheduler.Yield()
		}
		return c.OK()
	case n < leastForkedOrder || threads == 1:
		solve(0, 1)
		solve(1, 1)
	default:
		cpu.ParallelFor(2, 2, func(half int) { solve(half, (threads+1)/2) })
	}
	return true
}

// couplingRow returns the row that couples two parts, in their bases.
func couplingRow(alpha float64, upper *Basis, beta float64, lower *Basis) []float64 {
	z := make([]float64, upper.size+lower.size)
	for j, x := range upper.last {
		z[j] = alpha * x
	}
	for j, x := range lower.first {
		z[upper.size+j] = beta * x
	}
	return z
}

// merge returns the block diagonal matrix of the parts times the vectors of m: its left
// singular vectors if left is set. It computes what belongs on the host: the whole of a
// small basis, and the rows that the next merge needs. The rest is left to multiplyOut.
func (c *divideAndConquer) merge(m *secular.Merge, left bool, threads int, parts ...*Basis) *Basis {
	n, top, bottom := 0, parts[0], parts[0]
	for _, part := range parts {
		n += part.size
		if part.size > 0 {
			bottom = part
		}
	}
	b := &Basis{size: n}
	// A dry run leaves the vectors as zeros, with which the next merge has nothing to solve either.
	dry := c.Call.Dry()
	if !left && m.Size < c.order {
		rows := make([]float64, 2*n)
		b.first, b.last = rows[:n], rows[n:]
		if !dry {
			copy(b.first, top.first)
			copy(b.last[n-bottom.size:], bottom.last)
			m.MultiplyRows(b.first, b.last, threads)
		}
	}
	switch {
	case c.vectors && n > maxHostBasis:
		b.merge, b.left, b.parts = m, left, parts
	case c.vectors:
		b.host = make([]float64, n*n)
		if !dry {
			multiplyOnHost(b.host, parts, m.Vectors(n, left, n+1))
		}
	}
	return b
}

// multiplyOnHost adds the block diagonal of the parts times the vectors to dst.
func multiplyOnHost(dst []float64, parts []*Basis, vectors *secular.Vectors) {
	vectors.Each(1, 0, len(vectors.Columns), func(i int, x []float64) {
		column := dst[i*len(x):]
		for _, part := range parts {
			n := part.size
			simd.AddLines(column[:n], part.host, n, x[:n])
			column, x = column[n:], x[n:]
		}
	})
}
