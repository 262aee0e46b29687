package cpu

import "github.com/tilemat/tilemat/internal/driver"

// Convolution is an operation of this back end alone. It multiplies Kernels by the
// patches of each member of Images, which it unfolds a few at a time, so that they
// stay in the cache. The operands are general, and laid out as for convgemm.
type Convolution struct {
	Results, Kernels, Images driver.Operand
	Y, X                     ConvolutionAxis
}

// ConvolutionAxis is the geometry along the height or the width. Tap t of the kernel
// at position p meets pixel First + p·Stride + t·TapStep, or 0 if there is none.
type ConvolutionAxis struct {
	Pixels, Taps, Positions int
	First, Stride, TapStep  int
}

// Name implements driver.Op.
func (*Convolution) Name() string { return "convolution" }

// Cost implements driver.Op.
func (c *Convolution) Cost() float64 {
	return float64(c.Results.Members()) * float64(c.Results.Cols) * float64(c.Kernels.Rows*c.Kernels.Cols)
}

// Bytes implements driver.Op.
func (c *Convolution) Bytes() int64 {
	each := int64(c.Results.Rows*c.Results.Cols) + int64(c.Images.Rows*c.Images.Cols)
	return (each*int64(c.Results.Members()) + int64(c.Kernels.Rows*c.Kernels.Cols)) * int64(c.Results.Type.Size())
}

// span returns which of count positions, from start on, put a tap inside the image:
// those from skip to skip+inside. The first of them meets the given pixel.
func (a *ConvolutionAxis) span(tap, start, count int) (skip, inside, pixel int) {
	pixel = a.First + start*a.Stride + tap*a.TapStep
	skip = ceilDiv(max(0, -pixel), a.Stride)
	end := min(count, ceilDiv(max(0, a.Pixels-pixel), a.Stride))
	return skip, end - skip, pixel + skip*a.Stride
}

func (d *Device) convolve(op *Convolution) {
	// A tile of positions has about so many bytes of patches, and enough of them for a product's kernel.
	// Only a huge kernel gets fewer, to keep within maxPatchBytes.
	const patchBytes, leastPositions, maxPatchBytes = 256 << 10, 256, 64 << 20
	compute, depth := op.Results.Type.Compute(), op.Kernels.Cols
	each := max(1, depth*compute.Size())
	positions := max(min(leastPositions, 1+maxPatchBytes/each), patchBytes/each)
	g := newTiling(op.Y.Positions, op.X.Positions, false, positions, positions)
	g.tileRows = equalPartLength(g.rows, g.tileRows)
	tiles := g.count() * op.Results.Members()
	workers := d.workers(op.Cost() * (multiplyAddWork + 1/float64(op.Kernels.Rows)))
	across, within := workers, 1
	if tiles < workers {
		across, within = tiles, workers/tiles
	}
	parallelFor(across, tiles, func(mem *arena, n int) {
		t := g.tile(n)
		// An odd count of cache lines keeps the rows from falling in the same sets of the cache.
		stride := (ceilDiv(t.size()*compute.Size(), cacheLine) | 1) * cacheLine / compute.Size()
		patches := &buffer{mem.take(depth * stride * compute.Size())}
		parallelFor(within, within, func(_ *arena, part int) {
			channels := op.Images.Rows
			op.unfold(patches.bytes, stride, t, channels*part/within, channels*(part+1)/within)
		})
		p := product{op.Results.Block(0, t.i*g.cols+t.j, op.Results.Rows, t.size()), op.Kernels, driver.Dense(patches, compute, depth, t.size()), 1, 0}
		p.b.RowStride = stride
		toMember(t.member, &p.c, &p.a)
		p.multiply(within)
	})
}

// unfold stores the patches of a tile of positions as columns, in rows that are stride
// elements apart. Each row is a rectangle of one channel, with zeros around it.
// It fills the rows of the channels in [first, end).
func (c *Convolution) unfold(dst []byte, stride int, t tile, first, end int) {
	image, size := &c.Images, c.Images.Type.Compute().Size()
	from := stridedLines{bytes: bytesOf(image.Buf), line: c.Y.Stride * c.X.Pixels * image.ColStride, step: c.X.Stride * image.ColStride}
	taps := c.Y.Taps * c.X.Taps
	for tap := range taps {
		top, rows, y := c.Y.span(tap/c.X.Taps, t.i, t.rows)
		left, cols, x := c.X.span(tap%c.X.Taps, t.j, t.cols)
		for channel := first; channel < end; channel++ {
			row := dst[(channel*taps+tap)*stride*size:][:t.size()*size]
			if rows < t.rows || cols < t.cols {
				clear(row)
			}
			if rows > 0 && cols > 0 {
				from.at = image.Offset + t.member*image.BatchStride + channel*image.RowStride + (y*c.X.Pixels+x)*image.ColStride
				read(stridedLines{row, top*t.cols + left, t.cols, 1}, from, rows, cols, image.Type, image.Conj)
			}
		}
	}
}
