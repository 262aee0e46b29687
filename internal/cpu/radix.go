package cpu

import "math/bits"

// sortKey is an unsigned integer that stands for a value in a sort: see sort_keys.go.
type sortKey interface{ uint32 | uint64 }

// items are keys and, in a sort for indices, the columns that they came from.
type items[K sortKey] struct {
	keys    []K
	columns []int32
}

// newItems returns scratch with any contents.
func newItems[K sortKey](mem *arena, n int, withColumns bool) items[K] {
	s := items[K]{keys: cast[K](mem.take(n * keyBits[K]() / 8))}
	if withColumns {
		s.columns = cast[int32](mem.take(4 * n))
	}
	return s
}

func keyBits[K sortKey]() int { return bits.Len64(uint64(^K(0))) }

func (s items[K]) part(start, end int) items[K] {
	if s.columns == nil {
		return items[K]{keys: s.keys[start:end]}
	}
	return items[K]{s.keys[start:end], s.columns[start:end]}
}

func (s items[K]) copyTo(dst items[K]) {
	copy(dst.keys, s.keys)
	copy(dst.columns, s.columns)
}

const (
	// Up to maxInserted items, insertion beats clearing and summing counts.
	maxInserted = 24
	// maxCachedBytes of keys and their copy stay in the second-level cache.
	maxCachedBytes = 128 << 10
	// maxDigitBits keeps the places that a pass writes to in the first-level cache.
	maxDigitBits = 11
	// spareBits is how many more bits the passes sort by than it takes to tell n random keys
	// apart. They leave few ties, though floating-point keys crowd into the highest exponents.
	spareBits = 9
)

// sort is a stable radix sort, with spare as scratch of the same size. It sorts by only as
// many of the highest differing bits as the count of keys calls for, and then each run of
// keys that those leave tied. So 64-bit keys take hardly more passes than 32-bit ones.
func (s items[K]) sort(spare items[K], mem *arena) {
	n := len(s.keys)
	if n <= maxInserted {
		s.insertionSort()
		return
	}
	high := bits.Len64(uint64(differingBits(s.keys, s.keys[0])))
	if high == 0 {
		return
	}
	sortedBits := min(high, bits.Len(uint(n))+spareBits)
	passes := ceilDiv(sortedBits, min(bits.Len(uint(n)), maxDigitBits))
	if high > maxDigitBits && n*keyBits[K]()/8 > maxCachedBytes { // One pass leaves runs that fit.
		sortedBits, passes = maxDigitBits, 1
	}
	digitBits := ceilDiv(sortedBits, passes)
	low := max(high-passes*digitBits, 0)

	used := mem.used
	starts := cast[uint32](mem.take(4 << digitBits))
	from, to := s, spare
	for shift := low; shift < high; shift += digitBits {
		clear(starts)
		countDigits(starts, from.keys, shift)
		sum := uint32(0)
		for digit, count := range starts {
			starts[digit], sum = sum, sum+count
		}
		from.distribute(to, starts, shift)
		from, to = to, from
	}
	mem.rewind(used)
	if &from.keys[0] != &s.keys[0] {
		from.copyTo(s)
	}

	for start := 0; low > 0; {
		var end int
		if start, end = nextTie(s.keys, start, low); start == end {
			break
		}
		s.part(start, end).sort(spare.part(start, end), mem)
		start = end
	}
}

// differingBits returns the bits in which any key differs from first.
func differingBits[K sortKey](keys []K, first K) (differing K) {
	for _, key := range keys {
		differing |= key ^ first
	}
	return differing
}

// countDigits counts the keys by their digits, which start at a bit and have as many values as there are counts.
//
//go:noinline
func countDigits[K sortKey](counts []uint32, keys []K, shift int) {
	mask := K(len(counts) - 1)
	shift &= keyBits[K]() - 1 // which spares each shift a test
	for _, key := range keys {
		counts[key>>shift&mask]++
	}
}

// distribute moves each item to the place in dst that starts gives for its digit, and advances that.
//
//go:noinline
func (s items[K]) distribute(dst items[K], starts []uint32, shift int) {
	mask := K(len(starts) - 1)
	shift &= keyBits[K]() - 1
	keys, columns := dst.keys, dst.columns
	if s.columns == nil {
		for _, key := range s.keys {
			at := &starts[key>>shift&mask]
			place := *at
			*at, keys[place] = place+1, key
		}
		return
	}
	for i, key := range s.keys[:len(s.columns)] {
		at := &starts[key>>shift&mask]
		place := *at
		*at, keys[place], columns[place] = place+1, key, s.columns[i]
	}
}

// nextTie returns the first run from a place on, of two or more keys that differ only in
// so many low bits. It is empty if there is none.
func nextTie[K sortKey](keys []K, from, lowBits int) (start, end int) {
	limit := K(1) << lowBits
	for start = from; start+1 < len(keys); start++ {
		if keys[start]^keys[start+1] < limit {
			for end = start + 2; end < len(keys) && keys[start]^keys[end] < limit; {
				end++
			}
			return start, end
		}
	}
	return start, start
}

func (s items[K]) insertionSort() {
	keys, columns := s.keys, s.columns
	for i := 1; i < len(keys); i++ {
		key, at := keys[i], i
		for ; at > 0 && keys[at-1] > key; at-- {
			keys[at] = keys[at-1]
		}
		keys[at] = key
		if columns != nil {
			for column, j := columns[i], i; j > at; j-- {
				columns[j], columns[j-1] = columns[j-1], column
			}
		}
	}
}

// sortOnThreads is sort for one long line. The threads share a pass over its highest
// differing bits, and then each sorts some of the buckets that this leaves.
func (s items[K]) sortOnThreads(spare items[K], workers int) {
	n := len(s.keys)
	chunk := func(task int) items[K] {
		step := ceilDiv(n, workers)
		return s.part(min(task*step, n), min((task+1)*step, n))
	}
	differing := make([]K, workers)
	parallelFor(workers, workers, func(_ *arena, task int) { differing[task] = differingBits(chunk(task).keys, s.keys[0]) })
	high := bits.Len64(uint64(differingBits(differing, 0)))
	if high == 0 {
		return
	}
	shift := max(high-maxDigitBits, 0)
	starts := make([][1 << maxDigitBits]uint32, workers)
	parallelFor(workers, workers, func(_ *arena, task int) { countDigits(starts[task][:], chunk(task).keys, shift) })
	var bounds [1<<maxDigitBits + 1]int
	for digit := range 1 << maxDigitBits {
		sum := uint32(bounds[digit])
		for task := range starts {
			starts[task][digit], sum = sum, sum+starts[task][digit]
		}
		bounds[digit+1] = int(sum)
	}
	parallelFor(workers, workers, func(_ *arena, task int) { chunk(task).distribute(spare, starts[task][:], shift) })

	// A bucket that would keep one thread busy while the others idle is shared again.
	crowded := func(digit int) bool { return bounds[digit+1]-bounds[digit] > max(n/workers, minThreadWork) }
	parallelFor(workers, 1<<maxDigitBits, func(mem *arena, digit int) {
		bucket, home := spare.part(bounds[digit], bounds[digit+1]), s.part(bounds[digit], bounds[digit+1])
		if bucket.copyTo(home); !crowded(digit) {
			home.sort(bucket, mem)
		}
	})
	for digit := range 1 << maxDigitBits {
		if crowded(digit) {
			s.part(bounds[digit], bounds[digit+1]).sortOnThreads(spare.part(bounds[digit], bounds[digit+1]), workers)
		}
	}
}
