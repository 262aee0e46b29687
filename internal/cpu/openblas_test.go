//go:build linux && (amd64 || arm64)

package cpu_test

import (
	"runtime"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
)

func init() { peers = append(peers, peer{"openblas", openBLAS}) }

type cblasGemm[T any] func(order, transA, transB, m, n, k int32, alpha T, a unsafe.Pointer, lda int32,
	b unsafe.Pointer, ldb int32, beta T, c unsafe.Pointer, ldc int32)

// openBLAS picks its kernel by the processor, unless OPENBLAS_CORETYPE is set.
func openBLAS(b *testing.B, op *driver.Gemm) func() {
	lib, err := purego.Dlopen("libopenblas.so.0", purego.RTLD_NOW)
	if err != nil {
		b.Skip("install libopenblas0: ", err)
	}
	var setThreads func(int32)
	purego.RegisterLibFunc(&setThreads, lib, "openblas_set_num_threads")
	setThreads(int32(runtime.GOMAXPROCS(0)))
	if op.C.Type == driver.Float32 {
		return callCBLAS[float32](lib, "cblas_sgemm", op)
	}
	return callCBLAS[float64](lib, "cblas_dgemm", op)
}

func callCBLAS[T float32 | float64](lib uintptr, name string, op *driver.Gemm) func() {
	var gemm cblasGemm[T]
	purego.RegisterLibFunc(&gemm, lib, name)
	const rowMajor = 101
	trans := map[bool]int32{false: 111, true: 112}
	start := func(o driver.Operand) unsafe.Pointer { return unsafe.Pointer(&cpu.Slice[T](o.Buf)[0]) }
	return func() {
		gemm(rowMajor, trans[transposed(op.A)], trans[transposed(op.B)], int32(op.C.Rows), int32(op.C.Cols), int32(op.A.Cols),
			1, start(op.A), int32(leading(op.A)), start(op.B), int32(leading(op.B)), 0, start(op.C), int32(op.C.Cols))
	}
}
