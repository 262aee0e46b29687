package simd

import (
	"syscall/js"
	"testing"
)

func TestRoutinesTakeOnlyThisProgramsMemory(t *testing.T) {
	if name := Sets()[0].Name; name != "wasm SIMD" {
		t.Errorf("the fastest set is %q: the test's runner must set tilematMemory", name)
	}
	newMemory := func(pages int) js.Value {
		return js.Global().Get("WebAssembly").Get("Memory").New(map[string]any{"initial": pages})
	}
	for name, memory := range map[string]js.Value{
		"nothing": js.Undefined(), "a number": js.ValueOf(7), "a small memory": newMemory(0), "another memory": newMemory(1024),
	} {
		if sets := setsOver(memory); sets != nil {
			t.Errorf("%s gave the set %q", name, sets[0].Name)
		}
	}
}

func TestRoutinesOutlastADetachedBuffer(t *testing.T) {
	// The first view is empty, as it is if the memory grows just after it is made.
	original := js.Global().Get("Uint8Array")
	once := js.FuncOf(func(js.Value, []js.Value) any {
		js.Global().Set("Uint8Array", original)
		return original.New(0)
	})
	defer once.Release()
	js.Global().Set("Uint8Array", once)
	if setsOver(js.Global().Get("tilematMemory")) == nil {
		t.Error("the routines were given up")
	}
}
