//go:build js && wasm

package main

import (
	"context"
	"syscall/js"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/wasm/wire"
)

// This file lends a device to the module in wasm/solvers, through web/src/loan.ts. Each
// operation but the first takes the loan's handle, and then what wasm/solvers sends.

// loan is a core.Loan in the table of handles.
type loan struct {
	*core.Loan
	// mailbox is the Uint8Array in which both modules leave their messages.
	mailbox js.Value
}

// message is reused: an operation is done with it when it returns.
var message wire.Message

func (c *call) loan() *loan { return handles.entries[c.int(0)].value.(*loan) }

// receive reads the message whose size is argument 1.
func (c *call) receive() *wire.Message {
	l := c.loan()
	js.CopyBytesToGo(message.Read(c.int(1), l.Buffer), l.mailbox)
	return &message
}

// post sends the message, and returns its size.
func (c *call) post() (any, error) { return js.CopyBytesToJS(c.loan().mailbox, message.Written()), nil }

func isOnCPU(c *call) bool { return c.device().Info().Kind == driver.CPU }

func init() {
	define("loan.begin", func(c *call) (any, error) {
		return handles.add(&loan{c.device().Lend(c.string(0)), c.value(1)}, c.device()), nil
	})
	define("loan.info", func(c *call) (any, error) {
		message.Write()
		message.Info(c.device().Info())
		return c.post()
	})
	define("loan.take", func(c *call) (any, error) { return c.loan().Take(c.matrix(1), c.bool(2)) })
	define("loan.describe", func(c *call) (any, error) {
		m := c.loan().Taken(c.int(1))
		layout, count, size := m.Layout(), batchCount(m), c.loan().Buffer(c.int(1)).Size()
		message.Write()
		message.Layout(&layout)
		message.Ints(&count, &size)
		return c.post()
	})
	define("loan.copy", func(c *call) (any, error) {
		var o driver.Operand
		c.receive().Operands(&o)
		return c.loan().Copy(o, c.int(2)), nil
	})

	define("loan.alloc", func(c *call) (any, error) { return c.loan().Alloc(c.int(1)) })
	define("loan.release", func(c *call) (any, error) {
		c.loan().Release(c.int(1))
		return nil, nil
	})
	define("loan.run", func(c *call) (any, error) { return nil, c.loan().Run(c.receive().ReadOp()) })
	define("loan.prepare", func(c *call) (any, error) {
		c.device().Driver().Prepare(c.receive().ReadOp())
		return nil, nil
	})
	define("loan.write", func(c *call) (any, error) {
		return nil, c.loan().Write(c.loan().Buffer(c.int(1)), c.int(2), c.value(3))
	})
	defineBrief("loan.read", isOnCPU, func(c *call) task {
		l, b, offset, dst := c.loan(), c.loan().Buffer(c.int(1)), c.int(2), c.value(3)
		return func(ctx context.Context) (any, error) { return nil, l.Read(ctx, b, offset, dst) }
	})
	defineBrief("loan.wait", isOnCPU, func(c *call) task {
		drv := c.device().Driver()
		return func(ctx context.Context) (any, error) { return nil, drv.Wait(ctx) }
	})
}
