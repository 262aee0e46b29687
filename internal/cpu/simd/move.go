package simd

import "github.com/tilemat/tilemat/internal/half"

// CopyLines copies count lines of the given length. They must not overlap,
// unless each is copied to itself.
func CopyLines[T any](dst []T, dstStride int, src []T, srcStride, count, length int) {
	s, size := Active(), sizeOf[T]()
	if bytes := length * size; count > 1 && bytes > 0 && bytes <= 1024 && s.vectorBytesOfLines(bytes, count) == bytes {
		checkLines(dst, dstStride, count, length)
		checkLines(src, srcStride, count, length)
		s.run(copyRoutine, &args{dst: pointer(dst), a: pointer(src), length: bytes, lines: count, dstStride: dstStride * size, aStride: srcStride * size})
		return
	}
	for l := range count {
		copy(dst[l*dstStride:][:length], src[l*srcStride:][:length])
	}
}

// Transpose fills count lines of dst, of the given length, from the columns of src.
func Transpose[T any](dst []T, dstStride int, src []T, srcStride, count, length int) {
	s, size := Active().narrowest(), sizeOf[T]()
	doneCount, doneLength := count*size&^15/size, s.vectorBytesOfLines(length*size, count)/size
	if size != 4 && size != 8 && size != 16 || doneCount == 0 || doneLength == 0 {
		doneCount, doneLength = 0, 0
	} else {
		checkLines(dst, dstStride, count, length)
		checkLines(src, srcStride, length, count)
		r := transposeRoutine.sized(size)
		if size == 16 {
			r = transposeWideRoutine.sized(8)
		}
		s.run(r, &args{dst: pointer(dst), a: pointer(src), length: doneCount * size, lines: doneLength,
			dstStride: dstStride * size, aStride: srcStride * size})
	}
	for k := doneLength; k < length && doneCount > 0; k++ {
		Copy(dst, k, dstStride, src, k*srcStride, 1, doneCount)
	}
	for l := doneCount; l < count; l++ {
		Copy(dst, l*dstStride, 1, src, l, srcStride, length)
	}
}

// Copy copies n elements from src[j], src[j+jStep], ... to dst[i], dst[i+iStep], ...
//
//go:noinline
func Copy[T any](dst []T, i, iStep int, src []T, j, jStep, n int) {
	for range n {
		dst[i] = src[j]
		i, j = i+iStep, j+jStep
	}
}

// vectorHalves returns how many of n halves, a step apart, a routine should convert.
func (s *Set) vectorHalves(n, step int) int {
	if !s.halves || step != 1 {
		return 0
	}
	return s.vectorBytes(4*n) / 4
}

// FromHalves fills dst from the halves at src[at], src[at+step], ...
func FromHalves(dst []float32, src []uint16, at, step int) {
	s := Active()
	done := s.vectorHalves(len(dst), step)
	if done > 0 {
		s.run(widenRoutine, &args{dst: pointer(dst), a: pointer(src[at : at+done]), length: 4 * done})
	}
	for i := done; i < len(dst); i++ {
		dst[i] = half.ToFloat32(src[at+i*step])
	}
}

// ToHalves rounds src to the halves at dst[at], dst[at+step], ...
func ToHalves(dst []uint16, at, step int, src []float32) {
	s := Active()
	done := s.vectorHalves(len(src), step)
	if done > 0 {
		s.run(narrowRoutine, &args{dst: pointer(dst[at : at+done]), a: pointer(src), length: 4 * done})
	}
	for i := done; i < len(src); i++ {
		dst[at+i*step] = half.FromFloat32(src[i])
	}
}

// Widen converts src into the start of dst.
func Widen(dst []float64, src []float32) {
	s := Active()
	done := s.vectorBytes(8*len(src)) / 8
	if done > 0 {
		s.run(widenRoutine.sized(8), &args{dst: pointer(dst[:done]), a: pointer(src), length: 8 * done})
	}
	for i := done; i < len(src); i++ {
		dst[i] = float64(src[i])
	}
}

// Narrow rounds src into the start of dst.
func Narrow(dst []float32, src []float64) {
	s := Active()
	done := s.vectorBytes(8*len(src)) / 8
	if done > 0 {
		s.run(narrowRoutine.sized(8), &args{dst: pointer(dst[:done]), a: pointer(src), length: 8 * done})
	}
	for i := done; i < len(src); i++ {
		dst[i] = float32(src[i])
	}
}
