package simd

import (
	"strconv"
	"syscall/js"
	"unsafe"
)

// Go's compiler emits no SIMD for WebAssembly, so the routines are a second
// module, which works on Go's own memory.
var (
	exports [routineCount]js.Value
	// current holds the arguments of the running routine. One copy is enough:
	// there is one thread, and nothing in a call lets another goroutine run.
	current args
)

// vectorSets instantiates the routines. Go has no way to name its own
// WebAssembly.Memory, so whoever starts the program must first store it in the
// global variable tilematMemory, as the npm package does.
func vectorSets() []*Set { return setsOver(js.Global().Get("tilematMemory")) }

// setsOver returns nothing if the engine lacks SIMD, or memory is not this program's.
func setsOver(memory js.Value) (found []*Set) {
	// Any allocation may grow the memory, which detaches the buffer that isOwnMemory is
	// looking through. Go then has room for a while, so another try succeeds.
	const tries = 3
	for try := 0; try < tries && found == nil; try++ {
		found = instantiate(memory)
	}
	return found
}

func instantiate(memory js.Value) (found []*Set) {
	// Package syscall/js turns a JavaScript exception into a panic.
	defer func() {
		if recover() != nil {
			found = nil
		}
	}()
	if !isOwnMemory(memory) {
		return nil
	}
	wasm := js.Global().Get("WebAssembly")
	bytes := js.Global().Get("Uint8Array").New(len(module))
	js.CopyBytesToJS(bytes, []byte(module))
	imports := map[string]any{"go": map[string]any{"memory": memory, "args": uintptr(unsafe.Pointer(&current))}}
	all := wasm.Get("Instance").New(wasm.Get("Module").New(bytes), imports).Get("exports")
	for r := range exports {
		exports[r] = all.Get(strconv.Itoa(r))
	}
	return []*Set{newSet("wasm SIMD", shapes.simd128, 512, 256, 256<<10)}
}

// probe is a byte that isOwnMemory writes in Go and reads in JavaScript.
var probe byte

// isOwnMemory reports whether memory is this program's. A page may run several Go
// programs, and routines that ran on another's memory would corrupt it.
func isOwnMemory(memory js.Value) bool {
	if !memory.InstanceOf(js.Global().Get("WebAssembly").Get("Memory")) {
		return false
	}
	// One value could be there by chance, but only our own memory follows a change.
	for _, value := range []byte{1, 2} {
		probe = value
		view := js.Global().Get("Uint8Array").New(memory.Get("buffer"), uintptr(unsafe.Pointer(&probe)), 1)
		if view.Index(0).Int() != int(value) {
			return false
		}
	}
	return true
}

func (*Set) run(r routine, p *args) {
	current = *p
	exports[r].Invoke()
	p.result = current.result
	current = args{} // It must not keep a matrix alive.
}
