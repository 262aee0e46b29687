package main

import (
	"context"
	"fmt"
	"runtime"

	"github.com/tilemat/tilemat/bench/benchmark"
	"github.com/tilemat/tilemat/native/dynlib"
)

type cblasGemm[T any] func(order, transA, transB, m, n, k int32, alpha T, a *T, lda int32, b *T, ldb int32, beta T, c *T, ldc int32)

func (gemm cblasGemm[T]) square(one, zero T) func(n int, a, b, c []T) {
	const rowMajor, noTrans = 101, 111
	return func(size int, a, b, c []T) {
		n := int32(size)
		gemm(rowMajor, noTrans, noTrans, n, n, n, one, &a[0], n, &b[0], n, zero, &c[0], n)
	}
}

// openBLAS multiplies square matrices on as many threads as Go has.
type openBLAS struct {
	hostLibrary
	sgemm cblasGemm[float32]
	dgemm cblasGemm[float64]
}

func openOpenBLAS() (benchmark.Library, string, error) {
	library, err := dynlib.Open("libopenblas.so.0")
	if err != nil {
		return nil, "", fmt.Errorf("install it (Debian: libopenblas0): %w", err)
	}
	l := new(openBLAS)
	var setThreads func(int32)
	var config func() string
	if err := bind(library, "", map[string]any{
		"cblas_sgemm": &l.sgemm, "cblas_dgemm": &l.dgemm, "openblas_set_num_threads": &setThreads, "openblas_get_config": &config,
	}); err != nil {
		return nil, "", err
	}
	setThreads(int32(runtime.GOMAXPROCS(0)))
	return l, fmt.Sprintf("%s, %d threads", config(), runtime.GOMAXPROCS(0)), nil
}

func (l *openBLAS) Prepare(_ context.Context, c benchmark.Case, _ bool) ([]string, error) {
	if c.DType() == f32 {
		prepareSquare(&l.hostLibrary, c, l.sgemm.square(1, 0))
	} else {
		prepareSquare(&l.hostLibrary, c, l.dgemm.square(1, 0))
	}
	return benchmark.DefaultWay, nil
}

// bind points function variables at the library's symbols, whose names start with prefix.
func bind(library *dynlib.Library, prefix string, functions map[string]any) error {
	for name, function := range functions {
		var address dynlib.Func
		if err := library.Resolve(map[string]*dynlib.Func{prefix + name: &address}); err != nil {
			return err
		}
		address.Bind(function)
	}
	return nil
}
