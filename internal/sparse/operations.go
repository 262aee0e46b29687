package sparse

import (
	"slices"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// gather is the elements of a column at the given rows, and 0 for a row of −1.
func gather(column, rows *view) term { return apply(driver.Take, column, rows) }

// T returns the transpose.
func (a *Matrix) T() *Matrix {
	j, values, p := a.begin("T")
	return j.finish(j.transpose(p, values, false))
}

// H returns the conjugate transpose.
func (a *Matrix) H() *Matrix {
	j, values, p := a.begin("H")
	return j.finish(j.transpose(p, values, true))
}

func (j *job) transpose(p *pattern, values *view, conjugate bool) (*pattern, *view) {
	if !j.checkSize(p.cols, p.rows, len(p.columns)) {
		return noPattern, values
	}
	sources := make([]int32, len(p.columns))
	transposed := j.arrange(p.cols, p.rows, p.columns, rowsOfEntries(p.starts), func(k, entry int) { sources[entry] = int32(k) })
	indices := j.upload(sources)
	defer j.Free(indices)
	value := gather(values, indices)
	if conjugate && j.t.IsComplex() {
		value = apply(driver.Conj, value)
	}
	return transposed, j.vector(len(sources), value)
}

// Add returns a + b, which has an entry wherever either has one.
func (a *Matrix) Add(b *Matrix) *Matrix {
	j, left, p := a.begin("Add")
	right, q := j.input(b.Handle()), b.layout()
	if p.rows != q.rows || p.cols != q.cols {
		j.Call.Failf(core.ErrShape, "the shapes %d×%d and %d×%d differ", p.rows, p.cols, q.rows, q.cols)
	}
	if p == q {
		return j.finish(p, j.vector(left.Rows, add(left, right)))
	}
	most := left.Rows + right.Rows
	if !j.checkSize(p.rows, p.cols, most) || !j.reserve(16*int64(most)) {
		return j.fail()
	}
	// For each entry of the sum, sources has that of a, and most places on that of b.
	sources := slices.Repeat([]int32{-1}, 2*most)
	row, col := append(rowsOfEntries(p.starts), rowsOfEntries(q.starts)...), slices.Concat(p.columns, q.columns)
	sum := j.arrange(p.rows, p.cols, row, col, func(k, entry int) {
		if k >= left.Rows {
			k, entry = k-left.Rows, entry+most
		}
		sources[entry] = int32(k)
	})
	n := len(sum.columns)
	return j.finish(sum, j.vector(n, add(gather(left, j.upload(sources[:n])), gather(right, j.upload(sources[most:][:n])))))
}

// Scale returns s·a.
func (a *Matrix) Scale(s complex128) *Matrix {
	j, values, p := a.begin("Scale")
	return j.finish(p, j.vector(values.Rows, mul(values, j.Call.Scalar(j.t, s))))
}

// ScaleRows returns a with each row multiplied by its element of a vector.
func (a *Matrix) ScaleRows(factors *core.Matrix) *Matrix {
	j, values, p := a.begin("ScaleRows")
	if !j.reserve(4 * int64(values.Rows)) {
		return j.fail()
	}
	return j.scaleBy(p, values, factors, p.rows, j.upload(rowsOfEntries(p.starts)))
}

// ScaleCols returns a with each column multiplied by its element of a vector.
func (a *Matrix) ScaleCols(factors *core.Matrix) *Matrix {
	j, values, p := a.begin("ScaleCols")
	return j.scaleBy(p, values, factors, p.cols, p.table(0, values.Rows))
}

// scaleBy ends the job with each value multiplied by the one of count factors that which names.
func (j *job) scaleBy(p *pattern, values *view, factors *core.Matrix, count int, which *view) *Matrix {
	column := j.input(factors)
	if column.Cols != 1 {
		column.Operand = column.T()
	}
	if column.Rows != count || column.Cols != 1 {
		j.Call.Failf(core.ErrShape, "the matrix is %d×%d, so the factors must be a vector of %d, but they are %d×%d",
			p.rows, p.cols, count, factors.Rows(), factors.Cols())
	}
	return j.finish(p, j.vector(values.Rows, mul(values, gather(column, which))))
}

// Diagonal returns the main diagonal as a dense column.
func (a *Matrix) Diagonal() *core.Matrix {
	j, values, p := a.begin("Diagonal")
	return j.result(j.diagonal(p, values))
}

func (j *job) diagonal(p *pattern, values *view) *view {
	n := min(p.rows, p.cols)
	return j.vector(n, gather(values, p.table(p.diagonalAt, n)))
}

// Sum returns the dense sums along an axis.
func (a *Matrix) Sum(axis driver.Axis) *core.Matrix {
	j, values, p := a.begin("Sum")
	switch axis {
	case driver.All:
		return j.result(j.reduce(j.matrix(1, 1), driver.Sum, values))
	case driver.PerRow:
	case driver.PerColumn:
		p, values = j.transpose(p, values, false)
	default:
		j.Call.Failf(core.ErrArgument, "axis %d is none of All, PerRow and PerColumn", int(axis))
	}
	sums := j.matrix(p.rows, 1)
	j.multiply(sums, p, values, j.vector(p.cols, 1.0))
	if axis == driver.PerColumn {
		sums.Operand = driver.Dense(sums.Buf, j.t, 1, p.rows)
	}
	return j.result(sums)
}

// ToDense returns all the elements.
func (a *Matrix) ToDense() *core.Matrix {
	j, values, p := a.begin("ToDense")
	dense := j.set(j.matrix(p.rows, p.cols), 0.0)
	if j.reserve(4 * int64(values.Rows)) {
		places := rowsOfEntries(p.starts)
		for k, col := range p.columns {
			places[k] = places[k]*int32(p.cols) + col
		}
		j.Run(&driver.Scatter{Dst: driver.Dense(dense.Buf, j.t, p.rows*p.cols, 1), Src: values.Operand, Index: j.upload(places).Operand})
	}
	return j.result(dense)
}
