package blas

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

func multiplyStrided(c *core.Call, args *Args) {
	v, count := args.Views, args.Ints[Batch]
	if count <= 0 {
		return
	}
	for slot := range v {
		v[slot] = v[slot].Batched(count, args.Ints[StrideA+slot])
	}
	c.Run(&driver.Gemm{C: v[C], A: v[A], B: v[B], Alpha: args.Scalars[Alpha], Beta: args.Scalars[Beta]})
}

func multiplyListed(c *core.Call, args *Args) {
	count := len(args.Offsets[C])
	if count == 0 || isEmpty(args.Views[C]) {
		return
	}
	// One buffer holds both tables, as a device binds few.
	t := args.Views[C].Type.Compute()
	scalarBytes := count * 2 * t.Size()
	table := make([]byte, scalarBytes+count*3*4)
	for i := range count {
		for slot, list := range args.ScalarLists {
			core.Encode(t, table[(2*i+slot)*t.Size():], list[i])
		}
		for slot, list := range args.Offsets {
			core.Encode(driver.Int32, table[scalarBytes+(3*i+slot)*4:], complex(float64(list[i]), 0))
		}
	}
	buf := c.Upload(driver.Int32, len(table)/4, 1, table).Buf
	offsets := driver.Dense(buf, driver.Int32, count, 3)
	offsets.Offset = scalarBytes / 4
	c.Run(&driver.Gemm{
		C: args.Views[C].Batched(count, 0), A: args.Views[A], B: args.Views[B], Alpha: 1, Beta: 1,
		Table: &driver.GemmTable{Offsets: offsets, Scalars: driver.Dense(buf, t, count, 2)},
	})
}

// axpyListed multiplies each x by a 1×1 unit triangle, which reads as 1 and needs no memory.
func axpyListed(c *core.Call, args *Args) {
	count := len(args.Offsets[C])
	args.Views[B] = Triangle(args.Views[A].Block(0, 0, 1, 1), true, true)
	args.Offsets[B] = args.Offsets[A]
	args.ScalarLists[Beta] = make([]complex128, count)
	for i := range count {
		args.ScalarLists[Beta][i] = 1
	}
	multiplyListed(c, args)
}
