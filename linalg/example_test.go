package linalg_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/linalg"
)

func open() (context.Context, *tilemat.Device) {
	dev, err := tilemat.Open("cpu") // or "" for the best device there is
	if err != nil {
		log.Fatal(err)
	}
	return context.Background(), dev
}

func show(m *tilemat.Matrix[float64], err error) {
	if err != nil {
		log.Fatal(err)
	}
	values, err := m.Data(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4g\n", values)
}

func ExampleSolve() {
	ctx, dev := open()
	a := tilemat.FromRows(dev, [][]float64{{2, 1}, {1, 3}})
	b := tilemat.FromRows(dev, [][]float64{{4}, {7}})
	show(linalg.Solve(ctx, a, b))
	// Output: [1 2]
}

func ExampleSolve_nearlySingular() {
	ctx, dev := open()
	a := tilemat.FromRows(dev, [][]float64{{1, 1}, {1, 1 + 0x1p-52}})
	x, err := linalg.Solve(ctx, a, a.Col(0))
	if errors.Is(err, linalg.ErrIllConditioned) {
		fmt.Println("not to be trusted:")
		err = nil
	}
	show(x, err)
	// Output:
	// not to be trusted:
	// [1 0]
}

func ExampleLstsq() {
	ctx, dev := open()
	// The line nearest to (0, 1), (1, 2) and (2, 6), as its intercept and slope.
	a := tilemat.FromRows(dev, [][]float64{{1, 0}, {1, 1}, {1, 2}})
	show(linalg.Lstsq(ctx, a, tilemat.FromSlice(dev, 3, 1, []float64{1, 2, 6})))
	// Output: [0.5 2.5]
}

func ExampleCholesky() {
	ctx, dev := open()
	a := tilemat.FromRows(dev, [][]float64{{4, 2}, {2, 10}})
	f, err := linalg.Cholesky(ctx, a)
	if err != nil {
		log.Fatal(err)
	}
	defer f.Free()
	show(f.Factor(ctx))
	show(f.Solve(ctx, tilemat.FromSlice(dev, 2, 1, []float64{8, 22})))
	// Output:
	// [2 0 1 3]
	// [1 2]
}

func ExampleEigh() {
	ctx, dev := open()
	values, vectors, err := linalg.Eigh(ctx, tilemat.FromRows(dev, [][]float64{{2, 1}, {1, 2}}))
	show(values, err)
	show(vectors.MulElem(values.T()).MatMul(vectors.T()), nil)
	// Output:
	// [1 3]
	// [2 1 1 2]
}

func ExampleSVD() {
	ctx, dev := open()
	u, s, v, err := linalg.SVD(ctx, tilemat.FromRows(dev, [][]float64{{3, 1}, {1, 3}}))
	show(s, err)
	// The nearest matrix of rank 1.
	show(u.Col(0).MulElem(s.Row(0)).MatMul(v.Col(0).T()), nil)
	// Output:
	// [4 2]
	// [2 2 2 2]
}

func ExampleBatchError() {
	ctx, dev := open()
	a := tilemat.FromRows(dev, [][]float64{{1, 1}, {0, 0}, {2, 0}, {0, 4}}).Batched(2)
	x, err := linalg.Solve(ctx, a, tilemat.Ones[float64](dev, 2, 1))
	if failed, ok := errors.AsType[*linalg.BatchError](err); ok {
		fmt.Println(failed.Members, errors.Is(err, linalg.ErrSingular))
		fmt.Println(failed)
	}
	show(x, nil)
	// Output:
	// [0] true
	// Solve: in a batch of 2, member 0 is singular
	// [NaN NaN 0.5 0.25]
}

func ExampleDetEach() {
	ctx, dev := open()
	a := tilemat.FromRows(dev, [][]float64{{0, 2}, {6, 0}, {2, 0}, {0, 4}}).Batched(2)
	show(linalg.DetEach(ctx, a))
	sign, _, err := linalg.LogDetEach(ctx, a)
	show(sign, err)
	show(linalg.CondEach(ctx, a))
	// Output:
	// [-12 8]
	// [-1 1]
	// [3 2]
}
