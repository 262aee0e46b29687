package driver

import "math/bits"

// The primitives here take real or Int32 values, and put them in one order: −0
// equals 0, and every NaN equals every other and comes after all numbers.

// Sort stores the first Dst.Cols elements of each row of Src, once that is sorted.
// Equal elements stay in their order, and keep their bits.
type Sort struct {
	Dst, Src Operand
	// Descending reverses the order of the numbers. NaN stays last.
	Descending bool
	// Indices makes Dst, which is then Int32, hold each element's column in Src.
	Indices bool
}

// Search stores, for each of Values, the count of elements in Sorted that come
// before it. Sorted is one ascending row of the same type, and Dst is Int32.
type Search struct {
	Dst, Sorted, Values Operand
	// Right also counts the elements that equal the value.
	Right bool
}

// Name implements Op.
func (*Sort) Name() string { return "sort" }

// Cost implements Op. It is 0, as there is no arithmetic.
func (*Sort) Cost() float64 { return 0 }

// Bytes implements Op.
func (s *Sort) Bytes() int64 { return (s.Src.bytes() + s.Dst.bytes()) * int64(s.Dst.Members()) }

// Name implements Op.
func (*Search) Name() string { return "search" }

// Cost implements Op. It is 0, as there is no arithmetic.
func (*Search) Cost() float64 { return 0 }

// Bytes implements Op. A few searches read only a little of Sorted.
func (s *Search) Bytes() int64 {
	return (s.Dst.bytes() + s.Values.bytes() + min(s.Sorted.bytes(), s.Values.bytes()*int64(s.Steps()))) * int64(s.Dst.Members())
}

// Steps returns the most comparisons that one search makes.
func (s *Search) Steps() int { return bits.Len(uint(s.Sorted.Cols)) }
