package core

import "github.com/tilemat/tilemat/internal/driver"

// Overlap reports whether two views may share an element. It never says no
// wrongly, and is exact for blocks, rows and columns of one matrix.
func Overlap(a, b driver.Operand) bool {
	if a.Buf != b.Buf || a.Rows == 0 || a.Cols == 0 || b.Rows == 0 || b.Cols == 0 {
		return false
	}
	if isPacked(&a) || isPacked(&b) {
		return true
	}
	p, q := latticeOf(&a), latticeOf(&b)
	if p.start+p.width(0) <= q.start || q.start+q.width(0) <= p.start {
		return false
	}
	// Blocks side by side interleave, but keep to separate ranges modulo a stride.
	for _, strides := range [...][3]int64{p.stride, q.stride} {
		for _, period := range strides {
			if period == 0 {
				continue
			}
			gap := ((q.start-p.start)%period + period) % period
			if p.width(period) <= gap && gap+q.width(period) <= period {
				return false
			}
		}
	}
	return true
}

// SameView reports whether a and b show the same elements in the same places.
func SameView(a, b driver.Operand) bool {
	return a.Buf == b.Buf && a.Offset == b.Offset && a.Type == b.Type && a.Conj == b.Conj &&
		a.Rows == b.Rows && a.Cols == b.Cols && a.Storage == b.Storage &&
		a.Members() == b.Members() && a.BatchStride == b.BatchStride &&
		(a.Rows == 1 || a.RowStride == b.RowStride) && (a.Cols == 1 || a.ColStride == b.ColStride)
}

func isPacked(o *driver.Operand) bool {
	return o.Storage != nil && (o.Storage.RowTri != 0 || o.Storage.ColTri != 0)
}

// A lattice is the bytes that a view covers, with its strides made positive.
type lattice struct {
	start, element int64
	stride, steps  [3]int64
}

func latticeOf(o *driver.Operand) lattice {
	size := int64(o.Type.Size())
	l := lattice{start: int64(o.Offset) * size, element: size}
	counts := [3]int{o.Rows, o.Cols, o.Members()}
	for i, stride := range [3]int{o.RowStride, o.ColStride, o.BatchStride} {
		if counts[i] <= 1 {
			continue
		}
		l.stride[i], l.steps[i] = int64(stride)*size, int64(counts[i]-1)
		if stride < 0 {
			l.start += l.stride[i] * l.steps[i]
			l.stride[i] = -l.stride[i]
		}
	}
	return l
}

// width returns the length of the range covered, modulo period unless that is 0.
func (l *lattice) width(period int64) int64 {
	width := l.element
	for i, stride := range l.stride {
		if period != 0 {
			stride %= period
		}
		width += stride * l.steps[i]
	}
	return width
}

// repeatsElements reports whether two places of o are one element.
func repeatsElements(o *driver.Operand) bool {
	if o.Rows == 0 || o.Cols == 0 || contiguous(o) {
		return false
	}
	if o.Members() > 1 {
		l := latticeOf(o)
		return l.repeats()
	}
	down, across := max(o.RowStride, -o.RowStride), max(o.ColStride, -o.ColStride)
	if down == 0 || across == 0 {
		return down == 0 && o.Rows > 1 || across == 0 && o.Cols > 1
	}
	divisor := down
	for rest := across; rest != 0; {
		divisor, rest = rest, divisor%rest
	}
	return across/divisor < o.Rows && down/divisor < o.Cols
}

// repeats reports whether some steps along the three strides lead back to the start.
func (l *lattice) repeats() bool {
	// Usually each stride is longer than all steps along the others that are not longer.
	nested, longest := true, 0
	for i, stride := range l.stride {
		var reach int64
		for k, other := range l.stride {
			if k != i && other <= stride {
				reach += other * l.steps[k]
			}
		}
		if stride == 0 && l.steps[i] > 0 {
			return true
		}
		nested = nested && (l.steps[i] == 0 || stride > reach)
		if l.steps[i] > l.steps[longest] {
			longest = i
		}
	}
	// Otherwise try all steps along the two shorter dimensions: a few million at most.
	p, q := (longest+1)%3, (longest+2)%3
	for i := int64(0); !nested && i <= l.steps[p]; i++ {
		for j := -l.steps[q]; j <= l.steps[q]; j++ {
			distance := i*l.stride[p] + j*l.stride[q]
			if (i != 0 || j != 0) && distance%l.stride[longest] == 0 && max(distance, -distance)/l.stride[longest] <= l.steps[longest] {
				return true
			}
		}
	}
	return false
}
