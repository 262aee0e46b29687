package drivertest

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
)

// difference returns the Map of a − b. The values that draw gives differ exactly.
func difference(dst, a, b driver.Operand) *driver.Map {
	m := &driver.Map{Dst: dst}
	m.Expr.Apply(driver.Sub, m.Expr.Load(a), m.Expr.Load(b))
	return m
}

func checkDifference(t *testing.T, dev driver.Device, typ driver.DType, s shape, dstLayout, aLayout, bLayout Layout) {
	t.Helper()
	a := newFixture(t, dev, typ, s, aLayout, seeded(typ, 1))
	b := newFixture(t, dev, typ, s, bLayout, seeded(typ, 2))
	dst := newFixture(t, dev, typ, s, dstLayout, nil)
	// Of two large maps in a row, one takes its elements from last to first.
	other := newFixture(t, dev, typ, s, dstLayout, nil)
	mustRun(t, dev, difference(dst.Operand, a.Operand, b.Operand))
	mustRun(t, dev, difference(other.Operand, a.Operand, b.Operand))
	for _, f := range []fixture{dst, other} {
		f.expect(t, dev, func(i, j int) (complex128, float64) { return a.at(i, j) - b.at(i, j), 0 })
	}
}

func TestMapTakesAnyView(t *testing.T) {
	eachType(t, driver.DTypes[:], func(t *testing.T, dev driver.Device, typ driver.DType) {
		for n, s := range []shape{{0, 3}, {3, 0}, {1, 1}, {1, 257}, {259, 1}, {7, 13}, {33, 31}} {
			for d, layout := range someLayouts {
				checkDifference(t, dev, typ, s, layout, someLayouts[(d+n)%5], someLayouts[(2*d+n)%5])
			}
		}
	})
}

// Large work takes kernels of its own: by runs of four, by pairs, by 4×4 blocks, and unaligned.
func TestMapOfLargeViews(t *testing.T) {
	types := []driver.DType{driver.Float32, driver.Float64, driver.Float16, driver.Complex64, driver.Complex128, driver.Int32}
	sampledTypes(t, 3, types, func(t *testing.T, dev driver.Device, typ driver.DType) {
		checkDifference(t, dev, typ, shape{260, 268}, Layout{Pad: 4}, Layout{Conj: true}, Layout{ColMajor: true})
		if typ == driver.Float64 {
			checkDifference(t, dev, typ, shape{261, 268}, Layout{Pad: 4}, Layout{}, Layout{})
		}
		if typ == driver.Float32 || typ == driver.Float16 || Full() {
			checkDifference(t, dev, typ, shape{260, 268}, Layout{}, Layout{}, Layout{})
			checkDifference(t, dev, typ, shape{261, 268}, Layout{}, Layout{Pad: 4}, Layout{Skew: 1})
			checkDifference(t, dev, typ, shape{257, 259}, Layout{Skew: 1}, Layout{ColMajor: true}, Layout{})
			checkDifference(t, dev, typ, shape{22001, 3}, Layout{Pad: 1}, Layout{}, Layout{ColMajor: true})
		}
	})
}

func TestMapInPlaceBroadcastAndPosition(t *testing.T) {
	sampledTypes(t, 1, []driver.DType{driver.Float16, driver.Int32}, func(t *testing.T, dev driver.Device, typ driver.DType) {
		for _, s := range []shape{{5, 7}, {256, 260}} {
			for _, layout := range someLayouts[:3] {
				x := newFixture(t, dev, typ, s, layout, func(i, j int) complex128 { return complex(float64((i+3*j)%11), 0) })
				bias := newFixture(t, dev, typ, shape{1, s.cols}, Layout{}, func(_, j int) complex128 { return complex(float64(j%7), 0) })
				m := difference(x.Operand, x.Operand, bias.Broadcast(s.rows, s.cols))
				e := &m.Expr
				e.Apply(driver.Add, driver.Value(len(e.Code)-1), e.Convert(typ, e.Apply(driver.Sub, e.Apply(driver.Row), e.Apply(driver.Col))))
				mustRun(t, dev, m)
				x.expect(t, dev, func(i, j int) (complex128, float64) { return x.at(i, j) - bias.at(0, j) + complex(float64(i-j), 0), 0 })
			}
		}
	})
}

func TestMapHonoursStorage(t *testing.T) {
	const wide = driver.Unbounded
	storages := []*driver.Storage{
		{Lo: 0, Hi: wide},
		{Lo: -wide, Hi: 0, Unit: true},
		{Lo: -2, Hi: 1},
		{Lo: -wide, Hi: 0, Mirror: driver.Symmetric, RowTri: 1},
		{Lo: 0, Hi: wide, Mirror: driver.Hermitian, RowTri: -1},
		{Lo: 0, Hi: 3, Mirror: driver.Hermitian},
	}
	eachType(t, []driver.DType{driver.Float32, driver.Complex128}, func(t *testing.T, dev driver.Device, typ driver.DType) {
		for _, s := range storages {
			stored := Layout{Storage: s, Conj: s.RowTri == 0}
			checkDifference(t, dev, typ, shape{19, 19}, Layout{ColMajor: true}, stored, Layout{})
			checkDifference(t, dev, typ, shape{19, 19}, stored, Layout{ColMajor: true}, Layout{})
		}
	})
}

func TestMapTakesElements(t *testing.T) {
	eachType(t, []driver.DType{driver.Float16, driver.Complex64}, func(t *testing.T, dev driver.Device, typ driver.DType) {
		rows := []float64{3, -1, 0, 5, 4, 4, math.MinInt32}
		src, index := newFixture(t, dev, typ, shape{5, 6}, someLayouts[3], seeded(typ, 1)), column(t, dev, driver.Int32, rows)
		dst := newFixture(t, dev, typ, shape{len(rows), 7}, someLayouts[1], nil)
		m := &driver.Map{Dst: dst.Operand}
		m.Expr.Take(src.Operand, m.Expr.Load(index.Broadcast(dst.Rows, dst.Cols)), m.Expr.Apply(driver.Col))
		mustRun(t, dev, m)
		dst.expect(t, dev, func(i, j int) (complex128, float64) {
			if rows[i] < 0 || rows[i] >= 5 || j >= 6 {
				return 0, 0
			}
			return src.at(int(rows[i]), j), 0
		})
	})
}

func TestScatter(t *testing.T) {
	eachType(t, []driver.DType{driver.Float16, driver.Complex64}, func(t *testing.T, dev driver.Device, typ driver.DType) {
		rows := []float64{3, -1, 0, 6, 5}
		src := newFixture(t, dev, typ, shape{len(rows), 67}, someLayouts[2], seeded(typ, 1))
		dst := newFixture(t, dev, typ, shape{6, 67}, someLayouts[3], seeded(typ, 2))
		mustRun(t, dev, &driver.Scatter{Dst: dst.Operand, Src: src.Operand, Index: column(t, dev, driver.Int32, rows).Operand})
		dst.expect(t, dev, func(i, j int) (complex128, float64) {
			if from := slices.Index(rows, float64(i)); from >= 0 {
				return src.at(from, j), 0
			}
			return dst.at(i, j), 0
		})
	})
}

func TestConversionsRoundToNearestEven(t *testing.T) {
	const maxInt, minInt = math.MaxInt32, math.MinInt32
	type values = []float64
	cases := []struct {
		from, to    driver.DType
		given, want values
	}{
		{driver.Float32, driver.Int32, values{-1.9, 2.9, 3e9, -3e9, notANumber, infinity}, values{-1, 2, maxInt, minInt, 0, maxInt}},
		{driver.Float64, driver.Int32, values{-1.9, maxInt - 0.5, 3e9, -3e9, notANumber}, values{-1, maxInt - 1, maxInt, minInt, 0}},
		{driver.Int32, driver.Float32, values{0, -7, 1<<24 + 1, 1<<24 + 3, maxInt, minInt}, values{0, -7, 1 << 24, 1<<24 + 4, 1 << 31, minInt}},
		{driver.Int32, driver.Complex128, values{0, -7, maxInt, minInt}, values{0, -7, maxInt, minInt}},
		{driver.Float64, driver.Float32, values{1 + 0x1p-24, 1 + 0x3p-24, 1 + 0x1p-24 + 0x1p-52, 1e39, notANumber}, values{1, 1 + 0x1p-22, 1 + 0x1p-23, infinity, notANumber}},
		{driver.Float32, driver.Float16, values{2049, 2051, 65519, 65520, 0x1p-25, 0x3p-25, -0x1.000002p-25, 1e-30, -infinity, notANumber}, values{2048, 2052, 65504, infinity, 0, 0x1p-23, -0x1p-24, 0, -infinity, notANumber}},
		{driver.Float64, driver.Float16, values{2049, 2049 + 0x1p-40, 1e300}, values{2048, 2050, infinity}},
		{driver.Float16, driver.Float64, values{0x1p-24, -65504, infinity, notANumber}, values{0x1p-24, -65504, infinity, notANumber}},
	}
	EachWithBothKernels(t, func(t *testing.T, dev driver.Device) {
		for _, c := range cases {
			t.Run(c.from.String()+" to "+c.to.String(), func(t *testing.T) {
				dst := newFixture(t, dev, c.to, shape{len(c.given), 1}, Layout{}, nil)
				mustRun(t, dev, driver.Copy(dst.Operand, column(t, dev, c.from, c.given).Operand))
				dst.expect(t, dev, func(i, _ int) (complex128, float64) { return complex(c.want[i], 0), 0 })
			})
		}
	})
}

func TestIntegerRules(t *testing.T) {
	const minInt = math.MinInt32
	xs, ys := []float64{7, -7, 7, minInt, 0, -1, 3, 2}, []float64{2, 2, 0, -1, 0, -3, 21, -1}
	want := map[driver.Opcode][]complex128{
		driver.Div: {3, -3, 0, minInt, 0, 0, 0, -2},
		driver.Rem: {1, -1, 0, 0, 0, -1, 3, 0},
		driver.Mod: {1, 1, 0, 0, 0, -1, 3, 0},
		driver.Mul: {14, -14, 0, minInt, 0, 3, 63, -2},
		driver.Pow: {49, 49, 1, 0, 1, -1, 1870418611, 0},
	}
	EachWithBothKernels(t, func(t *testing.T, dev driver.Device) {
		for op, want := range want {
			if got := evaluate(t, dev, op, column(t, dev, driver.Int32, xs), column(t, dev, driver.Int32, ys)); !slices.Equal(got, want) {
				t.Errorf("opcode %d gives %v, want %v", op, got, want)
			}
		}
	})
}

func TestRandomMatchesThreefry(t *testing.T) {
	// A known answer that Threefry's authors publish.
	const key, x0, x1 = 0x03707344_13198a2e, 0xc4923a9c, 0x483df7a0
	want := map[driver.DType]float64{
		driver.Int32:   x0 - 1<<32,
		driver.Float32: (x0 >> 8) * 0x1p-24,
		driver.Float64: (x0<<21 + x1>>11) * 0x1p-53,
	}
	eachType(t, []driver.DType{driver.Int32, driver.Float32, driver.Float64}, func(t *testing.T, dev driver.Device, typ driver.DType) {
		dst := newFixture(t, dev, typ, shape{1, 1}, Layout{}, nil)
		m := &driver.Map{Dst: dst.Operand}
		m.Expr.Keyed(driver.Random, typ, key, m.Expr.Int(0x243f6a88), m.Expr.Int(0x85a308d3-1<<32))
		mustRun(t, dev, m)
		dst.expect(t, dev, func(int, int) (complex128, float64) { return complex(want[typ], 0), 0 })
	})
}

func TestShuffleIsTheSamePermutationEverywhere(t *testing.T) {
	const n = 101
	var first []complex128
	EachWithBothKernels(t, func(t *testing.T, dev driver.Device) {
		dst := newFixture(t, dev, driver.Int32, shape{n, 1}, Layout{}, nil)
		m := &driver.Map{Dst: dst.Operand}
		m.Expr.Keyed(driver.Shuffle, driver.Int32, 7, m.Expr.Apply(driver.Row), m.Expr.Int(n))
		mustRun(t, dev, m)
		got := Download(t, dev, dst.Buf, driver.Int32, dst.Offset+n).Values[dst.Offset:]
		moved := 0.0
		for i := range n {
			if !slices.Contains(got, complex(float64(i), 0)) {
				t.Fatalf("%d is missing from %v", i, got)
			}
			moved += cmplx.Abs(got[i] - complex(float64(i), 0))
		}
		if first == nil {
			first = got
		}
		// A random permutation moves an element by n/3 on average.
		if moved < n*n/4 || !slices.Equal(got, first) {
			t.Errorf("got %v; the first back end gave %v", got, first)
		}
	})
}

func TestNormalizer(t *testing.T) {
	eachType(t, realTypes[:2], func(t *testing.T, dev driver.Device, typ driver.DType) {
		limit := 126
		if typ == driver.Float64 {
			limit = 1022
		}
		large, tiny := math.Ldexp(1, limit), math.Ldexp(1, -limit)
		xs := []float64{1, -1.99, 2, 0.75, 0, math.NaN(), math.Inf(-1), 3 * large, tiny, tiny / 8}
		want := []complex128{1, 1, 0.5, 2, 1, 1, 1, complex(tiny, 0), complex(large, 0), complex(large, 0)}
		if got := evaluate(t, dev, driver.Normalizer, column(t, dev, typ, xs)); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}
