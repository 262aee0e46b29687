package hostmem

import (
	"errors"
	"runtime"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
)

func TestALimitCountsOnlyWhatIsLive(t *testing.T) {
	runtime.GC()
	const size = 40 << 20
	limit := int64(measureHeap().HeapAlloc) + size*3/2
	first, err := MakeWithin[byte](size, limit)
	if err != nil || len(first) != size || cap(first) != size {
		t.Fatalf("got %d bytes and %v", len(first), err)
	}
	if _, err := MakeWithin[byte](size, limit); !errors.Is(err, driver.ErrOutOfMemory) {
		t.Errorf("a second array gave %v, want ErrOutOfMemory", err)
	}
	runtime.KeepAlive(first)
	if _, err := MakeWithin[float64](size/8, limit); err != nil {
		t.Errorf("once the first is dropped: %v", err)
	}
}

func TestGapsAreFoundByTheirOwnSize(t *testing.T) {
	const size = 200 << 20
	var arrays [3][]byte
	for i := range arrays {
		var err error
		if arrays[i], err = Make[byte](size); err != nil {
			t.Fatal(err)
		}
	}
	arrays[0], arrays[2] = nil, nil
	if !hasGap(size) {
		t.Error("no gap was found where an array of its size has been")
	}
	if hasGap(2 * size) {
		t.Error("two gaps with an array between them were taken for one")
	}
	runtime.KeepAlive(&arrays)
}
