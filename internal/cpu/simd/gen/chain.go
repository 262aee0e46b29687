package main

// chainRoutines returns those that apply a chain of small reflectors: see simd.Chain.
func chainRoutines() []routine {
	double := func(_ traits, size int) bool { return size == 8 }
	narrow := func(t traits, size int) bool { return size == 8 && notWidest(t, size) }
	return []routine{
		{name: "reflectRows", write: func(b *builder) { reflectRows(b, realPass(b)) }, wanted: double},
		{name: "reflectColumns", write: func(b *builder) { reflectColumns(b, realPass(b)) }, wanted: narrow},
		{name: "reflectComplexRows", write: func(b *builder) { reflectRows(b, complexPass(b)) }, wanted: double},
		{name: "reflectComplexColumns", write: func(b *builder) { reflectColumns(b, complexPass(b)) }, wanted: narrow},
	}
}

// A simd.Reflector has reflectorBytes, and its fields lie a piece apart.
const reflectorBytes, pieceBytes = 40, 16

// The registers: up to four lines, a sum, two spare ones, and up to six numbers of reflectors.
const chainLines, chainSum, chainSpare, chainNumbers vec = 0, 4, 5, 7

// chainPass is one pass along the lines that some reflectors act on. There are two more lines than reflectors.
type chainPass struct {
	reflectors, elementBytes int
	// load puts the reflectors at that address in registers, and reflect applies them to the lines.
	load    func(chain reg)
	reflect func()
}

// realPass takes two reflectors, which saves a third of the loads and stores.
func realPass(b *builder) chainPass {
	load := func(chain reg) {
		for n := range 6 {
			b.splat(chainNumbers+vec(n), at(chain, n/3*reflectorBytes+n%3*pieceBytes))
		}
	}
	return chainPass{2, b.size, load, func() {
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
	}}
}

// complexPass takes one reflector. The signs that alpha and beta give to the two copies of
// each imaginary part say whether it is conjugated, as it is from the right.
func complexPass(b *builder) chainPass {
	const x, swapped = chainLines, chainSpare
	const re1, im1, re2, im2, weight = chainNumbers, chainNumbers + 1, chainNumbers + 2, chainNumbers + 3, chainNumbers + 4
	b.loadSigns()
	load := func(chain reg) {
		for n := range 5 {
			b.splat(chainNumbers+vec(n), at(chain, n*b.size))
		}
		b.op(xor, im1, im1, signs)
		b.op(xor, im2, im2, signs)
	}
	return chainPass{1, pieceBytes, load, func() {
		b.op(mul, swapped, x+1, im1)
		b.mulAdd(swapped, x+2, im2)
		b.shufflePairs(swapParts, chainSum, swapped)
		b.mulAdd(chainSum, x+1, re1)
		b.mulAdd(chainSum, x+2, re2)
		b.op(add, chainSum, chainSum, x)
		b.op(mul, chainSum, chainSum, weight)
		b.shufflePairs(swapParts, swapped, chainSum)
		b.op(add, x, x, chainSum)
		b.mulAdd(x+1, chainSum, re1)
		b.mulAdd(x+1, swapped, im1)
		b.mulAdd(x+2, chainSum, re2)
		b.mulAdd(x+2, swapped, im2)
	}}
}

// eachPass runs body for each pass of the chain in b, which has so many lines of reflectors.
func (b *builder) eachPass(pass chainPass, body func()) {
	chain := b.arg("b")
	b.loop(b.arg("lines"), pass.reflectors, func() {
		pass.load(chain)
		body()
		b.advance(pass.reflectors*reflectorBytes, chain)
	})
}

// reflectRows applies the chain to the rows of a.
func reflectRows(b *builder, pass chainPass) {
	top, stride, left, count := b.arg("a"), b.arg("aStride"), b.newReg(), pass.reflectors+2
	rows := b.newLines(count, stride)
	b.eachPass(pass, func() {
		b.point(rows, top)
		b.loadArg(left, "length")
		b.sweep(left, 1, func(_, _ int) {
			for n := range count {
				b.load(chainLines+vec(n), rows.at(n, 0))
			}
			pass.reflect()
			for n := range count {
				b.store(rows.at(n, 0), chainLines+vec(n))
			}
		}, rows.pointers...)
		b.skip(top, stride, pass.reflectors)
	})
}

// reflectColumns applies the chain to the columns of a, whose count of rows is in panels. A vector gathers
// a piece from each of a few rows. A piece of real rows spans two columns, which are then unzipped.
func reflectColumns(b *builder, pass chainPass) {
	corner, stride, left := b.arg("a"), b.arg("aStride"), b.newReg()
	each := pieceBytes / pass.elementBytes
	rows := b.newLines(b.width/pass.elementBytes, stride)
	// move loads or stores the pieces of the columns from first on, in the registers from v on.
	move := func(pieces, first int, v vec, transfer func(v vec, piece int, a address)) {
		for n := range pieces * each {
			transfer(v+vec(n%each), n/each, rows.at(n, first*pass.elementBytes))
		}
	}
	store := func(v vec, piece int, a address) { b.storePiece(a, piece, v) }
	zip := func(d, s vec) {
		b.op(zipLow, d, s, s+1)
		b.op(zipHigh, d+1, s, s+1)
	}
	b.eachPass(pass, func() {
		b.point(rows, corner)
		b.loadArg(left, "panels")
		for pieces := b.width / pieceBytes; pieces > 0; pieces-- {
			b.loop(left, pieces*each, func() {
				for n := 0; n < pass.reflectors+2; n += each {
					if x := chainLines + vec(n); each == 1 {
						move(pieces, n, x, b.loadPiece)
					} else {
						move(pieces, n, chainSpare, b.loadPiece)
						zip(x, chainSpare)
					}
				}
				pass.reflect()
				for n := 0; n < pass.reflectors+2; n += each {
					if x := chainLines + vec(n); each == 1 {
						move(pieces, n, x, store)
					} else {
						zip(chainSpare, x)
						move(pieces, n, chainSpare, store)
					}
				}
				for _, p := range rows.pointers {
					b.skip(p, stride, pieces*each)
				}
			})
		}
		b.advance(pieceBytes, corner)
	})
}
