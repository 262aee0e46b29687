package simd

import "github.com/tilemat/tilemat/internal/driver"

// Kernel multiplies rows of one matrix by packed panels of another.
type Kernel struct {
	// Rows and Cols are the shape of the tile that it keeps in registers. A panel is Cols wide.
	Rows, Cols int
	// Depth is the most rows that a panel should have, and Cache the most bytes of panels.
	Depth, Cache int

	set     *Set // nil for plain Go
	size    int
	integer bool
}

// Kernel returns the kernel for Float32, Float64 or Int32.
func (s *Set) Kernel(t driver.DType) *Kernel {
	switch t {
	case driver.Float32:
		return &s.kernels[0]
	case driver.Float64:
		return &s.kernels[1]
	}
	return &s.kernels[2]
}

// Block is the product C = Alpha·A·B + Beta·C. Where Beta is 0, C is not read.
type Block struct {
	Rows, Cols, Depth int
	// A and C are row-major, with strides in bytes. B is whole panels, each row-major.
	A, B, C          []byte
	AStride, CStride int
	Alpha, Beta      float64
}

// ScratchBytes is the scratch memory that Multiply needs for each row.
const ScratchBytes = maxWidth

// Multiply computes a block that is not empty. An element's bits do not depend
// on where in a block it lies.
func (k *Kernel) Multiply(b *Block, scratch []byte) {
	switch {
	case k.set != nil:
		k.multiplyVectors(b, scratch)
	case k.integer:
		multiplyPortably[int32](b)
	case k.size == 4:
		multiplyPortably[float32](b)
	default:
		multiplyPortably[float64](b)
	}
}

func (k *Kernel) multiplyVectors(b *Block, scratch []byte) {
	width, panelWidth, rowBytes := k.set.width, k.Cols*k.size, b.Cols*k.size
	panels := b.Cols / k.Cols
	checkLines(b.A, b.AStride, b.Rows, b.Depth*k.size)
	checkLines(b.C, b.CStride, b.Rows, rowBytes)
	checkLines(b.B, panelWidth*b.Depth, (b.Cols+k.Cols-1)/k.Cols, panelWidth*b.Depth)

	p := args{b: pointer(b.B), length: b.Depth * k.size, panels: panels, aStride: b.AStride}
	p.setScalars(b.Alpha, b.Beta, k.size)
	if panels > 0 {
		k.runRows(&wideRoutines, &p, b, b.C, b.CStride)
	}
	// The last panel goes a vector at a time, and its last part by way of scratch.
	p.panels = 1
	start := panels * panelWidth
	for at := start; at < rowBytes; at += width {
		p.b = pointer(b.B[start*b.Depth+at-start:])
		if at+width <= rowBytes {
			k.runRows(&thinRoutines, &p, b, b.C[at:], b.CStride)
			continue
		}
		scratch = scratch[:b.Rows*width]
		if b.Beta != 0 {
			clear(scratch) // Stray subnormals would slow the arithmetic.
			CopyLines(scratch, width, b.C[at:], b.CStride, b.Rows, rowBytes-at)
		}
		k.runRows(&thinRoutines, &p, b, scratch, width)
		CopyLines(b.C[at:], b.CStride, scratch, width, b.Rows, rowBytes-at)
	}
}

var (
	routineRows  = [...]int{6, 4, 2, 1}
	wideRoutines = [...]routine{wide6Routine, wide4Routine, wide2Routine, wide1Routine}
	thinRoutines = [...]routine{thin6Routine, thin4Routine, thin2Routine, thin1Routine}
)

// runRows covers the rows of a block with the tallest routines that fit.
func (k *Kernel) runRows(routines *[len(routineRows)]routine, p *args, b *Block, c []byte, cStride int) {
	row := 0
	for n, rows := range &routineRows {
		if left := b.Rows - row; rows <= k.Rows && rows <= left {
			p.a, p.dst, p.dstStride, p.lines = pointer(b.A[row*b.AStride:]), pointer(c[row*cStride:]), cStride, left
			k.set.run(routines[n].sized(k.size), p)
			row += left - left%rows
		}
	}
}

// Pack copies whole panels, of the given depth, from row-major src, whose
// stride is in bytes. It reports false if it has no faster way than CopyLines.
func (k *Kernel) Pack(dst, src []byte, stride, depth, panels int) bool {
	if k.set == nil || panels == 0 {
		return false
	}
	panelWidth := k.Cols * k.size
	checkLines(src, stride, depth, panels*panelWidth)
	checkLines(dst, depth*panelWidth, panels, depth*panelWidth)
	k.set.run(packRoutine, &args{dst: pointer(dst), a: pointer(src), lines: depth, panels: panels, aStride: stride, panelStride: depth * panelWidth})
	return true
}

// MultiplyUnpacked computes C = alpha·A·B + beta·C straight from the memory of
// three operands, if their rows suit a routine, and reports whether they did.
// They are general, not empty, and of the type T.
func MultiplyUnpacked[T Float](c, a, b *driver.Operand, cs, as, bs []T, alpha, beta T) bool {
	s, size := Active().narrowest(), sizeOf[T]()
	if c.Cols*size%16 != 0 || c.ColStride != 1 || a.ColStride != 1 || b.ColStride != 1 ||
		min(c.RowStride, a.RowStride, b.RowStride) < 0 || c.Rows*c.Cols*a.Cols*size < s.shortest {
		return false
	}
	cs, as, bs = cs[c.Offset:], as[a.Offset:], bs[b.Offset:]
	checkLines(cs, c.RowStride, c.Rows, c.Cols)
	checkLines(as, a.RowStride, c.Rows, a.Cols)
	checkLines(bs, b.RowStride, a.Cols, c.Cols)
	p := args{dst: pointer(cs), a: pointer(as), b: pointer(bs), length: a.Cols * size, lines: c.Rows, panels: c.Cols * size / 16,
		dstStride: c.RowStride * size, aStride: a.RowStride * size, bStride: b.RowStride * size}
	p.setScalars(float64(alpha), float64(beta), size)
	s.run(unpackedRoutine.sized(size), &p)
	return true
}

func (p *args) setScalars(alpha, beta float64, size int) {
	p.alpha, p.beta = scalar(alpha, size), scalar(beta, size)
	if beta != 0 {
		p.readsDst = 1
	}
}

const portableCols = 4

func multiplyPortably[T Number](b *Block) {
	alpha, beta, panels := T(b.Alpha), T(b.Beta), Cast[[portableCols]T](b.B)
	for i := 0; i < b.Rows; i += 2 {
		rows := min(2, b.Rows-i)
		upper, lower := Cast[T](b.A[i*b.AStride:])[:b.Depth], Cast[T](b.A[(i+rows-1)*b.AStride:])
		for j := 0; j < b.Cols; j += portableCols {
			var sums [2][portableCols]T
			sumTile(&sums, upper, lower, panels[j/portableCols*b.Depth:])
			for row := range rows {
				c := Cast[T](b.C[(i+row)*b.CStride:])[j:min(j+portableCols, b.Cols)]
				for n := range c {
					sum := alpha * sums[row][n]
					if beta != 0 {
						sum += beta * c[n]
					}
					c[n] = sum
				}
			}
		}
	}
}

func sumTile[T Number](sums *[2][portableCols]T, upper, lower []T, panel [][portableCols]T) {
	var u0, u1, u2, u3, l0, l1, l2, l3 T
	lower, panel = lower[:len(upper)], panel[:len(upper)]
	for k, u := range upper {
		l, y := lower[k], &panel[k]
		u0, l0 = u0+u*y[0], l0+l*y[0]
		u1, l1 = u1+u*y[1], l1+l*y[1]
		u2, l2 = u2+u*y[2], l2+l*y[2]
		u3, l3 = u3+u*y[3], l3+l*y[3]
	}
	*sums = [2][portableCols]T{{u0, u1, u2, u3}, {l0, l1, l2, l3}}
}
