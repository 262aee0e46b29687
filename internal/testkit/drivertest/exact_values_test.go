package drivertest

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
)

// landmarks returns arguments at which some function has a value that users compare
// with ==, and their neighbours.
func landmarks(typ driver.DType) []float64 {
	sizes := []float64{0, 1e-30, 1e-10, 1, 9.2, 19.2, 40, 1000, 1e30, infinity}
	for k := 1.0; k <= 200; k++ {
		sizes = append(sizes, k*k, k*math.Pi/2)
	}
	for step := typ.Epsilon(); step < 0.01; step *= 1.5 {
		sizes = append(sizes, step, math.Pi/2-step, math.Pi+step)
	}
	var xs []float64
	for _, x := range sizes {
		xs = append(xs, rounded(typ, x), rounded(typ, -x))
	}
	return xs
}

// checkLandmarks holds got, the values of op at xs, to those results that must be exact:
// 0, ±1, sigmoid's ½, whole roots, and the right and straight angles. No function may
// leave its range either.
func checkLandmarks(t *testing.T, typ driver.DType, op driver.Opcode, xs []float64, got []complex128) {
	t.Helper()
	name := op.String()
	want := reference("landmarks of "+name+typ.String(), len(xs), func(i int) float64 { return Exact(op, xs[i]) })
	bounded := op == driver.Sin || op == driver.Cos || op == driver.Tanh || op == driver.Sigmoid
	for i, x := range xs {
		y, w := real(got[i]), want[i]
		// A value counts only if it is far nearer than any rounding error.
		is := func(values ...float64) bool {
			return slices.ContainsFunc(values, func(v float64) bool { return math.Abs(math.Abs(w)-v) <= v*typ.Epsilon()/8 })
		}
		var exact bool
		switch op {
		case driver.Sqrt:
			exact = w == math.Floor(w)
		case driver.Asin, driver.Acos, driver.Atan:
			exact = is(0, math.Pi/2, math.Pi)
		default:
			exact = is(0, 1) || x == 0 || functionOf(op).Exact
		}
		if exact && ulps(typ, y, w) != 0 {
			t.Errorf("%s(%v) is %v, want exactly %v", name, x, y, rounded(typ, w))
		}
		if bounded && math.Abs(y) > 1 || op == driver.Cosh && y < 1 {
			t.Errorf("%s(%v) is %v, which is outside its range", name, x, y)
		}
	}
}

func TestFunctionsHitTheirExactValues(t *testing.T) {
	eachType(t, realTypes[:2], func(t *testing.T, dev driver.Device, typ driver.DType) {
		xs := landmarks(typ)
		ops := opcodesWith(func(f Function) bool { return f.Real != nil })
		for n, got := range evaluateEach(t, dev, ops, column(t, dev, typ, xs)) {
			checkLandmarks(t, typ, ops[n], xs, got)
		}
	})
}

func TestPowHitsItsExactValues(t *testing.T) {
	eachType(t, realTypes[:2], func(t *testing.T, dev driver.Device, typ driver.DType) {
		var xs, ys, want []float64
		add := func(x, y, power float64) { xs, ys, want = append(xs, x), append(ys, y), append(want, power) }
		for _, x := range sweep(typ) {
			add(x, 0, 1)
			add(1, x, 1)
			add(x, 1, x)
		}
		for x := 2.0; x <= 100; x++ {
			add(x*x, 0.5, x)
			add(x*x, 1.5, x*x*x)
			for n, power := 2.0, x*x; power < 1/typ.Epsilon(); n, power = n+1, power*x {
				add(x, n, power)
			}
		}
		least, greatest := exponents(typ)
		for n := least; n <= greatest; n++ {
			add(2, float64(n), math.Ldexp(1, n))
		}
		for i, got := range evaluate(t, dev, driver.Pow, column(t, dev, typ, xs), column(t, dev, typ, ys)) {
			if ulps(typ, real(got), want[i]) != 0 {
				t.Fatalf("pow(%v, %v) is %v, want exactly %v", xs[i], ys[i], real(got), want[i])
			}
		}
	})
}

func TestLogarithmsOfPowersAreExact(t *testing.T) {
	eachType(t, realTypes[:2], func(t *testing.T, dev driver.Device, typ driver.DType) {
		least, greatest := exponents(typ)
		var twos, tens []float64
		for n := least; n <= greatest; n++ {
			twos = append(twos, math.Ldexp(1, n))
		}
		decades := int(float64(-least) * math.Log10(2))
		for n := -decades; n <= decades; n++ {
			power, _ := strconv.ParseFloat("1e"+strconv.Itoa(n), 8*typ.Size())
			tens = append(tens, power)
		}
		ops := opcodesWith(func(f Function) bool { return f.Real != nil }) // whose kernels other tests compile
		expect := func(op driver.Opcode, powers []float64, first int) {
			for i, got := range evaluateEach(t, dev, ops, column(t, dev, typ, powers))[slices.Index(ops, op)] {
				if real(got) != float64(first+i) {
					t.Errorf("%v(%v) is %v, want exactly %d", op, powers[i], real(got), first+i)
				}
			}
		}
		expect(driver.Log2, twos, least)
		expect(driver.Log10, tens, -decades)
	})
}

func TestHypotOfWholeTriplesIsExact(t *testing.T) {
	eachType(t, realTypes[:2], func(t *testing.T, dev driver.Device, typ driver.DType) {
		var xs, ys, want []float64
		for m := 2.0; m < 40; m++ {
			for n := 1.0; n < m; n++ {
				xs, ys, want = append(xs, m*m-n*n), append(ys, -2*m*n), append(want, m*m+n*n)
			}
		}
		for i, got := range evaluate(t, dev, driver.Hypot, column(t, dev, typ, xs), column(t, dev, typ, ys)) {
			if real(got) != want[i] {
				t.Fatalf("Hypot(%v, %v) is %v, want exactly %v", xs[i], ys[i], real(got), want[i])
			}
		}
	})
}
