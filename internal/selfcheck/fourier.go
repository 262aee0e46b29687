package selfcheck

import (
	"math"

	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/elementary"
)

// fourier transforms rows of n points in one pass: of butterflies, or of direct products.
func fourier(n int, direct bool) func(*trial) {
	return func(t *trial) {
		const rows = 9
		op := &driver.FourierPass{Dst: t.blank(t.typ, rows, n), Src: t.random(rows, n), Length: n, Radix: n, Done: 1, Scale: 1 / math.Sqrt(float64(n))}
		rootRows, firstRow := 1, 1
		if direct || t.dev.Info().Kind == driver.CPU && cpu.MaxFourierRadix(rows, n) == 0 {
			rootRows, firstRow = n, 0
		}
		op.Roots = t.matrix(t.typ, rootRows, n, func(i, j int) complex128 {
			angle := -2 * math.Pi * float64((firstRow+i)*j%n) / float64(n)
			return complex(elementary.Cos(angle), elementary.Sin(angle))
		})
		t.run(op)
	}
}
