package gonumblas_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/blas/gonumblas"
)

func Example() {
	dev, err := tilemat.Open("")
	if err != nil {
		log.Fatal(err)
	}
	defer dev.Close()
	defer blas64.Use(blas64.Implementation())

	blas64.Use(gonumblas.New(dev))

	a := mat.NewDense(2, 2, []float64{1, 2, 3, 4})
	var c mat.Dense
	c.Mul(a, a.T())
	fmt.Println(c.RawMatrix().Data)
	// Output: [5 11 11 25]
}
