package main

import (
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

func TestLossFalls(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		var scores []score
		if err := train(t.Context(), dev, 60, func(_ int, s score) { scores = append(scores, s) }); err != nil {
			t.Fatal(err)
		}
		if first, last := scores[0], scores[len(scores)-1]; !(last.loss < first.loss/4) || last.accuracy < 0.95 {
			t.Errorf("the scores were %+v", scores)
		}
	})
}
