package elementary

import (
	"math"
	"math/cmplx"
	"testing"
)

func near(got, want complex128, tolerance float64) bool {
	return got == want || largerPart(got-want) <= tolerance*largerPart(want)
}

// Package cmplx is accurate for such moderate arguments.
func TestComplexFunctionsInEachQuadrant(t *testing.T) {
	parts := []float64{-25, -2.5, -0.7, -0.1, 0.3, 0.9, 1.5, 21}
	for name, f := range map[string]struct{ ours, theirs func(complex128) complex128 }{
		"Sqrt":  {ComplexSqrt, cmplx.Sqrt},
		"Exp":   {ComplexExp, cmplx.Exp},
		"Log":   {ComplexLog, cmplx.Log},
		"Sin":   {ComplexSin, cmplx.Sin},
		"Cos":   {ComplexCos, cmplx.Cos},
		"Tan":   {ComplexTan, cmplx.Tan},
		"Asin":  {ComplexAsin, cmplx.Asin},
		"Acos":  {ComplexAcos, cmplx.Acos},
		"Atan":  {ComplexAtan, cmplx.Atan},
		"Sinh":  {ComplexSinh, cmplx.Sinh},
		"Cosh":  {ComplexCosh, cmplx.Cosh},
		"Tanh":  {ComplexTanh, cmplx.Tanh},
		"Asinh": {ComplexAsinh, cmplx.Asinh},
		"Acosh": {ComplexAcosh, cmplx.Acosh},
		"Atanh": {ComplexAtanh, cmplx.Atanh},
	} {
		for _, x := range parts {
			for _, y := range parts {
				z := complex(x, y)
				if got, want := f.ours(z), f.theirs(z); !near(got, want, 1e-12) {
					t.Errorf("%s%v is %v, want %v", name, z, got, want)
				}
			}
		}
	}
}

func TestComplexFunctionsAtCutsAndExtremes(t *testing.T) {
	below, acosh2, log1e300 := math.Copysign(0, -1), math.Log(2+math.Sqrt(3)), 300*math.Ln10
	for n, c := range []struct {
		f       func(complex128) complex128
		z, want complex128
	}{
		{ComplexSqrt, -4, 2i},
		{ComplexSqrt, complex(-4, below), -2i},
		{ComplexSqrt, 0x1p1023i, 0x1p511 + 0x1p511i},
		{ComplexSqrt, 0x1p-1073i, 0x1p-537 + 0x1p-537i},
		{ComplexLog, complex(-1, below), -math.Pi * 1i},
		{ComplexLog, 1 + 1e-10i, 5e-21 + 1e-10i},
		{ComplexAsin, 2, complex(math.Pi/2, acosh2)},
		{ComplexAsin, 1e-30 + 1e-30i, 1e-30 + 1e-30i},
		{ComplexAcos, complex(-2, below), complex(math.Pi, acosh2)},
		{ComplexAcosh, -1e300, complex(log1e300+math.Ln2, math.Pi)},
		{ComplexAtanh, 1e300, 1e-300 + math.Pi/2*1i},
		{ComplexAtanh, 1 + 1e-300i, complex((log1e300+math.Ln2)/2, math.Pi/4)},
		{ComplexTan, 1 + 1000i, 1i},
		{ComplexSign, 0x3p1021 + 0x4p1021i, 0.6 + 0.8i},
	} {
		if got := c.f(c.z); !near(got, c.want, 1e-15) {
			t.Errorf("case %d: the value at %v is %v, want %v", n, c.z, got, c.want)
		}
	}
	if got := ComplexDiv(1.5e308+1.5e308i, 1e308+1e308i); !near(got, 1.5, 1e-15) {
		t.Errorf("a quotient of large numbers is %v", got)
	}
	if got := ComplexPow(1+1i, -2); got != -0.5i {
		t.Errorf("(1+i)⁻² is %v", got)
	}
}

func TestPowIsExactWhereItCanBe(t *testing.T) {
	for x := -40.0; x <= 40; x++ {
		for n, want := 0.0, 1.0; math.Abs(want) < 1<<53 && n < 60; n, want = n+1, want*x {
			if got := Pow(x, n); got != want {
				t.Errorf("%v to the %v is %v, want %v", x, n, got, want)
			}
		}
	}
	special := []float64{0, math.Copysign(0, -1), 1, -1, 0.5, -0.5, 4, -4, 3, -3, 1e300, math.Inf(1), math.Inf(-1), math.NaN()}
	for _, x := range special {
		for _, y := range special {
			got, want := Pow(x, y), math.Pow(x, y)
			if want == 0 && math.Float64bits(got) != math.Float64bits(want) || math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-15*math.Abs(got) {
				t.Errorf("%v to the %v is %v, want %v", x, y, got, want)
			}
		}
	}
}
