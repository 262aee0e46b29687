package gpu_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
	"github.com/tilemat/tilemat/shaders"
)

// locked runs f while nothing else uses the device, its planner or its spy.
func (r *rig) locked(f func(p *shaders.Planner)) {
	r.tb.Helper()
	r.must(r.Queue(nil, func(p *shaders.Planner, _ shaders.Queue) error {
		f(p)
		return nil
	}))
}

func (r *rig) setSpeed(speed float64) {
	r.locked(func(p *shaders.Planner) { p.SetSpeed(r.program, speed) })
}

func (r *rig) speed() (speed float64) {
	r.locked(func(p *shaders.Planner) { speed = p.Speed(r.program) })
	return speed
}

func (r *rig) submissions() (count int) {
	r.locked(func(*shaders.Planner) { count = r.spy.submitted })
	return count
}

// mixFor queues dst = 3·src + add, as a launch that is estimated to take so long.
func (r *rig) mixFor(seconds float64, dst, src driver.Buffer, add uint32) error {
	l := r.mixLaunch(dst, src, add, 1)
	l.Work = seconds * r.speed()
	return r.launch(nil, l)
}

// stall makes the GPU seem busy: no read that starts from now on arrives before resume is called.
func (r *rig) stall() (resume func()) {
	gate := make(chan struct{})
	r.locked(func(*shaders.Planner) { r.spy.beforeWait = func() { <-gate } })
	resume = sync.OnceFunc(func() { close(gate) })
	r.tb.Cleanup(resume)
	return resume
}

// busyRig returns a device that holds work back, with a second of it on a stalled GPU.
func busyRig(t *testing.T, name string, maxBacklog int) (r *rig, resume func()) {
	r = newRig(t, name, drivertest.Options())
	r.HoldBack(maxBacklog)
	x, y := r.mustVector(1), r.mustVector(0)
	r.must(r.mix(y, x, 0))
	r.must(r.Wait(t.Context()))
	resume = r.stall()
	for range 11 {
		r.must(r.mixFor(0.1, y, x, 0))
	}
	return r, resume
}

func TestOnlyASecondOfWorkIsSubmitted(t *testing.T) {
	eachGPU(t, func(t *testing.T, name string) {
		r, resume := busyRig(t, name, 1<<30)
		x, y, want := r.mustVector(1), r.mustVector(0), uint32(1)
		for i := range uint32(300) {
			r.must(r.mixFor(0.1, y, x, i))
			x, y, want = y, x, 3*want+i
		}
		if got := r.submissions(); got > 12 {
			t.Errorf("%d submissions of 0.1 s are on the GPU", got)
		}
		resume()
		r.mustCheck(x, want)
	})
}

func TestANativeHostWaitsAfterASecondOfWork(t *testing.T) {
	if runtime.GOOS == "js" {
		t.Skip("a browser cannot wait")
	}
	eachGPU(t, func(t *testing.T, name string) {
		r := newRig(t, name, drivertest.Options())
		x, y, waits := r.mustVector(1), r.mustVector(0), 0
		r.spy.beforeWait = func() { waits++ }
		for range 35 {
			r.must(r.mixFor(0.1, y, x, 0))
		}
		if waits != 3 {
			t.Errorf("3.5 s of work took %d waits", waits)
		}
	})
}

// Launches, writes, reads and frees in any order give what they would without a backlog.
func TestHeldWorkKeepsItsOrder(t *testing.T) {
	eachGPU(t, func(t *testing.T, name string) {
		r, resume := busyRig(t, name, 1<<30)
		rng := rand.New(rand.NewPCG(1, 2))
		var buffers [5]driver.Buffer
		var want [len(buffers)]uint32
		for i := range buffers {
			buffers[i] = r.mustVector(0)
		}
		var reads sync.WaitGroup
		for step := range uint32(400) {
			order := rng.Perm(len(buffers))
			i, j := order[0], order[1]
			switch rng.IntN(6) {
			case 0:
				r.must(r.fill(buffers[i], step))
				want[i] = step
			case 1:
				r.Free(buffers[i])
				buffers[i], want[i] = r.mustVector(step), step
			case 2:
				r.must(r.mix(buffers[j], buffers[i], 0)) // which makes sure of a backlog
				want[j] = 3 * want[i]
				b, value, started := buffers[i], want[i], make(chan struct{})
				ctx := &noticingContext{Context: t.Context(), waiting: sync.OnceFunc(func() { close(started) })}
				reads.Go(func() {
					if err := r.check(ctx, b, value); err != nil {
						t.Error(err)
					}
				})
				<-started
			default:
				r.must(r.mixFor(0.03, buffers[i], buffers[j], step))
				want[i] = 3*want[j] + step
			}
		}
		resume()
		reads.Wait()
		for i, b := range buffers {
			r.mustCheck(b, want[i])
		}
	})
}

// noticingContext tells when a read has been queued, and begins to wait.
type noticingContext struct {
	context.Context
	waiting func()
}

func (c *noticingContext) Done() <-chan struct{} {
	c.waiting()
	return c.Context.Done()
}

func TestHeldWorkOutlivesItsBuffers(t *testing.T) {
	eachGPU(t, func(t *testing.T, name string) {
		r, resume := busyRig(t, name, 1<<30)
		x, y := r.mustVector(2), r.mustVector(0)
		r.must(r.mixFor(0.2, y, x, 1))
		r.Free(x)
		// Want of memory empties the pool, which holds x's memory.
		r.LimitMemory(1 << 20)
		if _, err := r.Alloc(2 << 20); !errors.Is(err, driver.ErrOutOfMemory) {
			t.Errorf("got %v, want ErrOutOfMemory", err)
		}
		resume()
		r.mustCheck(y, 7)
	})
}

func TestTheBacklogIsBounded(t *testing.T) {
	eachGPU(t, func(t *testing.T, name string) {
		const limit = 8 << 10
		r, resume := busyRig(t, name, limit)
		x, y, want := r.mustVector(1), r.mustVector(0), uint32(1)
		for i := range uint32(1000) {
			r.must(r.mix(y, x, i))
			x, y, want = y, x, 3*want+i
			if got := r.BacklogBytes(); got > limit {
				t.Fatalf("the backlog holds %d bytes", got)
			}
		}
		resume()
		r.mustCheck(x, want)
	})
}

func TestASoftwareGPUGetsMoreTimeForWorkThatOverflowsTheBacklog(t *testing.T) {
	eachGPU(t, func(t *testing.T, name string) {
		r, resume := busyRig(t, name, 1)
		defer resume()
		if r.Info().Kind != driver.SoftwareGPU {
			t.Skip("the GPU has a processor of its own")
		}
		x, y := r.mustVector(1), r.mustVector(0)
		before := r.DueAt()
		r.must(r.mixFor(0.1, y, x, 0))
		if got := r.DueAt().Sub(before); got < 350*time.Millisecond {
			t.Errorf("work of 0.1 s was given %v", got)
		}
	})
}

func TestFailureOfHeldWorkReachesItsRead(t *testing.T) {
	eachGPU(t, func(t *testing.T, name string) {
		for spoiled, call := range []string{"Write", "Launch"} {
			r, resume := busyRig(t, name, 1<<30)
			buffers := []driver.Buffer{r.mustVector(1), r.mustVector(0)}
			r.must(r.mixFor(0.2, buffers[1], buffers[0], 0))
			r.must(r.fill(buffers[0], 5))
			// The rig's own last launch is held too, and comes first.
			r.spy.failAfter(spoiled, call, driver.ErrValidation)
			resume()
			if err := r.check(t.Context(), buffers[spoiled], 0); !errors.Is(err, driver.ErrValidation) {
				t.Errorf("a fault in a held %s gave %v", call, err)
			}
			r.must(r.compute())
		}
	})
}

func TestExposeSubmitsHeldWork(t *testing.T) {
	eachGPU(t, func(t *testing.T, name string) {
		r, _ := busyRig(t, name, 1<<30)
		x, y := r.mustVector(1), r.mustVector(0)
		r.must(r.mixFor(0.2, y, x, 0))
		before := r.submissions()
		_, err := r.Expose(y)
		r.must(err)
		if r.BacklogBytes() != 0 || r.submissions() == before {
			t.Errorf("%d bytes are still held", r.BacklogBytes())
		}
	})
}

// The rig itself checks that the hardware is released, with nothing leaked.
func TestCloseDropsHeldWork(t *testing.T) {
	eachGPU(t, func(t *testing.T, name string) {
		r, resume := busyRig(t, name, 1<<30)
		x, y := r.mustVector(1), r.mustVector(0)
		r.must(r.mixFor(0.2, y, x, 0))
		started, result := make(chan struct{}), make(chan error)
		go func() {
			result <- r.check(&noticingContext{t.Context(), sync.OnceFunc(func() { close(started) })}, y, 3)
		}()
		<-started
		before := r.submissions()
		r.must(r.Close())
		if err := <-result; !errors.Is(err, driver.ErrClosed) {
			t.Errorf("the held read gave %v, want ErrClosed", err)
		}
		resume()
		if <-r.spy.closed; r.spy.submitted != before {
			t.Errorf("%d submissions were submitted after Close", r.spy.submitted-before)
		}
	})
}

func TestSpeedsFollowWhatIsMeasured(t *testing.T) {
	eachGPU(t, func(t *testing.T, name string) {
		r := newRig(t, name, drivertest.Options())
		x, y := r.mustVector(1), r.mustVector(0)
		r.must(r.mix(y, x, 0))
		r.must(r.Wait(t.Context()))
		run := func(seconds float64, delay time.Duration) (before, after float64) {
			r.locked(func(*shaders.Planner) { r.spy.beforeWait = func() { time.Sleep(delay) } })
			before = r.speed()
			r.must(r.mixFor(seconds, y, x, 0))
			r.must(r.Wait(t.Context()))
			return before, r.speed()
		}
		if before, after := run(1e4, 0); after < 10*before {
			t.Errorf("hours of work took a moment, and the speed went from %g to %g", before, after)
		}
		if before, after := run(0.06, 600*time.Millisecond); after > before/2 || after < before/20 {
			t.Errorf("work took ten times its estimate, and the speed went from %g to %g", before, after)
		}
		if before, after := run(1e-3, 300*time.Millisecond); after != before {
			t.Errorf("a slow read of little work changed the speed from %g to %g", before, after)
		}
	})
}

func TestRefusedWorkIsNotMeasured(t *testing.T) {
	eachGPU(t, func(t *testing.T, name string) {
		r := newRig(t, name, drivertest.Options())
		x, y := r.mustVector(1), r.mustVector(0)
		r.must(r.mix(y, x, 0))
		r.must(r.Wait(t.Context()))
		before := r.speed()
		r.spy.failCall(2, driver.ErrValidation, true) // the submission, after the launch
		r.must(r.mixFor(1e4, y, x, 0))
		r.must(r.Wait(t.Context()))
		if after := r.speed(); after != before || r.spy.failedCall() != "Submit" {
			t.Errorf("a fault in %s changed the speed from %g to %g", r.spy.failedCall(), before, after)
		}
	})
}

// The read's own submission is the one that passes a second of work.
func TestAReadOfABusyGPUCanBeCancelled(t *testing.T) {
	eachGPU(t, func(t *testing.T, name string) {
		r := newRig(t, name, drivertest.Options())
		x, y := r.mustVector(1), r.mustVector(0)
		r.must(r.mix(y, x, 0))
		r.must(r.Wait(t.Context()))
		r.setSpeed(1e9)
		r.stall()
		r.must(r.mixFor(0.98, y, x, 0))
		r.must(r.mixFor(0.05, y, x, 0))
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		if err := r.check(&noticingContext{ctx, cancel}, y, 3); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want context.Canceled", err)
		}
	})
}

func TestAHeldLoopReusesBuffersTooLargeForThePool(t *testing.T) {
	eachGPU(t, func(t *testing.T, name string) {
		r, resume := busyRig(t, name, 1<<30)
		const limit = 1 << 20
		r.LimitPool(limit)
		x, made := r.mustVector(1), r.spy.made
		for range 20 {
			temp, err := r.Alloc(2 * limit)
			r.must(err)
			r.must(r.mixFor(0.2, temp, x, 0))
			r.Free(temp)
		}
		if r.spy.made != made+1 {
			t.Errorf("the loop made %d buffers", r.spy.made-made)
		}
		resume()
		r.must(r.Wait(t.Context()))
		if _, pooled := r.Memory(); pooled > limit {
			t.Errorf("afterwards the pool holds %d bytes", pooled)
		}
	})
}
