package drivertest

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
)

// The residual suite of package linalg covers what these primitives compute.
// The cases here pin down the rest of their contract.

// panelCase is a buffer of NaN in which operands are laid out by columns, with
// gaps between them.
type panelCase struct {
	*testing.T
	dev           driver.Device
	before, after *Shadow
	buf           driver.Buffer
	random        *rand.Rand
}

// eachPanelCase gives a software GPU the first few types.
func eachPanelCase(t *testing.T, few int, shapes [][2]int, test func(c *panelCase, rows, cols int)) {
	types := []driver.DType{driver.Float32, driver.Complex64, driver.Float64, driver.Complex128}
	sampledTypes(t, few, types, func(t *testing.T, dev driver.Device, elem driver.DType) {
		for _, s := range shapes {
			t.Run(fmt.Sprintf("%dx%d", s[0], s[1]), func(t *testing.T) {
				test(&panelCase{T: t, dev: dev, before: &Shadow{Type: elem}, random: rand.New(rand.NewPCG(1, 2))}, s[0], s[1])
			})
		}
	})
}

// lay adds an operand. Where value is nil, it is left as NaN.
func (c *panelCase) lay(rows, cols int, value func(i, j int) complex128) *driver.Operand {
	o := &driver.Operand{Type: c.before.Type, Offset: len(c.before.Values) + 1, Rows: rows, Cols: cols, RowStride: 1, ColStride: rows + 1}
	for range 2 + cols*(rows+1) {
		c.before.Values = append(c.before.Values, complex(math.NaN(), 0))
	}
	for k := 0; value != nil && k < rows*cols; k++ {
		c.before.Set(o, 0, k%rows, k/rows, value(k%rows, k/rows))
	}
	return o
}

// value returns a random number that every type holds exactly.
func (c *panelCase) value(_, _ int) complex128 {
	part := func() float64 { return float64(c.random.IntN(2049)-1024) / 1024 }
	if c.before.Type.IsComplex() {
		return complex(part(), part())
	}
	return complex(part(), 0)
}

// run runs the primitive, after it has given the operands their buffer.
func (c *panelCase) run(op func() driver.Op, operands ...*driver.Operand) {
	c.buf = c.before.Upload(c, c.dev)
	defer c.dev.Free(c.buf)
	for _, o := range operands {
		o.Buf = c.buf
	}
	if err := c.dev.Run(op(), nil); err != nil {
		c.Fatal(err)
	}
	c.after = Download(c, c.dev, c.buf, c.before.Type, len(c.before.Values))
}

// expect requires the buffer to hold what the reference has left in before.
func (c *panelCase) expect(epsilons float64) {
	for at, want := range c.before.Values {
		got := c.after.Values[at]
		if cmplx.IsNaN(want) != cmplx.IsNaN(got) || cmplx.Abs(got-want) > epsilons*c.before.Type.Epsilon()*(1+cmplx.Abs(want)) {
			c.Fatalf("element %d of the buffer is %v, want %v", at, got, want)
		}
	}
}

func TestLUPanel(t *testing.T) {
	eachPanelCase(t, 1, [][2]int{{3, 1}, {37, 35}, {70, 19}, {500, 33}, {1000, 17}, {2000, 32}, {2100, 19}, {4200, 18}, {8300, 7}, {16500, 7}}, func(c *panelCase, rows, width int) {
		const start = 2
		a := c.lay(rows, start+width+1, func(i, j int) complex128 {
			switch {
			case j == start && i >= rows/2: // a tie, which the first row wins
				return 3
			case j == start+5:
				return 0
			}
			return c.value(i, j)
		})
		swaps := (&Shadow{Type: driver.Int32, Values: make([]complex128, width)}).Upload(c, c.dev)
		defer c.dev.Free(swaps)
		c.run(func() driver.Op {
			return &driver.LUPanel{A: *a, Start: start, Pivots: driver.Dense(swaps, driver.Int32, width, 1)}
		}, a)

		s, size := c.before, func(v complex128) float64 { return math.Abs(real(v)) + math.Abs(imag(v)) }
		for step, got := range Download(c, c.dev, swaps, driver.Int32, width).Values {
			k, best := start+step, start+step
			for i := k; i < rows; i++ {
				if size(s.At(a, 0, i, k)) > size(s.At(a, 0, best, k)) {
					best = i
				}
			}
			if int(real(got)) != best {
				c.Fatalf("the pivot of column %d is in row %v, want %d", k, real(got), best)
			}
			for j := range a.Cols {
				x, y := a.Index(k, j), a.Index(best, j)
				s.Values[x], s.Values[y] = s.Values[y], s.Values[x]
			}
			for i := k + 1; i < rows && s.At(a, 0, k, k) != 0; i++ {
				s.Values[a.Index(i, k)] /= s.At(a, 0, k, k)
				for j := k + 1; j < start+width; j++ {
					s.Values[a.Index(i, j)] -= s.At(a, 0, i, k) * s.At(a, 0, k, j)
				}
			}
		}
		c.expect(16 * float64(width))
	})
}

func TestCholeskyPanel(t *testing.T) {
	eachPanelCase(t, 2, [][2]int{{1, 1}, {45, 7}, {300, driver.MaxCholeskyPanel - 3}}, func(c *panelCase, rows, cols int) {
		a := c.lay(rows, cols, func(i, j int) complex128 {
			switch {
			case i < j:
				return complex(math.NaN(), 0)
			case i == rows-1 && j == rows-1: // not positive definite
				return -1
			case i == j:
				return complex(float64(2*cols), 0)
			}
			return c.value(i, j)
		})
		l := c.lay(rows, cols, nil)
		c.run(func() driver.Op { return &driver.CholeskyPanel{L: *l, A: *a} }, a, l)

		s := c.before
		for j := range cols {
			for i := j; i < rows; i++ {
				v := s.At(a, 0, i, j)
				for k := range j {
					v -= s.At(l, 0, i, k) * cmplx.Conj(s.At(l, 0, j, k))
				}
				if i == j {
					s.Set(l, 0, i, j, complex(math.Sqrt(max(real(v), 0)), 0))
				} else {
					s.Set(l, 0, i, j, v/s.At(l, 0, j, j))
				}
			}
		}
		c.expect(16)
	})
}

func TestReflect(t *testing.T) {
	eachPanelCase(t, 1, [][2]int{{1, 0}, {3, 2}, {4, 2}, {70, 11}, {4201, 9}}, func(c *panelCase, rows, cols int) {
		// The sizes pick the cases: by rows, a leading 0, and a negligible column.
		both := c.lay(rows, 1+cols, c.value)
		if rows%2 == 1 && rows > 1 {
			*both = c.lay(1+cols, rows, c.value).H()
		}
		x, a := both.Block(0, 0, rows, 1), both.Block(0, 1, rows, cols)
		s := c.before
		if rows == 3 {
			s.Set(&x, 0, 0, 0, 0)
		}
		for i := 0; rows == 4 && i < rows; i++ {
			s.Set(&x, 0, i, 0, complex(math.Sqrt(driver.Negligible(s.Type))/4, 0))
		}
		v, beta := c.lay(rows, 1, nil), c.lay(1, 1, nil)
		c.run(func() driver.Op { return &driver.Reflect{A: a, X: x, V: *v, Beta: *beta} }, &a, &x, v, beta)

		c.reflect(&driver.Reflect{A: a, X: x, V: *v, Beta: *beta}, rows == 4)
		c.expect(32)
	})
}

// reflect is the reference for op, where X is known to be negligible or not.
func (c *panelCase) reflect(op *driver.Reflect, negligible bool) {
	s, a, x, v := c.before, &op.A, &op.X, &op.V
	first, norm := s.At(x, 0, 0, 0), 0.0
	for i := range x.Rows {
		norm = math.Hypot(norm, cmplx.Abs(s.At(x, 0, i, 0)))
	}
	shift, scale := cmplx.Rect(norm, cmplx.Phase(first)), complex(1/math.Sqrt(norm*(norm+cmplx.Abs(first))), 0)
	if first == 0 {
		shift = complex(norm, 0)
	}
	if negligible {
		shift, scale = -first, 0
	}
	s.Set(&op.Beta, 0, 0, 0, -shift)
	for i := range x.Rows {
		s.Set(v, 0, i, 0, s.At(x, 0, i, 0)*scale)
	}
	s.Set(v, 0, 0, 0, (first+shift)*scale)
	for j := range a.Cols {
		var product complex128
		for i := range x.Rows {
			product += cmplx.Conj(s.At(v, 0, i, 0)) * s.At(a, 0, i, j)
		}
		for i := range x.Rows {
			s.Set(a, 0, i, j, s.At(a, 0, i, j)-s.At(v, 0, i, 0)*product)
		}
	}
}

func TestQRPanel(t *testing.T) {
	eachPanelCase(t, 2, [][2]int{{1, 1}, {6, 6}, {70, 11}, {1300, 9}, {8300, 3}}, func(c *panelCase, rows, cols int) {
		const zeroColumn = 5
		a := c.lay(rows, cols, func(i, j int) complex128 {
			switch j {
			case zeroColumn:
				return 0
			case i: // Far from 0, so that rounding cannot turn a reflector.
				return 4
			}
			return c.value(i, j)
		})
		v, beta := c.lay(rows, cols, nil), c.lay(cols, 1, nil)
		c.run(func() driver.Op { return &driver.QRPanel{A: *a, V: *v, Beta: *beta} }, a, v, beta)

		for j := range cols {
			c.reflect((&driver.QRPanel{A: *a, V: *v, Beta: *beta}).Reflection(j), j == zeroColumn)
			for i := j; i < rows; i++ { // These may hold anything.
				c.before.Set(a, 0, i, j, c.after.At(a, 0, i, j))
			}
		}
		c.expect(32)
	})
}

func TestTridiagonalStep(t *testing.T) {
	// A shape is the order, and 1 if there is a step before.
	eachPanelCase(t, 2, [][2]int{{2, 0}, {2, 1}, {3, 1}, {6, 0}, {71, 1}, {530, 1}}, func(c *panelCase, n, updates int) {
		s := c.before
		a := c.lay(n, n, c.value)
		eachElement(a, func(_, i, j int) {
			if i <= j {
				s.Set(a, 0, i, j, (s.At(a, 0, i, j)+cmplx.Conj(s.At(a, 0, j, i)))/2)
				s.Set(a, 0, j, i, cmplx.Conj(s.At(a, 0, i, j)))
			}
		})
		// This v has a squared norm of 2 only roughly, which the formula for H·A·H does not need.
		lastV := c.lay(updates*n, 1, func(i, j int) complex128 {
			return c.value(i, j) / complex(math.Exp2(math.Round(math.Log2(float64(n))/2)), 0)
		})
		timesA := func(x *driver.Operand, i int) (sum complex128) {
			for k, skipped := 0, n-x.Rows; k < x.Rows; k++ {
				sum += s.At(a, 0, skipped+i, skipped+k) * s.At(x, 0, k, 0)
			}
			return sum
		}
		lastY := c.lay(updates*n, 1, func(i, _ int) complex128 { return timesA(lastV, i) })
		v, y, beta := c.lay(n-1, 1, nil), c.lay(n-1, 1, nil), c.lay(1, 1, nil)
		c.run(func() driver.Op {
			return &driver.TridiagonalStep{A: *a, LastV: *lastV, LastY: *lastY, V: *v, Y: *y, Beta: *beta}
		}, a, lastV, lastY, v, y, beta)

		// H·A·H, by one reflection from each side.
		original := slices.Clone(s.Values)
		for _, side := range []driver.Operand{*a, a.H()} {
			for j := range updates * n {
				var product complex128
				for i := range n {
					product += cmplx.Conj(s.At(lastV, 0, i, 0)) * s.At(&side, 0, i, j)
				}
				for i := range n {
					s.Set(&side, 0, i, j, s.At(&side, 0, i, j)-s.At(lastV, 0, i, 0)*product)
				}
			}
		}
		c.reflect(&driver.Reflect{X: a.Block(1, 0, n-1, 1), V: *v, Beta: *beta}, n == 2)
		for i := range n - 1 {
			s.Set(y, 0, i, 0, timesA(v, i))
			s.Values[a.Index(i+1, 0)], s.Values[a.Index(0, i+1)] = original[a.Index(i+1, 0)], original[a.Index(0, i+1)]
		}
		c.expect(32)
	})
}
