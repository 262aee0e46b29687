package main

import "fmt"

// arm renders NEON. Go's assembler lacks most of its floating-point
// instructions, so they are written as words.
type arm struct{ assembly }

const (
	armSpare vec = 31
	// armConstants points to the table of constants.
	armConstants = "R19"
)

func (*arm) address(a address) string { return fmt.Sprintf("%d(R%d)", a.offset, a.base) }

// word emits an instruction that has the given encoding for 32-bit lanes.
func (m *arm) word(name string, encoding uint32, d, a, b vec) {
	if m.size == 8 {
		encoding |= 1 << 22
	}
	m.emit("WORD $%#08x // %s v%d, v%d, v%d", encoding|uint32(b<<16|a<<5|d), name, d, a, b)
}

func (m *arm) unaryWord(name string, encoding uint32, d, a vec) {
	m.emit("WORD $%#08x // %s v%d, v%d", encoding|uint32(m.size/8<<22)|uint32(a<<5|d), name, d, a)
}

func (m *arm) bitwise(op string, d, a, b vec) { m.emit("%s V%d.B16, V%d.B16, V%d.B16", op, b, a, d) }

func (m *arm) lanes() string { return m.pick("S4", "D2") }

func (m *arm) end() { m.emit("RET") }

func (m *arm) finish(table []string) []byte {
	return m.file(table, "MOVD r+0(FP), R1", "MOVD p+8(FP), R0", "MOVD $constants<>(SB), "+armConstants,
		"MOVD $routines<>(SB), R2", "MOVD (R2)(R1<<3), R1", "JMP (R1)")
}

func (m *arm) loadArg(d reg, field string) { m.emit("MOVD %s, R%d", m.address(arg(field)), d) }
func (m *arm) move(d, s reg)               { m.emit("MOVD R%d, R%d", s, d) }
func (m *arm) add(d, s reg)                { m.emit("ADD R%d, R%d", s, d) }
func (m *arm) subtract(d, s reg)           { m.emit("SUB R%d, R%d", s, d) }
func (m *arm) addConst(d reg, n int)       { m.emit("ADD $%d, R%d", n, d) }

func (m *arm) prefetch(a address, level int) {
	a.offset &^= 7
	m.emit("PRFM %s, PLDL%dKEEP", m.address(a), level)
}

func (m *arm) loop(counter reg, step int, body func()) {
	top, done := m.newLabel(), m.newLabel()
	m.emit("SUBS $%d, R%d", step, counter)
	m.emit("BLT %s", done)
	m.place(top)
	body()
	m.emit("SUBS $%d, R%d", step, counter)
	m.emit("BGE %s", top)
	m.place(done)
	m.addConst(counter, step)
}

func (m *arm) ifNonzero(r reg, body func()) {
	done := m.newLabel()
	m.emit("CBZ R%d, %s", r, done)
	body()
	m.place(done)
}

func (m *arm) load(d vec, a address)              { m.emit("FMOVQ %s, F%d", m.address(a), d) }
func (m *arm) store(a address, s vec)             { m.emit("FMOVQ F%d, %s", s, m.address(a)) }
func (m *arm) loadPiece(d vec, _ int, a address)  { m.load(d, a) }
func (m *arm) storePiece(a address, _ int, s vec) { m.store(a, s) }

func (m *arm) splat(d vec, a address) {
	m.loadFactor(d, a)
	m.emit("VDUP V%d.%s[0], V%[1]d.%[3]s", d, m.pick("S", "D"), m.lanes())
}

func (m *arm) constant(d vec, bits uint64) {
	if bits == 0 {
		m.emit("VMOVI $0, V%d.B16", d)
		return
	}
	m.emit("FMOVQ %d(%s), F%d", m.constantAt(bits), armConstants, d)
}

func (m *arm) storeSum(a address, s vec) {
	for bytes := m.size; bytes < 16; bytes *= 2 {
		m.word("faddp", 0x6e20d400, s, s, s)
	}
	m.emit("FMOV%s F%d, %s", m.pick("S", "D"), s, m.address(a))
}

func (m *arm) loadNarrow(d vec, a address) {
	m.emit("FMOVD %s, F%d", m.address(a), d)
	m.unaryWord("fcvtl", 0x0e217800, d, d)
}

func (m *arm) storeNarrow(a address, s vec) {
	m.unaryWord("fcvtn", 0x0e216800, armSpare, s)
	m.emit("FMOVD F%d, %s", armSpare, m.address(a))
}

func (m *arm) op(o operation, d, a, b vec) {
	switch o {
	case and, or, xor:
		m.bitwise(map[operation]string{and: "VAND", or: "VORR", xor: "VEOR"}[o], d, a, b)
	case addBits, zipLow, zipHigh:
		op := map[operation]string{addBits: "VADD", zipLow: "VZIP1", zipHigh: "VZIP2"}[o]
		m.emit("%s V%d.%s, V%d.%[3]s, V%[5]d.%[3]s", op, b, m.lanes(), a, d)
	case mulWords:
		m.word("mul", 0x4ea09c00, d, a, b)
	case equal:
		m.word("fcmeq", 0x4e20e400, d, a, b)
	case less:
		m.word("fcmgt", 0x6ea0e400, d, b, a)
	case lesser:
		m.op(minimum, d, a, b)
	case greater:
		m.op(maximum, d, a, b)
	default:
		name := [...]string{add: "fadd", sub: "fsub", mul: "fmul", div: "fdiv", minimum: "fmin", maximum: "fmax"}[o]
		m.word(name, [...]uint32{
			add: 0x4e20d400, sub: 0x4ea0d400, mul: 0x6e20dc00, div: 0x6e20fc00, minimum: 0x4ea0f400, maximum: 0x4e20f400,
		}[o], d, a, b)
	}
}

func (m *arm) sqrt(d, a vec) { m.unaryWord("fsqrt", 0x6ea1f800, d, a) }

func (m *arm) shufflePairs(s pairShuffle, d, a vec) {
	switch {
	case s != swapParts:
		m.emit("VTRN%d V%d.%s, V%[2]d.%[3]s, V%[4]d.%[3]s", 1+s[0], a, m.lanes(), d)
	case m.size == 4:
		m.emit("VREV64 V%d.S4, V%d.S4", a, d)
	default:
		m.emit("VEXT $8, V%d.B16, V%[1]d.B16, V%d.B16", a, d)
	}
}

func (m *arm) shift(d, a vec, n int) {
	op := "VSHL"
	if n < 0 {
		op, n = "VUSHR", -n
	}
	m.emit("%s $%d, V%d.%s, V%d.%[4]s", op, n, a, m.lanes(), d)
}

func (m *arm) choose(d, mask, yes, no vec) {
	m.bitwise("VORR", armSpare, mask, mask)
	m.bitwise("VBSL", armSpare, yes, no)
	m.bitwise("VORR", d, armSpare, armSpare)
}

func (m *arm) mulAdd(d, a, b vec) { m.word("fmla", 0x4e20cc00, d, a, b) }

func (m *arm) loadFactor(d vec, a address) {
	m.emit("FMOV%s %s, F%d", m.pick("S", "D"), m.address(a), d)
}

func (m *arm) mulAddFactor(d, a, b vec) { m.word("fmla by lane 0", 0x4f801000, d, a, b) }
