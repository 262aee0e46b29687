package core

import (
	"math/rand/v2"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
)

// positions returns how often a view shows each element.
func positions(o driver.Operand) map[int]int {
	seen := map[int]int{}
	for k := range o.Rows * o.Cols {
		seen[o.Index(k/o.Cols, k%o.Cols)]++
	}
	return seen
}

func share(a, b driver.Operand) bool {
	inB := positions(b)
	for at := range positions(a) {
		if inB[at] > 0 {
			return true
		}
	}
	return false
}

func TestOverlapMissesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	view := func() driver.Operand {
		return driver.Operand{
			Offset: 100 + random.IntN(12), Rows: random.IntN(5), Cols: random.IntN(5),
			RowStride: random.IntN(21) - 10, ColStride: random.IntN(9) - 4,
		}
	}
	for range 50_000 {
		a, b := view(), view()
		if share(a, b) && !Overlap(a, b) {
			t.Fatalf("%+v and %+v overlap", a, b)
		}
		if want := len(positions(a)) < a.Rows*a.Cols; repeatsElements(&a) != want {
			t.Fatalf("%+v: repeats elements: want %v", a, want)
		}
	}
}

func TestOverlapIsExactForBlocks(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	view := func() driver.Operand {
		i, j := random.IntN(6), random.IntN(7)
		o := driver.Dense(nil, driver.Float64, 6, 7).Block(i, j, 1+random.IntN(6-i), 1+random.IntN(7-j))
		if random.IntN(2) == 0 {
			return o.T()
		}
		return o
	}
	for range 20_000 {
		if a, b := view(), view(); Overlap(a, b) != share(a, b) {
			t.Fatalf("%+v and %+v: want %v", a, b, share(a, b))
		}
	}
}
