package sparse

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// FromTriplets returns the matrix with element k of values at (i[k], j[k]). Repeats add up.
func FromTriplets[I int | int32](p core.Place, t driver.DType, rows, cols int, i, j []I, values []byte) *Matrix {
	b := newJob(p.Begin("FromTriplets"), t)
	if len(i) != len(j) || len(values) != len(i)*t.Size() {
		b.Call.Failf(core.ErrShape, "there are %d row indices, %d column indices and %d values", len(i), len(j), len(values)/t.Size())
	}
	b.checkSize(rows, cols, len(i))
	return b.build(rows, cols, checkIndices(b, i, "row", rows), checkIndices(b, j, "column", cols), values)
}

// FromCSR returns the matrix whose row i has the entries from starts[i] to starts[i+1].
func FromCSR[I int | int32](p core.Place, t driver.DType, rows, cols int, starts, columns []I, values []byte) *Matrix {
	b := newJob(p.Begin("FromCSR"), t)
	switch {
	case !b.checkSize(rows, cols, len(columns)):
	case len(starts) != rows+1 || len(values) != len(columns)*t.Size():
		b.Call.Failf(core.ErrShape, "%d rows with %d column indices need %d starts and %d values, and there are %d and %d",
			rows, len(columns), rows+1, len(columns), len(starts), len(values)/t.Size())
	case starts[0] != 0 || int(starts[rows]) != len(columns):
		b.Call.Failf(core.ErrIndex, "the starts must run from 0 to the count of entries, %d, and run from %d to %d", len(columns), starts[0], starts[rows])
	}
	for i := 1; i <= rows && b.OK(); i++ {
		if starts[i] < starts[i-1] {
			b.Call.Failf(core.ErrIndex, "start %d at position %d is less than the one before it", starts[i], i)
		}
	}
	if !b.OK() {
		return b.fail()
	}
	return b.build(rows, cols, rowsOfEntries(starts), checkIndices(b, columns, "column", cols), values)
}

// checkIndices returns the indices as int32, unless one is out of range.
func checkIndices[I int | int32](j *job, indices []I, axis string, count int) []int32 {
	for k, index := range indices {
		if index < 0 || int(index) >= count {
			j.Call.Failf(core.ErrIndex, "%s index %d at position %d is out of range: the matrix has %d %ss", axis, index, k, count, axis)
			break
		}
	}
	narrow, same := any(indices).([]int32)
	if !same && j.OK() {
		narrow = make([]int32, len(indices))
		for k, index := range indices {
			narrow[k] = int32(index)
		}
	}
	return narrow
}

// Diagonals returns the matrix with each of the diagonals at its offset above the main one.
// A diagonal of one value is repeated.
func Diagonals(p core.Place, t driver.DType, rows, cols int, offsets []int, diagonals [][]byte) *Matrix {
	b, size := newJob(p.Begin("Diagonals"), t), t.Size()
	if len(offsets) != len(diagonals) {
		b.Call.Failf(core.ErrShape, "there are %d offsets and %d diagonals", len(offsets), len(diagonals))
	}
	b.checkSize(rows, cols, 0)
	length := func(offset int) int { return min(rows+min(offset, 0), cols-max(offset, 0)) }
	var entries int64
	for d := 0; d < len(offsets) && b.OK(); d++ {
		offset, given := offsets[d], len(diagonals[d])/size
		if offset < -rows || offset > cols {
			b.Call.Failf(core.ErrIndex, "offset %d at position %d is out of range for a %d×%d matrix", offset, d, rows, cols)
		} else if given != 1 && given != length(offset) {
			b.Call.Failf(core.ErrShape, "the diagonal at offset %d has %d values, and needs %d or 1", offset, given, length(offset))
		}
		entries += int64(length(offset))
	}
	count := int(min(entries, driver.MaxElements))
	if !b.checkSize(rows, cols, count) || !b.reserve(entries*int64(8+size)) {
		return b.fail()
	}
	row, col, values := make([]int32, 0, count), make([]int32, 0, count), make([]byte, 0, count*size)
	for d, offset := range offsets {
		for k := range length(offset) {
			row, col = append(row, int32(k-min(offset, 0))), append(col, int32(k+max(offset, 0)))
			values = append(values, diagonals[d][k*size%len(diagonals[d]):][:size]...)
		}
	}
	return b.build(rows, cols, row, col, values)
}

// FromDense waits for m, and returns a matrix of its elements that are not 0.
func FromDense(ctx context.Context, m *core.Matrix) *Matrix {
	b, size := newJob(m.Begin("FromDense"), m.Type()), m.Type().Size()
	dense := b.input(m)
	// That leaves room for the indices, were no element 0.
	if !b.OK() || !b.reserve(int64(dense.Rows)*int64(dense.Cols)*int64(size+8)) {
		return b.fail()
	}
	data := make([]byte, dense.Rows*dense.Cols*size)
	b.Call.Read(ctx, dense.Operand, data)
	var row, col []int32
	for k := range dense.Rows * dense.Cols {
		if element := data[k*size:][:size]; core.Decode(b.t, element) != 0 {
			copy(data[len(row)*size:], element)
			row, col = append(row, int32(k/dense.Cols)), append(col, int32(k%dense.Cols))
		}
	}
	b.checkSize(dense.Rows, dense.Cols, len(row))
	return b.build(dense.Rows, dense.Cols, row, col, data[:len(row)*size])
}

// build ends the job with the matrix of triplets that have been checked. Repeats are
// added in double precision, in the order given.
func (j *job) build(rows, cols int, row, col []int32, values []byte) *Matrix {
	if !j.OK() {
		return j.fail()
	}
	size, last := j.t.Size(), -1
	sums, sum := make([]byte, len(values)), complex128(0)
	p := j.arrange(rows, cols, row, col, func(k, entry int) {
		value := core.Decode(j.t, values[k*size:])
		if entry == last {
			value += sum
		}
		sum, last = value, entry
		core.Encode(j.t, sums[entry*size:], sum)
	})
	return j.finish(p, &view{Operand: j.Call.Upload(j.t, len(p.columns), 1, sums[:len(p.columns)*size])})
}
