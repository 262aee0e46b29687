//go:build js

package tune

import "syscall/js"

// withLocalStorage calls use with a page's storage, and reports whether that
// worked. Workers and Node have none, and a page's may be forbidden or full.
func withLocalStorage(use func(storage js.Value)) (ok bool) {
	defer func() { ok = recover() == nil && ok }()
	if js.Global().Get("document").IsUndefined() {
		return false
	}
	// Unlike Get, Call turns an exception into a panic.
	use(js.Global().Get("Reflect").Call("get", js.Global(), "localStorage"))
	return true
}

func load(name string) (text string) {
	withLocalStorage(func(storage js.Value) {
		if item := storage.Call("getItem", "tilemat-"+name); item.Type() == js.TypeString {
			text = item.String()
		}
	})
	return text
}

func save(name, text string) (string, error) {
	if withLocalStorage(func(storage js.Value) { storage.Call("setItem", "tilemat-"+name, text) }) {
		return "localStorage", nil
	}
	return "", nil
}
