package lapack_test

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/lapack"
)

// The largest shapes of each test take several panels or blocks.

func TestGetrf(t *testing.T) {
	const n = driver.MaxLUPanel + 5
	eachProblem(t, [][2]int{{0, 0}, {1, 1}, {7, 3}, {3, 7}, {n, n}, {n, n + 9}}, func(p *problem) {
		a, k := p.random(p.m, p.n), min(p.m, p.n)
		lu, pivots := p.put(a), p.Alloc(driver.Int32, k, 1)
		p.Getrf(lu, pivots)

		order, _ := lapack.RowOrder(p.m, realParts(p.get(pivots)))
		pa := generate(p.m, p.n, func(i, j int) complex128 { return a.at(order[i], j) })
		l, u := p.get(lu.SubCols(0, k).Lower(true)), p.get(lu.SubRows(0, k).Upper(false))
		p.near("L·U", l.times(u), pa, largest(u))
		// A pivot has the largest |re| + |im|, so no multiplier exceeds √2.
		if size := largest(l); size > math.Sqrt2 {
			p.Errorf("L has an element of size %g", size)
		}
		if p.m != p.n {
			return
		}

		b := p.random(p.n, 3)
		for adjoint, system := range map[bool]matrix{false: pa, true: pa.adjoint()} {
			view := p.put(b)
			p.Getrs(lu, view, adjoint)
			x := p.get(view)
			p.near("the system times X", system.times(x), b, largest(u)*largest(x))
		}
	})
}

func TestGetrfLeavesAZeroPivot(t *testing.T) {
	eachProblem(t, [][2]int{{3, 3}}, func(p *problem) {
		lu := p.put(matrix{3, 3, []complex128{1, 2, 4, 2, 4, 8, 1, 0, 1}})
		p.Getrf(lu, p.Alloc(driver.Int32, 3, 1))
		if d := p.get(lu.Diagonal()).data; !slices.Equal(d, []complex128{4, 0, 0.75}) {
			p.Errorf("the diagonal of U is %v", d)
		}
	})
}

func TestRowOrder(t *testing.T) {
	if order, odd := lapack.RowOrder(4, []float64{2, 1, 3}); !slices.Equal(order, []int{2, 1, 3, 0}) || odd {
		t.Errorf("two exchanges gave %v, odd: %v", order, odd)
	}
	if order, odd := lapack.RowOrder(2, []float64{1, 1}); !slices.Equal(order, []int{1, 0}) || !odd {
		t.Errorf("one exchange gave %v, odd: %v", order, odd)
	}
}

func TestPotrf(t *testing.T) {
	eachProblem(t, [][2]int{{0, 0}, {1, 1}, {5, 5}, {75, 75}}, func(p *problem) {
		const unused = 777
		a := p.hermitian(2 * float64(p.n))
		lowerOnly := generate(p.n, p.n, func(i, j int) complex128 {
			if i < j {
				return unused
			}
			return a.at(i, j)
		})
		input, factor := p.put(lowerOnly), p.put(lowerOnly)
		p.Potrf(factor, input)

		l := p.get(factor.Lower(false))
		p.near("L·Lᴴ", l.times(l.adjoint()), a, largest(a))
		for _, z := range p.get(factor.Diagonal()).data {
			if !(real(z) > 0) || imag(z) != 0 {
				p.Errorf("the diagonal of L has %v", z)
			}
		}
		for _, v := range []*lapack.View{input, factor} {
			p.near("the upper triangle", p.get(v.Upper(true)), p.get(p.put(lowerOnly).Upper(true)), 0)
		}

		b := p.random(p.n, 3)
		x := p.put(b)
		p.Potrs(factor, x)
		p.near("A·X", a.times(p.get(x)), b, 1)
	})
}

func TestPotrfShowsTheBlockThatIsNotDefinite(t *testing.T) {
	eachProblem(t, [][2]int{{75, 75}}, func(p *problem) {
		const bad = 40
		a := p.hermitian(2 * float64(p.n))
		a.data[bad*p.n+bad] = -1
		l := p.Zeros(p.dtype, p.n, p.n)
		p.Potrf(l, p.put(a))
		if at := slices.IndexFunc(realParts(p.get(l.Diagonal())), func(x float64) bool { return !(x > 0) }); at != bad {
			p.Errorf("the first pivot that is not positive is %d, want %d", at, bad)
		}
	})
}

func TestGeqrf(t *testing.T) {
	eachProblem(t, [][2]int{{0, 0}, {1, 1}, {7, 3}, {3, 7}, {60, 53}, {53, 60}}, func(p *problem) {
		a, k := p.random(p.m, p.n), min(p.m, p.n)
		reflectors, r := p.Geqrf(p.put(a))

		p.near("R", p.get(r), p.get(r.Upper(false)), 0)
		p.near("Q·R", p.get(p.Ungqr(reflectors, ones(k))).times(p.get(r)), a, 1)
		q, scales := p.unitary("Q", p.get(p.Ungqr(reflectors, ones(p.m)))), p.random(p.m, 1).data
		p.near("the scaled Q", p.get(p.Ungqr(reflectors, scales)), q.times(diagonal(scales)), 1)

		c := p.random(p.m, 3)
		for adjoint, factor := range map[bool]matrix{false: q, true: q.adjoint()} {
			product := p.put(c)
			p.Unmqr(reflectors, product, adjoint)
			p.near("the product with Q", p.get(product), factor.times(c), 1)
		}
	})
}

func TestHetrd(t *testing.T) {
	eachProblem(t, [][2]int{{1, 1}, {2, 2}, {7, 7}, {53, 53}}, func(p *problem) {
		a := p.hermitian(0)
		reduced := p.put(a)
		reflectors, subdiagonal := p.Hetrd(reduced)

		d, below := asComplex(realParts(p.get(reduced.Diagonal()))), p.get(subdiagonal)
		tridiagonal := banded(p.n, p.n, below.data, d, below.adjoint().data)
		q := p.unitary("Q", p.get(p.Ungqr(reflectors, ones(p.n))))
		p.near("Q·T·Qᴴ", q.times(tridiagonal).times(q.adjoint()), a, 1)
		p.near("Q, formed again", p.get(p.Ungqr(reflectors, ones(p.n))), q, 0)

		e, phases := lapack.RealTridiagonal(below.data)
		s := banded(p.n, p.n, asComplex(e), d, asComplex(e))
		p.near("D·S·Dᴴ", diagonal(phases).times(s).times(diagonal(phases).adjoint()), tridiagonal, 1)
		if slices.ContainsFunc(e, math.Signbit) {
			p.Errorf("e is %v", e)
		}
	})
}

func TestGebrd(t *testing.T) {
	eachProblem(t, [][2]int{{1, 1}, {4, 1}, {7, 3}, {5, 5}, {60, 53}}, func(p *problem) {
		a := p.random(p.m, p.n)
		leftReflectors, rightReflectors, view := p.Gebrd(p.put(a))

		band := p.get(view).data
		var on, above []complex128
		for i, z := range band {
			if i%2 == 0 {
				on = append(on, z)
			} else {
				above = append(above, cmplx.Conj(z))
			}
		}
		q := p.unitary("Q", p.get(p.Ungqr(leftReflectors, ones(p.m))))
		right := p.unitary("P", p.get(p.Ungqr(rightReflectors, ones(p.n))))
		p.near("Q·B·Pᴴ", q.times(banded(p.m, p.n, nil, on, above)).times(right.adjoint()), a, 1)

		d, e, leftPhases, rightPhases := lapack.RealBidiagonal(band)
		s := banded(p.n, p.n, nil, asComplex(d), asComplex(e))
		p.near("S with its phases", diagonal(leftPhases).times(s).times(diagonal(rightPhases).adjoint()), banded(p.n, p.n, nil, on, above), 1)
	})
}

// divideShapes reach from bases that stay on the host to those merged on the device.
var divideShapes = [][2]int{{1, 1}, {2, 2}, {9, 9}, {70, 70}}

func TestStedc(t *testing.T) {
	eachProblem(t, divideShapes, func(p *problem) {
		d, e := realParts(p.random(p.n, 1)), realParts(p.random(p.n-1, 1))
		for i := range e {
			e[i] = math.Abs(e[i])
		}
		s := banded(p.n, p.n, asComplex(e), asComplex(d), asComplex(e))
		alone, _ := p.Stedc(p.dtype, slices.Clone(d), e, false)
		values, basis := p.Stedc(p.dtype, d, e, true)

		if !slices.IsSorted(values) || !slices.Equal(alone, values) {
			p.Errorf("the values are %v, and without vectors %v", values, alone)
		}
		z := p.unitary("Z", p.get(p.Expand(basis, p.dtype, p.n, ones(p.n))))
		p.near("Z·Λ·Zᵀ", z.times(diagonal(asComplex(values))).times(z.adjoint()), s, 1)
	})
}

func TestBdsdc(t *testing.T) {
	eachProblem(t, divideShapes, func(p *problem) {
		d, e := realParts(p.random(p.n, 1)), realParts(p.random(p.n-1, 1))
		// Expand is to add two rows of zeros, and to negate U.
		negated := banded(p.n+2, p.n, nil, asComplex(d), asComplex(e))
		for i := range negated.data {
			negated.data[i] *= -1
		}
		alone, _, _ := p.Bdsdc(p.dtype, slices.Clone(d), e, false)
		values, left, right := p.Bdsdc(p.dtype, d, e, true)

		ascending := slices.Clone(values)
		slices.Reverse(ascending)
		if !slices.IsSorted(ascending) || ascending[0] < 0 || !slices.Equal(alone, values) {
			p.Errorf("the values are %v, and without vectors %v", values, alone)
		}
		u := p.unitary("U", p.get(p.Expand(left, p.dtype, p.n+2, slices.Repeat([]complex128{-1}, p.n))))
		v := p.unitary("V", p.get(p.Expand(right, p.dtype, p.n, ones(p.n))))
		p.near("−U·Σ·Vᵀ", u.times(diagonal(asComplex(values))).times(v.adjoint()), negated, 1)
	})
}
