package linalg

import (
	"testing"

	"github.com/tilemat/tilemat/internal/lapack/schur"
)

func setEigSizes(t *testing.T, change func(s *eigSizes)) {
	gpu, cpu := gpuEigSizes, cpuEigSizes
	t.Cleanup(func() { gpuEigSizes, cpuEigSizes = gpu, cpu })
	change(&gpuEigSizes)
	change(&cpuEigSizes)
}

// ShrinkEigBlocks makes matrices over that order go to the device, and all the blocks there small, until the test ends.
func ShrinkEigBlocks(t *testing.T, small int) {
	setEigSizes(t, func(s *eigSizes) {
		*s = eigSizes{Tuning: schur.Tuning{Francis: 6, Whole: 14, Bulges: 3, Patience: s.Patience}, small: small, panel: 5, unblocked: 7, rows: 9}
	})
}

// LimitSweeps makes the QR algorithm give up early, until the test ends.
func LimitSweeps(t *testing.T, sweeps int) { setEigSizes(t, func(s *eigSizes) { s.Patience = sweeps }) }
