package sparse

import (
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// Operator is what a solver multiplies by: a sparse matrix, a dense one, or a function.
type Operator struct {
	Sparse *Matrix
	Dense  *core.Matrix
	// Apply returns the product with one or more columns, and Adjoint, which may be nil, that
	// of the conjugate transpose. Their argument is in a scope that closes after the call.
	Apply, Adjoint func(x *core.Matrix) *core.Matrix
	// The rest describes a function.
	Device     *core.Device
	Type       driver.DType
	Rows, Cols int
	// tables is set by FromParts.
	tables *core.Matrix
}

// handle returns the matrix that carries the operator's error, device and scope, if it has one.
func (o *Operator) handle() *core.Matrix {
	if o.Sparse != nil {
		return o.Sparse.Handle()
	}
	return o.Dense
}

func (o *Operator) begin(name string) *job {
	if o.Apply != nil {
		return newJob(o.Device.Begin(name), o.Type)
	}
	return newJob(o.handle().Begin(name), o.handle().Type())
}

// product stores an operator times src in dst, which is row-major.
type product func(dst, src *view)

// operator is an Operator that a job has taken.
type operator struct {
	name       string
	rows, cols int
	// times multiplies by the operator and by scale, which is a power of 2 that keeps the sums of
	// squares of its results within range. unscaled multiplies by the operator alone.
	times, unscaled product
	scale           float64
	// gain is how much times lengthens a random vector: about the root mean square of the singular values.
	gain float64
	// adjoint and diagonal make the unscaled adjoint and diagonal. They are nil if those are unknown.
	adjoint  func() product
	diagonal func() *view
	// entries counts the elements that a product reads of the operator, as far as is known.
	entries float64
}

// take returns o, which messages call by name, without its scale and gain.
func (j *job) take(o *Operator, name string) *operator {
	a := &operator{name: name}
	switch {
	case o.Apply != nil:
		j.Call.SameType(j.t, o.Type)
		a.rows, a.cols, a.unscaled = o.Rows, o.Cols, j.function(o.Apply, name)
		if min(a.rows, a.cols) < 0 {
			j.Call.Failf(core.ErrShape, "%d×%d has a negative dimension", a.rows, a.cols)
		}
		if o.Adjoint != nil {
			a.adjoint = func() product { return j.function(o.Adjoint, "adjoint of the "+name) }
		}
	case o.Sparse != nil:
		values, p := j.input(o.handle()), j.takePattern(o)
		by := func(p *pattern, values *view) product {
			return func(dst, src *view) { j.multiply(dst, p, values, src) }
		}
		a.rows, a.cols, a.entries, a.unscaled = p.rows, p.cols, float64(values.Rows), by(p, values)
		a.adjoint = func() product {
			j.fetchPattern(p)
			return by(j.transpose(p, values, true))
		}
		a.diagonal = func() *view { return j.diagonal(p, values) }
	default:
		m := j.input(o.Dense)
		by := func(m *view) product { return func(dst, src *view) { j.Gemm(dst, 1, m, src, 0) } }
		a.rows, a.cols, a.entries, a.unscaled = m.Rows, m.Cols, float64(m.Rows)*float64(m.Cols), by(m)
		a.adjoint = func() product { return by(m.Adjoint()) }
		a.diagonal = func() *view { return j.Clone(m.Diagonal()) }
	}
	return a
}

// function returns the product that calls f. It gets a copy, which it may change or keep.
func (j *job) function(f func(*core.Matrix) *core.Matrix, name string) product {
	checked := false
	return func(dst, src *view) {
		if !j.OK() {
			return
		}
		scope := j.Call.Device().NewScope()
		defer scope.Close()
		// These are calls of their own, as a call holds all that it takes until it ends.
		c := scope.Begin(name)
		y := f(c.Result(c.Clone(src.Operand)))
		if !checked { // Only a wait tells of a bad index inside the function.
			checked = true
			j.Call.Fail(y.Wait(j.ctx))
		}
		c = scope.Begin(name)
		result := c.Input(y)
		c.SameType(j.t, result.Type)
		if result.Rows != dst.Rows || result.Cols != dst.Cols {
			c.Failf(core.ErrShape, "the function must take %d×%d to %d×%d, and returned %d×%d",
				src.Rows, src.Cols, dst.Rows, dst.Cols, result.Rows, result.Cols)
		}
		c.Copy(dst.Operand, result)
		j.Call.Fail(c.End())
	}
}

func (j *job) requireSquare(a *operator, advice string) {
	if a.rows != a.cols {
		j.Call.Failf(core.ErrShape, "the %s is %d×%d, and must be square%s", a.name, a.rows, a.cols, advice)
	}
}

// probe waits for a's product with a random vector, and so completes a. That also shows NaN
// or Inf. If there is advice for a matrix that is not Hermitian, it compares uᴴ·(A·v) with (A·u)ᴴ·v.
func (j *job) probe(a *operator, asymmetryAdvice string) {
	u, au := j.vector(a.cols, random(1)), j.matrix(a.rows, 1)
	a.unscaled(au, u)
	difference := j.vector(1, 0.0)
	if asymmetryAdvice != "" {
		v, av := j.vector(a.cols, random(2)), j.matrix(a.rows, 1)
		a.unscaled(av, v)
		j.reduce(difference, driver.Sum, sub(mul(u, av), j.conjugateTimes(au, v)))
		j.Free(v, av)
	}
	norms := j.norms(u, au, difference)
	j.Free(u, au, difference)

	// A function may be far less exact than its type, as when it solves a system itself.
	allowed := driver.MaxAsymmetry(j.t, 1)
	if a.diagonal == nil {
		allowed = 0.01
	}
	if !finite(norms[1]) {
		j.Call.Failf(core.ErrNotFinite, "the %s holds NaN or Inf, or its product overflows %v", a.name, j.t)
	} else if norms[2] > allowed*norms[1] {
		property := "symmetric"
		if j.t.IsComplex() {
			property = "Hermitian"
		}
		j.Call.Failf(core.ErrNotSymmetric, "the %s is not %s: %s", a.name, property, asymmetryAdvice)
	}

	safe := 0x1p20
	if j.t.Real() == driver.Float64 {
		safe = 0x1p100
	}
	a.scale, a.gain = 1, 0
	if norms[1] > 0 {
		a.gain = norms[1] / norms[0]
		if a.gain > safe || a.gain < 1/safe {
			a.scale = j.normalizer(a.gain)
		}
	}
	a.gain, a.times = a.gain*a.scale, j.scaled(a.unscaled, a.scale)
}

// scaled returns f times a factor.
func (j *job) scaled(f product, factor float64) product {
	if factor == 1 {
		return f
	}
	return func(dst, src *view) {
		f(dst, src)
		j.set(dst, mul(dst, factor))
	}
}

// normalizer returns the power of 2 that brings x to between 1 and 2, or as near as the job's type allows.
func (j *job) normalizer(x float64) float64 {
	limit := 126
	if j.t.Real() == driver.Float64 {
		limit = 1022
	}
	return math.Ldexp(1, -min(max(math.Ilogb(x), -limit), limit))
}

func finite(x float64) bool { return x-x == 0 }
