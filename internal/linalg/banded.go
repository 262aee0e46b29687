package linalg

import (
	"context"
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/hostmem"
	"github.com/tilemat/tilemat/internal/lapack"
)

// leastDeviceBandwidth is the count of diagonals beside the main one from which elimination in blocks
// on the device is quicker. A narrower band is a serial recurrence, which the host runs best.
const leastDeviceBandwidth = 128

// banded is the structure of a matrix that has so many diagonals under and over its main one.
// Element (i, k) is stored at (upper + i − k, k).
type banded struct{ lower, upper int }

// SolveBanded returns the x with A·x = b, where ab has the diagonals of A as its rows, the highest first.
func SolveBanded(ctx context.Context, lower, upper int, ab, mb *core.Matrix, options Options) (*core.Matrix, error) {
	j := beginFor(ctx, "SolveBanded", options, ab, mb)
	a := j.input(ab)
	n := a.Cols
	if lower < 0 || upper < 0 {
		j.fail(core.ErrArgument, "the counts of diagonals are %d and %d, and must not be negative", lower, upper)
	} else if a.Rows-1-lower != upper {
		j.fail(core.ErrShape, "the band is %d×%d, and must have a row for each diagonal: %d lower, the main one and %d upper", a.Rows, n, lower, upper)
	}
	b := j.rightSide(shaped(a.Type, n, n), mb)
	s := banded{min(lower, max(n-1, 0)), min(upper, max(n-1, 0))}
	if j.OK() { // Diagonals that lie wholly outside the matrix are left out.
		a = a.SubRows(upper-s.upper, s.lower+s.upper+1)
	}
	work := float64(n) * float64(a.Rows) * float64(s.lower+2*(b.Cols+2))
	if j.batched {
		p := &batchProblem{inputs: []*view{a, b}, alone: func(in []*core.Matrix) ([]*core.Matrix, error) {
			return listed(SolveBanded(ctx, s.lower, s.upper, in[0], in[1], j.nested()))
		}}
		p.methods = []batchMethod{j.withScaledSides(j.endToEnd(s, p.alone))}
		return j.finishSolve(work, n, p)
	}
	return j.finishOne(work, func() *view {
		// Transposing twice puts zeros in the corners, which are no part of the matrix.
		rows, mirror := s.transposed(j, a)
		w, _ := mirror.transposed(j, rows)
		return j.solveStructured(s, w, rows, b)
	})
}

func (s banded) transposed(j *job, a *view) (*view, structure) {
	// Along a diagonal the elements stay in order, so each row is a row of a, shifted.
	dst := j.output(a.Type, a.Rows, a.Cols)
	if a.Rows > leastDeviceBandwidth {
		m := &driver.Map{Dst: dst.Operand}
		e := &m.Expr
		row := e.Apply(driver.Row)
		e.Take(a.Operand, e.Apply(driver.Sub, e.Int(a.Rows-1), row), e.Apply(driver.Add, e.Apply(driver.Col), e.Apply(driver.Sub, row, e.Int(s.lower))))
		j.Run(m)
		return dst, banded{s.upper, s.lower}
	}
	j.Fill(dst, 0)
	for row := range a.Rows {
		shift := row - s.lower
		count := a.Cols - max(shift, -shift)
		j.Copy(dst.Sub(row, max(-shift, 0), 1, count), a.Sub(a.Rows-1-row, max(shift, 0), 1, count))
	}
	return dst, banded{s.upper, s.lower}
}

// invert counts any growth of the elements as ill-conditioning, which it is as harmful as.
func (s banded) invert(j *job, a *view) *inverse {
	norms := j.maxima(j.columnSums(a), driver.All)
	if s.lower+s.upper < leastDeviceBandwidth {
		return s.invertOnHost(j, a, norms)
	}
	f := j.Gbtrf(a, s.lower, s.upper)
	read := j.readAll(norms, j.maxima(f.Panels, driver.All), j.maxima(f.Beside, driver.All), f.Diagonal, f.Pivots)
	orders := j.indices(f.RowOrders(read[4].realParts()))
	norm := max(read[0].realParts()[0], read[1].realParts()[0], read[2].realParts()[0])
	return j.inverseOf(a.Type, norm, read[3].values(), func(x *view, adjoint bool) *view {
		j.Gbtrs(f, orders, x, adjoint)
		return x
	})
}

func (s banded) invertOnHost(j *job, a, norms *view) *inverse {
	t, n := a.Type, a.Cols
	read := j.readAll(a, norms)
	if !j.OK() || j.Call.Dry() {
		return &inverse{apply: func(x *view) *view { return x }, cond: 1, zeroPivot: -1}
	}
	hostmem.Require(16 * int64(n) * int64(a.Rows+s.lower))
	// The host's work moves the progress on, and is no cause to wait for the device.
	proceed := func(work float64) bool {
		j.throttle.done += work
		j.throttle.Yield()
		return j.OK()
	}
	lu := lapack.Gbtf2(read[0].values(), s.lower, s.upper, proceed)
	f := &inverse{cond: math.Inf(1), zeroPivot: lu.ZeroPivot, apply: func(x *view) *view {
		values := j.read(x)
		for first := 0; first < len(values) && j.OK(); first += n {
			lu.Solve(values[first:][:n], false)
			proceed(2 * float64(n) * float64(a.Rows))
		}
		return j.Upload(t, n, x.Cols, values)
	}}
	norm := max(read[1].realParts()[0], lu.Largest)
	if bound := norm / lu.Dominance; bound > 0 && bound <= scalingGain*float64(n) && bound*t.Epsilon() <= 1 {
		f.cond = bound // which is low enough to decide all that the estimate would
	} else if f.zeroPivot < 0 && j.OK() {
		// This is the estimate of triangles.inverseNorms, without its transfers.
		x := arbitraryValues(n)
		lu.Solve(x, false)
		for i, z := range x {
			if size := modulus(z); size != 0 {
				x[i] = complex(real(z)/size, imag(z)/size)
			}
		}
		lu.Solve(x, true)
		inverseNorm := 0.0
		for _, z := range x {
			inverseNorm = max(inverseNorm, modulus(z))
		}
		if cond := norm * inverseNorm; finite(cond) {
			f.cond = cond
		}
	}
	return f
}

// endToEnd returns the method for a batch. Along the diagonal of one matrix, the members make a
// single band. If its solve has any error or warning, each member must go alone.
func (j *job) endToEnd(s banded, solve func(inputs []*core.Matrix) ([]*core.Matrix, error)) batchMethod {
	return func(inputs, results []*view) verdicts {
		stacked := func(a *view) *view { return &view{Operand: driver.Dense(a.Buf, a.Type, j.Members*a.Rows, a.Cols)} }
		rows, mirror := s.transposed(j, inputs[0])
		w, _ := mirror.transposed(j, rows)
		band := &view{Operand: stacked(j.result(&view{Operand: w.T()})).T()}
		whole := &batchProblem{inputs: []*view{band, stacked(j.result(inputs[1]))}, alone: solve}
		if j.Call.Dry() || !j.OK() || j.solveAlone(whole, []*view{stacked(results[0])}, 0) == driver.Solved {
			return allSolved
		}
		return nil
	}
}
