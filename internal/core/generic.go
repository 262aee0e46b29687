package core

import "github.com/tilemat/tilemat/internal/driver"

// TypeOf returns the untyped name of the element type T. Any type that Go does
// not have built in is taken for tilemat.Float16.
func TypeOf[T any]() driver.DType {
	switch any((*T)(nil)).(type) {
	case *float32:
		return driver.Float32
	case *float64:
		return driver.Float64
	case *complex64:
		return driver.Complex64
	case *complex128:
		return driver.Complex128
	case *int32:
		return driver.Int32
	}
	return driver.Float16
}

// Widen returns the element v, exactly, as scalars travel.
func Widen[T any](v T) complex128 { return Decode(TypeOf[T](), Bytes([]T{v})) }

// Narrow returns v, rounded to the element type T.
func Narrow[T any](v complex128) T {
	var element [1]T
	Encode(TypeOf[T](), Bytes(element[:]), v)
	return element[0]
}
