package simd

import (
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"
)

// reflected applies a chain by its definition, to lines a stride apart whose elements are a step apart.
func reflected(c Chain, a []complex128, stride, step, length int, fromRight bool) []complex128 {
	a = slices.Clone(a)
	for k, r := range c {
		v := [3]complex128{1, r.V1, r.V2}
		if fromRight {
			v[1], v[2] = cmplx.Conj(v[1]), cmplx.Conj(v[2])
		}
		for n := range length {
			var sum complex128
			for i := range v {
				sum += cmplx.Conj(v[i]) * a[(k+i)*stride+n*step]
			}
			for i := range v {
				a[(k+i)*stride+n*step] += complex(r.Weight, 0) * sum * v[i]
			}
		}
	}
	return a
}

// The numbers are small integers, so every order of the arithmetic gives the same sums.
func TestChain(t *testing.T) {
	defer Use(0)
	const order = 43
	random := rand.New(rand.NewPCG(1, 2))
	for n, set := range Sets() {
		Use(n)
		for trial := range 400 {
			isComplex, fromRight := trial%2 == 1, trial%4 >= 2
			number := func() complex128 {
				return complex(float64(random.IntN(5)-2), float64(trial%2*(random.IntN(5)-2)))
			}
			c, length := make(Chain, 1+random.IntN(6)), random.IntN(order)
			for k := range c {
				c[k] = Reflector{number(), number(), real(number())}
			}
			if trial%8 < 2 {
				length &^= ChainAlignment - 1
			}
			got, reals := make([]complex128, order*order), make([]float64, order*order)
			for i := range got {
				got[i] = number()
				reals[i] = real(got[i])
			}
			want := reflected(c, got, order, 1, length, false)
			if fromRight {
				want = reflected(c, got, 1, order, length, true)
				c.ReflectComplexColumns(got, order, length)
				c.ReflectColumns(reals, order, length)
			} else {
				c.ReflectComplexRows(got, order, length)
				c.ReflectRows(reals, order, length)
			}
			sameReal := func(x float64, z complex128) bool { return x == real(z) }
			if !slices.Equal(got, want) || !isComplex && !slices.EqualFunc(reals, want, sameReal) {
				t.Fatalf("%s: wrong for %d reflectors on lines of %d, in trial %d", set.Name, len(c), length, trial)
			}
		}
	}
}
