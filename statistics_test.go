package tilemat_test

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

// covariances adds the products of the differences between each two rows, and so needs no mean.
func (m model) covariances() model {
	return tabulate(m.cols, m.cols, func(i, j int) (total complex128) {
		for p := range m.rows {
			var part complex128
			for q := range p {
				part += (m.at(p, i) - m.at(q, i)) * cmplx.Conj(m.at(p, j)-m.at(q, j))
			}
			total += part
		}
		return total / complex(float64(m.rows*(m.rows-1)), 0)
	})
}

func (m model) correlations() model {
	c := m.covariances()
	return tabulate(m.cols, m.cols, func(i, j int) complex128 { return c.at(i, j) / cmplx.Sqrt(c.at(i, i)*c.at(j, j)) })
}

func (m model) distances(b model, metric tilemat.Metric) model {
	return tabulate(m.rows, b.rows, func(i, j int) complex128 {
		var gap, dot, left, right float64
		for k := range m.cols {
			x, y := real(m.at(i, k)), real(b.at(j, k))
			gap, dot, left, right = gap+(x-y)*(x-y), dot+x*y, left+x*x, right+y*y
		}
		return complex([...]float64{
			tilemat.Euclidean: math.Sqrt(gap), tilemat.SquaredEuclidean: gap, tilemat.Cosine: 1 - dot/math.Sqrt(left*right),
		}[metric], 0)
	})
}

func statistics[T tilemat.Element]() []operation[T] {
	type M = tilemat.Matrix[T]
	table := []operation[T]{
		{name: "Cov", types: floatTypes, run: func(a, _, _ *M) *M { return a.Cov() }, want: func(a, _, _ model) model { return a.covariances() }},
		{name: "Corr", types: floatTypes, run: func(a, _, _ *M) *M { return a.Corr() }, want: func(a, _, _ model) model { return a.correlations() }},
	}
	for metric, name := range []string{tilemat.Euclidean: "Euclidean", tilemat.SquaredEuclidean: "Squared", tilemat.Cosine: "Cosine"} {
		metric := tilemat.Metric(metric)
		table = append(table, operation[T]{name: "Distances/" + name, types: realTypes,
			run: func(a, b, _ *M) *M { return a.Distances(b.Step(2, 1), metric) },
			want: func(a, b, _ model) model {
				return a.distances(tabulate((b.rows+1)/2, b.cols, func(i, j int) complex128 { return b.at(2*i, j) }), metric)
			}})
	}
	return table
}

// inBothPrecisions runs a test on each back end in float32, and in float64 where there is time.
func inBothPrecisions(t *testing.T, single, double func(*testing.T, *tilemat.Device)) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		t.Run("float32", func(t *testing.T) { single(t, dev) })
		if thorough(dev) {
			t.Run("float64", func(t *testing.T) { double(t, dev) })
		}
	})
}

// both returns a matrix and its model.
func both[T float32 | float64](dev *tilemat.Device, rows, cols int, f func(i, j int) float64) (*tilemat.Matrix[T], model) {
	m := tabulate(rows, cols, func(i, j int) complex128 { return complex(float64(T(f(i, j))), 0) })
	return tilemat.FromSlice(dev, rows, cols, narrowed[T](m.data)), m
}

func TestCovariancesFarFromTheOrigin(t *testing.T) {
	inBothPrecisions(t, testCovariances[float32], testCovariances[float64])
}

func testCovariances[T float32 | float64](t *testing.T, dev *tilemat.Device) {
	const rows, cols = 100, 7
	eps, random := devicetest.Type[T]().Epsilon(), rand.New(rand.NewPCG(1, 2))
	// Columns 0 to 2 lie on one line, and the last three have no correlation.
	m, values := both[T](dev, rows, cols, func(i, j int) float64 {
		x := float64(i * i % 17)
		return [cols]float64{x + 0.1/eps, 3 * x, -7 * x, random.NormFloat64() - 0.01/eps, 0.1, [...]float64{1, math.NaN()}[i%2], 1 / float64(i)}[j]
	})
	cov, want := devicetest.Values(t, m.Cov()), values.covariances()
	corr, wantCorr := devicetest.Values(t, m.Corr()), values.correlations()
	for k := range want.data {
		i, j := k/cols, k%cols
		if max(i, j) >= 5 {
			want.data[k] = cNaN
		}
		if max(i, j) >= 4 {
			wantCorr.data[k] = cNaN
		}
		size := math.Sqrt(real(want.at(i, i) * want.at(j, j)))
		if !devicetest.Near(cov[k], want.data[k], rows*eps*size) || !devicetest.Near(cov[k], cov[j*cols+i], 0) {
			t.Errorf("Cov(%d, %d) is %v, want %v", i, j, cov[k], want.data[k])
		}
		if !devicetest.Near(corr[k], wantCorr.data[k], rows*eps*real(truth(i != j))) || cmplx.Abs(corr[k]) > 1 {
			t.Errorf("Corr(%d, %d) is %v, want %v", i, j, corr[k], wantCorr.data[k])
		}
	}

	largest := map[driver.DType]float64{driver.Float32: 0x1p126, driver.Float64: 0x1p1022}[devicetest.Type[T]()]
	extreme, _ := both[T](dev, 3, 2, func(i, j int) float64 {
		return [3][2]float64{{-3, 1}, {0, 3}, {3, 2}}[i][j] * [2]float64{largest, 1 / largest}[j]
	})
	devicetest.Expect(t, extreme.Corr(), 4*eps, 1, 0.5, 0.5, 1)
}

func TestDistancesKeepTheirBound(t *testing.T) {
	inBothPrecisions(t, testDistances[float32], testDistances[float64])
}

func testDistances[T float32 | float64](t *testing.T, dev *tilemat.Device) {
	const rows, cols = 45, 11
	eps, random := devicetest.Type[T]().Epsilon(), rand.New(rand.NewPCG(1, 2))
	// Three clusters lie far from the origin and from each other. Two rows are not finite.
	m, values := both[T](dev, rows, cols, func(i, j int) float64 {
		if j == 2 && i < 2 {
			return [...]float64{math.NaN(), math.Inf(-1)}[i]
		}
		return (3+float64(i%3*j))*0.001/eps + random.NormFloat64()
	})
	for _, metric := range []tilemat.Metric{tilemat.Euclidean, tilemat.SquaredEuclidean, tilemat.Cosine} {
		got := devicetest.Values(t, m.Distances(m, metric))
		for k, want := range values.distances(values, metric).data {
			tolerance := 256 * (cols + 4) * eps * cmplx.Abs(want)
			if metric == tilemat.Cosine { // where the model cancels
				tolerance += 2 * cols * eps
			} else if cmplx.IsInf(want) {
				tolerance = 0
			}
			if !devicetest.Near(got[k], want, tolerance) || real(got[k]) < 0 {
				t.Fatalf("metric %d, rows %d and %d: got %v, want %v", metric, k/rows, k%rows, got[k], want)
			}
		}
	}

	// The angle is so small that its cosine rounds to 1.
	directions, _ := both[T](dev, 4, 2, func(i, j int) float64 { return [4][2]float64{{1, 0}, {1e30, 1e20}, {-1e-30, 0}, {0, 0}}[i][j] })
	cosine := directions.Row(0).Distances(directions, tilemat.Cosine)
	devicetest.Expect(t, cosine.ColRange(0, 2), 8*eps*5e-21, 0, 5e-21)
	devicetest.Expect(t, cosine.ColRange(2, 4), 2*256*6*eps, 2, cNaN)
}

func TestStatisticsAtTheExtremes(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		// The near pair is summed anew, over more terms than lavapipe lets a loop have.
		const length = 70000
		b := tilemat.FromRows(dev, [][]float32{{100}, {-100}}).BroadcastTo(2, length)
		exactly(t, tilemat.Full[float32](dev, 1, length, 101).Distances(b, tilemat.SquaredEuclidean).Col(0), length)

		// The first length overflows, and the second is subnormal, if the device keeps those.
		ends := tilemat.FromRows(dev, [][]float32{{1, 1}, {-1, -1}})
		devicetest.Expect(t, row[float32](dev, 3e38, 3e38).Distances(ends, tilemat.Cosine), 1e-6, 0, 2)
		if dev.Info().Backend == "cpu" {
			devicetest.Expect(t, row[float32](dev, 1e-45, 1e-45).Distances(ends, tilemat.Cosine), 1e-6, 0, 2)
		}
		exactly(t, row(dev, nan, 1).BroadcastTo(3, 2).Cov(), cNaN, cNaN, cNaN, 0)
	})
}

func TestDistancesRefuseBadArguments(t *testing.T) {
	m := counting(cpu(t), 2, 3)
	expectError(t, m.Distances(m.T(), tilemat.Euclidean).Err(), tilemat.ErrShape, "2×3", "3×2")
	expectError(t, m.Distances(m, 3).Err(), tilemat.ErrArgument, "metric 3")
	expectError(t, m.Distances(nil, tilemat.Cosine).Err(), tilemat.ErrArgument)
}

func TestDistancesOfAPlainMatrixToABatch(t *testing.T) {
	dev := cpu(t)
	batch := tilemat.Stack(row[float32](dev, 3, 4), row[float32](dev, 0, 0))
	exactly(t, row[float32](dev, 0, 0).Distances(batch, tilemat.Euclidean), 5, 0)
}
