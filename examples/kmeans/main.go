// Kmeans finds clusters among a million points by Lloyd's algorithm. The points never
// leave the device: each step reads one number, to see whether it was the last.
//
//	go run ./examples/kmeans
//
// Set TILEMAT_DEVICE to choose the device.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/tilemat/tilemat"
)

type matrix = tilemat.Matrix[float32]

const maxSteps = 100

// farthestFirst picks k points to start from, each as far as it can be from those before it.
func farthestFirst(points *matrix, k int) *matrix {
	centres := points.Row(0)
	for centres.Rows() < k {
		farthest := points.Distances(centres, tilemat.SquaredEuclidean).Min(tilemat.PerRow).ArgMax(tilemat.All)
		centres = centres.VStack(points.GatherRows(farthest))
	}
	return centres
}

// step labels each point with its nearest centre, and moves each centre to the mean of
// its points. It reports whether none moved.
func step(ctx context.Context, points, centres *matrix) (done bool, err error) {
	scope := points.Device().NewScope()
	defer scope.Close() // which frees all that is computed from points.In(scope)
	points = points.In(scope)

	labels := points.Distances(centres, tilemat.SquaredEuclidean).ArgMin(tilemat.PerRow)
	sums := points.Like(centres.Shape()).ScatterAddRows(labels, points)
	counts := tilemat.Convert[float32](labels.Bincount(centres.Rows()))
	means := counts.Select(sums.DivElem(counts), centres) // A centre with no points stays.

	// Sums come out the same each time, so once the labels settle, the centres do exactly.
	if done, err = means.ArrayEqual(ctx, centres); err != nil {
		return false, err
	}
	return done, centres.Assign(means)
}

// cluster returns k centres of the rows of points, and the count of steps that it took.
func cluster(ctx context.Context, points *matrix, k int) (centres *matrix, steps int, err error) {
	centres = farthestFirst(points, k).Copy()
	for done := false; !done && err == nil && steps < maxSteps; steps++ {
		done, err = step(ctx, points, centres)
	}
	return centres, steps, err
}

// blobs returns so many points around each of k random centres, with a deviation of 1.
func blobs(dev *tilemat.Device, k, each, dimensions int) (points, centres *matrix) {
	centres = tilemat.RandomNormal[float32](dev, k, dimensions, 1).Scale(5)
	return centres.Tile(each, 1).Add(tilemat.RandomNormal[float32](dev, k*each, dimensions, 2)), centres
}

func run(ctx context.Context) error {
	dev, err := tilemat.Open("")
	if err != nil {
		return err
	}
	defer func() { _ = dev.Close() }()
	const k = 10
	points, truth := blobs(dev, k, 100_000, 16)
	centres, steps, err := cluster(ctx, points, k)
	if err != nil {
		return err
	}
	miss, err := truth.Distances(centres, tilemat.Euclidean).Min(tilemat.PerRow).Max(tilemat.All).Item(ctx)
	if err != nil {
		return err
	}
	fmt.Printf("%d clusters of %d points in %d steps\nevery true centre is within %.3f of one that was found\n", k, points.Rows(), steps, miss)
	return nil
}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}
