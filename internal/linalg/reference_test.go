package linalg_test

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// dense is a row-major matrix on the host, with naive arithmetic.
type dense struct {
	rows, cols int
	data       []complex128
}

func generate(rows, cols int, f func(i, j int) complex128) *dense {
	a := &dense{rows, cols, make([]complex128, rows*cols)}
	for k := range a.data {
		a.data[k] = f(k/cols, k%cols)
	}
	return a
}

func (a *dense) at(i, j int) complex128 { return a.data[i*a.cols+j] }

func identity(n int) *dense {
	return diagonal(generate(n, 1, func(_, _ int) complex128 { return 1 }))
}

func diagonal(column *dense) *dense {
	return generate(column.rows, column.rows, func(i, j int) complex128 {
		if i != j {
			return 0
		}
		return column.data[i]
	})
}

func (a *dense) adjoint() *dense {
	return generate(a.cols, a.rows, func(i, j int) complex128 { return cmplx.Conj(a.at(j, i)) })
}

func (a *dense) times(b *dense) *dense {
	c := &dense{a.rows, b.cols, make([]complex128, a.rows*b.cols)}
	const batch = 32
	var group sync.WaitGroup
	for first := 0; first < a.rows; first += batch {
		group.Go(func() {
			for i := first; i < min(first+batch, a.rows); i++ {
				row := c.data[i*b.cols:][:b.cols]
				for k, x := range a.data[i*a.cols:][:a.cols] {
					for j, y := range b.data[k*b.cols:][:len(row)] {
						row[j] += x * y
					}
				}
			}
		})
	}
	group.Wait()
	return c
}

func (a *dense) minus(b *dense) *dense {
	return generate(a.rows, a.cols, func(i, j int) complex128 { return a.at(i, j) - b.at(i, j) })
}

// shifted returns a·2^exponent.
func (a *dense) shifted(exponent int) *dense {
	return generate(a.rows, a.cols, func(i, j int) complex128 {
		return complex(math.Ldexp(real(a.at(i, j)), exponent), math.Ldexp(imag(a.at(i, j)), exponent))
	})
}

// norm returns the 1-norm, or NaN if an element is.
func (a *dense) norm() float64 {
	norm := 0.0
	for j := range a.cols {
		sum := 0.0
		for i := range a.rows {
			sum += cmplx.Abs(a.at(i, j))
		}
		norm = max(norm, sum)
	}
	return norm
}

func random(r *rand.Rand, t driver.DType, rows, cols int) *dense {
	return generate(rows, cols, func(_, _ int) complex128 {
		if t.IsComplex() {
			return complex(r.NormFloat64(), r.NormFloat64())
		}
		return complex(r.NormFloat64(), 0)
	})
}

// mixed returns a times a few random reflections, which keep its singular values.
func (a *dense) mixed(r *rand.Rand, t driver.DType, similar bool) *dense {
	reflect := func(a, v *dense) *dense {
		w := v.adjoint().times(a)
		weight := 2 / v.adjoint().times(v).data[0]
		return generate(a.rows, a.cols, func(i, j int) complex128 { return a.at(i, j) - weight*v.data[i]*w.data[j] })
	}
	for range 3 {
		left, right := random(r, t, a.rows, 1), random(r, t, a.cols, 1)
		if similar {
			right = left
		}
		a = reflect(reflect(a, left).adjoint(), right).adjoint()
	}
	return a
}

func (a *dense) encode(t driver.DType) []byte {
	data := make([]byte, len(a.data)*t.Size())
	for k, v := range a.data {
		core.Encode(t, data[k*t.Size():], v)
	}
	return data
}

func decode(t driver.DType, rows, cols int, data []byte) *dense {
	return generate(rows, cols, func(i, j int) complex128 { return core.Decode(t, data[(i*cols+j)*t.Size():]) })
}

// rounded returns a as the type t holds it.
func (a *dense) rounded(t driver.DType) *dense { return decode(t, a.rows, a.cols, a.encode(t)) }

func download(t *testing.T, m *core.Matrix) *dense {
	t.Helper()
	data, err := m.Data(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return decode(m.Type(), m.Rows(), m.Cols(), data)
}
