package linalg

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// SolveTriangular returns the x with a·x = b, for a triangular a or the triangle of a that the options name.
func SolveTriangular(ctx context.Context, ma, mb *core.Matrix, options Options) (*core.Matrix, error) {
	j := beginFor(ctx, "SolveTriangular", options, ma, mb)
	a := j.square(ma)
	b := j.rightSide(a, mb)
	if j.batched {
		return j.finishSolve(solveWork(a, b.Cols), a.Rows, &batchProblem{
			inputs: []*view{a, b}, methods: []batchMethod{j.withScaledSides(j.substituteMembers)},
			alone: func(in []*core.Matrix) ([]*core.Matrix, error) {
				return listed(SolveTriangular(ctx, in[0], in[1], j.nested()))
			},
		})
	}
	return j.finishOne(solveWork(a, b.Cols), func() *view {
		shape, w := triangular{options.Triangle == LowerTriangle}, a
		if options.Triangle != BothTriangles {
			w = j.result(shape.of(a))
		} else if a.Rows > 0 {
			read := j.readAll(j.offTriangleMaxima(a))
			above, below := read[0].realParts(), read[1].realParts()
			j.requireFinite(append(above, below...), theMatrix)
			if shape.lower = above[0] == 0; !shape.lower && below[0] != 0 && !j.Call.Dry() {
				j.fail(core.ErrArgument, "the matrix is not triangular: use Solve, or the option that reads one triangle")
			}
		}
		return j.solveStructured(shape, w, w.Adjoint(), b)
	})
}

// triangular is the structure of a matrix that has zeros above its diagonal, or else below it.
type triangular struct{ lower bool }

func (s triangular) of(a *view) *view {
	if s.lower {
		return a.Lower(false)
	}
	return a.Upper(false)
}

func (s triangular) transposed(_ *job, a *view) (*view, structure) {
	return &view{Operand: a.T()}, triangular{!s.lower}
}

func (s triangular) invert(j *job, a *view) *inverse {
	read := j.readAll(j.columnSums(a), a.Diagonal())
	return j.inverseOf(a.Type, largest(read[0].realParts()), read[1].values(), func(x *view, adjoint bool) *view {
		return (&triangles{upper: s.of(a)}).substitute(j, x, adjoint)
	})
}

// offTriangleMaxima returns the largest magnitudes above the diagonal of a, and below it.
func (j *job) offTriangleMaxima(a *view) (above, below *view) {
	outside := func(lo, hi int) *view {
		part := *a
		part.Storage = &driver.Storage{Lo: lo, Hi: hi}
		return j.maxima(&part, driver.All)
	}
	return outside(1, driver.Unbounded), outside(-driver.Unbounded, -1)
}

// substituteMembers is the method for a batch. Where the options name no triangle it takes that of
// the first member which has just one, and leaves any member that has the other undecided.
func (j *job) substituteMembers(inputs, results []*view) verdicts {
	a, b, x := inputs[0], inputs[1], results[0]
	shape, outside := triangular{j.options.Triangle == LowerTriangle}, make([]float64, j.Members)
	if j.options.Triangle != BothTriangles {
		a = j.result(shape.of(a))
	} else {
		read := j.readNumbers(j.offTriangleMaxima(a))
		above, below := read[0], read[1]
		for i := len(above) - 1; i >= 0; i-- {
			if (above[i] == 0) != (below[i] == 0) {
				shape.lower = above[i] == 0
			}
		}
		if outside = below; shape.lower {
			outside = above
		}
	}
	rowMaxima := j.maxima(a, driver.PerRow)
	rows := j.normalizers(rowMaxima)
	w := j.finiteTimes(j.AllocLike(a), a, rows)
	f := &triangles{upper: shape.of(w)}
	j.Copy(x, f.solve(j, j.finiteTimes(j.AllocLike(b), b, rows)))
	read := j.readNumbers(j.maxima(rowMaxima, driver.All), j.minimum(a.Diagonal()))
	return j.judgeByCondition(rows, j.norms(w), f.inverseNorms(j), func(i int, cond float64) driver.Verdict {
		switch {
		case !finite(read[0][i]):
			return driver.NotFinite
		case outside[i] == 0 && read[1][i] == 0:
			return driver.Singular
		case outside[i] == 0 && cond*a.Type.Epsilon() <= 1:
			return driver.Solved
		}
		return driver.Undecided
	})
}
