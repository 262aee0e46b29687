package cpu

import (
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
)

// tile is a rectangle of one member of an operand, whose first element is (i, j).
// In scratch memory it is a run of lines of the operand's Compute type: rows, or
// columns if byColumn is set.
type tile struct {
	member, i, j int
	rows, cols   int
	byColumn     bool
}

func (t tile) size() int { return t.rows * t.cols }

// lines returns the count of lines and their length.
func (t tile) lines() (count, length int) {
	if t.byColumn {
		return t.cols, t.rows
	}
	return t.rows, t.cols
}

// stridedLines locates lines in memory: element k of line l is number at + l·line + k·step.
type stridedLines struct {
	bytes          []byte
	at, line, step int
}

// linesOf returns where a tile lies in an operand that is not packed.
func linesOf(o *driver.Operand, t tile) stridedLines {
	g := stridedLines{bytesOf(o.Buf), o.Offset + t.member*o.BatchStride + t.i*o.RowStride + t.j*o.ColStride, o.RowStride, o.ColStride}
	if t.byColumn {
		g.line, g.step = g.step, g.line
	}
	return g
}

// isGeneral reports whether each element of t is stored as in a general matrix.
func isGeneral(o *driver.Operand, t tile) bool {
	s := o.Storage
	if s == nil {
		return true
	}
	lo, hi := t.diagonals()
	specialDiagonal := (s.Unit || s.Mirror == driver.Hermitian) && lo <= 0 && hi >= 0
	return s.RowTri == 0 && s.ColTri == 0 && lo >= s.Lo && hi <= s.Hi && !specialDiagonal
}

// diagonals returns the least and the greatest j−i in t.
func (t tile) diagonals() (lo, hi int) { return t.j - (t.i + t.rows - 1), t.j + t.cols - 1 - t.i }

// noneStored reports whether no element of t is stored.
func noneStored(o *driver.Operand, t tile) bool {
	lo, hi := t.diagonals()
	return o.Storage != nil && (hi < o.Storage.Lo || lo > o.Storage.Hi)
}

// inPlace returns the memory from the start of t, and the distance between its
// lines, if the operand already holds them in scratch form. Else it returns nil.
func inPlace(o *driver.Operand, t tile) (bytes []byte, stride int) {
	if o.Type == driver.Float16 || o.Conj && o.Type.IsComplex() || !isGeneral(o, t) {
		return nil, 0
	}
	count, length := t.lines()
	g := linesOf(o, t)
	if count == 1 {
		g.line = length
	}
	if g.step != 1 && length > 1 || g.line < 0 {
		return nil, 0
	}
	return g.bytes[g.at*o.Type.Size():], g.line
}

// packedInPlace is inPlace for lines that must follow each other with no gap.
func packedInPlace(o *driver.Operand, t tile) []byte {
	bytes, stride := inPlace(o, t)
	if _, length := t.lines(); bytes == nil || stride != length {
		return nil
	}
	return bytes[:t.size()*o.Type.Size()]
}

// fetch returns t with no gaps between lines: in place if it can, or else in scratch.
func fetch(o *driver.Operand, t tile, scratch []byte) []byte {
	if bytes := packedInPlace(o, t); bytes != nil {
		return bytes
	}
	_, length := t.lines()
	load(scratch, length, o, t)
	return scratch[:t.size()*o.Type.Compute().Size()]
}

// load reads t into dst, whose lines are stride elements apart.
func load(dst []byte, stride int, o *driver.Operand, t tile) {
	if !isGeneral(o, t) {
		loadStored(dst, stride, o, t)
		return
	}
	count, length := t.lines()
	read(stridedLines{dst, 0, stride, 1}, linesOf(o, t), count, length, o.Type, o.Conj)
}

// store writes src, whose lines are stride elements apart, to the stored elements of t.
func store(o *driver.Operand, t tile, src []byte, stride int) {
	if !isGeneral(o, t) {
		storeStored(o, t, src, stride)
		return
	}
	count, length := t.lines()
	write(linesOf(o, t), stridedLines{src, 0, stride, 1}, count, length, o.Type, o.Conj)
}

// read copies elements of type t to ones of its Compute type.
func read(dst, src stridedLines, count, length int, t driver.DType, conj bool) {
	if t != driver.Float16 {
		write(dst, src, count, length, t, conj)
		return
	}
	to, from := cast[float32](dst.bytes), cast[uint16](src.bytes)
	for l := range count {
		simd.FromHalves(to[dst.at+l*dst.line:][:length], from, src.at+l*src.line, src.step)
	}
}

// write copies elements of t's Compute type to ones of type t.
func write(dst, src stridedLines, count, length int, t driver.DType, conj bool) {
	switch {
	case t == driver.Float16:
		to, from := cast[uint16](dst.bytes), cast[float32](src.bytes)
		for l := range count {
			simd.ToHalves(to, dst.at+l*dst.line, dst.step, from[src.at+l*src.line:][:length])
		}
	case t.Size() == 4:
		move[uint32](dst, src, count, length)
	case t.Size() == 8:
		move[uint64](dst, src, count, length)
	default:
		move[complex128](dst, src, count, length)
	}
	switch {
	case conj && t == driver.Complex64:
		conjugate[float32](dst, count, length)
	case conj && t == driver.Complex128:
		conjugate[float64](dst, count, length)
	}
}

func move[T any](dst, src stridedLines, count, length int) {
	// The loops below run along lines, so many short lines are better walked the other way.
	if length < 8 && count > length && (dst.step != 1 || src.step != 1 || length < 4) {
		dst.line, dst.step, src.line, src.step = dst.step, dst.line, src.step, src.line
		count, length = length, count
	}
	to, from := cast[T](dst.bytes), cast[T](src.bytes)
	switch {
	case dst.step == 1 && src.step == 1 && dst.line >= 0 && src.line >= 0:
		simd.CopyLines(to[dst.at:], dst.line, from[src.at:], src.line, count, length)
	case dst.step == 1 && src.line == 1 && dst.line > 0 && src.step > 0:
		simd.Transpose(to[dst.at:], dst.line, from[src.at:], src.step, count, length)
	case dst.line == 1 && src.step == 1 && dst.step > 0 && src.line > 0:
		simd.Transpose(to[dst.at:], dst.step, from[src.at:], src.line, length, count)
	case dst.step == 1 && src.step == 0:
		for l := range count {
			fill(to[dst.at+l*dst.line:][:length], from[src.at+l*src.line])
		}
	default:
		for l := range count {
			simd.Copy(to, dst.at+l*dst.line, dst.step, from, src.at+l*src.line, src.step, length)
		}
	}
}

// fill sets each element of s to v. Past a few, copying what is done is faster.
func fill[T any](s []T, v T) {
	done := min(len(s), 16)
	for i := range done {
		s[i] = v
	}
	for done < len(s) {
		done += copy(s[done:], s[:done])
	}
}

func conjugate[T simd.Float](g stridedLines, count, length int) {
	parts := cast[T](g.bytes)
	for l := range count {
		at := 2*(g.at+l*g.line) + 1
		for range length {
			parts[at] = -parts[at]
			at += 2 * g.step
		}
	}
}
