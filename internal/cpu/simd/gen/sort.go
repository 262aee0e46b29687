package main

func sortRoutines() []routine {
	native := func(t traits, _ int) bool { return t.name != "simd128" }
	return []routine{{name: "orderPairs", write: orderPairs, wanted: native}}
}

// orderPairs is a step of a sorting network. In each line of dst, it leaves the lesser of
// each element and the one bStride bytes on, and there it leaves the greater.
func orderPairs(b *builder) {
	const x, y, low, high = 0, 1, 2, 3
	line, stride, distance, lines := b.arg("dst"), b.arg("dstStride"), b.arg("bStride"), b.arg("lines")
	first, second, left := b.newReg(), b.newReg(), b.newReg()
	b.loop(lines, 1, func() {
		b.move(first, line)
		b.move(second, line)
		b.add(second, distance)
		b.loadArg(left, "length")
		b.sweep(left, 1, func(_, offset int) {
			b.load(x, at(first, offset))
			b.load(y, at(second, offset))
			b.op(lesser, low, x, y)
			b.op(greater, high, x, y)
			b.store(at(first, offset), low)
			b.store(at(second, offset), high)
		}, first, second)
		b.add(line, stride)
	})
}
