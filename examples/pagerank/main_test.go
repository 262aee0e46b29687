package main

import (
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

func TestTheRanksAreWhereAReaderEndsUp(t *testing.T) {
	const pages = 200
	links := web(devicetest.Device(t, "cpu"), pages, 2*pages) // so few that some pages have none
	to, from, counts, err := links.Triplets(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	out := make([]float32, pages)
	for k, page := range from {
		out[page] += counts[k]
	}
	want := slices.Repeat([]complex128{1.0 / pages}, pages)
	for range 200 {
		next, jumping := make([]complex128, pages), complex128(1)
		for k, page := range from {
			following := want[page] * complex(damping*float64(counts[k]/out[page]), 0)
			next[to[k]], jumping = next[to[k]]+following, jumping-following
		}
		for page := range want {
			want[page] = next[page] + jumping/pages
		}
	}

	shares, err := rank(t.Context(), links)
	if err != nil {
		t.Fatal(err)
	}
	const tolerance = 1e-4 // the solver's, which bounds the sum of all errors after this factor
	devicetest.Expect(t, shares, tolerance/(1-damping), want...)
}
