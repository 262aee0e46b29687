package cpu

import (
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
)

// A FourierPass runs on tiles. A tile has a row for each point and a column for each of
// several short transforms, so that every lane of a vector works on a transform of its own.

const (
	// minFourierColumns is the count of transforms that fills a vector.
	minFourierColumns = 8
	// maxFourierRadix keeps a tile within the second-level cache.
	maxFourierRadix = 4096
	// A tile of short transforms fits the first-level cache twice. In wasm it is larger, as
	// each call of a vector routine is slow.
	fourierTileBytes, wasmFourierTileBytes = 16 << 10, 128 << 10
	// fourierRunBytes is the least that a tile takes from each place, where its columns are neighbours.
	fourierRunBytes = 256
)

// MaxFourierRadix returns the largest radix of a pass of butterflies over so many rows of n
// points, or 0 if there is none.
func MaxFourierRadix(rows, n int) int {
	switch {
	case !simd.HasButterflies():
		return 0
	case n <= maxFourierRadix && (rows >= minFourierColumns || n <= 128):
		return n
	}
	// Each pass finds the columns of its tiles within one row.
	return min(n/minFourierColumns, maxFourierRadix/2)
}

// fourierAxis is one of the ways to count short transforms. One step along it moves so far
// in the source, the destination and the factors, and on by so many transforms of a row.
type fourierAxis struct{ count, src, dst, factor, transform int }

// fourierTiles is a FourierPass, cut into tiles.
type fourierTiles struct {
	*driver.FourierPass
	axes [4]fourierAxis
	// across is the axis along which a tile takes its columns, up to width of them.
	across *fourierAxis
	width  int
}

func (d *Device) fourierPass(op *driver.FourierPass) {
	src, dst, perRow, size := &op.Src, &op.Dst, op.Length/op.Radix, op.Roots.Type.Size()
	f := fourierTiles{FourierPass: op, axes: [4]fourierAxis{
		{op.Done, src.ColStride, dst.ColStride, 0, 1},
		{perRow / op.Done, op.Done * src.ColStride, op.Done * op.Radix * dst.ColStride, op.Factors.ColStride, op.Done},
		{dst.Rows, src.RowStride, dst.RowStride, 0, 0},
		{dst.Members(), src.BatchStride, dst.BatchStride, 0, 0},
	}}
	if op.FactorRun() == 1 {
		f.axes[0].factor = op.Factors.ColStride
	}
	// Of the axes that fill a vector best, take the one with the shortest step.
	f.across = &f.axes[0]
	transforms := 1
	for i := range f.axes {
		a := &f.axes[i]
		transforms *= a.count
		if gain := min(a.count, minFourierColumns) - min(f.across.count, minFourierColumns); gain > 0 || gain == 0 && abs(a.src) < abs(f.across.src) {
			f.across = a
		}
	}
	if transforms == 0 {
		return
	}
	tileBytes, rowBytes := fourierTileBytes, cacheLine
	if !Native {
		tileBytes = wasmFourierTileBytes
	}
	if abs(f.across.src) == 1 {
		rowBytes = fourierRunBytes
	}
	f.width = max(tileBytes/op.Radix&^(cacheLine-1), rowBytes) / size
	tiles := transforms / f.across.count * ceilDiv(f.across.count, f.width)
	parallelFor(d.workers(float64(transforms)*float64(op.Radix*size)), tiles, f.run)
}

// run computes one tile.
func (f *fourierTiles) run(mem *arena, task int) {
	// at is the tile's first column, and its count is that of the columns.
	at := fourierAxis{src: f.Src.Offset, dst: f.Dst.Offset, factor: f.Factors.Offset}
	tiles := ceilDiv(f.across.count, f.width)
	first := task % tiles * f.width
	task /= tiles
	for i := range f.axes {
		a, n := &f.axes[i], first
		if a != f.across {
			n, task = task%a.count, task/a.count
		}
		at.src += n * a.src
		at.dst += n * a.dst
		at.factor += n * a.factor
		at.transform += n * a.transform
	}
	at.count = min(f.width, f.across.count-first)

	t, perRow := f.Roots.Type, f.Length/f.Radix
	rowBytes := roundUp(at.count*t.Size(), cacheLine)
	x, spare := mem.take(f.Radix*rowBytes), mem.take(f.Radix*rowBytes)
	tile := stridedLines{x, 0, rowBytes / t.Size(), 1}
	if tile.line > at.count || f.Src.Cols < f.Length || f.Src.Type != t {
		clear(x)
	}
	f.transfer(&f.Src, stridedLines{nil, at.src, perRow * f.Src.ColStride, f.across.src}, tile, &at)
	if f.HalfSpectrum {
		f.halveEnds(x, rowBytes, &at)
	}

	if !f.Direct() {
		for n := f.Radix; n > 1; x, spare = spare, x {
			radix := driver.ButterflyRadix(n, simd.MaxEvenRadix)
			simd.Butterflies(t, spare, x, bytesOf(f.Roots.Buf), radix, n/radix, f.Radix/n, f.Inverse)
			n /= radix
		}
	} else if f.Radix > 1 {
		p := product{c: driver.Dense(&buffer{spare}, t, f.Radix, tile.line), a: f.Roots, alpha: 1}
		p.b = p.c
		p.b.Buf, p.a.Conj = &buffer{x}, f.Inverse
		p.multiply(1)
		x, spare = spare, x
	}

	if o := &f.Factors; Native && o.Buf != nil && f.across.factor == 0 && simd.HasButterflies() {
		simd.MulRuns(t, x, f.Radix, bytesOf(o.Buf), at.factor, o.RowStride, f.Inverse)
	} else if o.Buf != nil {
		tile.bytes = spare
		factors, vectors := stridedLines{bytesOf(o.Buf), at.factor, o.RowStride, f.across.factor}, simd.HasButterflies()
		if write(tile, factors, f.Radix, at.count, t, f.Inverse && !vectors); vectors {
			simd.MulComplex(t, x, spare, f.Inverse)
		} else {
			apply(driver.Mul, t, x, x, spare)
		}
	}
	scale(x, t, complex(f.Scale, 0))
	tile.bytes = x
	f.transfer(&f.Dst, stridedLines{nil, at.dst, f.Done * f.Dst.ColStride, f.across.dst}, tile, &at)
}

// transfer copies the points from the source to the tile, or from the tile to the
// destination. It passes over those beyond the operand's last column.
func (f *fourierTiles) transfer(o *driver.Operand, points, tile stridedLines, at *fourierAxis) {
	perRow, left := f.Length/f.Radix, o.Cols-at.transform
	points.bytes = bytesOf(o.Buf)
	if !o.Type.IsComplex() {
		tile.line, tile.step = 2*tile.line, 2
	}
	to, from := &tile, &points
	if o == &f.Dst {
		to, from = from, to
	}
	// Whole rows of the tile come first. The operand may end within the next.
	whole := max(0, ceilDiv(left-(at.count-1)*f.across.transform, perRow))
	if whole > 0 {
		write(*to, *from, whole, at.count, o.Type, o.Conj)
	}
	if left -= whole * perRow; left > 0 {
		tile.at += whole * tile.line
		points.at += whole * points.line
		write(*to, *from, 1, left, o.Type, o.Conj)
	}
}

// halveEnds leaves half of the real part in those of a tile's points that are 0 or Length/2 of their row.
func (f *fourierTiles) halveEnds(tile []byte, rowBytes int, at *fourierAxis) {
	t, perRow := f.Roots.Type, f.Length/f.Radix
	for end := range 2 - f.Length%2 {
		r, transform := end*f.Length/2/perRow, end*f.Length/2%perRow
		for c := range at.count {
			if at.transform+c*f.across.transform == transform {
				point := tile[r*rowBytes+c*t.Size():][:t.Size()]
				scale(point, t, 0.5)
				clear(point[len(point)/2:])
			}
		}
	}
}
