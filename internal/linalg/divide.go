package linalg

import (
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/linalg/secular"
)

// basis is the square, real matrix of the vectors of a part of the problem.
type basis struct {
	size int
	// The whole matrix, if wanted, is on the host by columns while it is small,
	// and then on the device.
	host   []float64
	device *view
	// Joining two parts needs only these rows, so no basis is ever read back.
	first, last []float64
}

// hostBasis is the largest basis that is cheaper to multiply than to send.
const hostBasis = 32

func unitBasis() *basis {
	one := []float64{1}
	return &basis{size: 1, host: one, first: one, last: one}
}

// divider runs divide and conquer. The host solves each secular equation, in
// O(n²), and the device multiplies the bases, in O(n³).
type divider struct {
	*job
	t       driver.DType
	vectors bool
}

// tridiagonal returns the ascending eigenvalues and the eigenvectors of the
// symmetric matrix with the diagonal d, which it overwrites, and e beside it.
// No element of e is negative.
func (c *divider) tridiagonal(d, e []float64) ([]float64, *basis) {
	if len(d) == 1 {
		return d, unitBasis()
	}
	k := len(d) / 2
	rho := e[k-1]
	d[k-1] -= rho
	d[k] -= rho
	upperValues, upper := c.tridiagonal(d[:k], e[:k-1])
	lowerValues, lower := c.tridiagonal(d[k:], e[k:])
	if c.err != nil {
		return d, upper
	}
	copy(d, upperValues)
	copy(d[k:], lowerValues)
	m := secular.Eigen(d, weights(1, upper, 1, lower), rho)
	return m.Values, c.join(m, false, upper, lower)
}

// bidiagonal returns the descending singular values, and the vectors, of the
// matrix with the diagonal d, which it overwrites, and e above it. A wide one
// has one more column than rows, and e as long as d.
func (c *divider) bidiagonal(d, e []float64, wide bool) (values []float64, u, v *basis) {
	if len(d) == 0 {
		if wide {
			return nil, &basis{}, unitBasis()
		}
		return nil, &basis{}, &basis{}
	}
	// Row k joins a wide matrix above it to the rest.
	k := len(d) / 2
	alpha, beta := d[k], 0.0
	if k < len(e) {
		beta = e[k]
	}
	upperValues, upperU, upperV := c.bidiagonal(d[:k], e[:k], true)
	lowerValues, lowerU, lowerV := c.bidiagonal(d[k+1:], e[min(k+1, len(e)):], wide)
	if c.err != nil {
		return d, upperU, upperV
	}
	copy(d, upperValues)
	d[k] = 0
	copy(d[k+1:], lowerValues)
	m := secular.Singular(d, weights(alpha, upperV, beta, lowerV), k)
	if c.vectors {
		u = c.join(m, true, upperU, unitBasis(), lowerU)
	}
	return m.Values, u, c.join(m, false, upperV, lowerV)
}

// weights returns the row that couples two parts, in their bases.
func weights(alpha float64, upper *basis, beta float64, lower *basis) []float64 {
	z := make([]float64, 0, upper.size+lower.size)
	for _, x := range upper.last {
		z = append(z, alpha*x)
	}
	for _, x := range lower.first {
		z = append(z, beta*x)
	}
	return z
}

// join returns the block diagonal of the parts times the merge's vectors.
func (c *divider) join(m *secular.Merge, left bool, parts ...*basis) *basis {
	n, top, bottom := 0, parts[0], parts[0]
	for _, part := range parts {
		if n += part.size; part.size > 0 {
			bottom = part
		}
	}
	b := &basis{size: n, first: make([]float64, n), last: make([]float64, n)}
	// Columns go to the device in batches, between which the work can stop.
	batch := max(1, min(n, 1<<20/n))
	var staged []byte
	switch {
	case c.vectors && n <= hostBasis:
		b.host = make([]float64, n*n)
	case c.vectors:
		b.device = c.alloc(c.t, n, n)
		staged = make([]byte, n*batch*c.t.Size())
	}
	for lo := 0; lo < n && c.err == nil; lo += batch {
		count := min(batch, n-lo)
		m.Vectors(lo, lo+count, n, left, func(i int, vector []float64) {
			b.first[i], b.last[i] = dot(top.first, vector), dot(bottom.last, vector[n-bottom.size:])
			if b.host != nil {
				multiplyOnHost(b.host[i*n:], parts, vector)
			} else if staged != nil {
				encodeTrimmed(staged[(i-lo)*n*c.t.Size():], c.t, vector)
			}
		})
		if staged != nil {
			c.multiplyOnDevice(b.device.columns(lo, count), parts, c.send(c.t, n, count, staged))
		}
		if n > hostBasis {
			c.advance(0)
		}
	}
	for _, part := range parts {
		if part.device != nil {
			c.free(part.device)
		}
	}
	return b
}

func dot(x, y []float64) (sum float64) {
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

// multiplyOnHost adds the block diagonal of the parts times x to dst.
func multiplyOnHost(dst []float64, parts []*basis, x []float64) {
	for _, part := range parts {
		n := part.size
		for k, weight := range x[:n] {
			for i, v := range part.host[k*n : (k+1)*n] {
				dst[i] += v * weight
			}
		}
		dst, x = dst[n:], x[n:]
	}
}

// multiplyOnDevice sets dst to the block diagonal of the parts times x, and frees x.
func (c *divider) multiplyOnDevice(dst *view, parts []*basis, x *view) {
	at := 0
	for _, part := range parts {
		c.gemm(dst.rows(at, part.size), 1, c.onDevice(part), x.rows(at, part.size), 0)
		at += part.size
	}
	c.free(x)
}

func (c *divider) onDevice(b *basis) *view {
	if b.device == nil {
		data := make([]byte, len(b.host)*c.t.Size())
		encodeTrimmed(data, c.t, b.host)
		b.device = c.send(c.t, b.size, b.size, data)
	}
	return b.device
}

// encodeTrimmed stores elements of unit vectors. It drops those too small to
// matter, as their subnormal products would slow a CPU many times over.
func encodeTrimmed(dst []byte, t driver.DType, values []float64) {
	least, size := t.Epsilon()*0x1p-16, t.Size()
	for i, x := range values {
		if math.Abs(x) < least {
			x = 0
		}
		core.Encode(t, dst[i*size:], complex(x, 0))
	}
}

// expand returns the basis on top of enough zeros to have that many rows, with
// each of its own rows times a phase.
func (c *divider) expand(b *basis, t driver.DType, rows int, phases []complex128) *view {
	dst := c.zeros(t, rows, b.size)
	c.assign(dst.rows(0, b.size), c.onDevice(b))
	c.weighRows(dst.rows(0, b.size), phases)
	c.free(b.device)
	return dst
}
