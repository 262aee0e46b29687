package cpu

import (
	"math"
	"slices"

	"github.com/tilemat/tilemat/internal/cpu/simd"
)

// A long line of floats is cut into short ones, which the sorting network then takes side by side.
// Its range is divided evenly into bins. Neighbouring bins are joined into buckets of nearly
// equal size, and one stable pass moves each element to its bucket.

const (
	// minBucketedLine has buckets for most of a network's lanes.
	minBucketedLine = 2048
	// A bucket has room for minBucket elements, or more if there would be over maxBuckets:
	// a short network is quicker, but so is a pass that writes to few places.
	minBucket, maxBuckets = 256, 1024
	binsPerBucket         = 4
	// rangeSamples elements give the range. Those outside it join the first or the last bin.
	rangeSamples = 256
)

// binning finds the bins of values. After the last comes one for NaN.
type binning[T simd.Float] struct{ start, scale, last T }

func (b binning[T]) of(x T) int {
	position := (x - b.start) * b.scale
	switch {
	case position >= 0 && position <= b.last:
		return int(position)
	case position < 0:
		return 0
	case position > 0:
		return int(b.last)
	}
	return int(b.last) + 1
}

// newBinning reports false if the samples span no range that can be divided.
func newBinning[T simd.Float](line []T, bins int, descending bool) (b binning[T], ok bool) {
	low, high := T(math.Inf(1)), T(math.Inf(-1))
	for at := 0; at < len(line); at += len(line)/rangeSamples | 1 {
		if x := line[at]; x*0 == 0 { // It is finite.
			low, high = min(low, x), max(high, x)
		}
	}
	if descending {
		low, high = high, low
	}
	b = binning[T]{low, T(bins-1) / (high - low), T(bins - 1)}
	return b, b.scale != 0 && b.scale*0 == 0
}

// countBins also reports whether there is a −0.
//
//go:noinline
func (b binning[T]) countBins(counts []uint32, values []T) (negativeZero bool) {
	for _, x := range values {
		counts[b.of(x)]++
		if x == 0 && math.Signbit(float64(x)) {
			negativeZero = true
		}
	}
	return negativeZero
}

//go:noinline
func (b binning[T]) distribute(dst, values []T, bucketOf []uint16, starts []uint32) {
	for _, x := range values {
		at := &starts[bucketOf[b.of(x)]]
		place := *at
		*at, dst[place] = place+1, x
	}
}

// sortByBuckets fills result with the sorted line. It reports false, having done little, if that does not suit the line.
func sortByBuckets[T simd.Float, K sortKey](k keying[K], result, line []T, workers int, mem *arena) bool {
	n, lanes, descending := len(line), simd.Width()/sizeOf[T](), k.reverse != 0
	if lanes < 4 || n < minBucketedLine {
		return false
	}
	room := min(max(minBucket, n/maxBuckets), networkReach*lanes*lanes)
	bins := binsPerBucket * min(n/room, 2*maxBuckets)
	b, ok := newBinning(line, bins, descending)
	if !ok {
		return false
	}
	defer mem.rewind(mem.used)
	chunk := func(task int) []T { return line[min(task*ceilDiv(n, workers), n):min((task+1)*ceilDiv(n, workers), n)] }
	counts, negativeZeros := cast[uint32](mem.take(4*workers*(bins+1))), mem.take(workers)
	clear(counts)
	clear(negativeZeros)
	parallelFor(workers, workers, func(_ *arena, task int) {
		if b.countBins(counts[task*(bins+1):][:bins+1], chunk(task)) {
			negativeZeros[task] = 1
		}
	})

	// Bucket j lies from bounds[j] to bounds[j+1]. Each thread has a count of its elements in it.
	bounds, bucketOf := cast[uint32](mem.take(4 * (bins + 2)))[:0], cast[uint16](mem.take(2*(bins+1)))
	bounds = append(bounds, 0)
	starts, total := cast[uint32](mem.take(4*len(counts))), 0
	clear(starts)
	for bin := range bins + 1 {
		size := 0
		for task := range workers {
			size += int(counts[task*(bins+1)+bin])
		}
		if size > n/4 && bin < bins { // Values so uneven would take many more rounds.
			return false
		}
		if filled := total - int(bounds[len(bounds)-1]); filled > 0 && filled+size > room || bin == bins {
			bounds = append(bounds, uint32(total))
		}
		bucket := len(bounds) - 1
		for task := range workers {
			starts[task*(bins+1)+bucket] += counts[task*(bins+1)+bin]
		}
		bucketOf[bin], total = uint16(bucket), total+size
	}
	for bucket, place := range bounds {
		for task := range workers {
			at := &starts[task*(bins+1)+bucket]
			*at, place = place, place+*at
		}
	}
	parallelFor(workers, workers, func(_ *arena, task int) { b.distribute(result, chunk(task), bucketOf, starts[task*(bins+1):]) })

	// The NaNs are in the last bucket, in their order. The network would lose the order of zeros.
	ofZeros := -1
	if slices.Contains(negativeZeros, 1) {
		ofZeros = int(bucketOf[b.of(0)])
	}
	parallelFor(workers, ceilDiv(len(bounds)-1, lanes), func(mem *arena, task int) {
		var group [maxLanes][]T
		for lane := range min(lanes, len(bounds)-1-task*lanes) {
			j := task*lanes + lane
			if bucket := result[bounds[j]:bounds[j+1]]; len(bucket) <= room && j != ofZeros {
				group[lane] = bucket
			} else {
				used := mem.used
				values := takeSlice[T](mem, len(bucket))
				if copy(values, bucket); !sortByBuckets(k, bucket, values, 1, mem) {
					k.sortValues(cast[K](bucket), cast[K](values), 1, mem)
				}
				mem.rewind(used)
			}
		}
		sortSideBySide(group[:lanes], descending, mem)
	})
	return true
}

// maxLanes is the count of float32 in the widest vector.
const maxLanes = 16

// sortSideBySide sorts a vector's count of lines, which hold no NaN or −0.
func sortSideBySide[T simd.Float](lines [][]T, descending bool, mem *arena) {
	lanes, length := len(lines), 0
	for _, line := range lines {
		length = max(length, roundUp(len(line), maxLanes))
	}
	rows, columns := takeSlice[T](mem, lanes*length), takeSlice[T](mem, lanes*length)
	for lane, line := range lines {
		row := rows[lane*length:][:length]
		fill(row[copy(row, line):], T(math.Inf(1)))
	}
	simd.Transpose(columns, lanes, rows, length, length, lanes)
	simd.SortColumns(sizeOf[T](), cast[byte](columns), length)
	simd.Transpose(rows, length, columns, lanes, lanes, length)
	for lane, line := range lines {
		if copy(line, rows[lane*length:]); descending {
			slices.Reverse(line)
		}
	}
}
