//go:build windows

// Hlslc compiles a compute shader with one of Direct3D's compilers, under the
// options that wgpu gives it. It prints the compiler's errors, and discards the code.
//
//	hlslc d3dcompiler_47.dll shader.hlsl
//	hlslc dxcompiler.dll shader.hlsl
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: hlslc COMPILER.dll SHADER.hlsl")
	}
	source, err := os.ReadFile(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	library, err := windows.LoadDLL(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	compile := compileWithFXC
	if filepath.Base(os.Args[1]) == "dxcompiler.dll" {
		compile = compileWithDXC
	}
	if err := compile(library, source); err != nil {
		log.Fatal(err)
	}
}

// object is a COM object. Its methods are called by their place in its table.
type object struct{ methods *[8]uintptr }

// The places of the methods.
const (
	blobPointer, blobSize      = 3, 4 // of ID3DBlob and IDxcBlob
	compilerCompile            = 3    // of IDxcCompiler3
	resultStatus, resultErrors = 3, 5 // of IDxcOperationResult
)

//go:uintptrescapes
func (o *object) call(method int, args ...uintptr) uintptr {
	result, _, _ := syscall.SyscallN(o.methods[method], append([]uintptr{uintptr(unsafe.Pointer(o))}, args...)...)
	return result
}

// failure returns nil if status is that of success, and else an error with the
// text of the blob messages, which may be nil.
func failure(status uintptr, messages *object) error {
	if int32(status) >= 0 {
		return nil
	}
	if messages == nil {
		return fmt.Errorf("failed with status %#x", uint32(status))
	}
	address := messages.call(blobPointer)
	text := unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), messages.call(blobSize))
	return errors.New(windows.ByteSliceToString(text))
}

func compileWithFXC(library *windows.DLL, source []byte) error {
	const enableStrictness = 1 << 11
	var code, messages *object
	entry, profile := []byte("main\x00"), []byte("cs_5_1\x00")
	status, _, _ := library.MustFindProc("D3DCompile").Call(
		uintptr(unsafe.Pointer(&source[0])), uintptr(len(source)), 0, 0, 0,
		uintptr(unsafe.Pointer(&entry[0])), uintptr(unsafe.Pointer(&profile[0])), enableStrictness, 0,
		uintptr(unsafe.Pointer(&code)), uintptr(unsafe.Pointer(&messages)))
	return failure(status, messages)
}

func guid(text string) *windows.GUID {
	id, err := windows.GUIDFromString(text)
	if err != nil {
		log.Fatal(err)
	}
	return &id
}

func compileWithDXC(library *windows.DLL, source []byte) error {
	var (
		compilerClass     = guid("{73e22d93-e6ce-47f3-b5bf-f0664f39c1b0}")
		compilerInterface = guid("{228b4687-5a6a-4730-900c-9702b2203f54}")
		resultInterface   = guid("{58346cda-dde7-4497-9461-6f87af5e0659}")
	)
	var compiler, result, messages *object
	status, _, _ := library.MustFindProc("DxcCreateInstance").Call(
		uintptr(unsafe.Pointer(compilerClass)), uintptr(unsafe.Pointer(compilerInterface)), uintptr(unsafe.Pointer(&compiler)))
	if err := failure(status, nil); err != nil {
		return err
	}
	var args []*uint16
	for _, arg := range []string{"-E", "main", "-T", "cs_6_4", "-HV", "2018", "-no-warnings", "-Ges"} {
		args = append(args, windows.StringToUTF16Ptr(arg))
	}
	const utf8 = 65001
	text := struct {
		data     *byte
		size     int
		encoding uint32
	}{&source[0], len(source), utf8}
	status = compiler.call(compilerCompile, uintptr(unsafe.Pointer(&text)), uintptr(unsafe.Pointer(&args[0])), uintptr(len(args)), 0,
		uintptr(unsafe.Pointer(resultInterface)), uintptr(unsafe.Pointer(&result)))
	if err := failure(status, nil); err != nil {
		return err
	}
	result.call(resultStatus, uintptr(unsafe.Pointer(&status)))
	result.call(resultErrors, uintptr(unsafe.Pointer(&messages)))
	return failure(status, messages)
}
