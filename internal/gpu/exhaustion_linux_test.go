package gpu_test

import (
	"errors"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
	"github.com/tilemat/tilemat/internal/testkit/rlimit"
)

// A software GPU's memory is the process's own, so a limit on that makes its
// driver really run out.
func TestDriverRunsOutOfMemory(t *testing.T) {
	eachGPU(t, func(t *testing.T, name string) {
		r := newRig(t, name, drivertest.Options())
		if r.Info().Kind != driver.SoftwareGPU {
			t.Skip("filling a real GPU would harm its other users")
		}
		r.must(r.compute())
		const size = 128 << 20
		rlimit.AddressSpace(t, 7*size/2)
		var held []driver.Buffer
		b, err := r.Alloc(size)
		for ; err == nil && len(held) < 16; b, err = r.Alloc(size) {
			held = append(held, b)
		}
		if !errors.Is(err, driver.ErrOutOfMemory) {
			t.Fatalf("after %d buffers: got %v, want ErrOutOfMemory", len(held), err)
		}
		for _, b := range held {
			r.Free(b)
		}
		// A size of another class fits only once the pool has been emptied.
		b, err = r.vector(size*7/8, 2)
		r.must(err)
		r.mustCheck(b, 2)
	})
}
