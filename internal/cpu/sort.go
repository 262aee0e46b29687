package cpu

import "github.com/tilemat/tilemat/internal/driver"

const (
	// sortWork is the work of sorting one element, in the units of minThreadWork.
	sortWork = 16
	// minSharedLine is the least length of a line that repays sorting it on several threads.
	minSharedLine = 1 << 15
)

func (d *Device) sort(op *driver.Sort) {
	switch {
	case op.Dst.Rows*op.Dst.Cols == 0:
	case op.Src.Type == driver.Float64:
		sortRows[uint64](d, op)
	default:
		sortRows[uint32](d, op)
	}
}

// sortRows gives each thread a few rows at a time or, if the rows are few and long, each row to all threads.
func sortRows[K sortKey](d *Device, op *driver.Sort) {
	if Native && suitsNetwork(op) {
		sortByNetwork[K](d, op)
		return
	}
	src, dst := &op.Src, &op.Dst
	length, size := src.Cols, keyBits[K]()/8
	lines := dst.Members() * src.Rows
	workers, lineWorkers := d.workers(sortWork*float64(lines)*float64(length)), 1
	if Native && lines < 2*workers && length >= minSharedLine && !keepsFew(op) {
		workers, lineWorkers = 1, workers
	}
	height := ceilDiv(tileSize, length)
	if columnMajor(src) || columnMajor(dst) { // Reading across the rows should use whole cache lines.
		height = max(height, min(cacheLine/size, ceilDiv(lines, 2*workers)))
	}
	height = min(height, src.Rows)
	down := ceilDiv(src.Rows, height)
	k := newKeying[K](src.Type, op.Descending)
	parallelFor(workers, dst.Members()*down, func(mem *arena, task int) {
		in := tile{member: task / down, i: task % down * height, cols: length}
		in.rows = min(height, src.Rows-in.i)
		out := in
		out.cols = dst.Cols
		values, results := packedInPlace(src, in), packedInPlace(dst, out)
		if values == nil {
			values = fetch(src, in, mem.take(in.size()*size))
		}
		resultBytes, staged := dst.Cols*dst.Type.Compute().Size(), results == nil
		if staged {
			results = mem.take(out.rows * resultBytes)
		}
		for r := range in.rows {
			k.sortLine(op, results[r*resultBytes:][:resultBytes], cast[K](values)[r*length:][:length], lineWorkers, mem)
		}
		if staged {
			store(dst, out, results, out.cols)
		}
	})
}

// sortLine fills result with the first values or indices of a sorted line.
func (k keying[K]) sortLine(op *driver.Sort, result []byte, line []K, workers int, mem *arena) {
	defer mem.rewind(mem.used)
	n := len(line)
	switch {
	case keepsFew(op):
		k.selectFirst(cast[int32](result), line, mem)
	case op.Indices:
		s := newItems[K](mem, n, true)
		k.encode(s.keys, line)
		for i := range s.columns {
			s.columns[i] = int32(i)
		}
		s.sortWithScratch(workers, mem)
		copy(cast[int32](result), s.columns)
	case op.Dst.Cols < n:
		whole := newItems[K](mem, n, false).keys
		k.sortValues(whole, line, workers, mem)
		copy(cast[K](result), whole)
	case Native && op.Src.Type == driver.Float64 && sortByBuckets(k, cast[float64](result), cast[float64](line), workers, mem):
	case Native && op.Src.Type.Compute() == driver.Float32 && sortByBuckets(k, cast[float32](result), cast[float32](line), workers, mem):
	default:
		k.sortValues(cast[K](result), line, workers, mem)
	}
}

// sortValues fills result with the sorted line, by a radix sort.
func (k keying[K]) sortValues(result, line []K, workers int, mem *arena) {
	k.encode(result, line)
	items[K]{keys: result}.sortWithScratch(workers, mem)
	k.decode(result, line)
}

func (s items[K]) sortWithScratch(workers int, mem *arena) {
	if spare := newItems[K](mem, len(s.keys), s.columns != nil); Native && workers > 1 {
		s.sortOnThreads(spare, workers)
	} else {
		s.sort(spare, mem)
	}
}

// keepsFew reports whether op is quicker with selectFirst.
func keepsFew(op *driver.Sort) bool { return op.Indices && op.Dst.Cols < op.Src.Cols/8 }

// selectFirst fills columns with the indices of the first elements of a sorted line. It gathers
// the elements that beat the last of those so far, and sorts and trims them whenever they
// have doubled. Few do in most lines, and no line takes more than two sorts would.
func (k keying[K]) selectFirst(columns []int32, line []K, mem *arena) {
	const step = 256
	kept := len(columns)
	room := max(2*kept, maxInserted)
	best, spare, keys := newItems[K](mem, room, true), newItems[K](mem, room, true), newItems[K](mem, step, false).keys
	k.encode(best.keys, line[:kept])
	for i := range kept {
		best.columns[i] = int32(i)
	}
	count, bound := kept, ^K(0)
	for start := kept; start < len(line); start += step {
		values := line[start:min(start+step, len(line))]
		k.encode(keys, values)
		for i, key := range keys[:len(values)] {
			if key >= bound {
				continue
			}
			best.keys[count], best.columns[count] = key, int32(start+i)
			if count++; count == room {
				best.sort(spare, mem)
				count, bound = kept, best.keys[kept-1]
			}
		}
	}
	best.part(0, count).sort(spare.part(0, count), mem)
	copy(columns, best.columns)
}
