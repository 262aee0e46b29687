// Package simd holds the innermost loops of the CPU back end.
package simd

import (
	"unsafe"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/half"
)

// Float is a real floating-point type.
type Float interface{ float32 | float64 }

// Number is a real type that arithmetic is done in.
type Number interface{ Float | int32 }

// Set is the loops for one instruction set.
type Set struct{ Name string }

// Active returns the set in use.
func Active() *Set { return &Set{"portable"} }

// Kernel multiplies blocks.
type Kernel struct {
	Rows, Cols, Depth, Cache int
	t                        driver.DType
}

// Kernel returns the kernel for a real Compute type.
func (*Set) Kernel(t driver.DType) *Kernel { return &Kernel{2, 4, 256, 1 << 18, t} }

// Block is a product of rows of A and panels of B.
type Block struct {
	Rows, Cols, Depth int
	A, B, C           []byte
	AStride, CStride  int
	Alpha, Beta       float64
}

// Multiply computes a block.
func (k *Kernel) Multiply(b *Block, _ []byte) {
	switch k.t {
	case driver.Float32:
		multiply[float32](b, 4)
	case driver.Float64:
		multiply[float64](b, 8)
	default:
		multiply[int32](b, 4)
	}
}

func multiply[T Number](b *Block, size int) {
	for i := range b.Rows {
		a := unsafe.Slice((*T)(unsafe.Pointer(&b.A[i*b.AStride])), b.Depth)
		c := unsafe.Slice((*T)(unsafe.Pointer(&b.C[i*b.CStride])), b.Cols)
		for j := 0; j < b.Cols; j += 4 {
			panel := unsafe.Slice((*[4]T)(unsafe.Pointer(&b.B[j*b.Depth*size])), b.Depth)
			var s0, s1, s2, s3 T
			for k, x := range a {
				y := &panel[k]
				s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
			}
			for n, s := range []T{s0, s1, s2, s3}[:min(4, b.Cols-j)] {
				if s *= T(b.Alpha); b.Beta != 0 {
					s += T(b.Beta) * c[j+n]
				}
				c[j+n] = s
			}
		}
	}
}

// Apply computes what it can of an opcode, and returns the count of bytes done.
func Apply(driver.Opcode, driver.DType, []byte, []byte, []byte) int { return 0 }

// Sum adds src up into dst, and reports whether it could.
func Sum(driver.DType, []byte, []byte) bool { return false }

// Axpy adds alpha·x to y.
func Axpy[T Float](alpha T, x, y []T) {
	for i, v := range x {
		y[i] += alpha * v
	}
}

// Dot returns Σ x[i]·y[i].
func Dot[T Float](x, y []T) (sum T) {
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

// Scale multiplies x by alpha.
func Scale[T Float](alpha T, x []T) {
	for i := range x {
		x[i] *= alpha
	}
}

// Rot sets x to c·x + s·y and y to c·y − s·x.
func Rot[T Float](x, y []T, c, s T) {
	for i, v := range x {
		x[i], y[i] = c*v+s*y[i], c*y[i]-s*v
	}
}

// DotLines sets y[i] to the dot product of x and the line at a[i·stride].
func DotLines[T Float](y, a []T, stride int, x []T) {
	for i := range y {
		y[i] = Dot(x, a[i*stride:])
	}
}

// AddLines adds to y each line at a[i·stride], times x[i].
func AddLines[T Float](y, a []T, stride int, x []T) {
	for i, v := range x {
		Axpy(v, a[i*stride:][:len(y)], y)
	}
}

// CopyLines copies count lines of the given length.
func CopyLines[T any](dst []T, dstStride int, src []T, srcStride, count, length int) {
	for l := range count {
		copy(dst[l*dstStride:][:length], src[l*srcStride:][:length])
	}
}

// Transpose fills count lines of dst, of the given length, from the columns of src.
func Transpose[T any](dst []T, dstStride int, src []T, srcStride, count, length int) {
	for l := range count {
		for k := range length {
			dst[l*dstStride+k] = src[k*srcStride+l]
		}
	}
}

// Widen fills dst from the halves at src[at], src[at+step], ...
func Widen(dst []float32, src []uint16, at, step int) {
	for i := range dst {
		dst[i] = half.ToFloat32(src[at+i*step])
	}
}

// Narrow rounds src to the halves at dst[at], dst[at+step], ...
func Narrow(dst []uint16, at, step int, src []float32) {
	for i, x := range src {
		dst[at+i*step] = half.FromFloat32(x)
	}
}
