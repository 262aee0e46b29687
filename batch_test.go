package tilemat_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

// plain stands for the count of a matrix that is not a batch.
const plain = -1

// expectBatch fails the test unless m has the count, the shape and the elements.
func expectBatch(t *testing.T, m *matrix32, count, rows, cols int, want ...complex128) {
	t.Helper()
	must(t, m.Err())
	if m.IsBatch() != (count != plain) || m.Count() != max(count, -count) || m.Rows() != rows || m.Cols() != cols {
		t.Fatalf("got a %v, want %d of %d×%d", m, count, rows, cols)
	}
	exactly(t, m, want...)
}

func TestRegrouping(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		all := tabulate(12, 2, func(i, j int) complex128 { return complex(float64(2*i+j), 0) }).data
		sources := []*matrix32{counting(dev, 12, 2).Link().Neg().Neg()}
		long := counting(dev, 12, 2).Link()
		for range 70 { // a window does not move down into so long a link
			long = long.Neg()
		}
		for _, view := range devicetest.Views {
			sources = append(sources, devicetest.Lay(dev, view, 12, 2, narrowed[float32](all)))
		}
		for _, m := range append(sources, long) {
			b := m.Batched(4)
			expectBatch(t, b, 4, 3, 2, all...)
			expectBatch(t, b.Member(2), plain, 3, 2, all[12:18]...)
			expectBatch(t, b.Members(1, 3), 2, 3, 2, all[6:18]...)
			expectBatch(t, b.Members(1, 3).Members(1, 2), 1, 3, 2, all[12:18]...)
			expectBatch(t, b.Stacked(), plain, 12, 2, all...)
			expectBatch(t, b.AsRows(), plain, 4, 6, all...)
			expectBatch(t, b.AsRows().RowsAsMembers(2, 3), 4, 2, 3, all...)
			expectBatch(t, b.AsRows().Sum(tilemat.PerColumn), plain, 1, 6, 36, 40, 44, 48, 52, 56)
			expectBatch(t, b.Row(1).Stacked(), plain, 4, 2, 2, 3, 8, 9, 14, 15, 20, 21)
			expectBatch(t, b.Col(1).AsRows().Row(3), plain, 1, 3, 19, 21, 23)
			expectBatch(t, b.T().Stacked().RowRange(1, 3).AddScalar(1), plain, 2, 3, 2, 4, 6, 7, 9, 11)
			expectBatch(t, b.T().AsRows().Col(1).Batched(2), 2, 2, 1, 2, 8, 14, 20)

			none := b.Members(4, 4)
			expectBatch(t, none, 0, 3, 2)
			expectBatch(t, none.T().Stacked(), plain, 0, 3)
			expectBatch(t, none.AsRows().RowsAsMembers(1, 6), 0, 1, 6)
			must(t, none.Wait(ctx))

			expectBatch(t, m.Batched(1), 1, 12, 2, all...)
			expectBatch(t, m.Member(0), plain, 12, 2, all...)
			expectBatch(t, m.Stacked(), plain, 12, 2, all...)
			expectBatch(t, m.AsRows(), plain, 1, 24, all...)
			expectBatch(t, tilemat.Stack(m), 1, 12, 2, all...)
			expectBatch(t, tilemat.Stack(b.Member(0), none, b.Members(1, 4)), 4, 3, 2, all...)
		}
		expectBatch(t, counting(dev, 0, 2).Batched(0), 0, 0, 2)
		expectBatch(t, counting(dev, 0, 2).Batched(3).Sum(tilemat.All), 3, 1, 1, 0, 0, 0)
		expectBatch(t, long.Constant(5).BroadcastTo(2, 1).Batched(2).Sum(tilemat.All), 2, 1, 1, 5, 5)
	})
}

func TestWritesThroughRegroupedViews(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		m := counting(dev, 4, 2)
		b := m.Batched(2)
		copied := []*matrix32{b.T().Stacked(), b.T().AsRows()}
		must(t, b.Member(1).Set(0, 0, 40))
		must(t, b.Stacked().Set(3, 1, 70))
		must(t, b.AsRows().Col(1).Fill(-1))
		must(t, b.Members(0, 0).Fill(99))
		exactly(t, m, 0, -1, 2, 3, 40, -1, 6, 70)
		for _, c := range copied {
			exactly(t, c, 0, 2, -1, 3, 40, 6, -1, 70)
			expectError(t, c.Fill(1), tilemat.ErrReadOnly, "write to the batch")
			expectError(t, c.Row(0).Fill(1), tilemat.ErrReadOnly, "write to the batch")
		}

		// Sources that overlap other members of the target are read first.
		must(t, b.Axpby(1, b, -1, b.Member(0)))
		exactly(t, m, 0, 0, 0, 0, 40, 0, 4, 67)
		v := counting(dev, 4, 1).Batched(4)
		must(t, v.Members(1, 4).Assign(v.Members(0, 3)))
		exactly(t, v, 0, 0, 1, 2)
		must(t, v.Gemm(1, v, v.Member(3), 1))
		exactly(t, v, 0, 0, 3, 6)
	})
}

func TestMembersThatShareElementsAreReadOnly(t *testing.T) {
	random, data := rand.New(rand.NewPCG(1, 2)), counting(cpu(t), 1, 400)
	for range 2000 {
		count, rows, cols := 2+random.IntN(3), 1+random.IntN(3), 1+random.IntN(3)
		b := data.AsStrided(200, count*(rows+1), cols, random.IntN(15)-7, random.IntN(15)-7).Batched(count).RowRange(0, rows)
		places, err := b.Data(ctx)
		must(t, err)
		slices.Sort(places)
		repeats := len(slices.Compact(places)) < count*rows*cols
		if err := b.Assign(b); errors.Is(err, tilemat.ErrReadOnly) != repeats {
			t.Fatalf("a %v of the elements %v: got %v", b, places, err)
		}
	}
}

func TestPlainMatricesMeetBatches(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		m, b := counting(dev, 2, 2), counting(dev, 6, 1).Batched(3)
		expectBatch(t, m.Add(b), 3, 2, 2, 0, 1, 3, 4, 2, 3, 5, 6, 4, 5, 7, 8)
		expectBatch(t, m.MatMul(b), 3, 2, 1, 1, 3, 3, 13, 5, 23)
		expectBatch(t, m.Link().Neg().MatMul(b.Members(0, 0)), 0, 2, 1)
		expectBatch(t, m.HStack(b.Members(1, 3)), 2, 2, 3, 0, 1, 2, 2, 3, 3, 0, 1, 4, 2, 3, 5)
		expectBatch(t, b.Constant(2), plain, 1, 1, 2)
		must(t, b.Gemm(1, m, m.Col(1), 0))
		exactly(t, b, 3, 11, 3, 11, 3, 11)
		must(t, b.CopyFrom(ctx, counting(apart(cpu(t)), 2, 1)))
		exactly(t, b, 0, 1, 0, 1, 0, 1)

		indices := row[int32](dev, 1, 0, 1).T().Batched(3)
		expectBatch(t, m.GatherRows(indices), 3, 1, 2, 2, 3, 0, 1, 2, 3)
		expectBatch(t, tilemat.OneHot[float32](indices, 2), 3, 1, 2, 0, 1, 1, 0, 0, 1)
		must(t, indices.Member(2).Fill(5))
		expectError(t, m.GatherRows(indices).Wait(ctx), tilemat.ErrIndex, "index 5")
		expectBatch(t, m.GatherRows(indices.Members(2, 2)), 0, 1, 2)
	})
}

func TestComparisonsCoverAllMembers(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		zeros := tilemat.Zeros[float32](dev, 6, 2).Batched(3)
		last, none := zeros.Copy(), zeros.Members(0, 0)
		must(t, last.Member(2).Set(1, 1, 7))
		is := func(want bool) func(bool, error) {
			return func(got bool, err error) {
				t.Helper()
				if got != want || err != nil {
					t.Errorf("got %v, %v, want %v", got, err, want)
				}
			}
		}
		is(true)(last.Contains(ctx, 7))
		is(false)(none.Contains(ctx, 0))
		is(true)(last.ArrayEqual(ctx, last.Copy()))
		is(true)(none.ArrayEqual(ctx, none))
		is(false)(last.ArrayEqual(ctx, zeros))
		is(false)(zeros.ArrayEqual(ctx, zeros.Members(0, 2)))
		is(false)(zeros.Members(0, 1).ArrayEqual(ctx, zeros.Member(0)))
		is(true)(zeros.AllClose(ctx, zeros.Member(0), 0, 0))
		is(false)(zeros.Member(0).AllClose(ctx, last, 0, 6))
	})
}

func TestTextOfBatches(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		b := counting(dev, 10, 4).Batched(5)
		for want, m := range map[string]*matrix32{
			"member 0:\n[0  ...  3]\n[4  ...  7]\n...\nmember 4:\n[32  ...  35]\n[36  ...  39]": b,
			"member 0:\n[8]": b.Members(1, 2).Block(0, 0, 1, 1),
			"[] (0 of 2×4)":  b.Members(0, 0),
		} {
			if got, err := m.Text(ctx, tilemat.EdgeItems(1)); got != want || err != nil {
				t.Errorf("got %q, %v, want %q", got, err, want)
			}
		}
		if got := b.String(); !strings.HasPrefix(got, "batch of 5 2×4 float32 matrices on ") {
			t.Errorf("got %q", got)
		}
	})
}

func TestBatchRefusals(t *testing.T) {
	dev := cpu(t)
	m := counting(dev, 6, 2)
	b := m.Batched(3)
	for _, b := range []*matrix32{b, b.Members(0, 1), b.Members(0, 0)} {
		_, err := b.At(ctx, 0, 0)
		expectError(t, err, tilemat.ErrShape, "At", "batch", "Member")
		_, err = b.Sum(tilemat.All).Item(ctx)
		expectError(t, err, tilemat.ErrShape, "Item", "batch", "Data")
		for _, worker := range []*tilemat.Device{dev, apart(dev)} {
			_, err = m.MatMulOn(ctx, worker, b)
			expectError(t, err, tilemat.ErrShape, "batch", "use MatMul")
		}
		expectError(t, b.Batched(1).Err(), tilemat.ErrShape, "Stacked")
		expectError(t, b.RowsAsMembers(1, 2).Err(), tilemat.ErrShape, "Stacked")

		target := counting(dev, 2, 2)
		for _, err := range []error{
			target.Assign(b), target.Axpby(1, target, 0, b), target.Gemm(1, b, target, 0), target.SetRows([]int{0, 1}, b),
			target.CopyFrom(ctx, b), target.CopyFrom(ctx, b.To(apart(dev))),
		} {
			expectError(t, err, tilemat.ErrShape, "not a batch")
		}
		exactly(t, target, 0, 1, 2, 3)

		two := target.VStack(target).Batched(2)
		for _, err := range []error{b.Add(two).Err(), b.Link().Add(two).Err(), b.MatMul(two).Err(), b.VStack(two).Err(), two.Assign(b)} {
			expectError(t, err, tilemat.ErrShape, "members do not match")
		}
		expectError(t, b.SetData(make([]float32, 8)), tilemat.ErrShape, "the data has 8")
	}
	for _, count := range []int{4, 0, -1, 7} {
		expectError(t, m.Batched(count).Err(), tilemat.ErrShape)
	}
	expectError(t, m.RowsAsMembers(2, 2).Err(), tilemat.ErrShape, "cannot become 2×2")
	expectError(t, b.ReadInto(ctx, make([]float32, 4)), tilemat.ErrShape, "batch of 3", "12 elements")
	for _, bad := range []*matrix32{b.Member(3), b.Member(-1), m.Member(1), b.Members(2, 1), b.Members(0, 4), b.Members(0, 0).Member(0)} {
		expectError(t, bad.Err(), tilemat.ErrIndex)
	}
	expectError(t, tilemat.Stack[float32]().Err(), tilemat.ErrArgument)
	expectError(t, tilemat.Stack(m, nil).Err(), tilemat.ErrArgument)
	expectError(t, tilemat.Stack(m, b).Err(), tilemat.ErrShape, "6×2", "2×2")
}

func TestBatchesThatAreTooLarge(t *testing.T) {
	one := counting(cpu(t), 1, 1)
	tall, wide := one.BroadcastTo(1<<20, 1).Batched(1<<20), one.BroadcastTo(1, 1<<11)
	for _, m := range []*matrix32{
		tall.BroadcastTo(64, 32), tall.Add(wide), tall.Link().Add(wide), tall.MatMul(wide), tall.Like(64, 32), tall.AsStrided(0, 64, 32, 0, 0),
		tall.BroadcastTo(1<<11, 0).Stacked(), tall.ExpandFrames(1 << 10), tilemat.Stack(slices.Repeat([]*matrix32{tall}, 1<<11)...),
	} {
		expectError(t, m.Err(), tilemat.ErrTooLarge, "at most")
	}
	small, _ := monitored(t, cpu(t), driver.Limits{MaxBuffer: 64})
	expectError(t, counting(small, 8, 1).Batched(8).Like(2, 2).Err(), tilemat.ErrTooLarge, "batch of 8 2×2 float32")
}
