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

// vectorSets returns nothing where the engine lacks SIMD or Go's memory is out of reach.
func vectorSets() (found []*Set) {
	defer func() {
		if recover() != nil {
			found = nil
		}
	}()
	wasm := js.Global().Get("WebAssembly")
	bytes := js.Global().Get("Uint8Array").New(len(module))
	js.CopyBytesToJS(bytes, []byte(module))
	imports := map[string]any{"go": map[string]any{"memory": goMemory(), "args": uintptr(unsafe.Pointer(&current))}}
	all := wasm.Get("Instance").New(wasm.Get("Module").New(bytes), imports).Get("exports")
	for r := range exports {
		exports[r] = all.Get(strconv.Itoa(r))
	}
	return []*Set{newSet("wasm SIMD", shapes.simd128, 512, 256, 256<<10)}
}

// goMemory returns this program's WebAssembly.Memory, or panics.
//
// Package syscall/js has no name for the Go object of wasm_exec.js, which holds
// the instance, but refers to it by the number after that of the global object.
func goMemory() js.Value {
	const globalReference = 0x7ff80001_00000005
	runtime := js.Global()
	reference := (*uint64)(unsafe.Pointer(&runtime))
	if *reference != globalReference {
		panic("syscall/js has changed")
	}
	*reference++
	return runtime.Get("_inst").Get("exports").Get("mem")
}

func (*Set) run(r routine, p *args) {
	current = *p
	exports[r].Invoke()
	p.result = current.result
	current = args{} // It must not keep a matrix alive.
}
