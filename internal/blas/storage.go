package blas

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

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

// structured returns the rows×cols matrix that a routine's options make of its
// argument array: the stored part, with the rest implied, then transposed.
func (args *Args) structured(array driver.Operand, rows, cols int) driver.Operand {
	r, trans := args.routine, args.Ints[TransArg]
	if r.Form == General && r.Scheme == Dense {
		return array
	}
	if trans > NoTrans {
		rows, cols = cols, rows
	}

	s := &driver.Storage{Lo: -args.Ints[KL], Hi: args.Ints[KU], Unit: args.Ints[DiagArg] == Unit}
	if r.Form != General {
		width := driver.Unbounded
		if r.Scheme == Banded {
			width = args.Ints[K]
		}
		if args.Ints[UploArg] == Upper {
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
	byColumns := args.Ints[LayoutArg] == ColMajor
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

// contiguous returns the array in a slot. Packed indexing has no increment, so a
// packed array whose elements are not adjacent is copied first.
func contiguous(c *core.Call, args *Args, slot int) (array driver.Operand, copied bool) {
	array = args.Views[slot]
	if args.routine.Scheme != Packed || array.Contiguous() {
		return array, false
	}
	return clone(c, array), true
}

// coefficients returns the structured matrix in slot A, and the two other views,
// all transposed if need be so that it stands on the left.
func coefficients(c *core.Call, args *Args) (a, b, target driver.Operand) {
	b, target = args.Views[B], args.Views[C]
	right := args.Ints[SideArg] == Right
	if right {
		b, target = b.T(), target.T()
	}
	inner := b.Rows
	if args.routine.Form != General {
		inner = target.Rows
	}
	array, _ := contiguous(c, args, A)
	a = args.structured(array, target.Rows, inner)
	if right {
		a = a.T()
	}
	return a, b, target
}
