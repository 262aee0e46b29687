package core

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
)

// tally returns the column that counts how often each number below n is among the indices. It passes over others.
func (c *Call) tally(index driver.Operand, n int) driver.Operand {
	index = c.asLines(index, driver.All).T()
	counts, one := c.evaluate(c.spread(constantNode(driver.Int32, n, 1, 0))), c.evaluate(constantNode(driver.Int32, 1, 1, 1))
	c.Run(&driver.Scatter{Dst: counts, Src: one.Broadcast(index.Rows, 1), Index: index, Repeats: driver.AddUp})
	return counts
}

// Bincount returns the column that counts how often each number below n is among the Int32 elements of m.
func (m *Matrix) Bincount(n int) *Matrix {
	c := m.Begin("Bincount")
	index := c.indices(m)
	c.checkShape(n, 1)
	c.checkIndices(index, n)
	return c.Result(c.tally(index, n))
}

// Histogram returns the Int32 column that counts the elements of m in so many equal bins from low to high.
func (m *Matrix) Histogram(bins int, low, high float64) *Matrix {
	c := m.Begin("Histogram")
	c.require(driver.OrderedTypes, m.Type())
	// The edges are compared in a type that holds every element exactly.
	t, largest := driver.Float64, math.MaxFloat64
	if m.Type().Compute() == driver.Float32 {
		t, largest = driver.Float32, math.MaxFloat32
	}
	if bins < 1 || bins >= driver.MaxElements {
		c.Failf(ErrArgument, "the count of bins %d is out of range", bins)
	} else if !(-largest <= low && low < high && high <= largest) {
		c.Failf(ErrArgument, "the range from %v to %v must rise, and be finite in %v", low, high, t)
	}
	values := c.pinBatch(m)
	if m.Type() != t {
		values = converted(values, t)
	}
	edges := c.Scratch(t, 1, bins+1)
	if data := c.hostBytes(byteLen(edges)); c.OK() {
		fillEdges(data, t, bins, low, high)
		c.write(edges, data)
	}
	// So many edges are at or below an element: none for one under low, and all for NaN or one over high.
	counts := c.tally(c.search(edges, c.materialize(values), true), bins+1)
	return c.Result(c.Clone(counts.Block(1, 0, bins, 1)))
}

// fillEdges stores where each bin starts, and then the least value that is past the last bin, which includes high.
func fillEdges(data []byte, t driver.DType, bins int, low, high float64) {
	width := (high - low) / float64(bins)
	for k := range bins {
		edge := low + float64(float64(k)*width) // The conversion keeps the two roundings on every processor.
		if math.IsInf(width, 0) {
			share := float64(k) / float64(bins)
			edge = float64(low*(1-share)) + float64(high*share)
		}
		Encode(t, data[k*t.Size():], complex(edge, 0))
	}
	end := math.Nextafter(high, math.Inf(1))
	if t == driver.Float32 {
		end = float64(math.Nextafter32(float32(high), float32(math.Inf(1))))
	}
	Encode(t, data[bins*t.Size():], complex(end, 0))
}
