package webgpu

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/gpu"
)

// timer holds the timestamps at the start and the end of each pass of a submission.
type timer struct {
	queries  object
	resolved object
	// period is the length of a tick in nanoseconds.
	period float64
}

const bytesPerPass = 2 * 8

func newTimer(dev *device) *timer {
	return &timer{
		queries:  dev.newQuerySet(2 * gpu.MaxLaunches),
		resolved: dev.newBuffer(bytesPerPass*gpu.MaxLaunches, usageQueryResolve|usageCopySrc|usageCopyDst),
		period:   dev.timestampPeriod(),
	}
}

func (t *timer) resolve(dev *device, encoder object, passes int) {
	dev.resolveQueries(encoder, t.queries, 2*passes, t.resolved)
}

// collectTimes extends the outcome, which may be nil, of the submission just
// submitted by adding the time of each pass to its meter. If the times cannot
// be read they are left out: the results are no worse for it.
func (h *hardware) collectTimes(meters []*driver.Meter, submission gpu.Outcome) gpu.Outcome {
	ticks := make([]byte, bytesPerPass*len(meters))
	download, err := h.download(h.timer.resolved, 0, len(ticks))
	if err != nil {
		return submission
	}
	return func() error {
		defer download.Release()
		arrived := download.Wait() == nil && download.CopyTo(ticks, 0) == nil
		if submission != nil {
			if err := submission(); err != nil {
				return err
			}
		}
		for i := 0; arrived && i < len(meters); i++ {
			start, end := timestamp(ticks, 2*i), timestamp(ticks, 2*i+1)
			if end > start { // a GPU may reset its clock
				meters[i].Nanos.Add(int64(float64(end-start) * h.timer.period))
			}
		}
		return nil
	}
}

// timestamp returns the little-endian number at an index of resolved queries.
func timestamp(resolved []byte, index int) (ticks uint64) {
	for i, b := range resolved[8*index:][:8] {
		ticks |= uint64(b) << (8 * i)
	}
	return ticks
}
