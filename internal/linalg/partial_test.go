package linalg_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/linalg"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

// These tests are for the decompositions that give more or less than the thin factors.

var full = linalg.Options{Full: true}

// someProblems is eachProblem for an operation that is built on those of the residual suite, and so needs fewer cases.
func someProblems(t *testing.T, square bool, kinds []string, check func(p *problem)) {
	eachProblemOf(t, square, kinds, 5, check)
}

func (a *dense) block(i, j, rows, cols int) *dense {
	return generate(rows, cols, func(r, c int) complex128 { return a.at(i+r, j+c) })
}

func (p *problem) checkFullSVD(a *dense, results []*core.Matrix) {
	k := min(p.rows, p.cols)
	p.orthonormal("the full U", p.download(results[1], p.rows, p.rows, 0))
	p.orthonormal("the full V", p.download(results[2], p.cols, p.cols, 0))
	p.checkSingularTriplets(a, []*core.Matrix{results[0], results[1].ColRange(0, k), results[2].ColRange(0, k)})
}

func (p *problem) checkFullQR(a *dense, factors []*core.Matrix) {
	q, r := p.download(factors[0], p.rows, p.rows, 0), p.download(factors[1], p.rows, p.cols, p.shift)
	p.orthonormal("the full Q", q)
	p.upperTriangular("R", r)
	p.small("Q·R − A", q.times(r).minus(a), a.norm())
}

func TestFullFactorsAndNullSpace(t *testing.T) {
	someProblems(t, false, allKinds, func(p *problem) {
		a := p.matrix(false)
		m := p.upload(a)
		results, err := linalg.SVD(p.Context(), m, true, full)
		p.must(err)
		p.checkFullSVD(a, results)

		// The option may come with the factorization, or with the request for its factors.
		options, at := [2]linalg.Options{}, p.random.IntN(2)
		options[at] = full
		f, err := linalg.QR(p.Context(), m, options[0])
		p.must(err)
		results, err = f.Factors(p.Context(), options[1])
		p.must(err)
		p.checkFullQR(a, results)

		null := p.get(linalg.NullSpace(p.Context(), m, defaults))
		p.orthonormal("the null space", null)
		p.small("A·N", a.times(null), a.norm()*math.Sqrt(float64(p.rows)))
		short := min(p.rows, p.cols)
		rank, known := map[string]int{"deficient": short / 2, "zero": 0, "ones": min(1, short), "repeated": short}[p.kind]
		if null.rows != p.cols || known && null.cols != p.cols-rank {
			p.Errorf("the null space is %d×%d, and the rank %d", null.rows, null.cols, rank)
		}
	})
}

// someRange returns options that choose a part of n values, which may be none or all.
func (p *problem) someRange(n int) (options linalg.Options, first, count int) {
	first = p.random.IntN(n/2 + 1)
	count = p.random.IntN(n - first + 1)
	return linalg.Options{Range: &[2]int{first, first + count}}, first, count
}

func (p *problem) checkSomeEigenpairs(a *dense, results []*core.Matrix, all *core.Matrix, first, count int) {
	values, vectors := p.download(results[0], count, 1, p.shift), p.download(results[1], p.rows, count, 0)
	p.orthonormal("V", vectors)
	p.small("A·V − V·Λ", a.times(vectors).minus(vectors.times(diagonal(values))), a.norm())
	p.small("the change in the values", values.minus(p.download(all, p.rows, 1, p.shift).block(first, 0, count, 1)), a.norm()*float64(count))
}

func TestRangeOfEigenvalues(t *testing.T) {
	someProblems(t, true, allKinds, func(p *problem) {
		a := p.matrix(true)
		m := p.upload(a)
		options, first, count := p.someRange(p.rows)
		all, err := linalg.Eigh(p.Context(), m, false, defaults)
		p.must(err)
		results, err := linalg.Eigh(p.Context(), m, true, options)
		p.must(err)
		p.checkSomeEigenpairs(a, results, all[0], first, count)
		alone, err := linalg.Eigh(p.Context(), m, false, options)
		p.must(err)
		p.checkSomeEigenpairs(a, []*core.Matrix{alone[0], results[1]}, all[0], first, count)
	})
}

// checkGeneralized takes a·2^shift and b·2^bShift, whose shift is even.
func (p *problem) checkGeneralized(a, b *dense, bShift int, results []*core.Matrix, count int) *dense {
	values, x := p.download(results[0], count, 1, p.shift-bShift), p.download(results[1], p.rows, count, -bShift/2)
	p.ordered(values, 1)
	bx := b.times(x)
	p.small("Xᴴ·B·X − I", x.adjoint().times(bx).minus(identity(count)), x.adjoint().norm()*b.norm()*x.norm())
	p.small("A·X − B·X·Λ", a.times(x).minus(bx.times(diagonal(values))), (a.norm()+b.norm()*diagonal(values).norm())*x.norm())
	return values
}

func TestEighGeneralized(t *testing.T) {
	someProblems(t, true, allKinds, func(p *problem) {
		a, b := p.matrix(true), p.placed(p.wellConditioned(p.rows, p.rows, true))
		bShift := p.shift
		ma, mb := p.upload(a), p.upload(b)
		results, err := linalg.EighGeneralized(p.Context(), ma, mb, defaults)
		p.must(err)
		all := p.checkGeneralized(a, b, bShift, results, p.rows)
		options, first, count := p.someRange(p.rows)
		results, err = linalg.EighGeneralized(p.Context(), ma, mb, options)
		p.must(err)
		p.small("the change in the values", p.checkGeneralized(a, b, bShift, results, count).minus(all.block(first, 0, count, 1)), 0)
	})
}

func TestEighGeneralizedInAnyUnits(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		const n = 9
		a, b := p.wellConditioned(n, n, true), p.wellConditioned(n, n, true)
		want, err := linalg.EighGeneralized(p.Context(), p.put(a), p.put(b), defaults)
		p.must(err)
		for _, digits := range []float64{3, p.digitsOfRange() / 2} {
			d := p.units(n, digits)
			// The upper triangles are never read.
			lower := func(m *dense) *core.Matrix {
				m = d.times(m).times(d)
				m.data[1] = complex(math.NaN(), 0)
				return p.put(m)
			}
			got, err := linalg.EighGeneralized(p.Context(), lower(a), lower(b), linalg.Options{Triangle: linalg.LowerTriangle})
			p.near("the values", p.get(firstResult(got), err), download(p.T, want[0]), 30*n*p.t.Epsilon())
		}
	})
}

func firstResult(results []*core.Matrix) *core.Matrix {
	if results == nil {
		return nil
	}
	return results[0]
}

func TestEighGeneralizedNamesTheMatrixAtFault(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		good, asymmetric, infinite := identity(2), matrixOf(2, 1, 2, 1, 0, 2), matrixOf(2, 1, 1, 0, 0, math.Inf(1))
		for _, c := range []struct {
			a, b *dense
			want error
			name string
		}{
			{good, matrixOf(2, 1, 1, 1, 1, 1), core.ErrNotPositiveDefinite, "B"},
			{good, matrixOf(2, 1, 1, 1, 1, 1+p.t.Epsilon()), core.ErrIllConditioned, "B"},
			{good, asymmetric, core.ErrNotSymmetric, "B"},
			{asymmetric, good, core.ErrNotSymmetric, "A"},
			{good, infinite, core.ErrNotFinite, "B"},
			{infinite, good, core.ErrNotFinite, "A"},
		} {
			_, err := linalg.EighGeneralized(p.Context(), p.put(c.a), p.put(c.b), defaults)
			if !errors.Is(err, c.want) || !strings.HasSuffix(err.Error(), "(argument "+c.name+")") {
				p.Errorf("got %v, want %v for %s", err, c.want, c.name)
			}
		}
	})
}

// checkTruncated holds k triplets to the tolerance, and returns their values.
func (p *problem) checkTruncated(a *dense, results []*core.Matrix, k int, tolerance float64) *dense {
	s, u, v := p.download(results[0], k, 1, p.shift), p.download(results[1], p.rows, k, 0), p.download(results[2], p.cols, k, 0)
	p.ordered(s, -1)
	p.orthonormal("U", u)
	p.orthonormal("V", v)
	for _, r := range []*dense{a.times(v).minus(u.times(diagonal(s))), a.adjoint().times(u).minus(v.times(diagonal(s)))} {
		squares := r.adjoint().times(r)
		for i := range k {
			rounding := 128 * p.t.Epsilon() * real(s.data[0])
			if norm := math.Sqrt(real(squares.at(i, i))); !(norm <= tolerance*real(s.data[i])+rounding) {
				p.Errorf("the residual of value %d, %g, is %g", i, real(s.data[i]), norm)
			}
		}
	}
	return s
}

func TestTruncatedSVD(t *testing.T) {
	someProblems(t, false, allKinds, func(p *problem) {
		a, k := p.matrix(false), p.random.IntN(min(p.rows, p.cols, 8)+1)
		m := p.upload(a)
		results, err := linalg.TruncatedSVD(p.Context(), m, k, defaults)
		p.must(err)
		all, err := linalg.SVD(p.Context(), m, false, defaults)
		p.must(err)
		want := p.download(all[0].RowRange(0, k), k, 1, p.shift)
		p.small("the error in the values", p.checkTruncated(a, results, k, math.Sqrt(p.t.Epsilon())).minus(want), a.norm()*float64(k))
	})
}

func TestTruncatedSVDOfKnownSpectra(t *testing.T) {
	spectra := []struct {
		name  string
		value func(i int) float64
	}{
		{"falling", func(i int) float64 { return 1 / float64(1+i*i) }},
		{"flat", func(i int) float64 { return 1 - float64(i*i)*1e-6 }},
		{"low rank", func(i int) float64 { return float64(max(0, 3-i)) }},
		{"just over a block", func(i int) float64 { return float64(max(0, 20-i)) }},
		{"steep", func(i int) float64 { return math.Pow(10, -4*float64(i)) }},
		{"one large, then flat", func(i int) float64 { return 1 + 1e4*float64(max(0, 1-i)) - float64(i*i)*1e-6 }},
		{"equal", func(int) float64 { return 1 }},
	}
	eachType(t, 1, func(p *problem) {
		const k = 5
		for si, spectrum := range spectra {
			// By default the other types take the spectra by turns.
			if p.sampled() && si > 2 || p.t != driver.Float32 && (si+int(p.t))%4 != 0 && !drivertest.Full() {
				continue
			}
			if p.rows, p.cols = 330, 320; p.sampled() {
				p.rows, p.cols = 210, 200
			}
			if si%2 == 1 {
				p.rows, p.cols = p.cols, p.rows
			}
			a := p.spectrum(false, spectrum.value)
			if spectrum.name == "just over a block" { // Rounding errors, too, stay within the rows that are not 0.
				a = generate(p.rows, p.cols, func(i, j int) complex128 { return complex(spectrum.value(i), 0) * identityAt(i, j) })
			}
			p.Run(spectrum.name, func(t *testing.T) {
				q := *p
				q.T = t
				results, err := linalg.TruncatedSVD(p.Context(), p.put(a), k, defaults)
				q.must(err)
				want := generate(k, 1, func(i, _ int) complex128 { return complex(spectrum.value(i), 0) })
				tolerance := math.Sqrt(p.t.Epsilon())
				q.near("the values", q.checkTruncated(a.rounded(p.t), results, k, tolerance), want, tolerance*spectrum.value(k-1)+128*p.t.Epsilon()*spectrum.value(0))
			})
		}
	})
}

func identityAt(i, j int) complex128 {
	if i == j {
		return 1
	}
	return 0
}

// costMeter adds up the cost of the primitives that a device runs.
type costMeter struct {
	driver.Device
	cost float64
}

func (d *costMeter) Run(op driver.Op, meter *driver.Meter) error {
	d.cost += op.Cost()
	return d.Device.Run(op, meter)
}

// The device computes on the CPU, and takes the paths of a large GPU.
func TestTruncatedSVDIsSeededAndCheap(t *testing.T) {
	planned := newPlanningDevice(t)
	meter := &costMeter{Device: planned}
	p := &problem{T: t, scope: core.NewDevice(meter).NewScope(), t: driver.Float64}
	defer p.scope.Close()
	const rows, cols, k = 3000, 640, 4
	falling := generate(1, cols, func(_, i int) complex128 { return complex(1/math.Sqrt(float64(1+i)), 0) })
	a := core.RandomNormal(p.scope, p.t, rows, cols, 1).Binary(driver.Mul, p.put(falling))
	run := func(options linalg.Options) (u *dense, cost float64) {
		meter.cost = 0
		results, err := linalg.TruncatedSVD(t.Context(), a, k, options)
		p.must(err)
		return download(t, results[1]), meter.cost
	}
	u, cost := run(defaults)
	if again, _ := run(defaults); again.minus(u).norm() != 0 {
		t.Error("one seed gave two results")
	}
	if other, _ := run(linalg.Options{Seed: 1}); other.minus(u).norm() == 0 {
		t.Error("the seed changed nothing")
	}
	if _, loose := run(linalg.Options{Tolerance: new(0.01)}); loose >= cost {
		t.Errorf("a loose tolerance cost %g, and the default %g", loose, cost)
	}
	if thin := 4.0 * rows * cols * cols; cost > thin/3 {
		t.Errorf("it cost %g, and the products of the thin SVD cost about %g", cost, thin)
	}
}

func TestBatchesOfFullAndPartialDecompositions(t *testing.T) {
	someBatches(t, false, func(b *batch) {
		a := b.fill(false, batchKinds, nil)
		b.run(func(in ...*core.Matrix) ([]*core.Matrix, error) { return linalg.SVD(b.Context(), in[0], true, full) },
			[]*core.Matrix{a}, func(m *member, _ []*core.Matrix) { m.checkFullSVD(m.a, m.results) })
		b.run(func(in ...*core.Matrix) ([]*core.Matrix, error) {
			f, err := linalg.QR(b.Context(), in[0], full)
			if f == nil {
				return nil, err
			}
			return f.Factors(b.Context(), defaults)
		}, []*core.Matrix{a}, func(m *member, _ []*core.Matrix) { m.checkFullQR(m.a, m.results) })
		k := (min(b.rows, b.cols) + 1) / 2
		b.run(func(in ...*core.Matrix) ([]*core.Matrix, error) {
			return linalg.TruncatedSVD(b.Context(), in[0], k, defaults)
		},
			[]*core.Matrix{a}, func(m *member, alone []*core.Matrix) {
				m.small("the change in the values", m.checkTruncated(m.a, m.results, k, 0).minus(m.download(alone[0], k, 1, m.shift)), m.a.norm()*float64(k))
			})
	})
}

func TestBatchesOfEigenproblems(t *testing.T) {
	someBatches(t, true, func(b *batch) {
		a := b.fill(true, batchKinds, nil)
		first, count := b.rows/3, (b.rows+1)/2
		options := linalg.Options{Range: &[2]int{first, first + count}}
		b.run(func(in ...*core.Matrix) ([]*core.Matrix, error) {
			return linalg.Eigh(b.Context(), in[0], true, options)
		},
			[]*core.Matrix{a}, func(m *member, _ []*core.Matrix) {
				all, err := linalg.Eigh(b.Context(), m.upload(m.a), false, defaults)
				m.must(err)
				m.checkSomeEigenpairs(m.a, m.results, all[0], first, count)
			})

		definite := map[*member]*dense{}
		second := b.stack(func(m *member) *dense {
			if definite[m] = m.placed(m.wellConditioned(b.rows, b.rows, true)); m.kind == "repeated" {
				definite[m].data[0] = -1
			}
			return definite[m]
		})
		b.run(func(in ...*core.Matrix) ([]*core.Matrix, error) {
			return linalg.EighGeneralized(b.Context(), in[0], in[1], options)
		},
			[]*core.Matrix{a, second}, func(m *member, _ []*core.Matrix) { m.checkGeneralized(m.a, definite[m], m.shift, m.results, count) })
	})
}

// A matrix this large gets its start from Chebyshev's polynomials, unless one value is far above the rest.
func TestTruncatedSVDOfALargeFlatSpectrum(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		if p.sampled() {
			p.Skip("its hundreds of products take a software GPU too long")
		}
		const k = 4
		p.rows, p.cols = 520, 512
		for _, spike := range []float64{0, 1000} {
			if (p.t == driver.Complex64 || spike > 0 != (p.t == driver.Float64)) && !drivertest.Full() {
				continue
			}
			value := func(i int) float64 { return 1 - float64(i)/2000 + spike*real(identityAt(i, 0)) }
			a := p.spectrum(false, value).rounded(p.t)
			results, err := linalg.TruncatedSVD(p.Context(), p.put(a), k, defaults)
			p.must(err)
			want := generate(k, 1, func(i, _ int) complex128 { return complex(value(i), 0) })
			p.near("the values", p.checkTruncated(a, results, k, math.Sqrt(p.t.Epsilon())), want, math.Sqrt(p.t.Epsilon())+128*p.t.Epsilon()*value(0))
		}
	})
}

// The blocks of so tall a matrix are made orthonormal by products, unless its rank is too low for that.
func TestTruncatedSVDOfATallMatrix(t *testing.T) {
	p := &problem{T: t, scope: core.NewDevice(newPlanningDevice(t)).NewScope(), t: driver.Float32, rows: 1 << 16, cols: 128}
	defer p.scope.Close()
	const k = 3
	for _, rank := range []int{2, 24} {
		// Cosines of different frequencies are orthogonal, and these have a norm of 1.
		waves := func(rows int) *core.Matrix {
			angles := core.Arange(p.scope, driver.Float64, 0.5, float64(rows), 1).Reshape(rows, 1).MatMul(
				core.Arange(p.scope, driver.Float64, 1, float64(rank+1), 1).Reshape(1, rank).Scale(complex(math.Pi/float64(rows), 0)))
			return angles.Unary(driver.Cos).Scale(complex(math.Sqrt(2/float64(rows)), 0)).Convert(p.t)
		}
		values := generate(max(rank, k), 1, func(i, _ int) complex128 { return complex(math.Ldexp(float64(min(max(rank-i, 0), 1)), -i), 0) })
		a := waves(p.rows).MatMul(p.put(diagonal(values.block(0, 0, rank, 1)))).MatMul(waves(p.cols).T())
		results, err := linalg.TruncatedSVD(t.Context(), a, k, defaults)
		p.near("the values", p.get(firstResult(results), err), values.block(0, 0, k, 1), 256*p.t.Epsilon())
		p.near("Uᴴ·A·V", download(t, results[1].T().MatMul(a.MatMul(results[2]))), diagonal(values.block(0, 0, k, 1)), 256*p.t.Epsilon())
	}
}
