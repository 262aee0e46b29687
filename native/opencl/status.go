package opencl

import "github.com/tilemat/tilemat/internal/driver"

// status is an OpenCL error code.
type status int32

const (
	success            status = 0
	deviceNotAvailable status = -2
	allocationFailure  status = -4
	outOfResources     status = -5
	outOfHostMemory    status = -6
	earlierFailure     status = -14
	invalidQueue       status = -36
	// illegalAccessNV is what NVIDIA's driver returns once a kernel has faulted.
	illegalAccessNV status = -9999
)

// err returns the error, if any, of a call that was to do what action says.
func (s status) err(action string) error {
	var cause error
	switch s {
	case success:
		return nil
	case allocationFailure, outOfResources, outOfHostMemory:
		cause = driver.ErrOutOfMemory
	case deviceNotAvailable, earlierFailure, invalidQueue, illegalAccessNV:
		cause = driver.ErrDeviceLost
	default:
		cause = driver.ErrValidation
	}
	return driver.Errorf(cause, "%v: OpenCL could not %s (error %d)", cause, action, int(s))
}

// lost is err for a wait. After a queued command has failed, OpenCL leaves the
// state of the whole context undefined, whatever the code.
func (s status) lost() error {
	if s == success {
		return nil
	}
	return driver.Errorf(driver.ErrDeviceLost, "device lost: queued OpenCL work failed (error %d); open the device again", int(s))
}
