package gpu

import (
	"slices"
	"time"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders"
)

// riskySize is the size of buffer from which an allocation is likely enough to
// fail that its launches are kept apart from others until that is known.
const riskySize = 4 << 20

// quota is the count of launches, or the Work, at which a batch is submitted.
//
// After a wait it is small, so that the idle GPU starts soon. A submission costs
// from 30 to 300 µs, so it then grows: each batch keeps the GPU busy while the
// host fills a larger one.
type quota struct {
	count int
	work  float64
}

var firstQuota = quota{count: 16, work: 2e9}

// maxQuotaWork takes the fastest GPUs a few milliseconds.
const maxQuotaWork = 1e11

// after returns the quota that follows a full batch.
func (q quota) after(b *batch) quota {
	return quota{min(max(q.count, 2*b.count), MaxLaunches), min(max(q.work, 4*b.work), maxQuotaWork)}
}

// batch is the launches that have not been submitted.
type batch struct {
	ticket ticket // 0 while there are none
	count  int
	work   float64
	// seconds is the estimated time of the launches.
	seconds float64
	// doomed are the blocks to destroy after the submission.
	doomed []*block

	// A held batch is bound for the backlog. It keeps its launches from the
	// hardware, and lists the blocks that they use.
	held     bool
	launches []heldLaunch
	blocks   []*block
}

func (b *batch) names(blk *block) bool { return b.ticket != 0 && blk.batch == b.ticket }

type kernel struct {
	program  *shaders.Program
	compiled Kernel
	origin   doubt
	launched bool
	// position is where the kernel last stood in an interval's list.
	position int
}

// run is the shaders.Queue of the primitive that is being planned. Its slices
// are reused, so that a launch allocates nothing.
type run struct {
	device  *Device
	meter   *driver.Meter
	temps   []*buffer
	written []*buffer
	bound   []*buffer
	launch  Launch
}

// Run implements driver.Device.
func (d *Device) Run(op driver.Op, meter *driver.Meter) error {
	return d.Queue(meter, func(planner *shaders.Planner, _ shaders.Queue) error { return planner.Plan(op) })
}

// Queue is Run for those who need the device's planner or launch programs of
// their own, as a tuner does. The device is locked while f runs.
func (d *Device) Queue(meter *driver.Meter, f func(*shaders.Planner, shaders.Queue) error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.err != nil {
		return d.err
	}
	r := &d.run
	r.meter = meter
	err := f(d.planner, r)
	if err != nil {
		// What earlier launches wrote is half a result.
		for _, b := range r.written {
			b.contents.err = err
		}
	}
	for _, b := range r.temps {
		d.free(b)
	}
	r.meter, r.temps, r.written = nil, r.temps[:0], r.written[:0]
	return err
}

// Temp implements shaders.Queue.
func (r *run) Temp(size int) (driver.Buffer, error) {
	b, err := r.device.allocTemp(size)
	if err != nil {
		return nil, err
	}
	r.temps = append(r.temps, b)
	return b, nil
}

// Compile implements shaders.Queue.
func (r *run) Compile(p *shaders.Program) error {
	_, err := r.device.kernel(p)
	return err
}

// Launch implements shaders.Queue.
func (r *run) Launch(l *shaders.Launch) error {
	d := r.device
	if l.Grid[0] == 0 || l.Grid[1] == 0 {
		return d.err
	}
	if err := r.bind(l); err != nil {
		return err
	}
	k, err := d.kernel(l.Program)
	if err != nil {
		return err
	}

	// One bad launch takes its whole batch with it, so a risky one goes alone.
	alone := !k.launched && k.origin.newest != 0
	inputs := k.origin
	for _, b := range r.bound {
		inputs.join(&b.contents)
		if b.size >= riskySize && d.checks.update(&b.block.origin) == nil && b.block.origin.newest != 0 {
			alone = true
		}
	}
	seconds := d.estimate(k, l.Work)
	if alone || d.batch.seconds+seconds > shaders.LaunchSeconds {
		d.submit()
	}
	if d.batch.ticket == 0 {
		d.batch.held = d.backlog.enabled && (d.backlog.pending() || d.throttle.full())
	}
	if err := r.record(k, l); err != nil {
		return err
	}

	k.launched = true
	if d.batch.ticket == 0 {
		d.batch.ticket = d.checks.issue()
	}
	own := doubtOf(d.batch.ticket)
	inputs.join(&own)
	for i, b := range r.bound {
		b.used, b.block.batch = true, d.batch.ticket
		if l.Program.Writes[i] {
			b.contents.join(&inputs)
			r.written = append(r.written, b)
		}
	}
	d.batch.count++
	d.batch.work += l.Work
	d.batch.seconds += seconds
	if alone || d.batch.count >= d.quota.count || d.batch.work >= d.quota.work {
		d.quota = d.quota.after(&d.batch)
		d.submit()
	}
	return d.err
}

// bind resolves the buffers of l into r.bound. It refuses here what the
// hardware would refuse only with the whole batch.
func (r *run) bind(l *shaders.Launch) error {
	d, limits := r.device, &r.device.info.Limits
	if min(l.Grid[0], l.Grid[1]) < 0 || max(l.Grid[0], l.Grid[1]) > limits.MaxGroups {
		return driver.Errorf(driver.ErrValidation, "kernel %s: a grid of %d×%d is past the limit of %d",
			l.Program.Name, l.Grid[0], l.Grid[1], limits.MaxGroups)
	}
	if n := len(l.Buffers); n != len(l.Program.Writes) || n > limits.MaxBindings || len(l.Params) > shaders.MaxParams {
		return driver.Errorf(driver.ErrValidation, "kernel %s cannot take %d buffers and %d parameters",
			l.Program.Name, n, len(l.Params))
	}
	r.bound = r.bound[:0]
	for _, b := range l.Buffers {
		buf, err := d.own(b)
		if err != nil {
			return err
		}
		if slices.Contains(r.bound, buf) {
			return driver.Errorf(driver.ErrValidation, "kernel %s binds one buffer twice", l.Program.Name)
		}
		if err := d.checks.update(&buf.contents); err != nil {
			return err
		}
		r.bound = append(r.bound, buf)
	}
	return d.err
}

// record adds the launch to the open batch.
func (r *run) record(k *kernel, l *shaders.Launch) error {
	d := r.device
	if d.err != nil {
		return d.err
	}
	r.launch = Launch{Kernel: k.compiled, Buffers: r.launch.Buffers[:0], Params: l.Params, Grid: l.Grid}
	for _, b := range r.bound {
		r.launch.Buffers = append(r.launch.Buffers, b.block.memory)
	}
	if d.info.Timestamps {
		r.launch.Meter = r.meter
	}
	if d.batch.held {
		d.holdLaunch(k, r.launch, l.Work, r.bound)
	} else if err := d.launch(k, &r.launch, l.Work); err != nil {
		return err
	}
	if r.meter != nil {
		r.meter.Launches.Add(1)
	}
	return nil
}

// launch hands a launch to the hardware.
func (d *Device) launch(k *kernel, l *Launch, work float64) error {
	if d.err != nil {
		return d.err
	}
	err := d.hardware.Launch(l)
	if d.madeRoom(err) {
		err = d.hardware.Launch(l)
	}
	if err == nil {
		d.account(k, work)
	}
	return d.note(err)
}

// kernel returns the compiled form of p. A failure is not cached, as it may pass.
func (d *Device) kernel(p *shaders.Program) (*kernel, error) {
	if k := d.kernels[p]; k != nil && d.checks.update(&k.origin) == nil {
		return k, nil
	}
	// The GPU can work while the host compiles.
	if d.submit(); d.err != nil {
		return nil, d.err
	}
	start := time.Now()
	compiled, outcome, err := d.hardware.Compile(p)
	d.compilations.record(start)
	if err != nil {
		return nil, d.note(err)
	}
	d.throttle.current.compiled = true
	k := &kernel{program: p, compiled: compiled, origin: d.expect(outcome)}
	d.kernels[p] = k
	return k, nil
}

// submit ends the open batch, which starts now or in its turn in the backlog.
func (d *Device) submit() {
	b := d.batch
	if b.ticket == 0 || d.err != nil {
		return
	}
	d.batch = batch{}
	if b.held {
		d.holdBatch(b)
	} else {
		d.send(b.ticket)
	}
	for _, blk := range b.doomed {
		d.destroy(blk)
	}
	d.limitBacklog(0)
	d.keepPace()
}

// send starts the launches that the hardware has been given. If that fails, so
// do the buffers that they write.
func (d *Device) send(t ticket) {
	if d.err != nil {
		d.checks.record(t, d.err)
	} else if outcome, err := d.hardware.Submit(); outcome != nil {
		d.watch(t, outcome)
	} else {
		d.checks.record(t, d.note(err))
	}
}
