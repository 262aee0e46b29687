package tilemat_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

const goroutines = 32

// work runs a little of everything on shared, which is 8×8 ones, and checks the result.
func work(ctx context.Context, t *testing.T, shared *matrix32, id int) error {
	scope := shared.Device().NewScope()
	defer scope.Close()
	own := tilemat.Full(scope, 8, 8, float32(id))
	result := own.MatMul(shared).Link().Add(shared).Copy().GatherRows(row[int32](scope, 7, 0))
	data, err := result.Sum(tilemat.PerRow).Data(ctx)
	if want := float32(64*id + 8); err == nil && !slices.Equal(data, []float32{want, want}) {
		t.Errorf("goroutine %d got %v, want %v", id, data, want)
	}
	return err
}

func TestManyGoroutines(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		shared := tilemat.Ones[float32](dev, 8, 8).GatherRows(tilemat.Zeros[int32](dev, 8, 1))
		var group sync.WaitGroup
		for id := range goroutines {
			group.Go(func() {
				for range 10 {
					if err := work(ctx, t, shared, id); err != nil {
						t.Error(err)
					}
					dev.Profile()
				}
			})
		}
		group.Wait()
	})
}

func TestFreeDuringUse(t *testing.T) {
	dev, monitor := monitored(t, cpu(t), driver.Limits{})
	for range 20 {
		shared := tilemat.Ones[float32](dev, 8, 8)
		var group sync.WaitGroup
		for id := range goroutines {
			group.Go(func() {
				if id%8 == 7 {
					shared.Free()
				} else if err := work(ctx, t, shared, id); err != nil && !errors.Is(err, tilemat.ErrFreed) {
					t.Error(err)
				}
			})
		}
		group.Wait()
	}
	expectBuffers(t, monitor, 0)
}

func TestCancellation(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		shared := tilemat.Ones[float32](dev, 8, 8)
		var group sync.WaitGroup
		for id := range goroutines {
			group.Go(func() {
				brief, cancel := context.WithTimeout(ctx, time.Duration(id)*100*time.Microsecond)
				defer cancel()
				if err := work(brief, t, shared, id); err != nil && !errors.Is(err, context.DeadlineExceeded) {
					t.Error(err)
				}
			})
		}
		group.Wait()
		must(t, work(ctx, t, shared, 1))
	})
}

func TestCloseDuringWork(t *testing.T) {
	for _, name := range drivertest.Names() {
		t.Run(name, func(t *testing.T) {
			dev := devicetest.Over(drivertest.Open(t, name, drivertest.Options()))
			shared := tilemat.Ones[float32](dev, 8, 8)
			var started, group sync.WaitGroup
			started.Add(goroutines)
			for id := range goroutines {
				group.Go(func() {
					err := work(ctx, t, shared, id)
					for started.Done(); err == nil; runtime.Gosched() {
						err = work(ctx, t, shared, id)
					}
					if !errors.Is(err, tilemat.ErrClosed) {
						t.Error(err)
					}
				})
			}
			started.Wait()
			must(t, dev.Close())
			group.Wait()
			must(t, dev.Close())
			expectError(t, shared.Err(), tilemat.ErrClosed)
			expectError(t, dev.Wait(ctx), tilemat.ErrClosed)
			shared.Free()

			again := devicetest.Over(drivertest.Open(t, name, drivertest.Options()))
			exactly(t, row[float32](again, 1, 2), 1, 2)
		})
	}
}
