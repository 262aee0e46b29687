package main

import (
	"math"
	"testing"

	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

func TestFitFindsTheLaw(t *testing.T) {
	const flats = 2000
	dev := devicetest.Device(t, "cpu") // the solvers' own suite covers the other back ends
	x, y := sample(dev, flats)
	estimates, err := fit(t.Context(), x, y)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range truth {
		if got, spread := estimates[i][0], estimates[i][1]; !(math.Abs(float64(got-want)) < 4*float64(spread)) {
			t.Errorf("%s is %g ± %g, want %g", terms[i], got, spread, want)
		}
	}
	// Areas are uniform up to 150, so their variance is 150²/12.
	if got, want := float64(estimates[1][1]), noise/math.Sqrt(flats*150*150/12); math.Abs(got/want-1) > 0.1 {
		t.Errorf("the standard error for area is %g, want about %g", got, want)
	}
}
