package blas_test

import (
	"errors"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/blas"
	table "github.com/tilemat/tilemat/internal/blas"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func row[T blas.Float](dev *tilemat.Device, values ...complex128) *tilemat.Matrix[T] {
	return (&array[T]{memory: values}).upload(dev)
}

func testSpecialValues[T blas.Float](t *testing.T, dev *tilemat.Device) {
	if !sampled(dev, core.TypeOf[T](), table.FloatTypes, 2) {
		return
	}
	dtype, inf := core.TypeOf[T](), complex(math.Inf(1), 0)
	zero, one, two := core.Narrow[T](0), core.Narrow[T](1), core.Narrow[T](2)

	// The squares of these overflow or underflow, though the norm does not.
	exponent := map[int]int{2: 13, 4: 120, 8: 1020}[dtype.Real().Size()]
	for _, scale := range []float64{math.Ldexp(1, exponent), math.Ldexp(1, -exponent)} {
		s := complex(scale, 0)
		devicetest.Expect(t, blas.Nrm2(row[T](dev, 3*s, 0, -4*s)), 20*scale*dtype.Epsilon(), 5*s)
	}
	devicetest.Expect(t, blas.Nrm2(row[T](dev, 4e-75, -inf, -inf, 1e-76)), 0, inf)
	devicetest.Expect(t, blas.Amax(row[T](dev, 1, -3, 3, 2)), 0, 1)
	devicetest.Expect(t, blas.Amax(row[T](dev, 1, inf, nan, nan)), 0, 2)

	// A zero element does not hide a NaN, as a zero α does.
	a, x := row[T](dev, 1), row[T](dev, nan)
	must(t, blas.Geru(one, row[T](dev, 0), row[T](dev, nan), a), blas.Scal(zero, x))
	devicetest.Expect(t, a, 0, nan)
	devicetest.Expect(t, x, 0, nan)

	// With β = 0 the old target is not read, in edge tiles either.
	const n = 67
	twos := slices.Repeat([]complex128{2}, n*n)
	b, c := tilemat.Ones[T](dev, n, n), tilemat.Full(dev, n+2, n, core.Narrow[T](nan))
	must(t,
		blas.Gemm(two, tilemat.Identity[T](dev, n), b, zero, c.RowRange(0, n)),
		blas.Gemv(two, tilemat.Identity[T](dev, n), b.Row(0), zero, c.Row(n)),
		blas.Gbmv(blas.RowMajor, blas.NoTrans, 0, 0, two, b.Col(0), b.Row(0), zero, c.Row(n+1)),
	)
	devicetest.Expect(t, c, 0, append(twos, twos[:2*n]...)...)
}

func testNaNStaysInTheBand[T blas.Float](t *testing.T, dev *tilemat.Device) {
	if !sampled(dev, core.TypeOf[T](), table.FloatTypes, 2) {
		return
	}
	const n, at = 140, 70
	zero, one := core.Narrow[T](0), core.Narrow[T](1)
	// column returns value, but for NaN from first up to end.
	column := func(value complex128, first, end int) []complex128 {
		return slices.Replace(slices.Repeat([]complex128{value}, n), first, end, slices.Repeat([]complex128{nan}, end-first)...)
	}
	spoiled := func() *tilemat.Matrix[T] { return row[T](dev, column(1, at, at+1)...) }
	square, band := tilemat.Identity[T](dev, n), tilemat.Zeros[T](dev, n, 2)
	product, solved, y := spoiled(), spoiled(), spoiled()
	must(t,
		blas.Trmv(blas.Lower, blas.NoTrans, blas.NonUnit, square, product),
		blas.Trsv(blas.Upper, blas.NoTrans, blas.NonUnit, square, solved),
		blas.Gbmv(blas.RowMajor, blas.NoTrans, 0, 1, one, band, spoiled(), zero, y),
	)
	devicetest.Expect(t, product, 0, column(1, at, n)...)
	devicetest.Expect(t, solved, 0, column(1, 0, at+1)...)
	devicetest.Expect(t, y, 0, column(0, at-1, at+1)...)
}

func TestNaNStaysInTheBand(t *testing.T) {
	eachType(t, testNaNStaysInTheBand[tilemat.Float16], testNaNStaysInTheBand[float32], testNaNStaysInTheBand[float64],
		testNaNStaysInTheBand[complex64], testNaNStaysInTheBand[complex128])
}

func TestSpecialValues(t *testing.T) {
	eachType(t, testSpecialValues[tilemat.Float16], testSpecialValues[float32], testSpecialValues[float64],
		testSpecialValues[complex64], testSpecialValues[complex128])
}

func TestRealScalingKeepsPartsApart(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		x := row[complex64](dev, complex(math.Inf(1), 1))
		must(t, blas.Csscal(2, x))
		devicetest.Expect(t, x, 0, complex(math.Inf(1), 2))
	})
}

func TestMixedPrecisionDots(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		x := row[float32](dev, 4097, 1)
		devicetest.Expect(t, blas.Dsdot(x, x), 0, 4097*4097+1)
		devicetest.Expect(t, blas.Sdsdot(-4096*4098, x, x), 0, 2)
	})
}

func TestOverlapActsAsACopy(t *testing.T) {
	type matrix = *tilemat.Matrix[float32]
	// Each case passes its sources through source, which copies them or does not.
	cases := map[string]func(m matrix, source func(matrix) matrix) error{
		"copy": func(m matrix, source func(matrix) matrix) error {
			return blas.Copy(source(blas.Vector(m, 80, 0, 1)), blas.Vector(m, 80, 1, 1))
		},
		"axpy": func(m matrix, source func(matrix) matrix) error {
			return blas.Axpy(2, source(blas.Vector(m, 81, 0, -1)), blas.Vector(m, 81, 0, 1))
		},
		"omatcopy": func(m matrix, source func(matrix) matrix) error { return blas.Omatcopy(2, source(m).T(), m) },
		"gemv": func(m matrix, source func(matrix) matrix) error {
			return blas.Gemv(1, source(m), source(m.Col(2)), 1, m.Row(2))
		},
		"ger": func(m matrix, source func(matrix) matrix) error {
			return blas.Ger(1, source(m.Col(0)), source(m.Row(0)), m)
		},
		"spr": func(m matrix, source func(matrix) matrix) error {
			return blas.Spr(blas.RowMajor, blas.Upper, 1, source(m.Row(1)), blas.Vector(m, 45, 0, 1))
		},
		"gemm": func(m matrix, source func(matrix) matrix) error { return blas.Gemm(1, source(m), source(m), 1, m) },
		"syr2k": func(m matrix, source func(matrix) matrix) error {
			return blas.Syr2k(blas.Lower, 1, source(m), source(m), 1, m)
		},
		"trmm": func(m matrix, source func(matrix) matrix) error {
			return blas.Trmm(blas.Left, blas.Lower, blas.NoTrans, blas.Unit, 1, source(m), m)
		},
		"trsm": func(m matrix, source func(matrix) matrix) error {
			return blas.Trsm(blas.Right, blas.Upper, blas.NoTrans, blas.Unit, 2, source(m), m)
		},
	}
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		for name, call := range cases {
			if compilesSlowly(dev) && name != "copy" && name != "gemm" {
				continue
			}
			t.Run(name, func(t *testing.T) {
				value := func(i, j int) float32 { return float32((i*i+2*j)%3 - 1) }
				got, want := tilemat.Generate(dev, 9, 9, value), tilemat.Generate(dev, 9, 9, value)
				must(t, call(got, func(m matrix) matrix { return m }), call(want, matrix.Copy))
				devicetest.Expect(t, got, 0, devicetest.Values(t, want)...)
			})
		}

		// Where two targets meet, y is written last.
		x := row[float32](dev, 1, 2, 3, 4)
		must(t, blas.Swap(x, x), blas.Swap(x.ColRange(0, 3), x.ColRange(1, 4)))
		devicetest.Expect(t, x, 0, 2, 1, 2, 3)
	})
}

// The patches of these images do not fit in one temporary, so they are taken in turns.
func TestConvgemmOfManyImages(t *testing.T) {
	dev := devicetest.Device(t, "cpu")
	const count, taps = 5, 64 * 64
	w := blas.Window{Channels: 1, Height: 95, Width: 95, KernelHeight: 64, KernelWidth: 64}
	images := tilemat.Generate(dev, count, 95*95, func(i, _ int) float32 { return float32(i) })
	result := tilemat.Zeros[float32](dev, count, 32*32)
	must(t, blas.Convgemm(w, count, images, tilemat.Ones[float32](dev, 1, taps), result))
	devicetest.Expect(t, result, 0, tabulate(count, 32*32, func(i, _ int) complex128 { return complex(float64(i*taps), 0) }).values...)
}

func TestManySmallProducts(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		const count = 70000 // more than a grid has workgroups along one axis
		a, c := tilemat.Ones[float32](dev, 2, 2), tilemat.Zeros[float32](dev, 2*count, 2)
		must(t, blas.GemmStridedBatched(count, 1, a, 0, a, 0, 0, c.RowRange(0, 2), 4))
		devicetest.Expect(t, c, 0, slices.Repeat([]complex128{2}, 4*count)...)
	})
}

func TestRotg(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		scale := complex(pick(rng, 1, 1e300, 1e-300), 0)
		a, b := draw[complex128](rng)*scale*pick[complex128](rng, 0, 1, 1e-9), draw[complex128](rng)*scale*pick[complex128](rng, 0, 1, 1)
		c, s, r, _ := blas.Rotg(a, b)
		residual := cmplx.Abs(c*a+s*b-r) + cmplx.Abs(c*b-cmplx.Conj(s)*a)
		if imag(c) != 0 || !(residual <= 0x1p-49*real(scale)) || !(cmplx.Abs(c*c+s*cmplx.Conj(s)-1) <= 0x1p-49) {
			t.Fatalf("Rotg(%v, %v) = %v, %v, %v", a, b, c, s, r)
		}
	}
	if c, s, r, z := blas.Rotg[float32](3e37, -4e37); c != -0.6 || s != 0.8 || math.Abs(float64(r)/-5e37-1) > 1e-7 || math.Abs(float64(z*c)-1) > 2e-7 {
		t.Errorf("Rotg(3e37, -4e37) = %v, %v, %v, %v", c, s, r, z)
	}
}

func TestRotmgEndsOnInfinity(t *testing.T) {
	if _, d1, _, _ := blas.Rotmg(math.Inf(1), 1, 1, 1); !math.IsInf(d1, 1) {
		t.Errorf("d1 became %v", d1)
	}
}
