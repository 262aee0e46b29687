package main

// chainRoutines returns those that apply a chain of small reflectors: see simd.Reflector.
// Each pass takes two reflectors, and so four lines, which halves the loads and stores.
func chainRoutines() []routine {
	return []routine{
		{name: "reflectRows", write: reflectRows, wanted: func(_ traits, size int) bool { return size == 8 }},
		{name: "reflectColumns", write: reflectColumns, wanted: func(t traits, size int) bool { return size == 8 && notWidest(t, size) }},
	}
}

// A simd.Reflector has reflectorBytes. Its three numbers lie a complex number apart.
const reflectorBytes, complexBytes = 40, 16

// The registers: four lines, a sum, and three numbers for each of two reflectors.
const chainLines, chainSum, chainNumbers, chainSpare vec = 0, 4, 5, 11

// eachReflectorPair runs body for each of so many lines of pairs in b, with their numbers in registers.
func (b *builder) eachReflectorPair(body func()) {
	chain := b.arg("b")
	b.loop(b.arg("lines"), 1, func() {
		for n := range 6 {
			b.splat(chainNumbers+vec(n), at(chain, n/3*reflectorBytes+n%3*complexBytes))
		}
		body()
		b.advance(2*reflectorBytes, chain)
	})
}

// reflectTwice applies the first reflector to lines 0 to 2, and the second to lines 1 to 3.
func (b *builder) reflectTwice() {
	for n := range vec(2) {
		x, v1, v2, weight := chainLines+n, chainNumbers+3*n, chainNumbers+3*n+1, chainNumbers+3*n+2
		b.op(mul, chainSum, x+2, v2)
		b.mulAdd(chainSum, x+1, v1)
		b.op(add, chainSum, chainSum, x)
		b.op(mul, chainSum, chainSum, weight)
		b.op(add, x, x, chainSum)
		b.mulAdd(x+1, chainSum, v1)
		b.mulAdd(x+2, chainSum, v2)
	}
}

// reflectRows applies the chain to the rows of a.
func reflectRows(b *builder) {
	top, stride, left := b.arg("a"), b.arg("aStride"), b.newReg()
	rows := b.newLines(4, stride)
	b.eachReflectorPair(func() {
		b.point(rows, top)
		b.loadArg(left, "length")
		b.sweep(left, 1, func(_, _ int) {
			for n := range 4 {
				b.load(chainLines+vec(n), rows.at(n, 0))
			}
			b.reflectTwice()
			for n := range 4 {
				b.store(rows.at(n, 0), chainLines+vec(n))
			}
		}, rows.pointers...)
		b.skip(top, stride, 2)
	})
}

// reflectColumns applies the chain to the columns of a, which has so many panels of two rows.
// It transposes them in registers, of which it uses only the first 128 bits.
func reflectColumns(b *builder) {
	const piece, upper, lower = 16, chainSpare, chainSpare + 1
	corner, stride, left := b.arg("a"), b.arg("aStride"), b.newReg()
	rows := b.newLines(2, stride)
	b.eachReflectorPair(func() {
		b.point(rows, corner)
		b.loadArg(left, "panels")
		b.loop(left, 1, func() {
			for half := range 2 {
				x := chainLines + vec(2*half)
				b.loadPiece(upper, 0, rows.at(0, half*piece))
				b.loadPiece(lower, 0, rows.at(1, half*piece))
				b.op(zipLow, x, upper, lower)
				b.op(zipHigh, x+1, upper, lower)
			}
			b.reflectTwice()
			for half := range 2 {
				x := chainLines + vec(2*half)
				b.op(zipLow, upper, x, x+1)
				b.op(zipHigh, lower, x, x+1)
				b.storePiece(rows.at(0, half*piece), upper)
				b.storePiece(rows.at(1, half*piece), lower)
			}
			for _, p := range rows.pointers {
				b.skip(p, stride, 2)
			}
		})
		b.advance(piece, corner)
	})
}
