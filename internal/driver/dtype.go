package driver

// DType is an element type. Elements are stored little-endian, a complex one as
// its real and then its imaginary part.
type DType uint8

// The element types.
const (
	Float32 DType = iota
	Float64
	Complex64
	Complex128
	Int32
	Float16
)

// DTypes lists every element type.
var DTypes = [...]DType{Float32, Float64, Complex64, Complex128, Int32, Float16}

// String returns the type's name in Go's spelling.
func (t DType) String() string {
	return [...]string{"float32", "float64", "complex64", "complex128", "int32", "float16"}[t]
}

// Size returns the bytes in one element.
func (t DType) Size() int { return int([...]uint8{4, 8, 8, 16, 4, 2}[t]) }

// IsComplex reports whether t has an imaginary part.
func (t DType) IsComplex() bool { return t == Complex64 || t == Complex128 }

// Real returns the type of t's real part.
func (t DType) Real() DType {
	switch t {
	case Complex64:
		return Float32
	case Complex128:
		return Float64
	}
	return t
}

// Compute returns the type in which arithmetic on t is done.
func (t DType) Compute() DType {
	if t == Float16 {
		return Float32
	}
	return t
}

// Epsilon returns the distance from 1 to the next value of t, and 0 for Int32.
func (t DType) Epsilon() float64 {
	return [...]float64{0x1p-23, 0x1p-52, 0x1p-23, 0x1p-52, 0, 0x1p-10}[t]
}
