//go:build !js

package webgpu

import (
	"runtime"
	"unsafe"

	"github.com/tilemat/tilemat/native/dynlib"
)

// This file mirrors the parts of webgpu.h and wgpu.h that the binding uses, as
// wgpu-native 27 has them. Fields that are always 0 are blank.

// object is a handle of the library; 0 is none.
type object uintptr

const (
	sTypeShaderSourceWGSL = 0x00000002
	sTypeInstanceExtras   = 0x00030006

	backendsVulkanMetalDX12 = 1<<0 | 1<<2 | 1<<3
	flagDiscardLabels       = 1 << 2

	compilerDXC    = 2
	shaderModel6_4 = 4

	adapterDiscrete = 1
	adapterCPU      = 3

	bindingUniform         = 2
	bindingStorage         = 3
	bindingReadOnlyStorage = 4

	statusSuccess       = 1
	callbackSpontaneous = 3
	errorOutOfMemory    = 3
	featureTimestamps   = 3
	queryTimestamp      = 2
	stageCompute        = 4
	mapRead             = 1
	mapWrite            = 2
	wholeSize           = 1<<64 - 1
)

type stringView struct {
	data   *byte
	length uintptr
}

func viewOf(s string) stringView { return stringView{unsafe.StringData(s), uintptr(len(s))} }

// libraryString is a WGPUStringView of the library's own memory.
type libraryString struct{ data, length uintptr }

func (s libraryString) String() string {
	if s.data == 0 || int(s.length) < 0 {
		return ""
	}
	return string(dynlib.Bytes(s.data, int(s.length)))
}

type chain struct {
	_     uintptr
	sType uint32
}

type instanceExtras struct {
	chain           chain
	backends, flags uint64
	dx12Compiler    uint32
	_               [2]uint32
	dxcPath         stringView
	maxShaderModel  uint32
	_               uint32
	_               [2]uintptr
}

type instanceDescriptor struct {
	next *instanceExtras
	_    [3]uint64
}

type adapterInfo struct {
	_                                         uintptr
	vendor, architecture, device, description libraryString
	_                                         uint32
	adapterType, vendorID                     uint32
	_                                         uint32
}

type limits struct {
	_                  uintptr
	_                  [11]uint32
	storageBuffers     uint32
	_                  [2]uint32
	_                  uint64
	storageBindingSize uint64
	_                  [3]uint32
	bufferSize         uint64
	_                  [5]uint32
	workgroupStorage   uint32
	invocations        uint32
	workgroupSize      [3]uint32
	workgroups         uint32
}

// callbackInfo is any of the callback structs that have a mode. It is an array
// because it is passed by value, word by word.
type callbackInfo [5]uintptr

func newCallbackInfo(callback, id uintptr) callbackInfo {
	return callbackInfo{0, callbackSpontaneous, callback, id, 0}
}

type deviceDescriptor struct {
	_            uintptr
	_            stringView
	featureCount uintptr
	features     *uint32
	limits       *limits
	_            [3]uint64
	onLost       callbackInfo
	_            uintptr
	onError, id  uintptr
	_            uintptr
}

type bufferDescriptor struct {
	_           uintptr
	_           stringView
	usage, size uint64
	mapped      uint32
}

type shaderSource struct {
	chain chain
	code  stringView
}

type shaderModuleDescriptor struct {
	next  *shaderSource
	label stringView
}

type groupLayoutEntry struct {
	_                   uintptr
	binding             uint32
	visibility          uint64
	_                   uintptr
	kind, dynamicOffset uint32
	minSize             uint64
	_                   [8]uint64
}

type groupLayoutDescriptor struct {
	_       uintptr
	_       stringView
	count   uintptr
	entries *groupLayoutEntry
}

type pipelineLayoutDescriptor struct {
	_      uintptr
	_      stringView
	count  uintptr
	groups *object
}

type pipelineDescriptor struct {
	_          uintptr
	label      stringView
	layout     object
	_          uintptr
	module     object
	entryPoint stringView
	_          [2]uintptr
}

type groupEntry struct {
	_       uintptr
	binding uint32
	buffer  object
	_       uint64
	size    uint64
	_       [2]uintptr
}

type groupDescriptor struct {
	_       uintptr
	_       stringView
	layout  object
	count   uintptr
	entries *groupEntry
}

type querySetDescriptor struct {
	_           uintptr
	_           stringView
	kind, count uint32
}

type timestampWrites struct {
	queries    object
	begin, end uint32
}

type passDescriptor struct {
	_          uintptr
	_          stringView
	timestamps *timestampWrites
}

// callWithStruct calls f with up to six arguments followed by a struct by
// value, which is longer than 16 bytes and points to no Go memory.
//
//go:uintptrescapes
func callWithStruct(f dynlib.Func, words []uintptr, args ...uintptr) {
	if runtime.GOARCH == "amd64" && runtime.GOOS != "windows" {
		// The System V convention copies it to the stack, past the six registers.
		all := make([]uintptr, 6, 6+len(words))
		copy(all, args)
		f.Call(append(all, words...)...)
		return
	}
	// The others pass the address of a copy.
	clone := append([]uintptr(nil), words...)
	var pinner runtime.Pinner
	pinner.Pin(&clone[0])
	defer pinner.Unpin()
	f.Call(append(args, uintptr(unsafe.Pointer(&clone[0])))...)
}

// messageByAddress reports how callbacks receive a WGPUStringView: by address
// on windows/amd64, and elsewhere in two registers.
const messageByAddress = runtime.GOOS == "windows" && runtime.GOARCH == "amd64"

// callbackAfterOne returns a C callback whose message follows one argument.
func callbackAfterOne(f func(a uintptr, message string, id uintptr)) uintptr {
	if messageByAddress {
		return dynlib.Callback(func(a uintptr, message *libraryString, id, _ uintptr) uintptr {
			f(a, message.String(), id)
			return 0
		})
	}
	return dynlib.Callback(func(a, data, length, id, _ uintptr) uintptr {
		f(a, libraryString{data, length}.String(), id)
		return 0
	})
}

// callbackAfterTwo returns a C callback whose message follows two arguments.
func callbackAfterTwo(f func(a, b uintptr, message string, id uintptr)) uintptr {
	if messageByAddress {
		return dynlib.Callback(func(a, b uintptr, message *libraryString, id, _ uintptr) uintptr {
			f(a, b, message.String(), id)
			return 0
		})
	}
	return dynlib.Callback(func(a, b, data, length, id, _ uintptr) uintptr {
		f(a, b, libraryString{data, length}.String(), id)
		return 0
	})
}
