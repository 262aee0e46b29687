package cpu

import "github.com/tilemat/tilemat/internal/driver"

// storedLine is one row or column of a tile of an operand with a Storage, put
// in terms of a row: a column is a row of the transpose.
type storedLine struct {
	o           *driver.Operand
	base        int // the position of element (0, 0)
	row         int
	first, end  int // the tile's columns
	lo, hi      int // the stored diagonals
	down, along progression
}

// progression gives the part of a position that one index contributes.
type progression struct{ stride, tri int }

func (p progression) at(i int) int { return i*p.stride + p.tri*(i*(i+1)/2) }

func firstLine(o *driver.Operand, t tile) storedLine {
	s, base := o.Storage, o.Offset+t.member*o.BatchStride
	rows, cols := progression{o.RowStride, s.RowTri}, progression{o.ColStride, s.ColTri}
	if t.byColumn {
		return storedLine{o, base, t.j, t.i, t.i + t.rows, -s.Hi, -s.Lo, cols, rows}
	}
	return storedLine{o, base, t.i, t.j, t.j + t.cols, s.Lo, s.Hi, rows, cols}
}

// mirrored returns the line that reads element (j, i) where l reads (i, j).
func (l storedLine) mirrored() storedLine {
	l.lo, l.hi, l.down, l.along = -l.hi, -l.lo, l.along, l.down
	return l
}

// transfer moves the stored elements in columns [from, to) between the operand
// and scratch, which holds the tile's part of the line.
func (l *storedLine) transfer(scratch []byte, from, to int, conj, storing bool) {
	from, to = max(from, l.first, l.row+l.lo), min(to, l.end, l.row+l.hi+1)
	run := to - from
	if l.along.tri != 0 {
		run = 1
	}
	for j := from; j < to; j += run {
		inOperand := stridedLines{bytesOf(l.o.Buf), l.base + l.down.at(l.row) + l.along.at(j), 0, l.along.stride}
		inScratch := stridedLines{scratch, j - l.first, 0, 1}
		if storing {
			write(inOperand, inScratch, 1, run, l.o.Type, conj)
		} else {
			read(inScratch, inOperand, 1, run, l.o.Type, conj)
		}
	}
}

// transferOffDiagonal is transfer for all but the diagonal element.
func (l *storedLine) transferOffDiagonal(scratch []byte, conj, storing bool) {
	l.transfer(scratch, l.first, l.row, conj, storing)
	l.transfer(scratch, l.row+1, l.end, conj, storing)
}

func loadStored(dst []byte, stride int, o *driver.Operand, t tile) {
	s, size := o.Storage, o.Type.Compute().Size()
	count, length := t.lines()
	hermitian := s.Mirror == driver.Hermitian && o.Type.IsComplex()
	if lo, hi := t.diagonals(); s.Mirror != driver.Zeros && noneStored(o, t) && (lo > 0 || hi < 0) {
		if image := (tile{t.member, t.j, t.i, t.cols, t.rows, !t.byColumn}); isGeneral(o, image) {
			read(stridedLines{dst, 0, stride, 1}, linesOf(o, image), count, length, o.Type, o.Conj != hermitian)
			return
		}
	}
	l := firstLine(o, t)
	for n := range count {
		line := dst[n*stride*size:][:length*size]
		clear(line)
		if s.Mirror != driver.Zeros {
			image := l.mirrored()
			image.transferOffDiagonal(line, o.Conj != hermitian, false)
		}
		l.transferOffDiagonal(line, o.Conj, false)
		if l.first <= l.row && l.row < l.end {
			diagonal := line[(l.row-l.first)*size:][:size]
			if s.Unit {
				fillScalar(diagonal, o.Type.Compute(), 1)
			} else {
				l.transfer(line, l.row, l.row+1, o.Conj, false)
			}
			if hermitian {
				clear(diagonal[size/2:])
			}
		}
		l.row++
	}
}

func storeStored(o *driver.Operand, t tile, src []byte, stride int) {
	s, size := o.Storage, o.Type.Compute().Size()
	count, _ := t.lines()
	l := firstLine(o, t)
	for n := range count {
		line := src[n*stride*size:]
		l.transferOffDiagonal(line, o.Conj, true)
		if !s.Unit && l.first <= l.row && l.row < l.end && l.lo <= 0 && l.hi >= 0 {
			l.transfer(line, l.row, l.row+1, o.Conj, true)
			if s.Mirror == driver.Hermitian && o.Type.IsComplex() {
				at := l.base + l.down.at(l.row) + l.along.at(l.row)
				clear(bytesOf(o.Buf)[at*size+size/2 : (at+1)*size])
			}
		}
		l.row++
	}
}
