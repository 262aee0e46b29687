package core

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/tilemat/tilemat/internal/backend"
	"github.com/tilemat/tilemat/internal/driver"
)

// Device is an open back end, with its profile and its count of memory. It is safe for concurrent use.
type Device struct {
	drv     driver.Device
	info    *driver.Info
	closed  atomic.Bool
	memory  memory
	profile profile
	// pendingMu is held to read or replace the pending errors of any storage.
	pendingMu sync.Mutex
	// propagateMu is held while a call adds to them. It is taken before pendingMu.
	propagateMu sync.Mutex
	// dryRuns holds the key of each Call.DryRun so far. dryRunMu guards it.
	dryRuns  map[dryRunKey]bool
	dryRunMu sync.Mutex
	tables   tableCache

	passedOver []backend.Candidate
}

// Place is where a new matrix is made: a *Device, or a *Scope that then owns it.
type Place interface {
	// Begin starts an operation there.
	Begin(name string) *Call
}

// NewDevice takes over an open back end.
func NewDevice(drv driver.Device) *Device {
	d := &Device{drv: drv, info: drv.Info(), dryRuns: map[dryRunKey]bool{}}
	d.memory.threshold = collectAfterBytes
	return d
}

// Driver returns the back end.
func (d *Device) Driver() driver.Device { return d.drv }

// Info describes the device. The caller must not change the result.
func (d *Device) Info() *driver.Info {
	if d == nil || d.info == nil {
		return &driver.Info{}
	}
	return d.info
}

// String returns the name that opens the device, such as "opencl:1".
func (d *Device) String() string {
	switch {
	case d == nil || d.info == nil:
		return "no device"
	case d.info.Index == 0:
		return d.info.Backend
	}
	return driver.Sprintf("%s:%d", d.info.Backend, d.info.Index)
}

// Wait returns when all queued work is done.
func (d *Device) Wait(ctx context.Context) error {
	c := d.Begin("Wait")
	if c.Yield(ctx) {
		c.Fail(d.drv.Wait(ctx))
	}
	return c.End()
}

// Close releases the device and its matrices. A second Close does nothing.
func (d *Device) Close() error {
	if d == nil || d.drv == nil || d.closed.Swap(true) {
		return nil
	}
	d.dropTables()
	return d.drv.Close()
}
