package gpu_test

import (
	"testing"

	"github.com/tilemat/tilemat/internal/testkit/drivertest"
	"github.com/tilemat/tilemat/shaders"
)

// Appending rows makes each buffer a little larger than the one that it replaces.
func TestGrowingBuffersLeaveLittleInThePool(t *testing.T) {
	eachGPU(t, func(t *testing.T, name string) {
		r := newRig(t, name, drivertest.Options())
		const final = 77_000_000
		old, err := r.Alloc(0)
		r.must(err)
		for size := final / 100; size <= final; size += final / 100 {
			next, err := r.Alloc(size)
			r.must(err)
			if used, pooled := r.Memory(); used+pooled > 4*int64(size)+128<<20 {
				t.Fatalf("a buffer of %d bytes comes with %d in use and %d pooled", size, used, pooled)
			}
			r.Free(old)
			old = next
		}
	})
}

// The steps of a factorization each need less scratch memory than the last.
func TestShrinkingScratchSharesABlock(t *testing.T) {
	eachGPU(t, func(t *testing.T, name string) {
		r := newRig(t, name, drivertest.Options())
		for size := 32 << 20; size >= 2<<20; size -= 1 << 20 {
			r.must(r.Queue(nil, func(_ *shaders.Planner, q shaders.Queue) error {
				b, err := q.Temp(size)
				if err == nil && b.Size() < size {
					t.Errorf("asked for %d bytes, and got %d", size, b.Size())
				}
				return err
			}))
		}
		if r.spy.made != 1 {
			t.Errorf("made %d buffers, want 1", r.spy.made)
		}
	})
}
