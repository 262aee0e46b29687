package gonumlapack_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/lapack"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
	"github.com/tilemat/tilemat/linalg/gonumlapack"
)

func forced(dev *tilemat.Device) lapack.Float64 {
	return gonumlapack.New(dev, gonumlapack.AlwaysOnDevice())
}

// sampled keeps the first call of each routine where the device is slow, and otherwise all.
func sampled(dev *tilemat.Device, calls []call) []call {
	if drivertest.Full() || !isSlow(dev) {
		return calls
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(calls, func(c call) bool {
		defer func() { seen[c.routine] = true }()
		return seen[c.routine]
	})
}

func TestAgreesWithGonumOnTheDevice(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		for _, c := range sampled(dev, allCalls(19, 13, 5)) {
			c.compare(t, forced(dev))
		}
	})
}

// The sizes are just large enough for the host to take each routine, and have several blocks
// of substitution and of a triangular solve.
func TestAgreesWithGonumOnTheHost(t *testing.T) {
	dev := devicetest.Device(t, "cpu")
	im := gonumlapack.New(dev)
	for _, c := range sampled(dev, allCalls(140, 131, 120)) {
		c.compare(t, im)
	}
	for _, nrhs := range []int{1, 4} {
		for _, c := range sampled(dev, allCalls(300, 290, nrhs)) {
			if strings.HasSuffix(c.routine, "trs") || nrhs == 1 && strings.HasSuffix(c.routine, "con") {
				c.compare(t, im)
			}
		}
	}
}

// At this order several threads share a solve, and each waits for the blocks of the others.
func TestSubstitutionIsTheSameOnAnyThreads(t *testing.T) {
	const n = 1000
	solver := func(threads int) lapack.Float64 {
		return gonumlapack.New(devicetest.Over(cpu.Open(driver.Options{Threads: threads})))
	}
	for _, uplo := range []blas.Uplo{blas.Upper, blas.Lower} {
		a, b := wellConditioned(n, n, uplo), wellConditioned(n, 2, blas.All)
		for _, trans := range []blas.Transpose{blas.NoTrans, blas.Trans} {
			solve := func(im lapack.Float64) []float64 {
				x := slices.Clone(b)
				im.Dtrtrs(uplo, trans, blas.NonUnit, n, 2, a, n+padding, x, 2+padding)
				return x
			}
			if x := solve(solver(4)); !near(x, solve(solver(1)), 0) || !near(x, solve(plain), 30*n*0x1p-52) {
				t.Errorf("%c %c: four threads disagree with one, or with gonum", uplo, trans)
			}
		}
	}
}

// Each argument in turn is made wrong, or at least unusual. An lwork of −1 is a query.
func TestBadArgumentsAndQueries(t *testing.T) {
	dev := devicetest.Device(t, "cpu")
	im := forced(dev)
	for _, c := range sampled(dev, allCalls(7, 5, 2)) {
		for place, arg := range c.args {
			var changes []any
			switch v := reflect.ValueOf(arg); v.Kind() {
			case reflect.Int:
				changes = []any{-2, -1, 0, 1}
			case reflect.Float64:
				changes = []any{-1.0, 0.0, math.Inf(1), math.NaN()}
			case reflect.Uint8:
				for _, code := range "?CO" {
					changes = append(changes, reflect.ValueOf(code).Convert(v.Type()).Interface())
				}
			case reflect.Slice:
				longer := reflect.Append(cloned(v), reflect.Zero(v.Type().Elem()))
				changes = []any{v.Slice(0, 0).Interface(), v.Slice(0, max(v.Len()-1, 0)).Interface(), longer.Interface()}
			}
			for _, change := range changes {
				changed := c.with(place, change)
				if got, want := changed.on(im), changed.on(plain); !reflect.DeepEqual(got.panicked, want.panicked) {
					t.Errorf("%v: the panic is %v, and gonum's is %v", changed, got.panicked, want.panicked)
				} else if change == -1 || change == 0 {
					changed.compare(t, im)
				}
			}
		}
	}
}

func TestUnusualMatrices(t *testing.T) {
	scaled := func(factor float64) func([]float64, int) {
		return func(a []float64, _ int) {
			for i := range a {
				a[i] *= factor
			}
		}
	}
	changes := map[string]func(a []float64, stride int){
		"NaN":      func(a []float64, stride int) { a[2*stride+1], a[stride+2] = math.NaN(), math.NaN() },
		"infinity": func(a []float64, stride int) { a[2*stride+1], a[stride+2] = math.Inf(1), math.Inf(1) },
		"huge":     scaled(0x1p900),
		"large":    scaled(0x1p200),
		"small":    scaled(0x1p-200),
		"tiny":     scaled(0x1p-900),
	}
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		for name, change := range changes {
			t.Run(name, func(t *testing.T) {
				for _, c := range sampled(dev, allCalls(19, 13, 5)) {
					// Scaling these is no change of units: their diagonals of 1 would stay.
					unit := slices.Contains(c.args, any(blas.Unit)) || strings.HasPrefix(c.routine, "Dor") || c.isOneOf("Dgetri", "Dgetrs", "Dgecon")
					finite := name != "NaN" && name != "infinity"
					switch c = c.withMatrix(change); {
					case !finite && c.isOneOf("Dsyev", "Dgesvd", "Dgeev"):
						c.expectFailure(t, forced(dev))
					case !finite || !unit:
						c.compare(t, forced(dev))
					}
				}
			})
		}
	})
}

// expectFailure is for a routine whose result is ok, or the first value that has converged.
func (c call) expectFailure(t *testing.T, im lapack.Float64) {
	t.Helper()
	o := c.on(im)
	if o.panicked != nil {
		t.Fatalf("%v: %v", c, o.panicked)
	}
	if result := o.values[len(c.args)].Interface(); result == true || result == 0 {
		t.Errorf("%v succeeded", c)
	}
}

// gonum's own Dgeev never returns from this, so even a small call must not reach it.
func TestEigenOfNaNEnds(t *testing.T) {
	a, v := input{1, math.NaN(), math.NaN(), 2}, nans(4)
	c := call{"Dgeev", []any{lapack.LeftEVCompute, lapack.RightEVCompute, 2, a, 2, nans(2), nans(2), v, 2, v, 2, nans(8), 8}}
	c.expectFailure(t, gonumlapack.New(devicetest.Device(t, "cpu")))
}

func TestSingularMatrices(t *testing.T) {
	zeroColumn := func(a []float64, stride int) {
		for at := 3; at < len(a); at += stride {
			a[at] *= 0
		}
	}
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		for _, c := range sampled(dev, allCalls(19, 13, 5)) {
			switch c = c.withMatrix(zeroColumn); c.routine {
			case "Dgetrf", "Dgetri", "Dgetrs", "Dgecon", "Dpotri", "Dpocon", "Dtrtri", "Dtrtrs", "Dtrcon", "Dgeqrf", "Dgels":
				c.compare(t, forced(dev))
			case "Dpotrf":
				c.expectFailure(t, forced(dev))
			}
		}
	})
}

// LAPACK does not reflect a column that is already 0 under the diagonal, and does reflect a tiny one.
func TestReflectorConvention(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		for _, a := range []input{
			{2, 1, 1, 0, -3, 1, 0, 0, 4},
			{2, 0, 0, 1, -3, 0, 1, 1, 4},
			{0, 1, 2, 0, 3, 5, 1, 4, 6},
			{0, 1, 2, 1e-200, 3, 5, 1e-200, 4, 7},
		} {
			for _, routine := range []string{"Dgeqrf", "Dgelqf"} {
				call{routine, []any{3, 3, a, 3, nans(3), scratch(nans(3)), 3}}.compare(t, forced(dev))
			}
		}
	})
}

func TestConcurrentUse(t *testing.T) {
	dev := devicetest.Device(t, "cpu")
	for _, im := range []lapack.Float64{forced(dev), gonumlapack.New(dev)} {
		var group sync.WaitGroup
		for _, c := range sampled(dev, allCalls(132, 129, 2)) {
			if !c.isOneOf("Dgesvd", "Dgeev") { // on which gonum would spend most of the time
				group.Go(func() { c.compare(t, im) })
			}
		}
		group.Wait()
	}
}
