package fft_test

import (
	"math"
	"math/big"
	"math/cmplx"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

// The reference is the definition, with roots from big floats and sums that carry their
// rounding errors along. Its error is about one rounding of float64 in each output.

var rootTables sync.Map

// rootsOf returns exp(−2πi·k/n) for each k below n.
func rootsOf(n int) []complex128 {
	if table, ok := rootTables.Load(n); ok {
		return table.([]complex128)
	}
	number := func(x float64) *big.Float { return new(big.Float).SetPrec(128).SetFloat64(x) }
	angle, _ := number(0).SetString("-6.283185307179586476925286766559005768394338798750")
	angle.Quo(angle, number(float64(n)))
	// Taylor's series gives the first root, whose powers are the others.
	cos, sin, term := number(0), number(0), number(1)
	for k := range 80 {
		sum := [...]*big.Float{cos, sin}[k%2]
		sum.Add(sum, term)
		if term.Mul(term, angle).Quo(term, number(float64(k+1))); k%2 == 1 {
			term.Neg(term)
		}
	}
	table, re, im, reSin, imSin := make([]complex128, n), number(1), number(0), number(0), number(0)
	for k := range table {
		x, _ := re.Float64()
		y, _ := im.Float64()
		table[k] = complex(x, y)
		reSin.Mul(re, sin)
		imSin.Mul(im, sin)
		re.Mul(re, cos).Sub(re, imSin)
		im.Mul(im, cos).Add(im, reSin)
	}
	rootTables.Store(n, table)
	return table
}

// output returns element k of the transform of x, or of its inverse.
func output(x []complex128, k int, inverse bool) complex128 {
	n, roots := len(x), rootsOf(len(x))
	if inverse {
		k = (n - k) % n
	}
	var sum, lost complex128
	for j, power := 0, 0; j < n; j, power = j+1, power+k {
		if power >= n {
			power -= n
		}
		term := x[j] * roots[power]
		next := sum + term
		added := next - sum
		sum, lost = next, lost+((sum-(next-added))+(term-added))
	}
	if inverse {
		return (sum + lost) / complex(float64(n), 0)
	}
	return sum + lost
}

// grid is a matrix on the host.
type grid [][]complex128

func newGrid(rows, cols int, f func(i, j int) complex128) grid {
	g := make(grid, rows)
	for i := range g {
		g[i] = make([]complex128, cols)
		for j := range cols {
			g[i][j] = f(i, j)
		}
	}
	return g
}

// randomGrid returns values that T holds exactly.
func randomGrid[T tilemat.Element](rows, cols int) grid {
	rng := rand.New(rand.NewPCG(uint64(rows), uint64(cols)))
	return newGrid(rows, cols, func(_, _ int) complex128 {
		return devicetest.Widen([]T{devicetest.Narrow[T](complex(rng.NormFloat64(), rng.NormFloat64()))})[0]
	})
}

func (g grid) t() grid {
	return newGrid(len(g[0]), len(g), func(i, j int) complex128 { return g[j][i] })
}

func (g grid) firstCols(count int) grid {
	return newGrid(len(g), count, func(i, j int) complex128 { return g[i][j] })
}

func (g grid) transformRows(inverse bool) grid {
	return newGrid(len(g), len(g[0]), func(i, k int) complex128 { return output(g[i], k, inverse) })
}

func (g grid) transformColumns(inverse bool) grid { return g.t().transformRows(inverse).t() }

// mirrored returns the spectra of real rows of n elements, whose first halves g gives.
func (g grid) mirrored(n int) grid {
	return newGrid(len(g), n, func(i, k int) complex128 {
		switch {
		case min(k, n-k) >= len(g[i]):
			return 0
		case k == 0 || 2*k == n:
			return complex(real(g[i][k]), 0)
		case 2*k > n:
			return cmplx.Conj(g[i][n-k])
		}
		return g[i][k]
	})
}

func lay[T tilemat.Element](p tilemat.Place, view devicetest.View, g grid) *tilemat.Matrix[T] {
	var data []T
	for _, row := range g {
		for _, v := range row {
			data = append(data, devicetest.Narrow[T](v))
		}
	}
	return devicetest.Lay(p, view, len(g), len(g[0]), data)
}

// tolerance is the bound on the relative error of a transform of n points, in the 2-norm.
func tolerance[T tilemat.Element](n int) float64 {
	return 4 * devicetest.Type[T]().Epsilon() * math.Log2(float64(n))
}

func relativeError(got, want []complex128) float64 {
	var difference, norm float64
	for k, w := range want {
		difference, norm = math.Hypot(difference, cmplx.Abs(got[k]-w)), math.Hypot(norm, cmplx.Abs(w))
	}
	return difference / norm
}

// expectRows checks each row of m, whose members count as lying on top of each other, as
// the result of a transform of n points.
func expectRows[T tilemat.Element](t *testing.T, what string, m *tilemat.Matrix[T], want grid, n int) {
	t.Helper()
	got, cols := devicetest.Values(t, m), len(want[0])
	if m.Count()*m.Rows() != len(want) || m.Cols() != cols {
		t.Fatalf("%s: got a %v, want %d×%d", what, m, len(want), cols)
	}
	for i, row := range want {
		if e := relativeError(got[i*cols:], row); !(e <= tolerance[T](n)) {
			t.Fatalf("%s of %d points: row %d of the %v is off by %.3g, over %.3g", what, n, i, m, e, tolerance[T](n))
		}
	}
}
