// Package gonumblas makes gonum compute with tilemat. One line speeds up the
// products and factorizations of an existing program:
//
//	blas64.Use(gonumblas.New(dev))
//
// The same value serves blas32, cblas64 and cblas128. Package gonumlapack moves the
// factorizations whole, and its Use installs both switches.
//
// gonum's data is on the host, so a call that runs on a GPU copies its arguments
// there and its result back. Calls too small to repay that, and those that the
// device fails at, run on tilemat's CPU back end, directly on the caller's slices.
// Those that gonum's own BLAS is as fast at, the smallest above all, are left to it.
//
// As gonum's contract demands, a bad argument panics, with gonum's message.
package gonumblas

import (
	gonum "gonum.org/v1/gonum/blas"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/gonumroute"
)

// Implementation implements gonum's four BLAS interfaces. It is safe for concurrent use.
type Implementation struct {
	router *gonumroute.Router
	// onDevice decides where a call runs, and strict forbids the CPU and gonum's own BLAS.
	onDevice func(*job) bool
	strict   bool
}

var _ interface {
	gonum.Float32
	gonum.Float64
	gonum.Complex64
	gonum.Complex128
} = (*Implementation)(nil)

// Option adjusts [New].
type Option func(*Implementation)

// AlwaysOnDevice sends every call to the device, however small. A call that the
// device fails at then panics with the error.
func AlwaysOnDevice() Option {
	return func(im *Implementation) { im.onDevice, im.strict = func(*job) bool { return true }, true }
}

// New returns a BLAS that computes on dev. Once dev is closed or lost, it goes on
// on the CPU.
func New(dev *tilemat.Device, opts ...Option) *Implementation {
	im := &Implementation{router: gonumroute.New((*core.Device)(dev))}
	im.onDevice = im.repaysTransfer
	for _, opt := range opts {
		if opt != nil {
			opt(im)
		}
	}
	return im
}
