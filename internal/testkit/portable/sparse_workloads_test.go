package portable

import "github.com/tilemat/tilemat/internal/driver"

// sparseWork returns both sparse products in each type, with rows from long to empty, and
// the step of conjugate gradients with and without weights.
func sparseWork() (ops []driver.Op) {
	const rows, inner = 60, 1100
	for _, t := range []driver.DType{f32, f64, c64, c128} {
		starts, columns := []int32{0}, []int32{}
		for i := range rows {
			for k := range inner / (1 + i*i) {
				columns = append(columns, int32(k))
			}
			starts = append(starts, int32(len(columns)))
		}
		pattern, tables := driver.NewSparsePattern(t, starts, columns)
		pattern.Tables = indexMatrix(len(tables), 1, func(n int) int { return int(tables[n]) })
		for _, cols := range []int{1, 3} {
			ops = append(ops, &driver.SparseProduct{
				Dst: matrix(t, rows, cols), Src: matrix(t, inner, cols), Values: matrix(t, len(columns), 1), Pattern: pattern,
			})
		}
	}
	vector := func(t driver.DType) driver.Operand { return matrix(t, inner, 1) }
	for t, weights := range []driver.Operand{f32: vector(f32), f64: {}} {
		t := driver.DType(t)
		ops = append(ops, &driver.CGStep{
			X: vector(t), R: vector(t), P: vector(t), Q: vector(t), Weights: weights, State: matrix(t, driver.CGStateRows, 1), Most: 1,
		})
	}
	return ops
}
