package tilemat_test

import (
	"context"
	"errors"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

var (
	ctx      = context.Background()
	nan, inf = float32(math.NaN()), float32(math.Inf(1))
	cNaN     = complex(math.NaN(), 0)
)

type matrix32 = tilemat.Matrix[float32]

// A model is the naive counterpart of a matrix.
type model struct {
	rows, cols int
	data       []complex128
}

func tabulate(rows, cols int, f func(i, j int) complex128) model {
	m := model{rows, cols, make([]complex128, rows*cols)}
	for k := range m.data {
		m.data[k] = f(k/cols, k%cols)
	}
	return m
}

// at broadcasts.
func (m model) at(i, j int) complex128 { return m.data[i%m.rows*m.cols+j%m.cols] }

func narrowed[T tilemat.Element](values []complex128) []T {
	data := make([]T, len(values))
	for k, v := range values {
		data[k] = devicetest.Narrow[T](v)
	}
	return data
}

// Sets of element types.
var (
	realTypes    = []driver.DType{driver.Float32, driver.Float64, driver.Float16}
	floatTypes   = append([]driver.DType{driver.Complex64, driver.Complex128}, realTypes...)
	orderedTypes = append([]driver.DType{driver.Int32}, realTypes...)
	allTypes     = driver.DTypes[:]
)

// An operation is a row of the table that TestOperations runs. It takes three
// matrices of one shape, of which it may ignore some.
type operation[T tilemat.Element] struct {
	name  string
	types []driver.DType
	run   func(a, b, c *tilemat.Matrix[T]) *tilemat.Matrix[T]
	want  func(a, b, c model) model
	// domain maps a value in ±(0, 1), or a small integer, to one that the operation suits.
	domain func(complex128) complex128
	// exact reports that no rounding is allowed, and filled that an empty matrix is refused.
	exact, filled bool
}

// sample returns values that every type holds exactly, with ties among them.
func sample(random *rand.Rand, t driver.DType, rows, cols int, domain func(complex128) complex128) model {
	part := func() float64 {
		if t == driver.Int32 {
			return float64(random.IntN(9) - 4)
		}
		return float64(2*random.IntN(8)-7) / 8
	}
	return tabulate(rows, cols, func(_, _ int) complex128 {
		v := complex(part(), 0)
		if t.IsComplex() {
			v += complex(0, part())
		}
		if domain != nil {
			v = domain(v)
		}
		return v
	})
}

// thorough reports whether dev is fast enough for long runs.
func thorough(dev *tilemat.Device) bool { return dev.Info().Backend == "cpu" || drivertest.Full() }

// operations returns the table of all that can be done to a matrix of T.
func operations[T tilemat.Element](t *testing.T) []operation[T] {
	return slices.Concat(elementwise[T](), reductions[T](), rearrangements[T](), structures[T](), statistics[T](),
		orderings[T](), indexings[T](), accesses[T](apart(cpu(t))))
}

// A software GPU takes long to compile. Of the sampledMethods it runs only the sampledRows,
// in float32. The back ends' suite has their kernels in other types.
var (
	sampledMethods = strings.Fields(`Ceil Round Trunc Mod ModScalar Expm1 Log2 Log10 Hypot Erf Erfc Angle
		Prod Any Every LogSumExp Diag Tril Triu Outer Kron Cov Corr Distances Convolve
		Sort ArgSort TopK Median Quantile Quantiles SearchSorted Unique
		GatherCols TakeAlong ScatterRows ScatterAddRows Histogram Nonzero FilterRows Tile Roll Pad`)
	sampledRows = strings.Fields(`Prod/PerColumn Any/PerRow LogSumExp/PerRow Tril/1 Kron Corr Distances/Euclidean Convolve/same
		Sort/PerColumn ArgSort/All TopK/PerRow Quantiles/PerColumn SearchSorted Unique
		TakeAlong/PerRow ScatterRows ScatterAddRows Histogram FilterRows Roll/All Pad/reflect`)
)

// runsOn reports whether dev has the time for the row, in its type.
func (op *operation[T]) runsOn(dev *tilemat.Device) bool {
	method, _, _ := strings.Cut(op.name, "/")
	return thorough(dev) || !slices.Contains(sampledMethods, method) ||
		devicetest.Type[T]() == driver.Float32 && slices.Contains(sampledRows, op.name)
}

func TestEveryMethodIsInTheTable(t *testing.T) {
	// These compute nothing, and the table's checks or other tests call them.
	covered := strings.Fields("Cols Device Err Format Free In IsLinked Link Rows Shape Strides String Wait")
	// These make batches or take them apart, and TestRegrouping has them.
	covered = append(covered, strings.Fields("AsRows Batched Count IsBatch Member Members RowsAsMembers Stacked")...)
	// This takes only int32, and has a test of its own.
	covered = append(covered, "Bincount")
	for _, op := range operations[float32](t) {
		name, _, _ := strings.Cut(op.name, "/")
		covered = append(covered, name)
	}
	for method := range reflect.TypeFor[*matrix32]().Methods() {
		if !slices.Contains(covered, method.Name) {
			t.Errorf("TestOperations has no row for %s", method.Name)
		}
	}
}

func TestOperations(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		t.Run("float32", func(t *testing.T) { testOperations[float32](t, dev) })
		t.Run("float64", func(t *testing.T) { testOperations[float64](t, dev) })
		t.Run("complex64", func(t *testing.T) { testOperations[complex64](t, dev) })
		t.Run("complex128", func(t *testing.T) { testOperations[complex128](t, dev) })
		t.Run("int32", func(t *testing.T) { testOperations[int32](t, dev) })
		t.Run("float16", func(t *testing.T) { testOperations[tilemat.Float16](t, dev) })
	})
}

// testOperations runs each operation on every kind of view.
func testOperations[T tilemat.Element](t *testing.T, dev *tilemat.Device) {
	dtype := devicetest.Type[T]()
	for k, op := range operations[T](t) {
		if !op.runsOn(dev) {
			continue
		}
		t.Run(op.name, func(t *testing.T) {
			if !slices.Contains(op.types, dtype) {
				m := tilemat.FromSlice(dev, 2, 2, make([]T, 4))
				expectError(t, op.run(m, m, m).Err(), tilemat.ErrUnsupported, dtype.String())
				return
			}
			for v, view := range devicetest.Views {
				shapes := [][2]int{{5, 6}}
				if thorough(dev) || v == k%len(devicetest.Views) { // no kernel sees how an empty view lies
					shapes = append(shapes, [2]int{0, 6}, [2]int{3, 0})
				}
				if drivertest.Full() || thorough(dev) && (runtime.GOOS != "js" || v == k%len(devicetest.Views)) {
					shapes = append(shapes, [2]int{1, 2}, [2]int{19, 34})
				}
				for _, shape := range shapes {
					op.check(t, dev, view, shape[0], shape[1], false)
				}
			}
			if dev.Info().Backend == "cpu" { // links are resolved above the back ends
				op.check(t, dev, devicetest.Block, 5, 6, true)
			}
		})
	}
}

func (op *operation[T]) check(t *testing.T, dev *tilemat.Device, view devicetest.View, rows, cols int, linked bool) {
	scope := dev.NewScope()
	defer scope.Close()
	dtype, random := devicetest.Type[T](), rand.New(rand.NewPCG(uint64(rows), 1))
	var models [3]model
	var args [3]*tilemat.Matrix[T]
	for k := range args {
		models[k] = sample(random, dtype, rows, cols, op.domain)
		args[k] = devicetest.Lay(scope, view, rows, cols, narrowed[T](models[k].data))
		if k == 1 && dev.Info().Backend == "cpu" { // views of two kinds must work together
			args[k] = tilemat.FromSlice(scope, rows, cols, narrowed[T](models[k].data))
		}
		if linked {
			args[k] = args[k].Link().Neg().Neg()
		}
	}
	result := op.run(args[0], args[1], args[2])
	if op.filled && rows*cols == 0 {
		if err := result.Err(); result.Rows()*result.Cols() != 0 || err != nil && !errors.Is(err, tilemat.ErrShape) {
			t.Fatalf("of %d×%d: got %v", rows, cols, result)
		}
		return
	}
	got, want := devicetest.Values(t, result), op.want(models[0], models[1], models[2])
	if result.Rows() != want.rows || result.Cols() != want.cols {
		t.Fatalf("of %s %d×%d: got a %v, want %d×%d", view, rows, cols, result, want.rows, want.cols)
	}
	for k, w := range want.data {
		if !op.accepts(dtype, got[k], w) {
			t.Fatalf("of %s %d×%d, linked %v: element %d is %v, want %v", view, rows, cols, linked, k, got[k], w)
		}
	}
}

// accepts reports whether an element of the result is near enough to the model's.
func (op *operation[T]) accepts(dtype driver.DType, got, want complex128) bool {
	if dtype == driver.Int32 {
		want = complex(math.Trunc(real(want)), 0)
	}
	// Sums of the samples are exact, so a few roundings are all there is to allow.
	tolerance := (16*dtype.Compute().Epsilon() + dtype.Epsilon()) * max(cmplx.Abs(want), 1)
	if op.exact {
		tolerance = 0
	}
	return devicetest.Near(got, want, tolerance)
}

// expectError fails the test unless err matches cause and says all the words.
func expectError(t *testing.T, err, cause error, words ...string) {
	t.Helper()
	if !errors.Is(err, cause) {
		t.Fatalf("got error %v, want %v", err, cause)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("error %q does not say %q", err, word)
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func row[T tilemat.Element](p tilemat.Place, values ...T) *tilemat.Matrix[T] {
	return tilemat.FromSlice(p, 1, len(values), values)
}

// counting returns the rows×cols matrix of 0, 1, 2, … in row-major order.
func counting(p tilemat.Place, rows, cols int) *matrix32 {
	return tilemat.Generate(p, rows, cols, func(i, j int) float32 { return float32(i*cols + j) })
}

// exactly fails the test unless m has these elements.
func exactly[T tilemat.Element](t *testing.T, m *tilemat.Matrix[T], want ...complex128) {
	t.Helper()
	devicetest.Expect(t, m, 0, want...)
}

// everywhere fails the test unless each of m's elements is want.
func everywhere[T tilemat.Element](t *testing.T, m *tilemat.Matrix[T], want T) {
	t.Helper()
	data, err := m.Data(ctx)
	must(t, err)
	if k := slices.IndexFunc(data, func(v T) bool { return v != want }); k >= 0 {
		t.Fatalf("%v: element %d is %v, want %v", m, k, data[k], want)
	}
}

// cpu returns the shared CPU device, for tests of what no back end has a say in.
func cpu(t testing.TB) *tilemat.Device { return devicetest.Device(t, "cpu") }

// monitored returns a device on dev's back end, under smaller limits.
func monitored(t testing.TB, dev *tilemat.Device, limits driver.Limits) (*tilemat.Device, *devicetest.Monitor) {
	monitor := devicetest.NewMonitor(t, devicetest.Driver(dev), limits)
	return devicetest.Over(monitor), monitor
}

// apart returns a device on dev's back end whose profile no other test touches.
func apart(dev *tilemat.Device) *tilemat.Device { return devicetest.Over(devicetest.Driver(dev)) }
