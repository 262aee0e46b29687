package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
)

// wasm renders a WebAssembly module that imports Go's memory as go.memory, and
// the address of the arguments as go.args. Each routine is exported under its
// number. Registers are local variables.
type wasm struct {
	target traits
	size   int
	code   []byte
	bodies [][]byte
}

const (
	wasmRegs, wasmVecs = 16, 32

	opBlock, opLoop, opIf, opEnd, opBranchIf = 0x02, 0x03, 0x04, 0x0b, 0x0d
	opLocalGet, opLocalSet, opGlobalGet      = 0x20, 0x21, 0x23
	opLoadInt, opConst                       = 0x28, 0x41
	opLess, opAtLeast, opAdd, opSub          = 0x48, 0x4e, 0x6a, 0x6b
	typeNone, typeInt, typeVector            = 0x40, 0x7f, 0x7b
)

func (m *wasm) traits() traits     { return m.target }
func (m *wasm) emit(code ...byte)  { m.code = append(m.code, code...) }
func (m *wasm) getReg(r reg)       { m.emit(opLocalGet, byte(r)) }
func (m *wasm) setReg(r reg)       { m.emit(opLocalSet, byte(r)) }
func (m *wasm) set(v vec)          { m.setReg(wasmRegs + reg(v)) }
func (m *wasm) immediate(n uint64) { m.code = binary.AppendUvarint(m.code, n) }

func (m *wasm) get(vs ...vec) {
	for _, v := range vs {
		m.getReg(wasmRegs + reg(v))
	}
}

func (m *wasm) pick(single, double uint64) uint64 {
	if m.size == 4 {
		return single
	}
	return double
}

// vector emits the SIMD instruction that suits the elements.
func (m *wasm) vector(single, double uint64) {
	m.emit(0xfd)
	m.immediate(m.pick(single, double))
}

// offset emits the alignment and offset that follow an access to memory.
func (m *wasm) offset(a address) {
	m.emit(0)
	m.immediate(uint64(a.offset))
}

func (m *wasm) integer(n int) {
	m.emit(opConst)
	for ; n < -64 || n >= 64; n >>= 7 {
		m.emit(byte(n) | 0x80)
	}
	m.emit(byte(n) & 0x7f)
}

func (m *wasm) begin(_ string, size int) {
	m.size, m.code = size, []byte{2, wasmRegs, typeInt, wasmVecs, typeVector, opGlobalGet, 0, opLocalSet, 0}
}

func (m *wasm) end() { m.bodies = append(m.bodies, sized(append(m.code, opEnd))) }

func sized(b []byte) []byte { return append(binary.AppendUvarint(nil, uint64(len(b))), b...) }

func section(id byte, entries ...[]byte) []byte {
	return append([]byte{id}, sized(append(binary.AppendUvarint(nil, uint64(len(entries))), slices.Concat(entries...)...))...)
}

func (m *wasm) finish(table []string) []byte {
	const types, imports, functions, exports, code = 1, 2, 3, 7, 10
	var signatures, exported [][]byte
	for n, name := range table {
		if name != "" {
			exported = append(exported, binary.AppendUvarint(append(sized([]byte(strconv.Itoa(n))), 0), uint64(len(signatures))))
			signatures = append(signatures, []byte{0})
		}
	}
	module := slices.Concat([]byte("\x00asm\x01\x00\x00\x00"),
		section(types, []byte{0x60, 0, 0}),
		section(imports, []byte("\x02go\x06memory\x02\x00\x00"), []byte("\x02go\x04args\x03\x7f\x00")),
		section(functions, signatures...), section(exports, exported...), section(code, m.bodies...))

	var out bytes.Buffer
	out.WriteString(header + "package simd\n\n// module is the routines, as a WebAssembly module.\nconst module = \"\"")
	for line := range slices.Chunk(module, 48) {
		fmt.Fprintf(&out, " +\n\t%+q", line)
	}
	return append(out.Bytes(), '\n')
}

func (m *wasm) loadArg(d reg, field string) {
	m.getReg(0)
	m.emit(opLoadInt)
	m.offset(arg(field))
	m.setReg(d)
}

func (m *wasm) move(d, s reg) { m.emit(opLocalGet, byte(s), opLocalSet, byte(d)) }

func (m *wasm) add(d, s reg) {
	m.emit(opLocalGet, byte(d), opLocalGet, byte(s), opAdd, opLocalSet, byte(d))
}

func (m *wasm) subtract(d, s reg) {
	m.emit(opLocalGet, byte(d), opLocalGet, byte(s), opSub, opLocalSet, byte(d))
}

func (m *wasm) addConst(d reg, n int) {
	m.getReg(d)
	m.integer(n)
	m.emit(opAdd, opLocalSet, byte(d))
}

func (*wasm) prefetch(address, int) {}

func (m *wasm) loop(counter reg, step int, body func()) {
	m.emit(opBlock, typeNone, opLocalGet, byte(counter))
	m.integer(step)
	m.emit(opLess, opBranchIf, 0, opLoop, typeNone)
	body()
	m.addConst(counter, -step)
	m.getReg(counter)
	m.integer(step)
	m.emit(opAtLeast, opBranchIf, 0, opEnd, opEnd)
}

func (m *wasm) ifNonzero(r reg, body func()) {
	m.emit(opLocalGet, byte(r), opIf, typeNone)
	body()
	m.emit(opEnd)
}

func (m *wasm) loadBy(single, double uint64, d vec, a address) {
	m.getReg(a.base)
	m.vector(single, double)
	m.offset(a)
	m.set(d)
}

func (m *wasm) load(d vec, a address)              { m.loadBy(0x00, 0x00, d, a) }
func (m *wasm) splat(d vec, a address)             { m.loadBy(0x09, 0x0a, d, a) }
func (m *wasm) loadPiece(d vec, _ int, a address)  { m.load(d, a) }
func (m *wasm) loadFactor(d vec, a address)        { m.splat(d, a) }
func (m *wasm) storePiece(a address, _ int, s vec) { m.store(a, s) }

func (m *wasm) store(a address, s vec) {
	m.getReg(a.base)
	m.get(s)
	m.vector(0x0b, 0x0b)
	m.offset(a)
}

func (m *wasm) constant(d vec, bits uint64) {
	m.vector(0x0c, 0x0c)
	for n := range 16 {
		m.emit(byte(bits >> (n % m.size * 8)))
	}
	m.set(d)
}

func (m *wasm) storeSum(a address, s vec) {
	m.getReg(a.base)
	for lane := range 16 / m.size {
		m.get(s)
		m.vector(0x1f, 0x21) // extract_lane
		m.emit(byte(lane))
		if lane > 0 {
			m.emit(byte(m.pick(0x92, 0xa0))) // add
		}
	}
	m.emit(byte(m.pick(0x38, 0x39))) // store
	m.offset(a)
}

func (m *wasm) loadNarrow(d vec, a address) {
	m.loadBy(0, 0x5d, d, a) // load64_zero
	m.get(d)
	m.vector(0, 0x5f) // promote_low
	m.set(d)
}

func (m *wasm) storeNarrow(a address, s vec) {
	m.getReg(a.base)
	m.get(s)
	m.vector(0, 0x5e) // demote
	m.vector(0, 0x5b) // store64_lane
	m.offset(a)
	m.emit(0)
}

var wasmOperations = map[operation][2]uint64{
	add: {0xe4, 0xf0}, sub: {0xe5, 0xf1}, mul: {0xe6, 0xf2}, div: {0xe7, 0xf3},
	minimum: {0xe8, 0xf4}, maximum: {0xe9, 0xf5}, less: {0x43, 0x49}, equal: {0x41, 0x47},
	and: {0x4e, 0x4e}, or: {0x50, 0x50}, xor: {0x51, 0x51}, addBits: {0xae, 0xce},
	mulWords: {0xb5},
	zipLow:   {0x0d, 0x0d}, zipHigh: {0x0d, 0x0d}, // shuffle
}

func (m *wasm) operate(o operation) { m.vector(wasmOperations[o][0], wasmOperations[o][1]) }

func (m *wasm) op(o operation, d, a, b vec) {
	m.get(a, b)
	m.operate(o)
	if o == zipLow || o == zipHigh {
		for n := range 16 {
			lane := n / m.size
			m.emit(byte(int(o-zipLow)*8 + lane%2*16 + lane/2*m.size + n%m.size))
		}
	}
	m.set(d)
}

func (m *wasm) sqrt(d, a vec) {
	m.get(a)
	m.vector(0xe3, 0xef)
	m.set(d)
}

func (m *wasm) shufflePairs(s pairShuffle, d, a vec) {
	m.get(a, a)
	m.vector(0x0d, 0x0d) // shuffle
	for n := range 16 {
		lane := n / m.size
		m.emit(byte((lane&^1+s[lane%2])*m.size + n%m.size))
	}
	m.set(d)
}

func (m *wasm) shift(d, a vec, n int) {
	m.get(a)
	m.integer(max(n, -n))
	if n > 0 {
		m.vector(0xab, 0xcb)
	} else {
		m.vector(0xad, 0xcd)
	}
	m.set(d)
}

func (m *wasm) choose(d, mask, yes, no vec) {
	m.get(yes, no, mask)
	m.vector(0x52, 0x52)
	m.set(d)
}

func (m *wasm) mulAdd(d, a, b vec) {
	m.get(d, a, b)
	m.operate(mul)
	m.operate(add)
	m.set(d)
}

func (m *wasm) mulAddFactor(d, a, b vec) { m.mulAdd(d, a, b) }
