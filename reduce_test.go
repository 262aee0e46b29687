package tilemat_test

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

// line returns the elements that are reduced together with (i, j), and its place among them.
func (m model) line(axis tilemat.Axis, i, j int) ([]complex128, int) {
	switch axis {
	case tilemat.PerRow:
		return m.data[i*m.cols:][:m.cols], j
	case tilemat.PerColumn:
		return tabulate(m.rows, 1, func(i, _ int) complex128 { return m.at(i, j) }).data, i
	}
	return m.data, i*m.cols + j
}

func (m model) reduce(axis tilemat.Axis, f func([]complex128) complex128) model {
	shape := map[tilemat.Axis][2]int{tilemat.All: {1, 1}, tilemat.PerRow: {m.rows, 1}, tilemat.PerColumn: {1, m.cols}}[axis]
	return tabulate(shape[0], shape[1], func(i, j int) complex128 {
		line, _ := m.line(axis, i, j)
		return f(line)
	})
}

func (m model) each(f func(complex128) complex128) model {
	return tabulate(m.rows, m.cols, func(i, j int) complex128 { return f(m.at(i, j)) })
}

func sum(x []complex128) (total complex128) {
	for _, v := range x {
		total += v
	}
	return total
}

func product(x []complex128) complex128 {
	total := complex(1, 0)
	for _, v := range x {
		total *= v
	}
	return total
}

func mean(x []complex128) complex128 {
	total, n := sum(x), float64(len(x))
	return complex(real(total)/n, imag(total)/n)
}

func squares(x []complex128) (total float64) {
	for _, v := range x {
		total += real(v)*real(v) + imag(v)*imag(v)
	}
	return total
}

// variance uses the textbook formula, whose sums are exact for the samples.
func variance(x []complex128, ddof int) complex128 {
	n := float64(len(x))
	if len(x) <= ddof {
		return cNaN
	}
	return complex((n*squares(x)-squares([]complex128{sum(x)}))/(n*(n-float64(ddof))), 0)
}

// argBest returns the place of the first greatest of sign·x, or of the first NaN.
func argBest(x []complex128, sign float64) (best int) {
	for k, v := range x {
		if sign*real(v) > sign*real(x[best]) || cmplx.IsNaN(v) && !cmplx.IsNaN(x[best]) {
			best = k
		}
	}
	return best
}

// present returns x without its NaNs.
func present(x []complex128) []complex128 { return slices.DeleteFunc(slices.Clone(x), cmplx.IsNaN) }

func reductions[T tilemat.Element]() []operation[T] {
	type M = tilemat.Matrix[T]
	type C = complex128
	var table []operation[T]
	whole := func(name string, types []driver.DType, run func(*M) *M, want func(model) model) *operation[T] {
		table = append(table, operation[T]{name: name, types: types,
			run: func(a, _, _ *M) *M { return run(a) }, want: func(a, _, _ model) model { return want(a) }})
		return &table[len(table)-1]
	}
	variants := []struct {
		name   string
		domain func(C) C
		opts   []tilemat.ReduceOption
	}{{"", nil, nil}, {"/NaN", withHoles, nil}, {"/SkipNaN", withHoles, []tilemat.ReduceOption{tilemat.SkipNaN()}}}
	for axis, suffix := range axisNames {
		axis := tilemat.Axis(axis)
		type method = func(*M, tilemat.Axis, ...tilemat.ReduceOption) *M
		// along adds a row for plain values, one for NaN among them, and one for NaN as a
		// missing value, in which skipping stands for f.
		along := func(name string, types []driver.DType, run method, f, skipping func([]C) C, filled bool) {
			for _, v := range variants {
				f, opts := f, v.opts
				if opts != nil {
					f = skipping
				}
				op := whole(name+suffix+v.name, types, func(a *M) *M { return run(a, axis, opts...) }, func(a model) model { return a.reduce(axis, f) })
				op.filled, op.domain = filled, v.domain
			}
		}
		total := func(name string, types []driver.DType, run method, f func([]C) C) {
			along(name, types, run, f, func(x []C) C { return f(present(x)) }, false)
		}
		extreme := func(name string, value method, index func(*M, tilemat.Axis, ...tilemat.ReduceOption) *tilemat.Matrix[int32], sign float64) {
			skipping := func(x []C) int {
				if rest := present(x); len(rest) > 0 {
					return slices.Index(x, rest[argBest(rest, sign)])
				}
				return 0
			}
			along(name, orderedTypes, value, func(x []C) C { return x[argBest(x, sign)] }, func(x []C) C { return x[skipping(x)] }, true)
			along("Arg"+name, orderedTypes, func(a *M, axis tilemat.Axis, opts ...tilemat.ReduceOption) *M {
				return recast[T](index(a, axis, opts...))
			},
				func(x []C) C { return complex(float64(argBest(x, sign)), 0) }, func(x []C) C { return complex(float64(skipping(x)), 0) }, true)
		}
		total("Sum", allTypes, (*M).Sum, sum)
		total("Mean", floatTypes, (*M).Mean, mean)
		total("LogSumExp", realTypes, (*M).LogSumExp, func(x []C) C {
			return complex(math.Log(real(sum(model{1, len(x), x}.each(cmplx.Exp).data))), 0)
		})
		extreme("Min", (*M).Min, (*M).ArgMin, -1)
		extreme("Max", (*M).Max, (*M).ArgMax, 1)
		total("Var", floatTypes, (*M).Var, func(x []C) C { return variance(x, 0) })
		total("Std", floatTypes, func(a *M, axis tilemat.Axis, opts ...tilemat.ReduceOption) *M {
			return a.Std(axis, append(opts, tilemat.DDOF(1))...)
		}, func(x []C) C { return cmplx.Sqrt(variance(x, 1)) })
		total("VectorNorm", floatTypes, (*M).VectorNorm, func(x []C) C { return complex(math.Sqrt(squares(x)), 0) })
		// mapped is total for other values than the samples, with the same holes.
		mapped := func(name string, run method, f func([]C) C, domain func(C) C) {
			total(name, allTypes, run, f)
			for k, v := range variants {
				table[len(table)-len(variants)+k].domain = func(x C) C {
					if v.domain != nil && cmplx.IsNaN(v.domain(x)) {
						return cNaN
					}
					return domain(x)
				}
			}
		}
		// Units, so that products of any length are exact.
		mapped("Prod", (*M).Prod, product, func(x C) C {
			if imag(x) > 0 {
				return complex(0, math.Copysign(1, real(x)))
			}
			return complex(math.Copysign(1, real(x)), 0)
		})
		mapped("Any", (*M).Any, func(x []C) C { return truth(slices.ContainsFunc(x, func(v C) bool { return v != 0 })) },
			func(x C) C { return x * truth(real(x) == 0.875 || real(x) == 4) })
		mapped("Every", (*M).Every, func(x []C) C { return truth(!slices.Contains(x, 0)) },
			func(x C) C { return x * truth(real(x) != 0.875) })
		whole("CountNonzero"+suffix, allTypes, func(a *M) *M { return recast[T](a.CountNonzero(axis)) }, func(a model) model {
			return a.each(func(x C) C { return truth(x != 0) }).reduce(axis, sum)
		}).domain = func(x C) C { return x * truth(real(x) > 0) }
		for _, v := range variants {
			kept := func(x []C) []C {
				if v.opts != nil {
					return present(x)
				}
				return x
			}
			whole("CumSum"+suffix+v.name, allTypes, func(a *M) *M { return a.CumSum(axis, v.opts...) }, func(a model) model {
				return tabulate(a.rows, a.cols, func(i, j int) C {
					line, k := a.line(axis, i, j)
					return sum(kept(line[:k+1]))
				})
			}).domain = v.domain
			whole("Center"+suffix+v.name, floatTypes, func(a *M) *M { return a.Center(axis, v.opts...) }, func(a model) model {
				means := a.reduce(axis, func(x []C) C { return mean(kept(x)) })
				return tabulate(a.rows, a.cols, func(i, j int) C { return a.at(i, j) - means.at(i, j) })
			}).domain = v.domain
		}
		table = append(table, operation[T]{name: "CountEqual" + suffix, types: allTypes,
			run: func(a, b, _ *M) *M { return recast[T](a.CountEqual(b, axis)) },
			want: func(a, b, _ model) model {
				return tabulate(a.rows, a.cols, func(i, j int) C { return truth(a.at(i, j) == b.at(i, j)) }).reduce(axis, sum)
			}})
	}

	whole("Trace", allTypes, func(a *M) *M { return a.Trace() }, func(a model) model {
		return tabulate(min(a.rows, a.cols), 1, func(i, _ int) C { return a.at(i, i) }).reduce(tilemat.All, sum)
	})
	whole("Norm/Frobenius", floatTypes, func(a *M) *M { return a.Norm(tilemat.Frobenius) }, func(a model) model {
		return model{1, 1, []C{complex(math.Sqrt(squares(a.data)), 0)}}
	})
	greatestSum := func(axis tilemat.Axis) func(model) model {
		return func(a model) model {
			sums := a.each(func(x C) C { return complex(cmplx.Abs(x), 0) }).reduce(axis, sum).data
			sums = append(sums, 0) // the norm of an empty matrix
			return model{1, 1, sums[argBest(sums, 1):][:1]}
		}
	}
	whole("Norm/One", allTypes, func(a *M) *M { return a.Norm(tilemat.OneNorm) }, greatestSum(tilemat.PerColumn))
	whole("Norm/Inf", allTypes, func(a *M) *M { return a.Norm(tilemat.InfNorm) }, greatestSum(tilemat.PerRow))
	softmax := func(a model) model {
		totals := a.each(cmplx.Exp).reduce(tilemat.PerRow, sum)
		return tabulate(a.rows, a.cols, func(i, j int) C { return cmplx.Exp(a.at(i, j)) / totals.at(i, 0) })
	}
	whole("Softmax", realTypes, (*M).Softmax, softmax)
	whole("LogSoftmax", realTypes, (*M).LogSoftmax, func(a model) model { return softmax(a).each(cmplx.Log) })
	return table
}

func TestMissingValues(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		const axis = tilemat.PerColumn
		m := tilemat.FromRows(dev, [][]float32{{-1, nan, nan}, {-2, 6, nan}, {-6, 2, nan}})
		skip := tilemat.SkipNaN()
		exactly(t, m.Sum(axis), -9, cNaN, cNaN)
		exactly(t, m.Max(axis), -1, cNaN, cNaN)
		exactly(t, m.Sum(axis, skip), -9, 8, 0)
		devicetest.Expect(t, m.Mean(axis, skip), 1e-6, -3, 4, cNaN)
		exactly(t, m.Max(axis, skip), -1, 6, cNaN)
		exactly(t, m.ArgMin(axis, skip), 2, 2, 0)
		devicetest.Expect(t, m.Var(axis, skip, tilemat.DDOF(1)), 1e-5, 7, 8, cNaN)
		devicetest.Expect(t, m.Center(axis, skip), 1e-6, 2, cNaN, cNaN, 1, 2, cNaN, -3, -2, cNaN)
		exactly(t, m.ArgMax(axis), 0, 0, 0)
		exactly(t, m.CumSum(axis, skip), -1, 0, 0, -3, 6, 0, -9, 8, 0)
		exactly(t, m.CountEqual(m, axis), 3, 2, 0)
		exactly(t, m.Trace(skip), 5)
		exactly(t, m.Norm(tilemat.OneNorm, skip), 9)
		exactly(t, m.Norm(tilemat.InfNorm), cNaN)
		exactly(t, row(dev, 1, inf).Var(tilemat.All, skip), cNaN)
	})
}

func TestReductionsKeepTheirAccuracy(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		exactly(t, row[float32](dev, 1).BroadcastTo(1<<12, 1<<13).Mean(tilemat.All), 1)
		offset := tilemat.Generate(dev, 3000, 1, func(i, _ int) float32 { return 1e6 + float32(i%3) })
		devicetest.Expect(t, offset.Var(tilemat.All), 1e-6, 2.0/3)
		devicetest.Expect(t, row[float32](dev, 3e30, 4e30).Norm(tilemat.Frobenius), 5e24, 5e30)
		devicetest.Expect(t, row[float32](dev, 3e-30, 4e-30).Norm(tilemat.Frobenius), 5e-36, 5e-30)
		devicetest.Expect(t, row(dev, 1000, 1000, -inf).Softmax(), 1e-7, 0.5, 0.5, 0)
		wide := row(dev, tilemat.NewFloat16(-60000), tilemat.NewFloat16(60000))
		exactly(t, wide.Std(tilemat.All), 60000)
		exactly(t, row[float32](dev, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1).Var(tilemat.All), 0)
	})
}

func TestLogSumExpKeepsItsRange(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		m := tilemat.FromRows(dev, [][]float32{{1000, 1000}, {-1000, -1000}, {3e38, -3e38}, {-inf, 2}, {-inf, -inf}, {inf, inf}, {inf, -inf}, {inf, nan}})
		cInf := complex(math.Inf(1), 0)
		devicetest.Expect(t, m.LogSumExp(tilemat.PerRow), 1000*0x1p-23,
			1000+math.Ln2, -1000+math.Ln2, complex(float64(float32(3e38)), 0), 2, -cInf, cInf, cInf, cNaN)
		exactly(t, row(dev, nan, nan).LogSumExp(tilemat.PerRow, tilemat.SkipNaN()), -cInf)
		tiny := math.Exp(-40)
		devicetest.Expect(t, row[float32](dev, 0, -40).LogSumExp(tilemat.PerRow), 16*0x1p-23*tiny, complex(tiny, 0))
	})
}
