package tilemat_test

import (
	"math"
	"math/cmplx"
	"reflect"
	"slices"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

func truth(b bool) complex128 {
	if b {
		return 1
	}
	return 0
}

func positive(v complex128) complex128 { return complex(math.Abs(real(v)), imag(v)) }

// methodNamed returns a method of one matrix or two, as a function of two.
func methodNamed[T tilemat.Element](name string) func(a, b *tilemat.Matrix[T]) *tilemat.Matrix[T] {
	return func(a, b *tilemat.Matrix[T]) *tilemat.Matrix[T] {
		method := reflect.ValueOf(a).MethodByName(name)
		arguments := []reflect.Value{reflect.ValueOf(b)}
		return method.Call(arguments[:method.Type().NumIn()])[0].Interface().(*tilemat.Matrix[T])
	}
}

func elementwise[T tilemat.Element]() []operation[T] {
	type M = tilemat.Matrix[T]
	type C = complex128
	isInt := devicetest.Type[T]() == driver.Int32
	number := devicetest.Narrow[T]
	var table []operation[T]
	ternary := func(name string, types []driver.DType, run func(a, b, c *M) *M, f func(x, y, z C) C) *operation[T] {
		table = append(table, operation[T]{name: name, types: types, run: run, want: func(a, b, c model) model {
			return tabulate(a.rows, a.cols, func(i, j int) C { return f(a.at(i, j), b.at(i, j), c.at(i, j)) })
		}})
		return &table[len(table)-1]
	}
	binary := func(name string, types []driver.DType, run func(a, b *M) *M, f func(x, y C) C) *operation[T] {
		return ternary(name, types, func(a, b, _ *M) *M { return run(a, b) }, func(x, y, _ C) C { return f(x, y) })
	}
	unary := func(name string, types []driver.DType, run func(*M) *M, f func(C) C) *operation[T] {
		return binary(name, types, func(a, _ *M) *M { return run(a) }, func(x, _ C) C { return f(x) })
	}
	scalar := func(name string, run func(*M, T) *M, f func(x, s C) C) *operation[T] {
		return unary(name, allTypes, func(a *M) *M { return run(a, number(3)) }, func(x C) C { return f(x, 3) })
	}
	add, sub, mul := func(x, y C) C { return x + y }, func(x, y C) C { return x - y }, func(x, y C) C { return x * y }
	div := func(x, y C) C {
		if y == 0 {
			return 0
		}
		return x / y
	}
	pow := func(x, y C) C {
		if isInt {
			return complex(math.Pow(real(x), real(y)), 0)
		}
		return cmplx.Pow(x, y)
	}

	for _, f := range drivertest.Functions {
		types := slices.Clone(realTypes)
		if f.Complex != nil {
			types = append(types, driver.Complex64, driver.Complex128)
		}
		if f.Integers {
			types = append(types, driver.Int32)
		}
		op := binary(f.Op.String(), types, methodNamed[T](f.Op.String()), func(x, y C) C {
			switch {
			case devicetest.Type[T]().IsComplex():
				return f.Complex(x)
			case f.Real2 != nil:
				return complex(f.Real2(real(x), real(y)), 0)
			}
			return complex(f.Real(real(x)), 0)
		})
		op.domain, op.exact = f.Domain, f.Exact
	}
	unary("Neg", allTypes, (*M).Neg, func(x C) C { return -x }).exact = true
	unary("Abs", allTypes, (*M).Abs, func(x C) C { return complex(cmplx.Abs(x), 0) })
	unary("Sign", allTypes, (*M).Sign, func(x C) C { return div(x, complex(cmplx.Abs(x), 0)) })
	unary("Angle", floatTypes, (*M).Angle, func(x C) C { return complex(cmplx.Phase(x), 0) })
	unary("Conj", allTypes, (*M).Conj, cmplx.Conj).exact = true
	unary("Relu", orderedTypes, (*M).Relu, func(x C) C { return complex(max(real(x), 0), 0) }).exact = true
	unary("Clip", orderedTypes, func(a *M) *M { return a.Clip(number(0), number(2)) },
		func(x C) C { return complex(min(max(real(x), 0), 2), 0) }).domain = func(x C) C { return 4 * x }

	binary("Add", allTypes, (*M).Add, add).exact = true
	binary("Sub", allTypes, (*M).Sub, sub).exact = true
	binary("MulElem", allTypes, (*M).MulElem, mul).exact = true
	binary("DivElem", allTypes, (*M).DivElem, div)
	binary("Pow", allTypes, (*M).Pow, pow).domain = positive
	binary("Minimum", orderedTypes, (*M).Minimum, func(x, y C) C { return complex(min(real(x), real(y)), 0) })
	binary("Maximum", orderedTypes, (*M).Maximum, func(x, y C) C { return complex(max(real(x), real(y)), 0) })
	binary("Equal", allTypes, (*M).Equal, func(x, y C) C { return truth(x == y) })
	binary("NotEqual", allTypes, (*M).NotEqual, func(x, y C) C { return truth(x != y) })
	binary("Less", orderedTypes, (*M).Less, func(x, y C) C { return truth(real(x) < real(y)) })
	binary("LessEqual", orderedTypes, (*M).LessEqual, func(x, y C) C { return truth(real(x) <= real(y)) })
	binary("Greater", orderedTypes, (*M).Greater, func(x, y C) C { return truth(real(x) > real(y)) })
	binary("GreaterEqual", orderedTypes, (*M).GreaterEqual, func(x, y C) C { return truth(real(x) >= real(y)) })
	binary("SigmoidGrad", realTypes, (*M).SigmoidGrad, func(e, y C) C { return e * y * (1 - y) })
	binary("TanhGrad", floatTypes, (*M).TanhGrad, func(e, y C) C { return e * (1 - y*y) })
	binary("ReluGrad", orderedTypes, (*M).ReluGrad, func(e, y C) C { return e * truth(real(y) > 0) })

	scalar("AddScalar", (*M).AddScalar, add)
	scalar("SubScalar", (*M).SubScalar, sub)
	scalar("Scale", (*M).Scale, mul)
	scalar("DivScalar", (*M).DivScalar, div)
	scalar("PowScalar", (*M).PowScalar, func(x, _ C) C { return x * x * x })
	scalar("ModScalar", (*M).ModScalar, func(x, s C) C { return x - s*complex(math.Floor(real(x/s)), 0) }).types = orderedTypes
	scalar("ScalarSub", (*M).ScalarSub, func(x, s C) C { return s - x })
	scalar("ScalarDiv", (*M).ScalarDiv, func(x, s C) C { return div(s, x) })
	scalar("Constant", func(a *M, s T) *M { return a.Constant(s).Sub(a) }, func(x, s C) C { return s - x })

	// Negative values become NaN, and the greatest infinite, in types that have such.
	spoil := func(x C) C {
		switch {
		case !isInt && real(x) < 0:
			return cNaN
		case !isInt && real(x) > 0.8:
			return complex(math.Inf(-1), 0)
		}
		return x
	}
	finite := func(x C) bool { return !cmplx.IsNaN(x) && !cmplx.IsInf(x) }
	choose := func(condition bool, x, y C) C {
		if condition {
			return x
		}
		return y
	}
	unary("IsNaN", allTypes, (*M).IsNaN, func(x C) C { return truth(cmplx.IsNaN(x)) }).domain = spoil
	unary("IsFinite", allTypes, (*M).IsFinite, func(x C) C { return truth(finite(x)) }).domain = spoil
	scalar("ReplaceNaN", (*M).ReplaceNaN, func(x, s C) C { return choose(cmplx.IsNaN(x), s, x) }).domain = spoil
	scalar("ReplaceNonFinite", (*M).ReplaceNonFinite, func(x, s C) C { return choose(finite(x), x, s) }).domain = spoil
	ternary("Select", allTypes, (*M).Select, func(mask, x, y C) C { return choose(mask != 0, x, y) }).
		domain = func(x C) C { return choose(real(x) > 0, x, 0) }

	unary("Copy", allTypes, (*M).Copy, func(x C) C { return x }).exact = true
	return table
}

func TestBroadcasting(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		m, across, down := counting(dev, 2, 3), row[float32](dev, 10, 20, 30), row[float32](dev, 100, 200).T()
		exactly(t, m.Add(across), 10, 21, 32, 13, 24, 35)
		exactly(t, down.Add(m), 100, 101, 102, 203, 204, 205)
		exactly(t, across.Add(down), 110, 120, 130, 210, 220, 230)
		exactly(t, row[float32](dev, 1).Add(m), 1, 2, 3, 4, 5, 6)
		if empty := m.RowRange(0, 0).Add(across); empty.Rows() != 0 || empty.Cols() != 3 {
			t.Errorf("0×3 + 1×3 gave %v", empty)
		}
		must(t, m.Assign(across))
		exactly(t, m, 10, 20, 30, 10, 20, 30)
	})
}

func TestConversions(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		exactly(t, tilemat.Convert[int32](row(dev, 1.9, -1.9, 3e9, -inf, nan)), 1, -1, math.MaxInt32, math.MinInt32, 0)
		// By way of float32, the first would be a tie and round down.
		exactly(t, tilemat.Convert[tilemat.Float16](row(dev, 1+0x1p-11+0x1p-40, 1e5)), 1+0x1p-10, complex(math.Inf(1), 0))
		z := tilemat.Complex[complex64](row[float32](dev, 1, 2), row[float32](dev, 3, -4))
		exactly(t, z, 1+3i, 2-4i)
		exactly(t, tilemat.Real[float32](z), 1, 2)
		exactly(t, tilemat.Imag[float32](z.H()), -3, 4)
		expectError(t, tilemat.Convert[float32](z).Err(), tilemat.ErrType, "imaginary")
		expectError(t, tilemat.Real[float64](z).Err(), tilemat.ErrType, "float32")
		expectError(t, tilemat.Complex[complex128](row[float32](dev, 1), row[float32](dev, 1)).Err(), tilemat.ErrType)
	})
}

func TestIntegersWrap(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		m := row[int32](dev, math.MaxInt32, math.MinInt32, -7)
		exactly(t, m.Add(m), -2, 0, -14)
		exactly(t, m.DivElem(row[int32](dev, 0, -1, 2)), 0, math.MinInt32, -3)
	})
}

func TestWholeComparisons(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		is := func(want bool) func(bool, error) {
			return func(got bool, err error) {
				t.Helper()
				if got != want || err != nil {
					t.Errorf("got %v, %v; want %v", got, err, want)
				}
			}
		}
		m, holed := row(dev, 1, 100, inf), row(dev, 1, nan, 3)
		is(true)(m.Contains(ctx, 100))
		is(false)(m.Contains(ctx, nan))
		is(true)(holed.Contains(ctx, nan))
		is(false)(m.ColRange(0, 0).Contains(ctx, 1))
		is(true)(m.ArrayEqual(ctx, row(dev, 1, 100, inf)))
		is(false)(m.ArrayEqual(ctx, m.T()))
		is(false)(m.ArrayEqual(ctx, holed))
		is(true)(m.AllClose(ctx, row(dev, 1.05, 100.9, inf), 0.01, 0.05))
		is(false)(m.AllClose(ctx, row(dev, 1.07, 100, inf), 0.01, 0.05))
		is(false)(m.AllClose(ctx, row(dev, 1, inf, inf), 0.01, 0.05))
		is(false)(m.AllClose(ctx, row[float32](dev, 1, 100, 3e38), 2, 0))
		is(false)(holed.ArrayEqual(ctx, holed))
		is(true)(holed.ArrayEqual(ctx, holed, tilemat.EqualNaN()))
		is(true)(holed.AllClose(ctx, holed, 0, 0, tilemat.EqualNaN()))
		is(false)(row[int32](dev, math.MaxInt32).AllClose(ctx, row[int32](dev, math.MinInt32), 0, 1))
		is(true)(row(dev, 1+1i).AllClose(ctx, row(dev, 1+1.1i), 0, 0.11))
	})
}

func TestAngleOfZerosAndInfinities(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		const pi, tolerance = math.Pi, 8 * 0x1p-22
		minus0 := float32(math.Copysign(0, -1))
		devicetest.Expect(t, row(dev, 0, minus0, -inf, inf, nan).Angle(), tolerance, 0, pi, pi, 0, cNaN)
		devicetest.Expect(t, row(dev, complex(-1, minus0), complex(-inf, inf), -2i).Angle(), tolerance, -pi, 3*pi/4, -pi/2)
	})
}

func TestSelectTakesAnInt32Mask(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		mask, a := row[int32](dev, 0, math.MinInt32, 1), counting(dev, 2, 3)
		exactly(t, tilemat.Select(mask, a, a.Constant(nan)), cNaN, 1, 2, cNaN, 4, 5)
	})
	dev := cpu(t)
	mask, halves := row[int32](dev, 0, 1<<20), row(dev, tilemat.NewFloat16(1), tilemat.NewFloat16(2))
	link := tilemat.Select(mask.Link(), halves, halves.Neg())
	must(t, mask.Set(0, 0, 1))
	exactly(t, link.T(), 1, 2)
	exactly(t, tilemat.Select(tilemat.Stack(mask, mask.Scale(0)), row(dev, 1i), row(dev, 2i)), 1i, 1i, 2i, 2i)
	expectError(t, tilemat.Select(mask, counting(dev, 1, 3), counting(dev, 1, 3)).Err(), tilemat.ErrShape)
	expectError(t, tilemat.Select(nil, halves, halves).Err(), tilemat.ErrArgument)
	expectError(t, tilemat.Select(mask, nil, halves).Err(), tilemat.ErrArgument)
}
