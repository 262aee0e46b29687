package matfile

import (
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/matfile/table"
)

func TestTheCallerChoosesSparseUnlessDenseIsPastTheLimit(t *testing.T) {
	const file = "%%MatrixMarket matrix coordinate real general\n100 200 1\n1 2 3\n"
	for _, c := range []struct {
		chosen, want bool
		limit        int64
	}{{false, false, 0}, {true, true, 0}, {false, true, 1 << 16}} {
		var declared [3]int64
		o := &table.Options{MaxBytes: c.limit, Sparse: func(rows, cols, entries int64) bool {
			declared = [3]int64{rows, cols, entries}
			return c.chosen
		}}
		got, err := Read(t.Context(), strings.NewReader(file), "", o)
		if err != nil || (got.Entries != nil) != c.want || declared != [3]int64{100, 200, 1} {
			t.Errorf("%+v: told %v, it gave the wrong form or %v", c, declared, err)
		}
	}
}
