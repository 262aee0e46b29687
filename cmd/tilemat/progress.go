package main

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progressDelay is how long work runs before it shows a bar.
const progressDelay = 500 * time.Millisecond

// showProgress returns a function that draws a fraction as a bar on w, and one
// that erases the bar. The first is nil unless w is a terminal.
func showProgress(w io.Writer, label string) (report func(fraction float64), erase func()) {
	if file, ok := w.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return nil, func() {}
	}
	const steps = 100
	var bar *progressbar.ProgressBar
	start := time.Now()
	// A bar that cannot be drawn is no reason to stop the work.
	report = func(fraction float64) {
		if bar == nil && time.Since(start) > progressDelay {
			bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(w), progressbar.OptionSetDescription(label),
				progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionClearOnFinish())
		}
		if bar != nil {
			_ = bar.Set(int(fraction * steps))
		}
	}
	return report, func() {
		if bar != nil {
			_ = bar.Clear()
		}
	}
}
