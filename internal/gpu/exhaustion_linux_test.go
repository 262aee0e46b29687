package gpu_test

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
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
		restore := limitAddressSpace(r, 7*size/2)
		defer restore()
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

func limitAddressSpace(r *rig, headroom uint64) (restore func()) {
	statm, err := os.ReadFile("/proc/self/statm")
	r.must(err)
	var pages uint64
	_, err = fmt.Sscan(string(statm), &pages)
	r.must(err)
	var old syscall.Rlimit
	r.must(syscall.Getrlimit(syscall.RLIMIT_AS, &old))
	r.must(syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: pages*uint64(os.Getpagesize()) + headroom, Max: old.Max}))
	return func() { r.must(syscall.Setrlimit(syscall.RLIMIT_AS, &old)) }
}
