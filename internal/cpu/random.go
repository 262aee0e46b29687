package cpu

import (
	"math/bits"

	"github.com/tilemat/tilemat/internal/driver"
)

// key is a key of the Threefry generator.
type key [2]uint32

func keyOf(e *driver.Expr, in driver.Instr) key {
	return key{uint32(int64(real(e.Scalars[in.Slot]))), uint32(int64(real(e.Scalars[in.Slot+1])))}
}

// threefry is Threefry-2x32 with 20 rounds.
func (k key) threefry(x0, x1 uint32) (uint32, uint32) {
	k0, k1, k2 := k[0], k[1], k[0]^k[1]^0x1bd11bda
	x0, x1 = fourRounds(x0+k0, x1+k1, 13, 15, 26, 6)
	x0, x1 = fourRounds(x0+k1, x1+k2+1, 17, 29, 16, 24)
	x0, x1 = fourRounds(x0+k2, x1+k0+2, 13, 15, 26, 6)
	x0, x1 = fourRounds(x0+k0, x1+k1+3, 17, 29, 16, 24)
	x0, x1 = fourRounds(x0+k1, x1+k2+4, 13, 15, 26, 6)
	return x0 + k2, x1 + k0 + 5
}

func fourRounds(x0, x1 uint32, r0, r1, r2, r3 int) (uint32, uint32) {
	x0 += x1
	x1 = bits.RotateLeft32(x1, r0) ^ x0
	x0 += x1
	x1 = bits.RotateLeft32(x1, r1) ^ x0
	x0 += x1
	x1 = bits.RotateLeft32(x1, r2) ^ x0
	x0 += x1
	return x0, bits.RotateLeft32(x1, r3) ^ x0
}

func random(dst []byte, t driver.DType, k key, a, b []uint32) {
	words, singles, doubles := cast[uint32](dst), cast[float32](dst), cast[float64](dst)
	for i := range a {
		switch x0, x1 := k.threefry(a[i], b[i]); t {
		case driver.Float32:
			singles[i] = float32(x0>>8) * 0x1p-24
		case driver.Float64:
			doubles[i] = float64(int64(x0)<<21+int64(x1>>11)) * 0x1p-53
		default:
			words[i] = x0
		}
	}
}

func shuffle(dst []uint32, k key, values, sizes []uint32) {
	var pivots [driver.ShuffleRounds]uint32
	pivotsFor := uint32(0)
	for i, x := range values {
		n := sizes[i]
		if x >= n {
			dst[i] = x
			continue
		}
		if n != pivotsFor {
			for r := range pivots {
				word, _ := k.threefry(uint32(r), 1<<32-1)
				pivots[r] = word % n
			}
			pivotsFor = n
		}
		for r, pivot := range &pivots {
			y := (pivot + n - x) % n
			if word, _ := k.threefry(uint32(r), max(x, y)); word&1 == 1 {
				x = y
			}
		}
		dst[i] = x
	}
}
