package tilemat_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

// padded returns the index that a position outside [0, n) shows, by walking there step by step.
func padded(mode string, at, n int) int {
	for at < 0 || at >= n {
		before := map[string]int{"edge": 0, "reflect": -at, "symmetric": -1 - at, "wrap": at + n}
		after := map[string]int{"edge": n - 1, "reflect": 2*n - 2 - at, "symmetric": 2*n - 1 - at, "wrap": at - n}
		switch {
		case n == 1:
			at = 0
		case at < 0:
			at = before[mode]
		default:
			at = after[mode]
		}
	}
	return at
}

func indexings[T tilemat.Element]() []operation[T] {
	type M = tilemat.Matrix[T]
	type C = complex128
	var table []operation[T]
	add := func(name string, run func(a, b *M) *M, want func(a, b model) model) *operation[T] {
		table = append(table, operation[T]{name: name, types: allTypes, exact: true,
			run: func(a, b, _ *M) *M { return run(a, b) }, want: func(a, b, _ model) model { return want(a, b) }})
		return &table[len(table)-1]
	}
	// pick gives indices below n that repeat, and leave some out.
	pick := func(i, j, n int) int { return (i*i + 3*j + 1) % n }
	picks := func(a *M, rows, cols, n int) *tilemat.Matrix[int32] {
		return tilemat.Generate(a.Device(), rows, cols, func(i, j int) int32 { return int32(pick(i, j, n)) })
	}

	add("GatherCols", func(a, _ *M) *M { return a.GatherCols(picks(a, 2*a.Cols(), 1, a.Cols())) }, func(a, _ model) model {
		return tabulate(a.rows, 2*a.cols, func(i, j int) C { return a.at(i, pick(j, 0, a.cols)) })
	})
	for axis, suffix := range axisNames {
		axis := tilemat.Axis(axis)
		length := func(rows, cols int) int { return []int{rows * cols, cols, rows}[axis] }
		inPlace := func(from func(i, j, k, n int) int) func(a, _ model) model {
			return func(a, _ model) model {
				return tabulate(a.rows, a.cols, func(i, j int) C {
					line, k := a.line(axis, i, j)
					return line[from(i, j, k, len(line))]
				})
			}
		}
		add("TakeAlong"+suffix, func(a, _ *M) *M { return a.TakeAlong(picks(a, a.Rows(), a.Cols(), length(a.Shape())), axis) },
			inPlace(func(i, j, _, n int) int { return pick(i, j, n) }))
		add("Roll"+suffix, func(a, _ *M) *M { return a.Roll(-7, axis) }, inPlace(func(_, _, k, n int) int { return (k + 7) % n }))
	}

	scattering := func(combine func(old, v C) C) func(a, b model) model {
		return func(a, b model) model {
			result := model{a.rows, a.cols, slices.Clone(a.data)}
			for k, v := range b.data {
				at := pick(k/a.cols, 0, a.rows)*a.cols + k%a.cols
				result.data[at] = combine(result.data[at], v)
			}
			return result
		}
	}
	add("ScatterRows", func(a, b *M) *M { return a.ScatterRows(picks(a, a.Rows(), 1, a.Rows()), b) }, scattering(func(_, v C) C { return v }))
	add("ScatterAddRows", func(a, b *M) *M { return a.ScatterAddRows(picks(a, a.Rows(), 1, a.Rows()).T(), b) },
		scattering(func(old, v C) C { return old + v }))

	histogram := add("Histogram", func(a, _ *M) *M { return recast[T](a.Histogram(4, -0.625, 0.375)) }, func(a, _ model) model {
		return tabulate(4, 1, func(bin, _ int) C {
			low := -0.625 + 0.25*float64(bin)
			return sum(a.each(func(x C) C { return truth(real(x) >= low && real(x) < low+0.25 || bin == 3 && x == 0.375) }).data)
		})
	})
	histogram.types, histogram.domain = orderedTypes, withHoles

	positive := func(x C) C { return x * truth(real(x) > 0) }
	add("Nonzero", func(a, _ *M) *M {
		positions, _ := a.Nonzero(ctx)
		return recast[T](positions)
	}, func(a, _ model) model {
		var positions []C
		for k, x := range a.data {
			if x != 0 {
				positions = append(positions, complex(float64(k), 0))
			}
		}
		return model{len(positions), 1, positions}
	}).domain = positive
	add("FilterRows", func(a, _ *M) *M {
		rows, _ := a.FilterRows(ctx, tilemat.Generate(a.Device(), 1, a.Rows(), func(_, i int) float32 { return float32(-i % 3) }))
		return rows
	}, func(a, _ model) model {
		return tabulate(a.rows-(a.rows+2)/3, a.cols, func(i, j int) C { return a.at(i+i/2+1, j) })
	})

	add("Tile", func(a, _ *M) *M { return a.Tile(2, 3) }, func(a, _ model) model { return tabulate(2*a.rows, 3*a.cols, a.at) })
	add("Pad", func(a, _ *M) *M { return a.Pad(1, 0, 2, 3, tilemat.PadValue(7)) }, func(a, _ model) model {
		return tabulate(a.rows+1, a.cols+5, func(i, j int) C {
			if i < 1 || j < 2 || j >= a.cols+2 {
				return 7
			}
			return a.at(i-1, j-2)
		})
	})
	for k, option := range []tilemat.PadOption{tilemat.PadEdge(), tilemat.PadReflect(), tilemat.PadSymmetric(), tilemat.PadWrap()} {
		mode := []string{"edge", "reflect", "symmetric", "wrap"}[k]
		add("Pad/"+mode, func(a, _ *M) *M { return a.Pad(11, 2, 1, 13, option) }, func(a, _ model) model {
			return tabulate(a.rows+13, a.cols+14, func(i, j int) C { return a.at(padded(mode, i-11, a.rows), padded(mode, j-1, a.cols)) })
		}).filled = true
	}
	return table
}

func TestBincount(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		labels := tilemat.FromRows(dev, [][]int32{{3, 0, 3}, {1, 3, 0}})
		exactly(t, labels.Bincount(5), 2, 1, 0, 3, 0)
		exactly(t, labels.T().RowRange(1, 3).Bincount(4), 2, 0, 0, 2)
		exactly(t, labels.Link().Sign().Batched(2).Bincount(2), 1, 2, 1, 2)
		exactly(t, labels.RowRange(0, 0).Bincount(2), 0, 0)
		exactly(t, labels.Batched(2).Members(0, 0).Bincount(4))
	})
}

func TestHistogramEdges(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		// Each tenth, as float32 rounds it, starts its bin.
		tenths := tilemat.Generate(dev, 1, 11, func(_, j int) float32 { return float32(j) / 10 })
		exactly(t, tenths.Histogram(10, 0, 1), 1, 1, 1, 1, 1, 1, 1, 1, 1, 2)
		exactly(t, row(dev, -inf, inf, nan, 1.0000001, -1e-30, math.Float32frombits(1<<31)).Histogram(2, 0, 1), 1, 0)
		exactly(t, row(dev, -math.MaxFloat64, -1, 0, math.MaxFloat64, math.Inf(1)).Histogram(2, -math.MaxFloat64, math.MaxFloat64), 2, 2)
		exactly(t, row[int32](dev, math.MaxInt32, math.MaxInt32-1, math.MaxInt32-3).Histogram(2, math.MaxInt32-2, math.MaxInt32), 0, 2)
	})
}

func TestIndicesBroadcast(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		m, indices := counting(dev, 2, 3), tilemat.FromRows(dev, [][]int32{{2, 0}, {1, 1}})
		exactly(t, m.TakeAlong(indices.Row(0), tilemat.PerRow), 2, 0, 5, 3)
		exactly(t, m.Row(1).TakeAlong(indices, tilemat.PerRow), 5, 3, 4, 4)
		exactly(t, m.Row(1).T().TakeAlong(indices, tilemat.PerColumn), 5, 3, 4, 4)
		exactly(t, m.Row(1).TakeAlong(indices.Batched(2), tilemat.All), 5, 3, 4, 4)
		exactly(t, m.TakeAlong(m.ArgMax(tilemat.PerRow), tilemat.PerRow), 2, 5)
		exactly(t, m.T().ScatterAddRows(indices.Batched(2), m.Constant(10)), 10, 13, 1, 4, 12, 15, 0, 3, 21, 24, 2, 5)
		exactly(t, m, 0, 1, 2, 3, 4, 5)
	})
}

func TestBadIndicesSpoilOnlyTheResult(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		m := counting(dev, 2, 3)
		for _, bad := range []int32{-1, 6} {
			indices := row(dev, 0, bad)
			for name, result := range map[string]interface{ Wait(context.Context) error }{
				"GatherCols": m.GatherCols(indices), "TakeAlong": m.TakeAlong(indices, tilemat.All), "Bincount": indices.Bincount(6),
				"ScatterRows": m.ScatterRows(indices, m), "ScatterAddRows": m.ScatterAddRows(indices, m),
			} {
				expectError(t, result.Wait(ctx), tilemat.ErrIndex, name, "out of range")
			}
			_, err := m.GatherCols(indices).Nonzero(ctx)
			expectError(t, err, tilemat.ErrIndex, "GatherCols")
		}
		exactly(t, m, 0, 1, 2, 3, 4, 5)
	})
}

func TestIndexingRefusesBadArguments(t *testing.T) {
	dev := cpu(t)
	m, indices := counting(dev, 2, 3), row[int32](dev, 0, 1, 0)
	filtered := func(ctx context.Context, mask tilemat.AnyMatrix) error {
		_, err := m.FilterRows(ctx, mask)
		return err
	}
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	expectError(t, filtered(ctx, indices), tilemat.ErrShape, "2 elements", "1×3")
	expectError(t, filtered(ctx, m.Col(0).Batched(2)), tilemat.ErrShape, "batch")
	expectError(t, filtered(ctx, nil), tilemat.ErrArgument, "FilterRows")
	expectError(t, filtered(cancelled, m.Col(0)), context.Canceled)
	expectError(t, m.TakeAlong(indices.T(), tilemat.PerRow).Err(), tilemat.ErrShape, "3×1", "2×3")
	expectError(t, m.RowRange(0, 0).TakeAlong(indices, tilemat.PerColumn).Err(), tilemat.ErrIndex, "nothing to choose")
	expectError(t, m.ScatterRows(indices, m).Err(), tilemat.ErrShape, "2×3", "3×3")
	expectError(t, m.Bincount(9).Err(), tilemat.ErrType, "int32")
	expectError(t, indices.Bincount(-1).Err(), tilemat.ErrShape, "negative")
	expectError(t, m.Histogram(0, 0, 1).Err(), tilemat.ErrArgument, "bins")
	expectError(t, m.Histogram(math.MaxInt, 0, 1).Err(), tilemat.ErrArgument, "bins")
	for _, high := range []float64{0, math.NaN(), 1e39} {
		expectError(t, m.Histogram(3, 0, high).Err(), tilemat.ErrArgument, "range")
	}
	expectError(t, m.Pad(0, -1, 0, 0).Err(), tilemat.ErrArgument, "negative")
	expectError(t, m.Pad(math.MaxInt, math.MaxInt, 0, 0).Err(), tilemat.ErrTooLarge)
	expectError(t, indices.Pad(1, 1, 1, 1, tilemat.PadValue(0.5)).Err(), tilemat.ErrType, "0.5")
	expectError(t, m.Tile(1, math.MaxInt).Err(), tilemat.ErrTooLarge)
	expectError(t, m.Tile(-1, 1).Err(), tilemat.ErrArgument, "negative")
	exactly(t, m.Roll(math.MinInt, tilemat.PerColumn), 0, 1, 2, 3, 4, 5)
}
