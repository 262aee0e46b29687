package core

import (
	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
)

// ConvolveMode says which part of a convolution is kept.
type ConvolveMode uint8

// The modes.
const (
	ConvolveFull ConvolveMode = iota
	ConvolveSame
	ConvolveValid
)

// axis returns the geometry along one side of the image.
func (mode ConvolveMode) axis(a *cpu.ConvolutionAxis, pixels, taps int) {
	*a = cpu.ConvolutionAxis{Pixels: pixels, Taps: taps, Positions: max(pixels+taps-1, 0), Stride: 1, TapStep: -1}
	switch mode {
	case ConvolveSame:
		a.Positions, a.First = pixels, (taps-1)/2
	case ConvolveValid:
		a.Positions, a.First = pixels-taps+1, taps-1
	}
}

// Convolve returns the two-dimensional convolution of m with a kernel.
func (m *Matrix) Convolve(kernel *Matrix, mode ConvolveMode) *Matrix {
	c := m.Begin("Convolve")
	if mode == ConvolveValid && kernel.Rows() >= m.Rows() && kernel.Cols() >= m.Cols() {
		m, kernel = kernel, m
	}
	op := &cpu.Convolution{Images: c.inputBatch(m), Kernels: c.inputBatch(kernel)}
	c.SameType(m.Type(), kernel.Type())
	mode.axis(&op.Y, m.Rows(), kernel.Rows())
	mode.axis(&op.X, m.Cols(), kernel.Cols())
	if kernel.Rows()*kernel.Cols() > m.Rows()*m.Cols() { // Most of its taps would fall outside the image.
		op.Images, op.Kernels = op.Kernels, op.Images
		op.Y.Pixels, op.Y.Taps = op.Y.Taps, op.Y.Pixels
		op.X.Pixels, op.X.Taps = op.X.Taps, op.X.Pixels
	}
	if mode > ConvolveValid {
		c.Failf(ErrArgument, "mode %d is none of ConvolveFull, ConvolveSame and ConvolveValid", int(mode))
	} else if mode == ConvolveValid && min(op.Y.Positions, op.X.Positions) < 1 {
		c.Failf(ErrShape, "neither of %s and %s fits within the other", ShapeOf(op.Images), ShapeOf(op.Kernels))
	}
	result := c.ScratchBatch(m.Type(), c.members(), op.Y.Positions, op.X.Positions)
	op.Results = c.asLines(result, driver.All)
	switch {
	case !c.OK() || op.Results.Cols == 0:
	case c.dev.info.Kind == driver.CPU:
		op.Images, op.Kernels = c.asLines(op.Images, driver.All), c.asLines(op.Kernels, driver.All)
		c.Run(op)
	default:
		c.sumTaps(op)
	}
	return c.Result(result)
}

// sumTaps is a GPU's convolution: a sum along each row of an expression that has a row for
// each result and a column for each tap. That is never stored. It is taken in parts no
// larger than a matrix may be, which bounds the partial sums too.
func (c *Call) sumTaps(op *cpu.Convolution) {
	results, taps := op.Results.Cols, op.Y.Taps*op.X.Taps
	step := max(driver.MaxElements/max(taps, 1)/op.Results.Members(), 1)
	for first := 0; first < results; first += step {
		r := &driver.Reduce{Rows: min(step, results-first), Cols: taps, Axis: driver.PerRow}
		r.Dst = op.Results.Block(0, first, 1, r.Rows).T()
		e := &r.Expr
		y, x := divide(e, e.Apply(driver.Add, e.Apply(driver.Row), e.Int(first)), op.X.Positions)
		i, j := divide(e, e.Apply(driver.Col), op.X.Taps)
		y = e.Apply(driver.Sub, e.Apply(driver.Add, y, e.Int(op.Y.First)), i)
		x = e.Apply(driver.Sub, e.Apply(driver.Add, x, e.Int(op.X.First)), j)
		e.Apply(driver.Mul, e.Take(op.Images, y, x), e.Take(op.Kernels, i, j))
		c.Run(r)
	}
}
