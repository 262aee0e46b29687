package main

// vectorRoutines returns those of linear algebra and the reductions. Like all
// the rest, they take whole vectors, and leave what remains to Go.
func vectorRoutines() []routine {
	return []routine{
		{name: "axpy", write: axpy},
		{name: "scale", write: scale},
		{name: "rot", write: rot},
		{name: "dot", write: dot},
		{name: "dotLines", write: dotLines},
		{name: "addLines", write: addLines},
		{name: "sum", write: sum},
		{name: "least", write: func(b *builder) { extreme(b, minimum) }},
		{name: "greatest", write: func(b *builder) { extreme(b, maximum) }},
	}
}

// axpy adds alpha·a to dst.
func axpy(b *builder) {
	const alpha, x, y = 0, 1, 2
	dst, a := b.arg("dst"), b.arg("a")
	b.splat(alpha, arg("alpha"))
	b.sweep(b.arg("length"), 4, func(_, offset int) {
		b.load(x, at(a, offset))
		b.load(y, at(dst, offset))
		b.mulAdd(y, x, alpha)
		b.store(at(dst, offset), y)
	}, dst, a)
}

// scale multiplies dst by alpha.
func scale(b *builder) {
	const alpha, x = 0, 1
	dst := b.arg("dst")
	b.splat(alpha, arg("alpha"))
	b.sweep(b.arg("length"), 4, func(_, offset int) {
		b.load(x, at(dst, offset))
		b.op(mul, x, x, alpha)
		b.store(at(dst, offset), x)
	}, dst)
}

// rot rotates a and b, with alpha as the cosine and beta as the sine.
func rot(b *builder) {
	const cos, sin, minusSin, x, y, result = 0, 1, 2, 3, 4, 5
	xs, ys := b.arg("a"), b.arg("b")
	b.splat(cos, arg("alpha"))
	b.splat(sin, arg("beta"))
	b.constant(minusSin, b.signBit())
	b.op(xor, minusSin, minusSin, sin)
	b.sweep(b.arg("length"), 2, func(_, offset int) {
		b.load(x, at(xs, offset))
		b.load(y, at(ys, offset))
		b.op(mul, result, x, cos)
		b.mulAdd(result, y, sin)
		b.store(at(xs, offset), result)
		b.op(mul, result, y, cos)
		b.mulAdd(result, x, minusSin)
		b.store(at(ys, offset), result)
	}, xs, ys)
}

// foldInto combines count registers, a power of two, pairwise into the first.
func (b *builder) foldInto(o operation, first vec, count int) {
	for half := vec(count / 2); half > 0; half /= 2 {
		for v := first; v < first+half; v++ {
			b.op(o, v, v, v+half)
		}
	}
}

// sumProducts leaves the lanes of the dot product of xs with line n in register n·unroll.
func (b *builder) sumProducts(xs, left reg, lines lineSet, count, unroll int) {
	const x, y = 8, 9
	for s := range vec(count * unroll) {
		b.constant(s, 0)
	}
	b.sweep(left, unroll, func(n, offset int) {
		b.load(x, at(xs, offset))
		for line := range count {
			b.load(y, lines.at(line, offset))
			b.mulAdd(vec(line*unroll+n), x, y)
		}
	}, append([]reg{xs}, lines.pointers...)...)
	for line := range count {
		b.foldInto(add, vec(line*unroll), unroll)
	}
}

// dot sets result to the dot product of a and b.
func dot(b *builder) {
	b.sumProducts(b.arg("a"), b.arg("length"), lineSet{pointers: []reg{b.arg("b")}, each: 1}, 1, 4)
	b.storeSum(arg("result"), 0)
}

// dotLines stores in dst the dot product of b with each line of a, four lines at a time.
func dotLines(b *builder) {
	const count, unroll = 4, 2
	dst, top, stride := b.arg("dst"), b.arg("a"), b.arg("aStride")
	xs, left, lines := b.newReg(), b.newReg(), b.newLines(count, stride)
	b.loop(b.arg("lines"), count, func() {
		b.point(lines, top)
		b.loadArg(xs, "b")
		b.loadArg(left, "length")
		b.sumProducts(xs, left, lines, count, unroll)
		for line := range count {
			b.storeSum(at(dst, line*b.size), vec(line*unroll))
		}
		b.advance(count*b.size, dst)
		b.skip(top, stride, count)
	})
}

// addLines adds to dst each line of a times its element of b, four lines at a time.
func addLines(b *builder) {
	const count, x, y = 4, 4, 5
	top, stride, factors := b.arg("a"), b.arg("aStride"), b.arg("b")
	dst, left, lines := b.newReg(), b.newReg(), b.newLines(count, stride)
	b.loop(b.arg("lines"), count, func() {
		b.point(lines, top)
		b.loadArg(dst, "dst")
		b.loadArg(left, "length")
		for line := range count {
			b.splat(vec(line), at(factors, line*b.size))
		}
		b.sweep(left, 2, func(_, offset int) {
			b.load(y, at(dst, offset))
			for line := range count {
				b.load(x, lines.at(line, offset))
				b.mulAdd(y, x, vec(line))
			}
			b.store(at(dst, offset), y)
		}, append([]reg{dst}, lines.pointers...)...)
		b.advance(count*b.size, factors)
		b.skip(top, stride, count)
	})
}

// sum stores the sum of a in dst.
func sum(b *builder) {
	const unroll, x = 8, 8
	a := b.arg("a")
	for s := range vec(unroll) {
		b.constant(s, 0)
	}
	b.sweep(b.arg("length"), unroll, func(n, offset int) {
		b.load(x, at(a, offset))
		b.op(add, vec(n), vec(n), x)
	}, a)
	b.foldInto(add, 0, unroll)
	b.storeSum(at(b.arg("dst"), 0), 0)
}

// extreme stores in dst one vector, with the extreme of each lane of a.
func extreme(b *builder, o operation) {
	const unroll, x = 4, 4
	a := b.arg("a")
	for s := range vec(unroll) {
		b.load(s, at(a, 0))
	}
	b.sweep(b.arg("length"), unroll, func(n, offset int) {
		b.load(x, at(a, offset))
		b.op(o, vec(n), vec(n), x)
	}, a)
	b.foldInto(o, 0, unroll)
	b.store(at(b.arg("dst"), 0), 0)
}
