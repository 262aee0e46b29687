package pending_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/pending"
)

// check gets its answer when it is waited for.
type check struct {
	answered bool
	err      error
}

func (c *check) Poll() (*check, bool, error) {
	if !c.answered {
		return c, true, nil
	}
	return c, false, c.err
}

func (c *check) Wait(ctx context.Context) error {
	c.answered = c.answered || ctx.Err() == nil
	return ctx.Err()
}

func (c *check) Merge(other *check) (*check, bool) { return c, c == other }

type list = pending.Errors[*check]

func TestAnErrorReachesOnlyWhatDependsOnIt(t *testing.T) {
	good, bad := &check{}, &check{err: driver.ErrOutOfMemory}
	var a, b, sum, fromSum, fromA list
	a.Add(good)
	b.Add(bad)
	sum.Join(&a)
	sum.Join(&b)
	sum.Join(&a)
	fromSum.Join(&sum)
	fromA.Join(&a)
	if !slices.Equal(fromSum.Checks(), []*check{good, bad}) || fromSum.Update() != nil {
		t.Fatalf("before any answer, the list is %+v", fromSum)
	}
	if err := fromSum.Wait(t.Context()); err != nil || !errors.Is(fromSum.Known(), driver.ErrOutOfMemory) {
		t.Errorf("the dependent read gave %v and %v", err, fromSum.Known())
	}
	if err := fromA.Wait(t.Context()); err != nil || fromA.Update() != nil || !fromA.Empty() {
		t.Errorf("the independent read gave %v and left %+v", err, fromA)
	}

	// The error outlives its check, and passes on to later results.
	if err := sum.Update(); !errors.Is(err, driver.ErrOutOfMemory) || len(sum.Checks()) != 0 {
		t.Errorf("Update gave %v and left %+v", err, sum)
	}
	fromA.Join(&sum)
	if !errors.Is(fromA.Known(), driver.ErrOutOfMemory) || fromA.Empty() {
		t.Errorf("a later result has %+v", fromA)
	}
	if fromA.Reset(); !fromA.Empty() {
		t.Errorf("Reset left %+v", fromA)
	}
}

func TestACancelledWaitSpoilsNothing(t *testing.T) {
	var a list
	a.Add(&check{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := a.Wait(ctx); !errors.Is(err, context.Canceled) || a.Update() != nil || len(a.Checks()) != 1 {
		t.Errorf("Wait gave %v and left %+v", err, a)
	}
}

func TestACauseIsPreferredToARefusal(t *testing.T) {
	var a list
	for _, err := range []error{driver.ErrValidation, driver.ErrCompile, nil, driver.ErrValidation, driver.ErrOutOfMemory} {
		a.Fail(err)
	}
	if !errors.Is(a.Known(), driver.ErrCompile) {
		t.Errorf("the error is %v", a.Known())
	}
}

func TestAReusedListDoesNotAllocate(t *testing.T) {
	var input, output list
	input.Add(&check{})
	own := &check{}
	if n := testing.AllocsPerRun(10, func() {
		output.Reset()
		output.Join(&input)
		output.Add(own)
		_ = output.Update() // nothing has failed
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
