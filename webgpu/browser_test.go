//go:build js

package webgpu

import (
	"bytes"
	"errors"
	"runtime"
	"strings"
	"syscall/js"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/gpu"
	"github.com/tilemat/tilemat/shaders"
)

func destroyOnly(b object)    { destroy(b) }
func destroyDevice(d *device) { destroy(d.handle) }

func script(parameter, body string) js.Value { return js.Global().Get("Function").New(parameter, body) }

// share opens a device on a GPUDevice that it does not own.
func share(t *testing.T) (*jsDevice, js.Value) {
	t.Helper()
	owner, _ := openForTest(t)
	t.Cleanup(owner.Close)
	dev, err := Open(0, driver.Options{GPUDevice: owner.dev.handle})
	must(t, err)
	t.Cleanup(func() { must(t, dev.Close()) })
	return dev.(*jsDevice), owner.dev.handle
}

func TestSharedDevice(t *testing.T) {
	dev, handle := share(t)
	if !dev.GPUDevice().Equal(handle) || dev.Info().Limits.MaxBuffer != 128<<20 {
		t.Errorf("the device is not the caller's: %+v", dev.Info())
	}
	b, err := queueCopy(dev.Device)
	must(t, err)
	exposed, err := dev.GPUBuffer(b)
	must(t, err)
	// The caller's own commands see the result, and its device outlives ours.
	reader := script("{device, buffer}", `
		const staging = device.createBuffer({ size: 4, usage: 9 });
		const encoder = device.createCommandEncoder();
		encoder.copyBufferToBuffer(buffer, 0, staging, 0, 4);
		device.queue.submit([encoder.finish()]);
		return { read: () => staging.mapAsync(1).then(() => new Uint8Array(staging.getMappedRange()).join()) };
	`).Invoke(newObject("device", handle, "buffer", exposed))
	must(t, dev.Close())
	if got, message, _ := await(reader, "read"); got.String() != "1,2,3,4" {
		t.Errorf("the caller read %s %s", got, message)
	}
}

func TestCallerDestroysAnExposedBuffer(t *testing.T) {
	dev, _ := share(t)
	b, err := queueCopy(dev.Device)
	must(t, err)
	exposed, err := dev.GPUBuffer(b)
	must(t, err)
	destroy(exposed)
	if err := dev.Read(t.Context(), b, 0, make([]byte, 4)); !errors.Is(err, driver.ErrValidation) {
		t.Errorf("got %v, want ErrValidation", err)
	}
	dev.Free(b)
	checkCopy(t, dev.Device)
}

func TestTypedArraysPassStraightThrough(t *testing.T) {
	dev, _ := share(t)
	const size = gpu.MaxDownload + 64
	want := bytes.Repeat([]byte{1, 2, 3, 4, 5, 6, 7}, size/7+1)[:size]
	array := js.Global().Get("Uint8Array")
	src, dst := array.New(size+8).Call("subarray", 8), array.New(size+1).Call("subarray", 3)
	js.CopyBytesToJS(src, want)
	b, err := dev.Alloc(size)
	must(t, err)
	must(t, dev.WriteJS(b, 0, src))
	must(t, dev.ReadJS(t.Context(), b, 2, dst))
	got := make([]byte, size-2)
	if js.CopyBytesToGo(got, dst); !bytes.Equal(got, want[2:]) {
		t.Error("the bytes differ")
	}
}

func TestDestroyRejectsPendingReads(t *testing.T) {
	dev, handle := share(t)
	checkCopy(t, dev.Device)
	const readers = 4
	results := make(chan error)
	for range readers {
		b, err := queueCopy(dev.Device)
		must(t, err)
		go func() { results <- dev.Read(t.Context(), b, 0, make([]byte, 4)) }()
	}
	for range 4 * readers { // lets them start, without letting JavaScript run
		runtime.Gosched()
	}
	destroy(handle)
	for range readers {
		if err := <-results; !errors.Is(err, driver.ErrDeviceLost) {
			t.Errorf("got %v, want ErrDeviceLost", err)
		}
	}
}

// The browser hands out an invalid buffer, and says so only later.
func TestInvalidBufferSpoilsOnlyItsOwnResults(t *testing.T) {
	owner, _ := openForTest(t)
	defer owner.Close()
	script("device", `
		const create = device.createBuffer.bind(device);
		device.createBuffer = (d) => create(d.size === 8 << 20 ? { ...d, size: 2 ** 40 } : d);
	`).Invoke(owner.dev.handle)
	opened, err := Open(0, driver.Options{GPUDevice: owner.dev.handle})
	must(t, err)
	defer opened.Close()
	dev := opened.(*jsDevice).Device
	checkCopy(t, dev)

	before, err := queueCopy(dev)
	must(t, err)
	bad, err := dev.Alloc(8 << 20)
	must(t, err)
	derived, err := dev.Alloc(4)
	must(t, err)
	must(t, dev.Queue(nil, func(_ *shaders.Planner, q shaders.Queue) error {
		return q.Launch(&shaders.Launch{Program: copyWord, Buffers: []driver.Buffer{derived, bad}, Grid: [2]int{1, 1}})
	}))
	after, err := queueCopy(dev)
	must(t, err)
	for i, b := range []driver.Buffer{derived, bad, before, after} {
		got := make([]byte, 4)
		err := dev.Read(t.Context(), b, 0, got)
		if affected := i < 2; affected != (err != nil) || !affected && !bytes.Equal(got, word) {
			t.Errorf("buffer %d gave %v, %v", i, got, err)
		}
	}
}

func TestUnusableGPUObjects(t *testing.T) {
	gpuThat := func(body string) driver.Options {
		return driver.Options{GPU: newObject("requestAdapter", script("", body))}
	}
	for want, opts := range map[string]driver.Options{
		"hardware acceleration": gpuThat("return Promise.resolve(null)"),
		"refused":               gpuThat("return Promise.reject(new Error('refused'))"),
		"thrown":                gpuThat("throw new Error('thrown')"),
		"requestAdapter":        {GPU: newObject()},
		"not a GPUAdapter":      gpuThat("return Promise.resolve({})"),
		"not a GPUDevice":       {GPUDevice: js.ValueOf(7)},
	} {
		if _, err := Open(0, opts); !errors.Is(err, driver.ErrUnavailable) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want ErrUnavailable and %q", err, want)
		}
	}
}
