package sparse

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// MatMul returns the product a·b, for a dense matrix or a batch b.
func (a *Matrix) MatMul(b *core.Matrix) *core.Matrix {
	j, values, p := a.begin("MatMul")
	src := &view{Operand: j.Call.InputBatch(b)}
	j.Call.SameType(j.t, src.Type)
	if p.cols != src.Rows {
		j.Call.Failf(core.ErrShape, "cannot multiply %d×%d by %d×%d: the inner dimensions differ", p.rows, p.cols, src.Rows, src.Cols)
	}
	dst := &view{Operand: j.Call.ScratchBatch(j.t, b.Count(), p.rows, src.Cols)}
	if b.Count() > 0 {
		j.multiply(dst, p, values, src)
	}
	if !b.IsBatch() {
		return j.result(dst)
	}
	product := j.Call.BatchMatrix(dst.Operand, b.Count())
	_ = j.Call.End() // the product carries it
	return product
}

// multiply stores a sparse matrix times src in dst, which is row-major.
func (j *job) multiply(dst *view, p *pattern, values, src *view) {
	// Each entry reads a whole row of src, so it pays to put those together first.
	if !src.Contiguous() || src.Conj {
		src = &view{Operand: j.Call.Clone(src.Operand)}
		defer j.Free(src)
	}
	j.Run(&driver.SparseProduct{Dst: dst.Operand, Src: src.Operand, Values: values.Operand, Pattern: p.device})
}
