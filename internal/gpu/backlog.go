package gpu

import (
	"slices"
	"time"
)

// backlog holds, in order, the calls of the hardware that must wait for the GPU
// to catch up: submissions, and the transfers and frees that may not overtake them.
// Only a browser has one, as a call from JavaScript cannot wait.
type backlog struct {
	enabled bool
	calls   []heldCall
	// bytes is the host memory that the calls hold, and maxBytes its bound.
	bytes, maxBytes int
	// Calls are numbered from 1. These are the last to be held, and the last to have run.
	lastHeld, lastRun int64
	// running is set during the oldest call, which stays in calls until it returns.
	running bool
}

type heldCall struct {
	bytes int
	run   func()
}

const (
	// maxBacklogBytes has room for some 300,000 launches.
	maxBacklogBytes = 128 << 20
	// heldOverhead is about the size of a held call or launch, without its data.
	heldOverhead = 192
)

func (b *backlog) holdsCalls() bool { return len(b.calls) > 0 }

// uses reports whether a held call uses blk.
func (b *backlog) uses(blk *block) bool { return blk.lastHeld > b.lastRun }

// hold adds a call that keeps so many bytes of data, and uses the given blocks.
func (b *backlog) hold(bytes int, run func(), blocks ...*block) {
	b.calls = append(b.calls, heldCall{heldOverhead + bytes, run})
	b.bytes += heldOverhead + bytes
	b.lastHeld++
	for _, blk := range blocks {
		blk.lastHeld = b.lastHeld
	}
}

func (b *backlog) runOldest() {
	b.running = true
	b.calls[0].run()
	b.running = false
	b.bytes -= b.calls[0].bytes
	b.calls[0] = heldCall{}
	b.calls = b.calls[1:]
	b.lastRun++
}

// limitBacklog makes room for so many more bytes, or empties the backlog.
//
// A loop that never awaits hears nothing from the GPU, so its backlog would grow
// for ever. Such a loop is slowed to the GPU's estimated speed instead: the oldest
// calls go on when the clock says that there should be room for them. The wait
// has to spin, as only the event loop could end a sleep.
func (d *Device) limitBacklog(bytes int) {
	b := &d.backlog
	for b.holdsCalls() && !b.running && b.bytes > b.maxBytes-bytes {
		if d.err != nil || d.throttle.advanceClock(time.Now()) < maxSubmittedSeconds {
			b.runOldest()
		}
	}
}

// heldLaunch is a launch that the hardware has not been given yet.
type heldLaunch struct {
	Launch
	kernel *kernel
	work   float64
}

// holdLaunch adds a copy of l, which uses the given buffers, to the open submission.
func (d *Device) holdLaunch(k *kernel, l Launch, work float64, bound []*buffer) {
	l.Buffers, l.Params = slices.Clone(l.Buffers), slices.Clone(l.Params)
	d.open.launches = append(d.open.launches, heldLaunch{l, k, work})
	for _, b := range bound {
		if !d.open.uses(b.block) {
			d.open.blocks = append(d.open.blocks, b.block)
		}
	}
}

// holdSubmission puts a submission of held launches in the backlog.
func (d *Device) holdSubmission(s submission) {
	bytes := 0
	for i := range s.launches {
		bytes += heldOverhead + 4*len(s.launches[i].Params)
	}
	launches, id := s.launches, s.id
	d.backlog.hold(bytes, func() {
		for i := range launches {
			l := &launches[i]
			if err := d.launch(l.kernel, &l.Launch, l.work); err != nil {
				d.log.fail(id, err)
				break
			}
		}
		d.send(id)
	}, s.blocks...)
}
