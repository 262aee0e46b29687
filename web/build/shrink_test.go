package main

import (
	"bytes"
	"testing"
)

func TestSegmentsKeepTheMemory(t *testing.T) {
	memory := make([]byte, 20_000)
	// 64 and 8192 are where a signed address needs one byte more than an unsigned one.
	for _, at := range []int{64, 80, 8192, len(memory) - 1} {
		memory[at] = 7
	}
	section := writeSegments(memory)
	if got, ok := readSegments(section); !ok || !bytes.Equal(got, memory) {
		t.Error("the memory did not survive")
	}
	if want := []byte{3, 0, 0x41, 0xc0, 0, 0x0b, 17, 7}; !bytes.HasPrefix(section, want) {
		t.Errorf("the section starts % x, want % x", section[:len(want)], want)
	}
}

func TestShrinkRefusesATruncatedFile(t *testing.T) {
	section := writeSegments([]byte{1, 2, 3})
	wasm := append([]byte{0, 'a', 's', 'm', 1, 0, 0, 0, 11, byte(len(section))}, section...)
	if got, err := shrink(wasm, "go1.26.0"); err != nil || !bytes.Equal(got, wasm) {
		t.Errorf("shrink gave % x, %v", got, err)
	}
	if _, err := shrink(wasm[:len(wasm)-1], "go1.26.0"); err == nil {
		t.Error("a truncated file was accepted")
	}
}
