package linalg_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/linalg"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

// eachGeneral checks the decompositions on each back end, type, kind of matrix and order. By default
// it takes one case in so many, and fewer on a slow device, where emulated types get the fewest.
func eachGeneral(t *testing.T, orders []int, oneIn, slowOneIn int) {
	drivertest.Each(t, func(t *testing.T, drv driver.Device) {
		dev, info := core.NewDevice(drv), drv.Info()
		for ti, elem := range solverTypes {
			step := oneIn
			if drivertest.Full() {
				step = 1
			} else if info.Kind == driver.SoftwareGPU || runtime.GOOS == "js" {
				if step = slowOneIn; info.Emulates(elem) {
					step *= 4
				}
			}
			for ni, n := range orders {
				// A browser's software GPU takes many seconds to compile the kernels of each type and size.
				if runtime.GOOS == "js" && info.Kind == driver.SoftwareGPU && !drivertest.Full() && (elem != driver.Float32 || n > 40) {
					continue
				}
				for ki, kind := range generalKinds {
					if (ki+ti+7*ni)%step != 0 {
						continue
					}
					t.Run(fmt.Sprintf("%v/%s/%d", elem, kind, n), func(t *testing.T) {
						p := &problem{T: t, scope: dev.NewScope(), t: elem, kind: kind, rows: n, cols: n}
						p.random = rand.New(rand.NewPCG(uint64(n), uint64(ki)))
						defer p.scope.Close()
						p.checkDecompositions(p.general())
					})
				}
			}
		}
	})
}

func (p *problem) checkDecompositions(a *dense) {
	results, err := linalg.Hessenberg(p.Context(), p.upload(a), linalg.Options{})
	p.factors(a, results, err)
	p.schur(a)
	values := p.eig(a)

	results, err = linalg.Eig(p.Context(), p.upload(a), false, linalg.Options{})
	p.must(err)
	alone := p.download(results[0], a.rows, 1, p.shift)
	p.checkValues(a, alone)
	// The eigenvalues of these are well conditioned.
	switch p.kind {
	case "cycle", "permutation", "skew", "random", "unbalanced":
		p.small("the distance from Eig's values", distances(alone, values), a.norm())
	}
}

func TestEigOfSmallMatrices(t *testing.T) {
	eachGeneral(t, []int{0, 1, 2, 3, 4, 5, 8, 13, 30}, 1, 5)
}

func TestEigInShrunkenBlocks(t *testing.T) {
	t.Run("host", func(t *testing.T) {
		linalg.ShrinkEigBlocks(t, 100)
		eachGeneral(t, []int{7, 21, 40}, 2, 11)
	})
	t.Run("device", func(t *testing.T) {
		linalg.ShrinkEigBlocks(t, 0)
		eachGeneral(t, []int{1, 2, 3, 12, 33, 45}, 2, 11)
	})
}

func TestEigInWholeBlocks(t *testing.T) {
	eachGeneral(t, []int{210, 120}, 17, 80)
}

// Only so large a matrix meets the usual sizes of all the blocks.
func TestEigOfALargeMatrix(t *testing.T) {
	drivertest.Each(t, func(t *testing.T, drv driver.Device) {
		if !drivertest.Full() || drv.Info().Kind == driver.SoftwareGPU || runtime.GOOS == "js" {
			t.Skip("for the full suite, on a fast device")
		}
		for i, kind := range []string{"random", "random", "grcar", "reducible"} {
			p := &problem{T: t, scope: core.NewDevice(drv).NewScope(), t: solverTypes[i], kind: kind, rows: 900, cols: 900}
			p.random = rand.New(rand.NewPCG(1, 2))
			p.checkDecompositions(p.general())
			p.scope.Close()
		}
	})
}
