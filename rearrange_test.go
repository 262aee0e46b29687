package tilemat_test

import (
	"math/cmplx"
	"slices"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

func (m model) transposed() model {
	return tabulate(m.cols, m.rows, func(i, j int) complex128 { return m.at(j, i) })
}

func (m model) times(b model) model {
	return tabulate(m.rows, b.cols, func(i, j int) (total complex128) {
		for k := range m.cols {
			total += m.at(i, k) * b.at(k, j)
		}
		return total
	})
}

// backwards returns the rows of a matrix from last to first, and then the last again.
func backwards(rows int) []int {
	var list []int
	for k := range rows + min(rows, 1) {
		list = append(list, rows-1-k%rows)
	}
	return list
}

// writable returns m, or a copy if it is a link.
func writable[T tilemat.Element](m *tilemat.Matrix[T]) *tilemat.Matrix[T] {
	if m.IsLinked() {
		return m.Copy()
	}
	return m
}

// rearrangements lists the views, products, operations in place and all others that move elements.
func rearrangements[T tilemat.Element]() []operation[T] {
	type M = tilemat.Matrix[T]
	type C = complex128
	number := devicetest.Narrow[T]
	var table []operation[T]
	add := func(name string, run func(a, b *M) *M, want func(a, b model) model) *operation[T] {
		table = append(table, operation[T]{name: name, types: allTypes, exact: true,
			run: func(a, b, _ *M) *M { return run(a, b) }, want: func(a, b, _ model) model { return want(a, b) }})
		return &table[len(table)-1]
	}
	inPlace := func(name string, write func(a, b *M) error, f func(a, b model, i, j int) C) {
		add(name, func(a, b *M) *M {
			if a = writable(a); write(a, b) != nil {
				return nil
			}
			return a
		}, func(a, b model) model { return tabulate(a.rows, a.cols, func(i, j int) C { return f(a, b, i, j) }) })
	}

	add("T", func(a, _ *M) *M { return a.T() }, func(a, _ model) model { return a.transposed() })
	add("H", func(a, _ *M) *M { return a.H() }, func(a, _ model) model { return a.transposed().each(cmplx.Conj) })
	add("Diagonal", func(a, _ *M) *M { return a.Diagonal() }, func(a, _ model) model {
		return tabulate(min(a.rows, a.cols), 1, func(i, _ int) C { return a.at(i, i) })
	})
	// block takes the rows and columns, counted from the first, that a view of a should show.
	block := func(name string, view func(a *M, i, j, rows, cols int) *M, bounds func(m, n int) (i, j, rows, cols int)) *operation[T] {
		return add(name, func(a, _ *M) *M {
			i, j, rows, cols := bounds(a.Shape())
			return view(a, i, j, rows, cols)
		}, func(a, _ model) model {
			top, left, rows, cols := bounds(a.rows, a.cols)
			return tabulate(rows, cols, func(i, j int) C { return a.at(top+i, left+j) })
		})
	}
	block("Block", (*M).Block, func(m, n int) (int, int, int, int) { return m / 2, n / 3, m - m/2, n / 2 })
	block("RowRange", func(a *M, i, _, rows, _ int) *M { return a.RowRange(i, i+rows) },
		func(m, n int) (int, int, int, int) { return m / 2, 0, m - m/2, n })
	block("ColRange", func(a *M, _, j, _, cols int) *M { return a.ColRange(j, j+cols) },
		func(m, n int) (int, int, int, int) { return 0, n / 3, m, n / 2 })
	block("Row", func(a *M, i, _, rows, _ int) *M {
		if rows == 0 {
			return a
		}
		return a.Row(i)
	}, func(m, n int) (int, int, int, int) { return m / 2, 0, min(m, 1), n })
	block("Col", func(a *M, _, j, _, cols int) *M {
		if cols == 0 {
			return a
		}
		return a.Col(j)
	}, func(m, n int) (int, int, int, int) { return 0, n / 2, m, min(n, 1) })
	add("BroadcastTo", func(a, _ *M) *M { return a.RowRange(0, min(a.Rows(), 1)).BroadcastTo(2*a.Rows(), a.Cols()) },
		func(a, _ model) model { return tabulate(2*a.rows, a.cols, func(_, j int) C { return a.at(0, j) }) })
	add("AsStrided", func(a, _ *M) *M { // of the first row, which is a vector in any view
		first := writable(a).RowRange(0, min(a.Rows(), 1))
		return first.AsStrided(first.Rows()*max(a.Cols()-1, 0), 2*first.Rows(), a.Cols()/2, -1, -2)
	}, func(a, _ model) model {
		return tabulate(2*min(a.rows, 1), a.cols/2, func(i, j int) C { return a.at(0, a.cols-1-i-2*j) })
	})
	add("Step", func(a, _ *M) *M { return a.Step(2, -3) }, func(a, _ model) model {
		return tabulate((a.rows+1)/2, (a.cols+2)/3, func(i, j int) C { return a.at(2*i, a.cols-1-3*j) })
	})
	add("Reshape", func(a, _ *M) *M { return a.Reshape(-1, 2) }, func(a, _ model) model { return model{len(a.data) / 2, 2, a.data} })
	add("VStack", func(a, b *M) *M { return a.VStack(b, a) }, func(a, b model) model {
		return model{3 * a.rows, a.cols, slices.Concat(a.data, b.data, a.data)}
	})
	add("HStack", func(a, b *M) *M { return a.HStack(b) }, func(a, b model) model {
		return model{2 * a.cols, a.rows, slices.Concat(a.transposed().data, b.transposed().data)}.transposed()
	})
	gathered := func(a, _ model) model {
		rows := backwards(a.rows)
		return tabulate(len(rows), a.cols, func(i, j int) C { return a.at(rows[i], j) })
	}
	add("TakeRows", func(a, _ *M) *M { return a.TakeRows(backwards(a.Rows())) }, gathered)
	add("GatherRows", func(a, _ *M) *M {
		rows := backwards(a.Rows())
		return a.GatherRows(tilemat.Generate(a.Device(), 1, len(rows), func(_, k int) int32 { return int32(rows[k]) }))
	}, gathered)
	add("OneHot", func(a, _ *M) *M {
		return tilemat.OneHot[T](tilemat.Generate(a.Device(), a.Rows(), 1, func(i, _ int) int32 { return int32(2 * i % 3) }), 3)
	}, func(a, _ model) model { return tabulate(a.rows, 3, func(i, j int) C { return truth(j == 2*i%3) }) })
	add("Identity", func(a, _ *M) *M { return tilemat.Identity[T](a.Device(), a.Rows()) }, func(a, _ model) model {
		return tabulate(a.rows, a.rows, func(i, j int) C { return truth(i == j) })
	})
	add("ExpandFrames", func(a, _ *M) *M { return a.ExpandFrames(2) }, func(a, _ model) model {
		return tabulate(a.rows, 5*a.cols, func(i, j int) C { return a.at(min(max(i+j/a.cols-2, 0), a.rows-1), j%a.cols) })
	})
	add("RearrangeFrames", func(a, _ *M) *M { return a.RearrangeFrames(2) }, func(a, _ model) model {
		return tabulate(a.rows, a.cols, func(i, j int) C { return a.at(i, j/2+j%2*(a.cols/2)) })
	})
	add("MatMul", func(a, b *M) *M { return a.MatMul(b.T()) }, func(a, b model) model { return a.times(b.transposed()) }).exact = false

	inPlace("Assign", (*M).Assign, func(_, b model, i, j int) C { return b.at(i, j) })
	inPlace("Fill", func(a, _ *M) error { return a.Fill(number(7)) }, func(_, _ model, _, _ int) C { return 7 })
	inPlace("Set", func(a, _ *M) error {
		if a.Rows()*a.Cols() == 0 {
			return nil
		}
		return a.Set(a.Rows()-1, 1, number(7))
	}, func(a, _ model, i, j int) C {
		if i == a.rows-1 && j == 1 {
			return 7
		}
		return a.at(i, j)
	})
	inPlace("Clear", func(a, _ *M) error { return a.Clear() }, func(_, _ model, _, _ int) C { return 0 })
	inPlace("SetData", func(a, b *M) error {
		data, _ := b.Data(ctx)
		return a.SetData(data)
	}, func(_, b model, i, j int) C { return b.at(i, j) })
	inPlace("Axpby", func(a, b *M) error { return a.Axpby(number(2), b, number(-3), a) },
		func(a, b model, i, j int) C { return 2*b.at(i, j) - 3*a.at(i, j) })
	inPlace("SetRows", func(a, b *M) error { return a.SetRows(backwards(a.Rows())[:a.Rows()], b) },
		func(_, b model, i, j int) C { return b.at(b.rows-1-i, j) })
	inPlace("Gemm", func(a, b *M) error { // with the target as a factor
		return a.Gemm(number(2), a, tilemat.Identity[T](b.Device(), a.Cols()).Step(-1, 1), number(-1))
	}, func(a, _ model, i, j int) C { return 2*a.at(i, a.cols-1-j) - a.at(i, j) })
	return table
}

func TestViewsShareStorage(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		m := counting(dev, 3, 4)
		must(t, m.Row(0).Fill(-1))
		must(t, m.Col(3).SetData([]float32{20, 21, 22}))
		must(t, m.Block(1, 0, 2, 2).Diagonal().Clear())
		must(t, m.T().Set(2, 1, 9))
		exactly(t, m, -1, -1, -1, 20, 0, 5, 9, 21, 8, 0, 10, 22)
		if down, across := m.Step(-1, 2).T().Strides(); down != 2 || across != -4 {
			t.Errorf("the strides are %d and %d", down, across)
		}
		v := counting(dev, 1, 12)
		exactly(t, v.AsStrided(7, 2, 3, 1, -3), 7, 4, 1, 8, 5, 2)
		exactly(t, v.Step(1, -2).AsStrided(1, 2, 2, 2, 1), 9, 7, 5, 3)
		exactly(t, v.ColRange(1, 3).BroadcastTo(2, 2), 1, 2, 1, 2)
		must(t, m.SetRows([]int{1, 1}, counting(dev, 2, 4)))
		exactly(t, m.Row(1), 4, 5, 6, 7)
	})
}

func TestZeroScalarsHideNaN(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		a, c := counting(dev, 2, 2), tilemat.Full(dev, 2, 2, nan)
		must(t, c.Gemm(2, a, a, 0))
		exactly(t, c, 4, 6, 12, 22)
		must(t, c.Fill(nan))
		must(t, c.Axpby(2, a, 0, c))
		exactly(t, c, 0, 2, 4, 6)
	})
}

func TestMovingBetweenDevices(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		other, _ := monitored(t, cpu(t), driver.Limits{})
		for _, host := range []*tilemat.Device{apart(cpu(t)), other} {
			m := counting(host, 3, 2)
			moved := m.T().To(dev)
			if moved.Device() != dev {
				t.Fatalf("got a %v", moved)
			}
			exactly(t, moved.To(host), 0, 2, 4, 1, 3, 5)
			must(t, moved.ColRange(0, 2).CopyFrom(ctx, m.TakeRows([]int{2, 0})))
			exactly(t, moved, 4, 5, 4, 0, 1, 5)
			must(t, m.RowRange(1, 3).CopyFrom(ctx, moved.ColRange(1, 3)))
			exactly(t, m, 0, 1, 5, 4, 1, 5)
			expectError(t, m.CopyFrom(ctx, moved), tilemat.ErrShape, "3×2", "2×3")
			halves := row(host, narrowed[tilemat.Float16]([]complex128{1, 2, 3, 4})...)
			exactly(t, halves.ColRange(1, 4).To(dev), 2, 3, 4)
		}
	})
}
