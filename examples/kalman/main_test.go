package main

import (
	"math"
	"testing"

	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

func TestFiltersReachTheSteadyState(t *testing.T) {
	const targets = 2000
	dev := devicetest.Device(t, "cpu") // the solvers' own suite covers the other back ends
	got, err := track(t.Context(), dev, targets, 40)
	if err != nil {
		t.Fatal(err)
	}
	// The filter settles to an alpha-beta filter, whose variance is α times the sensor's.
	var variance float64
	for _, noise := range devicetest.Values(t, newModel(dev, targets).noise) {
		index := acceleration / real(noise)
		r := (4 + index - math.Sqrt(8*index+index*index)) / 4
		variance += (1 - r*r) * real(noise) * real(noise) / targets
	}
	want := math.Sqrt(variance)
	if !(math.Abs(got.claimed/want-1) < 1e-3) {
		t.Errorf("the filters expect to miss by %g, want %g", got.claimed, want)
	}
	// The sample's own error is 2%.
	if !(math.Abs(got.filters/want-1) < 0.06 && got.filters < 0.6*got.sensors) {
		t.Errorf("the filters miss by %g and the sensors by %g, want %g for the filters", got.filters, got.sensors, want)
	}
}
