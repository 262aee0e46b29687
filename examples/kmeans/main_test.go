package main

import (
	"math"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

func TestCentresAreTheMeansOfTheirBlobs(t *testing.T) {
	const k, each, dimensions = 5, 400, 16
	dev := devicetest.Device(t, "cpu") // the operations' own suite covers the other back ends
	points, _ := blobs(dev, k, each, dimensions)
	centres, steps, err := cluster(t.Context(), points, k)
	if err != nil || steps == maxSteps {
		t.Fatalf("after %d steps: %v", steps, err)
	}
	means := make([]complex128, k*dimensions)
	for at, x := range devicetest.Values(t, points) {
		means[at%len(means)] += x / each
	}
	found := devicetest.Values(t, centres)
	for blob := range k {
		nearest := math.Inf(1)
		for centre := range k {
			distance := 0.0
			for j := range dimensions {
				distance = math.Hypot(distance, real(found[centre*dimensions+j]-means[blob*dimensions+j]))
			}
			nearest = min(nearest, distance)
		}
		if !(nearest < 1e-4) {
			t.Errorf("the nearest centre to the mean of blob %d is %g away", blob, nearest)
		}
	}
}

func TestACentreWithNoPointsStays(t *testing.T) {
	dev := devicetest.Device(t, "cpu")
	centres := tilemat.FromRows(dev, [][]float32{{0}, {100}})
	if done, err := step(t.Context(), tilemat.FromRows(dev, [][]float32{{1}, {3}}), centres); done || err != nil {
		t.Fatal(done, err)
	}
	devicetest.Expect(t, centres, 0, 2, 100)
}
