package tilemat

import (
	"context"
	"time"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/tune"
)

// Tune spends a few seconds on finding the product kernels that are fastest on a
// GPU. The device uses them from then on, and they are stored for each later
// [Open] of the same device and driver. Products may round differently afterwards.
//
// If only storing fails, the tuning is in force, and is returned with the error.
// On the CPU, Tune does nothing.
func (d *Device) Tune(ctx context.Context, opts ...TuneOption) (Tuning, error) {
	s := settings(opts)
	if !s.timed {
		s.budget = core.DefaultTuneTime
	}
	found, err := d.core().Tune(ctx, core.TuneOptions{Budget: s.budget, Store: !s.unstored})
	tuning := Tuning{Text: found.Text, StoredIn: found.StoredIn}
	for _, f := range found.Findings {
		tuning.Results = append(tuning.Results, TuningResult{
			Type: f.Slot.Type.String(), Size: f.Size, Kernel: tune.Describe(f.Tile),
			Before: f.Before, After: f.After, Tried: f.Tried, Rejected: f.Rejected,
		})
	}
	return tuning, err
}

// TuneOption is a choice made in tuning a device.
type TuneOption struct{ apply func(*tuneSettings) }

type tuneSettings struct {
	budget          time.Duration
	timed, unstored bool
}

// TuneFor sets about how long to search. The default is 5 seconds.
func TuneFor(d time.Duration) TuneOption {
	return TuneOption{func(s *tuneSettings) { s.budget, s.timed = d, true }}
}

// WithoutStoring keeps a tuning to the open device.
func WithoutStoring() TuneOption { return TuneOption{func(s *tuneSettings) { s.unstored = true }} }

// WithTuning opens a device with the Text of a [Tuning] in place of the stored
// one. A text that is damaged, or for another device or driver, is ignored.
func WithTuning(text string) OpenOption {
	return OpenOption{func(o *driver.Options) { o.Tuning = text }}
}

// Tuning is what [Device.Tune] found. Later versions may add fields.
type Tuning struct {
	// Text is what [WithTuning] takes, in this and every later release.
	Text string
	// StoredIn is a file's path, "localStorage" in a page, or empty.
	StoredIn string
	Results  []TuningResult
}

// TuningResult is the outcome for one type and size. Later versions may add fields.
type TuningResult struct {
	Type string
	// Size is the order of the square product that was timed.
	Size int
	// Kernel describes the winner, as the tuning's text does.
	Kernel string
	// Before and After are in GFLOP/s, with the built-in kernel and with the winner.
	Before, After float64
	// Tried counts kernels, and Rejected those that did not compile or gave a wrong result.
	Tried, Rejected int
}
