package tilemat_test

import (
	"context"
	"math"
	"sync"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

func second[T any](_ T, err error) error { return err }

func TestBadArguments(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		m, tall, freed := counting(dev, 2, 3), counting(dev, 4, 2), counting(dev, 2, 3)
		freed.Free()
		elsewhere := counting(apart(cpu(t)), 2, 3)
		rowsPastLimit := int(min(dev.Info().MaxMatrixBytes/(16<<10)+1, math.MaxInt32))
		cancelled, cancel := context.WithCancel(ctx)
		cancel()
		for _, c := range []struct {
			err, cause error
			says       string
		}{
			{m.MatMul(m).Err(), tilemat.ErrShape, "MatMul: cannot multiply 2×3 by 2×3"},
			{m.Add(tall).Err(), tilemat.ErrShape, "Add: the shapes 2×3 and 4×2"},
			{m.Assign(tall), tilemat.ErrShape, "4×2 does not broadcast to 2×3"},
			{m.Row(0).Assign(m), tilemat.ErrShape, "2×3 does not broadcast to 1×3"},
			{m.Gemm(1, tall, m, 0), tilemat.ErrShape, "does not fit a 2×3 target"},
			{m.Axpby(1, m, 0, tall), tilemat.ErrShape, "4×2"},
			{m.SetData(make([]float32, 5)), tilemat.ErrShape, "the data has 5"},
			{m.ReadInto(ctx, make([]float32, 7)), tilemat.ErrShape, "the data has 7"},
			{m.SetRows([]int{0}, m), tilemat.ErrShape, "SetRows"},
			{m.Reshape(4, -1).Err(), tilemat.ErrShape, "Reshape"},
			{m.Reshape(3, 3).Err(), tilemat.ErrShape, "3×3"},
			{m.HStack(tall).Err(), tilemat.ErrShape, "HStack"},
			{m.VStack(tall).Err(), tilemat.ErrShape, "VStack"},
			{m.RearrangeFrames(2).Err(), tilemat.ErrShape, "does not divide"},
			{m.BroadcastTo(4, 3).Err(), tilemat.ErrShape, "4×3"},
			{m.ColRange(0, 0).Min(tilemat.PerRow).Err(), tilemat.ErrShape, "no elements"},
			{m.GatherRows(tilemat.Zeros[int32](dev, 2, 2)).Err(), tilemat.ErrShape, "a row or a column"},
			{second(m.Item(ctx)), tilemat.ErrShape, "not 1×1"},
			{tilemat.FromRows(dev, [][]float32{{1, 2}, {3}}).Err(), tilemat.ErrShape, "row 1 has 1"},
			{tilemat.FromSlice(dev, 2, 2, []float32{1}).Err(), tilemat.ErrShape, "the data has 1"},
			{tilemat.Zeros[float32](dev, -1, 2).Err(), tilemat.ErrShape, "negative"},
			{tilemat.RandomPermutation(dev, -1, 0).Err(), tilemat.ErrShape, "negative"},

			{m.Row(2).Err(), tilemat.ErrIndex, "Row: row 2 is out of range in a 2×3 matrix"},
			{m.Col(-1).Err(), tilemat.ErrIndex, "Col: column -1"},
			{m.RowRange(2, 1).Err(), tilemat.ErrIndex, "RowRange: the range [2, 1) ends before it starts"},
			{m.ColRange(1, 4).Err(), tilemat.ErrIndex, "ColRange: [1, 4) is out of range"},
			{m.Block(1, 1, math.MaxInt, 1).Err(), tilemat.ErrIndex, "2×3"},
			{m.AsStrided(1, 2, 3, 3, 1).Err(), tilemat.ErrIndex, "6 elements"},
			{m.AsStrided(0, 3, 1, math.MinInt, 1).Err(), tilemat.ErrIndex, "AsStrided"},
			{m.Set(0, 3, 1), tilemat.ErrIndex, "(0, 3)"},
			{second(m.At(ctx, 2, 0)), tilemat.ErrIndex, "(2, 0)"},
			{m.TakeRows([]int{0, 2}).Err(), tilemat.ErrIndex, "index 2"},
			{m.SetRows([]int{0, -1}, m), tilemat.ErrIndex, "index -1"},
			{m.RowRange(0, 0).GatherRows(row[int32](dev, 0)).Err(), tilemat.ErrIndex, "GatherRows"},

			{m.Add(elsewhere).Err(), tilemat.ErrDeviceMismatch, "To"},
			{m.Assign(elsewhere), tilemat.ErrDeviceMismatch, "Assign"},
			{m.Add(freed).Err(), tilemat.ErrFreed, "freed"},
			{freed.Err(), tilemat.ErrFreed, "2×3"},
			{freed.T().Err(), tilemat.ErrFreed, "T"},
			{second(freed.Data(ctx)), tilemat.ErrFreed, "Read"},
			{tilemat.Zeros[complex128](dev, rowsPastLimit, 1<<10).Err(), tilemat.ErrTooLarge, "too large"},
			{tilemat.Zeros[float32](dev, math.MaxInt, math.MaxInt).Err(), tilemat.ErrTooLarge, "too large"},
			{m.ExpandFrames(1 << 29).Err(), tilemat.ErrTooLarge, "ExpandFrames"},
			{m.Link().Clear(), tilemat.ErrReadOnly, "link"},
			{m.Constant(1).Clear(), tilemat.ErrReadOnly, "constant"},
			{m.Row(0).BroadcastTo(2, 3).Clear(), tilemat.ErrReadOnly, "several places"},
			{m.AsStrided(0, 2, 3, 2, 1).Clear(), tilemat.ErrReadOnly, "several places"},
			{second((*tilemat.Matrix[float64])(m).Data(ctx)), tilemat.ErrType, "float32"},

			{m.Step(0, 1).Err(), tilemat.ErrArgument, "step"},
			{m.T().AsStrided(0, 1, 1, 1, 1).Err(), tilemat.ErrArgument, "contiguous"},
			{m.Clip(2, 1).Err(), tilemat.ErrArgument, "bound"},
			{m.Sum(7).Err(), tilemat.ErrArgument, "axis"},
			{m.CumSum(7).Err(), tilemat.ErrArgument, "axis"},
			{m.Norm(7).Err(), tilemat.ErrArgument, "norm"},
			{m.Var(tilemat.All, tilemat.DDOF(-1)).Err(), tilemat.ErrArgument, "DDOF"},
			{m.ExpandFrames(-1).Err(), tilemat.ErrArgument, "context"},
			{second(m.AllClose(ctx, m, -1, 0)), tilemat.ErrArgument, "tolerance"},
			{m.Add(nil).Err(), tilemat.ErrArgument, "nil"},
			{tilemat.Generate[float32](dev, 1, 1, nil).Err(), tilemat.ErrArgument, "nil"},
			{tilemat.Zeros[float32](nil, 1, 1).Err(), tilemat.ErrArgument, "nil"},
			{second(m.Data(cancelled)), context.Canceled, "Read"},
			{dev.Wait(cancelled), context.Canceled, "Wait"},
		} {
			t.Run("", func(t *testing.T) { expectError(t, c.err, c.cause, c.says) })
		}
		exactly(t, m, 0, 1, 2, 3, 4, 5)
		exactly(t, m.Add(m), 0, 2, 4, 6, 8, 10)
	})
}

// TestErrorsAreCarried puts each kind of unusable matrix in each place of each operation.
func TestErrorsAreCarried(t *testing.T) {
	dev, monitor := monitored(t, cpu(t), driver.Limits{})
	good, freed := counting(dev, 2, 2), counting(dev, 2, 2)
	freed.Free()
	for _, c := range []struct {
		bad   *matrix32
		cause error
	}{{good.Row(9), tilemat.ErrIndex}, {freed, tilemat.ErrFreed}, {nil, tilemat.ErrArgument}, {new(matrix32), tilemat.ErrArgument}} {
		for _, op := range append(elementwise[float32](), reductions[float32]()...) {
			t.Run(op.name, func(t *testing.T) { expectError(t, second(op.run(c.bad, good, good).Data(ctx)), c.cause) })
		}
		for _, err := range []error{
			good.Add(c.bad).Err(), good.Select(good, c.bad).Err(), good.MatMul(c.bad).Err(), good.VStack(c.bad).Err(),
			good.Assign(c.bad), good.Gemm(1, good, c.bad, 0), good.Axpby(1, good, 0, c.bad), good.CopyFrom(ctx, c.bad),
			good.SetRows([]int{0, 1}, c.bad), second(good.ArrayEqual(ctx, c.bad)), second(good.MatMulOn(ctx, cpu(t), c.bad)),
			c.bad.Assign(good), c.bad.Set(0, 0, 1), c.bad.Clear(), c.bad.Wait(ctx), c.bad.To(cpu(t)).Err(), c.bad.To(dev).Err(),
			c.bad.Link().Err(), c.bad.In(dev.NewScope()).Err(), c.bad.Like(1, 1).Err(), c.bad.Row(0).Err(), c.bad.Step(1, 1).Err(),
			c.bad.Reshape(4, 1).Err(), c.bad.TakeRows([]int{0}).Err(), c.bad.AsStrided(0, 1, 1, 1, 1).Err(), c.bad.ExpandFrames(1).Err(),
			second(c.bad.Text(ctx)), second(c.bad.At(ctx, 0, 0)), second(c.bad.ToRows(ctx)), second(c.bad.Contains(ctx, 1)),
		} {
			t.Run("", func(t *testing.T) { expectError(t, err, c.cause) })
		}
		if c.bad.String() == "" {
			t.Error("an unusable matrix has no description")
		}
	}
	exactly(t, good, 0, 1, 2, 3)
	good.Free()
	if buffers, _ := monitor.Usage(); buffers != 0 {
		t.Errorf("%d buffers are left", buffers)
	}
}

func TestBadIndicesOnTheDevice(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		m := counting(dev, 3, 2)
		bad := m.GatherRows(row[int32](dev, 0, 3, 1))
		must(t, bad.Err())
		expectError(t, second(bad.Data(ctx)), tilemat.ErrIndex, "GatherRows: index 3 is out of range [0, 3)")
		expectError(t, bad.Link().Add(m).Sum(tilemat.All).Wait(ctx), tilemat.ErrIndex)
		expectError(t, bad.To(apart(cpu(t))).Err(), tilemat.ErrIndex)
		expectError(t, tilemat.OneHot[float32](row[int32](dev, 1, math.MinInt32), 4).Wait(ctx), tilemat.ErrIndex, "-2147483648")

		// The failed check survives being merged with many good ones, and writes to part of its matrix.
		total := m.Copy()
		must(t, total.Assign(bad))
		for range 40 {
			total = total.Add(m.GatherRows(row[int32](dev, 2, 1, 0)))
		}
		must(t, total.Row(0).Clear())
		expectError(t, total.Wait(ctx), tilemat.ErrIndex, "index 3")
		must(t, total.Assign(m))
		exactly(t, total, 0, 1, 2, 3, 4, 5)

		// Written to one row, it reaches the others.
		must(t, total.Row(0).Assign(bad.Row(1)))
		expectError(t, total.Row(2).Wait(ctx), tilemat.ErrIndex, "index 3")
	})
}

func TestConcurrentWritesKeepABadIndex(t *testing.T) {
	dev := cpu(t)
	m := counting(dev, 3, 2)
	bad, good := m.GatherRows(row[int32](dev, 3)), m.GatherRows(row[int32](dev, 0))
	for range 500 {
		target := m.Like(2, 2)
		var group sync.WaitGroup
		for i, src := range []*tilemat.Matrix[float32]{bad, good} {
			group.Go(func() {
				if err := target.Row(i).Assign(src); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		expectError(t, target.Wait(ctx), tilemat.ErrIndex)
	}
}

func TestErrorOfAClosedScopeNamesKeep(t *testing.T) {
	scope := cpu(t).NewScope()
	m := counting(scope, 2, 2)
	scope.Close()
	expectError(t, m.Neg().Err(), tilemat.ErrFreed, "Keep")
}
