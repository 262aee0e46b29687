package blas_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/blas"
)

func openDevice() *tilemat.Device {
	dev, err := tilemat.Open("cpu")
	if err != nil {
		log.Fatal(err)
	}
	return dev
}

func ExampleGemm() {
	dev := openDevice()
	defer dev.Close()
	a := tilemat.FromRows(dev, [][]float32{{1, 2}, {3, 4}})
	c := tilemat.Identity[float32](dev, 2)

	fmt.Println(blas.Gemm(2, a, a.T(), 100, c))
	fmt.Println(c.Data(context.Background()))
	fmt.Println(blas.Gemm(2, a, a.Row(0), 100, c))
	// Output:
	// <nil>
	// [110 22 22 150] <nil>
	// blas.Gemm: b is 1×2, and must have 2 rows, as a is 2×2
}

func ExampleTrsm() {
	dev := openDevice()
	defer dev.Close()
	l := tilemat.FromRows(dev, [][]float64{{2, 0}, {1, 3}})
	b := tilemat.FromRows(dev, [][]float64{{8}, {22}})

	// Solve L·Lᵀ·x = b.
	for _, trans := range []blas.Transpose{blas.NoTrans, blas.Trans} {
		if err := blas.Trsm(blas.Left, blas.Lower, trans, blas.NonUnit, 1, l, b); err != nil {
			fmt.Println(err)
		}
	}
	fmt.Println(b.Data(context.Background()))
	// Output: [1 2] <nil>
}

func ExampleGeneral() {
	dev := openDevice()
	defer dev.Close()
	data := tilemat.FromSlice(dev, 1, 7, []float32{0, 1, 2, 0, 3, 4, 0})

	a := blas.General(blas.ColMajor, data, 2, 2, 1, 3)
	backwards := blas.Vector(data, 2, 1, -3)
	fmt.Println(a.Data(context.Background()))
	fmt.Println(blas.Dot(a.Col(0), backwards).Item(context.Background()))
	// Output:
	// [1 3 2 4] <nil>
	// 5 <nil>
}
