package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tilemat/tilemat/bench/benchmark"
	"github.com/tilemat/tilemat/blas"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/native/dynlib"
)

// routines holds CLBlast's functions for one type. Each matrix is a buffer, an
// offset and a leading dimension or increment.
type routines[T float32 | float64] struct {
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
	gemmWithTempBuffer func(_ blas.Layout, _, _ blas.Transpose, m, n, k int, alpha T, a uintptr, aAt, lda int,
		b uintptr, bAt, ldb int, beta T, c uintptr, cAt, ldc int, queue, event *uintptr, temp uintptr) int32
	gemmTempBufferSize func(_ blas.Layout, _, _ blas.Transpose, m, n, k, aAt, lda, bAt, ldb, cAt, ldc int, queue *uintptr, size *int) int32
	gemmStridedBatched func(_ blas.Layout, _, _ blas.Transpose, m, n, k int, alpha T, a uintptr, aAt, lda, aStride int,
		b uintptr, bAt, ldb, bStride int, beta T, c uintptr, cAt, ldc, cStride, count int, queue, event *uintptr) int32
}

// functions names the fields of r as CLBlast does, but for the letter of the type.
func (r *routines[T]) functions() map[string]any {
	return map[string]any{
		"axpy": &r.axpy, "dot": &r.dot, "nrm2": &r.nrm2, "gemv": &r.gemv, "ger": &r.ger, "symm": &r.symm,
		"syrk": &r.syrk, "trmm": &r.trmm, "trsm": &r.trsm, "gemmStridedBatched": &r.gemmStridedBatched,
		"gemmWithTempBuffer": &r.gemmWithTempBuffer, "GemmTempBufferSize": &r.gemmTempBufferSize,
	}
}

// clblast is CLBlast, with clEnqueueCopyBuffer for a copy.
type clblast struct {
	*clQueue
	single routines[float32]
	double routines[float64]

	current         benchmark.Case
	inputs, scratch []uintptr
	output          uintptr
	ways            map[string]func() int32
}

func openCLBlast(deviceName string) (*clblast, error) {
	library, err := dynlib.Open("libclblast.so.1")
	if err != nil {
		return nil, fmt.Errorf("install it (Debian: libclblast1): %w", err)
	}
	l := new(clblast)
	l.clQueue, err = openQueue(library, deviceName)
	return l, errors.Join(err, bind(library, "CLBlastS", l.single.functions()), bind(library, "CLBlastD", l.double.functions()))
}

func (l *clblast) Prepare(_ context.Context, c benchmark.Case, keep bool) (ways []string, err error) {
	l.current = c
	if l.free(&l.scratch); !keep {
		l.free(&l.inputs)
	}
	if c.DType() == f32 {
		ways, err = l.single.prepare(l, c)
	} else {
		ways, err = l.double.prepare(l, c)
	}
	return ways, errors.Join(err, l.finish())
}

func (l *clblast) free(buffers *[]uintptr) {
	for _, b := range *buffers {
		l.release(b)
	}
	*buffers = nil
}

// allocate adds a buffer to a list.
func (l *clblast) allocate(list *[]uintptr, size int, data []byte) (uintptr, error) {
	b, err := l.buffer(size, data)
	if err == nil {
		*list = append(*list, b)
	}
	return b, err
}

func (r *routines[T]) prepare(l *clblast, c benchmark.Case) (ways []string, err error) {
	for _, in := range c.Inputs[len(l.inputs):] {
		data := core.Bytes(benchmark.Data[T](in))
		if _, err := l.allocate(&l.inputs, len(data), data); err != nil {
			return nil, err
		}
	}
	n, q, size := c.N, &l.queue, c.DType().Size()
	a, b, out := l.inputs[0], l.inputs[min(1, len(l.inputs)-1)], l.inputs[len(l.inputs)-1]
	if !c.InPlace {
		elements := max(1, map[string]int{"gemm": c.Batch * c.M * n, "copy": n * n}[c.Op])
		// Zeros, as some of CLBlast's kernels read the output even where beta is 0.
		if out, err = l.allocate(&l.scratch, elements*size, make([]byte, elements*size)); err != nil {
			return nil, err
		}
	}
	if l.output = out; c.Op == "gemm" {
		return r.prepareProduct(l, c)
	}
	const layout, plain, lower, left, nonUnit = blas.ColMajor, blas.NoTrans, blas.Lower, blas.Left, blas.NonUnit
	l.ways = map[string]func() int32{"": map[string]func() int32{
		"copy": func() int32 { return l.copyBuffer(*q, a, out, 0, 0, n*n*size, 0, nil, nil) },
		"axpy": func() int32 { return r.axpy(n, 0.5, a, 0, 1, out, 0, 1, q, nil) },
		"dot":  func() int32 { return r.dot(n, out, 0, a, 0, 1, b, 0, 1, q, nil) },
		"nrm2": func() int32 { return r.nrm2(n, out, 0, a, 0, 1, q, nil) },
		"gemv": func() int32 { return r.gemv(layout, plain, n, n, 1, a, 0, n, b, 0, 1, 0.5, out, 0, 1, q, nil) },
		"ger":  func() int32 { return r.ger(layout, n, n, 0.5, a, 0, 1, b, 0, 1, out, 0, n, q, nil) },
		"symm": func() int32 { return r.symm(layout, left, lower, n, n, 1, a, 0, n, b, 0, n, 0.5, out, 0, n, q, nil) },
		"syrk": func() int32 { return r.syrk(layout, lower, plain, n, n, 1, a, 0, n, 0.5, out, 0, n, q, nil) },
		"trmm": func() int32 { return r.trmm(layout, left, lower, plain, nonUnit, n, n, 1, a, 0, n, out, 0, n, q, nil) },
		"trsm": func() int32 { return r.trsm(layout, left, lower, plain, nonUnit, n, n, 1, a, 0, n, out, 0, n, q, nil) },
	}[c.Op]}
	return benchmark.DefaultWay, nil
}

func (r *routines[T]) prepareProduct(l *clblast, c benchmark.Case) ([]string, error) {
	const layout = blas.RowMajor
	trans := map[bool]blas.Transpose{false: blas.NoTrans, true: blas.Trans}
	m, n, k, q := c.M, c.N, c.K, &l.queue
	a, b, out, ta, tb, lda, ldb := l.inputs[0], l.inputs[1], l.output, trans[c.TransA], trans[c.TransB], c.Inputs[0].Cols, c.Inputs[1].Cols

	// Without a buffer of its own to pad into, gemm allocates one in each call.
	var size int
	if err := status("CLBlast", r.gemmTempBufferSize(layout, ta, tb, m, n, k, 0, lda, 0, ldb, 0, n, q, &size)); err != nil {
		return nil, err
	}
	temp, err := l.allocate(&l.scratch, max(size, 1), nil)
	l.ways = map[string]func() int32{
		"": func() int32 {
			return r.gemmWithTempBuffer(layout, ta, tb, m, n, k, 1, a, 0, lda, b, 0, ldb, 0, out, 0, n, q, nil, temp)
		},
		"gemv": func() int32 { return r.gemv(layout, ta, m, k, 1, a, 0, lda, b, 0, 1, 0, out, 0, 1, q, nil) },
		"batched": func() int32 {
			return r.gemmStridedBatched(layout, ta, tb, m, n, k, 1, a, 0, lda, m*k, b, 0, ldb, k*n, 0, out, 0, n, m*n, c.Batch, q, nil)
		},
	}
	switch {
	case c.Batch > 1:
		return []string{"batched"}, err
	case n == 1:
		return []string{"gemv"}, err
	}
	return benchmark.DefaultWay, err
}

func (l *clblast) Run(_ context.Context, way string, count int) (time.Duration, error) {
	call := l.ways[way]
	return benchmark.Batch(count, func() error { return status("CLBlast", call()) }, l.finish)
}

func (l *clblast) Read(_ context.Context, _ int, positions []int) ([]float64, error) {
	t := l.current.DType()
	values, element := make([]float64, len(positions)), make([]byte, t.Size())
	for i, p := range positions {
		if err := l.read(l.output, p*t.Size(), element); err != nil {
			return nil, err
		}
		values[i] = real(core.Decode(t, element))
	}
	return values, nil
}
