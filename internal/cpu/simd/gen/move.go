package main

func movingRoutines() []routine {
	convertible := func(t traits, size int) bool { return t.halves || size == 8 }
	return []routine{
		{name: "copy", write: copyLines, wanted: onlySingle},
		{name: "pack", write: pack, wanted: onlySingle},
		// Sixteen rows at once would not fit the ways of the cache.
		{name: "transpose", write: transpose, wanted: notWidest},
		{name: "transposeWide", write: transposeWide, wanted: func(t traits, size int) bool { return notWidest(t, size) && size == 8 }},
		{name: "widen", write: widen, wanted: convertible},
		{name: "narrow", write: narrow, wanted: convertible},
	}
}

// copyLines copies lines of a to dst.
func copyLines(b *builder) {
	dstLine, aLine, dstStride, aStride := b.arg("dst"), b.arg("a"), b.arg("dstStride"), b.arg("aStride")
	dst, a, left := b.newReg(), b.newReg(), b.newReg()
	b.loop(b.arg("lines"), 1, func() {
		b.move(dst, dstLine)
		b.move(a, aLine)
		b.loadArg(left, "length")
		b.sweep(left, 2, func(_, offset int) {
			b.load(0, at(a, offset))
			b.store(at(dst, offset), 0)
		}, dst, a)
		b.add(dstLine, dstStride)
		b.add(aLine, aStride)
	})
}

// pack deals lines of a out to the panels of dst. It reads along a few lines at
// a time, which the processor can fetch ahead, as it cannot a column.
func pack(b *builder) {
	vectors := b.traits().vectors
	dstTop, aTop, aStride, panelStride := b.arg("dst"), b.arg("a"), b.arg("aStride"), b.arg("panelStride")
	linesLeft, dst, a, line, left := b.arg("lines"), b.newReg(), b.newReg(), b.newReg(), b.newReg()
	for _, count := range []int{8, 1} {
		b.loop(linesLeft, count, func() {
			b.move(dst, dstTop)
			b.move(a, aTop)
			b.loadArg(left, "panels")
			b.loop(left, 1, func() {
				b.move(line, a)
				for n := range count {
					for v := range vectors {
						b.load(0, at(line, v*b.width))
						b.store(at(dst, (n*vectors+v)*b.width), 0)
					}
					b.add(line, aStride)
				}
				b.advance(vectors*b.width, a)
				b.add(dst, panelStride)
			})
			b.advance(count*vectors*b.width, dstTop)
			b.skip(aTop, aStride, count)
		})
	}
}

// transpose turns lines of a, a vector's worth at a time, into columns of dst.
// Each 128-bit piece of the registers holds a small square, which zips transpose.
func transpose(b *builder) {
	side := 16 / b.size
	dstLeft, aTop, dstStride, aStride := b.arg("dst"), b.arg("a"), b.arg("dstStride"), b.arg("aStride")
	dst, left, lines := b.newReg(), b.newReg(), b.newLines(b.lanes(), aStride)
	b.loop(b.arg("lines"), b.lanes(), func() {
		b.point(lines, aTop)
		b.move(dst, dstLeft)
		b.loadArg(left, "length")
		b.loop(left, 16, func() {
			from, to := vec(0), vec(side)
			for line := range b.lanes() {
				b.loadPiece(from+vec(line%side), line/side, lines.at(line, 0))
			}
			for round := 1; round < side; round *= 2 {
				for v := range vec(side / 2) {
					b.op(zipLow, to+2*v, from+v, from+v+vec(side/2))
					b.op(zipHigh, to+2*v+1, from+v, from+v+vec(side/2))
				}
				from, to = to, from
			}
			for v := range vec(side) {
				b.store(at(dst, 0), from+v)
				b.add(dst, dstStride)
			}
			b.advance(16, lines.pointers...)
		})
		b.advance(b.width, dstLeft)
		b.skip(aTop, aStride, b.lanes())
	})
}

// transposeWide is transpose for elements of 16 bytes, which need no zips.
func transposeWide(b *builder) {
	b.size = 16
	transpose(b)
}

// widen converts a into dst, whose length is given.
func widen(b *builder) {
	dst, a := b.arg("dst"), b.arg("a")
	b.sweep(b.arg("length"), 1, func(int, int) {
		b.loadNarrow(0, at(a, 0))
		b.store(at(dst, 0), 0)
		b.advance(b.width/2, a)
	}, dst)
}

// narrow rounds a, whose length is given, into dst.
func narrow(b *builder) {
	dst, a := b.arg("dst"), b.arg("a")
	b.sweep(b.arg("length"), 1, func(int, int) {
		b.load(0, at(a, 0))
		b.storeNarrow(at(dst, 0), 0)
		b.advance(b.width/2, dst)
	}, a)
}
