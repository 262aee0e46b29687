package drivertest

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/tilemat/tilemat/internal/driver"
)

// smallAnswer checks the results for one member.
type smallAnswer struct {
	*smallMember
	typ     driver.DType
	results []dense
	errorf  func(format string, args ...any)
}

func (c *smallAnswer) check(method driver.SmallMethod) {
	if method != driver.SmallDeterminant && slices.ContainsFunc(c.results, func(x dense) bool { return !x.finite() }) {
		c.errorf("the answer is not finite: %v", c.results)
		return
	}
	[...]func(){
		driver.SmallSolve: c.solve, driver.SmallInverse: c.inverse, driver.SmallDeterminant: c.determinant, driver.SmallLU: c.lu,
		driver.SmallCholesky: c.cholesky, driver.SmallQR: c.qr, driver.SmallEigh: c.eigh, driver.SmallSVD: c.svd,
	}[method]()
}

// threshold is LAPACK's bound on a relative residual.
func (c *smallAnswer) threshold() float64 {
	return 30 * float64(max(len(c.a), c.a.cols())) * c.typ.Epsilon()
}

func (c *smallAnswer) near(what string, got, want dense, scale float64) {
	if residual := got.minus(want).norm(); !(residual <= c.threshold()*scale) {
		c.errorf("%s is off by %.3g times the threshold", what, residual/(c.threshold()*scale))
	}
}

func (c *smallAnswer) orthonormal(what string, q dense) {
	c.near(what, q.adjoint().times(q), identityOf(q.cols()), 1)
}

// triangular requires zeros under the diagonal.
func (c *smallAnswer) triangular(what string, upper dense) {
	for i, row := range upper {
		if slices.ContainsFunc(row[:i], func(x complex128) bool { return x != 0 }) {
			c.errorf("%s is not triangular", what)
		}
	}
}

// realDiagonal requires one that is not negative, too.
func (c *smallAnswer) realDiagonal(what string, a dense) {
	for i, row := range a {
		if imag(row[i]) != 0 || real(row[i]) < 0 {
			c.errorf("%s has %v on its diagonal", what, row[i])
		}
	}
}

// unscaled returns a result that grows with A, without A's uniform scale.
func (c *smallAnswer) unscaled(n int) dense {
	return c.results[n].scaled(func(_, _ int) int { return -c.scale })
}

func (c *smallAnswer) solve() {
	x := c.results[0].scaled(func(i, _ int) int { return c.colScale(i) + c.scale - c.rightScale })
	for j := range x.cols() {
		c.near("A·x", c.a.times(x.column(j)), c.b.column(j), c.a.norm()*x.column(j).norm())
	}
}

func (c *smallAnswer) inverse() {
	x := c.results[0].scaled(func(i, j int) int { return c.colScale(i) + c.rowScale(j) + c.scale })
	least, _ := exponents(c.typ)
	underflow := math.Ldexp(1, least+c.scale) / c.typ.Epsilon()
	c.near("A·A⁻¹", c.a.times(x), identityOf(len(x)), c.a.norm()*(x.norm()+underflow))
}

func (c *smallAnswer) determinant() {
	value, phase, logarithm := c.results[0][0][0], c.results[1][0][0], c.results[2][0][0]
	wantPhase, wantLogarithm, condition := c.a.eliminate()
	for i := range c.a {
		wantLogarithm += math.Ln2 * float64(c.scale+c.rowScale(i)+c.colScale(i))
	}
	tolerance := c.threshold() * condition
	if c.singular || phase == 0 && tolerance >= 1 {
		if value != 0 || phase != 0 || logarithm != complex(-infinity, 0) {
			c.errorf("got %v, %v and %v, want 0, 0 and −Inf", value, phase, logarithm)
		}
		return
	}
	if tolerance >= 1 { // No digit is sure, but the three must agree.
		wantPhase, wantLogarithm, tolerance = phase/complex(cmplx.Abs(phase), 0), real(logarithm), c.threshold()
	}
	if !(cmplx.Abs(phase-wantPhase) <= tolerance) {
		c.errorf("the phase is %v, want %v", phase, wantPhase)
	}
	tolerance += 8 * c.typ.Epsilon() * math.Abs(wantLogarithm)
	if !(math.Abs(real(logarithm)-wantLogarithm) <= tolerance) || imag(logarithm) != 0 {
		c.errorf("the logarithm is %v, want %v", logarithm, wantLogarithm)
	}
	least, greatest := exponents(c.typ)
	if exponent := wantLogarithm / math.Ln2; exponent > float64(greatest-1) {
		if cmplx.IsNaN(value) || exponent > float64(greatest+2) && !cmplx.IsInf(value) {
			c.errorf("the determinant is %v, want an overflow", value)
		}
	} else if size := math.Exp(wantLogarithm); !(cmplx.Abs(value-wantPhase*complex(size, 0)) <= 2*tolerance*size+math.Ldexp(2, least)) {
		c.errorf("the determinant is %v, want %v", value, wantPhase*complex(size, 0))
	}
}

func (c *smallAnswer) lu() {
	a, l, u := c.graded(), c.results[1], c.unscaled(2)
	permuted := make(dense, len(a))
	for i, row := range c.results[0] {
		from := int(real(row[0]))
		if from < 0 || from >= len(a) || a[from] == nil {
			c.errorf("the order of the rows is %v", c.results[0])
			return
		}
		permuted[i], a[from] = a[from], nil
	}
	c.triangular("L", l.adjoint())
	c.triangular("U", u)
	// A complex pivot is the largest by |re| + |im|.
	largest := (1 + float64(flagOf(c.typ.IsComplex()))*(math.Sqrt2-1)) * (1 + 8*c.typ.Epsilon())
	for i, row := range l {
		if row[i] != 1 || slices.ContainsFunc(row, func(x complex128) bool { return cmplx.Abs(x) > largest }) {
			c.errorf("row %d of L is %v", i, row)
		}
	}
	c.near("L·U", l.times(u), permuted, max(permuted.norm(), u.norm()))
}

func (c *smallAnswer) cholesky() {
	l := c.results[0].scaled(func(i, _ int) int { return -c.rowScale(i) - c.scale/2 })
	c.triangular("L", l.adjoint())
	c.realDiagonal("L", l)
	c.near("L·Lᴴ", l.times(l.adjoint()), c.a.hermitian(), c.a.norm())
}

func (c *smallAnswer) qr() {
	a, q, r := c.graded(), c.results[0], c.unscaled(1)
	c.triangular("R", r)
	c.realDiagonal("R", r)
	c.orthonormal("Qᴴ·Q", q)
	for j := range a.cols() {
		c.near("Q·R", q.times(r.column(j)), a.column(j), a.column(j).norm())
	}
}

// values checks the first result, which must ascend once it is multiplied by sign.
func (c *smallAnswer) values(want []float64, sign, scale float64) dense {
	values := c.unscaled(0)
	for i, row := range values {
		if imag(row[0]) != 0 || i > 0 && sign*real(row[0]) < sign*real(values[i-1][0]) {
			c.errorf("the values are complex or out of order: %v", values)
		}
		c.near("a value", dense{row}, dense{{complex(want[i], 0)}}, scale)
	}
	return values
}

func (c *smallAnswer) eigh() {
	a := c.graded().hermitian()
	values := c.values(a.eigenvalues(), 1, a.norm())
	if len(c.results) > 1 {
		v := c.results[1]
		c.orthonormal("Vᴴ·V", v)
		c.near("V·Λ·Vᴴ", v.timesDiagonal(values).times(v.adjoint()), a, a.norm())
	}
}

func (c *smallAnswer) svd() {
	a := c.graded()
	want := a.singularValues()
	slices.Reverse(want)
	values := c.values(want, -1, want[0])
	if least := real(values[len(values)-1][0]); least < 0 {
		c.errorf("a singular value is %v", least)
	}
	if len(c.results) > 1 {
		u, v := c.results[1], c.results[2]
		c.orthonormal("Uᴴ·U", u)
		c.orthonormal("Vᴴ·V", v)
		c.near("U·S·Vᴴ", u.timesDiagonal(values).times(v.adjoint()), a, a.norm())
	}
}
