package tune_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
	"github.com/tilemat/tilemat/internal/tune"
	"github.com/tilemat/tilemat/shaders/gemm"
)

// version1 is frozen: every release must read it.
const version1 = `tilemat tuning 1
device opencl | nvidia | sm_90 | Some GPU | 580.1
float32 large plain 128 64 8 8 4 2
float16 medium tensor 64 128 32 32 64 3
end
`

var someGPU = &driver.Info{
	Backend: "opencl", Vendor: "nvidia", Architecture: "sm_90", Name: "Some\nGPU", Driver: "580.1", Kind: driver.DiscreteGPU,
}

func version1Tiles() *gemm.Tuning {
	return &gemm.Tuning{
		driver.Float32: {gemm.Large: {Rows: 128, Cols: 64, Depth: 8, PartRows: 8, PartCols: 4, Stages: 2}},
		driver.Float16: {gemm.Medium: {Rows: 64, Cols: 128, Depth: 32, PartRows: 32, PartCols: 64, Stages: 3, Tensor: true}},
	}
}

func TestVersion1(t *testing.T) {
	for _, text := range []string{version1, strings.ReplaceAll(version1, "\n", "\r\n")} {
		if got, err := tune.Parse(someGPU, text); err != nil || *got != *version1Tiles() {
			t.Errorf("Parse(%q) = %v, %v", text, got, err)
		}
	}
	if got := tune.Format(someGPU, version1Tiles()); got != version1 {
		t.Errorf("Format gave\n%s", got)
	}
}

func TestDamageIsNoticed(t *testing.T) {
	var damaged []string
	for end := range len(version1) - 1 {
		damaged = append(damaged, version1[:end])
	}
	for _, change := range [][2]string{
		{"tuning 1", "tuning 2"}, {"580.1", "590.1"}, {"float32", "float31"}, {"large", "huge"}, {"plain", "fancy"},
		{" 128 64", " 128"}, {" 128 64", " 128 6x"}, {" 128 64", " 128 99999999999999999999"},
	} {
		damaged = append(damaged, strings.Replace(version1, change[0], change[1], 1))
	}
	for _, text := range damaged {
		if _, err := tune.Parse(someGPU, text); err == nil {
			t.Errorf("Parse took %q", text)
		}
	}
}

func eachGPU(t *testing.T, test func(t *testing.T, dev driver.Device)) {
	t.Helper()
	drivertest.Each(t, func(t *testing.T, dev driver.Device) {
		if dev.Info().Kind != driver.CPU {
			test(t, dev)
			if err := dev.Run(new(gemm.Tuning), nil); err != nil {
				t.Error(err)
			}
		}
	})
}

// A file can be well formed and still hold nonsense.
func TestUnfitTilesArePassedOver(t *testing.T) {
	eachGPU(t, func(t *testing.T, dev driver.Device) {
		for _, tile := range []string{"0 0 0 0 0 1", "-32 32 8 4 4 1", "48 32 8 4 4 1", "256 256 64 4 4 2", "32 32 8 64 4 1", "32 32 8 1 1 1"} {
			text := "tilemat tuning 1\ndevice " + tune.Key(dev.Info()) + "\n"
			for _, class := range []string{"large", "medium", "small", "skinny"} {
				text += "float32 " + class + " plain " + tile + "\n"
			}
			tune.Restore(dev, text+"end")
			drivertest.Product{M: 40, N: 50, K: 30, Alpha: 1}.Check(t, dev)
		}
	})
}

// rigged is a device on which the built-in tiles are slow, and on which the
// others are wrong if it says so. It notes the tuning that it is given.
type rigged struct {
	driver.Device
	wrong  bool
	tuning *gemm.Tuning
}

func (d *rigged) Info() *driver.Info {
	info := *d.Device.Info()
	info.NativeFloat64 = false // One type is enough.
	return &info
}

func (d *rigged) Run(op driver.Op, meter *driver.Meter) error {
	switch op := op.(type) {
	case *gemm.Tuning:
		d.tuning = op
	case *gemm.Trial:
		isBuiltIn := func(class gemm.Class) bool {
			return op.Tile == gemm.DefaultTile(d.Info(), gemm.Slot{Class: class})
		}
		if isBuiltIn(gemm.Large) {
			time.Sleep(200 * time.Millisecond)
		} else if d.wrong && op.Tile != (gemm.Tile{}) && !isBuiltIn(gemm.Medium) {
			op.C.Cols--
			op.B.Cols--
		}
	}
	return d.Device.Run(op, meter)
}

func TestSearch(t *testing.T) {
	eachGPU(t, func(t *testing.T, dev driver.Device) {
		for _, wrong := range []bool{false, true} {
			d := &rigged{Device: dev, wrong: wrong}
			tuning, findings, err := tune.Search(t.Context(), d, time.Nanosecond, nil)
			if err != nil {
				t.Fatal(err)
			}
			large := findings[0]
			won := tuning[driver.Float32][gemm.Large] == large.Tile && large.After > large.Before
			if d.tuning != tuning || large.Tried != 2 || won == wrong || (large.Rejected == 1) != wrong {
				t.Errorf("with wrong candidates %v: %+v", wrong, large)
			}
			drivertest.Product{M: 140, N: 150, K: 30, Alpha: 1}.Check(t, dev)
		}
	})
}

func TestCancelledSearchChangesNothing(t *testing.T) {
	eachGPU(t, func(t *testing.T, dev driver.Device) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		d := &rigged{Device: dev}
		if _, _, err := tune.Search(ctx, d, time.Hour, nil); !errors.Is(err, context.Canceled) || d.tuning != nil {
			t.Errorf("got %v and the tuning %v", err, d.tuning)
		}
	})
}

// listener is a device that only notes its tuning.
type listener struct {
	driver.Device
	info   *driver.Info
	tuning *gemm.Tuning
}

func (d *listener) Info() *driver.Info { return d.info }

func (d *listener) Run(op driver.Op, _ *driver.Meter) error {
	d.tuning, _ = op.(*gemm.Tuning)
	return nil
}

func restored(info *driver.Info) *gemm.Tuning {
	d := &listener{info: info}
	tune.Restore(d, "")
	return d.tuning
}
