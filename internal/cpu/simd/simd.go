// Package simd holds the innermost loops of the CPU back end.
//
// Its vector routines are written once, in the gen directory, and rendered for
// AVX2, AVX-512, NEON and WebAssembly. They take whole vectors. The functions
// here check bounds, call them, and do the rest in plain Go, which is also all
// that runs on other processors.
package simd

import (
	"math"
	"sync/atomic"
	"unsafe"
)

//go:generate go run ./gen

// Float is a real floating-point type.
type Float interface{ float32 | float64 }

// Number is a real type that arithmetic is done in.
type Number interface{ Float | int32 }

// routine is the number of a vector routine.
type routine int

// sized returns the form of r for elements of 4 or 8 bytes.
func (r routine) sized(size int) routine { return r + routine(size/8) }

// shape is what an instruction set's routines were written for.
type shape struct {
	width         int // bytes in a vector
	rows, vectors int // of the product kernel
	halves        bool
}

// maxWidth is the width of the widest vector.
const maxWidth = 64

// Set is the routines for one instruction set.
type Set struct {
	Name string
	shape
	// shortest is the length in bytes below which plain Go is faster than a call.
	shortest int
	// narrower, if not nil, has the routines that this set is too wide for.
	narrower *Set
	// kernels are for float32, float64 and int32.
	kernels [3]Kernel
}

// newSet returns a set whose products take depth steps at a time, on so many
// bytes of packed panels.
func newSet(name string, form shape, shortest, depth, cache int) *Set {
	s := &Set{Name: name, shape: form, shortest: shortest}
	for n, size := range [...]int{4, 8, 4} {
		s.kernels[n] = Kernel{Rows: 2, Cols: portableCols, Depth: depth, Cache: cache, size: size, integer: n == 2}
		if k := &s.kernels[n]; form.width > 0 && !k.integer {
			k.set, k.Rows, k.Cols = s, form.rows, form.vectors*form.width/size
		}
	}
	return s
}

var (
	sets   = append(vectorSets(), newSet("portable", shape{}, math.MaxInt, 256, 128<<10))
	chosen atomic.Int32
)

// Sets returns the sets that this processor can run, the fastest first.
func Sets() []*Set { return sets }

// Active returns the set in use.
func Active() *Set { return sets[chosen.Load()] }

// Use makes Sets()[n] the active set. It is for tests, while no work is running.
func Use(n int) { chosen.Store(int32(n)) }

func (s *Set) narrowest() *Set {
	if s.narrower != nil {
		return s.narrower
	}
	return s
}

// vectorBytes returns how much of a length in bytes a routine should take: the
// whole vectors in it, or nothing if plain Go would be faster.
func (s *Set) vectorBytes(bytes int) int { return s.vectorBytesOfLines(bytes, 1) }

// vectorBytesOfLines is vectorBytes for each of several lines that one call takes.
func (s *Set) vectorBytesOfLines(bytes, lines int) int {
	if bytes*lines < s.shortest {
		return 0
	}
	return bytes &^ (s.width - 1)
}

func sizeOf[T any]() int {
	var v T
	return int(unsafe.Sizeof(v))
}

func pointer[T any](s []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s)) }

// Cast returns the memory of s as elements of another type. It writes the slice
// header itself: the checks of unsafe.Slice are slow in wasm, and add much code.
func Cast[To, From any](s []From) []To {
	var from From
	var to To
	header := struct {
		data             *From
		length, capacity uintptr
	}{data: unsafe.SliceData(s), length: uintptr(len(s)) * unsafe.Sizeof(from) / unsafe.Sizeof(to)}
	header.capacity = header.length
	return *(*[]To)(unsafe.Pointer(&header))
}

// scalar returns v as a routine on elements of that size reads it.
func scalar(v float64, size int) uint64 {
	if size == 4 {
		return uint64(math.Float32bits(float32(v)))
	}
	return math.Float64bits(v)
}

// checkLines panics unless s holds count > 0 lines of the given length > 0.
func checkLines[T any](s []T, stride, count, length int) {
	_, _ = s[(count-1)*stride], s[(count-1)*stride+length-1]
}
