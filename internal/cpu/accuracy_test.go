package cpu_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/drivertest"
)

const precision = 160

func number(x float64) *big.Float { return new(big.Float).SetPrec(precision).SetFloat64(x) }

func plus(x, y *big.Float) *big.Float  { return new(big.Float).Add(x, y) }
func minus(x, y *big.Float) *big.Float { return new(big.Float).Sub(x, y) }
func times(x, y *big.Float) *big.Float { return new(big.Float).Mul(x, y) }
func over(x, y *big.Float) *big.Float  { return new(big.Float).Quo(x, y) }

func rounded(x *big.Float) float64 {
	f, _ := x.Float64()
	return f
}

// series sums terms, each of which is the last one times ratio(n), from n = 1.
func series(term *big.Float, ratio func(n float64) *big.Float) *big.Float {
	sum := term
	for n := 1.0; term.Sign() != 0 && term.MantExp(nil) > sum.MantExp(nil)-int(sum.Prec()); n++ {
		term = times(term, ratio(n))
		sum = plus(sum, term)
	}
	return sum
}

// longPi, as 6·asin ½, has bits enough to reduce any float64.
var longPi = series(number(3).SetPrec(1300), func(n float64) *big.Float {
	return over(number((2*n-1)*(2*n-1)).SetPrec(1300), number(8*n*(2*n+1)))
})

func bigExpm1(x *big.Float) *big.Float {
	if math.Abs(rounded(x)) > 0x1p-4 {
		m := bigExpm1(times(x, number(0.5)))
		return times(m, plus(m, number(2)))
	}
	return series(x, func(n float64) *big.Float { return over(x, number(n+1)) })
}

func bigExp(x *big.Float) *big.Float {
	if x.Sign() < 0 {
		return over(number(1), bigExp(minus(number(0), x)))
	}
	return plus(bigExpm1(x), number(1))
}

func bigSin(x *big.Float) *big.Float {
	halfTurns, _ := plus(over(x, longPi), number(math.Copysign(0.5, rounded(x)))).Int(nil)
	r := minus(x, times(new(big.Float).SetInt(halfTurns), longPi)).SetPrec(precision)
	sum := series(r, func(n float64) *big.Float { return over(times(r, r), number(-2*n*(2*n+1))) })
	return times(sum, number(1-2*float64(halfTurns.Bit(0))))
}

func bigCos(x *big.Float) *big.Float { return bigSin(plus(x, times(longPi, number(0.5)))) }
func bigTan(x *big.Float) *big.Float { return over(bigSin(x), bigCos(x)) }

func bigSinh(x *big.Float) *big.Float {
	return times(minus(bigExpm1(x), bigExpm1(minus(number(0), x))), number(0.5))
}

func bigCosh(x *big.Float) *big.Float {
	e := bigExp(x)
	return times(plus(e, over(number(1), e)), number(0.5))
}

func bigTanh(x *big.Float) *big.Float { return over(bigSinh(x), bigCosh(x)) }

// inverse solves f(y) = x by Newton's method, from a guess.
func inverse(f, slope func(*big.Float) *big.Float, guess func(float64) float64) func(*big.Float) *big.Float {
	return func(x *big.Float) *big.Float {
		y := number(guess(rounded(x)))
		for range 2 {
			y = minus(y, over(minus(f(y), x), slope(y)))
		}
		return y
	}
}

func inverseSquare(f func(*big.Float) *big.Float) func(*big.Float) *big.Float {
	return func(x *big.Float) *big.Float { return over(number(1), times(f(x), f(x))) }
}

var bigLog = inverse(bigExp, bigExp, func(x float64) float64 { return math.Log2(x) * math.Ln2 })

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
		exact     func(*big.Float) *big.Float
		special   func(float64) float64
	}{
		"exp":  {driver.Exp, -760, 760, bigExp, math.Exp},
		"log":  {driver.Log, 0, all, bigLog, math.Log},
		"sin":  {driver.Sin, -all, all, bigSin, math.Sin},
		"cos":  {driver.Cos, -all, all, bigCos, math.Cos},
		"tan":  {driver.Tan, -all, all, bigTan, math.Tan},
		"asin": {driver.Asin, -1, 1, inverse(bigSin, bigCos, asinGuess), math.Asin},
		"acos": {driver.Acos, -1, 1, func(x *big.Float) *big.Float {
			return minus(times(longPi, number(0.5)), inverse(bigSin, bigCos, asinGuess)(x))
		}, math.Acos},
		"atan":  {driver.Atan, -1e9, 1e9, inverse(bigTan, inverseSquare(bigCos), math.Atan), math.Atan},
		"sinh":  {driver.Sinh, -720, 720, bigSinh, math.Sinh},
		"cosh":  {driver.Cosh, -720, 720, bigCosh, math.Cosh},
		"tanh":  {driver.Tanh, -30, 30, bigTanh, math.Tanh},
		"asinh": {driver.Asinh, -all, all, inverse(bigSinh, bigCosh, math.Asinh), math.Asinh},
		"acosh": {driver.Acosh, 1, all, inverse(bigCosh, bigSinh, math.Acosh), math.Acosh},
		"atanh": {driver.Atanh, -1, 1, inverse(bigTanh, inverseSquare(bigCosh), math.Atanh), math.Atanh},
		"sigmoid": {driver.Sigmoid, -760, 760, func(x *big.Float) *big.Float { return over(bigExp(x), plus(bigExp(x), number(1))) },
			func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }},
	} {
		t.Run(name, func(t *testing.T) {
			for _, typ := range []driver.DType{driver.Float32, driver.Float64} {
				var want []float64
				xs := arguments(typ, f.low, f.high)
				for _, x := range xs {
					want = append(want, rounded(f.exact(number(x))))
				}
				for _, x := range []float64{0, math.Copysign(0, -1), 1, -1, 2, -2, 1000, -1000, math.Inf(1), math.Inf(-1), math.NaN()} {
					xs, want = append(xs, x), append(want, f.special(x))
				}
				checkFunction(t, f.op, typ, want, xs)
			}
		})
	}
}

func asinGuess(x float64) float64 { return math.Atan(x / math.Sqrt((1-x)*(1+x))) }

func TestAccuracyOfPow(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for typ, reach := range map[driver.DType]float64{driver.Float32: 100, driver.Float64: 745} {
		var ys, want []float64
		xs := arguments(typ, 0, math.MaxFloat64)
		for _, x := range xs {
			log := bigLog(number(x))
			y := float64(float32((2*rng.Float64() - 1) * reach / max(1e-17, math.Abs(rounded(log)))))
			ys, want = append(ys, y), append(want, rounded(bigExp(times(number(y), log))))
		}
		checkFunction(t, driver.Pow, typ, want, xs, ys)
	}
}
