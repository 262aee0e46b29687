//go:build js && wasm

package main

import (
	"context"

	"github.com/tilemat/tilemat/internal/selfcheck"
)

func init() {
	defineAsync("check", func(c *call) task {
		dev, host := c.device(), c.string(0)
		return func(ctx context.Context) (any, error) {
			report, err := selfcheck.Run(ctx, dev.Driver(), c.progress)
			if err != nil {
				return nil, err
			}
			failures := []any{}
			for _, f := range report.Failures {
				failures = append(failures, object("check", f.Check, "problem", f.Problem))
			}
			return object("passed", len(failures) == 0, "failures", failures, "report", report.Text(host)), nil
		}
	})
}
