package gonumblas_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/mat"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/blas/gonumblas"
	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

// fakeGPU is the CPU back end, passing for a GPU whose reads may fail half-way.
type fakeGPU struct {
	driver.Device
	info   driver.Info
	broken bool
}

func newFakeGPU() *fakeGPU {
	g := &fakeGPU{Device: cpu.Open(driver.Options{})}
	g.info = *g.Device.Info()
	g.info.Kind, g.info.Limits.ComputeUnits = driver.DiscreteGPU, 1 // and the host has one thread
	return g
}

func (g *fakeGPU) Info() *driver.Info { return &g.info }

func (g *fakeGPU) Read(ctx context.Context, b driver.Buffer, offset int, dst []byte) error {
	if g.broken {
		clear(dst[:len(dst)/2])
		return driver.ErrDeviceLost
	}
	return g.Device.Read(ctx, b, offset, dst)
}

// multiplyOnes computes c = a·a + beta·c for n×n ones, and checks it.
func multiplyOnes(t *testing.T, im *gonumblas.Implementation, n int, beta float64) {
	t.Helper()
	a, c := slices.Repeat([]float64{1}, n*n), slices.Repeat([]float64{1}, n*n)
	im.Dgemm(blas.NoTrans, blas.Trans, n, n, n, 1, a, n, a, n, beta, c, n)
	if want := float64(n) + beta; slices.Min(c) != want || slices.Max(c) != want {
		t.Errorf("the product of order %d runs from %v to %v, want %v", n, slices.Min(c), slices.Max(c), want)
	}
}

func TestOnlyLargeCallsGoToTheDevice(t *testing.T) {
	dev := devicetest.Over(newFakeGPU())
	for _, test := range []struct {
		im       *gonumblas.Implementation
		n        int
		launches int64
	}{{gonumblas.New(dev), 30, 0}, {gonumblas.New(dev), 400, 1}, {gonumblas.New(dev, gonumblas.AlwaysOnDevice()), 2, 1}} {
		dev.ClearProfile()
		multiplyOnes(t, test.im, test.n, 0)
		if p := dev.Profile(); p.Total().Launches != test.launches || p.LiveBuffers != 0 {
			t.Errorf("order %d: want %d launches and no live buffer, got\n%v", test.n, test.launches, p)
		}
	}
}

func TestFailingDevice(t *testing.T) {
	small, lost, closed := newFakeGPU(), newFakeGPU(), devicetest.Over(newFakeGPU())
	small.info.Limits.MaxBuffer, lost.broken = 1024, true
	if err := closed.Close(); err != nil {
		t.Fatal(err)
	}
	for cause, dev := range map[error]*tilemat.Device{
		tilemat.ErrTooLarge: devicetest.Over(small), tilemat.ErrDeviceLost: devicetest.Over(lost), tilemat.ErrClosed: closed, tilemat.ErrArgument: nil,
	} {
		t.Run(cause.Error(), func(t *testing.T) {
			multiplyOnes(t, gonumblas.New(dev), 400, 0)
			multiplyOnes(t, gonumblas.New(dev), 400, 2)
			defer func() {
				if err, _ := recover().(error); !errors.Is(err, cause) {
					t.Errorf("with AlwaysOnDevice, the panic is %v", err)
				}
			}()
			multiplyOnes(t, gonumblas.New(dev, gonumblas.AlwaysOnDevice()), 20, 0)
		})
	}
}

func TestScalingByZeroClearsNaN(t *testing.T) {
	dev := devicetest.Device(t, "cpu")
	for _, im := range []*gonumblas.Implementation{gonumblas.New(dev), gonumblas.New(dev, gonumblas.AlwaysOnDevice())} {
		x := []float64{math.NaN(), 7, math.Inf(1)}
		if im.Dscal(2, 0, x, 2); !slices.Equal(x, []float64{0, 7, 0}) {
			t.Errorf("got %v", x)
		}
	}
}

func randomDense(n int) *mat.Dense {
	a, rng := mat.NewDense(n, n, nil), rand.New(rand.NewPCG(1, 2))
	a.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, a)
	return a
}

// programs are plain gonum code. Each returns a matrix that should equal its input.
var programs = map[string]func(a *mat.Dense) (*mat.Dense, error){
	"solve": func(a *mat.Dense) (*mat.Dense, error) {
		var square, x mat.Dense
		square.Mul(a, a)
		err := x.Solve(a, &square)
		return &x, err
	},
	"qr": func(a *mat.Dense) (*mat.Dense, error) {
		var qr mat.QR
		var q, r, product mat.Dense
		qr.Factorize(a)
		qr.QTo(&q)
		qr.RTo(&r)
		product.Mul(&q, &r)
		return &product, nil
	},
	"svd": func(a *mat.Dense) (*mat.Dense, error) {
		var svd mat.SVD
		var u, v, product mat.Dense
		if !svd.Factorize(a, mat.SVDThin) {
			return nil, mat.ErrFailedEigen
		}
		svd.UTo(&u)
		svd.VTo(&v)
		product.Product(&u, mat.NewDiagDense(a.RawMatrix().Rows, svd.Values(nil)), v.T())
		return &product, nil
	},
}

func checkProgram(tb testing.TB, name string, a *mat.Dense) {
	tb.Helper()
	if got, err := programs[name](a); err != nil || !mat.EqualApprox(got, a, 1e-8) {
		tb.Errorf("%s does not give its matrix back (%v)", name, err)
	}
}

func TestGonumPrograms(t *testing.T) {
	defer blas64.Use(blas64.Implementation())
	blas64.Use(gonumblas.New(devicetest.Device(t, "cpu")))
	for name := range programs {
		checkProgram(t, name, randomDense(150))
	}
}

// BenchmarkGonumPrograms shows what the switch costs a program of many small calls.
func BenchmarkGonumPrograms(b *testing.B) {
	defer blas64.Use(blas64.Implementation())
	for name := range programs {
		for _, n := range []int{8, 64, 400} {
			for peer, im := range map[string]blas.Float64{"gonum": gonum.Implementation{}, "tilemat": gonumblas.New(devicetest.Device(b, "cpu"))} {
				b.Run(fmt.Sprintf("%s/%d/%s", name, n, peer), func(b *testing.B) {
					blas64.Use(im)
					for a := randomDense(n); b.Loop(); {
						checkProgram(b, name, a)
					}
				})
			}
		}
	}
}

func TestDenseRoundTrip(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		a := randomDense(5)
		for _, want := range []mat.Matrix{a, a.T(), a.Slice(1, 3, 2, 5), a.Slice(1, 3, 0, 5), a.ColView(1), &mat.Dense{}} {
			if got, err := gonumblas.ToDense(t.Context(), gonumblas.FromDense(dev, want)); err != nil || !mat.Equal(got, want) {
				t.Errorf("got %v (%v), want %v", got, err, want)
			}
		}
		z := mat.NewCDense(1, 2, []complex128{1 + 2i, 3i}).H()
		if got, err := gonumblas.ToCDense(t.Context(), gonumblas.FromCDense(dev, z)); err != nil || !mat.CEqual(got, z) {
			t.Errorf("got %v (%v), want %v", got, err, z)
		}
		if _, err := gonumblas.ToDense(t.Context(), gonumblas.FromDense(dev, nil)); !errors.Is(err, tilemat.ErrArgument) {
			t.Errorf("a nil matrix gave %v", err)
		}
	})
}
