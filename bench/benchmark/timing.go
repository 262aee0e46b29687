package benchmark

import (
	"cmp"
	"context"
	"time"
)

// Library is one contender, on one device.
type Library interface {
	// Prepare puts a case's inputs on the device and waits for them, or keeps
	// the last case's, which are the same. It names the library's ways to do the
	// case, the default first.
	Prepare(ctx context.Context, c Case, keep bool) (ways []string, err error)
	// Run queues count calls, and returns the time until the device has done them.
	Run(ctx context.Context, way string, count int) (time.Duration, error)
	// Read returns elements of an output of the last call, by row-major position.
	Read(ctx context.Context, output int, positions []int) ([]float64, error)
}

// DefaultWay is the answer of a library that has one way to do a case.
var DefaultWay = []string{""}

// Batch is Library.Run for a call that queues and a wait for the queue.
func Batch(count int, call, wait func() error) (time.Duration, error) {
	start := time.Now()
	for range count {
		if err := call(); err != nil {
			return 0, err
		}
	}
	err := wait()
	return time.Since(start), err
}

// Method says how long to measure.
type Method struct {
	// Span is the least time of a batch, which dwarfs the cost of its one wait.
	Span time.Duration
	// Once is the time from which a first call is all that is measured, for
	// libraries that compile nothing. At 0 there are always later calls.
	Once time.Duration
}

// Timing is the outcome of Measure, in seconds a call.
type Timing struct {
	First, Later float64
	Way          string
}

// Measure times a prepared case. Each way is called once and checked, and then
// timed in one batch. The fastest of the right ones gets a second, and the better counts.
func (m Method) Measure(ctx context.Context, lib Library, ways []string, check Check) (Timing, error) {
	var best Timing
	var bestCount int
	var failure error
	for _, way := range ways {
		t, count, err := m.try(ctx, lib, way, check)
		if err != nil {
			failure = cmp.Or(failure, err)
		} else if best.Later == 0 {
			best, bestCount = t, count
		} else if t.Later < best.Later {
			best.Later, best.Way, bestCount = t.Later, way, count
		}
	}
	if best.Later == 0 {
		return best, failure
	}
	if bestCount == 0 {
		return best, nil
	}
	elapsed, err := lib.Run(ctx, best.Way, bestCount)
	if elapsed > 0 { // a batch can fall between two ticks of Windows's clock
		best.Later = min(best.Later, elapsed.Seconds()/float64(bestCount))
	}
	return best, err
}

// try also returns the count of calls that fill a batch, or 0 if no more should run.
func (m Method) try(ctx context.Context, lib Library, way string, check Check) (Timing, int, error) {
	first, err := lib.Run(ctx, way, 1)
	if err == nil {
		err = check(ctx, lib)
	}
	if err != nil || m.Once > 0 && first >= m.Once {
		return Timing{first.Seconds(), first.Seconds(), way}, 0, err
	}
	for count := 1; ; {
		elapsed, err := lib.Run(ctx, way, count)
		if err = cmp.Or(err, ctx.Err()); err != nil || elapsed >= m.Span {
			return Timing{first.Seconds(), elapsed.Seconds() / float64(count), way}, count, err
		}
		// A short batch is mostly its wait, and predicts little.
		count = 1 + int(float64(count)*min(32, 1.15*float64(m.Span)/float64(elapsed)))
	}
}
