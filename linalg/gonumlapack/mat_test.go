package gonumlapack_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/cblas128"
	"gonum.org/v1/gonum/blas/cblas64"
	blasgonum "gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/blas/gonumblas"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/linalg/gonumlapack"
)

// randomDense has so much added to its diagonal, in units of the norm of the rest.
func randomDense(m, n int, shift float64) *mat.Dense {
	a, rng := mat.NewDense(m, n, nil), rand.New(rand.NewPCG(uint64(m), uint64(n)))
	a.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, a)
	for i := range min(m, n) {
		a.Set(i, i, a.At(i, i)+shift*2*math.Sqrt(float64(max(m, n))))
	}
	return a
}

func symmetric(a *mat.Dense) *mat.SymDense {
	return mat.NewSymDense(a.RawMatrix().Rows, a.RawMatrix().Data)
}

// program is plain gonum code. It is given a square matrix, and returns what does not depend on
// the signs of vectors. uploads and downloads count its transfers of matrices, when all its
// calls are forced onto the device.
type program struct {
	run                func(a *mat.Dense) []mat.Matrix
	uploads, downloads int
}

// ownTransfers counts those that a method may add for its steps on the host: the vectors of
// the last merge of divide and conquer, and the matrices of the QR iteration.
var ownTransfers = map[string]int{"EigenSym": 1, "SVD": 2, "Eigen": 6}

func scalar(x float64) mat.Matrix { return mat.NewVecDense(1, []float64{x}) }

func must(ok bool) {
	if !ok {
		panic("gonum reports a failure")
	}
}

var programs = map[string]program{
	"Solve": {func(a *mat.Dense) []mat.Matrix {
		var x mat.VecDense
		must(x.SolveVec(a, a.RowView(0)) == nil)
		return []mat.Matrix{&x}
	}, 2, 1},
	"LU": {func(a *mat.Dense) []mat.Matrix {
		var lu mat.LU
		var x mat.Dense
		lu.Factorize(a)
		must(lu.SolveTo(&x, true, a) == nil)
		logDet, sign := lu.LogDet()
		return []mat.Matrix{&x, scalar(lu.Cond()), scalar(sign * logDet)}
	}, 3, 2},
	"Inverse": {func(a *mat.Dense) []mat.Matrix {
		var x mat.Dense
		must(x.Inverse(a) == nil)
		return []mat.Matrix{&x}
	}, 2, 2},
	"Cholesky": {func(a *mat.Dense) []mat.Matrix {
		var c mat.Cholesky
		must(c.Factorize(symmetric(a)))
		return []mat.Matrix{c.RawU(), scalar(c.Cond())}
	}, 1, 1},
	"QR": {func(a *mat.Dense) []mat.Matrix {
		var qr mat.QR
		var q, r mat.Dense
		qr.Factorize(a)
		qr.QTo(&q)
		qr.RTo(&r)
		return []mat.Matrix{&q, &r, scalar(qr.Cond())}
	}, 2, 2},
	"TallSolve": {func(a *mat.Dense) []mat.Matrix {
		var x mat.VecDense
		n := a.RawMatrix().Rows
		must(x.SolveVec(a.Slice(0, n, 0, n-1), a.RowView(0)) == nil)
		return []mat.Matrix{&x}
	}, 3, 1},
	"WideSolve": {func(a *mat.Dense) []mat.Matrix {
		var x mat.VecDense
		n := a.RawMatrix().Rows
		must(x.SolveVec(a.Slice(0, n-1, 0, n), mat.NewVecDense(n-1, a.RawRowView(0)[1:])) == nil)
		return []mat.Matrix{&x}
	}, 4, 2}, // gonum's LQ always forms Q
	"EigenSym": {func(a *mat.Dense) []mat.Matrix {
		var e mat.EigenSym
		var v, product mat.Dense
		must(e.Factorize(symmetric(a), true))
		e.VectorsTo(&v)
		values := mat.NewDiagDense(len(e.Values(nil)), e.Values(nil))
		product.Product(&v, mat.DenseCopyOf(values), v.T())
		return []mat.Matrix{values, &product}
	}, 1, 1},
	"Eigen": {func(a *mat.Dense) []mat.Matrix {
		var e mat.Eigen
		var v mat.CDense
		must(e.Factorize(a, mat.EigenRight))
		e.VectorsTo(&v)
		// Any combination of the A·v − λ·v is 0, and the sum of λ² is the trace of A².
		n := a.RawMatrix().Rows
		sum, scaledSum, squares := mat.NewVecDense(n, nil), mat.NewVecDense(n, nil), 0i
		for j, value := range e.Values(nil) {
			squares += value * value
			for i := range n {
				z := v.At(i, j) * complex(1, float64(j)/float64(n)) // so that the imaginary parts of a pair count
				sum.SetVec(i, sum.AtVec(i)+real(z))
				scaledSum.SetVec(i, scaledSum.AtVec(i)+real(value*z))
			}
		}
		var product mat.VecDense
		product.MulVec(a, sum)
		size := mat.Norm(&product, 2)
		product.SubVec(&product, scaledSum)
		return []mat.Matrix{scalar(real(squares)), scalar(1 + mat.Norm(&product, 2)/size)}
	}, 1, 1},
	"SVD": {func(a *mat.Dense) []mat.Matrix {
		var svd mat.SVD
		var u, v, polar mat.Dense
		must(svd.Factorize(a, mat.SVDThin))
		svd.UTo(&u)
		svd.VTo(&v)
		polar.Mul(&u, v.T())
		return []mat.Matrix{mat.NewVecDense(len(svd.Values(nil)), svd.Values(nil)), &polar}
	}, 1, 2},
}

// check runs the program with gonum's own LAPACK and with im, on a well-conditioned matrix.
func (p program) check(t *testing.T, im lapack.Float64, n int) {
	t.Helper()
	defer lapack64.Use(plain)
	a := randomDense(n, n, 2)
	want := p.run(a)
	lapack64.Use(im)
	for i, got := range p.run(a) {
		if !near(mat.DenseCopyOf(got).RawMatrix().Data, mat.DenseCopyOf(want[i]).RawMatrix().Data, 30*float64(n)*0x1p-52) {
			t.Errorf("result %d differs from gonum's", i)
		}
	}
}

func TestProgramsOnTheDevice(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		const n = 80
		for name, p := range programs {
			t.Run(name, func(t *testing.T) {
				w := watch(devicetest.Driver(dev), 8*(n-1)*(n-1))
				p.check(t, forced(devicetest.Over(w)), n)
				if up, down := w.uploads-p.uploads, w.downloads-p.downloads; up < 0 || down < 0 || up+down > ownTransfers[name] {
					t.Errorf("%d matrices went up and %d came down, want %d and %d", w.uploads, w.downloads, p.uploads, p.downloads)
				}
			})
		}
	})
}

func TestProgramsOnTheHost(t *testing.T) {
	for name, p := range programs {
		t.Run(name, func(t *testing.T) { p.check(t, gonumlapack.New(devicetest.Device(t, "cpu")), 130) })
	}
}

// The norm, the condition estimate and the solve itself stay on the host.
func TestALargeSolveMovesItsMatrixOnce(t *testing.T) {
	const n = 400
	w := fakeGPU(t, 8*n)
	programs["Solve"].check(t, gonumlapack.New(devicetest.Over(w)), n)
	if w.uploads != 1 || w.downloads != 1 {
		t.Errorf("%d uploads and %d downloads, want one of each", w.uploads, w.downloads)
	}
}

func useGonum() {
	var own blasgonum.Implementation
	blas32.Use(own)
	blas64.Use(own)
	cblas64.Use(own)
	cblas128.Use(own)
	lapack64.Use(plain)
}

func TestUseInstallsBothSwitches(t *testing.T) {
	defer useGonum()
	dev := devicetest.Over(devicetest.Driver(devicetest.Device(t, "cpu")))
	gonumlapack.Use(dev, gonumlapack.AlwaysOnDevice())
	for _, im := range []any{blas32.Implementation(), blas64.Implementation(), cblas64.Implementation(), cblas128.Implementation()} {
		if _, ours := im.(*gonumblas.Implementation); !ours {
			t.Errorf("a BLAS is still %T", im)
		}
	}
	programs["SVD"].run(randomDense(3, 3, 2))
	if callCount(dev, "Dgesvd") != 1 || callCount(dev, "blas.Gemm") != 1 {
		t.Errorf("want one Dgesvd and one product, got\n%v", dev.Profile())
	}
}

// BenchmarkPrograms shows where the switch starts to pay, and what it costs below that.
func BenchmarkPrograms(b *testing.B) {
	defer lapack64.Use(plain)
	for name, p := range programs {
		for _, n := range []int{4, 24, 42, 64, 200, 2000} {
			for peer, im := range map[string]lapack.Float64{"gonum": plain, "tilemat": gonumlapack.New(devicetest.Device(b, "cpu"))} {
				if n > 200 && peer == "gonum" && name != "Solve" { // a minute each
					continue
				}
				b.Run(fmt.Sprintf("%s/%d/%s", name, n, peer), func(b *testing.B) {
					lapack64.Use(im)
					for a := randomDense(n, n, 2); b.Loop(); {
						p.run(a)
					}
				})
			}
		}
	}
}
