// Package gonumroute is what the two gonum switches, gonumblas and gonumlapack, share.
// gonum's data lies in slices on the host. A [Router] decides whether a call repays
// moving it to a device, and a [Job] moves it so that a call which fails there can
// still run elsewhere.
package gonumroute

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
)

// Router has the two places where a call can run. It is safe for concurrent use.
type Router struct {
	// Device is the user's, and may be nil, closed or lost.
	Device *core.Device
	// Host is a CPU back end of the router's own, which works in the caller's slices.
	// CPU is that back end itself, for loops that are no primitive.
	Host *core.Device
	CPU  *cpu.Device

	staging staging
}

// New returns a router for dev. If that is a CPU, the host gets as many threads.
func New(dev *core.Device) *Router {
	var options driver.Options
	if info := dev.Info(); info.Backend == "cpu" {
		options.Threads = info.Limits.ComputeUnits
	}
	host := cpu.Open(options)
	return &Router{Device: dev, Host: core.NewDevice(host), CPU: host}
}

// Cost estimates a call.
type Cost struct {
	Type driver.DType
	// Products is the count of multiplications in a matrix product that takes as long.
	Products float64
	// Elements counts those that go to the device, and those that come back.
	Elements float64
	// Launches counts the short steps that a GPU must take one after another.
	Launches float64
}

// Rough rates, by which to choose between the device and the CPU. Products are
// of float32 and per second.
const (
	threadProducts     = 25e9
	discreteProducts   = 5e12
	integratedProducts = 5e11
	transferBytes      = 8e9
	roundTripSeconds   = 2e-4
	launchSeconds      = 3e-6
)

// Repays reports whether the device, with the transfers, would be faster than the host.
// It does not read the clock, so a call always runs in the same place.
func (r *Router) Repays(c Cost) bool {
	info, rate := r.Device.Info(), discreteProducts
	switch info.Kind {
	case driver.DiscreteGPU:
	case driver.IntegratedGPU:
		rate = integratedProducts
	default:
		return false
	}
	work := c.Products * float64(c.Type.Size()/4)
	if c.Type.IsComplex() {
		work *= 2
	}
	if info.Emulates(c.Type) {
		rate /= 16
	}
	onDevice := roundTripSeconds + c.Launches*launchSeconds + c.Elements*float64(c.Type.Size())/transferBytes + work/rate
	return onDevice < work/threadProducts/float64(r.Host.Info().Limits.ComputeUnits)
}
