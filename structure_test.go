package tilemat_test

import (
	"math"
	"strconv"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

// structures lists the operations that build a matrix from a vector, a triangle, or products of elements.
func structures[T tilemat.Element]() []operation[T] {
	type M = tilemat.Matrix[T]
	type C = complex128
	var table []operation[T]
	add := func(name string, run func(a, b *M) *M, want func(a, b model) model) {
		table = append(table, operation[T]{name: name, types: allTypes, exact: true,
			run: func(a, b, _ *M) *M { return run(a, b) }, want: func(a, b, _ model) model { return want(a, b) }})
	}
	for _, k := range []int{0, -2, 1, math.MaxInt, math.MinInt} {
		name := "/" + strconv.Itoa(k)
		add("Tril"+name, func(a, _ *M) *M { return a.Tril(k) }, func(a, _ model) model {
			return tabulate(a.rows, a.cols, func(i, j int) C { return a.at(i, j) * truth(j-i <= k) })
		})
		add("Triu"+name, func(a, _ *M) *M { return a.Triu(k) }, func(a, _ model) model {
			return tabulate(a.rows, a.cols, func(i, j int) C { return a.at(i, j) * truth(j-i >= k) })
		})
	}
	add("Diag", func(a, _ *M) *M { return a.Diagonal().T().Diag() }, func(a, _ model) model {
		n := min(a.rows, a.cols)
		return tabulate(n, n, func(i, j int) C { return a.at(i, i) * truth(i == j) })
	})
	add("Outer", func(a, b *M) *M { return a.Reshape(1, a.Rows()*a.Cols()).Outer(b.Diagonal()) }, func(a, b model) model {
		return tabulate(len(a.data), min(b.rows, b.cols), func(i, j int) C { return a.data[i] * b.at(j, j) })
	})
	add("Kron", func(a, b *M) *M { return a.Kron(b.Block(0, 0, min(b.Rows(), 2), min(b.Cols(), 3))) }, func(a, b model) model {
		rows, cols := min(b.rows, 2), min(b.cols, 3)
		return tabulate(a.rows*rows, a.cols*cols, func(i, j int) C { return a.at(i/rows, j/cols) * b.at(i%rows, j%cols) })
	})
	for _, mode := range []struct {
		name string
		mode tilemat.ConvolveMode
	}{{"full", tilemat.ConvolveFull}, {"same", tilemat.ConvolveSame}, {"valid", tilemat.ConvolveValid}} {
		add("Convolve/"+mode.name, func(a, b *M) *M { return a.Convolve(b.Block(0, 0, min(b.Rows(), 2), min(b.Cols(), 3)), mode.mode) },
			func(a, b model) model { return a.convolved(tabulate(min(b.rows, 2), min(b.cols, 3), b.at), mode.mode) })
	}
	return table
}

func TestTrianglesDropNaN(t *testing.T) {
	m := tilemat.FromRows(cpu(t), [][]float32{{1, nan}, {inf, 2}})
	exactly(t, m.Tril(0).Triu(0), 1, 0, 0, 2)
	exactly(t, m.Row(0).Diag(), 1, 0, 0, cNaN)
}

func TestStructuresRefuseWrongShapes(t *testing.T) {
	m := counting(cpu(t), 2, 3)
	expectError(t, m.Diag().Err(), tilemat.ErrShape, "Diag", "2×3")
	expectError(t, m.Row(0).Outer(m).Err(), tilemat.ErrShape, "Outer", "2×3")
	wide := m.Block(0, 0, 1, 1).BroadcastTo(1, 1<<15)
	expectError(t, wide.Kron(wide.BroadcastTo(4, 1<<15)).Err(), tilemat.ErrTooLarge)
	expectError(t, m.Kron(nil).Err(), tilemat.ErrArgument)
}

func TestRanges(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		exactly(t, tilemat.Arange[int32](dev, math.MinInt32, math.MaxInt32, 1<<30+1), math.MinInt32, 1-1<<30, 2, 1<<30+3)
		exactly(t, tilemat.Arange[float64](dev, 1, 0, -0.3), 1, 0.7, 0.4, 0.10000000000000009)
		exactly(t, tilemat.Arange[float64](dev, 1, 0, 1))
		// 49 steps of 1/49 fall short of 1.
		exactly(t, tilemat.Linspace[float64](dev, 0, 1, 50).Step(49, 1), 0, 1)
		exactly(t, tilemat.Linspace[float64](dev, 3, -1, 5), 3, 2, 1, 0, -1)
		exactly(t, tilemat.Linspace[float64](dev, 3, 4, 1), 3)
		exactly(t, tilemat.Linspace[float64](dev, 3, 4, 0))
	})
	dev := cpu(t)
	exactly(t, tilemat.Arange[tilemat.Float16](dev, 2048, 2052, 1), 2048, 2048, 2050, 2052)
	exactly(t, tilemat.Linspace[complex64](dev, 0, 1, 3), 0, 0.5, 1)
	if m := tilemat.Arange[float32](dev, 0, 3, 1); m.Rows() != 3 || m.Cols() != 1 {
		t.Errorf("got a %v, want a column", m)
	}
	for _, bad := range [][3]float64{{0, 1, 0}, {math.NaN(), 1, 1}, {0, math.Inf(1), 1}, {0, 1, math.Inf(1)}} {
		expectError(t, tilemat.Arange[float32](dev, bad[0], bad[1], bad[2]).Err(), tilemat.ErrArgument, "Arange")
	}
	expectError(t, tilemat.Arange[float32](dev, 0, 1e300, 1).Err(), tilemat.ErrTooLarge)
	expectError(t, tilemat.Arange[int32](dev, 0, 1.2, 0.5).Err(), tilemat.ErrType, "0.5")
	expectError(t, tilemat.Arange[int32](dev, 0, 1e10, 1e9).Err(), tilemat.ErrType)
	expectError(t, tilemat.Linspace[int32](dev, 0, 1, 2).Err(), tilemat.ErrUnsupported)
	expectError(t, tilemat.Linspace[float32](dev, 0, 1, -1).Err(), tilemat.ErrShape)
	expectError(t, tilemat.Linspace[float64](dev, -1e308, 1e308, 3).Err(), tilemat.ErrArgument)
}
