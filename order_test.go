package tilemat_test

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

var axisNames = []string{tilemat.All: "/All", tilemat.PerRow: "/PerRow", tilemat.PerColumn: "/PerColumn"}

// withHoles is a domain in which some values are NaN.
func withHoles(x complex128) complex128 {
	if real(x) == -0.375 { // which no integer is
		return cNaN
	}
	return x
}

// ranking returns the indices that sort x by sign·x, with NaN last.
func ranking(x []complex128, sign float64) []int {
	order := make([]int, len(x))
	for k := range order {
		order[k] = k
	}
	// cmp.Compare puts NaN first, so this compares the negatives backwards.
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(-sign*real(x[b]), -sign*real(x[a])) })
	return order
}

// perLine returns so many results for each line along an axis.
func (m model) perLine(axis tilemat.Axis, count int, f func(line []complex128, k int) complex128) model {
	shape := map[tilemat.Axis][2]int{tilemat.All: {1, count}, tilemat.PerRow: {m.rows, count}, tilemat.PerColumn: {count, m.cols}}[axis]
	return tabulate(shape[0], shape[1], func(i, j int) complex128 {
		line, _ := m.line(axis, i, j)
		return f(line, map[bool]int{false: j, true: i}[axis == tilemat.PerColumn])
	})
}

func quantile(x []complex128, q float64) complex128 {
	if len(x) == 0 || slices.ContainsFunc(x, cmplx.IsNaN) {
		return cNaN
	}
	order := ranking(x, 1)
	whole, fraction := math.Modf(q * float64(len(x)-1))
	a, b := x[order[int(whole)]], x[order[min(int(whole)+1, len(x)-1)]]
	return a + (b-a)*complex(fraction, 0)
}

func orderings[T tilemat.Element]() []operation[T] {
	type M = tilemat.Matrix[T]
	type C = complex128
	var table []operation[T]
	add := func(name string, run func(a, b *M) *M, want func(a, b model) model) *operation[T] {
		table = append(table, operation[T]{name: name, types: orderedTypes, exact: true, domain: withHoles,
			run: func(a, b, _ *M) *M { return run(a, b) }, want: func(a, b, _ model) model { return want(a, b) }})
		return &table[len(table)-1]
	}
	for axis, suffix := range axisNames {
		axis := tilemat.Axis(axis)
		value := func(line []C, k int, sign float64) C { return line[ranking(line, sign)[k]] }
		index := func(line []C, k int, sign float64) C { return complex(float64(ranking(line, sign)[k]), 0) }
		inPlace := func(f func([]C, int, float64) C, sign float64) func(a, _ model) model {
			return func(a, _ model) model {
				return tabulate(a.rows, a.cols, func(i, j int) C {
					line, k := a.line(axis, i, j)
					return f(line, k, sign)
				})
			}
		}
		add("Sort"+suffix, func(a, _ *M) *M { return a.Sort(axis) }, inPlace(value, 1))
		add("ArgSort"+suffix, func(a, _ *M) *M { return recast[T](a.ArgSort(axis, tilemat.Descending())) }, inPlace(index, -1))

		kept := func(rows, cols int) int { return min([]int{rows * cols, cols, rows}[axis], 3) }
		first := func(f func([]C, int, float64) C, sign float64) func(a, _ model) model {
			return func(a, _ model) model {
				return a.perLine(axis, kept(a.rows, a.cols), func(line []C, k int) C { return f(line, k, sign) })
			}
		}
		add("TopK"+suffix, func(a, _ *M) *M {
			values, _ := a.TopK(kept(a.Shape()), axis)
			return values
		}, first(value, -1))
		add("TopK"+suffix+"/Smallest", func(a, _ *M) *M {
			_, indices := a.TopK(kept(a.Shape()), axis, tilemat.Smallest())
			return recast[T](indices)
		}, first(index, 1))

		interpolating := func(name string, run func(a *M) *M, keep func([]C) []C, qs ...float64) *operation[T] {
			op := add(name+suffix, func(a, _ *M) *M { return run(a) }, func(a, _ model) model {
				return a.perLine(axis, len(qs), func(line []C, k int) C { return quantile(keep(line), qs[k]) })
			})
			op.types, op.exact = realTypes, false
			return op
		}
		qs := []float64{1, 0.3, 0}
		interpolating("Median", func(a *M) *M { return a.Median(axis) }, slices.Clone, 0.5)
		interpolating("Quantile", func(a *M) *M { return a.Quantile(0.9, axis) }, slices.Clone, 0.9).domain = nil
		interpolating("Quantiles", func(a *M) *M { return a.Quantiles(qs, axis, tilemat.SkipNaN()) }, present, qs...)
	}

	add("SearchSorted", func(a, b *M) *M {
		return recast[T](b.Reshape(b.Rows()*b.Cols(), 1).Sort(tilemat.All).SearchSorted(a))
	}, func(a, b model) model {
		return a.each(func(x C) (count C) {
			for _, y := range b.data {
				count += truth(real(y) < real(x) || cmplx.IsNaN(x) && !cmplx.IsNaN(y))
			}
			return count
		})
	})
	add("Unique", func(a, _ *M) *M {
		distinct, _ := a.Unique(ctx)
		return distinct
	}, func(a, _ model) model {
		var distinct []C
		for _, k := range ranking(a.data, 1) {
			if x := a.data[k]; !slices.ContainsFunc(distinct, func(y C) bool { return devicetest.Near(x, y, 0) }) {
				distinct = append(distinct, x)
			}
		}
		return model{len(distinct), 1, distinct}
	})
	return table
}

func TestOrderOfSpecialValues(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		negativeNaN, negativeZero := math.Float32frombits(0xffc00000), math.Float32frombits(1<<31)
		m := row(dev, negativeNaN, nan, -inf, inf, -1, 1)
		exactly(t, m.ArgSort(tilemat.PerRow), 2, 4, 5, 3, 0, 1) // JAX sorted a negative NaN first.
		exactly(t, m.ArgSort(tilemat.PerRow, tilemat.Descending()), 3, 5, 4, 2, 0, 1)
		_, indices := m.TopK(5, tilemat.PerRow)
		exactly(t, indices, 3, 5, 4, 2, 0)

		zeros := row(dev, 0, 1, negativeZero, 0, -1, negativeZero)
		exactly(t, zeros.ArgSort(tilemat.All), 4, 0, 2, 3, 5, 1)
		exactly(t, zeros.Sort(tilemat.All, tilemat.Descending()).ScalarDiv(1).Sign(), 1, 1, -1, 1, -1, -1)
		distinct, err := zeros.HStack(m).Unique(ctx)
		must(t, err)
		exactly(t, distinct, complex(-float64(inf), 0), -1, 0, 1, complex(float64(inf), 0), cNaN)

		sorted := row(dev, -1, 0, 0, inf, nan)
		exactly(t, sorted.SearchSorted(row(dev, negativeZero, inf, negativeNaN, -inf)), 1, 3, 4, 0)
		exactly(t, sorted.T().SearchSorted(row(dev, negativeZero, inf, negativeNaN, -inf), tilemat.Right()), 3, 4, 5, 0)
	})
}

func TestQuantilesAtTheExtremes(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		const huge = math.MaxFloat32
		cInf := complex(float64(inf), 0)
		exactly(t, row(dev, inf, 5, 4).Quantile(0.5, tilemat.All), 5) // NumPy gave NaN.
		pairs := tilemat.FromRows(dev, [][]float32{{huge, huge}, {-huge, huge}, {4, inf}, {inf, inf}, {-inf, inf}, {1, nan}, {nan, nan}})
		exactly(t, pairs.Median(tilemat.PerRow), huge, 0, cInf, cInf, cNaN, cNaN, cNaN)
		exactly(t, pairs.Median(tilemat.PerRow, tilemat.SkipNaN()), huge, 0, cInf, cInf, cNaN, 1, cNaN)
		exactly(t, pairs.Quantile(0, tilemat.PerRow), huge, -huge, 4, cInf, complex(-float64(inf), 0), cNaN, cNaN)
		exactly(t, row(dev, -inf, 3).Quantile(1-1e-12, tilemat.All), complex(-float64(inf), 0))
		exactly(t, row(dev, 1, inf).Quantile(1e-60, tilemat.All), cInf)
		exactly(t, row(dev, -math.MaxFloat64, math.MaxFloat64).Quantiles([]float64{0, 0.5, 1}, tilemat.All), -math.MaxFloat64, 0, math.MaxFloat64)

		// 0.07·100 and 0.29·100 miss their whole numbers, on either side.
		steps := tilemat.Generate(dev, 101, 1, func(i, _ int) float64 { return math.Exp2(float64(10 * i)) })
		both := steps.Quantiles([]float64{0.07, 0.29}, tilemat.All)
		if exactly(t, both, 0x1p70, 0x1p290); both.Cols() != 1 {
			t.Errorf("the quantiles of a column are a %v", both)
		}
	})
}

func TestOrderRefusesBadArguments(t *testing.T) {
	m := counting(cpu(t), 2, 3)
	for _, k := range []int{-1, 4} {
		values, indices := m.TopK(k, tilemat.PerRow)
		expectError(t, values.Err(), tilemat.ErrArgument, "TopK", "0 to 3")
		expectError(t, indices.Err(), tilemat.ErrArgument, "TopK")
	}
	for _, q := range []float64{-0.1, 50, math.NaN()} {
		expectError(t, m.Quantile(q, tilemat.All).Err(), tilemat.ErrArgument, "0 to 1")
	}
	expectError(t, m.Sort(7).Err(), tilemat.ErrArgument, "axis")
	expectError(t, m.SearchSorted(m).Err(), tilemat.ErrShape, "a row or a column")
	_, err := m.Batched(2).Unique(ctx)
	expectError(t, err, tilemat.ErrShape, "Unique", "batch", "Stacked")
}
