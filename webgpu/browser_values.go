//go:build js

package webgpu

import "syscall/js"

// object is a WebGPU object of the browser; the zero value is none.
type object = js.Value

// newObject returns a JavaScript object with the given keys and values.
func newObject(keysAndValues ...any) js.Value {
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
	if message := stringProperty(exception, "message"); message != "" {
		return message
	}
	return js.Global().Call("String", exception).String()
}

// stringProperty returns a string property, or "" if there is none.
func stringProperty(o js.Value, name string) string {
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
