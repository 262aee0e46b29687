package linalg

import (
	"errors"
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// In a browser, one wait for the GPU costs as much as dozens of launches. So
// reads travel together, and a short job is hasty: rather than wait to learn how
// to scale its input, it assumes that no scaling is needed. The magnitudes come
// back with its next read, and if they were extreme, it starts again.

// errHasty ends a hasty attempt. It never reaches the caller.
var errHasty = errors.New("the input needs scaling")

// assumeModerate is for a hasty job, and has the next read check the magnitudes.
func (j *job) assumeModerate(magnitudes *view) { j.assumed = append(j.assumed, magnitudes) }

// moderate reports whether each value is 0, or so near 1 that the products of
// two, and their rounding errors, stay well within range.
func moderate(t driver.DType, values []float64) bool {
	limit := 0x1p24
	if t.Real() == driver.Float64 {
		limit = 0x1p256
	}
	for _, x := range values {
		if x = math.Abs(x); x != 0 && !(1/limit <= x && x <= limit) {
			return false
		}
	}
	return true
}

// readAll waits once, and returns the elements of each view by columns.
func (j *job) readAll(views ...*view) [][]complex128 {
	asked := len(views)
	views, j.assumed = append(views[:asked:asked], j.assumed...), nil
	const alignment = 16
	starts, bytes := make([]int, len(views)), 0
	for i, v := range views {
		starts[i] = (bytes + alignment - 1) &^ (alignment - 1)
		bytes = starts[i] + v.Rows*v.Cols*v.Type.Size()
	}
	data := make([]byte, bytes)
	if bytes > 0 && j.err == nil {
		parcel := views[0]
		if len(views) > 1 {
			parcel = j.alloc(driver.Int32, bytes/4, 1)
			for i, v := range views {
				place := &view{driver.Dense(parcel.Buf, v.Type, v.Cols, v.Rows).T()}
				place.Offset = starts[i] / v.Type.Size()
				j.assign(place, v)
			}
		}
		j.call.Read(j.ctx, parcel.T(), data)
		j.check()
		j.pace.queued = 0
	}
	if j.err != nil {
		clear(data)
	}

	values := make([][]complex128, len(views))
	for i, v := range views {
		values[i] = make([]complex128, v.Rows*v.Cols)
		for k := range values[i] {
			values[i][k] = core.Decode(v.Type, data[starts[i]+k*v.Type.Size():])
		}
		if i >= asked && j.err == nil && !moderate(v.Type, realParts(values[i])) {
			j.err = errHasty
		}
	}
	return values[:asked]
}

func (j *job) read(a *view) []complex128 { return j.readAll(a)[0] }

func (j *job) readReal(a *view) []float64 { return realParts(j.read(a)) }

func realParts(values []complex128) []float64 {
	parts := make([]float64, len(values))
	for i, v := range values {
		parts[i] = real(v)
	}
	return parts
}
