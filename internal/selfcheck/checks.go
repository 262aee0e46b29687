package selfcheck

import (
	"errors"
	"math"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/gemm"
)

// check queues some primitives on matrices of one type.
type check struct {
	name string
	typ  driver.DType
	// terms is the length of its longest sum.
	terms int
	queue func(t *trial)
}

// checks lists them all. Each costs a kernel or two, whose compiling is most of
// the time, so types are sampled. Sizes are the least that reach each kernel on
// a large GPU, and mostly odd, so that edges are run too.
func checks() []check {
	const f32, f64, c64, c128, i32, f16 = driver.Float32, driver.Float64, driver.Complex64, driver.Complex128, driver.Int32, driver.Float16
	return []check{
		{"transfer", i32, 0, func(t *trial) { t.output(t.random(127, 127)) }},
		{"arithmetic", f32, 0, arithmetic(256, 260)},
		{"arithmetic", f16, 0, arithmetic(7, 9)},
		{"arithmetic", c128, 0, arithmetic(7, 9)},
		{"transposed copy", f32, 0, func(t *trial) { t.run(driver.Copy(t.blank(f32, 257, 301), t.random(301, 257).T())) }},
		{"functions", f32, 0, functions},
		{"functions", f64, 0, functions},
		{"functions", c64, 0, functions},
		{"random numbers", i32, 0, randomNumbers},
		{"scatter", f32, 0, scatter},
		{"scatter-add", i32, 0, scatterAdd},
		{"sort", f32, 0, sort(1, 300001, 300001)},
		{"top of rows", f64, 0, sort(9, 5001, 10)},
		{"search", f32, 0, search},

		{"sum", f32, 301 * 257, reduction(driver.Sum, driver.All)},
		{"sums of columns", f64, 301, reduction(driver.Sum, driver.PerColumn)},
		{"norms of rows", f32, 257, reduction(driver.Norm, driver.PerRow)},
		{"maxima of rows", f32, 0, reduction(driver.ArgMax, driver.PerRow)},
		{"distances", f32, 19, distances},
		{"cumulative sums of columns", f32, 301, scan(301, 33, driver.PerColumn)},
		{"cumulative sum", i32, 0, scan(1, 300001, driver.All)},
		{"softmax", f32, 301, softmax(false)},
		{"log-softmax", f32, 301, softmax(true)},
		{"Fourier transform", c64, 840, fourier(840, false)},
		{"Fourier transform", c128, 11, fourier(11, true)},
		{"sparse product with a vector", f32, sparseCols, sparseProduct(1)},
		{"sparse product", f32, sparseCols, sparseProduct(19)},
		{"step of conjugate gradients", f32, cgLength, cgStep},

		{"product in large tiles", f32, 77, tiledProduct(gemm.Large)},
		{"product in medium tiles", f32, 77, tiledProduct(gemm.Medium)},
		{"product in small tiles", f32, 77, tiledProduct(gemm.Small)},
		{"product in skinny tiles", f32, 77, tiledProduct(gemm.Skinny)},
		{"product of a strided view", f32, 385, stridedProduct},
		{"product", f16, 385, product(387, 389, 385)},
		{"product", f64, 136, product(136, 136, 136)},
		{"product", c64, 35, product(37, 39, 35)},
		{"matrix times vector", f32, 40001, product(3, 1, 40001)},
		{"batch of products", f32, 8, batchedProduct},

		{"triangular solve", f32, 67, triangularSolve},
		{"triangular solve", c64, 67, triangularSolve},
		{"LU", f32, 37, luPanel},
		{"LU", f64, 37, luPanel},
		{"Cholesky", f32, 69, choleskyPanel},
		{"Cholesky", c64, 69, choleskyPanel},
		{"Householder reflection", f32, 4099, reflection},
		{"QR", f32, 201, qrPanel},
		{"tridiagonal reduction", f32, 301, tridiagonalStep},
		{"batch of small solves", f32, smallOrder, smallProblems(driver.SmallSolve, smallOrder)},
		{"batch of small Cholesky", f32, smallOrder, smallProblems(driver.SmallCholesky, smallOrder)},
		{"batch of small QR", f32, smallOrder, smallProblems(driver.SmallQR, smallOrder, smallOrder)},
		{"batch of small eigenvalues", f32, smallOrder * smallOrder, smallProblems(driver.SmallEigh, 1)},
	}
}

// arithmetic computes (a·b + a) / (b + 1).
func arithmetic(rows, cols int) func(*trial) {
	return func(t *trial) {
		op := &driver.Map{Dst: t.blank(t.typ, rows, cols)}
		e := &op.Expr
		a, b := e.Load(t.random(rows, cols)), e.Load(t.random(rows, cols))
		e.Apply(driver.Div, e.Apply(driver.Add, e.Apply(driver.Mul, a, b), a), e.Apply(driver.Add, b, e.Scalar(t.typ, 1)))
		t.run(op)
	}
}

// functions gives each row of its result to another function. Real ones also get
// the values that a compiler's fast math may take to be impossible.
func functions(t *trial) {
	ops := []driver.Opcode{driver.Sqrt, driver.Exp, driver.Log, driver.Sin, driver.Tanh, driver.Atan}
	special := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, -1, 1000, -1000}
	const cols = 64
	x := t.matrix(t.typ, 1, cols, func(_, j int) complex128 {
		if j < len(special) && !t.typ.IsComplex() {
			return complex(special[j], 0)
		}
		return 4 * t.next()
	})
	op := &driver.Map{Dst: t.blank(t.typ, 1+len(ops), cols)}
	e := &op.Expr
	row, argument := e.Apply(driver.Row), e.Load(x.Broadcast(op.Dst.Rows, cols))
	value := argument
	for i, function := range ops {
		value = e.Apply(driver.Select, e.Apply(driver.Equal, row, e.Int(1+i)), e.Apply(function, argument), value)
	}
	t.run(op)
}

func randomNumbers(t *trial) {
	op := &driver.Map{Dst: t.blank(t.typ, 33, 35)}
	e := &op.Expr
	e.Keyed(driver.Random, t.typ, 0x0123456789abcdef, e.Apply(driver.Row), e.Apply(driver.Col))
	t.run(op)
}

func scatter(t *trial) {
	index := t.matrix(driver.Int32, 30, 1, func(i, _ int) complex128 { return complex(float64(7*i%41), 0) })
	t.run(&driver.Scatter{Dst: t.blank(t.typ, 41, 19), Src: t.random(30, 19), Index: index})
}

func scatterAdd(t *trial) {
	t.run(&driver.Scatter{Dst: t.blank(t.typ, 900, 3), Src: t.random(40001, 3), Index: t.random(40001, 1), Repeats: driver.AddUp})
}

// sort keeps the values of whole rows, or else the indices of the first few.
func sort(rows, cols, kept int) func(*trial) {
	return func(t *trial) {
		typ := t.typ
		if kept < cols {
			typ = driver.Int32
		}
		t.run(&driver.Sort{Dst: t.blank(typ, rows, kept), Src: t.random(rows, cols), Indices: kept < cols})
	}
}

func search(t *trial) {
	sorted := t.matrix(t.typ, 1, 301, func(_, j int) complex128 { return complex(float64(j)/300, 0) })
	t.run(&driver.Search{Dst: t.blank(driver.Int32, 30, 19), Sorted: sorted, Values: t.random(30, 19)})
}

func reduction(kind driver.Reduction, axis driver.Axis) func(*trial) {
	return func(t *trial) {
		op := &driver.Reduce{Rows: 301, Cols: 257, Kind: kind, Axis: axis}
		typ, rows, cols := t.typ, 1, 1
		if kind == driver.ArgMax {
			typ = driver.Int32
		}
		switch axis {
		case driver.PerRow:
			rows = op.Rows
		case driver.PerColumn:
			cols = op.Cols
		}
		op.Dst = t.blank(typ, rows, cols)
		op.Expr.Load(t.random(op.Rows, op.Cols))
		t.run(op)
	}
}

// distances has made-up inner products, so that some distances are kept and others summed anew.
func distances(t *trial) {
	t.run(&driver.Distances{
		Dst: t.output(t.random(30, 41)), A: t.random(30, 19), B: t.random(41, 19), SquaresA: t.random(30, 1), SquaresB: t.random(41, 1),
	})
}

func scan(rows, cols int, axis driver.Axis) func(*trial) {
	return func(t *trial) {
		t.run(&driver.Scan{Dst: t.blank(t.typ, rows, cols), Src: t.random(rows, cols), Axis: axis})
	}
}

// softmax has one row of huge values, which only exact brackets get right.
func softmax(log bool) func(*trial) {
	return func(t *trial) {
		src := t.matrix(t.typ, 9, 301, func(i, _ int) complex128 {
			if i == 0 {
				return 1e30
			}
			return 8 * t.next()
		})
		t.run(&driver.Softmax{Dst: t.blank(t.typ, src.Rows, src.Cols), Src: src, Log: log})
	}
}

func product(m, n, k int) func(*trial) {
	return func(t *trial) {
		t.run(&driver.Gemm{C: t.blank(t.typ, m, n), A: t.random(m, k), B: t.random(k, n), Alpha: 1})
	}
}

// tiledProduct runs the kernel for a class of shapes on a small product.
func tiledProduct(class gemm.Class) func(*trial) {
	return func(t *trial) {
		op := driver.Gemm{C: t.output(t.random(131, 133)), A: t.random(131, 77), B: t.random(77, 133), Alpha: 0.5, Beta: 2}
		if info := t.dev.Info(); info.Kind != driver.CPU {
			t.run(&gemm.Trial{Gemm: op, Tile: gemm.DefaultTile(info, gemm.Slot{Type: t.typ, Class: class})})
			if !errors.Is(t.err, driver.ErrUnsupported) {
				return
			}
			t.err = nil // The device allows this tile too few invocations, so its products take another.
		}
		t.run(&op)
	}
}

// stridedProduct takes every other column of A, which a GPU packs first.
func stridedProduct(t *trial) {
	const m, n, k = 387, 389, 385
	a := t.random(m, 2*k)
	a.Cols, a.ColStride = k, 2
	t.run(&driver.Gemm{C: t.blank(t.typ, m, n), A: a, B: t.random(k, n), Alpha: 1})
}

func batchedProduct(t *trial) {
	const count, order = 4099, 8
	members := func(stacked driver.Operand) driver.Operand {
		return stacked.Block(0, 0, order, order).Batched(count, order*order)
	}
	a, b, c := t.random(count*order, order), t.random(count*order, order), t.output(t.random(count*order, order))
	t.run(&driver.Gemm{C: members(c), A: members(a), B: members(b), Alpha: 1, Beta: 1})
}

// dominant returns a matrix with contiguous columns, in which the element of
// column j in row pivot(j) outweighs all the others, so that rounding errors stay
// small and cannot change a pivot. It is an output too.
func (t *trial) dominant(rows, cols int, pivot func(j int) int) driver.Operand {
	return t.output(t.matrix(t.typ, cols, rows, func(j, i int) complex128 {
		if i == pivot(j) {
			return complex(2+real(t.next()), 0)
		}
		return t.next() / complex(float64(cols), 0)
	})).T()
}

func onDiagonal(j int) int { return j }

func triangularSolve(t *trial) {
	a := t.dominant(67, 67, onDiagonal)
	a.Storage = &driver.Storage{Lo: -driver.Unbounded}
	t.run(&driver.TriangularSolve{A: a, B: t.output(t.random(67, 21))})
}

func luPanel(t *trial) {
	const rows, width = 1103, 37
	a := t.dominant(rows, width+5, func(j int) int { return (97*j + 5) % rows })
	t.run(&driver.LUPanel{A: a, Pivots: t.blank(driver.Int32, width, 1)})
}

func choleskyPanel(t *trial) {
	const rows, width = 201, 69
	t.run(&driver.CholeskyPanel{A: t.dominant(rows, width, onDiagonal), L: t.blank(t.typ, width, rows).T()})
}

func reflection(t *trial) {
	const rows, cols = 4099, 5
	t.run(&driver.Reflect{
		A: t.dominant(rows, cols, onDiagonal), X: t.random(1, rows).T(), V: t.blank(t.typ, 1, rows).T(), Beta: t.blank(t.typ, 1, 1),
	})
}

func qrPanel(t *trial) {
	const rows, width = 201, 11
	// What is left under the diagonal may differ, so A is no output.
	t.run(&driver.QRPanel{A: t.random(width, rows).T(), V: t.blank(t.typ, width, rows).T(), Beta: t.blank(t.typ, width, 1)})
}

func tridiagonalStep(t *trial) {
	const n = 301
	small := func(int, int) complex128 { return t.next() / 16 }
	t.run(&driver.TridiagonalStep{
		A: t.output(t.random(n, n)).T(), LastV: t.matrix(t.typ, n, 1, small), LastY: t.random(n, 1),
		V: t.blank(t.typ, n-1, 1), Y: t.blank(t.typ, n-1, 1), Beta: t.blank(t.typ, 1, 1),
	})
}

const smallOrder = 7

// smallProblems runs a method on a batch of positive definite matrices. Its results have so many columns.
func smallProblems(method driver.SmallMethod, resultCols ...int) func(*trial) {
	const count, n = 37, smallOrder
	members := func(stacked driver.Operand) driver.Operand {
		rows := stacked.Rows / count
		return stacked.Block(0, 0, rows, stacked.Cols).Batched(count, rows*stacked.Cols)
	}
	return func(t *trial) {
		op := &driver.Small{Method: method, Triangle: driver.LowerTriangle, Status: members(t.blank(driver.Int32, count, 1))}
		op.A = members(t.matrix(t.typ, count*n, n, func(i, j int) complex128 {
			if i%n == j {
				return 1 + t.next()
			}
			return t.next() / n
		}))
		if method == driver.SmallSolve {
			op.B = members(t.random(count*n, n))
		}
		for i, cols := range resultCols {
			op.Results[i] = members(t.blank(t.typ, count*n, cols))
		}
		t.run(op)
	}
}
