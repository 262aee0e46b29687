package tilemat

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// Errors in the arguments of an operation. Test for them with [errors.Is].
var (
	// ErrShape reports shapes or lengths that do not suit the operation.
	ErrShape = core.ErrShape
	// ErrIndex reports an index, block or range that lies outside a matrix.
	ErrIndex = core.ErrIndex
	// ErrType reports element types that do not go together.
	ErrType = core.ErrType
	// ErrUnsupported reports an operation that is not defined for an element
	// type, or that a device cannot do.
	ErrUnsupported = driver.ErrUnsupported
	// ErrDeviceMismatch reports matrices of different devices in one operation.
	ErrDeviceMismatch = core.ErrDeviceMismatch
	// ErrFreed reports the use of a freed matrix or a closed scope.
	ErrFreed = core.ErrFreed
	// ErrReadOnly reports a write to a link, a constant or a broadcast view.
	ErrReadOnly = core.ErrReadOnly
	// ErrArgument reports any other argument that is not valid.
	ErrArgument = core.ErrArgument
)

// Errors of a device.
var (
	// ErrUnavailable reports a device that cannot be opened.
	ErrUnavailable = driver.ErrUnavailable
	// ErrTooLarge reports a matrix past the device's largest buffer.
	ErrTooLarge = driver.ErrTooLarge
	// ErrOutOfMemory reports that the device has no room, even after forgotten
	// matrices were collected.
	ErrOutOfMemory = driver.ErrOutOfMemory
	// ErrDeviceLost reports that the device is gone, with its matrices. It can
	// be opened again.
	ErrDeviceLost = driver.ErrDeviceLost
	// ErrClosed reports the use of a device after Close.
	ErrClosed = driver.ErrClosed
	// ErrCompile reports a kernel that the driver would not compile.
	ErrCompile = driver.ErrCompile
	// ErrValidation reports a command that the driver refused.
	ErrValidation = driver.ErrValidation
)

// Errors of the solvers in packages linalg and sparse.
var (
	// ErrSingular reports a matrix that has no inverse.
	ErrSingular = core.ErrSingular
	// ErrIllConditioned comes with an answer that may have no correct digit.
	ErrIllConditioned = core.ErrIllConditioned
	// ErrNotPositiveDefinite reports a matrix that has no Cholesky factor.
	ErrNotPositiveDefinite = core.ErrNotPositiveDefinite
	// ErrNotSymmetric reports a matrix that is not symmetric, or Hermitian, to within rounding.
	ErrNotSymmetric = core.ErrNotSymmetric
	// ErrNotFinite reports NaN or an infinity where a number is needed.
	ErrNotFinite = core.ErrNotFinite
	// ErrNoConvergence reports an iteration that ended before it reached its answer.
	ErrNoConvergence = core.ErrNoConvergence
)
