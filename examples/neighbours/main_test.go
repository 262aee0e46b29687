package main

import (
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

func TestNearestOnALine(t *testing.T) {
	const count = maxDistances / 100   // so that the queries take two chunks
	dev := devicetest.Device(t, "cpu") // the operations' own suite covers the other back ends
	known := tilemat.Generate(dev, count, 1, func(i, _ int) float32 { return float32(i) })
	queries := tilemat.Generate(dev, 130, 1, func(i, _ int) float32 { return float32(1000*i) + 1.25 })
	found, err := nearest(queries, known, 3)
	if err != nil {
		t.Fatal(err)
	}
	var want []complex128
	for i := range queries.Rows() {
		first := complex(float64(1000*i), 0)
		want = append(want, first+1, first+2, first)
	}
	devicetest.Expect(t, found, 0, want...)
}

func TestVote(t *testing.T) {
	dev := devicetest.Device(t, "cpu")
	labels := tilemat.FromSlice(dev, 5, 1, []int32{2, 0, 2, 1, 1})
	devicetest.Expect(t, vote(tilemat.FromRows(dev, [][]int32{{1, 0, 2}, {3, 2, 4}}), labels, 3), 0, 2, 1)
}
