package main

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// shrink returns a linked Go program in a form that compresses far better: with
// its data in few segments and, if goVersion is one whose tables we know, without
// those that only crash reports use.
func shrink(wasm []byte, goVersion string) ([]byte, error) {
	const headerSize, dataSection, dataCountSection = 8, 11, 12
	r := reader{rest: wasm}
	out := bytes.Clone(r.take(headerSize))
	for len(r.rest) > 0 && !r.failed {
		id := r.take(1)[0]
		content := r.take(r.number())
		switch id {
		case dataCountSection: // the code would name segments, so they must stay as they are
			return wasm, nil
		case dataSection:
			memory, ok := readSegments(content)
			r.failed = r.failed || !ok
			if knowsLineTables(goVersion) {
				dropLineTables(memory)
			}
			content = writeSegments(memory)
		}
		out = append(binary.AppendUvarint(append(out, id), uint64(len(content))), content...)
	}
	if r.failed {
		return nil, errors.New("the wasm file is not laid out as expected: build with -debug, and report your version of Go")
	}
	return out, nil
}

// reader consumes bytes. Past their end it gives zeros, and notes the failure.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) take(n int) []byte {
	if n > len(r.rest) {
		r.failed = true
		return make([]byte, 1)
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

// number reads a LEB128 number that is not negative.
func (r *reader) number() int {
	value, n := binary.Uvarint(r.rest)
	if n <= 0 || value >= 1<<31 {
		r.failed = true
		return 0
	}
	r.rest = r.rest[n:]
	return int(value)
}

// What comes before and after a segment's address: memory 0, i32.const; end.
var segmentStart, segmentMiddle = []byte{0, 0x41}, []byte{0x0b}

// readSegments returns the memory that a data section fills.
func readSegments(section []byte) (memory []byte, ok bool) {
	r := reader{rest: section}
	for range r.number() {
		start, address, middle := r.take(2), r.number(), r.take(1)
		data := r.take(r.number())
		if r.failed || !bytes.Equal(start, segmentStart) || !bytes.Equal(middle, segmentMiddle) {
			return nil, false
		}
		memory = append(memory, make([]byte, max(address+len(data)-len(memory), 0))...)
		copy(memory[address:], data)
	}
	return memory, !r.failed
}

// writeSegments leaves out only long runs of zeros. The linker leaves out every
// run of 8, and the addresses of its 50,000 segments do not compress.
func writeSegments(memory []byte) []byte {
	gap := make([]byte, 1024)
	var segments []byte
	count := 0
	for rest := bytes.TrimLeft(memory, "\x00"); len(rest) > 0; count++ {
		data, after, _ := bytes.Cut(rest, gap)
		segments = append(segments, segmentStart...)
		segments = appendSigned(segments, len(memory)-len(rest))
		segments = append(segments, segmentMiddle...)
		segments = append(binary.AppendUvarint(segments, uint64(len(data))), data...)
		rest = bytes.TrimLeft(after, "\x00")
	}
	return append(binary.AppendUvarint(nil, uint64(count)), segments...)
}

// appendSigned appends n, which is not negative, in signed LEB128.
func appendSigned(b []byte, n int) []byte {
	for ; n >= 0x40; n >>= 7 {
		b = append(b, byte(n)|0x80)
	}
	return append(b, byte(n))
}
