package linalg_test

import (
	"context"
	"errors"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/linalg"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

type decomposition func(ctx context.Context, a *core.Matrix, options linalg.Options) ([]*core.Matrix, error)

func eigWithVectors(ctx context.Context, a *core.Matrix, options linalg.Options) ([]*core.Matrix, error) {
	return linalg.Eig(ctx, a, true, options)
}

var generalDecompositions = map[string]decomposition{"Eig": eigWithVectors, "Schur": linalg.Schur, "Hessenberg": linalg.Hessenberg}

// onHostAndDevice is eachType, once for the path of small matrices and once for that of large ones.
func onHostAndDevice(t *testing.T, check func(p *problem)) {
	t.Run("host", func(t *testing.T) { eachType(t, 4, check) })
	t.Run("device", func(t *testing.T) {
		linalg.ShrinkEigBlocks(t, 0)
		eachType(t, 1, check)
	})
}

func TestEigFaultsOfOtherLibraries(t *testing.T) {
	eachType(t, 4, func(p *problem) {
		values := p.eig(matrixOf(3, 1, 0, -1, 0, 1, 0, 1, 0, -1, 0))
		want := &dense{3, 1, []complex128{math.Sqrt2 * 1i, -math.Sqrt2 * 1i, 0}}
		p.small("the error where an iteration never ended", distances(want, values), 2)
		p.near("a defective value", p.eig(matrixOf(3, 1, 2, 0, 0, -1, -1, 9, 0, -1, 5)), matrixOf(1, 2, 1, 1, 1), 1e-4)
		zeros := matrixOf(6, 0, make([]float64, 36)...)
		p.near("the Schur form of zeros", p.schur(zeros), zeros, 0)
	})
}

// These have close pairs of complex eigenvalues, and the usual shifts of a real matrix lie halfway between them.
func TestEigOfClosePairs(t *testing.T) {
	dev := core.NewDevice(drivertest.Device(t, "cpu"))
	linalg.LimitSweeps(t, 60)
	for x := 10.0; x < 1e18; x *= 1.5 {
		day := matrixOf(4, 1, 0, 90, 0, 300, -x, 0, -300, 0, 0, -300, 0, x, 0, 0, -90, 0)
		ringOfRotations := generate(6, 6, func(i, j int) complex128 {
			return one(i^1 == j)*complex(float64(i-j), 0) + one(i == (j+1)%6 && i%2 == 0)*complex(1/x, 0)
		})
		for _, a := range []*dense{day, ringOfRotations} {
			p := &problem{T: t, scope: dev.NewScope(), t: driver.Float64, random: rand.New(rand.NewPCG(1, 2))}
			p.schur(a)
			p.eig(a)
			p.scope.Close()
		}
	}
}

// Matrices of small integers have the repeated values and the symmetries that stall an iteration.
func TestEigOfSmallIntegers(t *testing.T) {
	dev, random := core.NewDevice(drivertest.Device(t, "cpu")), rand.New(rand.NewPCG(1, 2))
	linalg.ShrinkEigBlocks(t, 10)
	for trial := range 2000 {
		p := &problem{T: t, scope: dev.NewScope(), t: solverTypes[trial%4], random: random}
		n := 3 + trial%5 + trial%7/6*random.IntN(20)
		a := generate(n, n, func(_, _ int) complex128 { return one(random.IntN(n) < 2) * complex(float64(random.IntN(3)-1), 0) })
		p.schur(a)
		p.eig(a)
		p.scope.Close()
	}
}

func TestEigBalances(t *testing.T) {
	onHostAndDevice(t, func(p *problem) {
		// Without scaling, the rounding errors of the largest elements would swamp every eigenvalue.
		const n = 16
		a := p.wellConditioned(n, n, true).rounded(p.t)
		order, step := p.random.Perm(n), int(p.digitsOfRange())/n*2
		values := p.eig(generate(n, n, func(i, j int) complex128 { return a.at(i, j) * complex(math.Ldexp(1, step*(order[i]-order[j])), 0) }))
		p.small("the error of the values", distances(values, matrixOf(1, 1, 1, 2, 3)), 3)

		// Permutation finds those of a triangle exactly.
		values = p.eig(generate(n, n, func(i, j int) complex128 { return one(order[i] >= order[j]) * complex(float64(order[i]*7%n), 0) }))
		p.near("the values of a triangle", values, generate(n, 1, func(i, _ int) complex128 { return complex(float64(n-1-i), 0) }), 0)

		far := math.Pow(10, p.digitsOfRange())
		p.near("the values across the range", p.eig(matrixOf(2, 1, 1, far, 4/far, 1).rounded(p.t)), matrixOf(1, 1, 3, -1), 30*p.t.Epsilon())
	})
}

func TestEigBatches(t *testing.T) {
	check := func(b *batch) {
		a := b.fill(false, []string{"random", "NaN", "huge", "tiny", "units", "zero", "infinite", "repeated"}, nil)
		for name, decompose := range generalDecompositions {
			b.run(func(in ...*core.Matrix) ([]*core.Matrix, error) {
				return decompose(b.Context(), in[0], linalg.Options{})
			},
				[]*core.Matrix{a}, func(m *member, alone []*core.Matrix) {
					for i, r := range m.results {
						m.near(name+" in a batch", download(m.T, r), download(m.T, alone[i]), 0)
					}
				})
		}
	}
	onHostAndDevice(t, func(p *problem) {
		p.rows, p.cols = 5, 5
		check(&batch{problem: p})
		for name, decompose := range generalDecompositions {
			for _, a := range []*core.Matrix{p.put(identity(2)).Batched(1).Members(0, 0), p.put(identity(0)).Batched(3)} {
				if results, err := decompose(p.Context(), a, linalg.Options{}); err != nil || results[1].Count() != a.Count() || results[1].Rows() != a.Rows() {
					p.Errorf("%s of a %v gave %v, %v", name, a, results, err)
				}
			}
		}
	})
}

// A batch that is large enough is shared among threads, and goes in several rounds.
func TestEigOfALongBatch(t *testing.T) {
	const count, n = 30000, 2
	p := &problem{T: t, scope: core.NewDevice(drivertest.Device(t, "cpu")).NewScope(), t: driver.Float64}
	defer p.scope.Close()
	// Member k is (k −1; 1 k).
	a := generate(count*n, n, func(i, j int) complex128 { return one(i%n == j)*complex(float64(i/n), 0) + complex(float64(i%n-j), 0) })
	results, err := linalg.Eig(t.Context(), p.put(a).Batched(count), false, linalg.Options{})
	p.must(err)
	want := generate(count*n, 1, func(i, _ int) complex128 { return complex(float64(i/n), float64(1-2*(i%n))) })
	p.near("the values", download(t, results[0].Stacked()), want, 4*p.t.Epsilon())
}

// fails requires that error, with those words, and that no memory stays behind.
func (p *problem) fails(decompose decomposition, a *core.Matrix, cause error, words string) {
	p.Helper()
	before := a.Device().Profile().LiveBuffers
	results, err := decompose(p.Context(), a, linalg.Options{})
	if results != nil || !errors.Is(err, cause) || !strings.Contains(err.Error(), words) {
		p.Errorf("got %v, want an error that says %q", err, words)
	}
	if after := a.Device().Profile().LiveBuffers; after != before {
		p.Errorf("%d buffers became %d", before, after)
	}
}

func TestEigErrors(t *testing.T) {
	onHostAndDevice(t, func(p *problem) {
		top := math.MaxFloat32 * 0.75
		if p.t.Real() == driver.Float64 {
			top = math.MaxFloat64 * 0.75
		}
		for _, decompose := range generalDecompositions {
			p.fails(decompose, p.put(ones(3)), core.ErrShape, "must be square")
			p.fails(decompose, p.put(matrixOf(2, 1, 1, 2, math.NaN(), 4)), core.ErrNotFinite, "NaN")
			p.fails(decompose, p.put(matrixOf(2, 1, 1, math.Inf(-1), 0, 4)), core.ErrNotFinite, "infinity")
			p.fails(decompose, p.put(matrixOf(3, top, 1, 1, 1, 1, 1, 1, 1, 1, 1)), core.ErrNotFinite, "overflows")
		}
	})
}

func TestEigThatDoesNotConverge(t *testing.T) {
	onHostAndDevice(t, func(p *problem) {
		linalg.LimitSweeps(p.T, 1)
		p.kind, p.rows, p.cols = "cycle", 20, 20
		a := p.general()
		p.fails(eigWithVectors, p.put(a), core.ErrNoConvergence, "no eigenvalue in 1 sweeps")
		p.fails(linalg.Schur, p.put(a), core.ErrNoConvergence, "no eigenvalue in 1 sweeps")

		both := p.put(&dense{40, 20, slices.Concat(identity(20).data, a.data)}).Batched(2)
		results, err := linalg.Eig(p.Context(), both, false, linalg.Options{})
		if failure, ok := errors.AsType[*linalg.BatchError](err); !ok || !slices.Equal(failure.Members, []int{1}) || !errors.Is(err, core.ErrNoConvergence) {
			p.Fatal(err)
		}
		p.near("the member that converges", download(p.T, results[0].Member(0)), ones(20), 0)
		if value := download(p.T, results[0].Member(1)).data[0]; !cmplx.IsNaN(value) {
			p.Errorf("the other has the value %v", value)
		}
	})
}

func TestEigWaits(t *testing.T) {
	waits := func(a *dense, members int) int {
		d := newPlanningDevice(t)
		m := core.FromBytes(core.NewDevice(d), driver.Float32, a.rows, a.cols, a.encode(driver.Float32))
		if members > 1 {
			m = m.Batched(members)
		}
		if _, err := eigWithVectors(t.Context(), m, linalg.Options{}); (err == nil) != a.finite() {
			t.Fatal(err)
		}
		return d.waits
	}
	r := rand.New(rand.NewPCG(1, 2))
	large := random(r, driver.Float32, 300, 300)
	if got := waits(large, 1); got > 300/5 {
		t.Errorf("a large matrix took %d waits", got)
	}
	large.data[77] = cmplx.NaN()
	small, batch := random(r, driver.Float32, 100, 100), random(r, driver.Float32, 500, 10)
	if got := []int{waits(large, 1), waits(small, 1), waits(batch, 50)}; slices.Max(got) != 1 {
		t.Errorf("NaN, a small matrix and a batch took %v waits", got)
	}
}

func TestEigReportsProgressAndStops(t *testing.T) {
	for _, drv := range []driver.Device{drivertest.Device(t, "cpu"), newSlowDevice(t, 0)} {
		dev := core.NewDevice(drv)
		a := random(rand.New(rand.NewPCG(1, 2)), driver.Float64, 230, 230)
		m := core.FromBytes(dev, driver.Float64, a.rows, a.cols, a.encode(driver.Float64))
		var fractions []float64
		results, err := eigWithVectors(t.Context(), m, linalg.Options{Progress: func(f float64) { fractions = append(fractions, f) }})
		if err != nil || len(fractions) < 6 || !slices.IsSorted(fractions) || slices.Index(fractions, 1) != len(fractions)-1 {
			t.Fatalf("progress went %v, and ended with %v", fractions, err)
		}
		again, err := eigWithVectors(t.Context(), m, linalg.Options{})
		if err != nil || !slices.Equal(download(t, again[1]).data, download(t, results[1]).data) {
			t.Errorf("a second run gave other vectors, or %v", err)
		}
		for _, stop := range fractions[:len(fractions)-2] {
			before, last := dev.Profile().LiveBuffers, 0.0
			ctx, cancel := context.WithCancel(t.Context())
			_, err = eigWithVectors(ctx, m, linalg.Options{Progress: func(f float64) {
				if last = f; f >= stop {
					cancel()
				}
			}})
			cancel()
			if !errors.Is(err, context.Canceled) || last != stop || dev.Profile().LiveBuffers != before {
				t.Errorf("stopped at %g, it went on to %g and gave %v", stop, last, err)
			}
		}
		for _, r := range slices.Concat(results, again, []*core.Matrix{m}) {
			r.Free()
		}
	}
}
