//go:build js && wasm

package main

import "github.com/tilemat/tilemat/internal/core"

// handleTable holds what JavaScript refers to by number. Index 0 is never used.
type handleTable struct {
	entries []handleEntry
	unused  []int
}

type handleEntry struct {
	value  any
	device *core.Device
}

var handles = handleTable{entries: make([]handleEntry, 1)}

// add holds value until it is released, or its device is closed.
func (t *handleTable) add(value any, device *core.Device) int {
	if last := len(t.unused) - 1; last >= 0 {
		handle := t.unused[last]
		t.unused = t.unused[:last]
		t.entries[handle] = handleEntry{value, device}
		return handle
	}
	t.entries = append(t.entries, handleEntry{value, device})
	return len(t.entries) - 1
}

// release makes a handle available again, and frees its value if that has a Free method.
func (t *handleTable) release(handle int) {
	value := t.entries[handle].value
	if value == nil {
		return
	}
	t.entries[handle] = handleEntry{}
	t.unused = append(t.unused, handle)
	if resource, ok := value.(interface{ Free() }); ok {
		resource.Free()
	}
}

// releaseAll releases a device and all that is on it.
func (t *handleTable) releaseAll(device *core.Device) {
	for handle := range t.entries {
		if t.entries[handle].device == device {
			t.release(handle)
		}
	}
}
