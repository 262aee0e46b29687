package gpu_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/gpu"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
	"github.com/tilemat/tilemat/shaders"
)

// words is the length of the vectors in these tests: one workgroup.
const words = 64

// mixSource repeats x = 3x + p.add, p.rounds times. The order of launches shows in its result.
const mixSource = `
struct Params { add: u32, rounds: u32, pad0: u32, pad1: u32 }
@group(0) @binding(0) var<storage, read_write> dst: array<u32>;
@group(0) @binding(1) var<storage, read> src: array<u32>;
@group(0) @binding(2) var<uniform> p: Params;
@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  var x = src[lane];
  for (var i = 0u; i < p.rounds; i++) { x = 3u * x + p.add; }
  dst[lane] = x;
}`

// newMix returns that kernel for one device, whose measured speed it then holds.
func newMix() *shaders.Program {
	return &shaders.Program{Name: "mix", Writes: []bool{true, false}, Invocations: words, Source: mixSource}
}

type executor interface {
	driver.Device
	Queue(*driver.Meter, func(*shaders.Planner, shaders.Queue) error) error
	Memory() (used, pooled int64)
	WrapHardware(func(gpu.Hardware) gpu.Hardware)
	LimitMemory(int64)
	LimitPool(int64)
	HoldBack(maxBytes int)
	BacklogBytes() int
	DueAt() time.Time
	Expose(driver.Buffer) (gpu.Memory, error)
}

// rig is a device of one test's own, with a spy on its hardware.
type rig struct {
	executor
	tb      testing.TB
	spy     *spy
	program *shaders.Program
}

func eachGPU(t *testing.T, test func(t *testing.T, name string)) {
	for _, name := range gpuNames() {
		t.Run(name, func(t *testing.T) { test(t, name) })
	}
}

func gpuNames() (names []string) {
	for _, name := range drivertest.Names() {
		if name != "cpu" {
			names = append(names, name)
		}
	}
	return names
}

func newRig(tb testing.TB, name string, opts driver.Options) *rig {
	tb.Helper()
	r := &rig{executor: drivertest.Open(tb, name, opts).(executor), tb: tb, program: newMix()}
	r.spy = &spy{tb: tb, live: map[gpu.Memory]bool{}, inSubmission: map[gpu.Memory]bool{}, closed: make(chan struct{})}
	r.WrapHardware(func(h gpu.Hardware) gpu.Hardware {
		r.spy.Hardware = h
		return r.spy
	})
	tb.Cleanup(func() {
		r.must(r.Close())
		select {
		case <-r.spy.closed:
		case <-time.After(time.Minute):
			tb.Error("the hardware was never released")
		}
	})
	return r
}

func (r *rig) must(err error) {
	r.tb.Helper()
	if err != nil {
		r.tb.Fatal(err)
	}
}

// vector returns a buffer of the given size whose first words all hold value.
func (r *rig) vector(size int, value uint32) (driver.Buffer, error) {
	b, err := r.Alloc(size)
	if err != nil {
		return nil, err
	}
	return b, r.fill(b, value)
}

func (r *rig) fill(b driver.Buffer, value uint32) error {
	var data []byte
	for range words {
		data = binary.LittleEndian.AppendUint32(data, value)
	}
	return r.Write(b, 0, data)
}

func (r *rig) mustVector(value uint32) driver.Buffer {
	r.tb.Helper()
	b, err := r.vector(4*words, value)
	r.must(err)
	return b
}

func (r *rig) launch(meter *driver.Meter, l shaders.Launch) error {
	return r.Queue(meter, func(_ *shaders.Planner, q shaders.Queue) error { return q.Launch(&l) })
}

func (r *rig) mixLaunch(dst, src driver.Buffer, add, rounds uint32) shaders.Launch {
	return shaders.Launch{Program: r.program, Buffers: []driver.Buffer{dst, src}, Params: []uint32{add, rounds, 0, 0}, Grid: [2]int{1, 1}}
}

// slowLaunch takes about a millisecond or more, and keeps zeros as they are.
func (r *rig) slowLaunch(dst, src driver.Buffer) shaders.Launch {
	if r.Info().Kind == driver.SoftwareGPU {
		return r.mixLaunch(dst, src, 0, 30000)
	}
	return r.mixLaunch(dst, src, 0, 4e6)
}

// mix queues dst = 3·src + add.
func (r *rig) mix(dst, src driver.Buffer, add uint32) error {
	return r.launch(nil, r.mixLaunch(dst, src, add, 1))
}

// check reads b. It fails the test on wrong contents, and returns any error.
func (r *rig) check(ctx context.Context, b driver.Buffer, want uint32) error {
	r.tb.Helper()
	data := make([]byte, 4*words)
	if err := r.Read(ctx, b, 0, data); err != nil {
		return err
	}
	for i := range words {
		if got := binary.LittleEndian.Uint32(data[4*i:]); got != want {
			r.tb.Errorf("word %d is %d, want %d", i, got, want)
			break
		}
	}
	return nil
}

func (r *rig) mustCheck(b driver.Buffer, want uint32) {
	r.tb.Helper()
	r.must(r.check(r.tb.Context(), b, want))
}

// spy counts the calls of real hardware, holds the executor to the rules of
// gpu.Hardware, and makes one call fail.
type spy struct {
	gpu.Hardware
	tb     testing.TB
	closed chan struct{}

	mu                 sync.Mutex
	live, inSubmission map[gpu.Memory]bool
	made, submitted    int
	launches           int // in the open submission
	downloads          int
	// beforeWait, if set, runs before each wait for a download.
	beforeWait func()
	// whileCompiling, if set, runs within the outcome of each compilation, and may fail it.
	whileCompiling func(*shaders.Program) error
	// launched counts all launches.
	launched int
	// maxInvocations, if set, is the limit of every kernel.
	maxInvocations int
	// limited, if set, tells which kernels have that limit.
	limited func(*shaders.Program) bool

	calls  int
	failAt int   // the call to fail, from 1
	fault  error // what it fails with
	late   bool  // whether to report it through an Outcome, where there is one
	failed string
	// The call of failKind that follows so many passes fails too.
	failKind string
	passes   int
	// retried is set if the very next call was of the same kind.
	retried bool
}

// step counts a call, and returns the fault if it is the one to fail.
func (s *spy) step(call string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if call == s.failKind {
		if s.passes--; s.passes < 0 {
			s.failAt, s.failKind = s.calls+1, ""
		}
	}
	if s.calls++; s.calls != s.failAt {
		s.retried = s.retried || s.calls == s.failAt+1 && call == s.failed
		return nil
	}
	s.failed = call
	return fmt.Errorf("injected into %s: %w", call, s.fault)
}

// failNext makes the next call fail.
func (s *spy) failNext(fault error, late bool) { s.failCall(1, fault, late) }

func (s *spy) failCall(n int, fault error, late bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failAt, s.fault, s.late = s.calls+n, fault, late
}

// failAfter makes a call of one kind fail, after so many of them have passed.
func (s *spy) failAfter(passes int, kind string, fault error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failKind, s.passes, s.fault, s.late = kind, passes, fault, false
}

func (s *spy) failedCall() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.failed
}

// slowly returns outcome with fault, if there is one, as its late result.
func slowly(outcome gpu.Outcome, fault error) gpu.Outcome {
	if fault == nil {
		return outcome
	}
	return func() error {
		if outcome != nil {
			_ = outcome() // the fault replaces it
		}
		time.Sleep(5 * time.Millisecond)
		return fault
	}
}

func (s *spy) NewBuffer(size int) (gpu.Memory, gpu.Outcome, error) {
	fault := s.step("NewBuffer")
	if fault != nil && !s.late {
		return nil, nil, fault
	}
	m, outcome, err := s.Hardware.NewBuffer(size)
	if err != nil {
		return nil, nil, err
	}
	s.live[m] = true
	s.made++
	return m, slowly(outcome, fault), nil
}

func (s *spy) FreeBuffer(m gpu.Memory) {
	if !s.live[m] {
		s.tb.Error("a buffer was freed twice")
	}
	delete(s.live, m)
	s.Hardware.FreeBuffer(m)
}

func (s *spy) Compile(p *shaders.Program) (gpu.Kernel, gpu.Outcome, error) {
	if s.maxInvocations > 0 && p.Invocations > s.maxInvocations && (s.limited == nil || s.limited(p)) {
		return nil, nil, &shaders.WorkgroupError{Program: p, Limit: s.maxInvocations}
	}
	fault := s.step("Compile")
	if fault != nil && !s.late {
		return nil, nil, fault
	}
	k, outcome, err := s.Hardware.Compile(p)
	if hook, compile := s.whileCompiling, outcome; hook != nil && err == nil {
		outcome = func() error { return errors.Join(hook(p), compile()) }
	}
	return k, slowly(outcome, fault), err
}

func (s *spy) Launch(l *gpu.Launch) error {
	if fault := s.step("Launch"); fault != nil {
		return fault
	}
	s.launched++
	if s.launches++; s.launches > gpu.MaxLaunches {
		s.tb.Error("a submission is too long")
	}
	for _, m := range l.Buffers {
		s.inSubmission[m] = true
	}
	return s.Hardware.Launch(l)
}

func (s *spy) Submit() (gpu.Outcome, error) {
	for m := range s.inSubmission {
		if !s.live[m] {
			s.tb.Error("a submission uses a freed buffer")
		}
	}
	clear(s.inSubmission)
	s.launches = 0
	s.submitted++
	fault := s.step("Submit")
	outcome, err := s.Hardware.Submit()
	if fault != nil && !s.late {
		return nil, fault
	}
	return slowly(outcome, fault), err
}

func (s *spy) Write(m gpu.Memory, offset int, src []byte) error {
	if s.inSubmission[m] {
		s.tb.Error("a write overtakes a launch on its buffer")
	}
	if fault := s.step("Write"); fault != nil {
		return fault
	}
	return s.Hardware.Write(m, offset, src)
}

func (s *spy) Read(m gpu.Memory, offset, size int) (gpu.Download, error) {
	if fault := s.step("Read"); fault != nil {
		return nil, fault
	}
	d, err := s.Hardware.Read(m, offset, size)
	if err != nil {
		return nil, err
	}
	s.downloads++
	return spiedDownload{d, s, s.beforeWait}, nil
}

func (s *spy) Close() {
	if len(s.live) > 0 || s.downloads > 0 {
		s.tb.Errorf("%d buffers and %d downloads leaked", len(s.live), s.downloads)
	}
	s.Hardware.Close()
	close(s.closed)
}

type spiedDownload struct {
	gpu.Download
	spy        *spy
	beforeWait func()
}

func (d spiedDownload) Wait() error {
	if d.beforeWait != nil {
		d.beforeWait()
	}
	err := d.Download.Wait()
	if fault := d.spy.step("Download.Wait"); fault != nil {
		return fault
	}
	return err
}

func (d spiedDownload) CopyTo(dst []byte, skip int) error {
	if fault := d.spy.step("Download.CopyTo"); fault != nil {
		return fault
	}
	return d.Download.CopyTo(dst, skip)
}

func (d spiedDownload) Release() {
	d.spy.downloads--
	d.Download.Release()
}
