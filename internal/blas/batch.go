package blas

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

func multiplyStrided(c *Args) {
	v, count := c.Views, c.Ints[Batch]
	if count <= 0 {
		return
	}
	for slot := range v {
		v[slot] = v[slot].Batched(count, c.Ints[StrideA+slot])
	}
	c.run(&driver.Gemm{C: v[C], A: v[A], B: v[B], Alpha: c.Scalars[Alpha], Beta: c.Scalars[Beta]})
}

func multiplyListed(c *Args) {
	count := len(c.Offsets[C])
	if count == 0 || isEmpty(c.Views[C]) {
		return
	}
	// One buffer holds both tables, as a device binds few.
	t := c.Views[C].Type.Compute()
	scalarBytes := count * 2 * t.Size()
	table := make([]byte, scalarBytes+count*3*4)
	for i := range count {
		for slot, list := range c.ScalarLists {
			core.Encode(t, table[(2*i+slot)*t.Size():], list[i])
		}
		for slot, list := range c.Offsets {
			core.Encode(driver.Int32, table[scalarBytes+(3*i+slot)*4:], complex(float64(list[i]), 0))
		}
	}
	buf := c.tempHolding(driver.Int32, len(table)/4, 1, table).Buf
	offsets := driver.Dense(buf, driver.Int32, count, 3)
	offsets.Offset = scalarBytes / 4
	c.run(&driver.Gemm{
		C: c.Views[C].Batched(count, 0), A: c.Views[A], B: c.Views[B], Alpha: 1, Beta: 1,
		Table: &driver.GemmTable{Offsets: offsets, Scalars: driver.Dense(buf, t, count, 2)},
	})
}

// axpyListed multiplies each x by a 1×1 unit triangle, which reads as 1 and needs no memory.
func axpyListed(c *Args) {
	count := len(c.Offsets[C])
	c.Views[B] = Triangle(c.Views[A].Block(0, 0, 1, 1), true, true)
	c.Offsets[B] = c.Offsets[A]
	c.ScalarLists[Beta] = make([]complex128, count)
	for i := range count {
		c.ScalarLists[Beta][i] = 1
	}
	multiplyListed(c)
}
