// Pca finds the few directions that explain most of a cloud of points.
//
//	go run ./examples/pca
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

// causes is the count of hidden variables behind the data.
const causes = 3

// sample returns points, one to a row, that lie near a space of few dimensions.
func sample(dev *tilemat.Device, points, dimensions int) *matrix {
	hidden := tilemat.RandomNormal[float32](dev, points, causes, 1)
	mixing := tilemat.RandomNormal[float32](dev, causes, dimensions, 2)
	noise := tilemat.RandomNormal[float32](dev, points, dimensions, 3).Scale(0.1)
	return hidden.MatMul(mixing).Add(noise).AddScalar(100)
}

// An analysis has the principal components, strongest first.
type analysis struct {
	mean *matrix
	// axes has a unit column for each component, and shares its part of the variance.
	axes, shares *matrix
}

// analyze takes the SVD of the centred points. Their covariance matrix would
// give the same axes, but with half the digits in the weak ones.
func analyze(ctx context.Context, points *matrix) (analysis, error) {
	mean := points.Mean(tilemat.PerColumn)
	_, s, v, err := linalg.SVD(ctx, points.Sub(mean))
	if err != nil {
		return analysis{}, err
	}
	variances := s.MulElem(s)
	return analysis{mean, v, variances.DivElem(variances.Sum(tilemat.All))}, nil
}

// loss returns the deviation of what the first k components miss.
func (a analysis) loss(ctx context.Context, points *matrix, k int) (float32, error) {
	axes, centred := a.axes.ColRange(0, k), points.Sub(a.mean)
	return centred.Sub(centred.MatMul(axes).MatMul(axes.T())).Std(tilemat.All).Item(ctx)
}

func run(ctx context.Context) error {
	dev, err := tilemat.Open("")
	if err != nil {
		return err
	}
	defer func() { _ = dev.Close() }()
	points := sample(dev, 10000, 100)
	a, err := analyze(ctx, points)
	if err != nil {
		return err
	}
	shares, err := a.shares.RowRange(0, causes+2).Data(ctx)
	if err != nil {
		return err
	}
	for i, share := range shares {
		loss, err := a.loss(ctx, points, i+1)
		if err != nil {
			return err
		}
		fmt.Printf("component %d: %6.2f%% of the variance; the first %d miss by %.3f\n", i+1, 100*share, i+1, loss)
	}
	return nil
}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}
