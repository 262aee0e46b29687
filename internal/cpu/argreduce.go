package cpu

import (
	"math"

	"github.com/tilemat/tilemat/internal/driver"
)

// extreme is the state of a lane of ArgMin or ArgMax, with the layout of a
// Complex128. ArgMin negates its values, so that the greatest always wins.
type extreme struct{ value, index float64 }

// findExtremes returns the state of each lane of a tile, in scratch. The values
// of a lane must be in the order of their indices.
func (r *reduction) findExtremes(scratch, values []byte, t tile, lanes int) []byte {
	states := cast[extreme](scratch)[:lanes]
	sign := 1.0
	if r.op.Kind == driver.ArgMin {
		sign = -1
	}
	wide := values
	if from := r.op.Expr.Type(); from != driver.Float64 {
		wide = scratch[len(scratch)-8*t.size():]
		convert(wide, driver.Float64, values, from)
	}
	for lane := range states {
		value, at := firstGreatest(cast[float64](wide)[lane:], lanes, sign, r.op.SkipNaN)
		switch r.op.Axis {
		case driver.PerRow:
			at += t.j
		case driver.PerColumn:
			at += t.i
		default:
			at = (t.i+at/t.cols)*r.op.Cols + t.j + at%t.cols
		}
		states[lane] = extreme{value, float64(at)}
	}
	return cast[byte](states)
}

// firstGreatest returns the greatest of sign·values[n·step], and its n.
func firstGreatest(values []float64, step int, sign float64, skipNaN bool) (best float64, at int) {
	best = sign * values[0]
	for i, n := 0, 0; i < len(values); i, n = i+step, n+1 {
		switch x := sign * values[i]; {
		case x <= best:
		case !math.IsNaN(x):
			best, at = x, n
		case !skipNaN:
			return x, n
		}
	}
	return best, at
}

// combineExtremes keeps the greater of each two, or the first if neither is.
func combineExtremes(dst, a, b []extreme, skipNaN bool) {
	for i, x := range a {
		y := b[i]
		replace := y.index < x.index
		switch {
		case x.value < y.value || x.value > y.value:
			replace = y.value > x.value
		case math.IsNaN(x.value) != math.IsNaN(y.value):
			replace = math.IsNaN(x.value) == skipNaN
		}
		if replace {
			x = y
		}
		dst[i] = x
	}
}
