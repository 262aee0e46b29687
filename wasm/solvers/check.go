//go:build js && wasm

package main

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/selfcheck"
)

func init() {
	// The arguments are the browser's user agent, and an object to fill with what was found.
	operations["check"] = func(j *job) ([]*core.Matrix, error) {
		report, err := selfcheck.Run(j.ctx, &j.forwarder, j.countSteps())
		if err != nil {
			return nil, err
		}
		failures := []any{}
		for _, f := range report.Failures {
			failures = append(failures, map[string]any{"check": f.Check, "problem": f.Problem})
		}
		found := j.args.Index(1)
		found.Set("passed", len(failures) == 0)
		found.Set("failures", failures)
		found.Set("report", report.Text(j.args.Index(0).String()))
		return nil, nil
	}
}
