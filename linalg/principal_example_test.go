package linalg_test

import (
	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/linalg"
)

func ExampleSqrtm() {
	ctx, dev := open()
	show(linalg.Sqrtm(ctx, tilemat.FromRows(dev, [][]float64{{33, 24}, {48, 57}})))
	// Output: [5 2 4 7]
}

// The logarithm of a Markov chain's transition matrix holds its rates.
func ExampleLogm() {
	ctx, dev := open()
	show(linalg.Logm(ctx, tilemat.FromRows(dev, [][]float64{{0.9, 0.1}, {0.4, 0.6}})))
	// Output: [-0.1386 0.1386 0.5545 -0.5545]
}

func ExampleSolveSylvester() {
	ctx, dev := open()
	a := tilemat.FromRows(dev, [][]float64{{1, 2}, {0, 3}})
	b := tilemat.FromRows(dev, [][]float64{{4}})
	q := tilemat.FromRows(dev, [][]float64{{9}, {14}})
	show(linalg.SolveSylvester(ctx, a, b, q))
	// Output: [1 2]
}

// This is the covariance at which the process x ← a·x + noise settles.
func ExampleSolveLyapunov() {
	ctx, dev := open()
	a := tilemat.FromRows(dev, [][]float64{{0.2, 0.5}, {0.7, -0.9}})
	noise := tilemat.Identity[float64](dev, 2)
	show(linalg.SolveLyapunov(ctx, a.Scale(0.5), noise, linalg.DiscreteTime()))
	// Output: [1.096 -0.1332 -0.1332 1.475]
}
