package blas

import "github.com/tilemat/tilemat/internal/driver"

// Transposed applies a transposition option to a. Any other value leaves it alone.
func Transposed(a driver.Operand, trans int) driver.Operand {
	switch trans {
	case Trans:
		return a.T()
	case ConjTrans:
		return a.H()
	}
	return a
}

// special returns the rows×cols matrix that a routine's options make of its
// argument array: the stored part, with the rest implied, then transposed.
func (c *Args) special(array driver.Operand, rows, cols int) driver.Operand {
	r, trans := c.routine, c.Ints[TransArg]
	if r.Form == General && r.Scheme == Dense {
		return array
	}
	if trans > NoTrans {
		rows, cols = cols, rows
	}

	s := &driver.Storage{Lo: -c.Ints[KL], Hi: c.Ints[KU], Unit: c.Ints[DiagArg] == Unit}
	if r.Form != General {
		width := driver.Unbounded
		if r.Scheme == Banded {
			width = c.Ints[K]
		}
		if c.Ints[UploArg] == Upper {
			s.Hi = width
		} else {
			s.Lo = -width
		}
	}
	switch {
	case r.Form == Hermitian && array.Type.IsComplex():
		s.Mirror = driver.Hermitian
	case r.Form == Hermitian || r.Form == Symmetric:
		s.Mirror = driver.Symmetric
	}

	a := array
	a.Rows, a.Cols, a.Storage = rows, cols, s
	byColumns := c.Ints[LayoutArg] == ColMajor
	switch {
	case r.Scheme == Banded && byColumns: // (i, j) is the array's (Hi+i−j, j)
		a.Offset += s.Hi * array.RowStride
		a.ColStride -= array.RowStride
	case r.Scheme == Banded: // (i, j) is the array's (i, j−i−Lo)
		a.Offset -= s.Lo * array.ColStride
		a.RowStride -= array.ColStride
	case r.Scheme == Packed && byColumns:
		a.RowStride = 1
		a.ColStride, s.ColTri = packedLines(rows, s.Hi > 0)
	case r.Scheme == Packed:
		a.ColStride = 1
		a.RowStride, s.RowTri = packedLines(rows, s.Hi == 0)
	}
	return Transposed(a, trans)
}

// packedLines returns the linear and the triangular term of the position of a
// packed row or column, for lines that grow from 1 to n or shrink from n to 1.
func packedLines(n int, growing bool) (stride, tri int) {
	if growing {
		return 0, 1
	}
	return n, -1
}

// adjacent returns the array in a slot with its elements adjacent if the routine
// is a packed one, as packed indexing has no increment; and whether that took a copy.
func (c *Args) adjacent(slot int) (array driver.Operand, copied bool) {
	array = c.Views[slot]
	if c.routine.Scheme != Packed || array.Contiguous() {
		return array, false
	}
	return c.clone(array), true
}

// coefficients returns the special matrix in slot A, and the two other views,
// all transposed if need be so that it stands on the left.
func (c *Args) coefficients() (a, b, target driver.Operand) {
	b, target = c.Views[B], c.Views[C]
	right := c.Ints[SideArg] == Right
	if right {
		b, target = b.T(), target.T()
	}
	inner := b.Rows
	if c.routine.Form != General {
		inner = target.Rows
	}
	array, _ := c.adjacent(A)
	a = c.special(array, target.Rows, inner)
	if right {
		a = a.T()
	}
	return a, b, target
}
