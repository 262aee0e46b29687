package gonumblas

import (
	"math"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/tilemat/tilemat/internal/blas"
	"github.com/tilemat/tilemat/internal/cpu/simd"
)

// gonum's LAPACK makes millions of calls on a few real numbers, each of which
// takes less time than describing a primitive does. The adapters here hand those
// straight to the CPU back end's inner loops. Whatever is larger or unusual, bad
// arguments included, they pass to the adapter that they are named after.

// directElements is the most that a direct call touches. Beyond it, threads pay.
const directElements = 1 << 15

// isShort reports whether x is a valid vector for a direct call.
func isShort[T float](im *Implementation, n int, x []T, inc int) bool {
	return !im.strict && n > 0 && n <= directElements && inc > 0 && inc <= directElements && (n-1)*inc < len(x)
}

// isSmall is isShort for an m×n matrix, and for its vectors of m and n elements.
// Scattered ones are left to the primitives sooner, which gather them for the vector loops.
func isSmall[T float](im *Implementation, m, n int, a []T, lda int, u []T, incU int, v []T, incV int) bool {
	most := directElements
	if incV != 1 {
		most /= 16
	}
	return isShort(im, m, u, incU) && isShort(im, n, v, incV) && m*n <= most &&
		lda >= n && n <= len(a) && isShort(im, m, a[n-1:], lda)
}

func addScaled[T float](n int, alpha T, x []T, incX int, y []T, incY int) {
	if incX == 1 && incY == 1 {
		simd.Axpy(alpha, x[:n], y[:n])
		return
	}
	for i := range n {
		y[i*incY] += alpha * x[i*incX]
	}
}

func sumProducts[T float](n int, x []T, incX int, y []T, incY int) T {
	if incX == 1 && incY == 1 {
		return simd.Dot(x[:n], y[:n])
	}
	var sum float64
	for i := range n {
		sum += float64(x[i*incX]) * float64(y[i*incY])
	}
	return T(sum)
}

func scaleOrClear[T float](n int, alpha T, x []T, inc int) {
	switch {
	case alpha == 1:
	case alpha == 0:
		for i := range n {
			x[i*inc] = 0
		}
	case inc == 1:
		simd.Scale(alpha, x[:n])
	default:
		for i := range n {
			x[i*inc] *= alpha
		}
	}
}

func swapDirect[T float](im *Implementation, r *blas.Routine, n int, x []T, incX int, y []T, incY int) {
	if !isShort(im, n, x, incX) || !isShort(im, n, y, incY) {
		swap(im, r, n, x, incX, y, incY)
		return
	}
	for i := range n {
		x[i*incX], y[i*incY] = y[i*incY], x[i*incX]
	}
}

func copyToDirect[T float](im *Implementation, r *blas.Routine, n int, x []T, incX int, y []T, incY int) {
	switch {
	case !im.strict && incX == 1 && incY == 1 && n >= 0 && n <= min(len(x), len(y)):
		copy(y[:n], x) // at any length, since gonum's lets x and y overlap
	case !isShort(im, n, x, incX) || !isShort(im, n, y, incY):
		copyTo(im, r, n, x, incX, y, incY)
	default:
		simd.Copy(y, 0, incY, x, 0, incX, n)
	}
}

func axpyDirect[T float](im *Implementation, r *blas.Routine, n int, alpha T, x []T, incX int, y []T, incY int) {
	if !isShort(im, n, x, incX) || !isShort(im, n, y, incY) {
		axpy(im, r, n, alpha, x, incX, y, incY)
	} else if alpha != 0 {
		addScaled(n, alpha, x, incX, y, incY)
	}
}

func scalDirect[T float](im *Implementation, r *blas.Routine, n int, alpha T, x []T, incX int) {
	if !isShort(im, n, x, incX) {
		scal(im, r, n, alpha, x, incX)
		return
	}
	scaleOrClear(n, alpha, x, incX)
}

func dotDirect[T float](im *Implementation, r *blas.Routine, n int, x []T, incX int, y []T, incY int) T {
	if !isShort(im, n, x, incX) || !isShort(im, n, y, incY) {
		return dot(im, r, n, x, incX, y, incY)
	}
	return sumProducts(n, x, incX, y, incY)
}

func measureDirect[T float](im *Implementation, r *blas.Routine, n int, x []T, incX int) T {
	switch {
	case !isShort(im, n, x, incX):
	case r == blas.Asum:
		var sum float64
		for i := range n {
			sum += math.Abs(float64(x[i*incX]))
		}
		return T(sum)
	default:
		// Between these bounds, no square that matters has left even float32's range.
		if squares := sumProducts(n, x, incX, x, incX); squares > 1e-25 && squares < 1e35 {
			return T(math.Sqrt(float64(squares)))
		}
	}
	return measure[T, T](im, r, n, x, incX)
}

func locateDirect[T float](im *Implementation, r *blas.Routine, n int, x []T, incX int) (index int) {
	if !isShort(im, n, x, incX) {
		return locate(im, r, n, x, incX)
	}
	var largest float64
	for i := range n {
		size := math.Abs(float64(x[i*incX]))
		if math.IsNaN(size) {
			return i
		}
		if size > largest {
			index, largest = i, size
		}
	}
	return index
}

func rotDirect[T float](im *Implementation, r *blas.Routine, n int, x []T, incX int, y []T, incY int, c, s T) {
	switch {
	case !isShort(im, n, x, incX) || !isShort(im, n, y, incY):
		rot(im, r, n, x, incX, y, incY, c, s)
	case incX == 1 && incY == 1:
		simd.Rot(x[:n], y[:n], c, s)
	default:
		for i := range n {
			u, v := x[i*incX], y[i*incY]
			x[i*incX], y[i*incY] = c*u+s*v, c*v-s*u
		}
	}
}

func gemvDirect[T float](im *Implementation, r *blas.Routine, tA gonum.Transpose, m, n int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) {
	switch {
	case alpha != 0 && tA == gonum.NoTrans && isSmall(im, m, n, a, lda, y, incY, x, incX):
		scaleOrClear(m, beta, y, incY)
		for i := range m {
			y[i*incY] += alpha * sumProducts(n, a[i*lda:], 1, x, incX)
		}
	case alpha != 0 && tA == gonum.Trans && isSmall(im, m, n, a, lda, x, incX, y, incY):
		scaleOrClear(n, beta, y, incY)
		for i := range m {
			addScaled(n, alpha*x[i*incX], a[i*lda:], 1, y, incY)
		}
	default:
		gemv(im, r, tA, m, n, alpha, a, lda, x, incX, beta, y, incY)
	}
}

func gerDirect[T float](im *Implementation, r *blas.Routine, m, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int) {
	if alpha == 0 || !isSmall(im, m, n, a, lda, x, incX, y, incY) {
		ger(im, r, m, n, alpha, x, incX, y, incY, a, lda)
		return
	}
	for i := range m {
		addScaled(n, alpha*x[i*incX], y, incY, a[i*lda:], 1)
	}
}

// trmvDirect takes only solves, which gonum repeats to estimate the condition of
// every matrix that it factors.
func trmvDirect[T float](im *Implementation, r *blas.Routine, ul gonum.Uplo, tA gonum.Transpose, d gonum.Diag, n int, a []T, lda int, x []T, incX int) {
	upper, transposed, unit := ul == gonum.Upper, tA == gonum.Trans, d == gonum.Unit
	valid := (upper || ul == gonum.Lower) && (transposed || tA == gonum.NoTrans) && (unit || d == gonum.NonUnit)
	if r != blas.Trsv || !valid || incX != 1 || !isSmall(im, n, n, a, lda, x, 1, x, 1) {
		trmv(im, r, ul, tA, d, n, a, lda, x, incX)
		return
	}
	for step := range n {
		i := step
		if upper != transposed {
			i = n - 1 - step
		}
		row, beside := a[i*lda:][:i], x[:i]
		if upper {
			row, beside = a[i*lda:][i+1:n], x[i+1:n]
		}
		if !transposed {
			x[i] -= simd.Dot(row, beside)
		}
		if !unit {
			x[i] /= a[i*lda+i]
		}
		if transposed {
			simd.Axpy(-x[i], row, beside)
		}
	}
}
