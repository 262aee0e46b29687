package core

import (
	"context"
	"time"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/tune"
)

// DefaultTuneTime is how long a search takes unless the caller says.
const DefaultTuneTime = 5 * time.Second

// TuneOptions are the choices in tuning.
type TuneOptions struct {
	Budget time.Duration
	Store  bool
	// Progress may be nil.
	Progress func(done, total int)
}

// Tuning is what Tune found.
type Tuning struct {
	Text, StoredIn string
	Findings       []tune.Finding
}

// Tune searches for the fastest product kernels and puts them in force. If only
// storing them fails, it returns them together with the error.
func (d *Device) Tune(ctx context.Context, opts TuneOptions) (Tuning, error) {
	c := d.Begin("Tune")
	if opts.Budget <= 0 {
		c.Failf(ErrArgument, "the time to search must be positive")
	}
	if !c.Yield(ctx) || d.info.Kind == driver.CPU {
		return Tuning{}, c.End()
	}
	tiles, findings, err := tune.Search(ctx, d.drv, opts.Budget, opts.Progress)
	var found Tuning
	if err == nil {
		found = Tuning{Text: tune.Format(d.info, tiles), Findings: findings}
		if opts.Store {
			found.StoredIn, err = tune.Save(d.info, found.Text)
		}
	}
	c.Fail(err)
	return found, c.End()
}
