package fft

import (
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
)

// Kind is one of the eight transforms, as a set of the flags below.
type Kind int

// The flags. Without any, a Kind is the forward complex transform along one axis.
const (
	Inverse Kind = 1 << iota
	// Real has real values on one side, and the first half of their spectrum on the other.
	Real
	// Plane transforms along both axes. With Real, it is the rows that are halved.
	Plane
)

// names is indexed by Kind.
var names = [...]string{"fft.FFT", "fft.IFFT", "fft.RFFT", "fft.IRFFT", "fft.FFT2", "fft.IFFT2", "fft.RFFT2", "fft.IRFFT2"}

// Request describes a transform.
type Request struct {
	Kind Kind
	// Axis is PerRow for a Plane.
	Axis driver.Axis
	// Length is that of the lines that an inverse Real transform gives.
	Length int
	// Double says that the result has parts of float64, as m must then have too.
	Double bool
	// Orthonormal scales both directions by 1/√n.
	Orthonormal bool
}

// Transform queues a transform of m, and returns its result.
func Transform(m *core.Matrix, r Request) *core.Matrix {
	c := m.Begin(names[r.Kind])
	src := c.InputBatch(m)
	part, inverse := driver.Float32, r.Kind&Inverse != 0
	if r.Double {
		part = driver.Float64
	}
	j := job{Call: c, typ: core.ComplexOf(part), members: m.Count(), inverse: inverse, orthonormal: r.Orthonormal}
	if r.Axis == driver.PerColumn {
		src = src.T()
	}
	n, cols, result := src.Cols, src.Cols, j.typ
	switch r.Kind &^ Plane {
	case Real:
		if cols = min(n, n/2+1); src.Type.IsComplex() {
			c.Failf(core.ErrType, "the matrix must be real, not %v: use FFT or FFT2", src.Type)
		}
	case Real | Inverse:
		if n, cols, result = r.Length, r.Length, part; n < 0 || (n == 0) != (src.Cols == 0) {
			c.Failf(core.ErrArgument, "lines of %d frequencies cannot give %d values", src.Cols, n)
		}
		src.Cols = min(src.Cols, n/2+1)
	}
	if src.Type.Real() != part {
		c.Failf(core.ErrType, "the result has parts of %v, and so must the matrix, which is %v: convert it first", part, src.Type)
	}
	if r.Axis != driver.PerRow && r.Axis != driver.PerColumn {
		c.Failf(core.ErrArgument, "the axis must be PerRow or PerColumn: FFT2 and its kin transform along both")
	}

	var dst driver.Operand
	j.scratch(&dst, result, src.Rows, cols, r.Axis == driver.PerColumn)
	switch {
	case !c.OK() || j.members*src.Rows*cols == 0:
	case r.Kind&Plane == 0:
		j.alongRows(&dst, &src, n)
	default:
		j.alongBoth(&dst, &src, n)
	}
	if r.Axis == driver.PerColumn {
		dst = dst.T()
	}
	if !m.IsBatch() {
		return c.Result(dst)
	}
	batch := c.BatchMatrix(dst, j.members)
	_ = c.End() // batch carries it
	return batch
}

// job is a transform in progress.
type job struct {
	*core.Call
	// typ is that of its tables and of the points between its passes.
	typ                  driver.DType
	members              int
	inverse, orthonormal bool
}

func (j *job) onCPU() bool { return j.Device().Info().Kind == driver.CPU }

// scratch sets o to new scratch with the job's members.
func (j *job) scratch(o *driver.Operand, t driver.DType, rows, cols int, columnMajor bool) {
	if columnMajor {
		*o = j.ScratchBatch(t, j.members, cols, rows).T()
	} else {
		*o = j.ScratchBatch(t, j.members, rows, cols)
	}
}

// alongBoth transforms rows of n points, and the columns while they are complex.
func (j *job) alongBoth(dst, src *driver.Operand, n int) {
	var between driver.Operand
	j.scratch(&between, j.typ, src.Rows, min(src.Cols, dst.Cols), false)
	if columns := between.T(); dst.Type.IsComplex() {
		j.alongRows(&between, src, n)
		j.alongRows(new(dst.T()), &columns, src.Rows)
	} else {
		j.alongRows(&columns, new(src.T()), src.Rows)
		j.alongRows(dst, &between, n)
	}
}

// alongRows transforms each row of src, padded to n points, and keeps the outputs that fit in dst.
func (j *job) alongRows(dst, src *driver.Operand, n int) {
	op := driver.FourierPass{Dst: *dst, Src: *src, Length: n, Scale: 1, Inverse: j.inverse, HalfSpectrum: !dst.Type.IsComplex()}
	if j.orthonormal {
		op.Scale = 1 / math.Sqrt(float64(n))
	} else if j.inverse {
		op.Scale = 1 / float64(n)
	}
	if op.HalfSpectrum {
		op.Scale *= 2 // Each point stands for its mirror image too.
	}
	if !cpu.Native || !j.onCPU() || !j.runPacked(op) {
		j.runAnyLength(op)
	}
}
