package sparse_test

import (
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/sparse"
)

func TestProductsAgreeWithTheReference(t *testing.T) {
	eachType(t, 1, testProducts[float32], testProducts[complex64], testProducts[float64], testProducts[complex128])
}

func testProducts[T sparse.Number](t *testing.T, dev *tilemat.Device) {
	fullRow := scattered[T](9, 2500, 20, 1)
	for j, v := range small[T](fullRow.cols, 2) {
		fullRow.add(4, fullRow.cols-1-j, v)
	}
	for name, a := range map[string]*triplets{
		"empty rows": scattered[T](3000, 40, 200, 3), "one full row": fullRow, "one full column": fullRow.transposed(),
		"repeats": scattered[T](7, 5, 300, 4), "no entries": {rows: 4, cols: 3}, "no rows": {cols: 3}, "no columns": {rows: 3},
	} {
		t.Run(name, func(t *testing.T) {
			s := dev.NewScope()
			defer s.Close()
			m := upload[T](s, a)
			for n, cols := range []int{1, 1, 3, 17, 8, 0, 1} {
				x := small[T](a.cols*cols, 5)
				product := m.MatMul(devicetest.Lay(s, devicetest.Views[n%len(devicetest.Views)], a.cols, cols, narrow[T](x)))
				if product.Rows() != a.rows || product.Cols() != cols {
					t.Fatalf("%v times %d columns is a %v", m, cols, product)
				}
				devicetest.Expect(t, product, 0, a.times(x, cols)...)
			}
			for _, cols := range []int{1, 2} {
				x, size := small[T](2*a.cols*cols, 6), a.cols*cols
				batch := tilemat.FromSlice(s, 2*a.cols, cols, narrow[T](x)).Batched(2)
				devicetest.Expect(t, m.MatMul(batch), 0, append(a.times(x[:size], cols), a.times(x[size:], cols)...)...)
				if none := m.MatMul(batch.Members(0, 0)); none.Err() != nil || none.Count() != 0 {
					t.Errorf("the product with an empty batch is a %v", none)
				}
			}
		})
	}
}

func TestRepeatedEntriesAddUp(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		a := sparse.FromTriplets(dev, 3, 1, []int{1, 1, 1, 1}, []int{0, 0, 0, 0}, []float32{4, 3, 2, 1})
		devicetest.Expect(t, a.MatMul(column[float32](dev, 1)), 0, 0, 10, 0)
		if a.Entries() != 1 {
			t.Errorf("got a %v", a)
		}
	})
}

func TestAbsentElementsDoNotSpreadNaN(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		a, nan := sparse.FromTriplets(dev, 3, 2, []int{0, 2}, []int{1, 0}, []float32{2, 1}), complex(math.NaN(), 0)
		x := column[float32](dev, nan, 3)
		devicetest.Expect(t, a.MatMul(x), 0, 6, 0, nan)
		devicetest.Expect(t, a.MatMul(x.Link().BroadcastTo(2, 2)), 0, 6, 6, 0, 0, nan, nan)
	})
}

func TestOperations(t *testing.T) {
	eachType(t, 1, testOperations[float32], testOperations[complex64], testOperations[float64], testOperations[complex128])
}

func testOperations[T sparse.Number](t *testing.T, dev *tilemat.Device) {
	for _, pair := range [][2]*triplets{
		{scattered[T](7, 9, 30, 1), scattered[T](7, 9, 20, 2)},
		{{rows: 3, cols: 2}, scattered[T](3, 2, 2, 3)},
		{scattered[T](1, 1, 2, 4), {rows: 1, cols: 1}},
		{{rows: 2}, {rows: 2}}, {{cols: 2}, {cols: 2}},
	} {
		a, b := pair[0], pair[1]
		m := upload[T](dev, a)
		expect := func(got *sparse.Matrix[T], want *triplets) {
			t.Helper()
			if got.Rows() != want.rows || got.Cols() != want.cols {
				t.Fatalf("got a %v, want %d×%d", got, want.rows, want.cols)
			}
			devicetest.Expect(t, got.ToDense(), 0, want.dense()...)
		}
		factors := small[T](a.rows+a.cols+1, 5)
		expect(m, a)
		expect(m.T(), a.transposed())
		expect(m.H(), a.adjoint())
		expect(m.Add(upload[T](dev, b)), &triplets{a.rows, a.cols, slices.Concat(a.i, b.i), slices.Concat(a.j, b.j), slices.Concat(a.values, b.values)})
		expect(m.Add(m.Scale(devicetest.Narrow[T](factors[0]))), a.with(func(_, _ int, v complex128) complex128 { return v + v*factors[0] }))
		expect(m.ScaleRows(column[T](dev, factors[:a.rows]...)), a.with(func(i, _ int, v complex128) complex128 { return v * factors[i] }))
		expect(m.ScaleCols(column[T](dev, factors[:a.cols]...).T()), a.with(func(_, j int, v complex128) complex128 { return v * factors[j] }))

		var onDiagonal []complex128
		for k := range min(a.rows, a.cols) {
			onDiagonal = append(onDiagonal, a.dense()[k*a.cols+k])
		}
		devicetest.Expect(t, m.Diagonal(), 0, onDiagonal...)
		ones, total := slices.Repeat([]complex128{1}, a.rows+a.cols), complex128(0)
		for _, v := range a.values {
			total += v
		}
		devicetest.Expect(t, m.Sum(tilemat.PerRow).Col(0), 0, a.times(ones, 1)...)
		devicetest.Expect(t, m.Sum(tilemat.PerColumn).Row(0), 0, a.transposed().times(ones, 1)...)
		devicetest.Expect(t, m.Sum(tilemat.All), 0, total)

		again, err := sparse.FromDense(t.Context(), m.ToDense().T())
		expect(again, a.transposed())
		if _, _, values, _ := again.Triplets(t.Context()); err != nil || slices.Contains(values, 0) {
			t.Errorf("FromDense kept %v: %v", values, err)
		}
	}
}

func TestConstructorsGiveSortedTriplets(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		for _, a := range []*sparse.Matrix[float64]{
			sparse.FromTriplets(dev, 3, 4, []int{2, 0, 1, 1, 0, 1}, []int{1, 2, 3, 0, 2, 3}, []float64{5, 1, 2, 5, 2, 2}),
			sparse.FromCSR(dev, 3, 4, []int{0, 1, 4, 5}, []int{2, 3, 0, 3, 1}, []float64{3, 1, 5, 3, 5}),
			sparse.Diagonals(dev, 3, 4, []int{2, -1, 2, 4}, [][]float64{{2, 3}, {5}, {1}, {}}),
		} {
			i, j, values, err := a.Triplets(t.Context())
			if err != nil || !slices.Equal(i, []int{0, 1, 1, 2}) || !slices.Equal(j, []int{2, 0, 3, 1}) || !slices.Equal(values, []float64{3, 5, 4, 5}) {
				t.Errorf("got %v, %v, %v: %v", i, j, values, err)
			}
		}
	})
}

func TestManyColumnsTakeNoMemory(t *testing.T) {
	const cols = math.MaxInt32
	dev := devicetest.Device(t, "cpu")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	a := sparse.FromTriplets(dev, 2, cols, []int{1, 1, 0, 1, 1, 1}, []int{cols - 1, 1 << 16, 9, 5, 1<<16 + 1, 5}, []float64{1, 2, 3, 4, 5, 6})
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; taken > 1<<24 {
		t.Errorf("six entries took %d bytes", taken)
	}
	_, j, values, err := a.Triplets(t.Context())
	if !slices.Equal(j, []int{9, 5, 1 << 16, 1<<16 + 1, cols - 1}) || !slices.Equal(values, []float64{3, 10, 2, 5, 1}) {
		t.Errorf("got %v and %v: %v", j, values, err)
	}
}

func expectError(t *testing.T, err, cause error, text string) {
	t.Helper()
	if !errors.Is(err, cause) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %v with %q", err, cause, text)
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	dev, two := devicetest.Device(t, "cpu"), []float64{1, 2}
	a, v := sparse.Diagonals(dev, 2, 3, []int{0}, [][]float64{two}), column[float64](dev, 1, 2)
	freed := a.Scale(2)
	freed.Free()
	var none *sparse.Matrix[float64]
	batch, _ := sparse.FromDense(t.Context(), v.Batched(2))
	masked, _ := v.FilterRows(t.Context(), a)
	bad := sparse.FromTriplets(dev, 2, 3, []int{0, 2}, []int{0, 0}, two)
	for _, c := range []struct {
		result interface{ Err() error }
		cause  error
		text   string
	}{
		{bad, tilemat.ErrIndex, "row index 2 at position 1"},
		{bad.T().Add(a).Scale(2).ScaleRows(v).ScaleCols(v).MatMul(v), tilemat.ErrIndex, "row index 2 at position 1"},
		{a.Add(bad).Sum(tilemat.PerColumn), tilemat.ErrIndex, "position 1"},
		{bad.Diagonal(), tilemat.ErrIndex, "position 1"},
		{bad.ToDense(), tilemat.ErrIndex, "position 1"},
		{sparse.FromTriplets(dev, 2, 3, []int{0, 1}, []int{-1, 0}, two), tilemat.ErrIndex, "column index -1 at position 0"},
		{sparse.FromTriplets(dev, 2, 3, []int{0, 1}, []int{0, math.MaxInt/2 + 1}, two), tilemat.ErrIndex, "at position 1"},
		{sparse.FromTriplets(dev, 2, 3, []int{0}, []int{0, 1}, two), tilemat.ErrShape, "1 row indices, 2 column indices and 2 values"},
		{sparse.FromTriplets[float64](dev, -1, 3, nil, nil, nil), tilemat.ErrShape, "negative"},
		{sparse.FromTriplets[float64](dev, math.MaxInt, 3, nil, nil, nil), tilemat.ErrTooLarge, "32-bit"},
		{sparse.FromTriplets[float64](nil, 1, 1, nil, nil, nil), tilemat.ErrArgument, "device"},
		{sparse.FromCSR(dev, 2, 3, []int{0, 2}, []int{0, 1}, two), tilemat.ErrShape, "need 3 starts"},
		{sparse.FromCSR(dev, 2, 3, []int{1, 2, 3}, []int{0, 1}, two), tilemat.ErrIndex, "from 1 to 3"},
		{sparse.FromCSR(dev, 2, 3, []int{0, 5, 2}, []int{0, 1}, two), tilemat.ErrIndex, "position 2"},
		{sparse.FromCSR(dev, 2, 3, []int{0, 1, 2}, []int{0, 3}, two), tilemat.ErrIndex, "column index 3 at position 1"},
		{sparse.Diagonals(dev, 3, 3, []int{0}, [][]float64{two}), tilemat.ErrShape, "needs 3 or 1"},
		{sparse.Diagonals(dev, 3, 3, []int{1, -4}, [][]float64{two, two}), tilemat.ErrIndex, "offset -4 at position 1"},
		{sparse.Diagonals(dev, 3, 3, []int{1, 2}, [][]float64{two}), tilemat.ErrShape, "2 offsets and 1 diagonals"},
		{batch, tilemat.ErrShape, "batch"},
		{a.MatMul(v), tilemat.ErrShape, "2×3 by 2×1"},
		{masked, tilemat.ErrArgument, "the mask is sparse"},
		{a.MatMul(nil), tilemat.ErrArgument, "nil"},
		{a.T().MatMul(column[float64](devicetest.Over(devicetest.Driver(dev)), 1, 2)), tilemat.ErrDeviceMismatch, ""},
		{a.Add(a.T()), tilemat.ErrShape, "2×3 and 3×2"},
		{a.Add(none), tilemat.ErrArgument, "nil"},
		{none.H(), tilemat.ErrArgument, "nil"},
		{new(sparse.Matrix[float64]).ToDense(), tilemat.ErrArgument, "constructor"},
		{a.ScaleCols(v), tilemat.ErrShape, "a vector of 3"},
		{a.ScaleRows(v.Batched(1)), tilemat.ErrShape, "batch"},
		{a.Sum(7), tilemat.ErrArgument, "axis 7"},
		{freed.T(), tilemat.ErrFreed, "freed"},
		{sparse.FromTriplets[float64](dev, 1e5, 1e5, nil, nil, nil).ToDense(), tilemat.ErrTooLarge, "too large"},
	} {
		expectError(t, c.result.Err(), c.cause, c.text)
	}
}
