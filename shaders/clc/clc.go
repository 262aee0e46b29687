// Package clc translates tilemat's kernels from WGSL to OpenCL C 1.2. It serves
// the OpenCL back end and is not for direct use.
//
// It takes the subset of WGSL that the kernels are written in, and trusts that a
// kernel is valid: the same text also passes through a real WGSL compiler.
//
//   - Types: bool, i32, u32, f32, f64, vectors, structs, fixed arrays (never copied
//     whole), atomics, and pointers in the function address space.
//   - Statements: all but switch and continuing.
//   - Built-in functions: those in builtins.go.
//
// It adds the type u16, several typed views of one binding, lines that start
// with #, and blocks "opencl { ... }" of C that pass through unchanged.
//
// Unlike in WGSL, signed overflow and integer division by zero are undefined,
// workgroup memory starts with any contents, and no index is clamped.
package clc

import (
	"fmt"
	"slices"
	"strings"
)

// Translate returns the OpenCL C for a kernel. Its entry point, tilemat_main,
// takes a pointer for each storage binding and then the parameters by value.
func Translate(source string) (c string, err error) {
	defer func() {
		// The parser unwinds by panicking, so that its many steps need no checks.
		switch failure := recover().(type) {
		case nil:
		case syntaxError:
			line := strings.Split(source, "\n")[failure.line-1]
			err = fmt.Errorf("translating to OpenCL C: line %d: %s: %s", failure.line, failure.text, strings.TrimSpace(line))
		default:
			err = fmt.Errorf("translating to OpenCL C: %v", failure)
		}
	}()
	t := &translator{tokens: tokenize(source), module: map[string]*declaration{}}
	t.splitModule()
	for _, d := range t.order {
		if d.kind == "opencl" {
			t.need(d)
		}
	}
	t.need(t.module["main"])
	c = t.out.String()
	if t.usesFloat64 {
		c = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n\n" + c
	}
	return c, nil
}

type translator struct {
	tokens []token
	at     int

	module  map[string]*declaration
	order   []*declaration
	support []string // the C helper functions written so far
	out     strings.Builder

	usesFloat64 bool // in what has been translated so far

	body *function // the one being translated
}

type syntaxError struct {
	line int
	text string
}

func (t *translator) failf(format string, args ...any) {
	panic(syntaxError{t.tokens[min(t.at, len(t.tokens)-1)].line, fmt.Sprintf(format, args...)})
}

// provide writes a C helper function, once.
func (t *translator) provide(text string) {
	if !slices.Contains(t.support, text) {
		t.support = append(t.support, text)
		t.out.WriteString(text + "\n\n")
	}
}
