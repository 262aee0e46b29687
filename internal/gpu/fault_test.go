package gpu_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
	"github.com/tilemat/tilemat/shaders"
)

// compute uploads, launches twice through scratch memory and reads, and returns
// the first error. It frees all that it allocates.
func (r *rig) compute() error {
	x, err := r.vector(4*words, 1)
	if x != nil {
		defer r.Free(x)
	}
	if err != nil {
		return err
	}
	y, err := r.Alloc(4 * words)
	if err != nil {
		return err
	}
	defer r.Free(y)
	err = r.Queue(nil, func(_ *shaders.Planner, q shaders.Queue) error {
		temp, err := q.Temp(4 * words)
		if err != nil {
			return err
		}
		if err := q.Launch(new(r.mixLaunch(temp, x, 2, 1))); err != nil {
			return err
		}
		return q.Launch(new(r.mixLaunch(y, temp, 3, 1)))
	})
	if err != nil {
		return err
	}
	return r.check(r.tb.Context(), y, 18)
}

func TestFaultAtEveryCall(t *testing.T) {
	eachGPU(t, func(t *testing.T, name string) {
		for _, c := range []struct {
			fault error
			late  bool
		}{{driver.ErrOutOfMemory, false}, {driver.ErrValidation, true}, {driver.ErrDeviceLost, false}, {driver.ErrDeviceLost, true}} {
			struck := map[string]bool{}
			for call, done := 1, false; !done; call++ {
				ran := t.Run(driver.Sprintf("%v/late=%v/%d", c.fault, c.late, call), func(t *testing.T) {
					done = true
					r := newRig(t, name, drivertest.Options())
					r.spy.failCall(call, c.fault, c.late)
					err := r.compute()
					if r.spy.failedCall() == "" {
						r.must(err)
						return
					}
					done, struck[r.spy.failedCall()] = false, true
					checkAftermath(t, r, err, c.fault)
				})
				done = done || !ran || len(struck) == 0
			}
			if n := len(struck); n != 0 && n != 8 {
				t.Errorf("faults struck only %v", struck)
			}
		}
	})
}

func checkAftermath(t *testing.T, r *rig, err, fault error) {
	// A call that wanted memory succeeds after all if the pool had some to give.
	retried := err == nil && errors.Is(fault, driver.ErrOutOfMemory) && r.spy.retried
	if !errors.Is(err, fault) && !retried {
		t.Errorf("a fault in %s gave %v", r.spy.failedCall(), err)
	}
	err = r.compute()
	if errors.Is(fault, driver.ErrDeviceLost) {
		if !errors.Is(err, fault) {
			t.Errorf("a lost device gave %v", err)
		}
		return
	}
	if err != nil {
		t.Errorf("after a fault in %s: %v", r.spy.failedCall(), err)
	}
	if used, _ := r.Memory(); used != 0 {
		t.Errorf("a fault in %s leaked %d bytes", r.spy.failedCall(), used)
	}
}

// firstError returns the error of a launch, or else that of reading its result.
func (r *rig) firstError(l shaders.Launch) error {
	if err := r.launch(nil, l); err != nil {
		return err
	}
	return r.Read(r.tb.Context(), l.Buffers[0], 0, make([]byte, 4))
}

func TestLateFailureReachesOnlyWhatItAffected(t *testing.T) {
	eachGPU(t, func(t *testing.T, name string) {
		r := newRig(t, name, drivertest.Options())
		x, before, after, derived, twice := r.mustVector(1), r.mustVector(0), r.mustVector(0), r.mustVector(0), r.mustVector(0)
		r.must(r.mix(before, x, 1))
		r.spy.failNext(driver.ErrOutOfMemory, true)
		bad, err := r.Alloc(8 << 20)
		r.must(err)
		// Whichever call learns of the failure first reports it.
		err = errors.Join(r.mix(derived, bad, 1), r.mix(twice, derived, 1))
		r.must(r.mix(after, before, 1))
		if err == nil {
			err = r.check(t.Context(), twice, 0)
		}
		for _, err := range []error{err, r.check(t.Context(), bad, 0)} {
			if !errors.Is(err, driver.ErrOutOfMemory) {
				t.Errorf("got %v, want ErrOutOfMemory", err)
			}
		}
		r.mustCheck(before, 4)
		r.mustCheck(after, 13)

		// New contents end the failure, and a failed block is not lent again.
		r.must(r.fill(twice, 5))
		r.mustCheck(twice, 5)
		r.Free(bad)
		good, err := r.vector(8<<20, 6)
		r.must(err)
		r.mustCheck(good, 6)
	})
}

func TestFreesReachTheHardwareAfterALateWantOfMemory(t *testing.T) {
	eachGPU(t, func(t *testing.T, name string) {
		r := newRig(t, name, drivertest.Options())
		held := r.mustVector(1)
		r.spy.failNext(driver.ErrOutOfMemory, true)
		bad, err := r.Alloc(4096)
		r.must(err)
		if err := r.check(t.Context(), bad, 0); !errors.Is(err, driver.ErrOutOfMemory) {
			t.Fatalf("got %v, want ErrOutOfMemory", err)
		}
		r.Free(bad)
		r.Free(held)
		if used, pooled := r.Memory(); used+pooled != 0 {
			t.Errorf("%d bytes are in use and %d pooled, so a second try would fail too", used, pooled)
		}

		for range 300 {
			r.Free(r.mustVector(2))
		}
		if _, pooled := r.Memory(); pooled == 0 {
			t.Error("the pool did not come back")
		}
	})
}

func TestKernelThatDoesNotCompile(t *testing.T) {
	broken := *newMix()
	broken.Name, broken.Source = "broken", strings.Replace(mixSource, "p.add", "p.missing", 1)
	eachGPU(t, func(t *testing.T, name string) {
		r := newRig(t, name, drivertest.Options())
		x, y := r.mustVector(1), r.mustVector(0)
		for i := range uint32(2) {
			r.must(r.mix(y, x, i))
			l := r.mixLaunch(r.mustVector(0), x, 1, 1)
			l.Program = &broken
			if err := r.firstError(l); !errors.Is(err, driver.ErrCompile) || !strings.Contains(err.Error(), "broken") {
				t.Errorf("got %v, want ErrCompile with the kernel's name", err)
			}
			r.mustCheck(y, 3+i)
		}
	})
}

func TestBadCallsAreRefused(t *testing.T) {
	eachGPU(t, func(t *testing.T, name string) {
		r, other := newRig(t, name, drivertest.Options()), newRig(t, name, drivertest.Options())
		x, y, freed := r.mustVector(1), r.mustVector(0), r.mustVector(0)
		r.Free(freed)
		r.Free(freed)
		r.must(r.mix(y, x, 1))
		wide, short := r.mixLaunch(y, x, 9, 1), r.mixLaunch(y, x, 9, 1)
		wide.Grid[0] = r.Info().Limits.MaxGroups + 1
		short.Buffers = short.Buffers[:1]
		for what, err := range map[string]error{
			"a grid past the limit":      r.launch(nil, wide),
			"too few buffers":            r.launch(nil, short),
			"one buffer bound twice":     r.mix(y, y, 9),
			"a freed buffer":             r.mix(y, freed, 9),
			"another device's buffer":    r.mix(y, other.mustVector(0), 9),
			"a write of half a word":     r.Write(y, 2, make([]byte, 4)),
			"a write past the end":       r.Write(y, y.Size(), make([]byte, 4)),
			"a read before the start":    r.Read(t.Context(), y, -4, make([]byte, 4)),
			"a read of a freed buffer":   r.Read(t.Context(), freed, 0, make([]byte, 4)),
			"a read of no buffer at all": r.Read(t.Context(), nil, 0, make([]byte, 4)),
		} {
			if !errors.Is(err, driver.ErrValidation) {
				t.Errorf("%s: got %v, want ErrValidation", what, err)
			}
		}
		r.mustCheck(y, 4)
	})
}
