package main

import "fmt"

// productRoutines returns the kernel at its full size, and the smaller ones for
// edges: of 4, 2 and 1 rows, and one vector wide.
func productRoutines() []routine {
	var all []routine
	for _, thin := range []bool{false, true} {
		for _, rows := range []int{6, 4, 2, 1} {
			name := fmt.Sprint("wide", rows)
			if thin {
				name = fmt.Sprint("thin", rows)
			}
			all = append(all, routine{
				name:   name,
				write:  func(b *builder) { product(b, rows, thin) },
				wanted: func(t traits, _ int) bool { return rows <= t.rows },
			})
		}
	}
	return all
}

// product computes dst = alpha·a·b + beta·dst in tiles of so many rows. Each
// group of rows of a, of the given length, passes all the panels of b, while the
// sums of a tile stay in registers.
func product(b *builder, rows int, thin bool) {
	t := b.traits()
	vectors, unroll := t.vectors, t.unroll
	if thin {
		vectors = 1
	}
	if thin || rows < 4 {
		unroll = 1
	}
	sum := func(row, v int) vec { return vec(row*vectors + v) }
	fromB := sum(rows, 0)
	fromA := fromB + vec(vectors)

	rowsLeft, aTop, cTop := b.arg("lines"), b.arg("a"), b.arg("dst")
	aStride, cStride := b.arg("aStride"), b.arg("dstStride")
	panel, panelsLeft, c, left := b.newReg(), b.newReg(), b.newReg(), b.newReg()
	a := b.newLines(rows, aStride)
	// While a tile reads its rows of a, ahead runs along one of the rows to come.
	ahead := b.newReg()
	cRow := a.pointers[0] // The two are never needed together.

	eachRowOfC := func(do func(row int)) {
		b.move(cRow, c)
		for row := range rows {
			do(row)
			b.add(cRow, cStride)
		}
	}
	eachSum := func(do func(s vec, place address)) {
		eachRowOfC(func(row int) {
			for v := range vectors {
				do(sum(row, v), at(cRow, v*b.width))
			}
		})
	}
	steps := func(count int) {
		b.loop(left, count*b.size, func() {
			for k := range count {
				for v := range vectors {
					b.load(fromB+vec(v), at(panel, (k*t.vectors+v)*b.width))
				}
				for row := range rows {
					factor := fromA + vec(row%2)
					b.loadFactor(factor, a.at(row, k*b.size))
					for v := range vectors {
						b.mulAddFactor(sum(row, v), fromB+vec(v), factor)
					}
				}
			}
			b.prefetch(at(ahead, 0), 2)
			b.advance(count*b.size, append([]reg{ahead}, a.pointers...)...)
			b.advance(count*t.vectors*b.width, panel)
		})
	}
	tile := func() {
		eachRowOfC(func(int) {
			for offset := 0; offset < vectors*b.width; offset += 64 {
				b.prefetch(at(cRow, offset), 1)
			}
			b.prefetch(at(cRow, vectors*b.width-1), 1)
		})
		for s := range fromB {
			b.constant(s, 0)
		}
		b.point(a, aTop)
		b.loadArg(left, "length")
		if unroll > 1 {
			steps(unroll)
		}
		steps(1)
		b.loadArg(left, "aGap")
		b.add(ahead, left)

		b.splat(fromA, arg("alpha"))
		for s := range fromB {
			b.op(mul, s, s, fromA)
		}
		b.loadArg(left, "readsDst")
		b.ifNonzero(left, func() {
			b.splat(fromA, arg("beta"))
			eachSum(func(s vec, place address) {
				b.load(fromB, place)
				b.mulAdd(s, fromB, fromA)
			})
		})
		eachSum(func(s vec, place address) { b.store(place, s) })
		b.advance(vectors*b.width, c)
	}
	b.loop(rowsLeft, rows, func() {
		b.loadArg(panel, "b")
		b.loadArg(panelsLeft, "panels")
		b.move(c, cTop)
		b.move(ahead, aTop)
		b.skip(ahead, aStride, rows)
		b.loop(panelsLeft, 1, tile)
		b.skip(aTop, aStride, rows)
		b.skip(cTop, cStride, rows)
	})
}
