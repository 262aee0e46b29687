package tilemat_test

import (
	"errors"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

// The search itself is slow on software GPUs, and is tested in internal/tune.
func TestTuneArguments(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		if _, err := dev.Tune(t.Context(), tilemat.TuneFor(0)); !errors.Is(err, tilemat.ErrArgument) {
			t.Errorf("no time to search: %v", err)
		}
		if dev.Info().Kind == tilemat.CPU {
			if got, err := dev.Tune(t.Context(), tilemat.WithoutStoring()); err != nil || got.Text != "" || got.Results != nil {
				t.Errorf("got %+v, %v", got, err)
			}
		}
	})
}
