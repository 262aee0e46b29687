//go:build js && wasm

package main

import (
	"context"
	"time"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/tune"
)

func init() {
	defineAsync("tune", func(c *call) task {
		dev := c.device()
		options := core.TuneOptions{Budget: core.DefaultTuneTime, Store: !c.has(1) || c.bool(1), Progress: c.progress}
		if c.has(0) {
			const day = 86400 // keeps Infinity within a Duration
			options.Budget = 0
			if seconds := c.float(0); seconds > 0 {
				options.Budget = time.Duration(min(seconds, day) * float64(time.Second))
			}
		}
		return func(ctx context.Context) (any, error) {
			found, err := dev.Tune(ctx, options)
			results := []any{}
			for _, f := range found.Findings {
				results = append(results, object(
					"type", f.Slot.Type.String(), "size", f.Size, "kernel", tune.Describe(f.Tile),
					"before", f.Before, "after", f.After, "tried", f.Tried, "rejected", f.Rejected,
				))
			}
			return object("text", found.Text, "storedIn", found.StoredIn, "results", results), err
		}
	})
}
