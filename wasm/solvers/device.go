//go:build js && wasm

package main

import (
	"context"
	"syscall/js"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
)

// forwarder is a back end that has the library's device do all, under the loan of the job that is using it.
type forwarder struct {
	loan *loan
	info driver.Info
}

// buffer implements wire.Buffer.
type buffer struct {
	loan         *loan
	number, size int
}

func (b *buffer) Size() int   { return b.size }
func (b *buffer) Number() int { return b.number }

var uint8Array = js.Global().Get("Uint8Array")

func (f *forwarder) Info() *driver.Info { return &f.info }

func (f *forwarder) Alloc(size int) (driver.Buffer, error) {
	number, err := f.loan.call(opAlloc, size)
	if err != nil {
		return nil, err
	}
	return &buffer{f.loan, number, (size + 15) &^ 15}, nil
}

func (*forwarder) Free(b driver.Buffer) { b.(*buffer).release() }

// release may come from the garbage collector, after the end of the loan has released all.
func (b *buffer) release() {
	if !b.loan.ended {
		_, _ = b.loan.call(opRelease, b.number) // It fails only once the device is closed.
	}
}

func (f *forwarder) Write(b driver.Buffer, offset int, src []byte) error {
	array := uint8Array.New(len(src))
	js.CopyBytesToJS(array, src)
	_, err := f.loan.call(opWrite, b.(*buffer).number, offset, array)
	return err
}

// Read needs no context, as JavaScript passes the job's signal on.
func (f *forwarder) Read(_ context.Context, b driver.Buffer, offset int, dst []byte) error {
	array := uint8Array.New(len(dst))
	err := f.loan.await(opRead, b.(*buffer).number, offset, array)
	js.CopyBytesToGo(dst, array)
	return err
}

func (f *forwarder) Wait(context.Context) error { return f.loan.await(opWait) }

// Run leaves the meter alone, as the library's profile counts the work.
func (f *forwarder) Run(op driver.Op, _ *driver.Meter) error {
	if !f.loan.message.WriteOp(op) {
		return driver.Errorf(driver.ErrUnsupported, "the solvers' module cannot forward %s", op.Name())
	}
	_, err := f.loan.call(opRun, f.loan.post())
	return err
}

func (f *forwarder) Prepare(op driver.Op) {
	if f.loan.message.WriteOp(op) {
		_, _ = f.loan.call(opPrepare, f.loan.post()) // Run will meet any error.
	}
}

func (*forwarder) Stalls() driver.Stalls { return driver.Stalls{} }
func (*forwarder) Close() error          { return nil }

// devices are those of one job at a time.
type devices struct {
	forwarder forwarder
	// library stands for the library's device. The job computes on work, which is the same unless that is the CPU.
	library, work *core.Device
}

// idleDevices are kept for later jobs on a device like theirs, as a core.Device remembers its dry runs.
var idleDevices = map[driver.Info][]*devices{}

// borrowDevices returns devices that work under l. They are described by JavaScript's DeviceInfo.
func borrowDevices(l *loan, described js.Value) (*devices, error) {
	answer, err := l.ask(opInfo)
	if err != nil {
		return nil, err
	}
	text := func(name string) string { return described.Get(name).String() }
	info := driver.Info{Backend: text("backend"), Name: text("name"), Vendor: text("vendor"), Architecture: text("architecture"), Driver: text("driver")}
	answer.Info(&info)
	if idle := idleDevices[info]; len(idle) > 0 {
		d := idle[len(idle)-1]
		idleDevices[info], d.forwarder.loan = idle[:len(idle)-1], l
		return d, nil
	}
	d := &devices{forwarder: forwarder{l, info}}
	d.library = core.NewDevice(&d.forwarder)
	d.work = d.library
	if info.Kind == driver.CPU {
		d.work = core.NewDevice(cpu.Open(driver.Options{}))
	}
	return d, nil
}

func (d *devices) giveBack() {
	info := d.forwarder.info
	d.forwarder.loan = nil // which would keep the job's arguments from JavaScript's collector
	idleDevices[info] = append(idleDevices[info], d)
}
