package cpu

import (
	"math"

	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
)

// bandMeetsNonFinite reports whether p multiplies a triangle or a band by a
// vector that holds NaN or an infinity. Whole blocks would multiply that by the
// zeros which A does not store, and so spoil elements that it has no part in.
func (p *product) bandMeetsNonFinite() bool {
	if p.c.Cols != 1 || p.a.Storage == nil || p.b.Storage != nil || p.c.Storage != nil {
		return false
	}
	mem := newArena()
	defer mem.release()
	t := p.b.Type.Compute()
	x := mem.take(p.b.Rows * t.Size())
	load(x, p.b.Rows, &p.b, tile{rows: p.b.Rows, cols: 1, byColumn: true})
	if t.Real() == driver.Float64 {
		return !allFinite(cast[float64](x))
	}
	return t.Real() == driver.Float32 && !allFinite(cast[float32](x))
}

func allFinite[T simd.Float](values []T) bool {
	for _, v := range values {
		if !(math.Abs(float64(v)) <= math.MaxFloat64) {
			return false
		}
	}
	return true
}

// multiplyRowByRow computes each element of the column C from just the part of
// A's row that lies in its band.
func (p *product) multiplyRowByRow() {
	mem := newArena()
	defer mem.release()
	t := p.a.Type.Compute()
	row := &buffer{mem.take(p.a.Cols * t.Size())}
	for i := range p.c.Rows {
		first, end := p.depthRange(tile{i: i, rows: 1, cols: 1})
		length := max(end-first, 0)
		part := product{p.c.Block(i, 0, 1, 1), driver.Dense(row, t, 1, length), p.b.Block(first, 0, length, 1), p.alpha, p.beta}
		if length > 0 {
			load(row.bytes, length, &p.a, tile{i: i, j: first, rows: 1, cols: length})
		}
		part.multiply(1)
	}
}
