//go:build js

package webgpu

import "syscall/js"

// object is a WebGPU object of the browser; the zero value is none.
type object = js.Value

// record returns a JavaScript object with the given keys and values.
func record(keysAndValues ...any) js.Value {
	o := js.Global().Get("Object").New()
	for i := 0; i < len(keysAndValues); i += 2 {
		o.Set(keysAndValues[i].(string), keysAndValues[i+1])
	}
	return o
}

// method is a method of a class, called with its receiver as the first
// argument. Unlike js.Value.Call, that decodes no name on each call.
type method struct{ js.Value }

// of returns the method, which it looks up in receiver on first use.
func (m *method) of(receiver js.Value, name string) js.Value {
	if m.IsUndefined() {
		f := receiver.Get(name)
		m.Value = f.Get("call").Call("bind", f)
	}
	return m.Value
}

// catch runs f, and returns the message of any exception that JavaScript throws in it.
func catch(f func()) (message string, thrown bool) {
	defer func() {
		switch e := recover().(type) {
		case nil:
		case js.Error:
			message, thrown = messageOf(e.Value), true
		case error: // such as a property of something that is no object
			message, thrown = e.Error(), true
		case string:
			message, thrown = e, true
		default:
			panic(e)
		}
	}()
	f()
	return "", false
}

func messageOf(exception js.Value) string {
	if message := text(exception, "message"); message != "" {
		return message
	}
	return js.Global().Call("String", exception).String()
}

// text returns a string property, or "" if there is none.
func text(o js.Value, name string) string {
	if o.Type() != js.TypeObject {
		return ""
	}
	if value := o.Get(name); value.Type() == js.TypeString {
		return value.String()
	}
	return ""
}

func hasMethod(o js.Value, name string) bool {
	return o.Type() == js.TypeObject && o.Get(name).Type() == js.TypeFunction
}

// promises are results that JavaScript will deliver. They may be dropped
// without waiting: a rejection is never unhandled, and Go is never called back.
type promises struct{ all js.Value }

var promiseClass = js.Global().Get("Promise")

func gather(each ...any) promises { return promises{promiseClass.Call("allSettled", each)} }

// settlement is how a promise ended: with a value, or rejected for a reason.
type settlement struct {
	value    js.Value
	rejected bool
}

func (p promises) wait() []settlement {
	done := make(chan js.Value, 1)
	callback := js.FuncOf(func(_ js.Value, args []js.Value) any {
		done <- args[0]
		return nil
	})
	defer callback.Release()
	p.all.Call("then", callback)
	results := <-done
	settlements := make([]settlement, results.Length())
	for i := range settlements {
		// Reading the status instead would cost a string for every batch.
		result := results.Index(i)
		if reason := result.Get("reason"); !reason.IsUndefined() {
			settlements[i] = settlement{reason, true}
		} else {
			settlements[i] = settlement{value: result.Get("value")}
		}
	}
	return settlements
}

// await calls a method that returns a promise, and waits for its value.
func await(receiver js.Value, name string, args ...any) (value js.Value, message string, failed bool) {
	var promise js.Value
	if message, thrown := catch(func() { promise = receiver.Call(name, args...) }); thrown {
		return js.Undefined(), message, true
	}
	result := gather(promise).wait()[0]
	if result.rejected {
		return js.Undefined(), messageOf(result.value), true
	}
	return result.value, "", false
}
