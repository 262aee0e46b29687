package webgpu

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/gpu"
	"github.com/tilemat/tilemat/shaders"
)

var copyWord = &shaders.Program{Name: "copy", Writes: []bool{true, false}, Invocations: 1, Source: `
@group(0) @binding(0) var<storage, read_write> dst: u32;
@group(0) @binding(1) var<storage, read> src: u32;
@compute @workgroup_size(1) fn main() { dst = src; }`}

var word = []byte{1, 2, 3, 4}

// openForTest follows the rules of package drivertest, which imports this one.
func openForTest(t *testing.T) (*hardware, *driver.Info) {
	t.Helper()
	named := os.Getenv("TILEMAT_TEST_DEVICES")
	if named != "" && !strings.Contains(named, "webgpu") {
		t.Skip("$TILEMAT_TEST_DEVICES leaves webgpu out")
	}
	h, info, err := openHardware(0, driver.Options{DefaultLimits: true})
	if err != nil && named == "" && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	must(t, err)
	return h, info
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// settle returns the error of a call, however late it comes.
func settle(outcome gpu.Outcome, err error) error {
	if err != nil || outcome == nil {
		return err
	}
	return outcome()
}

// The executor refuses these calls itself. Here they reach the real
// implementation, where each would end the process if it were submitted.
func TestInvalidCommandsComeBackAsErrors(t *testing.T) {
	h, info := openForTest(t)
	defer h.Close()
	newBuffer := func() gpu.Memory {
		m, outcome, err := h.NewBuffer(256)
		must(t, settle(outcome, err))
		return m
	}
	x, y, destroyed := newBuffer(), newBuffer(), newBuffer()
	defer h.FreeBuffer(x)
	defer h.FreeBuffer(y)
	defer h.FreeBuffer(destroyed)
	kernel, outcome, err := h.Compile(copyWord)
	must(t, settle(outcome, err))
	run := func(groups int, buffers ...gpu.Memory) error {
		must(t, h.Launch(&gpu.Launch{Kernel: kernel, Buffers: buffers, Grid: [2]int{groups, 1}}))
		return settle(h.Submit())
	}
	read := func(m gpu.Memory, offset int, dst []byte) error {
		download, err := h.Read(m, offset, len(dst))
		if err != nil {
			return err
		}
		defer download.Release()
		if err := download.Wait(); err != nil {
			return err
		}
		return download.CopyTo(dst, 0)
	}
	_, outcome, err = h.NewBuffer(4 * info.Limits.MaxBuffer)
	destroyOnly(destroyed.(*buffer).handle)
	got := make([]byte, 4)
	for what, err := range map[string]error{
		"a buffer past the limit":     settle(outcome, err),
		"a grid past the limit":       run(info.Limits.MaxGroups+1, y, x),
		"one buffer read and written": run(1, x, x),
		"a binding left out":          run(1, x),
		"a destroyed buffer":          run(1, y, destroyed),
		"a read past the end":         read(x, 256, got),
	} {
		if !errors.Is(err, driver.ErrValidation) {
			t.Errorf("%s: got %v, want ErrValidation", what, err)
		}
	}

	must(t, h.Write(x, 0, word))
	must(t, run(1, y, x))
	must(t, read(y, 0, got))
	if !bytes.Equal(got, word) {
		t.Errorf("afterwards the device gives %v, want %v", got, word)
	}
}

// queueCopy queues a copy of word through a kernel, and returns its destination.
func queueCopy(dev *gpu.Device) (driver.Buffer, error) {
	src, srcErr := dev.Alloc(4)
	dst, dstErr := dev.Alloc(4)
	if err := errors.Join(srcErr, dstErr); err != nil {
		return nil, err
	}
	defer dev.Free(src)
	return dst, errors.Join(dev.Write(src, 0, word), dev.Queue(nil, func(_ *shaders.Planner, q shaders.Queue) error {
		return q.Launch(&shaders.Launch{Program: copyWord, Buffers: []driver.Buffer{dst, src}, Grid: [2]int{1, 1}})
	}))
}

func checkCopy(t *testing.T, dev *gpu.Device) {
	t.Helper()
	b, err := queueCopy(dev)
	must(t, err)
	got := make([]byte, 4)
	must(t, dev.Read(t.Context(), b, 0, got))
	if !bytes.Equal(got, word) {
		t.Errorf("got %v, want %v", got, word)
	}
}

// Each round also shows that the device opens again after the one before.
func TestDestroyedDeviceIsLost(t *testing.T) {
	for _, first := range []string{"Read", "Wait"} {
		for _, submitted := range []bool{false, true} {
			h, info := openForTest(t)
			dev := gpu.New(h, info, shaders.WGSL)
			checkCopy(t, dev)
			b, err := queueCopy(dev)
			must(t, err)
			if submitted {
				_, err = dev.Expose(b)
				must(t, err)
			}
			destroyDevice(h.dev)
			if first == "Read" {
				err = dev.Read(t.Context(), b, 0, make([]byte, 4))
			} else {
				err = dev.Wait(t.Context())
			}
			_, later := queueCopy(dev)
			if !errors.Is(err, driver.ErrDeviceLost) || !errors.Is(later, driver.ErrDeviceLost) {
				t.Errorf("%s gave %v and then %v, want ErrDeviceLost", first, err, later)
			}
			must(t, dev.Close())
		}
	}
}
