package benchmark

import (
	"context"
	"fmt"
	"math"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/linalg"
)

// Eig returns the case of the eigenvalues and unit vectors of a general float64 matrix.
// Both outputs are complex.
func Eig(n int) Case { return Solver(driver.Float64, "eig", n) }

// TruncatedSVD returns the case of the k largest values, with U and V, of a tall float64 matrix.
// A Uniform one is the hardest, as its values hardly fall.
func TruncatedSVD(kind Kind, m, n, k int) Case {
	c := Tall(driver.Float64, "truncatedSVD", m, n)
	spectrum := map[Kind]string{Uniform: "flat spectrum", Decaying: "values that fall as 1/i"}[kind]
	c.K, c.Inputs[0].Kind, c.Label = k, kind, fmt.Sprintf("top %d of the svd, %d×%d, %s", k, m, n, spectrum)
	return c
}

// eigenpairs checks that some columns are unit vectors that A maps to their multiples.
func (s *inspection) eigenpairs(c Case) {
	n, a := c.N, c.Inputs[0].At
	tolerance := 30 * float64(n) * c.DType().Epsilon()
	values := s.read(0, progression(2*n, 0, 1))
	for _, j := range spread(n, 3) {
		re, im := s.read(1, progression(n, 2*j, 2*n)), s.read(1, progression(n, 2*j+1, 2*n))
		s.compare(math.Hypot(length(re), length(im)), expected{1, tolerance})
		for _, i := range spread(n, 16) {
			got := complex(values[2*j], values[2*j+1]) * complex(re[i], im[i])
			wantRe, _ := accumulate(n, func(k int) float64 { return a(i, k) * re[k] })
			wantIm, _ := accumulate(n, func(k int) float64 { return a(i, k) * im[k] })
			s.compare(real(got), expected{wantRe, tolerance})
			s.compare(imag(got), expected{wantIm, tolerance})
		}
	}
}

// singularTriplets checks A·v = σ·u and Aᵀ·u = σ·v, for the first and the last triplet, to the
// tolerance that TruncatedSVD states by default.
func (s *inspection) singularTriplets(c Case) {
	a, values := c.Inputs[0].At, s.read(0, progression(c.K, 0, 1))
	tolerance := math.Sqrt(c.DType().Epsilon())
	for _, j := range spread(c.K, 2) {
		u, v := s.read(1, progression(c.M, j, c.K)), s.read(2, progression(c.N, j, c.K))
		s.compare(length(u), expected{1, tolerance})
		s.compare(length(v), expected{1, tolerance})
		for _, i := range spread(c.M, 16) {
			want, _ := accumulate(c.N, func(k int) float64 { return a(i, k) * v[k] })
			s.compare(values[j]*u[i], expected{want, tolerance * values[j]})
		}
		for _, i := range spread(c.N, 16) {
			want, _ := accumulate(c.M, func(k int) float64 { return a(k, i) * u[k] })
			s.compare(values[j]*v[i], expected{want, tolerance * values[j]})
		}
	}
}

func decompositionStep[T float32 | float64](ctx context.Context, t *trial[T], c Case) func() error {
	a := t.inputs[0]
	return map[string]func() error{
		"eig": func() error {
			values, vectors, err := linalg.Eig[complex128](ctx, a)
			if err == nil {
				err = t.keep()
				t.complexOutputs = append(t.complexOutputs, values, vectors)
			}
			return err
		},
		"truncatedSVD": func() error {
			u, s, v, err := linalg.TruncatedSVD(ctx, a, c.K)
			if err != nil {
				return err
			}
			return t.keep(s, u, v)
		},
	}[c.Op]
}
