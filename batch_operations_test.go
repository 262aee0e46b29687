package tilemat_test

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

// notMemberWise lists the rows of the table of operations that do not give a result for
// each member. All others must, and so must any that is added.
var notMemberWise = strings.Fields(`
	Zeros Ones Full Identity FromRows OneHot
	At Item MatMulOn Nonzero Unique
	Contains ArrayEqual AllClose Text`)

// A grouping is a way for the members of a batch to lie in a plain view.
type grouping int

const (
	belowEachOther grouping = iota
	transposedMembers
	oneInEachRow
	groupings
)

// A batchCase describes the arguments of an operation.
type batchCase struct {
	count, rows, cols int
	view              devicetest.View
	grouping          grouping
	// shared makes the second argument a plain matrix.
	shared, linked bool
}

// distinctMembers is the count after which members repeat, to spare the models.
const distinctMembers = 7

// layBatch returns the batch that repeats the models. It leaves out a first member, so
// that the batch has an offset.
func layBatch[T tilemat.Element](p tilemat.Place, c batchCase, models []model) *tilemat.Matrix[T] {
	var members [][]T
	for _, m := range models {
		if c.grouping == transposedMembers {
			m = m.transposed()
		}
		members = append(members, narrowed[T](m.data))
	}
	count, data := c.count+1, make([]T, c.rows*c.cols)
	for k := range c.count {
		data = append(data, members[k%len(members)]...)
	}
	switch c.grouping {
	case transposedMembers:
		return devicetest.Lay(p, c.view, count*c.cols, c.rows, data).Batched(count).T().Members(1, count)
	case oneInEachRow:
		return devicetest.Lay(p, c.view, count, c.rows*c.cols, data).RowsAsMembers(c.rows, c.cols).Members(1, count)
	}
	return devicetest.Lay(p, c.view, count*c.rows, c.cols, data).Batched(count).Members(1, count)
}

func TestOperationsOnBatches(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		t.Run("float32", func(t *testing.T) { testOperationsOnBatches[float32](t, dev) })
		t.Run("float64", func(t *testing.T) { testOperationsOnBatches[float64](t, dev) })
		t.Run("complex64", func(t *testing.T) { testOperationsOnBatches[complex64](t, dev) })
		t.Run("complex128", func(t *testing.T) { testOperationsOnBatches[complex128](t, dev) })
		t.Run("int32", func(t *testing.T) { testOperationsOnBatches[int32](t, dev) })
		t.Run("float16", func(t *testing.T) { testOperationsOnBatches[tilemat.Float16](t, dev) })
	})
}

func testOperationsOnBatches[T tilemat.Element](t *testing.T, dev *tilemat.Device) {
	dtype := devicetest.Type[T]()
	for k, op := range operations[T](t) {
		if name, _, _ := strings.Cut(op.name, "/"); slices.Contains(op.types, dtype) && op.runsOn(dev) && !slices.Contains(notMemberWise, name) {
			t.Run(op.name, func(t *testing.T) {
				for _, c := range batchCases(dev, dtype, op.name, k) {
					op.checkBatch(t, dev, c)
				}
			})
		}
	}
}

// batchCases returns the cases for row k of the table. Where there is no time for every
// view, the rows take turns.
func batchCases(dev *tilemat.Device, dtype driver.DType, name string, k int) []batchCase {
	var cases []batchCase
	add := func(count, rows, cols int) *batchCase {
		turn := k + len(cases)
		cases = append(cases, batchCase{count: count, rows: rows, cols: cols,
			view: devicetest.Views[turn%len(devicetest.Views)], grouping: grouping(turn) % groupings})
		return &cases[len(cases)-1]
	}
	add(0, 3, 4)
	// One operation stands for each primitive, and for each way to use Map.
	primitive := slices.Contains(strings.Fields(`Add Sum/All ArgMax/All Sum/PerColumn Max/PerRow CumSum/All CumSum/PerColumn
		Softmax MatMul Gemm GatherRows SetRows`), name)
	if primitive || thorough(dev) || dtype == driver.Float32 {
		add(9, 3, 4)
	}
	if drivertest.Full() || thorough(dev) && (primitive || runtime.GOOS != "js") {
		for range len(devicetest.Views) * int(groupings) {
			add(9, 3, 4)
		}
		add(1, 5, 6)
		add(3, 0, 6)
		add(4, 1, 2)
		add(9, 3, 4).linked = true
		add(0, 3, 4).linked = true
		add(9, 3, 4).shared = name != "SetData"
	}
	if primitive && (dtype == driver.Float32 || thorough(dev)) {
		add(1, 5, 6)
		add(3, 9, 10).shared = true
		add(2, 200, 6)
		add(2, 7, 200)
	}
	if primitive && (dtype == driver.Float32 || drivertest.Full()) {
		add(66000, 2, 2)
	}
	return cases
}

func (op *operation[T]) checkBatch(t *testing.T, dev *tilemat.Device, c batchCase) {
	if op.filled && c.rows*c.cols == 0 {
		return
	}
	scope := dev.NewScope()
	defer scope.Close()
	dtype, random := devicetest.Type[T](), rand.New(rand.NewPCG(uint64(c.rows), 2))
	distinct := min(max(c.count, 1), distinctMembers)
	var models [3][]model
	var args [3]*tilemat.Matrix[T]
	for k := range args {
		for range distinct {
			models[k] = append(models[k], sample(random, dtype, c.rows, c.cols, op.domain))
		}
		if k == 1 && c.shared {
			models[k] = slices.Repeat(models[k][:1], distinct)
			args[k] = devicetest.Lay(scope, c.view, c.rows, c.cols, narrowed[T](models[k][0].data))
		} else {
			args[k] = layBatch[T](scope, c, models[k])
		}
		if c.linked {
			args[k] = args[k].Link().Neg().Neg()
		}
	}
	result := op.run(args[0], args[1], args[2])
	got := devicetest.Values(t, result)
	for first := range distinct {
		want := op.want(models[0][first], models[1][first], models[2][first])
		if !result.IsBatch() || result.Count() != c.count || result.Rows() != want.rows || result.Cols() != want.cols || len(got) != c.count*len(want.data) {
			t.Fatalf("of %+v: got a %v with %d elements, want members of %d×%d", c, result, len(got), want.rows, want.cols)
		}
		for member := first; member < c.count; member += distinct {
			for k, w := range want.data {
				if v := got[member*len(want.data)+k]; !op.accepts(dtype, v, w) {
					t.Fatalf("of %+v: element %d of member %d is %v, want %v", c, k, member, v, w)
				}
			}
		}
	}
}
