package main

import (
	"fmt"
	"slices"
)

// x86 renders AVX2 with FMA, or AVX-512 F and DQ.
type x86 struct{ assembly }

// Some operations need these two vector registers for themselves.
const x86Spare, x86Spare2 vec = 14, 15

func (*x86) reg(r reg) string {
	return [...]string{"DI", "AX", "BX", "CX", "DX", "SI", "R8", "R9", "R10", "R11", "R12", "R13", "R14"}[r]
}

func (m *x86) is512() bool { return m.target.width == 64 }

func (m *x86) vec(v vec) string {
	if m.is512() {
		return fmt.Sprint("Z", v)
	}
	return fmt.Sprint("Y", v)
}

func (m *x86) address(a address) string {
	if a.scale == 0 {
		return fmt.Sprintf("%d(%s)", a.offset, m.reg(a.base))
	}
	return fmt.Sprintf("%d(%s)(%s*%d)", a.offset, m.reg(a.base), m.reg(a.index), a.scale)
}

// packed emits d = a op b.
func (m *x86) packed(op string, d, a, b vec) {
	m.emit("%s%s %s, %s, %s", op, m.pick("PS", "PD"), m.vec(b), m.vec(a), m.vec(d))
}

func (m *x86) end() {
	m.emit("VZEROUPPER")
	m.emit("RET")
}

func (m *x86) finish(table []string) []byte {
	return m.file(table, "MOVQ r+0(FP), AX", "MOVQ p+8(FP), DI", "LEAQ routines<>(SB), BX", "MOVQ (BX)(AX*8), AX", "JMP AX")
}

func (m *x86) loadArg(d reg, field string) { m.emit("MOVQ %s, %s", m.address(arg(field)), m.reg(d)) }
func (m *x86) move(d, s reg)               { m.emit("MOVQ %s, %s", m.reg(s), m.reg(d)) }
func (m *x86) add(d, s reg)                { m.emit("ADDQ %s, %s", m.reg(s), m.reg(d)) }
func (m *x86) subtract(d, s reg)           { m.emit("SUBQ %s, %s", m.reg(s), m.reg(d)) }
func (m *x86) addConst(d reg, n int)       { m.emit("ADDQ $%d, %s", n, m.reg(d)) }

func (m *x86) prefetch(a address, level int) { m.emit("PREFETCHT%d %s", level-1, m.address(a)) }

func (m *x86) loop(counter reg, step int, body func()) {
	top, done := m.newLabel(), m.newLabel()
	m.emit("SUBQ $%d, %s", step, m.reg(counter))
	m.emit("JLT %s", done)
	m.place(top)
	body()
	m.emit("SUBQ $%d, %s", step, m.reg(counter))
	m.emit("JGE %s", top)
	m.place(done)
	m.addConst(counter, step)
}

func (m *x86) ifNonzero(r reg, body func()) {
	done := m.newLabel()
	m.emit("TESTQ %s, %[1]s", m.reg(r))
	m.emit("JEQ %s", done)
	body()
	m.place(done)
}

func (m *x86) load(d vec, a address)  { m.emit("VMOVUPS %s, %s", m.address(a), m.vec(d)) }
func (m *x86) store(a address, s vec) { m.emit("VMOVUPS %s, %s", m.vec(s), m.address(a)) }

func (m *x86) loadPiece(d vec, piece int, a address) {
	if piece == 0 {
		m.emit("VMOVUPS %s, X%d", m.address(a), d)
	} else {
		m.emit("VINSERTF128 $1, %s, Y%d, Y%[2]d", m.address(a), d)
	}
}

func (m *x86) storePiece(a address, piece int, s vec) {
	if piece == 0 {
		m.emit("VMOVUPS X%d, %s", s, m.address(a))
	} else {
		m.emit("VEXTRACTF128 $1, Y%d, %s", s, m.address(a))
	}
}

func (m *x86) splat(d vec, a address) {
	m.emit("VBROADCAST%s %s, %s", m.pick("SS", "SD"), m.address(a), m.vec(d))
}

func (m *x86) constant(d vec, bits uint64) {
	if bits == 0 {
		m.packed("VXOR", d, d, d)
		return
	}
	m.emit("VBROADCASTSD constants<>+%d(SB), %s", m.constantAt(bits), m.vec(d))
}

func (m *x86) storeSum(a address, s vec) {
	kind := m.pick("PS", "PD")
	if m.is512() {
		m.emit("VEXTRACTF64X4 $1, Z%d, Y%d", s, x86Spare)
		m.emit("VADD%s Y%d, Y%d, Y%[3]d", kind, x86Spare, s)
	}
	m.emit("VEXTRACTF128 $1, Y%d, X%d", s, x86Spare)
	m.emit("VADD%s X%d, X%d, X%[3]d", kind, x86Spare, s)
	for bytes := m.size; bytes < 16; bytes *= 2 {
		m.emit("VHADD%s X%d, X%[2]d, X%[2]d", kind, s)
	}
	m.emit("VMOV%s X%d, %s", m.pick("SS", "SD"), s, m.address(a))
}

func (m *x86) loadNarrow(d vec, a address) {
	m.emit("%s %s, %s", m.pick("VCVTPH2PS", "VCVTPS2PD"), m.address(a), m.vec(d))
}

func (m *x86) storeNarrow(a address, s vec) {
	switch {
	case m.size == 4:
		m.emit("VCVTPS2PH $0, %s, %s", m.vec(s), m.address(a))
	case m.is512():
		m.emit("VCVTPD2PS Z%d, Y%d", s, x86Spare)
		m.emit("VMOVUPS Y%d, %s", x86Spare, m.address(a))
	default:
		m.emit("VCVTPD2PSY Y%d, X%d", s, x86Spare)
		m.emit("VMOVUPS X%d, %s", x86Spare, m.address(a))
	}
}

func (m *x86) op(o operation, d, a, b vec) {
	const equalTo, lessThan, unordered = 0, 0x11, 3
	switch o {
	case minimum:
		// Of a NaN or two zeros, the instruction gives its second argument, so try both orders.
		m.packed("VMIN", x86Spare, b, a)
		m.packed("VMIN", d, a, b)
		m.packed("VOR", d, d, x86Spare)
	case maximum:
		m.compare(unordered, x86Spare2, a, b)
		m.packed("VMAX", x86Spare, b, a)
		m.packed("VMAX", d, a, b)
		m.packed("VAND", d, d, x86Spare)
		m.packed("VOR", d, d, x86Spare2)
	case less:
		m.compare(lessThan, d, a, b)
	case equal:
		m.compare(equalTo, d, a, b)
	case mulWords:
		m.emit("VPMULLD %s, %s, %s", m.vec(b), m.vec(a), m.vec(d))
	case addBits:
		m.emit("VPADD%s %s, %s, %s", m.pick("D", "Q"), m.vec(b), m.vec(a), m.vec(d))
	default:
		m.packed(map[operation]string{
			lesser: "VMIN", greater: "VMAX", add: "VADD", sub: "VSUB", mul: "VMUL", div: "VDIV", and: "VAND", or: "VOR", xor: "VXOR",
			zipLow: "VUNPCKL", zipHigh: "VUNPCKH",
		}[o], d, a, b)
	}
}

func (m *x86) compare(predicate int, d, a, b vec) {
	result := m.vec(d)
	if m.is512() {
		result = "K1"
	}
	m.emit("VCMP%s $%d, %s, %s, %s", m.pick("PS", "PD"), predicate, m.vec(b), m.vec(a), result)
	if m.is512() {
		m.emit("VPMOVM2%s K1, %s", m.pick("D", "Q"), m.vec(d))
	}
}

func (m *x86) sqrt(d, a vec) { m.emit("VSQRT%s %s, %s", m.pick("PS", "PD"), m.vec(a), m.vec(d)) }

func (m *x86) shufflePairs(s pairShuffle, d, a vec) {
	// The pattern has two bits for each of four floats, or one for each double of the vector.
	pattern := (s[0]|s[1]<<2)*0x11 | 0xa0
	if m.size == 8 {
		pattern = (s[0] | s[1]<<1) * 0x55 & (1<<(m.target.width/8) - 1)
	}
	m.emit("VPERMIL%s $%#x, %s, %s", m.pick("PS", "PD"), pattern, m.vec(a), m.vec(d))
}

func (m *x86) shift(d, a vec, n int) {
	op := "VPSLL"
	if n < 0 {
		op, n = "VPSRL", -n
	}
	m.emit("%s%s $%d, %s, %s", op, m.pick("D", "Q"), n, m.vec(a), m.vec(d))
}

func (m *x86) choose(d, mask, yes, no vec) {
	if !m.is512() {
		m.emit("VBLENDV%s %s, %s, %s, %s", m.pick("PS", "PD"), m.vec(mask), m.vec(yes), m.vec(no), m.vec(d))
		return
	}
	// One instruction computes any function of three vectors, in place of the first. It
	// takes the function's truth table, which is the function of these three patterns.
	inputs := []vec{mask, yes, no}
	first := slices.Index(inputs, d)
	if first < 0 {
		first = 0
		m.emit("VMOVAPS %s, %s", m.vec(mask), m.vec(d))
	}
	var patterns [3]byte
	patterns[first], patterns[(first+1)%3], patterns[(first+2)%3] = 0xf0, 0xcc, 0xaa
	table := patterns[0]&patterns[1] | ^patterns[0]&patterns[2]
	m.emit("VPTERNLOGD $%#x, %s, %s, %s", table, m.vec(inputs[(first+2)%3]), m.vec(inputs[(first+1)%3]), m.vec(d))
}

func (m *x86) mulAdd(d, a, b vec)          { m.packed("VFMADD231", d, a, b) }
func (m *x86) loadFactor(d vec, a address) { m.splat(d, a) }
func (m *x86) mulAddFactor(d, a, b vec)    { m.mulAdd(d, a, b) }
