package lapack_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/lapack"
)

// onThreads runs check for a real m×n problem, on a CPU of so many threads.
func onThreads(t *testing.T, threads int, dtype driver.DType, m, n int, check func(p *problem)) {
	call := core.NewDevice(cpu.Open(driver.Options{Threads: threads})).Begin("test")
	check(&problem{t, lapack.Workspace{Call: call, Scheduler: lapack.Unthrottled{Call: call}}, dtype, m, n, rand.New(rand.NewPCG(1, 2))})
	if err := call.End(); err != nil {
		t.Fatal(err)
	}
}

// decompose returns U, the values and V of a, by way of its tridiagonal or its bidiagonal form.
func (p *problem) decompose(a matrix, symmetric bool) (u matrix, values []float64, v matrix) {
	finish := func(q *lapack.Reflectors, b *lapack.Basis, rows int, phases []complex128) matrix {
		vectors := p.Expand(b, p.dtype, rows, phases)
		p.Unmqr(q, vectors, false)
		return p.get(vectors)
	}
	w := p.Clone(p.put(a))
	if symmetric {
		q, subdiagonal := p.Hetrd(w)
		e, phases := lapack.RealTridiagonal(p.get(subdiagonal).data)
		values, z := p.Stedc(p.dtype, realParts(p.get(w.Diagonal())), e, true)
		u = finish(q, z, p.n, phases)
		return u, values, u
	}
	q, r, band := p.Gebrd(w)
	d, e, leftPhases, rightPhases := lapack.RealBidiagonal(p.get(band).data)
	values, left, right := p.Bdsdc(p.dtype, d, e, true)
	return finish(q, left, p.m, leftPhases), values, finish(r, right, p.n, rightPhases)
}

// checkDecomposition tries the factors on a few random vectors, which takes only O(n²).
func (p *problem) checkDecomposition(a, u matrix, values []float64, v matrix) {
	p.Helper()
	x := p.random(p.n, 2)
	scale := max(slices.Max(values), -slices.Min(values))
	p.near("Uᵀ·U·X", u.adjoint().times(u.times(x)), x, 1)
	p.near("Vᵀ·V·X", v.adjoint().times(v.times(x)), x, 1)
	p.near("A·V·X", a.times(v.times(x)), u.times(diagonal(asComplex(values)).times(x)), scale)
}

// The shapes lie on each side of whole panels, blocks and slices. Matrices of low rank, and
// those with uncoupled blocks, leave reflections out and deflate.
func TestRealDecompositionsOfEachSet(t *testing.T) {
	kinds := map[string]func(x complex128, i, j int) complex128{
		"random":   func(x complex128, _, _ int) complex128 { return x },
		"rank one": func(_ complex128, i, j int) complex128 { return complex(float64((i%3-1)*(j%3-1)), 0) },
		"blocks": func(x complex128, i, j int) complex128 {
			if i/45 != j/45 {
				return 0
			}
			return x
		},
	}
	defer simd.Use(0)
	for set, s := range simd.Sets() {
		simd.Use(set)
		for name, kind := range kinds {
			for _, shape := range [][2]int{{17, 17}, {64, 64}, {65, 65}, {80, 33}, {131, 131}, {270, 144}} {
				t.Run(fmt.Sprintf("%s/%s/%dx%d", s.Name, name, shape[0], shape[1]), func(t *testing.T) {
					for _, dtype := range []driver.DType{driver.Float32, driver.Float64} {
						onThreads(t, 1, dtype, shape[0], shape[1], func(p *problem) {
							check := func(x matrix, symmetric bool) {
								a := generate(p.m, p.n, func(i, j int) complex128 { return kind(x.at(i, j), i, j) })
								u, values, v := p.decompose(a, symmetric)
								p.checkDecomposition(a, u, values, v)
							}
							check(p.random(p.m, p.n), false)
							if p.m == p.n {
								check(p.hermitian(0), true)
							}
						})
					}
				})
			}
		}
	}
}

func TestDecompositionsDoNotDependOnThreads(t *testing.T) {
	const n = 530 // several tasks, wide blocks, and two primitives of them
	for _, symmetric := range []bool{true, false} {
		var want []byte
		for _, threads := range []int{1, 3, 16} {
			onThreads(t, threads, driver.Float64, n, n, func(p *problem) {
				a := p.hermitian(0)
				u, values, v := p.decompose(a, symmetric)
				got := slices.Concat(simd.Cast[byte](u.data), simd.Cast[byte](values), simd.Cast[byte](v.data))
				if want == nil {
					want = got
					p.checkDecomposition(a, u, values, v)
				} else if !bytes.Equal(got, want) {
					t.Errorf("%d threads give other bits than one (symmetric: %v)", threads, symmetric)
				}
			})
		}
	}
}

// The matrix is large enough to be solved a half at a time, and its values are known.
func TestValuesOfASecondDifference(t *testing.T) {
	const n = 1100
	onThreads(t, 2, driver.Float64, n, n, func(p *problem) {
		values, _ := p.Stedc(p.dtype, slices.Repeat([]float64{2}, n), slices.Repeat([]float64{1}, n-1), false)
		for i, got := range values {
			if want := 2 - 2*math.Cos(float64(i+1)*math.Pi/(n+1)); !(math.Abs(got-want) < 1e-14) {
				t.Fatalf("value %d is %v, want %v", i, got, want)
			}
		}
	})
}
