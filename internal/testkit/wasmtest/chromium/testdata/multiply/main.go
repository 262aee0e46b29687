// Multiply is a user's program: it knows only the public package. It exits with
// the first element of the product, which is 19.
package main

import (
	"context"
	"log"
	"os"
	"slices"

	"github.com/tilemat/tilemat"
)

func main() {
	dev, err := tilemat.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	a := tilemat.FromRows(dev, [][]float32{{1, 2}, {3, 4}})
	b := tilemat.FromRows(dev, [][]float32{{5, 6}, {7, 8}})
	c, err := a.MatMul(b).Data(context.Background())
	if err != nil || !slices.Equal(c, []float32{19, 22, 43, 50}) || dev.Info().Backend != os.Args[1] {
		log.Fatal(dev, c, err)
	}
	if err := dev.Close(); err != nil {
		log.Fatal(err)
	}
	os.Exit(int(c[0]))
}
