package benchmark

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/sparse"
)

// GridMatrix returns the five-point Laplacian of a square grid.
func GridMatrix(side int) Input {
	return Input{Kind: Grid, Rows: 3, Cols: 5*side*side - 4*side, Order: side * side}
}

// GraphMatrix returns a directed graph with ten edges for each node.
func GraphMatrix(nodes int) Input { return Input{Kind: Graph, Rows: 3, Cols: 10 * nodes, Order: nodes} }

// SparseProduct returns the case of a sparse matrix times a dense one with k columns.
func SparseProduct(t driver.DType, a Input, k int) Case {
	factor := "a vector"
	if k > 1 {
		factor = fmt.Sprint(k, " columns")
	}
	inputs := append([]Input{a}, uniforms([2]int{a.Order, k})...)
	return Case{Op: "sparseProduct", Type: t.String(), Inputs: inputs, N: a.Order, K: k, Label: a.sparseLabel() + ", by " + factor}
}

// ConjugateGradients returns the case of the iterate after so many steps from 0, in float64 on a grid.
func ConjugateGradients(side, steps int) Case {
	c := SparseProduct(driver.Float64, GridMatrix(side), 1)
	c.Op, c.K, c.Label = "cg", steps, fmt.Sprintf("%s, %d steps of CG", c.Inputs[0].sparseLabel(), steps)
	return c
}

func (in Input) side() int { return int(math.Sqrt(float64(in.Order))) }

func (in Input) sparseLabel() string {
	if in.Kind == Grid {
		return fmt.Sprintf("grid of %d²", in.side())
	}
	return fmt.Sprintf("graph of %d edges", in.Cols)
}

// eachEntry visits the entries of a sparse input, in order.
func (in Input) eachEntry(visit func(i, j int, value float64)) {
	if in.Kind == Graph {
		// The node of rank r has about r^(−2/3) of the edges, so degrees follow a power law
		// with exponent 2.5. A large prime scatters the ranks among the nodes.
		node := func(k int) int {
			u := (draw(k) + 1) / 2
			return int(int64(u*u*u*float64(in.Order)) * 15485863 % int64(in.Order))
		}
		for k := range in.Cols {
			visit(node(3*k), node(3*k+1), draw(3*k+2))
		}
		return
	}
	side := in.side()
	for i := range in.Order {
		if i >= side {
			visit(i, i-side, -1)
		}
		if i%side > 0 {
			visit(i, i-1, -1)
		}
		visit(i, i, 4)
		if i%side < side-1 {
			visit(i, i+1, -1)
		}
		if i < in.Order-side {
			visit(i, i+side, -1)
		}
	}
}

// sparseData is Data for a sparse input.
func sparseData[T float32 | float64](in Input) []T {
	data, k := make([]T, 3*in.Cols), 0
	in.eachEntry(func(i, j int, value float64) {
		data[k], data[in.Cols+k], data[2*in.Cols+k] = T(i), T(j), T(value)
		k++
	})
	return data
}

// sparseExpectations returns what the output of a sparse case holds at some positions.
func sparseExpectations(c Case) (positions []int, want []expected) {
	a, b := c.Inputs[0], c.Inputs[1]
	positions = spread(b.Rows*b.Cols, 24)
	if c.Op == "cg" {
		x := conjugateGradients(a, Data[float64](b), c.K)
		tolerance := math.Sqrt(c.DType().Epsilon()/float64(len(x))) * length(x)
		for _, p := range positions {
			want = append(want, expected{x[p], tolerance})
		}
		return positions, want
	}
	terms, sampled := make([][]float64, len(positions)), make([]bool, a.Order)
	for _, p := range positions {
		sampled[p/b.Cols] = true
	}
	a.eachEntry(func(i, j int, value float64) {
		for k := 0; sampled[i] && k < len(positions); k++ {
			if positions[k]/b.Cols == i {
				terms[k] = append(terms[k], value*b.At(j, positions[k]%b.Cols))
			}
		}
	})
	for _, row := range terms {
		want = append(want, sum(c.DType(), len(row), func(k int) float64 { return row[k] }))
	}
	return positions, want
}

// conjugateGradients returns the iterate after some steps on a grid. It overwrites b with the residual.
func conjugateGradients(grid Input, b []float64, steps int) []float64 {
	n, side := len(b), grid.side()
	// The direction has a row of zeros before and after it.
	x, padded, product := make([]float64, n), make([]float64, n+2*side), make([]float64, n)
	direction, squares, weight := padded[side:], math.Pow(length(b), 2), 0.0
	for range steps {
		for i, r := range b {
			direction[i] = r + weight*direction[i]
		}
		var curvature, next float64
		for start := 0; start < n; start += side {
			for i := start; i < start+side; i++ {
				product[i] = 4*direction[i] - padded[i] - direction[i+side]
				if i > start {
					product[i] -= direction[i-1]
				}
				if i+1 < start+side {
					product[i] -= direction[i+1]
				}
				curvature += direction[i] * product[i]
			}
		}
		step := squares / curvature
		for i := range b {
			x[i] += step * direction[i]
			b[i] -= step * product[i]
			next += b[i] * b[i]
		}
		squares, weight = next, next/squares
	}
	return x
}

// loadSparse puts a sparse input on the device.
func loadSparse[T float32 | float64](scope *tilemat.Scope, in Input) *sparse.Matrix[T] {
	rows, cols, values := make([]int, 0, in.Cols), make([]int, 0, in.Cols), make([]T, 0, in.Cols)
	in.eachEntry(func(i, j int, value float64) {
		rows, cols, values = append(rows, i), append(cols, j), append(values, T(value))
	})
	return sparse.FromTriplets(scope, in.Order, in.Order, rows, cols, values)
}

func sparseStep[T float32 | float64](ctx context.Context, t *trial[T], c Case) func() error {
	a, b := loadSparse[T](t.scope, c.Inputs[0]), t.inputs[0]
	if c.Op == "sparseProduct" {
		return func() error { return t.keep(a.MatMul(b)) }
	}
	return func() error {
		// No step reaches a tolerance of 0.
		x, err := sparse.CG(ctx, a, b, sparse.Tolerance(0), sparse.MaxSteps(c.K))
		if err != nil && !errors.Is(err, tilemat.ErrNoConvergence) {
			return err
		}
		return t.keep(x)
	}
}
