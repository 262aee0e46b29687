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
	return append(all, routine{name: "unpacked", write: unpacked, wanted: notWidest})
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
		b.move(cRow, c)
		for range rows {
			for offset := 0; offset < vectors*b.width; offset += 64 {
				b.prefetch(at(cRow, offset), 1)
			}
			b.prefetch(at(cRow, vectors*b.width-1), 1)
			b.add(cRow, cStride)
		}
		for s := range fromB {
			b.constant(s, 0)
		}
		b.point(a, aTop)
		b.loadArg(left, "length")
		if unroll > 1 {
			steps(unroll)
		}
		steps(1)
		b.loadArg(left, "length")
		b.subtract(ahead, left)
		b.add(ahead, aStride)

		b.finishSums(rows, vectors, c, cStride, cRow, left, b.load, b.store)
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

// finishSums sets the tile at c to alpha times the sums in the first registers,
// plus beta times itself. It changes the registers row and spare.
func (b *builder) finishSums(rows, vectors int, c, stride, row, spare reg, load func(vec, address), store func(address, vec)) {
	sums := vec(rows * vectors)
	old, factor := sums, sums+1
	eachSum := func(do func(s vec, place address)) {
		b.move(row, c)
		for n := range rows {
			for v := range vectors {
				do(vec(n*vectors+v), at(row, v*b.width))
			}
			b.add(row, stride)
		}
	}
	b.splat(factor, arg("alpha"))
	for s := range sums {
		b.op(mul, s, s, factor)
	}
	b.loadArg(spare, "readsDst")
	b.ifNonzero(spare, func() {
		b.splat(factor, arg("beta"))
		eachSum(func(s vec, place address) {
			load(old, place)
			b.mulAdd(s, old, factor)
		})
	})
	eachSum(func(s vec, place address) { store(place, s) })
}

// unpacked is product for matrices too small to repay packing. It reads b in
// place, in panels of 128 bits.
func unpacked(b *builder) {
	const fromB, fromA = 4, 5
	loadPiece := func(d vec, a address) { b.loadPiece(d, 0, a) }
	rowsLeft, aTop, cTop := b.arg("lines"), b.arg("a"), b.arg("dst")
	aStride, stride := b.arg("aStride"), b.newReg()
	column, panelsLeft, place, left := b.newReg(), b.newReg(), b.newReg(), b.newReg()
	lines := b.newLines(4, aStride)
	for _, rows := range []int{4, 1} {
		a := lines
		a.pointers = a.pointers[:(rows-1)/a.each+1]
		b.loop(rowsLeft, rows, func() {
			b.loadArg(panelsLeft, "panels")
			b.move(column, cTop)
			b.loop(panelsLeft, 1, func() {
				for s := range vec(rows) {
					b.constant(s, 0)
				}
				b.point(a, aTop)
				b.loadArg(place, "b")
				b.add(place, column)
				b.subtract(place, cTop)
				b.loadArg(stride, "bStride")
				b.loadArg(left, "length")
				b.loop(left, b.size, func() {
					loadPiece(fromB, at(place, 0))
					for row := range rows {
						b.loadFactor(fromA, a.at(row, 0))
						b.mulAddFactor(vec(row), fromB, fromA)
					}
					b.advance(b.size, a.pointers...)
					b.add(place, stride)
				})
				b.loadArg(stride, "dstStride")
				storePiece := func(a address, s vec) { b.storePiece(a, 0, s) }
				b.finishSums(rows, 1, column, stride, place, left, loadPiece, storePiece)
				b.advance(16, column)
			})
			b.skip(aTop, aStride, rows)
			b.skip(cTop, stride, rows)
		})
	}
}
