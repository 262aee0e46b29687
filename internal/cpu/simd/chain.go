package simd

// Reflector is the Hermitian matrix I + Weight·v·vᴴ of order 3, for v = (1, V1, V2).
// Its zero value is the identity.
type Reflector struct {
	V1, V2 complex128
	Weight float64
}

// Chain is a series of reflectors, of which the first acts on lines 0 to 2 of a row-major
// matrix, the next on lines 1 to 3, and so on. The QR algorithm moves a bulge with one.
//
// Only real chains of an even length are done in vectors, so pad an odd one with the identity.
type Chain []Reflector

// ChainAlignment is the count of real elements that fill the widest vector.
const ChainAlignment = maxWidth / 8

// suits reports whether a routine should apply c to lines of that length.
func (c Chain) suits(s *Set, length int) bool {
	return len(c)%2 == 0 && len(c)*length*8 >= s.shortest
}

// ReflectRows applies the real chain from the left. Only rows whose length is a multiple of ChainAlignment are done in vectors.
func (c Chain) ReflectRows(a []float64, stride, length int) {
	if s := Active(); c.suits(s, length) && length%ChainAlignment == 0 {
		checkLines(a, stride, len(c)+2, length)
		s.run(reflectRowsRoutine.sized(8), &args{a: pointer(a), b: pointer(c), lines: len(c), length: length * 8, aStride: stride * 8})
		return
	}
	for k := range c {
		v1, v2, weight := real(c[k].V1), real(c[k].V2), c[k].Weight
		x, y, z := a[k*stride:][:length], a[(k+1)*stride:][:length], a[(k+2)*stride:][:length]
		for j := range x {
			sum := (x[j] + v1*y[j] + v2*z[j]) * weight
			x[j], y[j], z[j] = x[j]+sum, y[j]+sum*v1, z[j]+sum*v2
		}
	}
}

// ReflectColumns applies the real chain from the right, to so many rows.
func (c Chain) ReflectColumns(a []float64, stride, rows int) {
	done := 0
	if s := Active().narrowest(); c.suits(s, rows&^1) {
		done = rows &^ 1
		checkLines(a, stride, done, len(c)+2)
		s.run(reflectColumnsRoutine.sized(8), &args{a: pointer(a), b: pointer(c), lines: len(c), panels: done, aStride: stride * 8})
	}
	for k := range c {
		v1, v2, weight := real(c[k].V1), real(c[k].V2), c[k].Weight
		for i := done; i < rows; i++ {
			x := (*[3]float64)(a[i*stride+k:])
			sum := (x[0] + v1*x[1] + v2*x[2]) * weight
			x[0], x[1], x[2] = x[0]+sum, x[1]+sum*v1, x[2]+sum*v2
		}
	}
}

// ReflectComplexRows is ReflectRows for complex elements.
func (c Chain) ReflectComplexRows(a []complex128, stride, length int) {
	if s := Active(); len(c)*length*32 >= s.shortest && length%(ChainAlignment/2) == 0 {
		checkLines(a, stride, len(c)+2, length)
		s.run(reflectComplexRowsRoutine.sized(8), &args{a: pointer(a), b: pointer(c), lines: len(c), length: length * 16, aStride: stride * 16, alpha: 1 << 63})
		return
	}
	c.reflectComplex(a, stride, 1, length, false)
}

// ReflectComplexColumns is ReflectColumns for complex elements.
func (c Chain) ReflectComplexColumns(a []complex128, stride, rows int) {
	if s := Active().narrowest(); len(c)*rows*32 >= s.shortest {
		checkLines(a, stride, rows, len(c)+2)
		s.run(reflectComplexColumnsRoutine.sized(8), &args{a: pointer(a), b: pointer(c), lines: len(c), panels: rows, aStride: stride * 16, beta: 1 << 63})
		return
	}
	c.reflectComplex(a, 1, stride, rows, true)
}

// reflectComplex applies the chain to lines that lie a stride apart, and whose elements lie a step apart.
func (c Chain) reflectComplex(a []complex128, stride, step, length int, fromRight bool) {
	for k := range c {
		v1, v2, weight := c[k].V1, c[k].V2, c[k].Weight
		w1, w2 := complex(real(v1), -imag(v1)), complex(real(v2), -imag(v2))
		if fromRight {
			v1, v2, w1, w2 = w1, w2, v1, v2
		}
		for n, at := 0, k*stride; n < length; n, at = n+1, at+step {
			x, y, z := &a[at], &a[at+stride], &a[at+2*stride]
			sum := *x + w1**y + w2**z
			sum = complex(real(sum)*weight, imag(sum)*weight)
			*x, *y, *z = *x+sum, *y+sum*v1, *z+sum*v2
		}
	}
}
