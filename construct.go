package tilemat

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// MatrixOption is a choice made in constructing a matrix. There are none yet.
type MatrixOption struct{ _ func() }

// Zeros returns a rows×cols matrix of zeros.
func Zeros[T Element](p Place, rows, cols int, _ ...MatrixOption) *Matrix[T] {
	return typed[T](core.Zeros(untyped(p), core.TypeOf[T](), rows, cols))
}

// Ones returns a rows×cols matrix of ones.
func Ones[T Element](p Place, rows, cols int, _ ...MatrixOption) *Matrix[T] {
	return typed[T](core.Ones(untyped(p), core.TypeOf[T](), rows, cols))
}

// Full returns a rows×cols matrix with v at every element.
func Full[T Element](p Place, rows, cols int, v T, _ ...MatrixOption) *Matrix[T] {
	return typed[T](core.Full(untyped(p), core.TypeOf[T](), rows, cols, core.Widen(v)))
}

// Identity returns the n×n identity matrix.
func Identity[T Element](p Place, n int, _ ...MatrixOption) *Matrix[T] {
	return typed[T](core.Identity(untyped(p), core.TypeOf[T](), n))
}

// Arange returns the column of start, start + step, start + 2·step and so on, up to but
// not including stop: ⌈(stop − start)/step⌉ values, or none. They are computed in float64,
// and then rounded to T. For a step that is no whole number, [Linspace] is surer of the count.
func Arange[T Element](p Place, start, stop, step float64, _ ...MatrixOption) *Matrix[T] {
	return typed[T](core.Arange(untyped(p), core.TypeOf[T](), start, stop, step))
}

// Linspace returns a column of n evenly spaced values. The first is exactly start and,
// if n > 1, the last exactly stop. They are computed in float64, and then rounded to T,
// which cannot be int32.
func Linspace[T Element](p Place, start, stop float64, n int, _ ...MatrixOption) *Matrix[T] {
	return typed[T](core.Linspace(untyped(p), core.TypeOf[T](), start, stop, n))
}

// FromSlice returns a rows×cols matrix with a copy of data, which is in row-major order.
func FromSlice[T Element](p Place, rows, cols int, data []T, _ ...MatrixOption) *Matrix[T] {
	return typed[T](core.FromBytes(untyped(p), core.TypeOf[T](), rows, cols, core.Bytes(data)))
}

// FromRows returns a matrix with a copy of rows, which must be of one length.
func FromRows[T Element](p Place, rows [][]T, _ ...MatrixOption) *Matrix[T] {
	cols := 0
	if len(rows) > 0 {
		cols = len(rows[0])
	}
	return typed[T](core.Generate(untyped(p), "FromRows", core.TypeOf[T](), len(rows), cols, func(data []byte) error {
		for i, row := range rows {
			if len(row) != cols {
				return driver.Errorf(ErrShape, "row %d has %d elements, and row 0 has %d", i, len(row), cols)
			}
			data = data[copy(data, core.Bytes(row)):]
		}
		return nil
	}))
}

// Generate returns the rows×cols matrix whose element (i, j) is f(i, j). It
// calls f on the host, in row-major order, before it returns.
func Generate[T Element](p Place, rows, cols int, f func(i, j int) T, _ ...MatrixOption) *Matrix[T] {
	return typed[T](core.Generate(untyped(p), "Generate", core.TypeOf[T](), rows, cols, func(data []byte) error {
		if f == nil {
			return driver.Errorf(ErrArgument, "the function is nil")
		}
		element := make([]T, 1)
		for k := range rows * cols {
			element[0] = f(k/cols, k%cols)
			data = data[copy(data, core.Bytes(element)):]
		}
		return nil
	}))
}

// Like returns a rows×cols matrix of zeros, of m's type and on its device. If m is a
// batch, so is the result.
func (m *Matrix[T]) Like(rows, cols int, _ ...MatrixOption) *Matrix[T] {
	return typed[T](m.core().Like(rows, cols))
}

// Constant returns v as a read-only 1×1 matrix that takes no device memory. It
// puts a scalar on either side of any element-wise operation: m.Less(m.Constant(0)).
func (m *Matrix[T]) Constant(v T) *Matrix[T] { return typed[T](m.core().Constant(core.Widen(v))) }

// RandomUniform returns values drawn evenly from [0, 1): in both parts if
// complex, and from all values if int32. They are made on the device, and a
// seed gives the same bits on every back end.
func RandomUniform[T Element](p Place, rows, cols int, seed uint64, _ ...MatrixOption) *Matrix[T] {
	return typed[T](core.RandomUniform(untyped(p), core.TypeOf[T](), rows, cols, seed))
}

// RandomNormal returns normally distributed values of mean 0 and variance 1. A
// seed gives the same values, to within rounding, on every back end.
func RandomNormal[T Element](p Place, rows, cols int, seed uint64, _ ...MatrixOption) *Matrix[T] {
	return typed[T](core.RandomNormal(untyped(p), core.TypeOf[T](), rows, cols, seed))
}

// RandomPermutation returns a column of the numbers from 0 to n−1, in an order
// that a seed fixes for every back end.
func RandomPermutation(p Place, n int, seed uint64, _ ...MatrixOption) *Matrix[int32] {
	return typed[int32](core.RandomPermutation(untyped(p), n, seed))
}
