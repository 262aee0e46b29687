package simd

import "unsafe"

// Axpy adds alpha·x to the start of y.
func Axpy[T Float](alpha T, x, y []T) {
	s, size := Active(), sizeOf[T]()
	y = y[:len(x)]
	done := s.vectorBytes(len(x) * size)
	if done > 0 {
		s.run(axpyRoutine.sized(size), &args{dst: pointer(y), a: pointer(x), length: done, alpha: scalar(float64(alpha), size)})
	}
	for i := done / size; i < len(x); i++ {
		y[i] += alpha * x[i]
	}
}

// Scale multiplies x by alpha.
func Scale[T Float](alpha T, x []T) {
	s, size := Active(), sizeOf[T]()
	done := s.vectorBytes(len(x) * size)
	if done > 0 {
		s.run(scaleRoutine.sized(size), &args{dst: pointer(x), length: done, alpha: scalar(float64(alpha), size)})
	}
	for i := done / size; i < len(x); i++ {
		x[i] *= alpha
	}
}

// Rot sets x to cos·x + sin·y, and the start of y to cos·y − sin·x.
func Rot[T Float](x, y []T, cos, sin T) {
	s, size := Active(), sizeOf[T]()
	y = y[:len(x)]
	done := s.vectorBytes(len(x) * size)
	if done > 0 {
		s.run(rotRoutine.sized(size), &args{a: pointer(x), b: pointer(y), length: done, alpha: scalar(float64(cos), size), beta: scalar(float64(sin), size)})
	}
	for i := done / size; i < len(x); i++ {
		x[i], y[i] = cos*x[i]+sin*y[i], cos*y[i]-sin*x[i]
	}
}

// Dot returns the dot product of x and the start of y.
func Dot[T Float](x, y []T) T {
	s, size := Active(), sizeOf[T]()
	y = y[:len(x)]
	done := s.vectorBytes(len(x) * size)
	if done == 0 {
		return dotPortably(x, y)
	}
	p := args{a: pointer(x), b: pointer(y), length: done}
	s.run(dotRoutine.sized(size), &p)
	return *(*T)(unsafe.Pointer(&p.result)) + dotPortably(x[done/size:], y[done/size:])
}

func dotPortably[T Float](x, y []T) T {
	var even, odd T
	y = y[:len(x)]
	for i := 1; i < len(x); i += 2 {
		even, odd = even+x[i-1]*y[i-1], odd+x[i]*y[i]
	}
	if last := len(x) - 1; len(x)%2 == 1 {
		even += x[last] * y[last]
	}
	return even + odd
}

// linesAtOnce is how many lines DotLines and AddLines take together.
const linesAtOnce = 4

// DotLines sets y[i] to the dot product of x and the line at a[i·stride].
func DotLines[T Float](y, a []T, stride int, x []T) {
	if len(x) == 0 {
		clear(y)
		return
	}
	s, size := Active(), sizeOf[T]()
	lines, done := len(y)&^(linesAtOnce-1), s.vectorBytesOfLines(len(x)*size, len(y))
	if lines == 0 || done == 0 {
		lines = 0
	} else {
		checkLines(a, stride, lines, len(x))
		s.run(dotLinesRoutine.sized(size), &args{dst: pointer(y), a: pointer(a), b: pointer(x), length: done, lines: lines, aStride: stride * size})
	}
	if rest := x[done/size:]; len(rest) > 0 {
		for i := range lines {
			y[i] += dotPortably(rest, a[i*stride+done/size:])
		}
	}
	for i := lines; i < len(y); i++ {
		y[i] = Dot(x, a[i*stride:])
	}
}

// AddLines adds to y each line at a[i·stride], times x[i].
func AddLines[T Float](y, a []T, stride int, x []T) {
	if len(y) == 0 {
		return
	}
	s, size := Active(), sizeOf[T]()
	lines, done := len(x)&^(linesAtOnce-1), s.vectorBytes(len(y)*size)
	if lines == 0 || done == 0 {
		lines = 0
	} else {
		checkLines(a, stride, lines, len(y))
		s.run(addLinesRoutine.sized(size), &args{dst: pointer(y), a: pointer(a), b: pointer(x), length: done, lines: lines, aStride: stride * size})
	}
	for j := done / size; j < len(y); j++ {
		sum := y[j]
		for i, factor := range x[:lines] {
			sum += factor * a[i*stride+j]
		}
		y[j] = sum
	}
	for i := lines; i < len(x); i++ {
		Axpy(x[i], a[i*stride:][:len(y)], y)
	}
}
