package selfcheck

import "github.com/tilemat/tilemat/internal/driver"

// Rows of sparseCols entries are long ones, and vectors of cgLength take several workgroups.
const sparseCols, cgLength = 1501, 3001

// sparseProduct multiplies so many columns by a matrix whose rows range from empty to full.
func sparseProduct(cols int) func(*trial) {
	return func(t *trial) {
		const rows = 301
		starts, columns := []int32{0}, []int32{}
		for i := range rows {
			for k := range sparseCols / (1 + i) * min((i+1)%7, 1) {
				columns = append(columns, int32((i+k)%sparseCols))
			}
			starts = append(starts, int32(len(columns)))
		}
		pattern, tables := driver.NewSparsePattern(t.typ, starts, columns)
		pattern.Tables = t.matrix(driver.Int32, len(tables), 1, func(i, _ int) complex128 { return complex(float64(tables[i]), 0) })
		t.run(&driver.SparseProduct{
			Dst: t.blank(t.typ, rows, cols), Src: t.random(sparseCols, cols), Values: t.random(len(columns), 1), Pattern: pattern,
		})
	}
}

// cgStep starts from a state of ones. Its α is then so small that nothing cancels.
func cgStep(t *trial) {
	vector := func() driver.Operand { return t.output(t.random(cgLength, 1)) }
	state := t.output(t.matrix(t.typ, driver.CGStateRows, 1, func(_, _ int) complex128 { return 1 }))
	t.run(&driver.CGStep{X: vector(), R: vector(), P: vector(), Q: vector(), Weights: vector(), State: state, Most: 2})
}
