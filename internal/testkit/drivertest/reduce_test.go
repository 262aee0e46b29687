package drivertest

import (
	"math"
	"math/big"
	"math/cmplx"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
)

var (
	axes = []driver.Axis{driver.All, driver.PerRow, driver.PerColumn}
	// The larger shapes take several passes, in each direction.
	reduceShapes = []shape{{1, 1}, {3, 5}, {1, 300}, {67, 1}, {31, 37}, {65, 70}, {3, 9001}, {700, 33}}
)

// line returns the values that reduce to element (i, j) of the result.
func (f *fixture) line(axis driver.Axis, i, j int) (values []complex128) {
	top, bottom, left, right := 0, f.Rows, 0, f.Cols
	switch axis {
	case driver.PerRow:
		top, bottom = i, i+1
	case driver.PerColumn:
		left, right = j, j+1
	}
	for r := top; r < bottom; r++ {
		for c := left; c < right; c++ {
			values = append(values, f.at(r, c))
		}
	}
	return values
}

// checkReduce runs op on src along each axis.
func checkReduce(t *testing.T, dev driver.Device, src fixture, op driver.Reduce, result driver.DType, want func([]complex128) (complex128, float64)) {
	t.Helper()
	op.Rows, op.Cols = src.Rows, src.Cols
	op.Expr.Load(src.Operand)
	for n, s := range []shape{{1, 1}, {src.Rows, 1}, {1, src.Cols}} {
		dst := newFixture(t, dev, result, s, someLayouts[(n+src.Rows)%5], nil)
		op.Dst, op.Axis = dst.Operand, axes[n]
		mustRun(t, dev, &op)
		dst.expect(t, dev, func(i, j int) (complex128, float64) { return want(src.line(op.Axis, i, j)) })
	}
}

// eachSource calls check with random operands of many shapes and layouts.
func eachSource(t *testing.T, dev driver.Device, typ driver.DType, value func(i, j int) complex128, check func(src fixture)) {
	for n, s := range reduceShapes {
		for l, layout := range []Layout{someLayouts[n%2], someLayouts[2+n%3]} {
			// The larger shapes take turns on the layouts.
			if s.rows*s.cols < 1000 || l == (n+int(typ))%2 || Full() {
				check(newFixture(t, dev, typ, s, layout, value))
			}
		}
	}
	if typ == driver.Float32 || Full() {
		for _, s := range []shape{{300, 301}, {30011, 3}}[:1+flagOf(Full())] {
			check(newFixture(t, dev, typ, s, Layout{}, value))
		}
	}
}

// total keeps a sum exactly enough, and the error that a device's may have.
type total struct {
	re, im big.Float
	size   float64
	count  int
}

func (s *total) add(v complex128) {
	s.re.SetPrec(exactBits).Add(&s.re, big.NewFloat(real(v)))
	s.im.SetPrec(exactBits).Add(&s.im, big.NewFloat(imag(v)))
	s.size += cmplx.Abs(v)
	s.count++
}

func (s *total) value(typ driver.DType) (complex128, float64) {
	re, _ := s.re.Float64()
	im, _ := s.im.Float64()
	if typ == driver.Int32 {
		return complex(float64(int32(int64(re))), 0), 0
	}
	v := complex(re, im)
	return v, (2+math.Log2(float64(s.count+1)))*typ.Compute().Epsilon()*s.size + typ.Epsilon()*cmplx.Abs(v)
}

func TestReduceSum(t *testing.T) {
	sampledTypes(t, 3, driver.DTypes[:], func(t *testing.T, dev driver.Device, typ driver.DType) {
		check := func(src fixture) {
			checkReduce(t, dev, src, driver.Reduce{Kind: driver.Sum}, typ, func(values []complex128) (complex128, float64) {
				var sum total
				for _, v := range values {
					sum.add(v)
				}
				return sum.value(typ)
			})
		}
		eachSource(t, dev, typ, seeded(typ, 1), check)
		check(newFixture(t, dev, typ, shape{0, 3}, Layout{}, nil))
	})
}

func TestReduceProduct(t *testing.T) {
	types := []driver.DType{driver.Float64, driver.Float32, driver.Int32, driver.Complex64, driver.Complex128, driver.Float16}
	sampledTypes(t, 1, types, func(t *testing.T, dev driver.Device, typ driver.DType) {
		// Odd integers never wrap to 0, and values near ±1 stay within range.
		random := seeded(typ, 1)
		value := func(i, j int) complex128 {
			if typ == driver.Int32 {
				return 2*random(i, j) + 1
			}
			return roundedComplex(typ, (1+random(i, j)/128)*complex(math.Copysign(1, real(random(j, i))), 0))
		}
		for n, s := range []shape{{0, 3}, {3, 5}, {300, 7}, {2, 9001}} {
			src := newFixture(t, dev, typ, s, someLayouts[n], value)
			checkReduce(t, dev, src, driver.Reduce{Kind: driver.Product}, typ, func(values []complex128) (complex128, float64) {
				product, wrapped := complex(1, 0), int32(1)
				for _, v := range values {
					product, wrapped = product*v, wrapped*int32(real(v))
				}
				if typ == driver.Int32 {
					return complex(float64(wrapped), 0), 0
				}
				return product, (2*float64(len(values))*typ.Compute().Epsilon() + typ.Epsilon()) * cmplx.Abs(product)
			})
		}
	})
}

func TestReduceNormKeepsItsRange(t *testing.T) {
	sampledTypes(t, 2, []driver.DType{driver.Float32, driver.Float64, driver.Complex64}, func(t *testing.T, dev driver.Device, typ driver.DType) {
		check := func(src fixture) {
			checkReduce(t, dev, src, driver.Reduce{Kind: driver.Norm}, typ.Real(), func(values []complex128) (complex128, float64) {
				squares, special := bigOf(0), 0.0
				for _, v := range values {
					if size := cmplx.Abs(v); size <= math.MaxFloat64 {
						squares.Add(squares, bigMul(bigOf(size), bigOf(size)))
					} else {
						special += size
					}
				}
				norm, _ := bigSqrt(squares).Float64()
				return complex(norm+special, 0), (4 + math.Log2(float64(len(values)+1))) * typ.Epsilon() * norm
			})
		}
		eachSource(t, dev, typ, seeded(typ, 1), check)
		check(newFixture(t, dev, typ, shape{0, 3}, Layout{}, nil))
		least, greatest := exponents(typ)
		check(newFixture(t, dev, typ, shape{(greatest - least - 8) / 2, 4}, Layout{}, func(i, j int) complex128 {
			return complex(math.Ldexp(1.25, least+2*i+j), 0)
		}))
		special := [][]float64{{1e-30, -infinity, -infinity}, {notANumber, infinity, 1}, {0, 0, 0}}
		check(newFixture(t, dev, typ, shape{3, 3}, Layout{}, func(i, j int) complex128 { return complex(special[i][j], 0) }))
	})
}

// firstExtreme returns the index that op picks.
func firstExtreme(op driver.Reduce, values []complex128) (best int) {
	sign := float64(1 - 2*flagOf(op.Kind == driver.Min || op.Kind == driver.ArgMin))
	for i, v := range values {
		x, leader := sign*real(v), sign*real(values[best])
		if math.IsNaN(x) && !op.SkipNaN {
			return i
		}
		if x > leader || math.IsNaN(leader) && !math.IsNaN(x) {
			best = i
		}
	}
	return best
}

func TestReduceExtremes(t *testing.T) {
	sampledTypes(t, 2, []driver.DType{driver.Float32, driver.Float64, driver.Int32, driver.Float16}, func(t *testing.T, dev driver.Device, typ driver.DType) {
		check := func(src fixture) {
			for n := range 8 {
				op := driver.Reduce{Kind: driver.Min + driver.Reduction(n/2), SkipNaN: n%2 == 1}
				// Skipping NaN is only a parameter of the same kernel.
				if op.SkipNaN && src.Rows*src.Cols > 1000 {
					continue
				}
				indexed := op.Kind >= driver.ArgMin
				checkReduce(t, dev, src, op, [...]driver.DType{typ, driver.Int32}[flagOf(indexed)], func(values []complex128) (complex128, float64) {
					best := firstExtreme(op, values)
					return [...]complex128{values[best], complex(float64(best), 0)}[flagOf(indexed)], 0
				})
			}
		}
		// Few distinct values, all negative, make many ties.
		random := seeded(driver.Int32, 1)
		eachSource(t, dev, typ, func(i, j int) complex128 { return complex(math.Round(real(random(i, j))/200)-200, 0) }, check)
		special := []float64{math.MinInt32, math.MinInt32, math.MaxInt32, math.MaxInt32, 0}
		if typ != driver.Int32 {
			special = []float64{notANumber, notANumber, -infinity, infinity, negativeZero, 0, 1}
		}
		n := len(special)
		check(newFixture(t, dev, typ, shape{n * n, 2}, Layout{}, func(i, j int) complex128 {
			return complex(special[[...]int{i / n, i % n}[j]], 0)
		}))
	})
}

func checkScan(t *testing.T, dev driver.Device, src fixture, axis driver.Axis, layout Layout) {
	t.Helper()
	dst := newFixture(t, dev, src.Type, shape{src.Rows, src.Cols}, layout, nil)
	mustRun(t, dev, &driver.Scan{Dst: dst.Operand, Src: src.Operand, Axis: axis})
	sums := make([]total, max(src.Rows, src.Cols))
	dst.expect(t, dev, func(i, j int) (complex128, float64) {
		sum := &sums[[...]int{driver.PerRow: i, driver.PerColumn: j}[axis]]
		sum.add(src.at(i, j))
		return sum.value(src.Type)
	})
}

func TestScan(t *testing.T) {
	sampledTypes(t, 3, driver.DTypes[:], func(t *testing.T, dev driver.Device, typ driver.DType) {
		for n, s := range []shape{{0, 3}, {1, 1}, {3, 16}, {17, 33}, {300, 2}, {2, 4100}} {
			src := newFixture(t, dev, typ, s, someLayouts[n%5], seeded(typ, 1))
			for a, axis := range axes {
				checkScan(t, dev, src, axis, someLayouts[(n+a)%5])
			}
		}
	})
}

// Long lines that follow memory take a kernel of their own, in one tile or in several.
func TestScanOfLongLines(t *testing.T) {
	sampledTypes(t, 1, driver.DTypes[:], func(t *testing.T, dev driver.Device, typ driver.DType) {
		source := func(s shape, l Layout) fixture { return newFixture(t, dev, typ, s, l, seeded(typ, 1)) }
		checkScan(t, dev, source(shape{13, 511}, Layout{}), driver.All, Layout{})
		checkScan(t, dev, source(shape{3, 5051}, someLayouts[2]), driver.PerRow, someLayouts[4])
		checkScan(t, dev, source(shape{513, 9}, someLayouts[3]), driver.PerColumn, Layout{})
		if Full() {
			checkScan(t, dev, source(shape{130, 511}, someLayouts[2]), driver.All, Layout{})
			checkScan(t, dev, source(shape{1100, 1031}, Layout{}), driver.All, Layout{})
			checkScan(t, dev, source(shape{1100, 1031}, Layout{}), driver.PerColumn, Layout{})
			checkScan(t, dev, source(shape{4100, 257}, Layout{}), driver.PerRow, Layout{})
		}
	})
}
