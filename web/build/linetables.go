package main

import (
	"bytes"
	"encoding/binary"
	"go/version"
	"slices"
	"strings"
)

// testedGoVersions are the releases of Go whose programs get their line tables
// dropped. The tables' layout is private to the runtime, so any other release gets
// a larger download instead. Add a release once `make test` passes with it listed.
var testedGoVersions = []string{"go1.26"}

// knowsLineTables takes a version as `go env GOVERSION` prints it. A toolchain
// built with an experiment, marked X:, counts as untested.
func knowsLineTables(goVersion string) bool {
	return !strings.Contains(goVersion, "X:") && slices.Contains(testedGoVersions, version.Lang(goVersion))
}

// tableHeader starts the runtime's function table in the format that Go has had
// since 1.20, and that package debug/gosym reads: a magic number, two zeros, and
// the sizes of an instruction and of a pointer.
var tableHeader = []byte{0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 8}

// Offsets in runtime.pcHeader.
const (
	headerCount     = 8
	headerUnits     = 40 // the files of each compilation unit, followed by their names
	headerValues    = 56
	headerFunctions = 64
)

// Offsets in runtime._func. From functionData on, it has an offset for each of
// its further tables.
const (
	functionStack     = 16
	functionFile      = 20
	functionLine      = 24
	functionDataCount = 28
	functionUnit      = 32
	functionStartLine = 36
	functionData      = 44
)

// unusedData are the further tables, by their abi.PCDATA numbers, that a wasm
// program runs without: where it may be preempted, which it never is, and which
// arguments a crash report may print.
var unusedData = map[int]bool{0: true, 3: true}

// dropLineTables zeroes the tables from code to files and lines, which are a
// tenth of the download. Crash reports still name functions, and all that the
// garbage collector, panics and growing stacks need stays. A program whose table
// is of another format is left as it is.
func dropLineTables(memory []byte) {
	start := bytes.Index(memory, tableHeader)
	if start < 0 {
		return
	}
	table := memory[start:]
	word := func(b []byte, at int) int { return int(binary.LittleEndian.Uint32(b[at:])) }
	values := table[word(table, headerValues):word(table, headerFunctions)]
	functions := table[word(table, headerFunctions):]

	// Functions share equal tables, so the ones in use are copied out and the rest dropped.
	kept := make([]byte, 1, len(values)) // offset 0 means no table
	moved := map[int]int{0: 0}
	keep := func(field []byte) {
		old := word(field, 0)
		if _, done := moved[old]; !done {
			moved[old] = len(kept)
			kept = append(kept, valueTable(values[old:])...)
		}
		binary.LittleEndian.PutUint32(field, uint32(moved[old]))
	}
	for i := range word(table, headerCount) {
		f := functions[word(functions, 8*i+4):]
		keep(f[functionStack:])
		for _, at := range []int{functionFile, functionLine, functionUnit, functionStartLine} {
			clear(f[at : at+4])
		}
		for k := range word(f, functionDataCount) {
			if field := f[functionData+4*k:][:4]; unusedData[k] {
				clear(field)
			} else {
				keep(field)
			}
		}
	}
	clear(values[copy(values, kept):])
	clear(table[word(table, headerUnits):word(table, headerValues)])
}

// valueTable returns the table at the start of b: pairs of varints, a change of
// value and one of address, up to a change of 0 that is not the first.
func valueTable(b []byte) []byte {
	r := reader{rest: b}
	for first := true; first || r.rest[0] != 0; first = false {
		for range 2 {
			_, n := binary.Uvarint(r.rest)
			r.take(n)
		}
	}
	return b[:len(b)-len(r.rest)+1]
}
