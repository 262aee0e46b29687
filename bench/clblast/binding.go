package main

import (
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/tilemat/tilemat/blas"
	"github.com/tilemat/tilemat/native/dynlib"
)

// peer is CLBlast, with an OpenCL context and queue of its own. They last as long as the process.
type peer struct {
	library        *dynlib.Library
	context, queue uintptr

	createBuffer func(context uintptr, flags uint64, size int, host unsafe.Pointer, status *int32) uintptr
	readBuffer   func(queue, buffer uintptr, blocking uint32, offset, size int, host unsafe.Pointer, waits uint32, waitList, event *uintptr) int32
	release      func(buffer uintptr) int32
	finishQueue  func(queue uintptr) int32
}

// routines holds CLBlast's functions for one type. Each matrix is a buffer, an
// offset and a leading dimension or increment.
type routines[T float] struct {
	queue *uintptr

	axpy func(n int, alpha T, x uintptr, xAt, incX int, y uintptr, yAt, incY int, queue, event *uintptr) int32
	dot  func(n int, out uintptr, outAt int, x uintptr, xAt, incX int, y uintptr, yAt, incY int, queue, event *uintptr) int32
	nrm2 func(n int, out uintptr, outAt int, x uintptr, xAt, incX int, queue, event *uintptr) int32
	gemv func(_ blas.Layout, _ blas.Transpose, m, n int, alpha T, a uintptr, aAt, lda int, x uintptr, xAt, incX int,
		beta T, y uintptr, yAt, incY int, queue, event *uintptr) int32
	ger func(_ blas.Layout, m, n int, alpha T, x uintptr, xAt, incX int, y uintptr, yAt, incY int,
		a uintptr, aAt, lda int, queue, event *uintptr) int32
	symm func(_ blas.Layout, _ blas.Side, _ blas.Uplo, m, n int, alpha T, a uintptr, aAt, lda int, b uintptr, bAt, ldb int,
		beta T, c uintptr, cAt, ldc int, queue, event *uintptr) int32
	syrk func(_ blas.Layout, _ blas.Uplo, _ blas.Transpose, n, k int, alpha T, a uintptr, aAt, lda int,
		beta T, c uintptr, cAt, ldc int, queue, event *uintptr) int32
	trmm, trsm func(_ blas.Layout, _ blas.Side, _ blas.Uplo, _ blas.Transpose, _ blas.Diag, m, n int, alpha T,
		a uintptr, aAt, lda int, b uintptr, bAt, ldb int, queue, event *uintptr) int32
	gemmStridedBatched func(_ blas.Layout, _, _ blas.Transpose, m, n, k int, alpha T, a uintptr, aAt, lda, aStride int,
		b uintptr, bAt, ldb, bStride int, beta T, c uintptr, cAt, ldc, cStride, count int, queue, event *uintptr) int32
}

// functions names the fields of r as CLBlast does, but for the letter of the type.
func (r *routines[T]) functions() map[string]any {
	return map[string]any{
		"axpy": &r.axpy, "dot": &r.dot, "nrm2": &r.nrm2, "gemv": &r.gemv, "ger": &r.ger, "symm": &r.symm,
		"syrk": &r.syrk, "trmm": &r.trmm, "trsm": &r.trsm, "gemmStridedBatched": &r.gemmStridedBatched,
	}
}

func bind[T float](p *peer, prefix string) (*routines[T], error) {
	r := &routines[T]{queue: &p.queue}
	return r, p.register("CLBlast"+strings.ToUpper(prefix), r.functions())
}

// register binds functions of CLBlast, or of the OpenCL loader that it links to.
func (p *peer) register(prefix string, functions map[string]any) error {
	for name, function := range functions {
		var address dynlib.Func
		if err := p.library.Resolve(map[string]*dynlib.Func{prefix + name: &address}); err != nil {
			return err
		}
		purego.RegisterFunc(function, uintptr(address))
	}
	return nil
}

func status(what string, code int32) error {
	if code != 0 {
		return fmt.Errorf("%s failed with status %d", what, code)
	}
	return nil
}

// openPeer loads CLBlast, and gives it the first OpenCL device of the given name.
func openPeer(deviceName string) (*peer, error) {
	library, err := dynlib.Open("libclblast.so.1")
	if err != nil {
		return nil, fmt.Errorf("CLBlast is missing (Debian: libclblast1): %w", err)
	}
	p := &peer{library: library}
	var (
		platformIDs   func(room uint32, ids *uintptr, count *uint32) int32
		deviceIDs     func(platform uintptr, kind uint64, room uint32, ids *uintptr, count *uint32) int32
		deviceInfo    func(device uintptr, what uint32, room int, value *byte, size *int) int32
		createContext func(properties *uintptr, count uint32, devices *uintptr, notify, data uintptr, status *int32) uintptr
		createQueue   func(context, device uintptr, properties uint64, status *int32) uintptr
	)
	if err := p.register("cl", map[string]any{
		"GetPlatformIDs": &platformIDs, "GetDeviceIDs": &deviceIDs, "GetDeviceInfo": &deviceInfo,
		"CreateContext": &createContext, "CreateCommandQueue": &createQueue, "CreateBuffer": &p.createBuffer,
		"EnqueueReadBuffer": &p.readBuffer, "ReleaseMemObject": &p.release, "Finish": &p.finishQueue,
	}); err != nil {
		return nil, err
	}

	// A query that fails leaves its count 0, and so finds nothing.
	const room, allDevices, nameInfo = 64, 0xffffffff, 0x102b
	var platforms, devices [room]uintptr
	var platformCount uint32
	platformIDs(room, &platforms[0], &platformCount)
	for _, platform := range platforms[:min(platformCount, room)] {
		var deviceCount uint32
		deviceIDs(platform, allDevices, room, &devices[0], &deviceCount)
		for _, device := range devices[:min(deviceCount, room)] {
			var name [1024]byte
			if deviceInfo(device, nameInfo, len(name), &name[0], nil); strings.Trim(string(name[:]), " \x00") != deviceName {
				continue
			}
			var contextCode, queueCode int32
			p.context = createContext(nil, 1, &device, 0, 0, &contextCode)
			p.queue = createQueue(p.context, device, 0, &queueCode)
			return p, errors.Join(status("clCreateContext", contextCode), status("clCreateCommandQueue", queueCode))
		}
	}
	return nil, fmt.Errorf("no OpenCL device is called %q", deviceName)
}

func upload[T float](p *peer, data []T) (uintptr, error) {
	const readWrite, copyHost = 1, 1 << 5
	var code int32
	buffer := p.createBuffer(p.context, readWrite|copyHost, len(data)*int(unsafe.Sizeof(data[0])), unsafe.Pointer(&data[0]), &code)
	return buffer, status("clCreateBuffer", code)
}

func download[T float](p *peer, buffer uintptr, data []T) error {
	size := len(data) * int(unsafe.Sizeof(data[0]))
	return status("clEnqueueReadBuffer", p.readBuffer(p.queue, buffer, 1, 0, size, unsafe.Pointer(unsafe.SliceData(data)), 0, nil, nil))
}

func (p *peer) finish() error { return status("clFinish", p.finishQueue(p.queue)) }
