package gpu

import (
	"slices"
	"time"

	"github.com/tilemat/tilemat/internal/driver"
)

// backlog holds, in order, the calls of the hardware that must wait: submissions,
// and the transfers and frees that may not overtake them. They wait for a kernel to
// compile or, in a browser, for the GPU to catch up.
type backlog struct {
	// throttles is set if work is held while the GPU is busy. A native host waits instead.
	throttles bool
	calls     []heldCall
	// bytes is the host memory that the calls hold, and maxBytes its bound.
	bytes, maxBytes int
	// seconds is the estimated time of their launches.
	seconds float64
	// Calls are numbered from 1. These are the last to be held, and the last to have run.
	lastHeld, lastRun int64
	// running is set during the oldest call, which stays in calls until it returns.
	running bool
}

type heldCall struct {
	bytes   int
	seconds float64
	// kernels are those of its launches that were still compiling when it was held.
	kernels []*kernel
	run     func()
}

const (
	// maxBacklogBytes has room for some 300,000 launches.
	maxBacklogBytes = 128 << 20
	// heldOverhead is about the size of a held call or launch, without its data.
	heldOverhead = 192
	// softwareSlowdown is how many times its estimate a software GPU is given for work that
	// goes on by the clock. It shares the processor with the loop that is waiting for it.
	softwareSlowdown = 4
)

func (b *backlog) holdsCalls() bool { return len(b.calls) > 0 }

// uses reports whether a held call uses blk.
func (b *backlog) uses(blk *block) bool { return blk.lastHeld > b.lastRun }

// hold adds a call that uses the given blocks.
func (b *backlog) hold(call heldCall, blocks ...*block) {
	call.bytes += heldOverhead
	b.calls = append(b.calls, call)
	b.bytes += call.bytes
	b.seconds += call.seconds
	b.lastHeld++
	for _, blk := range blocks {
		blk.lastHeld = b.lastHeld
	}
}

// oldestCanRun reports whether there is a held call that waits for no kernel.
func (d *Device) oldestCanRun() bool {
	b := &d.backlog
	return b.holdsCalls() && !b.running && (d.err != nil || !slices.ContainsFunc(b.calls[0].kernels, (*kernel).holdsLaunches))
}

// runOldest runs the oldest held call, and expedites any kernel that it waits for.
func (d *Device) runOldest() {
	b := &d.backlog
	b.running = true
	for _, k := range b.calls[0].kernels {
		if d.err == nil {
			d.expedite(k)
		}
	}
	b.calls[0].run()
	b.running = false
	b.bytes -= b.calls[0].bytes
	b.seconds -= b.calls[0].seconds
	b.calls[0] = heldCall{}
	b.calls = b.calls[1:]
	b.lastRun++
}

// runReady runs the held calls up to the first that waits for a kernel.
func (d *Device) runReady() {
	for d.oldestCanRun() {
		d.runOldest()
	}
}

// runAll empties the backlog.
func (d *Device) runAll() {
	for d.backlog.holdsCalls() && !d.backlog.running {
		d.runOldest()
	}
}

// limitBacklog makes room for so many more bytes, or empties the backlog. A native
// host waits for the compiler, and does so too once it is a whole second ahead.
//
// In a browser, a loop that never awaits hears nothing from the GPU, so its backlog
// would grow for ever. Such a loop is slowed to the GPU's estimated speed instead: the
// oldest calls go on when the clock says that there should be room for them. The wait
// has to spin, as only the event loop could end a sleep.
func (d *Device) limitBacklog(bytes int) {
	b := &d.backlog
	for b.holdsCalls() && !b.running && (b.bytes > b.maxBytes-bytes || !b.throttles && b.seconds > maxSubmittedSeconds) {
		if d.err != nil || !b.throttles || d.throttle.advanceClock(time.Now()) < maxSubmittedSeconds {
			if b.throttles && d.info.Kind == driver.SoftwareGPU {
				d.throttle.dueAt = d.throttle.dueAt.Add(duration((softwareSlowdown - 1) * b.calls[0].seconds))
			}
			d.runOldest()
		}
	}
}

// heldLaunch is a launch that the hardware has not been given yet.
type heldLaunch struct {
	Launch
	kernel *kernel
	work   float64
	// depends has the open checks of its kernel and its buffers, unless newest is 0.
	depends submissionSet
}

// holdLaunch adds a copy of l, which uses the given buffers, to the open submission.
func (d *Device) holdLaunch(k *kernel, l Launch, work float64, bound []*buffer) {
	l.Buffers, l.Params = slices.Clone(l.Buffers), slices.Clone(l.Params)
	held := heldLaunch{Launch: l, kernel: k, work: work}
	if k.state == compiling {
		held.depends = d.setOf(k.id)
		if !slices.Contains(d.open.kernels, k) {
			d.open.kernels = append(d.open.kernels, k)
		}
	}
	for _, b := range bound {
		for _, set := range b.block.pending.Checks() {
			if held.depends.newest != 0 {
				set, _ = set.Merge(held.depends)
			}
			held.depends = set
		}
		if !d.open.uses(b.block) {
			d.open.blocks = append(d.open.blocks, b.block)
		}
	}
	d.open.launches = append(d.open.launches, held)
}

// hasFailed reports whether something that l depends on has failed since it was held.
// Its outputs then carry that error, and it must not run: its kernel may be
// missing, or an input may hold indices that nothing has written.
func (l *heldLaunch) hasFailed() bool {
	if l.depends.newest == 0 {
		return false
	}
	_, _, err := l.depends.Poll()
	return err != nil
}

// holdSubmission puts a submission of held launches in the backlog.
func (d *Device) holdSubmission(s submission) {
	call := heldCall{seconds: s.seconds, kernels: s.kernels}
	for i := range s.launches {
		call.bytes += heldOverhead + 4*len(s.launches[i].Params)
	}
	launches, id := s.launches, s.id
	call.run = func() {
		for i := range launches {
			l := &launches[i]
			if l.hasFailed() {
				continue
			}
			if err := d.launch(l.kernel, &l.Launch, l.work); err != nil {
				d.log.fail(id, err)
				break
			}
		}
		d.send(id)
	}
	d.backlog.hold(call, s.blocks...)
}
