package drivertest

import (
	"cmp"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
)

var orderedTypes = []driver.DType{driver.Float32, driver.Float64, driver.Int32, driver.Float16}

// compareValues is the order of driver.Sort.
func compareValues(a, b float64, descending bool) int {
	if math.IsNaN(a) || math.IsNaN(b) {
		return flagOf(math.IsNaN(a)) - flagOf(math.IsNaN(b))
	}
	if descending {
		return cmp.Compare(b, a)
	}
	return cmp.Compare(a, b)
}

// extremeValues returns the values of a type that a sort is most likely to misplace.
func extremeValues(typ driver.DType) []float64 {
	if typ == driver.Int32 {
		return []float64{math.MinInt32, math.MinInt32 + 1, -1, 0, 1, math.MaxInt32 - 1, math.MaxInt32}
	}
	least, greatest := exponents(typ)
	tiny, huge := math.Ldexp(typ.Epsilon(), least), math.Ldexp(2-typ.Epsilon(), greatest)
	return []float64{0, negativeZero, notANumber, math.Copysign(notANumber, -1), infinity, -infinity, tiny, -tiny, huge, -huge, 1, 1 + typ.Epsilon()}
}

// mixedLines returns values whose kind changes from line to line, starting with the given one.
func mixedLines(typ driver.DType, firstKind int) func(member, i, j int) complex128 {
	extremes := extremeValues(typ)
	return func(member, i, j int) complex128 {
		rng := rand.New(rand.NewPCG(uint64(member<<20+i), uint64(j)))
		x := real(draw(rng, typ))
		switch (firstKind + member + i) % 7 {
		case 0: // mostly distinct
			if rng.IntN(16) == 0 {
				x = extremes[rng.IntN(len(extremes))]
			}
		case 1:
			x = extremes[rng.IntN(len(extremes))]
		case 2:
			x = float64(j)
		case 3:
			x = float64(-j / 3)
		case 4: // nearly all NaN, or the greatest Int32
			if rng.IntN(1000) > 0 {
				x = map[bool]float64{false: notANumber, true: math.MaxInt32}[typ == driver.Int32]
			}
		case 5: // told apart only by their last bits, beside an outlier
			if x = 1 + float64(rng.IntN(1000))*max(typ.Epsilon(), float64(flagOf(typ == driver.Int32))); j == 5 {
				x = -1000
			}
		}
		return complex(rounded(typ, x), 0)
	}
}

// sameWithSign is identical, but also tells NaNs apart by their signs.
func sameWithSign(a, b complex128) bool {
	return identical(a, b) && math.Signbit(real(a)) == math.Signbit(real(b))
}

// sortCase keeps so many elements of each row.
type sortCase struct {
	batchShape
	kept                int
	indices, descending bool
	src, dst            Layout
	firstKind           int
}

func (c sortCase) check(t *testing.T, dev driver.Device, typ driver.DType) {
	t.Helper()
	dstType := typ
	if c.indices {
		dstType = driver.Int32
	}
	same := sameWithSign
	if typ == driver.Float16 {
		same = identical // Halves pass through float32, and NVIDIA's conversion drops the sign of a NaN.
	}
	batchCase{c.members, []batchOperand{
		{typ: typ, shape: shape{c.rows, c.cols}, layout: c.src, value: mixedLines(typ, c.firstKind)},
		{typ: dstType, shape: shape{c.rows, c.kept}, layout: inBuffer(1, c.dst), backward: c.dst.ColMajor},
	}, func(o []driver.Operand) driver.Op {
		return &driver.Sort{Src: o[0], Dst: o[1], Indices: c.indices, Descending: c.descending}
	}}.checkValues(t, dev, same, func(o []driver.Operand, memory []*Shadow, member int) {
		line, order := make([]float64, c.cols), make([]int, c.cols)
		for i := range c.rows {
			for j := range line {
				line[j], order[j] = real(memory[0].At(&o[0], member, i, j)), j
			}
			slices.SortFunc(order, func(a, b int) int { return cmp.Or(compareValues(line[a], line[b], c.descending), a-b) })
			for j, from := range order[:c.kept] {
				v := line[from]
				if c.indices {
					v = float64(from)
				}
				memory[1].Set(&o[1], member, i, j, complex(v, 0))
			}
		}
	})
}

func checkSorts(t *testing.T, dev driver.Device, typ driver.DType, shapes []batchShape) {
	for n, s := range shapes {
		for way, indices := range []bool{false, true} {
			sortCase{batchShape: s, kept: s.cols, indices: indices, descending: (n+way)%2 == 1,
				src: someLayouts[n%5], dst: someLayouts[(n+way)%5], firstKind: n}.check(t, dev, typ)
		}
	}
}

func TestSort(t *testing.T) {
	sampledTypes(t, 3, orderedTypes, func(t *testing.T, dev driver.Device, typ driver.DType) {
		// A tile has 1280 elements on most devices. The last lines end just after, at, and inside a pair of ranges.
		checkSorts(t, dev, typ, []batchShape{{1, 0, 3}, {1, 3, 0}, {1, 1, 1}, {3, 100, 2}, {1, 70, 5}, {9, 8, 6}, {1, 14, 25}, {2, 7, 333},
			{1, 7, 1280}, {2, 4, 1281}, {1, 7, 2560}, {1, 7, 6500}})
		sortCase{batchShape: batchShape{3, 7, 1400}, kept: 900, src: repeated(Layout{})}.check(t, dev, typ)
	})
}

func TestSortOfManyElements(t *testing.T) {
	sampledTypes(t, 1, orderedTypes, func(t *testing.T, dev driver.Device, typ driver.DType) {
		if runtime.GOOS == "js" && typ != driver.Float32 && !Full() {
			return // A browser's CPU has no threads, which are what the other types would try.
		}
		shapes := []batchShape{{1, 1, 270001}}
		if Full() || dev.Info().Backend != "opencl" || dev.Info().Kind != driver.SoftwareGPU { // PoCL is slowest by far
			shapes = append(shapes, batchShape{2, 33, 4096})
		}
		if Full() {
			shapes = append(shapes, batchShape{1, 2100, 129}, batchShape{1, 7, 1<<20 + 3}, batchShape{70000, 3, 4}, batchShape{1, 1, 10_000_019})
		}
		checkSorts(t, dev, typ, shapes)
	})
}

func TestSortKeepingFew(t *testing.T) {
	sampledTypes(t, 2, orderedTypes, func(t *testing.T, dev driver.Device, typ driver.DType) {
		cases := []sortCase{
			{batchShape: batchShape{2, 7, 100}, kept: 3},
			{batchShape: batchShape{1, 7, 1301}, kept: 1},
			{batchShape: batchShape{2, 4, 5003}, kept: 10},
			{batchShape: batchShape{1, 7, 7001}, kept: 400}, // whose groups, and their elements, take several tiles
			{batchShape: batchShape{1, 7, 3000}, kept: 1000},
		}
		if Full() {
			cases = append(cases, sortCase{batchShape: batchShape{1, 100, 50000}, kept: 10}, sortCase{batchShape: batchShape{3, 9000, 70}, kept: 4},
				sortCase{batchShape: batchShape{1, 7, 1_000_003}, kept: 30000})
		}
		for n, c := range cases {
			c.indices, c.descending, c.src, c.dst = true, n%2 == 0, someLayouts[n%5], someLayouts[(n+2)%5]
			c.check(t, dev, typ)
		}
	})
}

func TestSearch(t *testing.T) {
	sampledTypes(t, 3, orderedTypes, func(t *testing.T, dev driver.Device, typ driver.DType) {
		for n, length := range []int{0, 1, 2, 37, 300, 9000} {
			line := make([]float64, length)
			for j := range line {
				line[j] = real(mixedLines(typ, 0)(0, 0, j))
			}
			slices.SortFunc(line, func(a, b float64) int { return compareValues(a, b, false) })
			sought, right := shape{2, 60}, n%2 == 0
			batchCase{3, []batchOperand{
				{typ: typ, shape: shape{1, length}, layout: repeated(someLayouts[n%5]), value: func(_, _, j int) complex128 { return complex(line[j], 0) }},
				{typ: typ, shape: sought, layout: inBuffer(1, someLayouts[(n+1)%5]), value: mixedLines(typ, 0)},
				{typ: driver.Int32, shape: sought, layout: inBuffer(2, someLayouts[(n+2)%5])},
			}, func(o []driver.Operand) driver.Op {
				return &driver.Search{Sorted: o[0], Values: o[1], Dst: o[2], Right: right}
			}}.checkValues(t, dev, sameWithSign, func(o []driver.Operand, memory []*Shadow, member int) {
				for k := range sought.rows * sought.cols {
					i, j, count := k/sought.cols, k%sought.cols, 0
					for _, x := range line {
						count += flagOf(compareValues(x, real(memory[1].At(&o[1], member, i, j)), false) < flagOf(right))
					}
					memory[2].Set(&o[2], member, i, j, complex(float64(count), 0))
				}
			})
		}
	})
}
