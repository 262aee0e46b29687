package gonumlapack_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/linalg/gonumlapack"
)

func Example() {
	dev, err := tilemat.Open("")
	if err != nil {
		log.Fatal(err)
	}
	defer dev.Close()
	defer lapack64.Use(gonum.Implementation{})

	lapack64.Use(gonumlapack.New(dev))

	// The stiffness matrix of a chain of 100 springs.
	a := mat.NewSymDense(99, nil)
	for i := range 99 {
		a.SetSym(i, max(i-1, 0), -1)
		a.SetSym(i, i, 2)
	}
	var eigen mat.EigenSym
	if eigen.Factorize(a, false) {
		fmt.Printf("%.6f\n", eigen.Values(nil)[0]) // 2 − 2·cos(π/100)
	}
	// Output: 0.000987
}
