package linalg

import (
	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/core"
)

// Number is an element type that the solvers take.
type Number interface {
	float32 | float64 | complex64 | complex128
}

// The errors that are particular to the solvers. Package tilemat has the same
// values under the same names.
var (
	ErrSingular            = tilemat.ErrSingular
	ErrIllConditioned      = tilemat.ErrIllConditioned
	ErrNotPositiveDefinite = tilemat.ErrNotPositiveDefinite
	ErrNotSymmetric        = tilemat.ErrNotSymmetric
	ErrNotFinite           = tilemat.ErrNotFinite
	ErrNoConvergence       = tilemat.ErrNoConvergence
)

func untyped[T Number](m *tilemat.Matrix[T]) *core.Matrix { return (*core.Matrix)(m) }

func typed[T Number](m *core.Matrix, err error) (*tilemat.Matrix[T], error) {
	return (*tilemat.Matrix[T])(m), public(err)
}

// nth returns one of several results, or nil if there are none.
func nth[T tilemat.Element](results []*core.Matrix, i int) *tilemat.Matrix[T] {
	if results == nil {
		return nil
	}
	return (*tilemat.Matrix[T])(results[i])
}

// scalar rounds v to T.
func scalar[T Number](v complex128) T {
	var x T
	switch p := any(&x).(type) {
	case *float32:
		*p = float32(real(v))
	case *float64:
		*p = real(v)
	case *complex64:
		*p = complex64(v)
	case *complex128:
		*p = v
	}
	return x
}
