package cpu_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

// arguments returns values of type t strictly between low and high: of every
// size, near both ends, near 1, and near multiples of π/2.
func arguments(t driver.DType, low, high float64) (xs []float64) {
	rng, count, span := rand.New(rand.NewPCG(3, 4)), 25, 1074
	if drivertest.Full() {
		count = 300
	}
	if t == driver.Float32 {
		span = 149
	}
	add := func(values ...float64) {
		for _, x := range values {
			if t == driver.Float32 {
				x = float64(float32(x))
			}
			if x > low && x < high && x != 0 {
				xs = append(xs, x)
			}
		}
	}
	add(math.Ldexp(6381956970095103, 797), 16367173*0x1p72, 252.89820861816406, 8.5e-8, 88.7, 89.4, -103, 709.7, 710.4, -744, 0x1p-1070, 0x1p-147)
	for range count {
		u, small := 2*rng.Float64()-1, math.Ldexp(rng.Float64(), -rng.IntN(54))
		add(math.Ldexp(u, rng.IntN(2*span)-span), math.Ldexp(u, rng.IntN(30)-8), u, 4*u, u*high, 1+small, 1-small, small-1,
			math.Floor(math.Ldexp(u, rng.IntN(24)))*(math.Pi/2))
	}
	return xs
}

// checkFunction maps an opcode over columns of arguments with each instruction set.
func checkFunction(t *testing.T, op driver.Opcode, typ driver.DType, want []float64, args ...[]float64) {
	eachSet(t, func(t *testing.T) {
		got := make([]float64, len(want))
		m := &driver.Map{Dst: driver.Dense(cpu.Wrap(got), driver.Float64, 1, len(got))}
		var values []driver.Value
		for _, xs := range args {
			values = append(values, m.Expr.Convert(typ, m.Expr.Load(driver.Dense(cpu.Wrap(xs), driver.Float64, 1, len(xs)))))
		}
		m.Expr.Convert(driver.Float64, m.Expr.Apply(op, values...))
		run(t, cpu.Open(driver.Options{}), m)
		worst, least := 0.0, map[driver.DType]float64{driver.Float32: 0x1p-149, driver.Float64: 0x1p-1074}[typ]
		for i, w := range want {
			if typ == driver.Float32 {
				w = float64(float32(w))
			}
			if math.Float64bits(got[i]) == math.Float64bits(w) || math.IsNaN(w) && math.IsNaN(got[i]) {
				continue
			}
			_, exponent := math.Frexp(w)
			ulps := math.Abs(got[i]-w) / max(least, math.Ldexp(typ.Epsilon(), exponent-1))
			// The reference is rounded, so 7 of the 8 allowed are left.
			if worst = max(worst, ulps); !(ulps <= 7) || w == 0 && got[i] != least || math.Signbit(w) != math.Signbit(got[i]) {
				t.Fatalf("%v of %v (and %v) is %v, want %v", typ, args[0][i], args[len(args)-1][i], got[i], w)
			}
		}
		t.Logf("%v: at worst %v ulp", typ, worst)
	})
}

func TestAccuracyOfFunctions(t *testing.T) {
	const all = math.MaxFloat64
	for name, f := range map[string]struct {
		op        driver.Opcode
		low, high float64
	}{
		"exp": {driver.Exp, -760, 760}, "log": {driver.Log, 0, all}, "sigmoid": {driver.Sigmoid, -760, 760},
		"sin": {driver.Sin, -all, all}, "cos": {driver.Cos, -all, all}, "tan": {driver.Tan, -all, all},
		"asin": {driver.Asin, -1, 1}, "acos": {driver.Acos, -1, 1}, "atan": {driver.Atan, -1e9, 1e9},
		"sinh": {driver.Sinh, -720, 720}, "cosh": {driver.Cosh, -720, 720}, "tanh": {driver.Tanh, -30, 30},
		"asinh": {driver.Asinh, -all, all}, "acosh": {driver.Acosh, 1, all}, "atanh": {driver.Atanh, -1, 1},
	} {
		t.Run(name, func(t *testing.T) {
			for _, typ := range []driver.DType{driver.Float32, driver.Float64} {
				var want []float64
				xs := append(arguments(typ, f.low, f.high), 0, math.Copysign(0, -1), 1, -1, 2, -2, 1000, -1000, math.Inf(1), math.Inf(-1), math.NaN())
				for _, x := range xs {
					want = append(want, drivertest.Exact(f.op, x))
				}
				checkFunction(t, f.op, typ, want, xs)
			}
		})
	}
}

func TestAccuracyOfPow(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for typ, reach := range map[driver.DType]float64{driver.Float32: 100, driver.Float64: 745} {
		var ys, want []float64
		xs := arguments(typ, 0, math.MaxFloat64)
		for _, x := range xs {
			y := float64(float32((2*rng.Float64() - 1) * reach / max(1e-17, math.Abs(drivertest.Exact(driver.Log, x)))))
			ys, want = append(ys, y), append(want, drivertest.ExactPow(x, y))
		}
		checkFunction(t, driver.Pow, typ, want, xs, ys)
	}
}

// Each length puts the argument in whole vectors, in what is left after them, or in both.
func TestExactValuesAtEveryLength(t *testing.T) {
	cases := []struct {
		op      driver.Opcode
		x, want float64
	}{
		{driver.Cos, 0, 1}, {driver.Cos, 1e-9, 1}, {driver.Cos, math.Pi, -1}, {driver.Cos, -20 * math.Pi, 1},
		{driver.Sin, 0, 0}, {driver.Sin, math.Pi / 2, 1}, {driver.Sin, -math.Pi / 2, -1}, {driver.Sin, 3 * math.Pi / 2, -1},
		{driver.Exp, 0, 1}, {driver.Exp, -1e-20, 1}, {driver.Cosh, 0, 1}, {driver.Log, 1, 0}, {driver.Sqrt, 1521, 39},
		{driver.Tanh, 0, 0}, {driver.Tanh, 19.2, 1}, {driver.Tanh, -1e30, -1},
		{driver.Sigmoid, 0, 0.5}, {driver.Sigmoid, 40, 1}, {driver.Sigmoid, -1000, 0},
	}
	eachSet(t, func(t *testing.T) {
		dev := cpu.Open(driver.Options{})
		for _, typ := range []driver.DType{driver.Float32, driver.Float64} {
			for _, length := range []int{1, 3, 16, 37, 1100} {
				for _, c := range cases {
					got := make([]float64, length)
					m := &driver.Map{Dst: driver.Dense(cpu.Wrap(got), driver.Float64, 1, length)}
					m.Expr.Convert(driver.Float64, m.Expr.Apply(c.op, m.Expr.Scalar(typ, complex(c.x, 0))))
					run(t, dev, m)
					if at := slices.IndexFunc(got, func(y float64) bool { return y != c.want }); at >= 0 {
						t.Errorf("%v: opcode %d of %v is %v at %d of %d, want exactly %v", typ, c.op, c.x, got[at], at, length, c.want)
					}
				}
			}
		}
	})
}
