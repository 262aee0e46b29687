package sparse

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// In a browser the solvers are in another wasm module than the matrix. It reaches them as two
// dense matrices and a few numbers.

// Parts returns new handles on a's values and on the Int32 tables of its pattern, which carry
// any error, and the numbers that describe the tables.
func (a *Matrix) Parts() (values, tables *core.Matrix, numbers []int) {
	j, v, p := a.begin("Parts")
	for _, n := range p.numbers() {
		numbers = append(numbers, *n)
	}
	tables = j.Call.Matrix(p.device.Tables)
	return j.result(v), tables, numbers
}

// FromParts returns the operator of a matrix's Parts, or of contiguous copies of them on any
// device. It only borrows the handles.
func FromParts(values, tables *core.Matrix, numbers []int) *Operator {
	p := new(pattern)
	for i, n := range p.numbers() {
		*n = numbers[i]
	}
	return &Operator{Sparse: &Matrix{values, p}, tables: tables}
}

func (p *pattern) numbers() []*int {
	d := &p.device
	return []*int{&p.rows, &p.cols, &p.diagonalAt, &d.StartsAt, &d.BlocksAt, &d.Blocks, &d.Pieces, &d.LongRowsAt, &d.LongRows, &d.Longest}
}

// takePattern returns the pattern of a sparse operator. If that came from FromParts, the host has no copy of it.
func (j *job) takePattern(o *Operator) *pattern {
	p := *o.Sparse.layout()
	if o.tables != nil {
		p.device.Tables = j.Call.Input(o.tables)
		j.Call.SameType(driver.Int32, p.device.Tables.Type)
	}
	return &p
}

// fetchPattern waits for the host's copy of a pattern from takePattern, if there is none.
func (j *job) fetchPattern(p *pattern) {
	if p.starts == nil && j.reserve(4*int64(p.device.BlocksAt)) {
		tables := make([]int32, p.device.BlocksAt)
		j.Call.Read(j.ctx, p.table(0, len(tables)).Operand, core.Bytes(tables))
		p.columns, p.starts = tables[:p.device.StartsAt], tables[p.device.StartsAt:]
	}
}
