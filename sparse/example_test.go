package sparse_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/sparse"
)

func open() *tilemat.Device {
	dev, err := tilemat.Open("cpu")
	if err != nil {
		log.Fatal(err)
	}
	return dev
}

func show(m *tilemat.Matrix[float64], err error) {
	if err != nil {
		log.Fatal(err)
	}
	values, err := m.Data(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", values)
}

// secondDifferences returns the n×n matrix with 2 on its diagonal, and −1 beside it.
func secondDifferences(dev *tilemat.Device, n int) *sparse.Matrix[float64] {
	return sparse.Diagonals(dev, n, n, []int{-1, 0, 1}, [][]float64{{-1}, {2}, {-1}})
}

func ExampleFromTriplets() {
	dev := open()
	a := sparse.FromTriplets(dev, 2, 3, []int{1, 0, 1}, []int{2, 0, 2}, []float64{4, 1, 3})
	fmt.Println(a)
	show(a.MatMul(tilemat.FromSlice(dev, 3, 1, []float64{1, 10, 100})), nil)
	// Output:
	// 2×3 sparse float64 matrix with 2 entries on cpu
	// [1.000 700.000]
}

func ExampleCG() {
	dev := open()
	show(sparse.CG(context.Background(), secondDifferences(dev, 5), tilemat.Ones[float64](dev, 5, 1)))
	// Output: [2.500 4.000 4.500 4.000 2.500]
}

func ExampleGMRES() {
	dev := open()
	a := sparse.Diagonals(dev, 3, 3, []int{0, 1}, [][]float64{{1}, {-1}})
	show(sparse.GMRES(context.Background(), a, tilemat.Ones[float64](dev, 3, 1)))
	// Output: [3.000 2.000 1.000]
}

func ExampleBiCGStab() {
	dev := open()
	var stats sparse.Stats
	x, err := sparse.BiCGStab(context.Background(), secondDifferences(dev, 100), tilemat.Ones[float64](dev, 100, 1),
		sparse.MaxSteps(5), sparse.Report(&stats))
	fmt.Println(errors.Is(err, sparse.ErrNoConvergence), stats.Steps, x)
	// Output: true 5 100×1 float64 matrix on cpu
}

// Three heights are fitted to a height and three differences that do not quite agree.
func ExampleLSMR() {
	dev := open()
	a := sparse.FromCSR(dev, 4, 3, []int{0, 1, 3, 5, 7}, []int{0, 0, 1, 1, 2, 0, 2}, []float64{1, -1, 1, -1, 1, -1, 1})
	show(sparse.LSMR(context.Background(), a, tilemat.FromSlice(dev, 4, 1, []float64{10, 1, 1, 2.3})))
	// Output: [10.000 11.100 12.200]
}

// The lowest tones of a string have frequencies in the ratio 1 : 2 : 3.
func ExampleEigsh() {
	dev := open()
	values, _, err := sparse.Eigsh(context.Background(), secondDifferences(dev, 300), 3, sparse.Smallest())
	show(values.DivElem(values.Row(0)).Sqrt(), err)
	// Output: [1.000 2.000 3.000]
}

// A sparse matrix plus a dense one of rank 1, which is never formed.
func ExampleFunction() {
	dev := open()
	a := secondDifferences(dev, 4)
	sum := sparse.Function(dev, 4, 4, func(x *tilemat.Matrix[float64]) *tilemat.Matrix[float64] {
		return a.MatMul(x).Add(x.Sum(tilemat.PerColumn))
	}, nil)
	show(sparse.CG(context.Background(), sum, tilemat.FromSlice(dev, 4, 1, []float64{5, 4, 4, 5})))
	// Output: [1.000 1.000 1.000 1.000]
}
