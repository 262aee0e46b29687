package schur

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"
)

// The package as a whole is tested through package linalg. These cases are hard to reach from there.

// windowOf returns a real window for the rows.
func windowOf(rows [][]float64) *Window {
	w := new(Window)
	w.H.Reset(len(rows), len(rows), false)
	for i, row := range rows {
		copy(w.H.Row(i), row)
	}
	w.Start(true)
	return w
}

// requireSimilar requires U·A = H·U, within LAPACK's threshold.
func requireSimilar(t *testing.T, w *Window, rows [][]float64) {
	t.Helper()
	var left, right Matrix
	a := &windowOf(rows).H
	left.Multiply(&w.U, a)
	right.Multiply(&w.H, &w.U)
	for i := range rows {
		for j := range rows {
			if gap := size(left.At(i, j) - right.At(i, j)); !(gap <= 15*float64(a.Rows)*Double.Epsilon*a.Largest()) {
				t.Fatalf("element (%d, %d) is off by %g for %v", i, j, gap, rows)
			}
		}
	}
}

func TestStandardizeAtEveryScale(t *testing.T) {
	numbers := []float64{0, 1, -1, 1 + 0x1p-52, 0.3, -0x1p-27, 0x1p-53, -0x1p-600, 0x1p-950, -0x1p-1070}
	n := len(numbers)
	for i := range n * n * n * n {
		rows := [][]float64{{numbers[i%n], numbers[i/n%n]}, {numbers[i/n/n%n], numbers[i/n/n/n]}}
		w := windowOf(rows)
		if w.H.Largest() < 0x1p-600 || size(w.H.At(1, 0)) <= Double.Tiny {
			continue
		}
		Double.standardize(w, 0)
		requireSimilar(t, w, rows)
		if b, c := real(w.H.At(0, 1)), real(w.H.At(1, 0)); c != 0 && (w.H.At(0, 0) != w.H.At(1, 1) || b == 0 || b < 0 == (c < 0)) {
			t.Fatalf("%v became %v %v", rows, w.H.Row(0), w.H.Row(1))
		}
	}
}

func TestSwapIsStableOrDeclines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	declined := 0
	for trial := range 4000 {
		// The blocks of the later trials have close eigenvalues, and are far from normal.
		p, q, hard := 1+trial%2, 1+trial/2%2, trial >= 400
		rows := make([][]float64, p+q+2)
		for i := range rows {
			rows[i] = make([]float64, len(rows))
			for j := i; j < len(rows); j++ {
				if rows[i][j] = random.NormFloat64(); hard && i == j {
					rows[i][j] = 1 + 1e-7*rows[i][j]
				}
			}
		}
		for _, block := range [][2]int{{1, p}, {1 + p, q}} {
			if k := block[0]; block[1] == 2 {
				if rows[k+1][k] = -rows[k][k+1]; hard {
					rows[k+1][k] *= math.Pow(10, -16*random.Float64())
					rows[k][k+1] *= math.Pow(10, -16*random.Float64())
				}
			}
		}
		w := windowOf(rows)
		trace := func(k, order int) complex128 { return w.H.At(k, k) + complex(float64(order-1), 0)*w.H.At(k+1, k+1) }
		want := trace(1+p, q)
		switch swapped := w.swap(1, p, q); {
		case !swapped && hard:
			declined++
		case !swapped || w.H.At(1+q, q) != 0 || !hard && cmplx.Abs(trace(1, q)-want) > 1e-9:
			t.Fatalf("the blocks of %v were not swapped", rows)
		}
		requireSimilar(t, w, rows)
	}
	if declined == 0 {
		t.Error("no swap was hard enough to be declined")
	}
}
