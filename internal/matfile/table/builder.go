package table

import (
	"bytes"

	"github.com/tilemat/tilemat/internal/driver"
)

// Builder collects elements whose count is not known beforehand. It grows by
// blocks and joins them once, so it never holds much over twice the result.
type Builder struct {
	Type  driver.DType
	full  [][]byte
	block []byte
	bytes int64 // in the full blocks
}

// Reserve makes room for about count elements in an empty builder. If the
// guess is good, the result needs no copy.
func (b *Builder) Reserve(count int) { b.block = make([]byte, 0, count*b.Type.Size()) }

// Bytes returns the size of the elements so far.
func (b *Builder) Bytes() int64 { return b.bytes + int64(len(b.block)) }

// Append adds the value nearest to v.
func (b *Builder) Append(v complex128) Fit {
	if len(b.block) == cap(b.block) {
		b.full, b.bytes = append(b.full, b.block), b.Bytes()
		b.Reserve(int(min(max(b.bytes/16, 256), 1<<18)))
	}
	end := len(b.block)
	b.block = b.block[:end+b.Type.Size()]
	return storeComplex(b.block[end:], b.Type, v)
}

// Widen changes the type to one that holds every value of the present type.
func (b *Builder) Widen(t driver.DType) {
	old := b.Column()
	*b = Builder{Type: t}
	for i := range old.Rows {
		b.Append(old.At(i))
	}
}

// Column returns the elements as one column.
func (b *Builder) Column() Array {
	data := b.block
	if b.bytes > 0 || len(data) < cap(data)/4*3 {
		data = bytes.Join(append(b.full, b.block), nil)
	}
	return Array{Type: b.Type, Rows: len(data) / b.Type.Size(), Cols: 1, Data: data}
}
