package tilemat_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"

	"github.com/tilemat/tilemat"
)

// open returns the device of the examples. A program would pass "" for the best there is.
func open() *tilemat.Device {
	dev, err := tilemat.Open("cpu")
	if err != nil {
		log.Fatal(err)
	}
	return dev
}

func show[T tilemat.Element](m *tilemat.Matrix[T]) {
	text, err := m.Text(context.Background(), tilemat.Precision(3))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(text)
}

func Example() {
	dev, err := tilemat.Open("cpu") // or "" for the best device there is
	if err != nil {
		log.Fatal(err)
	}
	defer dev.Close()

	a := tilemat.FromRows(dev, [][]float32{{1, 2}, {3, 4}})
	c := a.MatMul(a.T()).Add(a)               // queued; returns at once
	data, err := c.Data(context.Background()) // waits
	fmt.Println(data, err)
	// Output: [6 13 14 29] <nil>
}

func ExampleMatrix_Add() {
	dev := open()
	defer dev.Close()

	bias := tilemat.FromRows(dev, [][]float32{{10, 20, 30}})
	show(tilemat.Ones[float32](dev, 2, 3).Add(bias))
	// Output:
	// [11  21  31]
	// [11  21  31]
}

func ExampleMatrix_Gemm() {
	dev := open()
	defer dev.Close()

	a := tilemat.FromRows(dev, [][]float64{{1, 2}, {3, 4}})
	c := tilemat.Identity[float64](dev, 2)
	if err := c.Gemm(1, a.T(), a, 100); err != nil { // c = aᵀ·a + 100·c
		fmt.Println(err)
	}
	show(c)
	// Output:
	// [110   14]
	// [ 14  120]
}

func ExampleMatrix_Block() {
	dev := open()
	defer dev.Close()

	m := tilemat.Zeros[int32](dev, 3, 4)
	if err := m.Block(1, 1, 2, 2).Fill(7); err != nil {
		fmt.Println(err)
	}
	show(m)
	// Output:
	// [0  0  0  0]
	// [0  7  7  0]
	// [0  7  7  0]
}

func ExampleMatrix_Link() {
	dev := open()
	defer dev.Close()

	x := tilemat.FromRows(dev, [][]float32{{3, 5}})
	y := x.Link().MulElem(x).SubScalar(9).Sqrt() // one kernel, at each use
	show(y)
	if err := x.Set(0, 0, 15); err != nil {
		fmt.Println(err)
	}
	show(y)
	// Output:
	// [0  4]
	// [14.7  4]
}

func ExampleMatrix_Mean() {
	dev := open()
	defer dev.Close()

	m := tilemat.FromRows(dev, [][]float64{{1, 10}, {2, math.NaN()}, {6, 20}})
	show(m.Mean(tilemat.PerColumn))
	show(m.Mean(tilemat.PerColumn, tilemat.SkipNaN()))
	// Output:
	// [3  NaN]
	// [3  15]
}

func ExampleMatrix_Select() {
	dev := open()
	defer dev.Close()

	x := tilemat.FromRows(dev, [][]float32{{-10, 2}})
	show(x.Less(x.Constant(0)).Select(x.Scale(0.1), x))
	// Output: [-1  2]
}

func ExampleMatrix_Softmax() {
	dev := open()
	defer dev.Close()

	show(tilemat.FromRows(dev, [][]float32{{1000, 1001, 1002}}).Softmax())
	// Output: [0.09  0.245  0.665]
}

func ExampleMatrix_GatherRows() {
	dev := open()
	defer dev.Close()

	m := tilemat.FromRows(dev, [][]float32{{1, 2}, {3, 9}, {5, 6}})
	show(m.GatherRows(m.Col(1).ArgMax(tilemat.All)))
	// Output: [3  9]
}

func ExampleMatrix_Err() {
	dev := open()
	defer dev.Close()

	a := tilemat.Zeros[float32](dev, 2, 3)
	err := a.MatMul(a).Tanh().Sum(tilemat.All).Err()
	fmt.Println(errors.Is(err, tilemat.ErrShape), err)
	// Output: true MatMul: cannot multiply 2×3 by 2×3: the inner dimensions differ
}

func ExampleConvert() {
	dev := open()
	defer dev.Close()

	counts := tilemat.FromRows(dev, [][]int32{{1, 2}})
	show(tilemat.Convert[float64](counts).Mean(tilemat.All))
	// Output: [1.5]
}

func ExampleScope() {
	dev := open()
	defer dev.Close()

	x := tilemat.Ones[float32](dev, 2, 2)
	scope := dev.NewScope()
	y := x.In(scope).Scale(2).Exp().Sum(tilemat.All)
	scope.Keep(y)
	scope.Close() // frees the two matrices in between
	fmt.Println(dev.Profile().LiveBuffers, "buffers hold", x, "and", y)
	// Output: 2 buffers hold 2×2 float32 matrix on cpu and 1×1 float32 matrix on cpu
}

func ExampleMatrix_Batched() {
	dev := open()
	defer dev.Close()

	b := tilemat.FromSlice(dev, 4, 2, []float32{1, 2, 3, 4, 5, 6, 7, 8}).Batched(2)
	show(b.MatMul(b.T()).Sub(tilemat.Identity[float32](dev, 2)))
	show(b.AsRows().Mean(tilemat.PerColumn).Reshape(2, 2)) // the mean of the members
	// Output:
	// member 0:
	// [ 4  11]
	// [11  24]
	// member 1:
	// [60   83]
	// [83  112]
	// [3  4]
	// [5  6]
}

func ExampleMatrix_LogSumExp() {
	dev := open()
	defer dev.Close()

	logits := tilemat.FromRows(dev, [][]float32{{100, 100}, {0, 0}}) // e¹⁰⁰ overflows float32
	show(logits.LogSumExp(tilemat.PerRow))
	// Output:
	// [  101]
	// [0.693]
}

func ExampleLinspace() {
	dev := open()
	defer dev.Close()

	x := tilemat.Linspace[float64](dev, 0, 1, 5)
	show(x.T().Erf())
	// Output: [0  0.276  0.52  0.711  0.843]
}

func ExampleMatrix_Corr() {
	dev := open()
	defer dev.Close()

	samples := tilemat.FromRows(dev, [][]float64{{1, 10}, {2, 30}, {3, 20}})
	show(samples.Cov())
	show(samples.Corr())
	// Output:
	// [1    5]
	// [5  100]
	// [  1  0.5]
	// [0.5    1]
}

func ExampleMatrix_Distances() {
	dev := open()
	defer dev.Close()

	points := tilemat.FromRows(dev, [][]float32{{0, 0}, {3, 4}, {6, 8}})
	centres := tilemat.FromRows(dev, [][]float32{{6, 8}, {0, 0}})
	show(points.Distances(centres, tilemat.Euclidean))
	// Output:
	// [10   0]
	// [ 5   5]
	// [ 0  10]
}

func ExampleMatrix_Convolve() {
	dev := open()
	defer dev.Close()

	image := tilemat.FromRows(dev, [][]float32{{0, 0, 5, 5}, {0, 7, 7, 7}})
	edges := tilemat.FromRows(dev, [][]float32{{1, -1}})
	show(image.Convolve(edges, tilemat.ConvolveValid))
	// Output:
	// [0  5  0]
	// [7  0  0]
}
