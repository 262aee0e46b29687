package core

import (
	"github.com/tilemat/tilemat/internal/backend"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/tune"
)

// Open opens a device by name, as backend.Open does. In a browser it waits.
func Open(name string, opts driver.Options) (*Device, error) {
	if opts.Threads < 0 {
		return nil, driver.Errorf(ErrArgument, "Open: the count of threads, %d, is negative", opts.Threads)
	}
	drv, passedOver, err := backend.Open(name, opts)
	if err != nil {
		return nil, err
	}
	tune.Restore(drv, opts.Tuning)
	d := NewDevice(drv)
	d.passedOver = passedOver
	return d, nil
}

// PassedOver returns the devices that the default choice did not take, with its reasons.
func (d *Device) PassedOver() []backend.Candidate {
	if d == nil {
		return nil
	}
	return d.passedOver
}
