//go:build js && wasm

package main

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/linalg"
	"github.com/tilemat/tilemat/wasm/wire"
)

// solverCall has the arguments of an operation of web/src/linalg.ts, which
// passes whether it wants progress, the tolerance, a matrix or a factorization,
// then a matrix, an integer or a triangle, then the indexRange, and then fullMatrices.
// Those that an operation lacks are undefined.
type solverCall struct {
	name    string
	options linalg.Options
	a, b    *core.Matrix
	factors *linalg.Factorization
	n       int
}

// What follows the options.
const (
	takesMatrix = 1 << iota
	takesFactors
	takesRightSide
	takesInteger
	takesTriangle
	// hasDirectPath marks an operation that is brief if its matrices are linalg.Small.
	hasDirectPath
)

func defineSolver(name string, takes int, run func(ctx context.Context, s *solverCall) (any, error)) {
	brief := func(c *call) bool {
		if takes&hasDirectPath == 0 {
			return false
		}
		if takes&takesMatrix != 0 && !linalg.Small(c.matrix(2)) || takes&takesFactors != 0 && !c.factorization(2).IsDirect() {
			return false
		}
		return takes&takesRightSide == 0 || linalg.Small(c.matrix(3))
	}
	defineBrief(name, brief, func(c *call) task {
		s := &solverCall{name: name}
		if c.bool(0) {
			s.options.Progress = func(fraction float64) { c.progress(int(fraction*wire.ProgressSteps), wire.ProgressSteps) }
		}
		if c.has(1) {
			tolerance := c.float(1)
			s.options.Tolerance = &tolerance
		}
		if takes&takesMatrix != 0 {
			s.a = c.snapshot(2)
		} else {
			s.factors = c.factorization(2)
		}
		if takes&takesRightSide != 0 {
			s.b = c.snapshot(3)
		}
		if takes&takesInteger != 0 {
			s.n = c.int(3)
		}
		if takes&takesTriangle != 0 && c.has(3) {
			s.options.Triangle = linalg.LowerTriangle + linalg.Triangle(c.int(3))
		}
		if c.has(4) {
			ends := c.ints(4)
			if len(ends) != 2 {
				failCall(core.ErrArgument, "expected [start, end] for indexRange, got %d numbers", len(ends))
			}
			s.options.Range = (*[2]int)(ends)
		}
		s.options.Full = c.bool(5)
		return func(ctx context.Context) (any, error) { return run(ctx, s) }
	})
}

// snapshot takes a matrix. A task gets a copy, which the caller's later writes do not reach.
func (c *call) snapshot(i int) *core.Matrix {
	if c.task == 0 {
		return c.matrix(i)
	}
	return c.matrix(i).Copy()
}

func (c *call) factorization(i int) *linalg.Factorization {
	return c.resource(i, "a factorization").(*linalg.Factorization)
}

// warned returns the results, followed by any warning that came with them.
func (s *solverCall) warned(results []any, err error) (any, error) {
	if err == nil {
		return results, nil
	}
	warning := errorToJS(s.name, err)
	if members, causes := wire.FailedMembers(err); members != nil {
		warning.Set("members", members)
		warning.Set("causes", causes)
	}
	return append(results, warning), nil
}

// withWarning is matrixList for one matrix.
func (s *solverCall) withWarning(x *core.Matrix, err error) (any, error) {
	if x == nil {
		return nil, err
	}
	return s.warned([]any{x}, err)
}

// matrixList returns the matrices and any warning, or the error if there are none.
func (s *solverCall) matrixList(matrices []*core.Matrix, err error) (any, error) {
	if matrices == nil {
		return nil, err
	}
	list := make([]any, len(matrices))
	for i, m := range matrices {
		list[i] = m
	}
	return s.warned(list, err)
}

// determinant returns the value, its sign and the logarithm of its magnitude.
func determinant(d linalg.Determinant, err error) (any, error) {
	sign, logAbs := d.Log()
	return []any{d.Value(), sign, logAbs}, err
}

// factorizationHandle returns a handle on f, and any warning.
func (s *solverCall) factorizationHandle(f *linalg.Factorization, err error) (any, error) {
	if f == nil {
		return nil, err
	}
	for _, m := range f.Handles() {
		removeFromScope(m)
	}
	return s.warned([]any{handles.add(f, f.Handles()[0].Device())}, err)
}

func init() {
	defineSolver("solve", takesMatrix|takesRightSide|hasDirectPath, func(ctx context.Context, s *solverCall) (any, error) {
		return s.withWarning(linalg.Solve(ctx, s.a, s.b, s.options))
	})
	defineSolver("lstsq", takesMatrix|takesRightSide|hasDirectPath, func(ctx context.Context, s *solverCall) (any, error) {
		x, rank, err := linalg.Lstsq(ctx, s.a, s.b, s.options)
		if x == nil || x.IsBatch() {
			return s.withWarning(x, err)
		}
		return []any{x, rank}, err
	})
	defineSolver("power", takesMatrix|takesInteger, func(ctx context.Context, s *solverCall) (any, error) {
		return s.withWarning(linalg.Power(ctx, s.a, s.n, s.options))
	})
	defineSolver("det", takesMatrix|hasDirectPath, func(ctx context.Context, s *solverCall) (any, error) {
		return determinant(linalg.Det(ctx, s.a, s.options))
	})
	defineSolver("inverse", takesMatrix|hasDirectPath, func(ctx context.Context, s *solverCall) (any, error) {
		return s.withWarning(linalg.Inverse(ctx, s.a, s.options))
	})
	defineSolver("rank", takesMatrix, func(ctx context.Context, s *solverCall) (any, error) {
		return linalg.Rank(ctx, s.a, s.options)
	})
	for name, f := range map[string]func(context.Context, *core.Matrix, linalg.Options) (*core.Matrix, error){
		"pinv": linalg.Pinv, "expm": linalg.Expm,
		"rankEach": linalg.RankEach, "condEach": linalg.CondEach, "condEstimateEach": linalg.CondEstimateEach,
	} {
		defineSolver(name, takesMatrix, func(ctx context.Context, s *solverCall) (any, error) {
			return s.withWarning(f(ctx, s.a, s.options))
		})
	}
	for name, f := range map[string]func(context.Context, *core.Matrix, linalg.Options) (float64, error){
		"cond": linalg.Cond, "condEstimate": linalg.CondEstimate,
	} {
		defineSolver(name, takesMatrix, func(ctx context.Context, s *solverCall) (any, error) {
			return f(ctx, s.a, s.options)
		})
	}
	for name, logs := range map[string]bool{"detEach": false, "logDetEach": true} {
		defineSolver(name, takesMatrix, func(ctx context.Context, s *solverCall) (any, error) {
			return s.matrixList(linalg.DetEach(ctx, s.a, logs, s.options))
		})
	}
	for name, vectors := range map[string]bool{"eigh": true, "eighValues": false} {
		defineSolver(name, takesMatrix|takesTriangle|hasDirectPath, func(ctx context.Context, s *solverCall) (any, error) {
			return s.matrixList(linalg.Eigh(ctx, s.a, vectors, s.options))
		})
	}
	for name, vectors := range map[string]bool{"svd": true, "singularValues": false} {
		defineSolver(name, takesMatrix|hasDirectPath, func(ctx context.Context, s *solverCall) (any, error) {
			return s.matrixList(linalg.SVD(ctx, s.a, vectors, s.options))
		})
	}
	for name, f := range map[string]func(context.Context, *core.Matrix, linalg.Options) (*linalg.Factorization, error){
		"lu": linalg.LU, "cholesky": linalg.Cholesky, "qr": linalg.QR,
	} {
		defineSolver(name, takesMatrix|takesTriangle|hasDirectPath, func(ctx context.Context, s *solverCall) (any, error) {
			return s.factorizationHandle(f(ctx, s.a, s.options))
		})
	}

	defineSolver("factorization.solve", takesFactors|takesRightSide|hasDirectPath, func(ctx context.Context, s *solverCall) (any, error) {
		return s.withWarning(s.factors.Solve(ctx, s.b, s.options))
	})
	for name, conjugate := range map[string]bool{"factorization.solveT": false, "factorization.solveH": true} {
		defineSolver(name, takesFactors|takesRightSide, func(ctx context.Context, s *solverCall) (any, error) {
			return s.withWarning(s.factors.SolveTransposed(ctx, s.b, conjugate, s.options))
		})
	}
	for name, down := range map[string]bool{"factorization.update": false, "factorization.downdate": true} {
		defineSolver(name, takesFactors|takesRightSide, func(ctx context.Context, s *solverCall) (any, error) {
			return s.factorizationHandle(s.factors.Update(ctx, s.b, down, s.options))
		})
	}
	defineSolver("factorization.factors", takesFactors|hasDirectPath, func(ctx context.Context, s *solverCall) (any, error) {
		return s.matrixList(s.factors.Factors(ctx, s.options))
	})
	defineSolver("factorization.condEstimate", takesFactors, func(ctx context.Context, s *solverCall) (any, error) {
		return s.factors.CondEstimate(ctx, s.options)
	})
	define("factorization.det", func(c *call) (any, error) { return determinant(c.factorization(0).Det()) })
}
