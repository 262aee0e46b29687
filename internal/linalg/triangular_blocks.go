package linalg

import (
	"github.com/tilemat/tilemat/internal/cpu"
)

// The triangular Sylvester equation and square root are recurrences on blocks, in which the
// blocks along one diagonal do not depend on each other. So a whole diagonal takes one wait:
// the host solves its blocks, and the device applies them to the rest as one batch of products.
// For that, the matrices are padded with zeros to whole blocks.

// The largest blocks. The host's work grows with their side, and the count of waits falls.
const (
	cpuBlockSide = 24
	gpuBlockSide = 48
)

// blocking cuts an order into count blocks of one side.
type blocking struct{ side, count int }

// blockingOf returns the blocking that pads a positive order least.
func (j *job) blockingOf(order int) blocking {
	most := gpuBlockSide
	if j.OnCPU() {
		most = cpuBlockSide
	}
	count := (order + most - 1) / most
	return blocking{(order + count - 1) / count, count}
}

// inWholeBlocks returns a copy of a that is padded with zeros.
func (j *job) inWholeBlocks(a *view, rows, cols blocking) *view {
	dst := j.Zeros(a.Type, rows.side*rows.count, cols.side*cols.count)
	j.Copy(dst.Sub(0, 0, a.Rows, a.Cols), a)
	return dst
}

// repeated returns a batch of count blocks of a matrix. The first is given, and each
// of the others lies so many rows down and columns right of the one before.
func repeated(first *view, count, down, right int) *view {
	return &view{Operand: first.Batched(count, down*first.RowStride+right*first.ColStride)}
}

// blockDiagonal returns the batch of the rows×cols blocks of a that start at
// block (i, k) and run down to the right.
func blockDiagonal(a *view, i, k, rows, cols, count int) *view {
	return repeated(a.Sub(i*rows, k*cols, rows, cols), count, rows, cols)
}

// hostBlocks are matrices of one shape on the host, one after another, and each by columns.
type hostBlocks struct {
	rows, cols int
	values     []complex128
}

func (h *hostBlocks) block(i int) []complex128 { return h.values[i*h.rows*h.cols:][:h.rows*h.cols] }

// readBlocks waits for the members of a batch.
func (j *job) readBlocks(batch *view) *hostBlocks {
	rows, cols, count := batch.Rows, batch.Cols, batch.Members()
	strip := j.Alloc(batch.Type, rows, cols*count)
	defer j.Free(strip)
	j.Copy(repeated(strip.SubCols(0, cols), count, 0, cols), batch)
	return &hostBlocks{rows, cols, j.read(strip)}
}

// solveBlocks stores in the batch dst what solve makes, in place, of each of the blocks.
func (j *job) solveBlocks(dst *view, blocks *hostBlocks, solve func(i int, block []complex128)) {
	rows, cols, count := dst.Rows, dst.Cols, dst.Members()
	if j.OK() && !j.Call.Dry() {
		cpu.ParallelFor(j.HostThreads(), count, func(i int) { solve(i, blocks.block(i)) })
	}
	strip := j.Upload(dst.Type, rows, cols*count, blocks.values)
	j.Copy(dst, repeated(strip.SubCols(0, cols), count, 0, cols))
	j.Free(strip)
	j.throttle.Yield()
}

// blockedTriangle is an upper triangular matrix in whole blocks, with a copy
// on the host of those on its diagonal.
type blockedTriangle struct {
	blocking
	order    int
	padded   *view
	diagonal *hostBlocks
}

// inBlocks takes a complex matrix that is not empty, and has zeros under its diagonal.
func (j *job) inBlocks(t *view) *blockedTriangle {
	b := j.blockingOf(t.Rows)
	padded := j.inWholeBlocks(t, b, b)
	return &blockedTriangle{b, t.Rows, padded, j.readBlocks(blockDiagonal(padded, 0, 0, b.side, b.side, b.count))}
}

// matrix returns the triangle without its padding.
func (t *blockedTriangle) matrix() *view { return t.padded.Sub(0, 0, t.order, t.order) }

// addMultiple adds factor·x to y.
func addMultiple(y []complex128, factor complex128, x []complex128) {
	for i, v := range x[:len(y)] {
		y[i] += factor * v
	}
}

// quotientOrZero is x/pivot, but 0 for a pivot of 0. That is the solution in the
// padding, and between two zero eigenvalues of a square root.
func quotientOrZero(x, pivot complex128) complex128 {
	if pivot == 0 {
		return 0
	}
	return x / pivot
}
