package gonumblas

import (
	"strings"
	"sync"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/tilemat/tilemat/internal/blas"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// This file turns gonum's arguments into views. It panics with gonum's own
// messages, since programs and tests match them.

type (
	float   interface{ float32 | float64 }
	number  interface{ float | complex64 | complex128 }
	element interface{ number | int32 }
)

func fromReal[T number, R float](v R) T { return core.Narrow[T](complex(float64(v), 0)) }

func require(ok bool, message string) {
	if !ok {
		panic("blas: " + message)
	}
}

func requireSize(n int, name string) {
	if n < 0 {
		panic("blas: " + name + " < 0")
	}
}

func transpose(t gonum.Transpose) int {
	switch t {
	case gonum.NoTrans:
		return blas.NoTrans
	case gonum.Trans:
		return blas.Trans
	case gonum.ConjTrans:
		return blas.ConjTrans
	}
	panic("blas: illegal transpose")
}

func uplo(ul gonum.Uplo) int {
	require(ul == gonum.Upper || ul == gonum.Lower, "illegal triangle")
	if ul == gonum.Upper {
		return blas.Upper
	}
	return blas.Lower
}

// stored returns the shape on the other side of a transposition.
func stored(trans, rows, cols int) (int, int) {
	if trans == blas.NoTrans {
		return rows, cols
	}
	return cols, rows
}

// call collects the arguments of a routine on slices of T.
type call[T number] job

var jobs = sync.Pool{New: func() any { return new(job) }}

// newCall begins a call that does nothing if size is 0.
func newCall[T number](size int) *call[T] {
	c := (*call[T])(jobs.Get().(*job))
	c.empty = size == 0
	return c.scalars(1, 1)
}

func rectangle[T number](m, n int) *call[T] {
	requireSize(m, "m")
	requireSize(n, "n")
	return newCall[T](min(m, n))
}

func square[T number](ul gonum.Uplo, n int) *call[T] {
	part := uplo(ul)
	requireSize(n, "n")
	c := newCall[T](n)
	c.Ints[blas.UploArg] = part
	return c
}

func (c *call[T]) triangular(tA gonum.Transpose, d gonum.Diag) *call[T] {
	c.Ints[blas.TransArg] = transpose(tA)
	require(d == gonum.Unit || d == gonum.NonUnit, "illegal diagonal")
	if d == gonum.Unit {
		c.Ints[blas.DiagArg] = blas.Unit
	}
	return c
}

func (c *call[T]) scalars(alpha, beta T) *call[T] {
	c.Scalars[blas.Alpha], c.Scalars[blas.Beta] = core.Widen(alpha), core.Widen(beta)
	c.overwrites = beta == 0
	return c
}

func (c *call[T]) rotation(s blas.Scalars) *call[T] {
	c.Scalars = s
	return c
}

// view puts lines of data, each step apart and width long, in a slot.
func (c *call[T]) view(slot int, name string, lines, width, step int, data []T) *call[T] {
	// Dividing cannot overflow, as multiplying by a huge step would.
	if lines > 0 && (len(data) < width || lines > 1 && (len(data)-width)/step < lines-1) {
		if c.short == "" {
			c.short = name
		}
		return c
	}
	if lines > 0 {
		c.slices[slot] = core.Bytes(data[:(lines-1)*step+width])
	}
	c.Views[slot] = driver.Operand{Type: core.TypeOf[T](), Rows: lines, Cols: width, RowStride: step, ColStride: 1}
	return c
}

func (c *call[T]) vector(slot int, name string, n int, data []T, inc int) *call[T] {
	if inc == 0 {
		panic("blas: zero " + name + " index increment")
	}
	c.view(slot, name, n, 1, max(inc, -inc), data)
	if inc < 0 {
		c.Views[slot].Offset, c.Views[slot].RowStride = (1-n)*inc, inc
	}
	return c
}

func (c *call[T]) matrix(slot int, name string, rows, cols int, data []T, ld int) *call[T] {
	if ld < max(1, cols) {
		panic("blas: bad leading dimension of " + name)
	}
	return c.view(slot, name, rows, cols, ld, data)
}

func (c *call[T]) transposed(slot, trans int) *call[T] {
	c.trans[slot] = trans
	return c
}

func (c *call[T]) band(n, k int, data []T, ld int) *call[T] {
	requireSize(k, "k")
	c.Ints[blas.K] = k
	return c.matrix(blas.A, "A", n, k+1, data, ld)
}

func (c *call[T]) packed(slot, n int, data []T) *call[T] {
	return c.view(slot, "ap", n*(n+1)/2, 1, 1, data)
}

func (c *call[T]) triangleTarget(name string, n int, data []T, ld int) *call[T] {
	c.halfTarget = true
	return c.matrix(blas.C, name, n, n, data, ld)
}

// run carries the call out, and ends it. As in gonum, an empty one may have short slices.
func (c *call[T]) run(im *Implementation, r *blas.Routine) {
	j := (*job)(c)
	if !j.empty && j.short != "" {
		panic("blas: insufficient length of " + strings.ToLower(j.short))
	}
	if !j.empty {
		im.run(r, j)
	}
	*j = job{}
	jobs.Put(j)
}

// reduce runs a call that has a result, which is ifEmpty for empty vectors.
func reduce[T number, R element](im *Implementation, r *blas.Routine, c *call[T], ifEmpty R) R {
	result := []R{ifEmpty}
	c.slices[blas.C], c.Views[blas.C] = core.Bytes(result), driver.Dense(nil, core.TypeOf[R](), 1, 1)
	c.overwrites = true
	c.run(im, r)
	return result[0]
}
