package tilemat_test

import (
	"math"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

func expectLaunches(t *testing.T, dev *tilemat.Device, want int64) {
	t.Helper()
	if p := dev.Profile(); p.Total().Launches != want {
		t.Errorf("want %d launches:\n%v", want, p)
	}
	dev.ClearProfile()
}

func TestLinkFusesAndStaysLive(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		dev = apart(dev)
		a, b := row[float32](dev, 1, 2, 3), row[float32](dev, 4, 5, 6)
		chain := a.Link().Scale(2).Add(b).MulElem(a).Neg().AddScalar(100)
		expectLaunches(t, dev, 0)
		exactly(t, chain, 94, 82, 64)
		expectLaunches(t, dev, 1)

		must(t, a.SetData([]float32{0, 1, -1}))
		b.Free()
		exactly(t, chain, 100, 93, 104)
		expectLaunches(t, dev, 1)
		exactly(t, chain.Sum(tilemat.All), 297)
		expectLaunches(t, dev, 1)
		must(t, a.Assign(chain))
		expectLaunches(t, dev, 1)
		exactly(t, a, 100, 93, 104)
	})
}

func TestViewsOfLinksStayFused(t *testing.T) {
	dev := apart(cpu(t))
	a := counting(dev, 2, 3)
	view := a.Link().Add(row[float32](dev, 10, 20, 30)).T().RowRange(1, 3).Scale(2)
	must(t, a.SetData([]float32{6, 5, 4, 3, 2, 1}))
	exactly(t, view, 50, 44, 68, 62)
	expectLaunches(t, dev, 1)
	if !view.IsLinked() || view.Copy().IsLinked() {
		t.Error("a view of a link is linked, and a copy is not")
	}
}

func TestLinkedHalvesRoundAsEagerOnes(t *testing.T) {
	a := row(cpu(t), tilemat.NewFloat16(2048))
	one := tilemat.NewFloat16(1)
	exactly(t, a.AddScalar(one).AddScalar(one), 2048)
	exactly(t, a.Link().AddScalar(one).AddScalar(one), 2048)
}

func TestLongChainsSplit(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		length := 200
		if dev.Info().Backend == "cpu" {
			length = 100_000
		}
		dev, monitor := monitored(t, dev, driver.Limits{})
		scope := dev.NewScope()
		x := tilemat.Zeros[float32](scope, 4, 4).Link()
		for range length {
			x = x.AddScalar(1)
		}
		everywhere(t, x, float32(length))
		scope.Close()
		if buffers, peak := monitor.Usage(); buffers != 0 || peak > 4*256 {
			t.Errorf("%d buffers are left, and the peak was %d bytes", buffers, peak)
		}
	})
}

func TestSharedSubexpressionsAreComputedOnce(t *testing.T) {
	dev, _ := monitored(t, cpu(t), driver.Limits{MaxBindings: 4})
	doubled, mirrored := row(dev, 1.0).Link(), tilemat.Ones[float64](dev, 3, 3).Link()
	for range 300 {
		doubled, mirrored = doubled.Add(doubled), mirrored.Add(mirrored.T())
	}
	everywhere(t, doubled, math.Ldexp(1, 300))
	everywhere(t, mirrored, math.Ldexp(1, 300))
	exactly(t, mirrored.Var(tilemat.All), 0)
	exactly(t, tilemat.Convert[complex128](doubled).MulElem(row(dev, 1i)).H(), complex(0, -math.Ldexp(1, 300)))
}
