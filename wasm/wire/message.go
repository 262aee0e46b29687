package wire

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// MaxBytes bounds the size of a message. The longest expression takes half of it.
const MaxBytes = 16 << 10

// Buffer is a buffer of the library's module as the solvers' module knows it.
type Buffer interface {
	driver.Buffer
	// Number is its number in the core.Loan, which is never 0.
	Number() int
}

// A Message is a list of numbers that is being written or read. Its methods take pointers, and
// append what is there or store the next number there. So one description serves both ends.
type Message struct {
	words [MaxBytes / 8]float64
	at    int
	// lookUp finds a buffer by its number. It is nil while writing.
	lookUp func(number int) driver.Buffer
}

// Write starts a new message.
func (m *Message) Write() { m.at, m.lookUp = 0, nil }

// Written returns the message so far.
func (m *Message) Written() []byte { return core.Bytes(m.words[:m.at]) }

// Read returns the place for a message of so many bytes, and starts to read at its beginning.
func (m *Message) Read(bytes int, lookUp func(number int) driver.Buffer) []byte {
	m.at, m.lookUp = 0, lookUp
	return core.Bytes(m.words[:bytes/8])
}

func (m *Message) reading() bool { return m.lookUp != nil }

// pass appends x and returns it, or returns the next number.
func (m *Message) pass(x float64) float64 {
	if !m.reading() {
		m.words[m.at] = x
	}
	m.at++
	return m.words[m.at-1]
}

// integer is pass for an integer.
func (m *Message) integer(x int) int { return int(m.pass(float64(x))) }

// Ints writes or reads integers.
func (m *Message) Ints(all ...*int) {
	for _, p := range all {
		*p = m.integer(*p)
	}
}

func (m *Message) bytes(all ...*uint8) {
	for _, p := range all {
		*p = uint8(m.integer(int(*p)))
	}
}

func (m *Message) flag(set bool) bool {
	if set {
		return m.integer(1) != 0
	}
	return m.integer(0) != 0
}

func (m *Message) bools(all ...*bool) {
	for _, p := range all {
		*p = m.flag(*p)
	}
}

func (m *Message) scalars(all ...*complex128) {
	for _, p := range all {
		*p = complex(m.pass(real(*p)), m.pass(imag(*p)))
	}
}

// Layout writes or reads all of an operand but its buffer.
func (m *Message) Layout(o *driver.Operand) {
	m.Ints(&o.Offset, &o.Rows, &o.Cols, &o.RowStride, &o.ColStride, &o.BatchStride)
	m.bytes((*uint8)(&o.Type))
	o.Conj, o.Batch = m.flag(o.Conj), int32(m.integer(int(o.Batch)))
	if !m.flag(o.Storage != nil) {
		return
	}
	if m.reading() {
		o.Storage = new(driver.Storage)
	}
	s := o.Storage
	m.Ints(&s.Lo, &s.Hi, &s.RowTri, &s.ColTri)
	m.bytes((*uint8)(&s.Mirror))
	m.bools(&s.Unit)
}

// Operands writes or reads operands. Those that are written lie in a Buffer, or in none.
func (m *Message) Operands(all ...*driver.Operand) {
	for _, o := range all {
		number := 0
		if b, ok := o.Buf.(Buffer); ok {
			number = b.Number()
		}
		if number = m.integer(number); m.reading() && number != 0 {
			o.Buf = m.lookUp(number)
		}
		m.Layout(o)
	}
}

// Info writes or reads a device's description, but for its texts.
func (m *Message) Info(info *driver.Info) {
	m.bytes((*uint8)(&info.Kind))
	m.bools(&info.NativeFloat64, &info.PackedDot, &info.Timestamps)
	l := &info.Limits
	m.Ints(&l.MaxBuffer, &l.MaxBindings, &l.MaxInvocations, &l.MaxGroups, &l.WorkgroupMemory, &l.ComputeUnits)
	l.Memory = int64(m.pass(float64(l.Memory)))
}
