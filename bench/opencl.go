package main

import (
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"github.com/tilemat/tilemat/native/dynlib"
)

// clQueue is an OpenCL context and queue for a peer. They last as long as the process.
type clQueue struct {
	context, queue uintptr

	createBuffer func(context uintptr, flags uint64, size int, host *byte, status *int32) uintptr
	readBuffer   func(queue, buffer uintptr, blocking uint32, offset, size int, host *byte, waits uint32, waitList, event *uintptr) int32
	copyBuffer   func(queue, src, dst uintptr, srcAt, dstAt, size int, waits uint32, waitList, event *uintptr) int32
	release      func(buffer uintptr) int32
	finishQueue  func(queue uintptr) int32
}

func status(what string, code int32) error {
	if code != 0 {
		return fmt.Errorf("%s failed with status %d", what, code)
	}
	return nil
}

// openQueue takes the first OpenCL device of the given name, through the loader that a library links to.
func openQueue(library *dynlib.Library, deviceName string) (*clQueue, error) {
	q := new(clQueue)
	var (
		platformIDs   func(room uint32, ids *uintptr, count *uint32) int32
		deviceIDs     func(platform uintptr, kind uint64, room uint32, ids *uintptr, count *uint32) int32
		deviceInfo    func(device uintptr, what uint32, room int, value *byte, size *int) int32
		createContext func(properties *uintptr, count uint32, devices *uintptr, notify, data uintptr, status *int32) uintptr
		createQueue   func(context, device uintptr, properties uint64, status *int32) uintptr
	)
	if err := bind(library, "cl", map[string]any{
		"GetPlatformIDs": &platformIDs, "GetDeviceIDs": &deviceIDs, "GetDeviceInfo": &deviceInfo,
		"CreateContext": &createContext, "CreateCommandQueue": &createQueue, "CreateBuffer": &q.createBuffer,
		"EnqueueReadBuffer": &q.readBuffer, "ReleaseMemObject": &q.release, "Finish": &q.finishQueue,
		"EnqueueCopyBuffer": &q.copyBuffer,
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
			q.context = createContext(nil, 1, &device, 0, 0, &contextCode)
			q.queue = createQueue(q.context, device, 0, &queueCode)
			return q, errors.Join(status("clCreateContext", contextCode), status("clCreateCommandQueue", queueCode))
		}
	}
	return nil, fmt.Errorf("no OpenCL device is called %q", deviceName)
}

// buffer allocates size bytes, with a copy of data unless that is nil.
func (q *clQueue) buffer(size int, data []byte) (uintptr, error) {
	const readWrite, copyHost = 1, 1 << 5
	flags := uint64(readWrite)
	if data != nil {
		flags |= copyHost
	}
	var code int32
	buffer := q.createBuffer(q.context, flags, size, unsafe.SliceData(data), &code)
	return buffer, status("clCreateBuffer", code)
}

func (q *clQueue) read(buffer uintptr, offset int, data []byte) error {
	return status("clEnqueueReadBuffer", q.readBuffer(q.queue, buffer, 1, offset, len(data), &data[0], 0, nil, nil))
}

func (q *clQueue) finish() error { return status("clFinish", q.finishQueue(q.queue)) }
