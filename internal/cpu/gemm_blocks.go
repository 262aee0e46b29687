package cpu

import (
	"github.com/tilemat/tilemat/internal/cpu/simd"
	"github.com/tilemat/tilemat/internal/driver"
)

// blocking divides a product for the caches and the threads.
//
// Each task owns a block of C, so threads never meet. For each slice of the
// inner index, it packs its part of B into panels that stay in the cache,
// and runs rows of A past them. Rows are read in place where they can be.
//
// A complex product is a real one of twice the width and depth: A and C are
// read as their parts, and each element of B is packed as [re im; −im re].
type blocking struct {
	product
	kernel *simd.Kernel
	size   int // bytes in an element of the Compute type
	parts  int
	width  int // elements across a panel
	depth  int // of a slice
	tiles  tiling
	// kernelAlpha is the factor that the kernel applies: α if that is real. A complex
	// α is multiplied into the panels instead, and this is 1.
	kernelAlpha float64
}

// stripRows is how many rows of A are packed at a time: a multiple of every kernel's.
const stripRows = 48

func (p *product) multiplyBlocks(workers int) {
	t := p.c.Type.Compute()
	b := blocking{product: *p, kernel: simd.Active().Kernel(t.Real()), size: t.Size(), parts: realsPerElement(t), kernelAlpha: real(p.alpha)}
	if imag(p.alpha) != 0 {
		b.kernelAlpha = 1
	}
	b.width = b.kernel.Cols / b.parts
	b.depth = equalPartLength(p.a.Cols, b.kernel.Depth/b.parts)
	b.divide(workers)
	if workers > 1 {
		shared := b
		parallelFor(workers, b.tiles.count(), func(mem *arena, task int) { shared.multiplyBlock(shared.tiles.tile(task), mem) })
		return
	}
	mem := newArena()
	for task := range b.tiles.count() {
		mem.reset()
		b.multiplyBlock(b.tiles.tile(task), mem)
	}
	mem.release()
}

// divide chooses the blocks of C. They have no effect on the bits of the result.
func (b *blocking) divide(workers int) {
	m, n := b.c.Rows, b.c.Cols
	panels := ceilDiv(n, b.width)
	across := ceilDiv(panels, max(1, b.kernel.Cache/(b.depth*b.parts*b.width*b.size)))
	down := 1
	if c, _ := inPlace(&b.c, tile{rows: m, cols: n}); c == nil {
		// Blocks go by way of scratch memory, and small ones follow a triangle closely.
		down, across = ceilDiv(m, 8*stripRows), max(across, ceilDiv(n, 256))
	}
	cut := func(down, across int) tiling {
		rows, cols := roundUp(ceilDiv(m, down), b.kernel.Rows), ceilDiv(panels, across)*b.width
		return tiling{m, n, rows, cols, ceilDiv(m, rows), ceilDiv(n, cols), true}
	}
	// Packing B and fetching A cost a block about as much as these extra rows
	// and columns, and threads end a part of a block apart.
	duration := func(g tiling) float64 {
		return (float64(ceilDiv(g.count(), workers)) + 0.15) * float64(g.tileRows+32) * float64(g.tileCols+16)
	}
	b.tiles = cut(down, across)
	for more := across; workers > 1 && more <= min(panels, across+2*workers); more++ {
		for rounds := 1; rounds <= 8; rounds++ {
			if g := cut(max(down, rounds*workers/more), more); duration(g) < duration(b.tiles) {
				b.tiles = g
			}
		}
	}
}

func (b *blocking) multiplyBlock(t tile, mem *arena) {
	t.byColumn = false
	if noneStored(&b.c, t) {
		return
	}
	first, end := b.depthRange(t)
	c, stride := inPlace(&b.c, t)
	beta := real(b.beta)
	// The first slice applies β. But with a structured A or B, that slice may be skipped.
	indirect := c == nil || imag(b.beta) != 0 || b.beta != 1 && (b.a.Storage != nil || b.b.Storage != nil)
	if indirect {
		c, stride, beta = mem.take(t.size()*b.size), t.cols, 1
		b.loadScaled(c, t)
	}
	panels := mem.take(b.depth * b.parts * roundUp(t.cols, b.width) * b.size)
	strip := mem.take(min(t.rows, stripRows) * b.stripStride() * b.size)
	scratch := mem.take(max(b.depth*b.width*b.size, stripRows*simd.ScratchBytes))
	for k := first / b.depth * b.depth; k < end; k += b.depth {
		depth := min(b.depth, b.a.Cols-k)
		b.packPanels(panels, scratch, tile{i: k, j: t.j, rows: depth, cols: t.cols})
		for i := 0; i < t.rows; i += stripRows {
			part := tile{i: t.i + i, j: t.j, rows: min(stripRows, t.rows-i), cols: t.cols}
			if from, to := b.depthRange(part); from >= k+depth || to <= k || noneStored(&b.c, part) {
				continue
			}
			rows := tile{i: part.i, j: k, rows: part.rows, cols: depth}
			a, aStride := inPlace(&b.a, rows)
			if a == nil {
				a, aStride = strip, b.stripStride()
				load(a, aStride, &b.a, rows)
			}
			from, to := b.storedColumns(part)
			b.kernel.Multiply(&simd.Block{
				Rows: part.rows, Cols: (to - from) * b.parts, Depth: depth * b.parts,
				A: a, AStride: aStride * b.size,
				B: panels[from*depth*b.parts*b.size:],
				C: c[(i*stride+from)*b.size:], CStride: stride * b.size,
				Alpha: b.kernelAlpha, Beta: beta,
			}, scratch)
		}
		beta = 1
	}
	if indirect {
		store(&b.c, t, c, stride)
	}
}

// stripStride keeps packed rows of A from falling in the same sets of the cache.
func (b *blocking) stripStride() int {
	return (ceilDiv(b.depth*b.size, cacheLine) | 1) * cacheLine / b.size
}

// storedColumns returns the columns of t, from the start of a panel, that hold
// all its stored elements.
func (b *blocking) storedColumns(t tile) (from, to int) {
	s := b.c.Storage
	if s == nil {
		return 0, t.cols
	}
	return max(0, t.i+s.Lo-t.j) / b.width * b.width, min(t.cols, roundUp(t.i+t.rows+s.Hi-t.j, b.width))
}

// packPanels lays a tile of B out as the kernel reads it: panel after panel,
// each in row-major order, and the last one padded with zeros.
func (b *blocking) packPanels(dst, scratch []byte, t tile) {
	bytes := t.rows * b.width * b.size
	j := 0
	if src, stride := inPlace(&b.b, t); src != nil && b.parts == 1 && b.kernel.Pack(dst, src, stride*b.size, t.rows, t.cols/b.width) {
		j, dst = t.cols/b.width*b.width, dst[t.cols/b.width*bytes:]
	}
	for ; j < t.cols; j, dst = j+b.width, dst[bytes*b.parts:] {
		panel, part := dst[:bytes], tile{i: t.i, j: t.j + j, rows: t.rows, cols: min(b.width, t.cols-j)}
		if b.parts == 2 {
			panel = scratch[:bytes]
		}
		if part.cols < b.width {
			clear(panel)
		}
		load(panel, b.width, &b.b, part)
		if imag(b.alpha) != 0 {
			scale(panel, b.c.Type, b.alpha)
		}
		switch b.c.Type {
		case driver.Complex64:
			expandComplexPanel(cast[pair[float32]](dst), cast[pair[float32]](panel), b.width)
		case driver.Complex128:
			expandComplexPanel(cast[pair[float64]](dst), cast[pair[float64]](panel), b.width)
		}
	}
}

// expandComplexPanel follows each row of a complex panel with that row times i.
func expandComplexPanel[T simd.Float](dst, panel []pair[T], width int) {
	for ; len(panel) > 0; dst, panel = dst[2*width:], panel[width:] {
		same, turned := dst[:width], dst[width:][:width]
		for j, z := range panel[:width] {
			same[j], turned[j] = z, pair[T]{-z.im, z.re}
		}
	}
}
