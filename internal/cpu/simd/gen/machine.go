package main

// A routine is written once, for a small register machine, which each target
// renders in its own instructions.
type machine interface {
	traits() traits
	// begin starts a routine on elements of the given size in bytes.
	begin(name string, size int)
	end()
	// finish returns the file that holds the routines. The table lists their
	// names by number, with "" for any that this target lacks.
	finish(table []string) []byte

	loadArg(d reg, field string)
	move(d, s reg)
	add(d, s reg)
	subtract(d, s reg)
	addConst(d reg, n int)
	// loop repeats body, taking step off the counter, while that much is left.
	loop(counter reg, step int, body func())
	ifNonzero(r reg, body func())
	// prefetch asks for memory to be brought to the first-level cache, or the second.
	prefetch(a address, level int)

	load(d vec, a address)
	store(a address, s vec)
	// loadPiece fills 128 bits of d. Piece 0 comes first, and may clear the rest.
	loadPiece(d vec, piece int, a address)
	// storePiece stores 128 bits of s.
	storePiece(a address, piece int, s vec)
	splat(d vec, a address)
	// constant sets each lane to the given bits.
	constant(d vec, bits uint64)
	// storeSum stores the sum of the lanes of s, which it may change.
	storeSum(a address, s vec)
	// loadNarrow and storeNarrow convert between lanes and floats of half their size in memory.
	loadNarrow(d vec, a address)
	storeNarrow(a address, s vec)

	op(o operation, d, a, b vec)
	sqrt(d, a vec)
	// shufflePairs rearranges each two lanes of a, which are the parts of a complex number.
	shufflePairs(s pairShuffle, d, a vec)
	// shift moves the bits of each lane left, or right if n is negative.
	shift(d, a vec, n int)
	// choose sets d to yes in the lanes where mask is set, and elsewhere to no.
	choose(d, mask, yes, no vec)
	// mulAdd adds a·b to d, with one rounding or two.
	mulAdd(d, a, b vec)
	// loadFactor and mulAddFactor are splat and mulAdd, for a b that has no other use.
	loadFactor(d vec, a address)
	mulAddFactor(d, a, b vec)
}

// traits are what a routine must know of its target.
type traits struct {
	name  string
	width int // bytes in a vector
	// The product kernel keeps rows×vectors sums in registers, and unrolls so many steps.
	rows, vectors, unroll int
	indexed               bool // addresses may have an index
	halves                bool // converts float16
}

// reg is an integer register, from 0 to 12, or to 16 where addresses have no index.
// Register 0 points to the arguments.
type reg int

// vec is a vector register. Only the product kernel, which uses no operation
// that needs a spare register, goes beyond 13.
type vec int

// address is base + scale·index + offset.
type address struct {
	base, index   reg
	scale, offset int
}

func at(base reg, offset int) address { return address{base: base, offset: offset} }

// operation works on two vectors, lane by lane.
type operation int

const (
	add operation = iota
	sub
	mul
	div
	minimum // NaN if either is, and −0 is less than 0
	maximum
	// lesser and greater may be quicker, as they may give either argument for a NaN or two zeros. wasm lacks them.
	lesser
	greater
	less  // gives a mask
	equal // gives a mask
	and
	or
	xor
	addBits
	mulWords // of 32-bit integers
	// zipLow and zipHigh interleave the first or the second halves of each 128 bits.
	zipLow
	zipHigh
)

// pairShuffle says which lane of a pair, 0 or 1, each of its lanes takes.
type pairShuffle [2]int

var swapParts, realParts, imaginaryParts = pairShuffle{1, 0}, pairShuffle{0, 0}, pairShuffle{1, 1}

// fields are those of the one struct that routines take, of 8 bytes each.
var fields = []struct{ name, goType string }{
	{"dst", "unsafe.Pointer"}, {"a", "unsafe.Pointer"}, {"b", "unsafe.Pointer"}, {"mask", "unsafe.Pointer"},
	{"length", "int"}, {"lines", "int"}, {"panels", "int"},
	{"dstStride", "int"}, {"aStride", "int"}, {"bStride", "int"}, {"panelStride", "int"},
	{"alpha", "uint64"}, {"beta", "uint64"}, {"readsDst", "int"}, {"result", "uint64"},
}

// arg returns the address of an argument.
func arg(name string) address {
	for i, f := range fields {
		if f.name == name {
			return at(0, 8*i)
		}
	}
	panic("no argument is named " + name)
}

// builder writes one routine.
type builder struct {
	machine
	size, width int // bytes in an element and in a vector
	regs        reg
}

func (b *builder) lanes() int { return b.width / b.size }

func (b *builder) newReg() reg {
	b.regs++
	return b.regs
}

// arg returns a new register that holds an argument.
func (b *builder) arg(field string) reg {
	r := b.newReg()
	b.loadArg(r, field)
	return r
}

func (b *builder) advance(n int, pointers ...reg) {
	for _, p := range pointers {
		b.addConst(p, n)
	}
}

// sweep runs body over whole vectors of the counter's bytes, unroll at a time
// while it can, and advances the pointers.
func (b *builder) sweep(counter reg, unroll int, body func(n, offset int), pointers ...reg) {
	b.loop(counter, unroll*b.width, func() {
		for n := range unroll {
			body(n, n*b.width)
		}
		b.advance(unroll*b.width, pointers...)
	})
	if unroll > 1 {
		b.sweep(counter, 1, body, pointers...)
	}
}

// lineSet addresses several lines, a stride apart, with as few registers as it can.
type lineSet struct {
	pointers []reg
	stride   reg
	each     int // lines to a pointer
}

func (b *builder) newLines(count int, stride reg) lineSet {
	s := lineSet{stride: stride, each: 1}
	if b.traits().indexed {
		s.each = 3
	}
	for n := 0; n < count; n += s.each {
		s.pointers = append(s.pointers, b.newReg())
	}
	return s
}

// point makes first the first line of s.
func (b *builder) point(s lineSet, first reg) {
	b.move(s.pointers[0], first)
	for n, p := range s.pointers[1:] {
		b.move(p, s.pointers[n])
		b.skip(p, s.stride, s.each)
	}
}

func (b *builder) skip(p, stride reg, lines int) {
	for range lines {
		b.add(p, stride)
	}
}

func (s lineSet) at(line, offset int) address {
	return address{s.pointers[line/s.each], s.stride, line % s.each, offset}
}
