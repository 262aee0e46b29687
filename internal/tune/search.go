// Package tune finds the product kernels that are fastest on a GPU, and keeps
// the choice between runs.
package tune

import (
	"context"
	"errors"
	"time"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/gemm"
)

// Finding is the outcome for one type and class of shapes.
type Finding struct {
	Slot gemm.Slot
	// Size is the order of the square product that was timed.
	Size int
	Tile gemm.Tile
	// Before and After are in GFLOP/s, with the built-in tile and with Tile.
	Before, After float64
	// Tried counts tiles, and Rejected those that did not compile or were wrong.
	Tried, Rejected int
}

const (
	// margin is the gain below which a difference may be noise.
	margin = 1.03
	// Sizes double until a product takes this long, which hides its launch.
	longEnough       = 2 * time.Millisecond
	minSize, maxSize = 128, 4096
)

// tunedTypes returns the types whose products are worth the time: the others
// are emulated, or run on much the same kernels as these.
func tunedTypes(info *driver.Info) []driver.DType {
	types := []driver.DType{driver.Float32}
	if info.NativeFloat64 {
		types = append(types, driver.Float64)
	}
	if gemm.DefaultTile(info, gemm.Slot{Type: driver.Float16}).Tensor {
		types = append(types, driver.Float16)
	}
	return types
}

// Search tries tiles on a GPU until the budget is spent, and then gives it the
// winners. If it fails, the device is left as it was. Progress may be nil.
func Search(ctx context.Context, dev driver.Device, budget time.Duration, progress func(done, total int)) (*gemm.Tuning, []Finding, error) {
	end := time.Now().Add(budget)
	tuning, types := new(gemm.Tuning), tunedTypes(dev.Info())
	var findings []Finding
	for i, typ := range types {
		size, err := chooseSize(ctx, dev, typ)
		if err != nil {
			return nil, nil, err
		}
		for j, class := range []gemm.Class{gemm.Large, gemm.Medium} {
			// Time that one slot leaves goes to those after it.
			share := time.Until(end) / time.Duration(2*(len(types)-i)-j)
			found, err := searchSlot(ctx, dev, gemm.Slot{Type: typ, Class: class}, size, time.Now().Add(share))
			if err != nil {
				return nil, nil, err
			}
			// A built-in tile is not pinned, since a later release may have a better one.
			if found.Tile != gemm.DefaultTile(dev.Info(), found.Slot) {
				tuning[typ][class] = found.Tile
			}
			findings = append(findings, found)
			size = max(size/4, minSize)
			if progress != nil {
				progress(len(findings), 2*len(types))
			}
		}
	}
	return tuning, findings, dev.Run(tuning, nil)
}

func chooseSize(ctx context.Context, dev driver.Device, typ driver.DType) (int, error) {
	tile := gemm.DefaultTile(dev.Info(), gemm.Slot{Type: typ})
	size := minSize
	for ; size < maxSize && 4*size*size*typ.Size() <= dev.Info().Limits.MaxBuffer; size *= 2 {
		c, err := newContest(dev, typ, size)
		if err != nil {
			return 0, err
		}
		took, err := c.time(ctx, tile, 1)
		if err == nil { // The first run compiled.
			took, err = c.time(ctx, tile, 1)
		}
		c.free()
		if err != nil && !isTilesFault(err) {
			return 0, err
		}
		if took > longEnough || err != nil {
			break
		}
	}
	return size, nil
}

// isTilesFault reports whether another tile might succeed.
func isTilesFault(err error) bool {
	return errors.Is(err, errWrong) || errors.Is(err, driver.ErrCompile) || errors.Is(err, driver.ErrValidation)
}

func searchSlot(ctx context.Context, dev driver.Device, slot gemm.Slot, size int, end time.Time) (Finding, error) {
	c, err := newContest(dev, slot.Type, size)
	if err != nil {
		return Finding{}, err
	}
	defer c.free()
	if err := c.prepareAnswer(); err != nil {
		return Finding{}, err
	}
	tiles := gemm.Candidates(dev.Info(), slot)
	found := Finding{Slot: slot, Size: c.size, Tile: tiles[0]}
	for i, tile := range tiles {
		// However slow the compiler, one candidate gets its turn.
		if i > 1 && found.After > 0 && time.Now().After(end) {
			break
		}
		found.Tried++
		rate, err := c.rate(ctx, tile)
		switch {
		case isTilesFault(err):
			found.Rejected++
		case err != nil:
			return Finding{}, err
		case i == 0:
			found.Before, found.After = rate, rate
		case rate > max(found.After, margin*found.Before):
			found.Tile, found.After = tile, rate
		}
	}
	return found, nil
}
