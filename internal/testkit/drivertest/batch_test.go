package drivertest

import (
	"fmt"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
)

// The other tests check each primitive on a single matrix. These check that each
// member of a batch comes out with the same bits as it does alone, and that no
// other memory changes. Their types and buffers follow those of the other tests,
// so that a software GPU has few new kernels to compile.

// scattered returns values in [−1, 1] that look random, depend only on their
// place, and are exact in every floating-point type.
func scattered(typ driver.DType) func(member, i, j int) complex128 {
	part := func(n int) float64 {
		hash := uint32(n) * 0x9e3779b1
		hash = (hash ^ hash>>15) * 0x85ebca6b
		return float64(int(hash>>21)-1024) / 1024
	}
	return func(member, i, j int) complex128 {
		n := 2 * ((member*10007+i)*10007 + j)
		if typ.IsComplex() {
			return complex(part(n), part(n+1))
		}
		return complex(part(n), 0)
	}
}

// dominant is scattered with a real diagonal of about the given size.
func dominant(typ driver.DType, diagonal int) func(member, i, j int) complex128 {
	return func(member, i, j int) complex128 {
		if i == j {
			return complex(float64(diagonal+member), 0)
		}
		return scattered(typ)(member, i, j)
	}
}

func inBuffer(buffer int, l Layout) Layout {
	l.Buffer = buffer
	return l
}

func repeated(l Layout) Layout {
	l.Repeat = true
	return l
}

// batchShape is a count of members, and their shape.
type batchShape struct {
	members    int
	rows, cols int
}

// eachBatchShape runs test for each shape as a subtest. n is the shape's position, for varying the layouts.
func eachBatchShape(t *testing.T, shapes []batchShape, test func(t *testing.T, n, members int, s shape)) {
	for n, s := range shapes {
		t.Run(fmt.Sprintf("%dx%dx%d", s.members, s.rows, s.cols), func(t *testing.T) { test(t, n, s.members, shape{s.rows, s.cols}) })
	}
}

func reduceCase(typ driver.DType, kind driver.Reduction, axis driver.Axis, members int, s shape, n int) batchCase {
	dst := batchOperand{typ: typ, shape: shape{1, 1}, layout: inBuffer(1, someLayouts[(n+2)%5]), backward: n%2 == 1, written: true}
	switch axis {
	case driver.PerRow:
		dst.shape.rows = s.rows
	case driver.PerColumn:
		dst.shape.cols = s.cols
	}
	switch kind {
	case driver.Norm:
		dst.typ = typ.Real()
	case driver.ArgMin, driver.ArgMax:
		dst.typ = driver.Int32
	}
	src := batchOperand{typ: typ, shape: s, layout: someLayouts[n%5], value: scattered(typ)}
	return batchCase{members, []batchOperand{src, dst}, func(o []driver.Operand) driver.Op {
		op := &driver.Reduce{Dst: o[1], Rows: s.rows, Cols: s.cols, Axis: axis, Kind: kind}
		op.Expr.Load(o[0])
		return op
	}}
}

func TestReduceBatches(t *testing.T) {
	sampledTypes(t, 1, realTypes[:2], func(t *testing.T, dev driver.Device, typ driver.DType) {
		// The larger shapes leave partial results, of one field for a sum and three for the others.
		shapes := []batchShape{{3, 3, 9001}, {2, 700, 33}, {9, 3, 5}, {3, 65, 70}, {2, 300, 3}}
		eachBatchShape(t, shapes, func(t *testing.T, n, members int, s shape) {
			for _, kind := range []driver.Reduction{driver.Sum, driver.Norm, driver.Min, driver.ArgMax} {
				for _, axis := range axes {
					reduceCase(typ, kind, axis, members, s, n).check(t, dev)
				}
			}
		})
		reduceCase(typ, driver.Sum, driver.PerColumn, 3, shape{0, 3}, 0).check(t, dev)

		sharedSource := reduceCase(typ, driver.Sum, driver.PerRow, 3, shape{3, 9001}, 0)
		sharedSource.operands[0].layout.Repeat = true
		sharedSource.check(t, dev)
	})
}

// sameShapeCase is a primitive whose destination has the shape and type of its source.
func sameShapeCase(typ driver.DType, members int, s shape, src, dst Layout, op func(dst, src driver.Operand) driver.Op) batchCase {
	operands := []batchOperand{
		{typ: typ, shape: s, layout: src, value: scattered(typ)},
		{typ: typ, shape: s, layout: inBuffer(1, dst), backward: dst.ColMajor, written: true},
	}
	return batchCase{members, operands, func(o []driver.Operand) driver.Op { return op(o[1], o[0]) }}
}

func TestMapBatches(t *testing.T) {
	copying := func(dst, src driver.Operand) driver.Op { return driver.Copy(dst, src) }
	eachType(t, realTypes[:1], func(t *testing.T, dev driver.Device, typ driver.DType) {
		sameShapeCase(typ, 9, shape{31, 37}, someLayouts[2], someLayouts[3], copying).check(t, dev)
		sameShapeCase(typ, 3, shape{31, 37}, repeated(Layout{}), someLayouts[4], copying).check(t, dev)
		// Large work moves four elements at a time.
		sameShapeCase(typ, 3, shape{160, 160}, Layout{}, Layout{Pad: 4}, copying).check(t, dev)
	})
}

func scanCase(typ driver.DType, axis driver.Axis, members int, s shape, src, dst Layout) batchCase {
	return sameShapeCase(typ, members, s, src, dst, func(dst, src driver.Operand) driver.Op {
		return &driver.Scan{Dst: dst, Src: src, Axis: axis}
	})
}

func TestScanBatches(t *testing.T) {
	sampledTypes(t, 1, []driver.DType{driver.Float32, driver.Float64, driver.Complex64}, func(t *testing.T, dev driver.Device, typ driver.DType) {
		// Lines of several tiles, of several levels of runs, and of one run.
		eachBatchShape(t, []batchShape{{3, 2, 4100}, {2, 300, 40}, {9, 3, 5}}, func(t *testing.T, n, members int, s shape) {
			for _, axis := range axes {
				scanCase(typ, axis, members, s, someLayouts[n], someLayouts[2*n%5]).check(t, dev)
			}
			scanCase(typ, driver.PerRow, members, s, repeated(someLayouts[n]), someLayouts[3]).check(t, dev)
		})
	})
}

func softmaxCase(typ driver.DType, log bool, members int, s shape, src, dst Layout) batchCase {
	return sameShapeCase(typ, members, s, src, dst, func(dst, src driver.Operand) driver.Op {
		return &driver.Softmax{Dst: dst, Src: src, Log: log}
	})
}

func TestSoftmaxBatches(t *testing.T) {
	sampledTypes(t, 1, realTypes, func(t *testing.T, dev driver.Device, typ driver.DType) {
		// The last rows are too long for one kernel.
		eachBatchShape(t, []batchShape{{9, 300, 3}, {3, 5, 1025}, {2, 2, 8193}}, func(t *testing.T, n, members int, s shape) {
			softmaxCase(typ, false, members, s, someLayouts[n+1], someLayouts[n+2]).check(t, dev)
			softmaxCase(typ, true, members, s, repeated(someLayouts[n]), Layout{}).check(t, dev)
		})
	})
}

// scatterCase sends the rows to other places in each member, some of them out of range.
func scatterCase(typ driver.DType, members int, s shape, src, index Layout) batchCase {
	places := func(member, i, _ int) complex128 { return complex(float64((i+member)%(s.rows+2)-1), 0) }
	operands := []batchOperand{
		{typ: typ, shape: s, layout: src, value: scattered(typ)},
		{typ: driver.Int32, shape: shape{s.rows, 1}, layout: inBuffer(1, index), value: places},
		{typ: typ, shape: s, layout: inBuffer(2, someLayouts[3]), backward: true, value: dominant(typ, 2), written: true},
	}
	return batchCase{members, operands, func(o []driver.Operand) driver.Op {
		return &driver.Scatter{Src: o[0], Index: o[1], Dst: o[2]}
	}}
}

func TestScatterBatches(t *testing.T) {
	eachType(t, []driver.DType{driver.Float16, driver.Complex64}, func(t *testing.T, dev driver.Device, typ driver.DType) {
		scatterCase(typ, 9, shape{5, 67}, someLayouts[2], someLayouts[2]).check(t, dev)
		scatterCase(typ, 3, shape{5, 67}, repeated(Layout{}), Layout{}).check(t, dev)
		scatterCase(typ, 3, shape{5, 67}, Layout{}, repeated(Layout{})).check(t, dev)
	})
}

var factorTypes = []driver.DType{driver.Float32, driver.Complex64, driver.Float64, driver.Complex128}

// triangularCase solves for B of shape s.
func triangularCase(typ driver.DType, members int, s shape, storage driver.Storage, a, b Layout) batchCase {
	a.Storage = &storage
	operands := []batchOperand{
		{typ: typ, shape: shape{s.rows, s.rows}, layout: a, value: dominant(typ, 9)},
		{typ: typ, shape: s, layout: inBuffer(1, b), backward: b.ColMajor, value: scattered(typ), written: true},
	}
	return batchCase{members, operands, func(o []driver.Operand) driver.Op { return &driver.TriangularSolve{A: o[0], B: o[1]} }}
}

func TestTriangularSolveBatches(t *testing.T) {
	lower, upper := driver.Storage{Lo: -driver.Unbounded}, driver.Storage{Hi: driver.Unbounded}
	packed := driver.Storage{Lo: -driver.Unbounded, RowTri: 1}
	sampledTypes(t, 2, factorTypes, func(t *testing.T, dev driver.Device, typ driver.DType) {
		triangularCase(typ, 9, shape{33, 37}, lower, someLayouts[2], someLayouts[3]).check(t, dev)
		triangularCase(typ, 3, shape{driver.MaxTriangle, 3}, upper, repeated(someLayouts[1]), Layout{}).check(t, dev)
		triangularCase(typ, 3, shape{7, 1}, packed, Layout{}, someLayouts[4]).check(t, dev)
	})
}

// byColumns is a layout that the steps of the factorizations take.
var byColumns = Layout{ColMajor: true, Skew: 1, Pad: 1}

// luCase factors all the columns but for start of them on the left, and one on the right.
func luCase(typ driver.DType, members int, s shape, start int) batchCase {
	operands := []batchOperand{
		{typ: typ, shape: s, layout: byColumns, backward: start > 0, value: scattered(typ), written: true},
		{typ: driver.Int32, shape: shape{s.cols - start - 1, 1}, layout: inBuffer(1, byColumns), written: true},
	}
	return batchCase{members, operands, func(o []driver.Operand) driver.Op { return &driver.LUPanel{A: o[0], Pivots: o[1], Start: start} }}
}

func TestLUPanelBatches(t *testing.T) {
	sampledTypes(t, 1, factorTypes, func(t *testing.T, dev driver.Device, typ driver.DType) {
		luCase(typ, 3, shape{70, 22}, 2).check(t, dev)
		luCase(typ, 9, shape{4, 5}, 0).check(t, dev)
	})
}

func choleskyCase(typ driver.DType, members int, s shape, a Layout) batchCase {
	operands := []batchOperand{
		{typ: typ, shape: s, layout: a, value: dominant(typ, 2*s.cols)},
		{typ: typ, shape: s, layout: byColumns, backward: !a.Repeat, written: true},
	}
	return batchCase{members, operands, func(o []driver.Operand) driver.Op { return &driver.CholeskyPanel{A: o[0], L: o[1]} }}
}

func TestCholeskyPanelBatches(t *testing.T) {
	sampledTypes(t, 2, factorTypes, func(t *testing.T, dev driver.Device, typ driver.DType) {
		choleskyCase(typ, 3, shape{140, 70}, byColumns).check(t, dev)
		choleskyCase(typ, 9, shape{4, 4}, byColumns).check(t, dev)
		choleskyCase(typ, 3, shape{45, 7}, repeated(byColumns)).check(t, dev)
	})
}

func reflectCase(typ driver.DType, members int, s shape, a, x Layout) batchCase {
	operands := []batchOperand{
		{typ: typ, shape: s, layout: a, value: scattered(typ), written: true},
		{typ: typ, shape: shape{s.rows, 1}, layout: x, value: dominant(typ, 1)},
		{typ: typ, shape: shape{s.rows, 1}, layout: byColumns, backward: true, written: true},
		{typ: typ, shape: shape{1, 1}, layout: byColumns, written: true},
	}
	return batchCase{members, operands, func(o []driver.Operand) driver.Op { return &driver.Reflect{A: o[0], X: o[1], V: o[2], Beta: o[3]} }}
}

func TestReflectBatches(t *testing.T) {
	byRows := Layout{Pad: 1, Conj: true}
	sampledTypes(t, 1, factorTypes, func(t *testing.T, dev driver.Device, typ driver.DType) {
		reflectCase(typ, 9, shape{70, 11}, byColumns, byColumns).check(t, dev)
		reflectCase(typ, 3, shape{9, 37}, byRows, byRows).check(t, dev)
		reflectCase(typ, 3, shape{5, 0}, byColumns, repeated(byColumns)).check(t, dev)
	})
}

func TestQRPanelBatches(t *testing.T) {
	sampledTypes(t, 1, factorTypes, func(t *testing.T, dev driver.Device, typ driver.DType) {
		operands := []batchOperand{
			{typ: typ, shape: shape{70, 11}, layout: byColumns, value: scattered(typ), written: true},
			{typ: typ, shape: shape{70, 11}, layout: byColumns, backward: true, written: true},
			{typ: typ, shape: shape{11, 1}, layout: byColumns, written: true},
		}
		batchCase{9, operands, func(o []driver.Operand) driver.Op { return &driver.QRPanel{A: o[0], V: o[1], Beta: o[2]} }}.check(t, dev)
	})
}

func TestTridiagonalStepBatches(t *testing.T) {
	const n = 70
	sampledTypes(t, 1, factorTypes, func(t *testing.T, dev driver.Device, typ driver.DType) {
		operands := []batchOperand{
			{typ: typ, shape: shape{n, n}, layout: byColumns, value: scattered(typ), written: true},
			{typ: typ, shape: shape{n, 1}, layout: byColumns, backward: true, value: scattered(typ)},
			{typ: typ, shape: shape{n, 1}, layout: repeated(byColumns), value: dominant(typ, 1)},
			{typ: typ, shape: shape{n - 1, 1}, layout: byColumns, written: true},
			{typ: typ, shape: shape{n - 1, 1}, layout: byColumns, backward: true, written: true},
			{typ: typ, shape: shape{1, 1}, layout: byColumns, written: true},
		}
		batchCase{9, operands, func(o []driver.Operand) driver.Op {
			return &driver.TridiagonalStep{A: o[0], LastV: o[1], LastY: o[2], V: o[3], Y: o[4], Beta: o[5]}
		}}.check(t, dev)
	})
}

// pastTheGrid is more workgroups than one side of WebGPU's grid holds.
const pastTheGrid = 65540

func TestBatchesPastTheGrid(t *testing.T) {
	const typ = driver.Float32
	tiny := shape{2, 2}
	cases := []struct {
		name string
		batchCase
	}{
		{"scatter", scatterCase(driver.Complex64, pastTheGrid, tiny, Layout{}, Layout{})},
		{"scan", scanCase(typ, driver.PerRow, pastTheGrid, tiny, Layout{}, Layout{})},
		{"reduce", reduceCase(typ, driver.Sum, driver.All, pastTheGrid, tiny, 0)},
		{"softmax", softmaxCase(typ, false, pastTheGrid, tiny, Layout{}, Layout{})},
		{"triangular", triangularCase(typ, pastTheGrid, tiny, driver.Storage{Lo: -driver.Unbounded}, Layout{}, Layout{})},
		{"LU", luCase(typ, pastTheGrid, shape{2, 3}, 0)},
		{"Cholesky", choleskyCase(typ, pastTheGrid, tiny, byColumns)},
		{"reflect", reflectCase(typ, pastTheGrid, shape{2, 1}, byColumns, byColumns)},
	}
	EachWithBothKernels(t, func(t *testing.T, dev driver.Device) {
		for n, c := range cases {
			// A software GPU takes long over so many workgroups with barriers, and all
			// kernels find their member by the same code.
			if n >= 3 && dev.Info().Kind == driver.SoftwareGPU && !Full() {
				break
			}
			t.Run(c.name, func(t *testing.T) { c.check(t, dev) })
		}
	})
}
