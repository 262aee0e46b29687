package gpu_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

// iterate runs a chain of launches that depends on seed, checking it now and then.
func (r *rig) iterate(ctx context.Context, seed uint32, steps int) error {
	x, err := r.vector(4*words, seed)
	for i, want := 1, seed; i <= steps && err == nil; i++ {
		var next driver.Buffer
		if next, err = r.Alloc(4 * words * (1 + i%3)); err != nil {
			break
		}
		err = r.mix(next, x, seed)
		r.Free(x)
		x, want = next, 3*want+seed
		if err == nil && i%5 == 0 {
			err = r.check(ctx, x, want)
		}
		if err == nil && i%16 == 0 {
			err = r.Wait(ctx)
		}
	}
	return err
}

func TestManyGoroutinesOnTwoDevices(t *testing.T) {
	eachGPU(t, func(t *testing.T, name string) {
		rigs := []*rig{newRig(t, name, drivertest.Options()), newRig(t, name, driver.Options{Timing: true})}
		var group sync.WaitGroup
		for i := range uint32(64) {
			group.Go(func() {
				if err := rigs[i%2].iterate(t.Context(), i, 20); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
	})
}

func TestCloseDuringWork(t *testing.T) {
	eachGPU(t, func(t *testing.T, name string) {
		for round := range 4 {
			r := newRig(t, name, drivertest.Options())
			r.must(r.iterate(t.Context(), 1, 5))
			var group sync.WaitGroup
			for i := range uint32(32) {
				group.Go(func() {
					if err := r.iterate(t.Context(), i, 1<<30); !errors.Is(err, driver.ErrClosed) {
						t.Errorf("got %v, want ErrClosed", err)
					}
				})
			}
			time.Sleep(time.Duration(5*round) * time.Millisecond)
			r.must(r.Close())
			group.Wait()
		}
	})
}

func TestCancelDuringRead(t *testing.T) {
	eachGPU(t, func(t *testing.T, name string) {
		r := newRig(t, name, drivertest.Options())
		x, y := r.mustVector(0), r.mustVector(1)
		slow := r.slowLaunch(y, x)
		cancelled := false
		for !cancelled && slow.Grid[0] <= 32768 {
			r.must(r.launch(nil, slow))
			ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
			dst := []byte{7, 7, 7, 7}
			err := r.Read(ctx, y, 0, dst)
			cancel()
			r.mustCheck(y, 0)
			if cancelled = errors.Is(err, context.DeadlineExceeded); !cancelled {
				r.must(err)
			} else if dst[0] != 7 {
				t.Error("a cancelled read wrote to its destination afterwards")
			}
			slow.Grid[0] *= 2
		}
		if !cancelled {
			t.Error("no read was cut short")
		}
	})
}
