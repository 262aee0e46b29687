//go:build js && wasm

// Command solvers is the wasm module with the solvers that few pages use, and the check of a
// device. It is apart from the library's module, whose download it would enlarge, and
// web/src/solvers.ts loads it on first use.
//
// The two modules share no memory, and this one has no GPU back end. For each operation it borrows
// the library's device (core.Loan) and sends it primitives, so matrices stay on the GPU. On the
// CPU, where the solvers also work on the elements themselves, it computes on copies.
package main

import "syscall/js"

// host is the object that web/src/solvers.ts shares with this program.
var host = js.Global().Get("tilematSolvers")

// running holds the jobs that have not ended, by their ids.
var running = map[int]*job{}

func main() {
	export("start", func(args []js.Value) {
		j := newJob(args[1])
		id := args[0].Int()
		running[id] = j
		go func() {
			defer delete(running, id)
			j.run()
		}()
	})
	export("resume", func(args []js.Value) { running[args[0].Int()].answers <- args[1] })
	export("cancel", func(args []js.Value) {
		if j := running[args[0].Int()]; j != nil {
			j.cancel()
		}
	})
	select {}
}

func export(name string, f func(args []js.Value)) {
	host.Set(name, js.FuncOf(func(_ js.Value, args []js.Value) any {
		f(args)
		return nil
	}))
}
