package table

import (
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/hostmem"
)

// Builder collects elements whose count is not known beforehand. It grows by
// blocks and joins them once, so it never holds much over twice the result.
type Builder struct {
	Type  driver.DType
	full  [][]byte
	block []byte
	bytes int64 // in the full blocks
	err   error
}

// Reserve makes room for about count elements in an empty builder, if there is
// memory for them. If the guess is good, the result needs no copy.
func (b *Builder) Reserve(count int) {
	block, _ := hostmem.Make[byte](count * b.Type.Size())
	b.block = block[:0]
}

// Bytes returns the size of the elements so far.
func (b *Builder) Bytes() int64 { return b.bytes + int64(len(b.block)) }

// Err reports that memory ran out. The builder has dropped all elements since then.
func (b *Builder) Err() error { return b.err }

// Append adds the value nearest to v.
func (b *Builder) Append(v complex128) Fit {
	if len(b.block) == cap(b.block) && !b.grow() {
		return Exact
	}
	if b.Type == driver.Float64 && imag(v) == 0 { // nearly every cell of every text file
		b.block = binary.LittleEndian.AppendUint64(b.block, math.Float64bits(real(v)))
		return Exact
	}
	end := len(b.block)
	b.block = b.block[:end+b.Type.Size()]
	return storeComplex(b.block[end:], b.Type, v)
}

// grow starts a new block, and reports whether it could.
func (b *Builder) grow() bool {
	if b.err == nil {
		b.full, b.bytes = append(b.full, b.block), b.Bytes()
		b.block, b.err = hostmem.Make[byte](int(min(max(b.bytes/16, 256), 1<<18)) * b.Type.Size())
		b.block = b.block[:0]
	}
	return b.err == nil
}

// Widen changes the type to one that holds every value of the present type.
func (b *Builder) Widen(t driver.DType) {
	old, err := b.Column()
	*b = Builder{Type: t, err: err}
	for i := range old.Rows {
		b.Append(old.At(i))
	}
}

// Column returns the elements as one column.
func (b *Builder) Column() (Array, error) {
	data, err := b.block, b.err
	if err == nil && (b.bytes > 0 || len(data) < cap(data)/4*3) {
		data, err = join(append(b.full, b.block))
	}
	return Array{Type: b.Type, Rows: len(data) / b.Type.Size(), Cols: 1, Data: data}, err
}

// ReadUpTo returns the first limit bytes of r, or all if there are fewer. It takes
// memory a block at a time, as the data arrives.
func ReadUpTo(r io.Reader, limit, blockSize int64) ([]byte, error) {
	var blocks [][]byte
	for left := limit; left > 0; {
		block, err := hostmem.Make[byte](int(min(blockSize, left)))
		if err != nil {
			return nil, err
		}
		n, err := io.ReadFull(r, block)
		blocks, left = append(blocks, block[:n]), left-int64(n)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			break
		} else if err != nil {
			return nil, err
		}
	}
	if len(blocks) == 1 {
		return blocks[0], nil
	}
	return join(blocks)
}

// join returns a copy of blocks, one after another.
func join(blocks [][]byte) ([]byte, error) {
	size := 0
	for _, block := range blocks {
		size += len(block)
	}
	joined, err := hostmem.Make[byte](size)
	if err != nil {
		return nil, err
	}
	rest := joined
	for _, block := range blocks {
		rest = rest[copy(rest, block):]
	}
	return joined, nil
}
