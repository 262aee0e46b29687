package small

import "github.com/tilemat/tilemat/internal/cpu/simd"

// Matrix is row-major. Each row is followed by the zeros that simd.Rows needs, except
// in a single column, whose elements are adjacent.
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float64
}

// Row returns row i.
//
//go:noinline
func (a *Matrix) Row(i int) []float64 { return a.Data[i*a.Stride:][:a.Cols] }

// from returns the memory from element (i, j) on.
//
//go:noinline
func (a *Matrix) from(i, j int) []float64 { return a.Data[i*a.Stride+j:] }

// block returns so many rows from element (i, j) on. It is not for a single column.
func (a *Matrix) block(i, j, rows int) *simd.Rows {
	return &simd.Rows{Data: a.from(i, j), Count: rows, Length: a.Cols - j, Stride: a.Stride}
}

//go:noinline
func (a *Matrix) swapRows(i, k int) {
	upper, lower := a.Row(i), a.Row(k)
	for j, x := range upper {
		upper[j], lower[j] = lower[j], x
	}
}

// Workspace hands out memory, which lasts until Reset. Its zero value is ready for use.
type Workspace struct {
	floats                   []float64
	matrices                 [12]Matrix
	usedFloats, usedMatrices int
}

// Reset takes back all the memory.
func (w *Workspace) Reset() {
	clear(w.floats[:w.usedFloats])
	w.usedFloats, w.usedMatrices = 0, 0
}

// vector returns n zeros, and the padding after them.
//
//go:noinline
func (w *Workspace) vector(n int) []float64 {
	n = padded(n)
	if w.usedFloats+n > len(w.floats) {
		w.floats, w.usedFloats = make([]float64, 2*len(w.floats)+n), 0
	}
	w.usedFloats += n
	return w.floats[w.usedFloats-n : w.usedFloats]
}

// indices returns n integers of 0.
//
//go:noinline
func (w *Workspace) indices(n int) []int { return simd.Cast[int](w.vector(n))[:n] }

// borrow is vector for a caller that clears the memory before it asks for any other.
//
//go:noinline
func (w *Workspace) borrow(n int) []float64 {
	v := w.vector(n)
	w.usedFloats -= len(v)
	return v
}

// padded adds the padding to a length, and as much as keeps what follows aligned.
func padded(n int) int { return (n + simd.RowPadding + 3) &^ 3 }

// Zeros returns a matrix of zeros.
func (w *Workspace) Zeros(rows, cols int) *Matrix {
	var a *Matrix
	if w.usedMatrices < len(w.matrices) {
		a = &w.matrices[w.usedMatrices]
		w.usedMatrices++
	} else {
		a = new(Matrix)
	}
	a.Rows, a.Cols, a.Stride = rows, cols, padded(cols)
	if cols == 1 {
		a.Stride = 1
	}
	a.Data = w.vector(rows * a.Stride)
	return a
}

// Identity returns a matrix with 1 on its diagonal.
//
//go:noinline
func (w *Workspace) Identity(rows, cols int) *Matrix {
	a := w.Zeros(rows, cols)
	for i := range min(rows, cols) {
		a.Data[i*a.Stride+i] = 1
	}
	return a
}

// Block returns a copy of the rows×cols block of a whose first element is (i, j).
func (w *Workspace) Block(a *Matrix, i, j, rows, cols int) *Matrix {
	block := w.Zeros(rows, cols)
	copyRows(block.Data, block.Stride, a.from(i, j), a.Stride, rows, cols)
	return block
}

// Load fills a from the elements at src[offset + i·rowStride + j·colStride].
func Load[T simd.Float](a *Matrix, src []T, offset, rowStride, colStride int) {
	if same, ok := any(src).([]float64); ok && colStride == 1 && rowStride > 0 && a.Cols >= leastCopiedLength {
		copyRows(a.Data, a.Stride, same[offset:], rowStride, a.Rows, a.Cols)
		return
	}
	data, cols, stride := a.Data, a.Cols, a.Stride
	for i := range a.Rows {
		row, at := data[i*stride:][:cols], offset+i*rowStride
		for j := range row {
			row[j] = float64(src[at])
			at += colStride
		}
	}
}

// Store rounds a into dst, row after row.
func Store[T simd.Float](dst []T, a *Matrix) {
	if same, ok := any(dst).([]float64); ok && a.Cols >= leastCopiedLength {
		copyRows(same, a.Cols, a.Data, a.Stride, a.Rows, a.Cols)
		return
	}
	data, cols, stride := a.Data, a.Cols, a.Stride
	for i := range a.Rows {
		row, to := data[i*stride:][:cols], dst[i*cols:][:cols]
		for j, x := range row {
			to[j] = T(x)
		}
	}
}

// leastCopiedLength is the length of a row from which copyRows beats a plain loop.
const leastCopiedLength = 8

func copyRows(dst []float64, dstStride int, src []float64, srcStride, rows, cols int) {
	simd.CopyLines(simd.Cast[byte](dst), 8*dstStride, simd.Cast[byte](src), 8*srcStride, rows, 8*cols)
}
