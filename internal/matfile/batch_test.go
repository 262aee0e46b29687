package matfile

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

// readCounting reads a batch whose elements must be 0, 1, 2 and so on.
func readCounting(t *testing.T, file, member string, shape [3]int) *table.Table {
	t.Helper()
	got, err := read(file, table.Options{Member: member})
	if err != nil || !got.IsBatch || [3]int{got.Count, got.Rows, got.Cols} != shape {
		t.Fatalf("%s: got %v, %v; want a batch of the shape %v", member, got, err, shape)
	}
	for i := range got.Len() {
		if got.At(i) != complex(float64(i), 0) {
			t.Fatalf("%s: element %d is %v", member, i, got.At(i))
		}
	}
	return got
}

func TestBatchOfEveryNumPyDType(t *testing.T) {
	archive := testFile(t, "batches.npz")
	for code := range strings.FieldsSeq("i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 f16 c8 c16 c32") {
		for _, layout := range []string{"little-C", "little-F", "big-C", "big-F"} {
			readCounting(t, archive, code+"-"+layout, [3]int{2, 3, 4})
		}
	}
	readCounting(t, archive, "long-F", [3]int{70, 2, 3})
}

func TestBatchIsWhatNumPyWrites(t *testing.T) {
	for _, shape := range [][3]int{{0, 2, 3}, {1, 2, 3}, {4, 1, 1}, {4, 0, 3}, {2, 3, 4}} {
		want := testFile(t, fmt.Sprintf("batch-%dx%dx%d.npy", shape[0], shape[1], shape[2]))
		batch := readCounting(t, want, "", shape)
		if got := write(t, batch, NPY); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		checkRoundTrip(t, batch, NPZ)
		checkRoundTrip(t, batch, "npy.gz")
	}
}

func TestTextRefusesABatchBeforeWriting(t *testing.T) {
	batch := &table.Table{Array: zeros(driver.Float64, 2, 2)}
	batch.IsBatch, batch.Count = true, 1
	for _, format := range []Format{CSV, TSV, TXT, MTX, "csv.gz"} {
		var file strings.Builder
		err := Write(t.Context(), &file, batch, format, "")
		if !errors.Is(err, table.ErrOption) || !strings.Contains(err.Error(), "npy") || file.Len() > 0 {
			t.Errorf("%s: got %v after %d bytes", format, err, file.Len())
		}
	}
}
