package core

import (
	"errors"

	"github.com/tilemat/tilemat/internal/driver"
)

// The failures found above the back ends. Package tilemat exports and explains
// them, with those of package driver.
var (
	ErrShape               = errors.New("wrong shape")
	ErrIndex               = errors.New("index out of range")
	ErrType                = errors.New("wrong element type")
	ErrArgument            = errors.New("invalid argument")
	ErrDeviceMismatch      = errors.New("matrices on different devices")
	ErrFreed               = errors.New("used after Free")
	ErrReadOnly            = errors.New("matrix cannot be written")
	ErrSingular            = errors.New("matrix is singular")
	ErrIllConditioned      = errors.New("matrix is ill-conditioned")
	ErrNotPositiveDefinite = errors.New("matrix is not positive definite")
	ErrNotSymmetric        = errors.New("matrix is not symmetric")
	ErrNotFinite           = errors.New("matrix holds NaN or Inf")
	ErrNoConvergence       = errors.New("no convergence")
)

// ShapeOf returns o's shape as messages give it: "2×3".
func ShapeOf(o driver.Operand) string { return driver.Sprintf("%d×%d", o.Rows, o.Cols) }

var errNoContext = driver.Errorf(ErrArgument, "the context is nil")
