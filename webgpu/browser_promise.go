//go:build js

package webgpu

import "syscall/js"

// promise is a result that JavaScript will deliver. It may be dropped without
// waiting: a rejection is never unhandled, and Go is never called back.
//
// Each JavaScript object that reaches Go costs about as much as a launch, and
// every read waits for several promises, so this file makes few.
type promise struct{ handle, then js.Value }

// ignore is a function that does nothing.
var ignore = js.Global().Get("Function").Get("prototype")

// newPromise wraps a JavaScript promise. The method then is looked up once and cached in *then.
func newPromise(handle js.Value, then *method) promise {
	p := promise{handle, then.of(handle, "then")}
	p.then.Invoke(handle, ignore, ignore)
	return p
}

// settlement is how a promise ended: with a value, or rejected for a reason.
type settlement struct {
	value    js.Value
	rejected bool
}

// listener is a pair of callbacks, which serve one promise at a time.
type listener struct {
	resolve, reject js.Func
	settled         chan settlement
	next            *listener
}

// idleListeners is a linked list of those not in use.
// It needs no lock: wasm switches goroutines only where they wait or allocate.
var idleListeners *listener

func newListener() *listener {
	l := &listener{settled: make(chan settlement, 1)}
	callback := func(rejected bool) js.Func {
		return js.FuncOf(func(_ js.Value, args []js.Value) any {
			l.settled <- settlement{args[0], rejected}
			return nil
		})
	}
	l.resolve, l.reject = callback(false), callback(true)
	return l
}

func (p promise) wait() settlement {
	l := idleListeners
	if l != nil {
		idleListeners = l.next
	} else {
		l = newListener()
	}
	p.then.Invoke(p.handle, l.resolve, l.reject)
	result := <-l.settled
	l.next, idleListeners = idleListeners, l
	return result
}

// await calls a method that returns a promise, or a plain value, and waits for that.
func await(receiver js.Value, name string, args ...any) (value js.Value, message string, failed bool) {
	var p promise
	if message, thrown := catch(func() {
		p = newPromise(js.Global().Get("Promise").Call("resolve", receiver.Call(name, args...)), &method{})
	}); thrown {
		return js.Undefined(), message, true
	}
	result := p.wait()
	if result.rejected {
		return js.Undefined(), messageOf(result.value), true
	}
	return result.value, "", false
}
