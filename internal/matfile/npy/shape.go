package npy

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// shape is what a header declares. An array of three dimensions is a batch,
// whatever their lengths; any other has a count of 1.
type shape struct {
	isBatch           bool
	count, rows, cols uint64
}

func parseShape(tuple string) (shape, error) {
	quoted := text.Quote([]byte(strings.ReplaceAll(tuple, ",", ", ")))
	sizes := strings.FieldsFunc(strings.Trim(tuple, "()"), func(r rune) bool { return r == ',' })
	if len(sizes) > 3 {
		return shape{}, table.Errorf(table.ErrFormat,
			"the array has %d dimensions, shape %s, where a matrix has 2 and a batch 3: reshape it to (count, rows, columns)", len(sizes), quoted)
	}
	s := shape{isBatch: len(sizes) == 3, count: 1, rows: 1, cols: 1}
	axes := []*uint64{&s.rows, &s.cols}
	if s.isBatch {
		axes = []*uint64{&s.count, &s.rows, &s.cols}
	}
	valid := strings.HasPrefix(tuple, "(")
	for i, size := range sizes {
		length, err := strconv.ParseUint(strings.TrimSuffix(size, "L"), 10, 64) // Python 2 wrote 3L
		*axes[i], valid = length, valid && err == nil
	}
	if !valid {
		return shape{}, table.Errorf(table.ErrFormat, "the .npy header has the invalid shape %s", quoted)
	}
	return s, nil
}

// formatShape returns a's shape as a Python tuple.
func formatShape(a table.Array) string {
	if a.IsBatch {
		return fmt.Sprintf("(%d, %d, %d)", a.Count, a.Rows, a.Cols)
	}
	return fmt.Sprintf("(%d, %d)", a.Rows, a.Cols)
}

func (s shape) String() string {
	if s.isBatch {
		return fmt.Sprintf("%d×%d×%d", s.count, s.rows, s.cols)
	}
	return fmt.Sprintf("%d×%d", s.rows, s.cols)
}

// checkSize returns an error if the array, with size bytes to an element, is past o's limit.
func (s shape) checkSize(o *table.Options, size int) error {
	if s.isBatch {
		return o.CheckBatchSize(s.count, s.rows, s.cols, size)
	}
	return o.CheckSize(s.rows, s.cols, size)
}
