package elementary

import "math"

func largerPart(z complex128) float64 { return max(math.Abs(real(z)), math.Abs(imag(z))) }

func scaled(z complex128, exponent int) complex128 {
	return complex(math.Ldexp(real(z), exponent), math.Ldexp(imag(z), exponent))
}

// safeMagnitude reports whether z is far from both ends of the range.
func safeMagnitude(z complex128) bool {
	s := math.Abs(real(z)) + math.Abs(imag(z))
	return s > 0x1p-250 && s < 0x1p250
}

// normalized writes z as w·2^exponent, with an even exponent, so that the
// products of w's larger part neither overflow nor underflow.
func normalized(z complex128) (w complex128, exponent int) {
	if safeMagnitude(z) {
		return z, 0
	}
	_, exponent = math.Frexp(largerPart(z))
	exponent &^= 1
	return scaled(z, -exponent), exponent
}

func isInf(z complex128) bool    { return math.IsInf(real(z), 0) || math.IsInf(imag(z), 0) }
func isFinite(z complex128) bool { return finite(real(z)) && finite(imag(z)) }

// direction returns the way in which an infinite z points: ±1 for each infinite
// part, and ±0 for another.
func direction(z complex128) complex128 {
	part := func(x float64) float64 {
		if math.IsInf(x, 0) {
			return math.Copysign(1, x)
		}
		return math.Copysign(0, x)
	}
	return complex(part(real(z)), part(imag(z)))
}

// ComplexAbs returns |z|. Unlike math.Hypot, it is exact for such points as 5 + 12i.
func ComplexAbs(z complex128) float64 {
	switch {
	case safeMagnitude(z):
		return math.Sqrt(real(z)*real(z) + imag(z)*imag(z))
	case isInf(z):
		return math.Inf(1)
	}
	z, exponent := normalized(z)
	return math.Ldexp(math.Sqrt(real(z)*real(z)+imag(z)*imag(z)), exponent)
}

// ComplexSign returns z/|z|.
func ComplexSign(z complex128) complex128 {
	switch {
	case z == 0:
		return z
	case math.IsNaN(real(z)) || math.IsNaN(imag(z)):
		return complex(math.NaN(), math.NaN())
	case isInf(z):
		z = direction(z)
	}
	z, _ = normalized(z)
	r := ComplexAbs(z)
	return complex(real(z)/r, imag(z)/r)
}

// ComplexDiv returns z/w, which overflows only if the true quotient does. An
// infinity counts as its direction times a power of two beyond all range.
func ComplexDiv(z, w complex128) complex128 {
	const beyondRange = 4096
	shift := 0
	switch {
	case imag(w) == 0:
		return complex(real(z)/real(w), imag(z)/real(w))
	case safeMagnitude(z) && safeMagnitude(w):
		return quotient(z, w)
	case isInf(z) && isFinite(w):
		z, shift = direction(z), beyondRange
	case isInf(w) && isFinite(z):
		w, shift = direction(w), -beyondRange
	}
	z, up := normalized(z)
	w, down := normalized(w)
	return scaled(quotient(z, w), shift+up-down)
}

// quotient is z/w by its definition. The conversions forbid fusing a product with a
// sum, so that z/z is exactly 1.
func quotient(z, w complex128) complex128 {
	a, b, c, d := real(z), imag(z), real(w), imag(w)
	square := float64(c*c) + float64(d*d)
	return complex((float64(a*c)+float64(b*d))/square, (float64(b*c)-float64(a*d))/square)
}

// ComplexPow returns the principal value of z to the power w.
func ComplexPow(z, w complex128) complex128 {
	n := real(w)
	switch {
	case w == 0:
		return 1
	case w == 1:
		return z
	case z == 0 && n > 0:
		return 0
	case imag(w) != 0:
		return ComplexExp(w * ComplexLog(z))
	case math.Abs(n) <= 64 && n == math.Floor(n) && z != 0 && isFinite(z):
		return wholePower(z, int(n))
	}
	// A real power scales each part, since its zero times an infinite logarithm would be NaN.
	logarithm := ComplexLog(z)
	return ComplexExp(complex(n*real(logarithm), n*imag(logarithm)))
}

// wholePower multiplies, which is exact where it can be. It first scales z so that
// no product overflows or underflows.
func wholePower(z complex128, n int) complex128 {
	count := max(n, -n)
	shift := 0
	if count > 2 || !safeMagnitude(z) {
		room := 1000/count - 1
		_, exponent := math.Frexp(largerPart(z))
		shift = exponent - min(max(exponent, -room/2), room)
	}
	if shift != 0 {
		z = scaled(z, -shift)
	}
	power := z
	for range count - 1 {
		power *= z
	}
	if n < 0 {
		power = ComplexDiv(1, power)
	}
	if shift != 0 {
		return scaled(power, n*shift)
	}
	return power
}
