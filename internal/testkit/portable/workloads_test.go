package portable

import (
	"slices"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders"
	"github.com/tilemat/tilemat/shaders/gemm"
)

// This file lists the operations that are planned on each device. Together they
// reach every kernel in every type. A variant whose text differs only in how it
// walks memory is taken in float32, and in the types that have code of their own
// for it. Sizes leave partial tiles, as that is where a kernel goes out of bounds.

const (
	f16, f32, f64 = driver.Float16, driver.Float32, driver.Float64
	c64, c128     = driver.Complex64, driver.Complex128
	i32           = driver.Int32
)

// buffer stands for device memory.
type buffer struct {
	size int
	// indices are its contents, if a kernel takes positions from it.
	indices []int
}

func (b *buffer) Size() int { return b.size }

// matrix returns a row-major matrix that fills a buffer of its own.
func matrix(t driver.DType, rows, cols int) driver.Operand {
	return driver.Dense(&buffer{size: rows * cols * t.Size()}, t, rows, cols)
}

func columnMajor(t driver.DType, rows, cols int) driver.Operand { return matrix(t, cols, rows).T() }

func batchOf(count int, t driver.DType, rows, cols int) driver.Operand {
	return matrix(t, count*rows, cols).Block(0, 0, rows, cols).Batched(count, rows*cols)
}

// indexMatrix returns an Int32 matrix whose nth element is index(n).
func indexMatrix(rows, cols int, index func(n int) int) driver.Operand {
	o := matrix(i32, rows, cols)
	b := o.Buf.(*buffer)
	for n := range rows * cols {
		b.indices = append(b.indices, index(n))
	}
	return o
}

func lowerTriangle(o driver.Operand, mirror driver.Mirror) driver.Operand {
	o.Storage = &driver.Storage{Lo: -driver.Unbounded, Mirror: mirror}
	return o
}

// workloads returns the operations to plan on a device.
func workloads(info *driver.Info) []driver.Op {
	return slices.Concat(functions(), mapLayouts(), reductions(), scans(), orderings(), fourierPasses(info), sparseWork(),
		products(), tileTrials(info), solverSteps(), smallProblems(info))
}

// functions returns a Map for each opcode in each type that it takes.
func functions() (ops []driver.Op) {
	for _, t := range []driver.DType{f32, f64, c64, c128, i32} {
		for opcode := range driver.OpcodeCount {
			if takes(opcode, t) {
				ops = append(ops, function(opcode, t))
			}
		}
	}
	for _, from := range driver.DTypes {
		for _, to := range driver.DTypes {
			ops = append(ops, driver.Copy(matrix(to, 3, 5), matrix(from, 3, 5)))
		}
		ops = append(ops, driver.Fill(matrix(from, 3, 5), 1))
	}
	return ops
}

// takes reports whether an opcode is defined for arguments of type t.
func takes(opcode driver.Opcode, t driver.DType) bool {
	if opcode == driver.Load || opcode == driver.Scalar || opcode == driver.Convert {
		return false // the copies and fills cover them
	}
	return opcode.Definition().Types.Has(t)
}

func function(opcode driver.Opcode, t driver.DType) *driver.Map {
	var e driver.Expr
	load := func() driver.Value { return e.Load(matrix(t, 3, 5)) }
	switch opcode {
	case driver.Take:
		e.Take(matrix(t, 4, 2), e.Apply(driver.Col), e.Apply(driver.Row))
	case driver.Random, driver.Shuffle:
		e.Keyed(opcode, t, 1, e.Apply(driver.Col), e.Int(5))
	case driver.Select:
		e.Apply(opcode, e.Apply(driver.Row), load(), load())
	default:
		var args []driver.Value
		for range opcode.Args() {
			args = append(args, load())
		}
		e.Apply(opcode, args...)
	}
	return &driver.Map{Dst: matrix(e.Type(), 3, 5), Expr: e}
}

// mapLayouts returns the ways in which an element-wise kernel walks large matrices.
func mapLayouts() (ops []driver.Op) {
	for _, t := range driver.DTypes {
		inPlace, halves := matrix(t, 261, 263), matrix(t, 2*260, 268)
		ops = append(ops,
			driver.Copy(matrix(t, 260, 268), matrix(t, 260, 268)),
			driver.Copy(matrix(t, 260, 268), columnMajor(t, 260, 268)),
			driver.Copy(inPlace, inPlace),
			driver.Copy(halves.Block(0, 0, 260, 268), halves.Block(260, 0, 260, 1).Broadcast(260, 268)),
			driver.Copy(lowerTriangle(matrix(t, 9, 9), driver.Hermitian), lowerTriangle(matrix(t, 9, 9), driver.Hermitian)),
			&driver.Scatter{Dst: matrix(t, 7, 5), Src: matrix(t, 6, 5), Index: indexMatrix(6, 1, func(n int) int { return 7 - n })},
		)
	}
	return ops
}

func reductions() (ops []driver.Op) {
	add := func(kind driver.Reduction, axis driver.Axis, src driver.Operand) {
		t := src.Type
		switch kind {
		case driver.Norm:
			t = t.Real()
		case driver.ArgMax:
			t = i32
		}
		dst := map[driver.Axis]driver.Operand{
			driver.All: matrix(t, 1, 1), driver.PerRow: matrix(t, src.Rows, 1), driver.PerColumn: matrix(t, 1, src.Cols),
		}[axis]
		op := &driver.Reduce{Dst: dst, Rows: src.Rows, Cols: src.Cols, Axis: axis, Kind: kind}
		op.Expr.Load(src)
		ops = append(ops, op)
	}
	// Min and ArgMin differ from their opposites only in a parameter.
	for _, kind := range []driver.Reduction{driver.Sum, driver.Product, driver.Norm, driver.Max, driver.ArgMax} {
		for _, t := range driver.DTypes {
			if kind == driver.Sum || kind == driver.Product || kind == driver.Norm && t != i32 || kind != driver.Norm && !t.IsComplex() {
				add(kind, driver.All, matrix(t, 261, 263))
			}
		}
		add(kind, driver.PerRow, matrix(f32, 37, 67))
		add(kind, driver.PerColumn, matrix(f32, 67, 37))
		add(kind, driver.All, matrix(f32, 8192, 8192))
	}
	for _, t := range []driver.DType{f32, f64} {
		ops = append(ops, &driver.Distances{
			Dst: matrix(t, 7, 5), A: matrix(t, 7, 3), B: matrix(t, 5, 3), SquaresA: matrix(t, 7, 1), SquaresB: matrix(t, 5, 1), Root: true,
		})
	}
	return ops
}

func scans() (ops []driver.Op) {
	for _, t := range driver.DTypes {
		ops = append(ops,
			&driver.Scan{Dst: matrix(t, 37, 5), Src: matrix(t, 37, 5), Axis: driver.PerColumn},
			&driver.Scan{Dst: matrix(t, 2, 2101), Src: matrix(t, 2, 2101), Axis: driver.PerRow},
		)
	}
	for _, t := range []driver.DType{f16, f32, f64} {
		for _, cols := range []int{37, 1101, 9001} {
			for _, log := range []bool{false, true} {
				ops = append(ops, &driver.Softmax{Dst: matrix(t, 3, cols), Src: matrix(t, 3, cols), Log: log})
			}
		}
	}
	return ops
}

func orderings() (ops []driver.Op) {
	for _, t := range []driver.DType{f32, f64, i32} {
		ops = append(ops,
			&driver.Sort{Dst: matrix(t, 2, 2700), Src: matrix(t, 2, 2700)},
			&driver.Sort{Dst: matrix(i32, 2, 2700), Src: matrix(t, 2, 2700), Indices: true},
			&driver.Sort{Dst: matrix(i32, 2, 3), Src: matrix(t, 2, 2700), Indices: true},
			&driver.Search{Dst: matrix(i32, 3, 5), Sorted: matrix(t, 1, 37), Values: matrix(t, 3, 5)},
		)
	}
	for _, t := range driver.DTypes {
		index := indexMatrix(300, 1, func(n int) int { return n % 9 })
		ops = append(ops, &driver.Scatter{Dst: matrix(t, 7, 2), Src: matrix(t, 300, 2), Index: index, Repeats: driver.AddUp})
	}
	return append(ops,
		&driver.Sort{Dst: matrix(f16, 37, 7), Src: matrix(f16, 37, 7)},
		// These have long runs.
		&driver.Sort{Dst: matrix(f32, 1, 270001), Src: matrix(f32, 1, 270001)},
		&driver.Sort{Dst: matrix(i32, 1, 270001), Src: matrix(f32, 1, 270001), Indices: true},
		&driver.Sort{Dst: matrix(f64, 1, 270001), Src: matrix(f64, 1, 270001)},
	)
}

func product(t driver.DType, m, n, k int) *driver.Gemm {
	return &driver.Gemm{C: matrix(t, m, n), A: matrix(t, m, k), B: matrix(t, k, n), Alpha: 2, Beta: 3}
}

func batchedProduct(count int, t driver.DType, m, n, k int) *driver.Gemm {
	return &driver.Gemm{C: batchOf(count, t, m, n), A: batchOf(count, t, m, k), B: batchOf(count, t, k, n), Alpha: 2, Beta: 3}
}

func products() (ops []driver.Op) {
	for _, t := range driver.DTypes {
		ops = append(ops,
			product(t, 37, 1, 67),     // matrix times vector
			product(t, 1, 1, 20001),   // split along the inner dimension
			product(t, 37, 35, 19),    // small tiles
			product(t, 131, 129, 133), // emulated float64 takes products of bytes
			product(t, 2048, 2048, 2048),
			batchedProduct(1101, t, 14, 12, 8),
		)
	}
	for _, t := range []driver.DType{f32, c64} {
		structured := product(t, 37, 37, 37)
		structured.A, structured.C = lowerTriangle(structured.A, driver.Hermitian), lowerTriangle(structured.C, driver.Hermitian)
		tabled := batchedProduct(2, t, 37, 35, 19)
		tabled.Table = &driver.GemmTable{Offsets: indexMatrix(2, 3, func(int) int { return 0 }), Scalars: matrix(t, 2, 2)}
		ops = append(ops, structured, tabled)
	}
	aligned, transposed, update := product(f32, 36, 40, 20), product(f32, 37, 35, 19), product(f32, 36, 36, 20)
	aligned.A, transposed.B = columnMajor(f32, 36, 20), columnMajor(f32, 19, 35)
	whole := columnMajor(f32, 56, 56)
	update.C, update.A, update.B = whole.Block(20, 20, 36, 36), whole.Block(20, 0, 36, 20), whole.Block(0, 20, 20, 36)
	return append(ops, aligned, transposed, update,
		product(f32, 261, 263, 2),           // an outer product, as a Map
		product(f32, 1, 37, 4001),           // vector times matrix, in large workgroups
		product(f16, 9, 1, 7004),            // halves read in fours
		product(f16, 4097, 4097, 4097),      // a remainder past the tiles
		product(f16, 401, 401, 401),         // factors that tensor cores need aligned
		batchedProduct(1101, f32, 7, 13, 9), // tiny tiles
	)
}

// tileTrials returns a product for each built-in tile of the device, and in
// float32 for each that the tuner may choose instead.
func tileTrials(info *driver.Info) (ops []driver.Op) {
	for _, t := range []driver.DType{f32, f64, c64, c128} {
		for class := gemm.Large; class <= gemm.Skinny; class++ {
			tiles := gemm.Candidates(info, gemm.Slot{Type: t, Class: class})
			if t != f32 {
				tiles = tiles[:1]
			}
			for _, tile := range tiles {
				op := product(t, tile.Rows+4, tile.Cols+4, 2*tile.Depth+4)
				op.A = columnMajor(t, op.A.Rows, op.A.Cols)
				ops = append(ops, &gemm.Trial{Gemm: *op, Tile: tile})
			}
		}
	}
	return ops
}

func solverSteps() (ops []driver.Op) {
	for _, t := range []driver.DType{f32, f64, c64, c128} {
		lower := lowerTriangle(matrix(t, 37, 37), driver.Zeros)
		ops = append(ops,
			&driver.TriangularSolve{A: lower, B: matrix(t, 37, 5)},
			&driver.TriangularSolve{A: lower.T(), B: columnMajor(t, 37, 5)},
			&driver.LUPanel{A: columnMajor(t, 71, 23), Start: 2, Pivots: indexMatrix(19, 1, func(n int) int { return 2 + n + n%3*20 })},
			&driver.CholeskyPanel{L: columnMajor(t, 101, 67), A: columnMajor(t, 101, 67)},
			&driver.QRPanel{A: columnMajor(t, 71, 11), V: columnMajor(t, 71, 11), Beta: matrix(t, 11, 1)},
			&driver.TridiagonalStep{
				A: columnMajor(t, 71, 71), LastV: matrix(t, 71, 1), LastY: matrix(t, 71, 1),
				V: matrix(t, 70, 1), Y: matrix(t, 70, 1), Beta: matrix(t, 1, 1),
			},
		)
		for _, a := range []driver.Operand{columnMajor(t, 37, 3), matrix(t, 37, 11), columnMajor(t, 4099, 2)} {
			ops = append(ops, &driver.Reflect{A: a, X: matrix(t, a.Rows, 1), V: matrix(t, a.Rows, 1), Beta: matrix(t, 1, 1)})
		}
	}
	return ops
}

// smallProblems returns each method in each type, and in float32 also at a size that has other teams.
func smallProblems(info *driver.Info) (ops []driver.Op) {
	const count = 3
	add := func(t driver.DType, n int) {
		square, column, one := batchOf(count, t, n, n), batchOf(count, t, n, 1), batchOf(count, t, 1, 1)
		for method, results := range [][3]driver.Operand{
			driver.SmallSolve:       {column},
			driver.SmallInverse:     {square},
			driver.SmallDeterminant: {one, one, one},
			driver.SmallLU:          {batchOf(count, i32, n, 1), square, square},
			driver.SmallCholesky:    {square},
			driver.SmallQR:          {square, square},
			driver.SmallEigh:        {column, square},
			driver.SmallSVD:         {column, square, square},
		} {
			op := &driver.Small{Method: driver.SmallMethod(method), A: batchOf(count, t, n, n), Status: batchOf(count, i32, 1, 1)}
			for i, r := range results {
				if r.Rows > 0 {
					op.Results[i] = batchOf(count, r.Type, r.Rows, r.Cols)
				}
			}
			if op.Method == driver.SmallSolve {
				op.B = batchOf(count, t, n, 1)
			}
			if shaders.FitsSmall(info, op) {
				ops = append(ops, op)
			}
		}
	}
	for _, t := range []driver.DType{f32, f64, c64, c128} {
		add(t, 5)
	}
	add(f32, 17)
	return ops
}
