package linalg

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/small"
)

// These are the operations on the direct path. Each reports whether it did the work.

func solveDirectly(ctx context.Context, a, b *core.Matrix, options *Options) (x *core.Matrix, done bool) {
	done = isSquare(a) && suitsRightSide(a, b) && runDirect(ctx, "Solve", a, options, func(d *direct) bool {
		if d.factor(small.LU, a) {
			x = d.solve(&d.factors, b)
		}
		return x != nil
	})
	return x, done
}

// withDirectLU has use compute the results from d.factors, the LU of m.
func withDirectLU(ctx context.Context, name string, m *core.Matrix, options *Options, use func(d *direct)) bool {
	return isSquare(m) && runDirect(ctx, name, m, options, func(d *direct) bool {
		if !d.factor(small.LU, m) {
			return false
		}
		use(d)
		return true
	})
}

func directDeterminant(f *small.Factors, n int) Determinant {
	d := Determinant{mantissa: 1}
	for i := range n {
		d.multiply(complex(f.Pivot(i), 0), 0)
	}
	return d
}

func fitDirectly(ctx context.Context, a, b *core.Matrix, options *Options) (x *core.Matrix, rank int, done bool) {
	// The solution of a wide system can be far larger than either side.
	done = suitsRightSide(a, b) && a.Cols()*b.Cols() <= maxDirectElements && runDirect(ctx, "Lstsq", a, options, func(d *direct) bool {
		left, right := d.load(a, false), d.load(b, false)
		if left == nil || right == nil {
			return false
		}
		tolerance := 0.0
		if options.Tolerance != nil {
			tolerance = *options.Tolerance
		}
		var fit *small.Matrix
		if fit, rank = d.LeastSquares(left, right, tolerance, &d.limits); fit != nil {
			x = d.result(fit)
		}
		return x != nil
	})
	return x, rank, done
}

func eighDirectly(ctx context.Context, m *core.Matrix, wantVectors bool, options *Options) (results []*core.Matrix, done bool) {
	wanted, valid := options.wantedValues(m.Rows())
	done = isSquare(m) && valid && wanted.count > 0 && runDirect(ctx, "Eigh", m, options, func(d *direct) bool {
		if a := d.loadSymmetric(m, options.Triangle); a != nil {
			values, vectors := d.Eigh(a, wantVectors, &d.limits)
			if values != nil && wanted.count < a.Rows {
				values = d.Block(values, wanted.first, 0, wanted.count, 1)
				if wantVectors {
					vectors = d.Block(vectors, 0, wanted.first, vectors.Rows, wanted.count)
				}
			}
			results = d.results(values, vectors)
		}
		return results != nil
	})
	return results, done
}

func svdDirectly(ctx context.Context, m *core.Matrix, wantVectors bool, options *Options) (results []*core.Matrix, done bool) {
	done = (!options.Full || !wantVectors || isSquare(m)) && runDirect(ctx, "SVD", m, options, func(d *direct) bool {
		wide := m.Rows() < m.Cols()
		if a := d.load(m, wide); a != nil {
			values, u, v := d.SVD(a, wantVectors, &d.limits)
			if wide {
				u, v = v, u
			}
			results = d.results(values, u, v)
		}
		return results != nil
	})
	return results, done
}

// results is result for each of the matrices before the first that is nil.
func (d *direct) results(matrices ...*small.Matrix) []*core.Matrix {
	if matrices[0] == nil {
		return nil
	}
	results := make([]*core.Matrix, 0, len(matrices))
	for _, a := range matrices {
		if a != nil {
			results = append(results, d.result(a))
		}
	}
	return results
}
