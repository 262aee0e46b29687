package linalg_test

import (
	"fmt"
	"log"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/linalg"
)

func ExampleFullMatrices() {
	ctx, dev := open()
	u, s, v, err := linalg.SVD(ctx, tilemat.Ones[float64](dev, 5, 2), linalg.FullMatrices())
	fmt.Println(u.Cols(), s.Rows(), v.Cols(), err)
	// Output: 5 2 2 <nil>
}

func ExampleNullSpace() {
	ctx, dev := open()
	null, err := linalg.NullSpace(ctx, tilemat.FromRows(dev, [][]float64{{4, -3}, {8, -6}}))
	show(null.Abs(), err) // The sign is arbitrary.
	// Output: [0.6 0.8]
}

func ExampleTruncatedSVD() {
	ctx, dev := open()
	hilbert := tilemat.Generate(dev, 1000, 500, func(i, j int) float64 { return 1 / float64(i+j+1) })
	_, s, _, err := linalg.TruncatedSVD(ctx, hilbert, 3)
	show(s, err)
	// Output: [2.405 1.175 0.4414]
}

func ExampleIndexRange() {
	ctx, dev := open()
	a := tilemat.FromRows(dev, [][]float64{{2, -1, 0}, {-1, 2, -1}, {0, -1, 2}})
	values, _, err := linalg.Eigh(ctx, a, linalg.IndexRange(0, 2)) // the least two
	show(values, err)
	// Output: [0.5858 2]
}

// The values are the squared frequencies of two masses on springs.
func ExampleEighGeneralized() {
	ctx, dev := open()
	stiffness := tilemat.FromRows(dev, [][]float64{{6, -2}, {-2, 4}})
	mass := tilemat.FromRows(dev, [][]float64{{2, 0}, {0, 1}})
	values, _, err := linalg.EighGeneralized(ctx, stiffness, mass)
	show(values, err)
	// Output: [2 5]
}

func ExamplePivotedQR() {
	ctx, dev := open()
	_, r, columns, err := linalg.PivotedQR(ctx, tilemat.FromRows(dev, [][]float64{{1, 0, 0}, {0, 0, 3}, {0, 2, 4}}))
	show(r.Diagonal(), err)
	fmt.Println(columns.Data(ctx))
	// Output:
	// [5 1.2 1]
	// [2 1 0] <nil>
}

func ExampleSolveTriangular() {
	ctx, dev := open()
	l := tilemat.FromRows(dev, [][]float64{{2, 0}, {1, 3}})
	show(linalg.SolveTriangular(ctx, l, tilemat.FromRows(dev, [][]float64{{2}, {7}})))
	// Output: [1 2]
}

func ExampleSolveBanded() {
	ctx, dev := open()
	band := tilemat.FromRows(dev, [][]float64{
		{0, -1, -1, -1}, // over the diagonal
		{2, 2, 2, 2},
		{-1, -1, -1, 0}, // under it
	})
	show(linalg.SolveBanded(ctx, 1, 1, band, tilemat.Ones[float64](dev, 4, 1)))
	// Output: [2 3 3 2]
}

func ExampleLUFactorization_SolveT() {
	ctx, dev := open()
	f, err := linalg.LU(ctx, tilemat.FromRows(dev, [][]float64{{1, 2}, {3, 4}}))
	if err != nil {
		log.Fatal(err)
	}
	defer f.Free()
	show(f.SolveT(ctx, tilemat.FromRows(dev, [][]float64{{7}, {10}})))
	// Output: [1 2]
}

func ExampleCholeskyFactorization_Update() {
	ctx, dev := open()
	f, err := linalg.Cholesky(ctx, tilemat.FromRows(dev, [][]float64{{9, 0}, {0, 7}}))
	if err != nil {
		log.Fatal(err)
	}
	updated, err := f.Update(ctx, tilemat.FromRows(dev, [][]float64{{4}, {5}}))
	f.Free()
	if err != nil {
		log.Fatal(err)
	}
	defer updated.Free()
	show(updated.Factor(ctx))
	// Output: [5 0 4 4]
}
