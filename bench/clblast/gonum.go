package main

import (
	"fmt"
	"math"
	"time"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/blas/gonumblas"
)

// compareGonum times one product in a plain gonum program, with its transfers and
// the allocation of its result, before and after the line that switches the BLAS.
func compareGonum(dev *tilemat.Device, n int) error {
	p := problem[float64]{shapes: [][2]int{{n, n}, {n, n}}}
	a, b := mat.NewDense(n, n, p.data(0)), mat.NewDense(n, n, p.data(1))
	multiply := func(times int) (product []float64, first, best float64) {
		best = math.Inf(1)
		for i := range times {
			start := time.Now()
			var c mat.Dense
			c.Mul(a, b)
			elapsed := time.Since(start).Seconds()
			if product, best = c.RawMatrix().Data, min(best, elapsed); i == 0 {
				first = elapsed
			}
		}
		return product, first, best
	}

	want, _, before := multiply(2)
	defer blas64.Use(blas64.Implementation())
	blas64.Use(gonumblas.New(dev))
	dev.ClearProfile()
	got, first, after := multiply(4)
	if err := agree(got, want); err != nil {
		return fmt.Errorf("gonum: %w", err)
	}
	fmt.Printf("\ngonum's Mul of %d² float64: %.1f ms alone, %.1f ms with gonumblas (first call %.1f ms, %d launches in all): %.1f times as fast\n",
		n, 1e3*before, 1e3*after, 1e3*first, dev.Profile().Total().Launches, before/after)
	return nil
}
