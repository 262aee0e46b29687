//go:build js && wasm

package main

import (
	"syscall/js"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/wasm/wire"
)

// loan calls the operations of wasm/loan.go for one job.
type loan struct {
	// send runs one that does not wait. It returns a number, or the code and text of an error.
	send js.Value
	// start starts one that may wait. Its answer, of the same form, arrives on answers.
	start   js.Value
	answers chan js.Value
	// mailbox is the Uint8Array in which both modules leave their messages. Each job has its
	// own, as the garbage collector may let another run between writing and sending.
	mailbox js.Value
	message wire.Message
	ended   bool
}

// The names of the operations are converted once, as some run for every primitive.
var (
	opInfo, opDescribe, opCopy = js.ValueOf("loan.info"), js.ValueOf("loan.describe"), js.ValueOf("loan.copy")
	opAlloc, opRelease         = js.ValueOf("loan.alloc"), js.ValueOf("loan.release")
	opRun, opPrepare           = js.ValueOf("loan.run"), js.ValueOf("loan.prepare")
	opWrite, opRead, opWait    = js.ValueOf("loan.write"), js.ValueOf("loan.read"), js.ValueOf("loan.wait")
)

// post puts the message in the mailbox, and returns its size.
func (l *loan) post() int { return js.CopyBytesToJS(l.mailbox, l.message.Written()) }

// call runs an operation that does not wait.
func (l *loan) call(args ...any) (int, error) { return outcome(l.send.Invoke(args...)) }

// await runs an operation that may wait.
func (l *loan) await(args ...any) error {
	l.start.Invoke(args...)
	_, err := outcome(<-l.answers)
	return err
}

// ask runs an operation whose answer is a message, which names no buffer.
func (l *loan) ask(args ...any) (*wire.Message, error) {
	size, err := l.call(args...)
	js.CopyBytesToGo(l.message.Read(size, func(int) driver.Buffer { return nil }), l.mailbox)
	return &l.message, err
}

func outcome(answer js.Value) (int, error) {
	if answer.Type() == js.TypeNumber {
		return answer.Int(), nil
	}
	return 0, wire.Error(answer.Index(0).String(), answer.Index(1).String())
}
