// Neighbours classifies points by a vote among their nearest neighbours. The search is
// exact: it measures every distance, and keeps the least with TopK.
//
//	go run ./examples/neighbours
//
// Set TILEMAT_DEVICE to choose the device.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/tilemat/tilemat"
)

type (
	matrix  = tilemat.Matrix[float32]
	indices = tilemat.Matrix[int32]
)

// maxDistances bounds the distances that are held at once: 64 MiB, which fits a buffer on any device.
const maxDistances = 1 << 24

// nearest returns a row for each query, with the indices of its k nearest known points, nearest first.
func nearest(queries, known *matrix, k int) (*indices, error) {
	found := tilemat.Zeros[int32](queries.Device(), queries.Rows(), k)
	chunk := max(maxDistances/known.Rows(), 1)
	for start := 0; start < queries.Rows(); start += chunk {
		scope, end := queries.Device().NewScope(), min(start+chunk, queries.Rows())
		distances := queries.In(scope).RowRange(start, end).Distances(known, tilemat.SquaredEuclidean)
		_, best := distances.TopK(k, tilemat.PerRow, tilemat.Smallest())
		err := found.RowRange(start, end).Assign(best)
		scope.Close()
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// vote returns the column of the commonest class among each row of neighbours.
func vote(neighbours, labels *indices, classes int) *indices {
	// As a batch, each row is counted by itself.
	ballots := labels.TakeAlong(neighbours, tilemat.All).Batched(neighbours.Rows())
	return ballots.Bincount(classes).AsRows().ArgMax(tilemat.PerRow)
}

// sample returns random points, each of whose class is its greatest coordinate.
func sample(dev *tilemat.Device, count, classes int, seed uint64) (*matrix, *indices) {
	points := tilemat.RandomNormal[float32](dev, count, classes, seed)
	return points, points.ArgMax(tilemat.PerRow)
}

func run(ctx context.Context) error {
	dev, err := tilemat.Open("")
	if err != nil {
		return err
	}
	defer func() { _ = dev.Close() }()
	const classes, k = 6, 25
	known, labels := sample(dev, 100_000, classes, 1)
	queries, truth := sample(dev, 2000, classes, 2)
	neighbours, err := nearest(queries, known, k)
	if err != nil {
		return err
	}
	right, err := vote(neighbours, labels, classes).CountEqual(truth, tilemat.All).Item(ctx)
	if err != nil {
		return err
	}
	fmt.Printf("the %d nearest of %d points give the right class for %d of %d queries\n", k, known.Rows(), right, queries.Rows())
	return nil
}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}
