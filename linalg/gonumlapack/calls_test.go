package gonumlapack_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"
)

// This file lists a call of each routine with each of its options, so that a test can make
// it with gonum's own LAPACK and with ours, and compare all that they leave behind.

var plain gonum.Implementation

// Kinds of argument that are not compared element by element.
type (
	input     []float64 // the main matrix, which some tests spoil
	destroyed []float64 // such a matrix, which ends with any contents
	signless  []float64 // vectors, of which only the magnitudes are compared
	scratch   []float64
	workspace []float64 // scratch that ends with its best size in the first element
	indices   []int     // scratch
)

type call struct {
	routine string
	args    []any
}

func (c call) String() string {
	text := c.routine
	for _, arg := range c.args {
		switch v := reflect.ValueOf(arg); v.Kind() {
		case reflect.Uint8:
			text += fmt.Sprintf(" %c", v.Uint())
		case reflect.Slice:
			text += fmt.Sprintf(" [%d]", v.Len())
		default:
			text += fmt.Sprint(" ", arg)
		}
	}
	return text
}

func (c call) isOneOf(routines ...string) bool { return slices.Contains(routines, c.routine) }

// padding is the count of NaN after each row. The strides below are all a width plus it.
const padding = 3

// wellConditioned returns random elements, with a large one in each row or column. Where
// uplo names a triangle, those are the diagonal, and NaN fills the other triangle.
func wellConditioned(m, n int, uplo blas.Uplo) []float64 {
	rng, stride := rand.New(rand.NewPCG(uint64(m), uint64(n))), n+padding
	a := slices.Repeat([]float64{math.NaN()}, (m-1)*stride+n)
	for i := range m {
		for j := range n {
			if uplo == blas.All || i == j || (i < j) == (uplo == blas.Upper) {
				a[i*stride+j] = rng.NormFloat64() / float64(max(m, n))
			}
		}
	}
	for j, i := range rng.Perm(min(m, n)) {
		if uplo != blas.All {
			i = j
		}
		a[i*stride+j] += 1 + float64(j)/float64(min(m, n))
	}
	return a
}

func nans(count int) []float64 { return slices.Repeat([]float64{math.NaN()}, count) }

// allCalls has matrices of order n, and of m×n and n×m, where m > n. They meet nrhs columns.
func allCalls(m, n, nrhs int) (calls []call) {
	add := func(routine string, args ...any) { calls = append(calls, call{routine, args}) }
	lwork, ld, ldb := 70*(m+nrhs)+1<<13, n+padding, nrhs+padding
	work, iwork := nans(lwork), make(indices, m)
	transposes := []blas.Transpose{blas.NoTrans, blas.Trans}
	lineNorms := []lapack.MatrixNorm{lapack.MaxRowSum, lapack.MaxColumnSum}
	norms := append([]lapack.MatrixNorm{lapack.MaxAbs, lapack.Frobenius}, lineNorms...)

	b, lu, pivots := wellConditioned(n, nrhs, blas.All), wellConditioned(n, n, blas.All), make([]int, n)
	plain.Dgetrf(n, n, lu, ld, pivots)
	add("Dgetri", n, input(lu), ld, pivots, scratch(work[:n]), n)
	for _, trans := range append(transposes, blas.ConjTrans) {
		add("Dgetrs", trans, n, nrhs, input(lu), ld, pivots, b, ldb)
	}
	for _, norm := range lineNorms {
		add("Dgecon", norm, n, input(lu), ld, 2.5, scratch(work[:4*n]), iwork[:n])
	}

	// The values of this triangle fall along its diagonal, so both libraries give them in one order.
	falling, v := wellConditioned(n, n, blas.Upper), signless(nans((n-1)*ld+n))
	for i := range n {
		clear(falling[i*ld:][:i])
		falling[i*ld+i] = float64(n - i)
	}
	add("Dgeev", lapack.LeftEVNone, lapack.RightEVCompute, n, destroyed(falling), ld, nans(n), nans(n), v[:0], 1, v, ld, workspace(work[:4*n]), 4*n)
	add("Dgeev", lapack.LeftEVCompute, lapack.RightEVNone, n, destroyed(falling), ld, nans(n), nans(n), v, ld, v[:0], 1, workspace(work), lwork)
	add("Dgeev", lapack.LeftEVNone, lapack.RightEVNone, n, destroyed(falling), ld, nans(n), nans(n), v[:0], 1, v[:0], 1, workspace(work[:3*n]), 3*n)

	for _, uplo := range []blas.Uplo{blas.Upper, blas.Lower} {
		a := wellConditioned(n, n, uplo)
		add("Dpotrf", uplo, n, input(a), ld)
		add("Dpotrs", uplo, n, nrhs, input(a), ld, b, ldb)
		add("Dpotri", uplo, n, input(a), ld)
		add("Dpocon", uplo, n, input(a), ld, 2.5, scratch(work[:3*n]), iwork[:n])
		add("Dsyev", lapack.EVCompute, uplo, n, signless(a), ld, nans(n), workspace(work), lwork)
		add("Dsyev", lapack.EVNone, uplo, n, destroyed(a), ld, nans(n), workspace(work[:3*n-1]), 3*n-1)
		for _, norm := range norms {
			add("Dlansy", norm, uplo, n, input(a), ld, scratch(work[:n]))
		}
		for _, diag := range []blas.Diag{blas.NonUnit, blas.Unit} {
			if a = slices.Clone(a); diag == blas.Unit {
				for i := range n {
					a[i*ld+i] = math.NaN()
				}
			}
			add("Dtrtri", uplo, diag, n, input(a), ld)
			for _, trans := range transposes {
				add("Dtrtrs", uplo, trans, diag, n, nrhs, input(a), ld, b, ldb)
			}
			for _, norm := range lineNorms {
				add("Dtrcon", norm, uplo, diag, n, input(a), ld, scratch(work[:3*n]), iwork[:n])
			}
			for _, norm := range norms {
				add("Dlantr", norm, uplo, diag, m, n, input(wellConditioned(m, n, uplo)), ld, scratch(work[:n]))
				add("Dlantr", norm, uplo, diag, n, m, input(wellConditioned(n, m, uplo)), m+padding, scratch(work[:m]))
			}
		}
	}

	for _, shape := range [][2]int{{n, n}, {m, n}, {n, m}} {
		rows, cols, lda := shape[0], shape[1], shape[1]+padding
		a := wellConditioned(rows, cols, blas.All)
		add("Dgetrf", rows, cols, input(a), lda, make([]int, n))
		add("Dgeqrf", rows, cols, input(a), lda, nans(n), scratch(work[:cols]), cols)
		add("Dgelqf", rows, cols, input(a), lda, nans(n), scratch(work[:rows]), rows)
		for _, norm := range norms {
			add("Dlange", norm, rows, cols, input(a), lda, scratch(work[:cols]))
		}
		for _, trans := range transposes {
			add("Dgels", trans, rows, cols, nrhs, input(a), lda, wellConditioned(max(rows, cols), nrhs, blas.All), ldb, workspace(work), lwork)
		}
		for _, jobs := range [][2]lapack.SVDJob{{'S', 'S'}, {'N', 'N'}, {'N', 'S'}, {'S', 'N'}} {
			add("Dgesvd", jobs[0], jobs[1], rows, cols, destroyed(a), lda, nans(n),
				signless(nans((rows-1)*ld+n)), ld, signless(nans((n-1)*lda+cols)), lda, workspace(work), lwork)
		}
	}

	qr, lq, qrTau, lqTau := wellConditioned(m, n, blas.All), wellConditioned(n, m, blas.All), nans(n), nans(n)
	plain.Dgeqrf(m, n, qr, ld, qrTau, nans(lwork), lwork)
	plain.Dgelqf(n, m, lq, m+padding, lqTau, nans(lwork), lwork)
	for _, k := range []int{n, n - 2} {
		add("Dorgqr", m, n, k, input(qr), ld, qrTau[:k], scratch(work[:n]), n)
		add("Dorglq", n, m, k, input(lq), m+padding, lqTau[:k], scratch(work[:n]), n)
	}
	for side, shape := range map[blas.Side][2]int{blas.Left: {m, nrhs}, blas.Right: {nrhs, m}} {
		rows, cols := shape[0], shape[1]
		for _, trans := range transposes {
			c := wellConditioned(rows, cols, blas.All)
			add("Dormqr", side, trans, rows, cols, n, input(qr), ld, qrTau, c, cols+padding, workspace(work[:nrhs]), nrhs)
			add("Dormlq", side, trans, rows, cols, n, input(lq), m+padding, lqTau, c, cols+padding, workspace(work[:nrhs]), nrhs)
		}
	}
	return calls
}

// with returns the call with another argument in one place.
func (c call) with(place int, arg any) call {
	c.args = slices.Clone(c.args)
	c.args[place] = arg
	return c
}

// withMatrix returns the call with a changed copy of its main matrix. The stride follows that.
func (c call) withMatrix(change func(a []float64, stride int)) call {
	place := slices.IndexFunc(c.args, func(arg any) bool {
		switch arg.(type) {
		case input, destroyed, signless:
			return true
		}
		return false
	})
	a := cloned(reflect.ValueOf(c.args[place]))
	change(floatsOf(a), c.args[place+1].(int))
	return c.with(place, a.Interface())
}

func cloned(v reflect.Value) reflect.Value {
	if v.Kind() != reflect.Slice {
		return v
	}
	clone := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
	reflect.Copy(clone, v)
	return clone
}

func floatsOf(v reflect.Value) []float64 {
	return v.Convert(reflect.TypeFor[[]float64]()).Interface().([]float64)
}

// outcome is the arguments after a call and then its results, or else its panic.
type outcome struct {
	values   []reflect.Value
	panicked any
}

// on makes the call with copies of its slices.
func (c call) on(im lapack.Float64) (o outcome) {
	defer func() { o.panicked = recover() }()
	for _, arg := range c.args {
		o.values = append(o.values, cloned(reflect.ValueOf(arg)))
	}
	o.values = append(o.values, reflect.ValueOf(im).MethodByName(c.routine).Call(o.values)...)
	return o
}

// compare makes the call both ways. Its matrices are well conditioned, so that a backward error
// under LAPACK's threshold is a forward error of about that size.
func (c call) compare(t *testing.T, im lapack.Float64) {
	t.Helper()
	got, want := c.on(im), c.on(plain)
	if fmt.Sprint(got.panicked) != fmt.Sprint(want.panicked) {
		t.Errorf("%v: the panic is %v, and gonum's is %v", c, got.panicked, want.panicked)
	}
	if got.panicked != nil || want.panicked != nil {
		return
	}
	n := 1.0
	for _, arg := range c.args {
		if size, ok := arg.(int); ok {
			n = max(n, float64(size))
			break
		}
	}
	for place, w := range want.values {
		g, same, tolerance := got.values[place], true, 30*n*0x1p-52
		switch w.Interface().(type) {
		case destroyed, indices:
		case scratch:
			query := c.args[len(c.args)-1] == -1
			same = !query || near(floatsOf(g), floatsOf(w), 0)
		case workspace:
			same = w.Len() == 0 || near(floatsOf(g)[:1], floatsOf(w)[:1], 0)
		case signless: // the values are about 1/n apart, or a few times less
			same = near(magnitudes(floatsOf(g)), magnitudes(floatsOf(w)), tolerance*n)
		case input, []float64:
			same = near(floatsOf(g), floatsOf(w), tolerance)
		case float64:
			same = near([]float64{g.Float()}, []float64{w.Float()}, tolerance)
		default:
			same = reflect.DeepEqual(g.Interface(), w.Interface())
		}
		if !same {
			t.Errorf("%v: argument or result %d differs from gonum's", c, place)
		}
	}
}

// near takes a tolerance that is relative to the largest finite element. The others must be the same.
func near(got, want []float64, tolerance float64) bool {
	var size float64
	for _, w := range want {
		if !math.IsNaN(w - w) {
			size = max(size, math.Abs(w))
		}
	}
	return slices.EqualFunc(got, want, func(g, w float64) bool {
		return g == w || math.Abs(g-w) <= tolerance*size || math.IsNaN(g) && math.IsNaN(w)
	})
}

func magnitudes(values []float64) []float64 {
	for i, x := range values {
		values[i] = math.Abs(x)
	}
	return values
}
