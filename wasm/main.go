//go:build js && wasm

// Command wasm exports tilemat to JavaScript, for the npm package in web/.
//
// Each file binds one family of operations, by name, with define or defineAsync.
// JavaScript reaches them all through the two exports in exports.go: it writes
// the arguments into Go's memory (exchange.go), and reads the result there.
// That costs nanoseconds, where a call through syscall/js costs 15 µs.
package main

import "syscall/js"

// host is the object that web/src/runtime.ts shares with this program.
var host = js.Global().Get("tilematHost")

// The members of host.
var (
	hostValues   = host.Get("values")
	hostHandleOf = host.Get("handleOf")
	hostWrap     = host.Get("wrap")
	hostError    = host.Get("error")
	hostDescribe = host.Get("describe")
	hostTypeOf   = host.Get("typeOf")
	hostProgress = host.Get("progress")
	hostSettle   = host.Get("settle")
)

func main() {
	numbers := host.Get("operations")
	for number, op := range operations {
		numbers.Set(op.name, number)
	}
	select {}
}
