package main

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// assembly is what the targets that write Go assembly share.
type assembly struct {
	target    traits
	text      bytes.Buffer
	size      int
	labels    int
	constants []uint64
}

func (a *assembly) traits() traits { return a.target }

func (a *assembly) emit(format string, args ...any) { fmt.Fprintf(&a.text, "\t"+format+"\n", args...) }

func (a *assembly) begin(name string, size int) {
	a.size, a.labels = size, 0
	fmt.Fprintf(&a.text, "\nTEXT %s<>(SB), NOSPLIT|NOFRAME, $0\n", name)
}

func (a *assembly) newLabel() string {
	a.labels++
	return fmt.Sprint("L", a.labels)
}

func (a *assembly) place(label string) { a.text.WriteString(label + ":\n") }

// pick returns the choice that suits the elements.
func (a *assembly) pick(single, double string) string {
	if a.size == 4 {
		return single
	}
	return double
}

// constantAt returns the offset, in the table of constants, of 16 bytes of lanes with these bits.
func (a *assembly) constantAt(bits uint64) int {
	if a.size == 4 {
		bits |= bits << 32
	}
	if !slices.Contains(a.constants, bits) {
		a.constants = append(a.constants, bits)
	}
	return 16 * slices.Index(a.constants, bits)
}

// file returns the routines, behind an entry point whose instructions jump through their table.
func (a *assembly) file(table []string, entry ...string) []byte {
	var out bytes.Buffer
	name := "run" + strings.ToUpper(a.target.name)
	fmt.Fprintf(&out, "%s#include \"textflag.h\"\n\n// func %s(r routine, p *args)\n", header, name)
	fmt.Fprintf(&out, "TEXT ·%s(SB), NOSPLIT|NOFRAME, $0-16\n\t%s\n\n", name, strings.Join(entry, "\n\t"))
	for n, routine := range table {
		if routine != "" {
			fmt.Fprintf(&out, "DATA routines<>+%d(SB)/8, $%s<>(SB)\n", 8*n, routine)
		}
	}
	fmt.Fprintf(&out, "GLOBL routines<>(SB), RODATA|NOPTR, $%d\n\n", 8*len(table))
	for n := range 2 * len(a.constants) {
		fmt.Fprintf(&out, "DATA constants<>+%d(SB)/8, $%#016x\n", 8*n, a.constants[n/2])
	}
	fmt.Fprintf(&out, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", 16*len(a.constants))
	return append(out.Bytes(), a.text.Bytes()...)
}
