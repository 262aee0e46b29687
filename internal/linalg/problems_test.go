package linalg_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

// problem is one case of the residual suite.
type problem struct {
	*testing.T
	scope      *core.Scope
	t          driver.DType
	kind       string
	rows, cols int
	random     *rand.Rand
	// shift is the power of 2 by which the device's matrix exceeds the host's.
	shift int
}

// Sets of the kinds of matrix.
var (
	trivialKinds  = []string{"zero", "ones"}
	regularKinds  = []string{"random", "repeated", "huge", "tiny"}
	unscaledKinds = append([]string{"random", "graded", "hilbert", "deficient", "repeated"}, trivialKinds...)
	allKinds      = append([]string{"huge", "tiny"}, unscaledKinds...)
)

var (
	solverTypes = []driver.DType{driver.Float32, driver.Float64, driver.Complex64, driver.Complex128}
	realTypes   = solverTypes[:2]
)

// eachProblem runs check on each back end, type, kind of matrix and shape. By
// default it samples: a software GPU compiles for longer than it computes.
func eachProblem(t *testing.T, square bool, kinds []string, check func(p *problem)) {
	eachProblemOf(t, square, kinds, 1, check)
}

// eachProblemOf is eachProblem, but of the cases that are slow, by default takes only one in every
// so many. If that is more than 1, even the full suite leaves out the largest shapes.
func eachProblemOf(t *testing.T, square bool, kinds []string, every int, check func(p *problem)) {
	eachPath(t, func(t *testing.T, drv driver.Device, types []driver.DType) {
		dev := core.NewDevice(drv)
		shapes := [][2]int{{0, 0}, {1, 1}, {2, 2}, {7, 7}, {37, 37}, {0, 3}, {3, 0}, {1, 4}, {5, 1}, {40, 33}, {9, 35}}
		// These span several blocks.
		large := [][2]int{{141, 141}, {290, 135}, {133, 150}}
		if drivertest.Full() && every == 1 {
			shapes = append(append(shapes, large...), [2]int{128, 128}, [2]int{1100, 20})
			large = [][2]int{{400, 400}, {600, 270}, {270, 390}}
		}
		info, worthy := drv.Info(), len(kinds)
		if slices.Contains(kinds, trivialKinds[0]) { // which come last
			worthy -= len(trivialKinds)
		}
		slowCases := 0
		for ti, elem := range types {
			emulated := info.Kind == driver.SoftwareGPU && info.Emulates(elem)
			for si, shape := range append(shapes, large...) {
				// Where a shape gets one kind, that differs from test to test.
				turn := (si + 3*ti + len(t.Name())) % worthy
				for ki, kind := range kinds {
					var sampled bool
					switch slow := info.Kind == driver.SoftwareGPU || runtime.GOOS == "js"; {
					case !slow || drivertest.Full():
						sampled = si < len(shapes) || ki == turn || kind == "ones" && ti == 0 // its rounding errors add up
					case si >= len(shapes):
						sampled = ki == turn && ti == 0
					case emulated && shape[0]*shape[1] > 100:
						sampled = ki == turn && !elem.IsComplex()
					default:
						sampled = (si+ti+ki)%3 == 0
					}
					if !sampled || square && shape[0] != shape[1] {
						continue
					}
					if every > 1 && !drivertest.Full() && (si >= len(shapes) || info.Kind == driver.SoftwareGPU || runtime.GOOS == "js") {
						// Each further type would compile all the kernels again.
						if slowCases++; slowCases%every != 1 || info.Kind == driver.SoftwareGPU && elem.Real() != driver.Float32 {
							continue
						}
					}
					t.Run(fmt.Sprintf("%v/%s/%dx%d", elem, kind, shape[0], shape[1]), func(t *testing.T) {
						p := &problem{T: t, scope: dev.NewScope(), t: elem, kind: kind, rows: shape[0], cols: shape[1]}
						p.random = rand.New(rand.NewPCG(uint64(si), uint64(ki)))
						defer p.scope.Close()
						check(p)
					})
				}
			}
		}
	})
}

// spectrum returns a matrix with the given singular values, or eigenvalues.
func (p *problem) spectrum(hermitian bool, value func(i int) float64) *dense {
	return generate(p.rows, p.cols, func(i, j int) complex128 {
		if i != j {
			return 0
		}
		return complex(value(i), 0)
	}).mixed(p.random, p.t, hermitian)
}

// matrix returns the problem's kind of matrix, with a norm near 1.
func (p *problem) matrix(hermitian bool) *dense {
	var a *dense
	switch short := min(p.rows, p.cols); p.kind {
	case "graded":
		a = random(p.random, p.t, p.rows, p.cols)
		for k := range a.data {
			a.data[k] *= complex(math.Pow(p.t.Epsilon(), 2*float64(k/p.cols+k%p.cols)/float64(p.rows+p.cols)), 0)
		}
	case "hilbert":
		a = generate(p.rows, p.cols, func(i, j int) complex128 { return complex(1/float64(i+j+1), 0) })
	case "deficient":
		a = p.spectrum(hermitian, func(i int) float64 { return float64(max(0, short/2-i)) })
	case "repeated":
		a = p.spectrum(hermitian, func(i int) float64 { return float64(1 + i%3) })
	case "zero":
		a = generate(p.rows, p.cols, func(_, _ int) complex128 { return 0 })
	case "ones":
		a = generate(p.rows, p.cols, func(_, _ int) complex128 { return 1 })
	default:
		a = random(p.random, p.t, p.rows, p.cols)
	}
	if hermitian {
		b := a
		a = generate(p.rows, p.cols, func(i, j int) complex128 { return b.at(i, j) + cmplx.Conj(b.at(j, i)) })
	}
	return p.placed(a)
}

// placed normalizes a, and sets the shift that takes it to the end of the
// type's range: as near as leaves its factors and their rounding errors in it.
func (p *problem) placed(a *dense) *dense {
	_, exponent := math.Frexp(max(a.norm(), a.adjoint().norm()))
	limit := 126
	if p.t.Real() == driver.Float64 {
		limit = 1022
	}
	switch p.kind {
	case "huge":
		p.shift = limit - 2
	case "tiny":
		p.shift = (-limit - int(math.Log2(p.t.Epsilon())) + 8) &^ 1
	}
	return a.shifted(p.shift - exponent).rounded(p.t).shifted(-p.shift)
}

// upload puts a·2^shift on the device: by rows, or as the view of an adjoint.
func (p *problem) upload(a *dense) *core.Matrix {
	a = a.shifted(p.shift)
	if p.random.IntN(2) == 0 {
		return core.FromBytes(p.scope, p.t, a.cols, a.rows, a.adjoint().encode(p.t)).H()
	}
	return core.FromBytes(p.scope, p.t, a.rows, a.cols, a.encode(p.t))
}

// download returns m·2^−shift, which must have the given shape.
func (p *problem) download(m *core.Matrix, rows, cols, shift int) *dense {
	p.Helper()
	if m.Rows() != rows || m.Cols() != cols {
		p.Fatalf("got a %v, want %d×%d", m, rows, cols)
	}
	return download(p.T, m).shifted(-shift)
}

// small requires the residual to be under LAPACK's test threshold: 30·n·ε·scale,
// where its ε is half of ours.
func (p *problem) small(what string, residual *dense, scale float64) {
	p.Helper()
	unit := float64(max(p.rows, p.cols, 1)) * p.t.Epsilon() / 2 * scale
	if norm := residual.norm(); !(norm <= 30*unit) {
		p.Errorf("%s is %.3g units of n·ε", what, norm/unit)
	}
}

func (p *problem) orthonormal(what string, q *dense) {
	p.Helper()
	p.small("the loss of orthogonality in "+what, q.adjoint().times(q).minus(identity(q.cols)), 1)
}

func (p *problem) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}
