package tilemat_test

import (
	"math/rand/v2"
	"testing"

	"github.com/tilemat/tilemat"
	host "github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

// convolved spreads each element of m by the kernel, and cuts the mode's part from the middle.
func (m model) convolved(kernel model, mode tilemat.ConvolveMode) model {
	full := tabulate(m.rows+kernel.rows+1, m.cols+kernel.cols+1, func(_, _ int) complex128 { return 0 })
	for p, x := range m.data {
		for q, w := range kernel.data {
			full.data[(p/m.cols+q/kernel.cols)*full.cols+p%m.cols+q%kernel.cols] += x * w
		}
	}
	part := func(pixels, taps int) (first, length int) {
		whole := max(pixels+taps-1, 0)
		length = [...]int{tilemat.ConvolveFull: whole, tilemat.ConvolveSame: pixels, tilemat.ConvolveValid: max(pixels-taps, taps-pixels) + 1}[mode]
		return max(whole-length, 0) / 2, length
	}
	top, rows := part(m.rows, kernel.rows)
	left, cols := part(m.cols, kernel.cols)
	return tabulate(rows, cols, func(i, j int) complex128 { return full.at(top+i, left+j) })
}

func TestConvolveWithKernelsOfAnySize(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		random := rand.New(rand.NewPCG(1, 2))
		shapes := [][4]int{{1, 1, 1, 1}, {40, 50, 4, 7}, {3, 4, 6, 9}, {1, 300, 1, 20}, {3, 4, 0, 2}}
		if thorough(dev) {
			shapes = append(shapes, [4]int{300, 310, 3, 3}, [4]int{2, 3, 95, 95})
		}
		for _, s := range shapes {
			// Sums of the samples' products are exact.
			image, kernel := sample(random, driver.Float32, s[0], s[1], nil), sample(random, driver.Float32, s[2], s[3], nil)
			m, k := tilemat.FromSlice(dev, s[0], s[1], narrowed[float32](image.data)), tilemat.FromSlice(dev, s[2], s[3], narrowed[float32](kernel.data))
			for mode := range tilemat.ConvolveValid + 1 {
				exactly(t, m.Convolve(k, mode), image.convolved(kernel, mode).data...)
			}
		}
		// SciPy's choice of the middle, for a kernel of even length.
		exactly(t, row[float32](dev, 1, 2, 3, 4).Convolve(row[float32](dev, 1, 10), tilemat.ConvolveSame), 1, 12, 23, 34)
		exactly(t, row(dev, 1, nan, 3, 4, 5).Convolve(row[float32](dev, 1, 10), tilemat.ConvolveFull), 1, cNaN, cNaN, 34, 45, 50)
		kernels := tilemat.Stack(row[float32](dev, 1, 1), row[float32](dev, 1, -1))
		exactly(t, row[float32](dev, 1, 2, 4).Convolve(kernels, tilemat.ConvolveValid), 3, 6, 1, 2)
	})
}

func TestConvolveStoresNoPatches(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		dev = apart(dev)
		const side = 64
		everywhere(t, tilemat.Ones[float32](dev, side, side).Convolve(tilemat.Ones[float32](dev, 9, 9), tilemat.ConvolveValid), 81)
		if peak := dev.Profile().PeakBytes; peak > 3*4*side*side {
			t.Errorf("the peak is %d bytes", peak)
		}
	})
}

func TestConvolveByALargerKernelCostsNoMore(t *testing.T) {
	monitor := &tapCounter{Device: devicetest.Driver(cpu(t))}
	dev := devicetest.Over(monitor)
	small, large := counting(dev, 3, 3), counting(dev, 40, 40)
	for mode := range tilemat.ConvolveValid + 1 {
		if must(t, small.Convolve(large, mode).Err()); monitor.taps != 9 {
			t.Errorf("in mode %d, each result has %d terms", mode, monitor.taps)
		}
	}
}

// tapCounter notes the size of the last convolution's kernel.
type tapCounter struct {
	driver.Device
	taps int
}

func (d *tapCounter) Run(op driver.Op, meter *driver.Meter) error {
	if c, ok := op.(*host.Convolution); ok {
		d.taps = c.Y.Taps * c.X.Taps
	}
	return d.Device.Run(op, meter)
}

func TestConvolveRefusesBadArguments(t *testing.T) {
	m := counting(cpu(t), 2, 3)
	expectError(t, m.Convolve(m.T(), tilemat.ConvolveValid).Err(), tilemat.ErrShape, "2×3", "3×2")
	expectError(t, m.Convolve(m, 3).Err(), tilemat.ErrArgument, "mode 3")
	expectError(t, m.Convolve(nil, tilemat.ConvolveSame).Err(), tilemat.ErrArgument)
}
