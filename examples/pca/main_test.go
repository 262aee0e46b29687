package main

import (
	"testing"

	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

func TestTheCausesExplainAllButTheNoise(t *testing.T) {
	dev := devicetest.Device(t, "cpu") // the solvers' own suite covers the other back ends
	points := sample(dev, 300, 20)
	a, err := analyze(t.Context(), points)
	if err != nil {
		t.Fatal(err)
	}
	if shares := devicetest.Values(t, a.shares); !(real(shares[causes-1]) > 0.05 && real(shares[causes]) < 0.001) {
		t.Errorf("the shares are %v", shares)
	}
	// The noise has a deviation of 0.1, and 17 of its 20 dimensions remain.
	if loss, err := a.loss(t.Context(), points, causes); err != nil || !(0.085 < loss && loss < 0.1) {
		t.Errorf("the loss is %v: %v", loss, err)
	}
}
