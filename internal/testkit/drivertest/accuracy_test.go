package drivertest

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
)

const allowedUlps = 8

// sweep returns values of each sign at every exponent of a real type, more
// around 1, and those where functions are known to go wrong.
func sweep(typ driver.DType) []float64 {
	rng := rand.New(rand.NewPCG(1, 2))
	least, greatest := exponents(typ)
	density := 1 + 15*flagOf(Full())
	var sizes []float64
	for e := least; e <= greatest; e++ {
		count := density * (1 + 3*flagOf(typ != driver.Float64) + 24*flagOf(e >= -4 && e <= 9))
		for range count {
			sizes = append(sizes, math.Ldexp(1+rng.Float64(), e))
		}
	}
	for step := typ.Epsilon(); step < 1; step *= 3 {
		sizes = append(sizes, 1+step, 1-step/2)
	}
	for k := 1.0; k < 1e6; k = math.Ceil(k * 1.3) {
		sizes = append(sizes, k*math.Pi/2)
	}
	// Ties for rounding, the largest values that have a fraction, and the tail of erfc.
	sizes = append(sizes, 1.5, 2.5, 0.5-typ.Epsilon()/4, 1/typ.Epsilon()-0.5, 1/typ.Epsilon()+1, 9.1, 26.5, 27.1)
	overflow := float64(greatest+1) * math.Ln2
	sizes = append(sizes, math.Ldexp(2-typ.Epsilon(), greatest), math.Ldexp(1, least), 12, 89, 1000,
		overflow-0.01, overflow+0.01, overflow+0.68, overflow+0.7,
		// The last arguments at which exp, and then sinh and cosh, are finite, and the first beyond.
		88.72283172607422, 88.72283935546875, 709.782712, 709.782712893384, 709.7827128933841,
		89.41598510742188, 89.41599273681641, 710.4758600739439, 710.475860073944,
		// The float32 and float64 nearest to multiples of π/2.
		16367173*0x1p72, 6381956970095103*0x1p797)
	if typ != driver.Float32 {
		sizes = append(sizes, math.Ldexp(typ.Epsilon(), least), math.Ldexp(0.7, least))
	}
	values := append([]float64(nil), specialValues...)
	for _, x := range sizes {
		values = append(values, rounded(typ, x), rounded(typ, -x))
	}
	return values
}

// ulps returns the error of got. A wrong special value is infinitely wrong, but
// that a subnormal float32 may be flushed to zero.
func ulps(typ driver.DType, got, want float64) float64 {
	least, greatest := exponents(typ)
	switch {
	case math.IsNaN(want) || math.IsNaN(got):
		return [...]float64{infinity, 0}[flagOf(math.IsNaN(want) && math.IsNaN(got))]
	case want == 0 && got == 0 && math.Signbit(want) != math.Signbit(got):
		return infinity
	case got == rounded(typ, want), typ == driver.Float32 && got == 0 && math.Abs(want) < 0x1p-126:
		return 0
	case math.IsInf(want, 0):
		return infinity
	}
	_, e := math.Frexp(want)
	if want == 0 {
		e = least
	}
	return math.Abs(got-want) / math.Ldexp(typ.Epsilon(), min(max(e-1, least), greatest))
}

// expectUlps reports the worst of got against want.
func expectUlps(t *testing.T, typ driver.DType, op driver.Opcode, got []complex128, want []float64, arguments ...[]float64) {
	t.Helper()
	worst, at := 0.0, 0
	for i := range want {
		if e := ulps(typ, real(got[i]), want[i]); e > worst {
			worst, at = e, i
		}
	}
	var where []float64
	for _, a := range arguments {
		where = append(where, a[at])
	}
	report := t.Logf
	if worst > allowedUlps || worst > 0 && functionOf(op).Exact {
		report = t.Errorf
	}
	report("%s%v is %v for %v: %.2f ulp", op, where, real(got[at]), want[at], worst)
}

// references keeps what is slow to compute and the same for every back end.
var references = map[string][]float64{}

func reference(key string, count int, f func(i int) float64) []float64 {
	if references[key] == nil {
		for i := range count {
			references[key] = append(references[key], f(i))
		}
	}
	return references[key]
}

// opcodesWith returns the opcodes of the rows of Functions that pass a test.
func opcodesWith(test func(Function) bool) (ops []driver.Opcode) {
	for _, f := range Functions {
		if test(f) {
			ops = append(ops, f.Op)
		}
	}
	return ops
}

// affordable returns those of ops that dev has the time to compile for a type.
func affordable(dev driver.Device, typ driver.DType, ops []driver.Opcode) []driver.Opcode {
	if dev.Info().Kind != driver.SoftwareGPU || Full() || typ != driver.Float16 && typ != driver.Complex128 {
		return ops
	}
	return slices.DeleteFunc(slices.Clone(ops), func(op driver.Opcode) bool { return functionOf(op).sampled })
}

func TestEveryFunctionHasARow(t *testing.T) {
	for op := range driver.OpcodeCount {
		d, f := op.Definition(), functionOf(op)
		if !d.Intrinsic && !d.Loops && f.Real == nil && f.Real2 == nil {
			t.Errorf("Functions has no row for %v", op)
		}
	}
}

func TestRealFunctionsKeepWithin8Ulp(t *testing.T) {
	ops := opcodesWith(func(f Function) bool { return f.Real != nil })
	eachType(t, realTypes, func(t *testing.T, dev driver.Device, typ driver.DType) {
		xs, ops := sweep(typ), affordable(dev, typ, ops)
		for n, got := range evaluateEach(t, dev, ops, column(t, dev, typ, xs)) {
			op := ops[n]
			want := reference(op.String()+typ.String(), len(xs), func(i int) float64 { return Exact(op, xs[i]) })
			expectUlps(t, typ, op, got, want, xs)
		}
	})
}

func TestFunctionsOfTwoArgumentsKeepWithin8Ulp(t *testing.T) {
	eachType(t, realTypes, func(t *testing.T, dev driver.Device, typ driver.DType) {
		// The second argument is near the first in size, or is any value at all.
		values := sweep(typ)
		xs, ys := pairs(typ, func(rng *rand.Rand, x float64) float64 {
			if rng.IntN(2) == 0 {
				return x * rng.NormFloat64()
			}
			return values[rng.IntN(len(values))]
		})
		for _, op := range affordable(dev, typ, opcodesWith(func(f Function) bool { return f.Real2 != nil })) {
			want := reference(op.String()+typ.String(), len(xs), func(i int) float64 { return Exact2(op, xs[i], ys[i]) })
			expectUlps(t, typ, op, evaluate(t, dev, op, column(t, dev, typ, xs), column(t, dev, typ, ys)), want, xs, ys)
		}
	})
}

// pairs returns all pairs of special values, and then each value of the sweep
// with the partner that second gives it.
func pairs(typ driver.DType, second func(rng *rand.Rand, x float64) float64) (xs, ys []float64) {
	for _, x := range specialValues {
		for _, y := range specialValues {
			xs, ys = append(xs, x), append(ys, y)
		}
	}
	rng := rand.New(rand.NewPCG(3, 4))
	for _, x := range sweep(typ) {
		xs, ys = append(xs, x), append(ys, rounded(typ, second(rng, x)))
	}
	return xs, ys
}

func TestPowKeepsWithin8Ulp(t *testing.T) {
	eachType(t, realTypes, func(t *testing.T, dev driver.Device, typ driver.DType) {
		_, greatest := exponents(typ)
		// The results spread over the whole range, where errors in the logarithm grow most.
		xs, ys := pairs(typ, func(rng *rand.Rand, x float64) float64 {
			y := (2*rng.Float64() - 1) * 1.05 * float64(greatest) / math.Log2(math.Abs(x))
			if x < 0 && rng.IntN(4) > 0 {
				return math.Round(y)
			}
			return y
		})
		// Powers just short of overflow, and just past it.
		for _, x := range []float64{1.001, 2, math.E, 10, 1e4, 0.3} {
			x = rounded(typ, x)
			for _, margin := range []float64{-2, -1, 1, 2} {
				edge := float64(greatest+1) / math.Log2(x)
				xs, ys = append(xs, x), append(ys, rounded(typ, edge*(1+margin*typ.Epsilon())))
			}
		}
		want := reference("pow"+typ.String(), len(xs), func(i int) float64 { return ExactPow(xs[i], ys[i]) })
		expectUlps(t, typ, driver.Pow, evaluate(t, dev, driver.Pow, column(t, dev, typ, xs), column(t, dev, typ, ys)), want, xs, ys)
	})
}

func TestArithmeticKeepsWithin8Ulp(t *testing.T) {
	operations := []struct {
		name string
		op   driver.Opcode
		want func(x, y float64) float64
	}{
		{"add", driver.Add, func(x, y float64) float64 { return x + y }},
		{"mul", driver.Mul, func(x, y float64) float64 { return x * y }},
		{"div", driver.Div, func(x, y float64) float64 { return x / y }},
		{"minimum", driver.Minimum, func(x, y float64) float64 { return min(x, y) }},
		{"maximum", driver.Maximum, func(x, y float64) float64 { return max(x, y) }},
		{"less", driver.Less, func(x, y float64) float64 { return float64(flagOf(x < y)) }},
		{"less or equal", driver.LessEqual, func(x, y float64) float64 { return float64(flagOf(x <= y)) }},
		{"equal", driver.Equal, func(x, y float64) float64 { return float64(flagOf(x == y)) }},
	}
	eachType(t, realTypes[:2], func(t *testing.T, dev driver.Device, typ driver.DType) {
		values := sweep(typ)
		xs, ys := pairs(typ, func(rng *rand.Rand, x float64) float64 {
			return [...]float64{x, x * (rng.Float64() + 1), values[rng.IntN(len(values))]}[rng.IntN(3)]
		})
		var ops []driver.Opcode
		for _, o := range operations {
			ops = append(ops, o.op)
		}
		for n, got := range evaluateEach(t, dev, ops, column(t, dev, typ, xs), column(t, dev, typ, ys)) {
			o := operations[n]
			want := reference(o.name+typ.String(), len(xs), func(i int) float64 { return o.want(xs[i], ys[i]) })
			expectUlps(t, typ, o.op, got, want, xs, ys)
		}
	})
}

func TestExactResultsAreExact(t *testing.T) {
	eachType(t, realTypes[:2], func(t *testing.T, dev driver.Device, typ driver.DType) {
		var whole, products, squares []float64
		for n := 1.0; n <= 1000; n++ {
			whole, products, squares = append(whole, n), append(products, n*49), append(squares, n*n)
		}
		expect := func(name string, got []complex128, want func(i int) float64) {
			for i, v := range got {
				if real(v) != want(i) {
					t.Fatalf("%s: result %d is %v, want %v", name, i, real(v), want(i))
				}
			}
		}
		of := func(values ...float64) fixture { return column(t, dev, typ, values) }
		expect("div", evaluate(t, dev, driver.Div, of(products...), of(whole...)), func(int) float64 { return 49 })
		expect("sqrt", evaluate(t, dev, driver.Sqrt, of(squares...)), func(i int) float64 { return whole[i] })
		expect("pow", evaluate(t, dev, driver.Pow, of(-3, -2, 576, 10, 3, 4), of(2, 3, 0.5, 3, 5, -0.5)),
			func(i int) float64 { return []float64{9, -8, 24, 1000, 243, 0.5}[i] })
	})
}
