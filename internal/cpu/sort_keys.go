package cpu

import (
	"slices"

	"github.com/tilemat/tilemat/internal/driver"
)

// keying turns the bits of values into unsigned keys that rise in the order of
// driver.Sort. Values that count as equal, as both zeros and all NaNs do, get one key.
type keying[K sortKey] struct {
	// infinity has the bits of +Inf, and is 0 for Int32.
	infinity K
	// reverse has every bit set for a descending order.
	reverse K
}

func newKeying[K sortKey](t driver.DType, descending bool) (k keying[K]) {
	if infinity := uint64(0x7ff << 52); t == driver.Float64 {
		k.infinity = K(infinity)
	} else if t != driver.Int32 {
		k.infinity = 0xff << 23
	}
	if descending {
		k.reverse = ^K(0)
	}
	return k
}

// encode fills keys from values. It is free of branches that the data could mislead.
func (k keying[K]) encode(keys, values []K) {
	sign := ^(^K(0) >> 1)
	keys = keys[:len(values)]
	if k.infinity == 0 {
		for i, v := range values {
			keys[i] = v ^ sign ^ k.reverse
		}
		return
	}
	for i, v := range values {
		magnitude, negative := v&^sign, -(v/sign)^k.reverse
		key := sign + (magnitude ^ negative - negative)
		if magnitude > k.infinity {
			key = ^K(0)
		}
		keys[i] = key
	}
}

// decode turns the sorted keys of a line back into values, in place. The keys do
// not tell zeros or NaNs apart, so those are copied from the line, in their order.
func (k keying[K]) decode(keys, line []K) {
	sign := ^(^K(0) >> 1)
	if k.infinity == 0 {
		for i, key := range keys {
			keys[i] = key ^ sign ^ k.reverse
		}
		return
	}
	zero, hasZero := slices.BinarySearch(keys, sign)
	nan, hasNaN := slices.BinarySearch(keys, ^K(0))
	for i, key := range keys {
		negative := key/sign - 1
		keys[i] = ((key - sign) ^ negative - negative) | (negative^k.reverse)&sign
	}
	if !hasZero && !hasNaN {
		return
	}
	for _, v := range line {
		if v&^sign == 0 {
			keys[zero] = v
			zero++
		} else if v&^sign > k.infinity {
			keys[nan] = v
			nan++
		}
	}
}
