package blas

import (
	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/blas"
	"github.com/tilemat/tilemat/internal/core"
)

func untyped[T tilemat.Element](m *tilemat.Matrix[T]) *core.Matrix { return (*core.Matrix)(m) }

func typed[T tilemat.Element](m *core.Matrix) *tilemat.Matrix[T] { return (*tilemat.Matrix[T])(m) }

func widen[T Float](v T) complex128 { return core.Widen(v) }

func widenAll[T Float](values []T) []complex128 {
	wide := make([]complex128, len(values))
	for i, v := range values {
		wide[i] = widen(v)
	}
	return wide
}

func run(r *blas.Routine, args *blas.Args, matrices blas.Matrices) error {
	_, err := r.Apply(args, matrices)
	return err
}

func reduce[T tilemat.Element](r *blas.Routine, args *blas.Args, matrices blas.Matrices) *tilemat.Matrix[T] {
	result, _ := r.Apply(args, matrices) // The result carries the error.
	return typed[T](result)
}
