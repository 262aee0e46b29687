package drivertest

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
)

const allowedComplexUlps = 16

// specialPoints returns each pair of zeros, infinities, NaN and finite parts.
func specialPoints() (zs []complex128) {
	parts := []float64{0, negativeZero, 2, -2, infinity, -infinity, notANumber}
	for _, x := range parts {
		for _, y := range parts {
			zs = append(zs, complex(x, y))
		}
	}
	return zs
}

func roundedComplex(typ driver.DType, z complex128) complex128 {
	return complex(rounded(typ.Real(), real(z)), rounded(typ.Real(), imag(z)))
}

// complexSweep returns finite points in every quadrant: on both sides of the axes,
// where the cuts lie, around the branch points, at the edges of overflow and
// underflow, and at random.
func complexSweep(typ driver.DType) (zs []complex128) {
	rng := rand.New(rand.NewPCG(7, 8))
	sign := func() float64 { return float64(1 - 2*rng.IntN(2)) }
	add := func(x, y float64) { zs = append(zs, roundedComplex(typ, complex(sign()*x, sign()*y))) }

	least, greatest := exponents(typ)
	eps, overflow := typ.Epsilon(), float64(greatest+1)*math.Ln2
	sizes := []float64{
		0, math.Ldexp(1.1, least+2), math.Ldexp(1.3, least/2-4), eps, 0.8, 1 - eps/2, 1, 1 + eps, math.Pi / 2, 25,
		// With a small enough sine, e to these powers gives a part that fits.
		overflow/2 - 3, overflow + 0.3, overflow + 0.9, 1.9 * overflow,
		0x1.3p31, math.Ldexp(1.7, greatest/2+1), math.Ldexp(2-eps, greatest),
	}
	if typ == driver.Complex128 {
		sizes = append(sizes, 0x3p-1074, 2.03*overflow)
	}
	for _, x := range sizes {
		for _, y := range sizes {
			add(x, y)
		}
	}
	for _, size := range []float64{0.5, 1, 3} {
		for _, x := range []float64{size, -size} {
			zs = append(zs, complex(x, 0), complex(x, negativeZero), complex(0, x), complex(negativeZero, x))
		}
	}
	between := func(low, high int) float64 { return math.Ldexp(1+rng.Float64(), low+rng.IntN(high-low)) }
	for range 40 * (1 + 15*flagOf(Full())) {
		add(between(least, greatest), between(least, greatest))
		add(between(-70, 70), between(-70, 70))
		add(between(-4, 7), between(-4, 7))
		add(between(-2, 2), between(-2, 2))
		nearOne, small := 1+sign()*between(-60, -2), between(-70, -2)
		add(nearOne, small)
		add(small, nearOne)
		add(math.Sincos(2 * rng.Float64()))
	}
	return zs
}

// partUlps is ulps for one part of a complex result, in units of the last place of
// scale. A GPU may flush the subnormal float32 terms that make up a part.
func partUlps(typ driver.DType, got, want, scale float64) float64 {
	typ = typ.Real()
	least, greatest := exponents(typ)
	exact := ulps(typ, got, want)
	if exact == 0 || math.IsNaN(got) || math.IsNaN(want) {
		return exact
	}
	if typ == driver.Float32 && want != 0 && math.Abs(got-want) < 0x1p-125 {
		return 0
	}
	// Infinity stands for the first value past the range, so that it is near what almost overflows.
	limit := func(x float64) float64 { return min(max(x, -math.MaxFloat64), math.MaxFloat64) }
	if math.IsInf(got, 0) {
		got = math.Copysign(math.Ldexp(1, greatest+1), got)
	}
	if scale == 0 {
		return infinity
	}
	_, e := math.Frexp(limit(scale))
	return math.Abs(limit(got)-limit(want)) / math.Ldexp(typ.Epsilon(), max(e-1, least))
}

// ulpsOfEachPart measures each part against its own size.
func ulpsOfEachPart(typ driver.DType, got, want complex128) float64 {
	return max(partUlps(typ, real(got), real(want), real(want)), partUlps(typ, imag(got), imag(want), imag(want)))
}

// ulpsOfLargerPart measures both parts against the larger.
func ulpsOfLargerPart(typ driver.DType, got, want complex128) float64 {
	scale := max(math.Abs(real(want)), math.Abs(imag(want)))
	if scale == 0 {
		scale = math.SmallestNonzeroFloat64
	}
	return max(partUlps(typ, real(got), real(want), scale), partUlps(typ, imag(got), imag(want), scale))
}

// expectComplexUlps reports the worst of the errors.
func expectComplexUlps(t *testing.T, name string, got, want []complex128, errorAt func(i int) float64, arguments ...[]complex128) {
	t.Helper()
	worst, at, failures := 0.0, 0, 0
	for i := range want {
		e := errorAt(i)
		failures += flagOf(e > allowedComplexUlps)
		if e > worst {
			worst, at = e, i
		}
	}
	var where []complex128
	for _, a := range arguments {
		where = append(where, a[at])
	}
	report := t.Logf
	if failures > 0 {
		report = t.Errorf
	}
	report("%s%v is %v for %v: %.2f ulp; %d of %d are out of bounds", name, where, got[at], want[at], worst, failures, len(want))
}

var complexReferences = map[string][]complex128{}

// complexReference is reference for complex values.
func complexReference(key string, count int, f func(i int) complex128) []complex128 {
	if complexReferences[key] == nil {
		for i := range count {
			complexReferences[key] = append(complexReferences[key], f(i))
		}
	}
	return complexReferences[key]
}

// Package cmplx is accurate enough at moderate arguments to vouch for the reference's formulas.
func TestComplexReferenceAgreesWithPackageCmplx(t *testing.T) {
	parts := []float64{-2.5, -0.4, 0.7, 1.5}
	for _, op := range opcodesWith(func(f Function) bool { return f.Complex != nil }) {
		f := functionOf(op).Complex
		for _, x := range parts {
			for _, y := range parts {
				z := complex(x, y)
				if got, want := ExactComplex(op, z), f(z); !within(got, want, 1e-13*cmplx.Abs(want)) {
					t.Errorf("%s%v is %v, want %v", op, z, got, want)
				}
			}
		}
	}
}

func TestComplexFunctionsKeepWithin16Ulp(t *testing.T) {
	ops := append(opcodesWith(func(f Function) bool { return f.Complex != nil }), driver.Abs, driver.Sign)
	eachType(t, complexTypes, func(t *testing.T, dev driver.Device, typ driver.DType) {
		zs, ops := append(specialPoints(), complexSweep(typ)...), affordable(dev, typ, ops)
		for n, got := range evaluateEach(t, dev, ops, column(t, dev, typ, zs)) {
			op, cancels := ops[n], functionOf(ops[n]).cancels
			want := complexReference(op.String()+typ.String(), len(zs), func(i int) complex128 { return ExactComplex(op, zs[i]) })
			expectComplexUlps(t, op.String(), got, want, func(i int) float64 {
				if cancels != nil && cancels(zs[i]) {
					return max(ulpsOfLargerPart(typ, got[i], want[i]), partUlps(typ, imag(got[i]), imag(want[i]), imag(want[i])))
				}
				return ulpsOfEachPart(typ, got[i], want[i])
			}, zs)
		}
	})
}

// quotientOfSpecials returns z/w where either is not finite or w is 0. C asks only
// for an infinity or a zero, in any direction; all back ends give the true direction.
func quotientOfSpecials(z, w complex128) complex128 {
	direction := func(z complex128) complex128 {
		part := func(x float64) float64 { return math.Copysign(float64(flagOf(math.IsInf(x, 0))), x) }
		return complex(part(real(z)), part(imag(z)))
	}
	switch {
	case imag(w) == 0:
		return complex(real(z)/real(w), imag(z)/real(w))
	case cmplx.IsInf(z) && isFinite(w):
		q := direction(z) / w
		return complex(math.Ldexp(real(q), 5000), math.Ldexp(imag(q), 5000))
	case isFinite(z) && cmplx.IsInf(w):
		return 0
	}
	return complex(notANumber, notANumber)
}

// withoutSignsOfZeros serves where C does not fix them.
func withoutSignsOfZeros(z complex128) complex128 { return z + 0 }

func TestComplexDivisionKeepsWithin16Ulp(t *testing.T) {
	eachType(t, complexTypes, func(t *testing.T, dev driver.Device, typ driver.DType) {
		var zs, ws []complex128
		for _, z := range specialPoints() {
			for _, w := range specialPoints() {
				zs, ws = append(zs, z), append(ws, w)
			}
		}
		rng, points := rand.New(rand.NewPCG(9, 10)), complexSweep(typ)
		for _, z := range points {
			zs, ws = append(zs, z, z), append(ws, points[rng.IntN(len(points))], complex(imag(z), real(z)))
		}
		want := complexReference("div"+typ.String(), len(zs), func(i int) complex128 {
			if !isFinite(zs[i]) || !isFinite(ws[i]) || ws[i] == 0 {
				return quotientOfSpecials(zs[i], ws[i])
			}
			return exactQuotient(zs[i], ws[i])
		})
		got := evaluate(t, dev, driver.Div, column(t, dev, typ, zs), column(t, dev, typ, ws))
		expectComplexUlps(t, "div", got, want, func(i int) float64 {
			return ulpsOfLargerPart(typ, withoutSignsOfZeros(got[i]), withoutSignsOfZeros(want[i]))
		}, zs, ws)
	})
}

func TestComplexPowKeepsWithinItsBound(t *testing.T) {
	eachType(t, complexTypes, func(t *testing.T, dev driver.Device, typ driver.DType) {
		_, greatest := exponents(typ)
		logarithm := func(z complex128) complex128 { return ExactComplex(driver.Log, z) }
		rng := rand.New(rand.NewPCG(11, 12))
		var zs, ws []complex128
		for n, z := range complexSweep(typ) {
			if z == 0 {
				continue
			}
			// Whole powers, small ones of any kind, and those whose results spread over the whole range.
			w := complex(float64(rng.IntN(9)-4), 0)
			switch n % 4 {
			case 1:
				w = complex(float64(rng.IntN(141)-70), 0)
			case 2:
				w = complex(2*rng.Float64()-1, rng.NormFloat64())
			case 3:
				w = complex((2*rng.Float64()-1)*0.7*float64(greatest)/max(cmplx.Abs(logarithm(z)), 1), 0)
			}
			zs, ws = append(zs, z), append(ws, roundedComplex(typ, w))
		}
		want := complexReference("pow"+typ.String(), len(zs), func(i int) complex128 { return exactPower(zs[i], ws[i]) })
		// Rounding w·log z costs that many times more. A product of n factors rounds n times.
		growth := complexReference("pow's growth"+typ.String(), len(zs), func(i int) complex128 {
			if n := real(ws[i]); ws[i] == complex(math.Round(n), 0) && math.Abs(n) <= 64 {
				return ws[i] / 8
			}
			return ws[i] * logarithm(zs[i])
		})
		got := evaluate(t, dev, driver.Pow, column(t, dev, typ, zs), column(t, dev, typ, ws))
		expectComplexUlps(t, "pow", got, want, func(i int) float64 {
			if cmplx.IsInf(roundedComplex(typ, want[i])) && cmplx.IsInf(got[i]) && !math.IsNaN(real(got[i])) && !math.IsNaN(imag(got[i])) {
				return 0 // Beside a part that overflows, the bound says nothing of the other.
			}
			return ulpsOfLargerPart(typ, withoutSignsOfZeros(got[i]), withoutSignsOfZeros(want[i])) / max(1, cmplx.Abs(growth[i]))
		}, zs, ws)
	})
}

func TestComplexExactResultsAreExact(t *testing.T) {
	eachType(t, complexTypes, func(t *testing.T, dev driver.Device, typ driver.DType) {
		check := func(name string, op driver.Opcode, cases [][3]complex128) {
			var zs, ws []complex128
			for _, c := range cases {
				zs, ws = append(zs, c[0]), append(ws, c[1])
			}
			for i, got := range evaluate(t, dev, op, column(t, dev, typ, zs), column(t, dev, typ, ws)) {
				if want := cases[i][2]; ulpsOfEachPart(typ, withoutSignsOfZeros(got), withoutSignsOfZeros(want)) != 0 {
					t.Fatalf("%s(%v, %v) is %v, want %v", name, zs[i], ws[i], got, want)
				}
			}
		}
		inf, nan := complex(infinity, 0), complex(notANumber, notANumber)
		powers := [][3]complex128{
			{1i, 63, -1i}, {1 + 1i, 64, 0x1p32}, {1 + 1i, -2, -0.5i}, {2i, -3, 0.125i}, {-2, -63, -0x1p-63},
			{0, 2, 0}, {0, 0.5 + 1i, 0}, {0, -1, inf}, {inf, 2, inf}, {inf, -2, 0}, {inf, 0.5, inf}, {nan, 2, nan}, {2, nan, nan}, {1, 0.3 + 7i, 1},
		}
		var quotients [][3]complex128
		for _, z := range append(specialPoints(), complexSweep(typ)...) {
			powers = append(powers, [3]complex128{z, 0, 1}, [3]complex128{z, 1, z})
			if isFinite(z) && z != 0 {
				quotients = append(quotients, [3]complex128{z, z, 1})
			}
		}
		for x := -5.0; x <= 5; x++ {
			for y := 1.0; y <= 5; y++ {
				z := complex(x, y)
				for n, power := 2.0, z*z; cmplx.Abs(power) < 1<<23 && n <= 64; n, power = n+1, power*z {
					powers = append(powers, [3]complex128{z, complex(n, 0), power})
				}
				quotients = append(quotients, [3]complex128{z * (7 - 3i), z, 7 - 3i})
			}
		}
		check("pow", driver.Pow, powers)
		check("div", driver.Div, quotients)

		var legs, hypotenuses []complex128
		for m := 2.0; m < 40; m++ {
			legs, hypotenuses = append(legs, complex(m*m-1, 2*m)), append(hypotenuses, complex(m*m+1, 0))
		}
		if moduli := evaluate(t, dev, driver.Abs, column(t, dev, typ, legs)); !slices.Equal(moduli, hypotenuses) {
			t.Errorf("the moduli of %v are %v, want %v", legs, moduli, hypotenuses)
		}
	})
}

func TestComplexDivisionAndModulusKeepTheirRange(t *testing.T) {
	eachType(t, complexTypes, func(t *testing.T, dev driver.Device, typ driver.DType) {
		least, greatest := exponents(typ)
		scales := []complex128{1, complex(math.Ldexp(1, greatest-3), 0), complex(math.Ldexp(1, least+1), 0)}
		scaled := func(z complex128) fixture {
			return column(t, dev, typ, []complex128{z * scales[0], z * scales[1], z * scales[2]})
		}
		moduli := evaluate(t, dev, driver.Abs, scaled(3+4i))
		for i, got := range evaluate(t, dev, driver.Div, scaled(-5+10i), scaled(3+4i)) {
			if !within(got, 1+2i, 8*typ.Epsilon()) || !within(moduli[i], 5*scales[i], 8*typ.Epsilon()*real(scales[i])) {
				t.Errorf("at scale %v: quotient %v and modulus %v, want 1+2i and 5 times the scale", scales[i], got, moduli[i])
			}
		}
	})
}
