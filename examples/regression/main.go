// Regression fits a linear model to noisy data by least squares, and gives each
// coefficient's standard error.
//
//	go run ./examples/regression
//
// Set TILEMAT_DEVICE to choose the device.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/linalg"
)

type matrix = tilemat.Matrix[float32]

// The made-up law behind the data: the price of a flat.
var (
	terms = []string{"constant", "area", "floor", "distance"}
	truth = []float32{50, 3, 2, -0.004}
)

const noise = 10

// sample returns a row of terms for each flat, in very different units, and its price.
func sample(dev *tilemat.Device, flats int) (x, y *matrix) {
	ranges := tilemat.FromRows(dev, [][]float32{{150, 10, 20000}})
	x = tilemat.Ones[float32](dev, flats, 1).HStack(tilemat.RandomUniform[float32](dev, flats, 3, 1).MulElem(ranges))
	y = x.MatMul(tilemat.FromSlice(dev, len(truth), 1, truth))
	return x, y.Add(tilemat.RandomNormal[float32](dev, flats, 1, 2).Scale(noise))
}

// fit returns a row for each column of x: its coefficient and standard error.
func fit(ctx context.Context, x, y *matrix) ([][]float32, error) {
	// linalg.Lstsq(ctx, x, y) gives the coefficients alone. Their errors need R.
	qr, err := linalg.QR(ctx, x)
	if err != nil {
		return nil, err
	}
	defer qr.Free()
	coefficients, err := qr.Solve(ctx, y)
	if err != nil {
		return nil, err
	}
	_, r, err := qr.Factors(ctx)
	if err != nil {
		return nil, err
	}
	inverse, err := linalg.Inverse(ctx, r)
	if err != nil {
		return nil, err
	}
	// The coefficients' covariance is σ²·R⁻¹·R⁻ᵀ.
	sigma := y.Sub(x.MatMul(coefficients)).Std(tilemat.All, tilemat.DDOF(x.Cols()))
	return coefficients.HStack(inverse.VectorNorm(tilemat.PerRow).MulElem(sigma)).ToRows(ctx)
}

func run(ctx context.Context) error {
	dev, err := tilemat.Open("")
	if err != nil {
		return err
	}
	defer func() { _ = dev.Close() }()
	x, y := sample(dev, 100000)
	estimates, err := fit(ctx, x, y)
	for i, row := range estimates {
		fmt.Printf("%-9s %10.5g ± %-8.2g (truly %g)\n", terms[i], row[0], row[1], truth[i])
	}
	return err
}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}
