package main

import "math"

// These routines work on interleaved matrices, with one member of a batch in each lane.
// The file interleaved.go of package simd says what they compute.

// group is the count of vectors that take each step together, to hide its latency.
const group = 4

// These are the counts of matrices that are interleaved. Natively they should stay in the
// first-level cache. In WebAssembly they must repay a slow call, and a power of 2 that
// large would put all of a matrix in a few sets of the cache.
const nativeLanes, wasmLanes = 32, 136

// element returns the size in bytes of one element of all the matrices.
func (b *builder) element() int {
	if b.traits().name == "simd128" {
		return 8 * wasmLanes
	}
	return 8 * nativeLanes
}

func interleavedRoutines() []routine {
	double := func(_ traits, size int) bool { return size == 8 }
	return []routine{
		{name: "interleavedNorms", write: interleavedNorms, wanted: double},
		{name: "interleavedEliminate", write: interleavedEliminate, wanted: double},
		{name: "interleavedGrowth", write: interleavedGrowth, wanted: double},
		{name: "interleavedSubstitute", write: interleavedSubstitute, wanted: double},
		{name: "interleavedSymmetrize", write: interleavedSymmetrize, wanted: double},
		{name: "interleavedCholesky", write: interleavedCholesky, wanted: double},
	}
}

// eachGroup runs body for each group of vectors in the length, and advances the pointers.
func (b *builder) eachGroup(body func(), pointers ...reg) {
	b.loop(b.arg("length"), group*b.width, func() {
		body()
		b.advance(group*b.width, pointers...)
	})
}

// across calls f for each vector of a group, with its number and its offset in an element.
func (b *builder) across(f func(n vec, offset int)) {
	for n := range group {
		f(vec(n), n*b.width)
	}
}

func (b *builder) fillGroup(first vec, value float64) {
	b.across(func(n vec, _ int) { b.constant(first+n, b.bits(value)) })
}

func (b *builder) loadGroup(first vec, p reg) {
	b.across(func(n vec, offset int) { b.load(first+n, at(p, offset)) })
}

// storeGroup stores in the element that lies so many after p.
func (b *builder) storeGroup(p reg, elements int, first vec) {
	b.across(func(n vec, offset int) { b.store(at(p, elements*b.element()+offset), first+n) })
}

// repeat runs body as many times as count says, with left as its counter.
func (b *builder) repeat(left, count reg, body func()) {
	b.move(left, count)
	b.loop(left, 1, body)
}

// repeatArg is repeat for a count that is an argument.
func (b *builder) repeatArg(left reg, field string, body func()) {
	b.loadArg(left, field)
	b.loop(left, 1, body)
}

// interleavedNorms takes lines of a that are aStride apart, each of so many panels that
// are bStride apart. It stores the least norm at dst, then the largest, and then each.
func interleavedNorms(b *builder) {
	const sum, least, most, x, magnitudeBits vec = 0, group, 2 * group, 3 * group, 3*group + 1
	top, dst, stride, step := b.arg("a"), b.arg("dst"), b.arg("aStride"), b.arg("bStride")
	line, norm, linesLeft, p, left := b.newReg(), b.newReg(), b.newReg(), b.newReg(), b.newReg()
	b.constant(magnitudeBits, b.signBit()-1)
	b.eachGroup(func() {
		b.fillGroup(least, math.Inf(1))
		b.fillGroup(most, 0)
		b.move(line, top)
		b.move(norm, dst)
		b.repeatArg(linesLeft, "lines", func() {
			b.fillGroup(sum, 0)
			b.move(p, line)
			b.repeatArg(left, "panels", func() {
				b.across(func(n vec, offset int) {
					b.load(x, at(p, offset))
					b.op(and, x, x, magnitudeBits)
					b.op(add, sum+n, sum+n, x)
				})
				b.add(p, step)
			})
			b.across(func(n vec, _ int) {
				b.op(minimum, least+n, least+n, sum+n)
				b.op(less, x, most+n, sum+n)
				b.choose(most+n, x, sum+n, most+n)
			})
			b.storeGroup(norm, 2, sum)
			b.advance(b.element(), norm)
			b.add(line, stride)
		})
		b.storeGroup(dst, 0, least)
		b.storeGroup(dst, 1, most)
	}, top, dst)
}

// interleavedEliminate takes so many lines of a, aStride apart, whose square part is followed
// by so many panels of right-hand sides. It stores the sign of the permutation at dst.
//
// Lanes cannot address different rows. So each row in turn changes places with the pivot's
// row, in the lanes where it has the better pivot.
func interleavedEliminate(b *builder) {
	// The factors of the elimination take the place of the masks of the search.
	const pivot, mask, factor, x, y, t, sign vec = 0, group, group, 2 * group, 2*group + 1, 2*group + 2, 2*group + 3
	top, signs, stride := b.arg("a"), b.arg("dst"), b.arg("aStride")
	steps, below, diagonal, row, rowsLeft := b.newReg(), b.newReg(), b.newReg(), b.newReg(), b.newReg()
	p, q, left := b.newReg(), b.newReg(), b.newReg()
	eachRowBelow := func(body func()) {
		b.move(row, diagonal)
		b.repeat(rowsLeft, below, func() {
			b.add(row, stride)
			body()
		})
	}
	// alongRows takes p along the pivot's row and q along the other, from the pivot's column or the next.
	alongRows := func(first int, body func(n vec, upper, lower address)) {
		b.move(p, diagonal)
		b.move(q, row)
		b.loadArg(left, "panels")
		b.add(left, below)
		b.addConst(left, 1-first)
		b.loop(left, 1, func() {
			b.across(func(n vec, offset int) { body(n, at(p, first*b.element()+offset), at(q, first*b.element()+offset)) })
			b.advance(b.element(), p, q)
		})
	}
	b.constant(sign, b.signBit())
	b.eachGroup(func() {
		b.fillGroup(pivot, 1)
		b.storeGroup(signs, 0, pivot)
		b.move(diagonal, top)
		b.loadArg(below, "lines")
		b.repeatArg(steps, "lines", func() {
			b.addConst(below, -1)
			eachRowBelow(func() {
				b.across(func(n vec, offset int) {
					b.load(x, at(diagonal, offset))
					b.load(y, at(row, offset))
					b.op(or, x, x, sign)
					b.op(or, y, y, sign)
					b.op(less, mask+n, y, x)
					b.op(and, t, mask+n, sign)
					b.load(x, at(signs, offset))
					b.op(xor, x, x, t)
					b.store(at(signs, offset), x)
				})
				alongRows(0, func(n vec, upper, lower address) {
					b.load(x, upper)
					b.load(y, lower)
					b.op(xor, t, x, y)
					b.op(and, t, t, mask+n)
					b.op(xor, x, x, t)
					b.op(xor, y, y, t)
					b.store(upper, x)
					b.store(lower, y)
				})
			})
			b.loadGroup(pivot, diagonal)
			eachRowBelow(func() {
				b.across(func(n vec, offset int) {
					b.load(x, at(row, offset))
					b.op(xor, x, x, sign)
					b.op(div, factor+n, x, pivot+n)
				})
				alongRows(1, func(n vec, upper, lower address) {
					b.load(x, upper)
					b.load(y, lower)
					b.mulAdd(y, factor+n, x)
					b.store(lower, y)
				})
			})
			b.add(diagonal, stride)
			b.advance(b.element(), diagonal)
		})
	}, top, signs)
}

// interleavedGrowth divides the largest magnitude in each column of the upper triangle
// at a by that column's norm at b, and stores the largest quotient at dst.
func interleavedGrowth(b *builder) {
	const largest, growth, x, mask, magnitudeBits vec = 0, group, 2 * group, 2*group + 1, 2*group + 2
	top, norms, dst, stride := b.arg("a"), b.arg("b"), b.arg("dst"), b.arg("aStride")
	steps, height, column, norm, p, left := b.newReg(), b.newReg(), b.newReg(), b.newReg(), b.newReg(), b.newReg()
	raise := func(v vec) {
		b.op(less, mask, v, x)
		b.choose(v, mask, x, v)
	}
	b.constant(magnitudeBits, b.signBit()-1)
	b.eachGroup(func() {
		b.fillGroup(growth, 0)
		b.move(column, top)
		b.move(norm, norms)
		b.subtract(height, height)
		b.repeatArg(steps, "lines", func() {
			b.fillGroup(largest, 0)
			b.addConst(height, 1)
			b.move(p, column)
			b.repeat(left, height, func() {
				b.across(func(n vec, offset int) {
					b.load(x, at(p, offset))
					b.op(and, x, x, magnitudeBits)
					raise(largest + n)
				})
				b.add(p, stride)
			})
			b.across(func(n vec, offset int) {
				b.load(x, at(norm, offset))
				b.op(div, x, largest+n, x)
				raise(growth + n)
			})
			b.advance(b.element(), column, norm)
		})
		b.storeGroup(dst, 0, growth)
	}, top, norms, dst)
}

// interleavedSubstitute solves with the upper triangle that interleavedEliminate leaves.
// Here a is its last element.
func interleavedSubstitute(b *builder) {
	const sum, x, y vec = 0, group, group + 1
	corner, stride := b.arg("a"), b.arg("aStride")
	steps, known, diagonal, last, target, columnsLeft := b.newReg(), b.newReg(), b.newReg(), b.newReg(), b.newReg(), b.newReg()
	u, solved, left := b.newReg(), b.newReg(), b.newReg()
	b.eachGroup(func() {
		b.move(diagonal, corner)
		b.move(last, corner)
		b.subtract(known, known)
		b.repeatArg(steps, "lines", func() {
			b.move(target, last)
			b.repeatArg(columnsLeft, "panels", func() {
				b.advance(b.element(), target)
				b.fillGroup(sum, 0)
				b.move(u, diagonal)
				b.move(solved, target)
				b.repeat(left, known, func() {
					b.advance(b.element(), u)
					b.add(solved, stride)
					b.addProducts(sum, u, solved, x, y)
				})
				b.across(func(n vec, offset int) {
					b.load(x, at(target, offset))
					b.load(y, at(diagonal, offset))
					b.op(sub, x, x, sum+n)
					b.op(div, x, x, y)
					b.store(at(target, offset), x)
				})
			})
			b.addConst(known, 1)
			b.subtract(last, stride)
			b.subtract(diagonal, stride)
			b.advance(-b.element(), diagonal)
		})
	}, corner)
}

// addProducts adds the products of the elements at p and q to a group of sums, and changes x and y.
func (b *builder) addProducts(sum vec, p, q reg, x, y vec) {
	b.across(func(n vec, offset int) {
		b.load(x, at(p, offset))
		b.load(y, at(q, offset))
		b.mulAdd(sum+n, x, y)
	})
}

// interleavedSymmetrize stores the least element of the diagonal at dst, and then the asymmetry.
func interleavedSymmetrize(b *builder) {
	const least, asymmetry, x, y, t, half, zero, magnitudeBits vec = 0, group, 8, 9, 10, 11, 12, 13
	top, dst, stride := b.arg("a"), b.arg("dst"), b.arg("aStride")
	steps, below, diagonal, lower, upper, left := b.newReg(), b.newReg(), b.newReg(), b.newReg(), b.newReg(), b.newReg()
	b.constant(half, b.bits(0.5))
	b.constant(zero, 0)
	b.constant(magnitudeBits, b.signBit()-1)
	b.eachGroup(func() {
		b.fillGroup(least, math.Inf(1))
		b.fillGroup(asymmetry, 0)
		b.move(diagonal, top)
		b.loadArg(below, "lines")
		b.repeatArg(steps, "lines", func() {
			b.across(func(n vec, offset int) {
				b.load(x, at(diagonal, offset))
				b.op(minimum, least+n, least+n, x)
			})
			b.addConst(below, -1)
			b.move(lower, diagonal)
			b.move(upper, diagonal)
			b.repeat(left, below, func() {
				b.add(lower, stride)
				b.advance(b.element(), upper)
				b.across(func(n vec, offset int) {
					b.load(x, at(lower, offset))
					b.load(y, at(upper, offset))
					b.op(sub, t, x, y)
					b.op(and, t, t, magnitudeBits)
					b.op(add, asymmetry+n, asymmetry+n, t)
					b.op(add, x, x, y)
					b.op(mul, x, x, half)
					b.store(at(lower, offset), x)
					b.store(at(upper, offset), zero)
				})
			})
			b.add(diagonal, stride)
			b.advance(b.element(), diagonal)
		})
		b.storeGroup(dst, 0, least)
		b.storeGroup(dst, 1, asymmetry)
	}, top, dst)
}

// interleavedCholesky computes each column of L from those before it. It stores at dst
// the least ratio of a pivot to its element of the diagonal.
func interleavedCholesky(b *builder) {
	const sum, root, least, x, y vec = 0, group, 2 * group, 3 * group, 3*group + 1
	top, dst, stride := b.arg("a"), b.arg("dst"), b.arg("aStride")
	steps, done, diagonal, target, rowsLeft := b.newReg(), b.newReg(), b.newReg(), b.newReg(), b.newReg()
	p, q, left := b.newReg(), b.newReg(), b.newReg()
	// reduce leaves in sum the target, less the product of its row and the diagonal's to their left.
	reduce := func() {
		b.fillGroup(sum, 0)
		b.move(p, target)
		b.move(q, diagonal)
		b.repeat(left, done, func() {
			b.advance(-b.element(), p, q)
			b.addProducts(sum, p, q, x, y)
		})
		b.across(func(n vec, offset int) {
			b.load(x, at(target, offset))
			b.op(sub, sum+n, x, sum+n)
		})
	}
	b.eachGroup(func() {
		b.fillGroup(least, 1)
		b.move(diagonal, top)
		b.subtract(done, done)
		b.repeatArg(steps, "lines", func() {
			b.move(target, diagonal)
			reduce()
			b.across(func(n vec, offset int) {
				b.load(x, at(diagonal, offset))
				b.op(div, x, sum+n, x)
				b.op(minimum, least+n, least+n, x)
				b.sqrt(root+n, sum+n)
			})
			b.storeGroup(diagonal, 0, root)
			b.loadArg(rowsLeft, "lines")
			b.subtract(rowsLeft, done)
			b.addConst(rowsLeft, -1)
			b.loop(rowsLeft, 1, func() {
				b.add(target, stride)
				reduce()
				b.across(func(n vec, _ int) { b.op(div, sum+n, sum+n, root+n) })
				b.storeGroup(target, 0, sum)
			})
			b.addConst(done, 1)
			b.add(diagonal, stride)
			b.advance(b.element(), diagonal)
		})
		b.storeGroup(dst, 0, least)
	}, top, dst)
}
