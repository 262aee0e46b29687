// Package gonumlapack makes gonum factor and solve with tilemat. One line moves the
// Solve, Inverse, Cholesky, QR, LQ, EigenSym, Eigen and SVD of an existing program:
//
//	lapack64.Use(gonumlapack.New(dev))
//
// [Use] does that, and installs package gonumblas too, for products.
//
// gonum's data is on the host, so a routine that runs on a GPU copies each matrix
// there once, and each result back once. Nothing is kept between calls. Calls too small
// to repay that, and those that the device fails at, run on tilemat's CPU back end. So do
// norms, condition estimates and solves for a few columns, which only read a matrix.
//
// The rest is left to gonum's own LAPACK: the smallest calls, the routines that have no
// method here, and solves with NaN, an infinity or an extreme scale. So are workspace queries
// and bad arguments, which therefore panic with gonum's messages.
package gonumlapack

import (
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/cblas128"
	"gonum.org/v1/gonum/blas/cblas64"
	gonum "gonum.org/v1/gonum/lapack"
	own "gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/blas/gonumblas"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/gonumroute"
)

// Implementation implements gonum's lapack.Float64, whose package documents the
// arguments of each method. It is safe for concurrent use.
type Implementation struct {
	otherRoutines
	router *gonumroute.Router
	// strict sends calls of any size to the device, and forbids the CPU when that fails.
	strict bool
}

// otherRoutines supplies the methods that this package does not define.
type otherRoutines interface{ gonum.Float64 }

// plain is the LAPACK that gonum uses by default.
var plain own.Implementation

// Option adjusts [New] and [Use].
type Option func(*Implementation)

// AlwaysOnDevice sends every factorization, inverse and solve to the device, however small.
// A call that the device fails at then panics with the error.
func AlwaysOnDevice() Option { return func(im *Implementation) { im.strict = true } }

// New returns a LAPACK that computes on dev. Once dev is closed or lost, it goes on
// on the CPU.
func New(dev *tilemat.Device, opts ...Option) *Implementation {
	im := &Implementation{otherRoutines: plain, router: gonumroute.New((*core.Device)(dev))}
	for _, opt := range opts {
		if opt != nil {
			opt(im)
		}
	}
	return im
}

// Use installs [New] as gonum's LAPACK, and [gonumblas.New] as its BLAS for all four
// types. The options hold for both. As with gonum's own Use, no other goroutine may be
// using gonum meanwhile.
func Use(dev *tilemat.Device, opts ...Option) {
	im := New(dev, opts...)
	var blasOptions []gonumblas.Option
	if im.strict {
		blasOptions = append(blasOptions, gonumblas.AlwaysOnDevice())
	}
	products := gonumblas.New(dev, blasOptions...)
	blas32.Use(products)
	blas64.Use(products)
	cblas64.Use(products)
	cblas128.Use(products)
	lapack64.Use(im)
}
