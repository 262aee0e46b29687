package drivertest

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
)

// checkScanSteps checks that each cumulative sum lies on the side of the one before
// to which its term points, and equals it if the term is 0.
func checkScanSteps(t *testing.T, dev driver.Device, src fixture, axis driver.Axis) {
	t.Helper()
	dst := newFixture(t, dev, src.Type, shape{src.Rows, src.Cols}, Layout{}, nil)
	mustRun(t, dev, &driver.Scan{Dst: dst.Operand, Src: src.Operand, Axis: axis})
	dst.host = Download(t, dev, dst.Buf, dst.Type, len(dst.host.Values))
	latest := make([]float64, max(src.Rows, src.Cols))
	for i := range src.Rows {
		for j := range src.Cols {
			before := &latest[[...]int{driver.PerRow: i, driver.PerColumn: j}[axis]]
			sum, term := real(dst.at(i, j)), real(src.at(i, j))
			if step := sum - *before; step != 0 && !(step*term > 0) {
				t.Fatalf("%d×%d along axis %d: adding %v at (%d, %d) leads from %v to %v", src.Rows, src.Cols, axis, term, i, j, *before, sum)
			}
			*before = sum
		}
	}
}

func TestScanNeverStepsAgainstItsTerm(t *testing.T) {
	sampledTypes(t, 2, realTypes, func(t *testing.T, dev driver.Device, typ driver.DType) {
		rng := rand.New(rand.NewPCG(13, 14))
		// Terms that are 0, or too small to count, show where two ways of summing meet.
		positive := func() float64 {
			return rounded(typ, [...]float64{0, 0, typ.Epsilon(), 0.1}[rng.IntN(4)]*rng.Float64())
		}
		mixed := func() float64 { return math.Copysign(positive(), rng.Float64()-0.3) }
		shapes := []shape{{1, 60}, {40, 300}, {700, 9}}
		if typ == driver.Float32 || dev.Info().Kind != driver.SoftwareGPU {
			shapes = append(shapes, shape{2, 40000})
		}
		if Full() {
			shapes = append(shapes, shape{4100, 257}, shape{1, 5_000_000})
		}
		for _, s := range shapes {
			for _, part := range []func() float64{positive, mixed} {
				src := newFixture(t, dev, typ, s, Layout{}, func(int, int) complex128 { return complex(part(), 0) })
				for _, axis := range axes {
					checkScanSteps(t, dev, src, axis)
				}
			}
		}
	})
}

// A term that is not finite must not reach the sums before it.
func TestScanOfNonFiniteTerms(t *testing.T) {
	eachType(t, realTypes[:2], func(t *testing.T, dev driver.Device, typ driver.DType) {
		terms := [][2]float64{{infinity, 1}, {-infinity, infinity}, {notANumber, 1}, {1, -infinity}}
		for _, cols := range []int{100, 5000} {
			src := newFixture(t, dev, typ, shape{len(terms), cols}, Layout{}, func(i, j int) complex128 {
				switch j {
				case cols / 2:
					return complex(terms[i][0], 0)
				case cols - 10:
					return complex(terms[i][1], 0)
				}
				return 1
			})
			dst := newFixture(t, dev, typ, shape{src.Rows, cols}, Layout{}, nil)
			mustRun(t, dev, &driver.Scan{Dst: dst.Operand, Src: src.Operand, Axis: driver.PerRow})
			sums := make([]complex128, src.Rows)
			dst.expect(t, dev, func(i, j int) (complex128, float64) {
				sums[i] += src.at(i, j)
				return sums[i], 0
			})
		}
	})
}
