package sparse_test

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/sparse"
)

// expectEigenpairs checks k pairs at one end against all the eigenvalues of a, and by their residuals.
func expectEigenpairs[T sparse.Number](t *testing.T, op sparse.Operator[T], a *triplets, spectrum []float64, k int, smallest bool, opts ...sparse.Option) (stats sparse.Stats) {
	t.Helper()
	n := a.rows
	spectrum = slices.Sorted(slices.Values(spectrum))
	want, size := spectrum[n-k:], max(-spectrum[0], spectrum[n-1])
	if smallest {
		want, opts = spectrum[:k], append(opts, sparse.Smallest())
	}
	values, vectors, err := sparse.Eigsh(t.Context(), op, k, append(opts, sparse.Report(&stats))...)
	if err != nil {
		t.Fatal(err)
	}
	got, all := devicetest.Values(t, values), devicetest.Values(t, vectors.T())
	if len(got) != k || len(all) != n*k {
		t.Fatalf("got a %v and a %v", values, vectors)
	}
	for i, value := range got {
		v, allowed := all[i*n:][:n], defaultTolerance[T]()*math.Abs(want[i])+32*epsilon[T]()*size
		r := norm(minus(a.times(v, 1), diagonal(slices.Repeat([]complex128{value}, n)...).times(v, 1)))
		if !(cmplx.Abs(value-complex(want[i], 0)) <= allowed && r <= allowed) {
			t.Errorf("value %d is %v with the residual %g, want %g within %g", i, value, r, want[i], allowed)
		}
		for j := range i + 1 {
			product := complex(-float64(max(1-(i-j), 0)), 0)
			for row, x := range v {
				product += cmplx.Conj(all[j*n+row]) * x
			}
			if !(cmplx.Abs(product) <= (8+math.Sqrt(float64(n)))*epsilon[T]()) {
				t.Errorf("vectors %d and %d are %g from orthonormal", j, i, cmplx.Abs(product))
			}
		}
	}
	return stats
}

func gridSpectrum(side int) (spectrum []float64) {
	for k := range side * side {
		angle := math.Pi / float64(side+1)
		spectrum = append(spectrum, 4-2*math.Cos(angle*float64(k/side+1))-2*math.Cos(angle*float64(k%side+1)))
	}
	return spectrum
}

// A square's modes come in equal pairs.
func TestEigshFindsTheModesOfAGrid(t *testing.T) {
	eachType(t, 1, testModes[float32], testModes[complex64], testModes[float64], testModes[complex128])
}

func testModes[T sparse.Number](t *testing.T, dev *tilemat.Device) {
	a, spectrum := laplacian[T](16), gridSpectrum(16)
	m := upload[T](dev, a)
	cold := expectEigenpairs(t, m, a, spectrum, 6, true)
	if sampled(dev) {
		return
	}
	expectEigenpairs(t, sparse.Function(dev, a.rows, a.cols, m.MatMul, nil), a, spectrum, 3, false)
	_, vectors, err := sparse.Eigsh(t.Context(), m, 6, sparse.Smallest())
	if warm := expectEigenpairs(t, m, a, spectrum, 6, true, sparse.Guess(vectors)); err != nil || warm.Steps >= cold.Steps || cold.Steps > 150 {
		t.Errorf("it took %d steps, and %d from the answer: %v", cold.Steps, warm.Steps, err)
	}
}

func TestEigshOnHardSpectra(t *testing.T) {
	eachType(t, 0, testSpectra[float32], testSpectra[complex64], testSpectra[float64])
}

func testSpectra[T sparse.Number](t *testing.T, dev *tilemat.Device) {
	const n = 200
	for name, eigenvalue := range map[string]func(k float64) float64{
		"zero":             func(float64) float64 { return 0 },
		"identity":         func(float64) float64 { return 1 },
		"two values":       func(k float64) float64 { return math.Mod(k, 2) },
		"repeats past all": func(k float64) float64 { return min(max(k, 40), 160) - 40 },
		"indefinite":       func(k float64) float64 { return k - 150 },
		"outliers":         func(k float64) float64 { return k + 1e4*(max(k-197, 0)-max(1-k, 0)) },
		"graded":           func(k float64) float64 { return math.Ldexp(1, -int(k)/4) },
		"huge":             func(k float64) float64 { return k * 0x1p90 },
		"tiny":             func(k float64) float64 { return k * 0x1p-90 },
	} {
		t.Run(name, func(t *testing.T) {
			// Each pair of eigenvalues is mixed by a rotation, so that the matrix is not diagonal.
			a, spectrum := &triplets{rows: n, cols: n}, make([]float64, n)
			for k := 0; k < n; k += 2 {
				x, y := eigenvalue(float64(k)), eigenvalue(float64(k+1))
				spectrum[k], spectrum[k+1] = x, y
				for e := range 4 {
					a.add(k+e/2, k+e%2, complex(x+y*float64(1-2*(e/2^e%2)), 0)/2)
				}
			}
			expectEigenpairs(t, upload[T](dev, a), a, spectrum, 5, false)
			if name != "graded" { // whose lower end is one cluster
				expectEigenpairs(t, upload[T](dev, a).ToDense(), a, spectrum, 5, true)
			}
		})
	}
	for _, side := range []int{1, 3} {
		a := laplacian[T](side)
		for _, k := range []int{0, 1, a.rows} {
			expectEigenpairs(t, upload[T](dev, a), a, gridSpectrum(side), k, false)
		}
	}
}

// Any random vector is an eigenvector of this matrix to within the tolerance.
func TestEigshFindsTheFewEigenvaluesThatDiffer(t *testing.T) {
	values, spectrum := slices.Repeat([]complex128{1}, 20000), slices.Repeat([]float64{1}, 20000)
	values[7], spectrum[7] = 1+0x1p-9, 1+0x1p-9
	a := diagonal(values...)
	expectEigenpairs(t, upload[float32](devicetest.Device(t, "cpu"), a), a, spectrum, 1, false)
}

func TestEigshResolvesAClusterInASmallMatrix(t *testing.T) {
	a, spectrum := &triplets{rows: 50, cols: 50}, make([]float64, 50)
	for k := range spectrum {
		spectrum[k] = math.Ldexp(1, -k)
		a.add(k, k, complex(spectrum[k], 0))
	}
	expectEigenpairs(t, upload[float64](devicetest.Device(t, "cpu"), a), a, spectrum, 3, true)
}

func TestEigshFindsTheNullVectorOfAStar(t *testing.T) {
	const n = 3000
	dev, a := devicetest.Device(t, "cpu"), &triplets{rows: n, cols: n}
	a.add(0, 0, n-1)
	for k := 1; k < n; k++ {
		a.add(k, k, 1)
		a.add(0, k, -1)
		a.add(k, 0, -1)
	}
	values, _, err := sparse.Eigsh(t.Context(), upload[float64](dev, a), 2, sparse.Smallest())
	if err != nil {
		t.Fatal(err)
	}
	devicetest.Expect(t, values, 16*epsilon[float64]()*n, 0, 1)
}

func TestAGuessOfOtherEigenvectorsDoesNotMislead(t *testing.T) {
	dev, a := devicetest.Device(t, "cpu"), laplacian[float32](40)
	m := upload[float32](dev, a)
	_, vectors, err := sparse.Eigsh(t.Context(), m, 4, sparse.Smallest())
	if err != nil {
		t.Fatal(err)
	}
	for _, guess := range []*tilemat.Matrix[float32]{vectors.ColRange(1, 4), vectors.ColRange(0, 0), vectors.ColRange(0, 2).Scale(0)} {
		expectEigenpairs(t, m, a, gridSpectrum(40), 3, true, sparse.Guess(guess))
	}
}

func TestEigshFailures(t *testing.T) {
	dev := devicetest.Device(t, "cpu")
	grid := laplacian[float64](10)
	a := upload[float64](dev, grid)
	refuse := func(cause error, text string, a sparse.Operator[float64], k int, opts ...sparse.Option) {
		t.Helper()
		_, _, err := sparse.Eigsh(t.Context(), a, k, opts...)
		expectError(t, err, cause, text)
	}
	refuse(tilemat.ErrArgument, "101 eigenvalues", a, 101)
	refuse(tilemat.ErrArgument, "-1 eigenvalues", a, -1)
	refuse(tilemat.ErrArgument, "nil", nil, 1)
	refuse(tilemat.ErrShape, "square", tilemat.Ones[float64](dev, 2, 3), 1)
	refuse(tilemat.ErrNotSymmetric, "symmetric", upload[float64](dev, convection(grid)), 1)
	refuse(tilemat.ErrNotFinite, "NaN", a.Scale(math.Inf(1)), 1)
	refuse(tilemat.ErrNotFinite, "eigenvalue overflows", tilemat.Full(dev, 4, 4, math.MaxFloat64/3), 1)
	refuse(tilemat.ErrShape, "guess", a, 1, sparse.Guess(tilemat.Ones[float64](dev, 100, 2)))
	refuse(tilemat.ErrNotFinite, "guess", a, 1, sparse.Guess(tilemat.Full(dev, 100, 1, math.NaN())))

	values, vectors, err := sparse.Eigsh(t.Context(), a, 2, sparse.MaxSteps(3))
	expectError(t, err, sparse.ErrNoConvergence, "after 3 steps")
	if top := real(devicetest.Values(t, values)[1]); !(top > 6 && top < 8) || vectors.Cols() != 2 {
		t.Errorf("the last iterate has the value %g, and a %v", top, vectors)
	}
}
