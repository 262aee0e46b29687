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

// checked returns x, a result, and has the next read check that it is finite.
func (j *job) checked(x *view) *view {
	if x.Rows > 0 && x.Cols > 0 {
		j.unchecked = append(j.unchecked, j.queueMaxima(x))
	}
	return x
}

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

// readAll waits once, and returns the elements of each view.
func (j *job) readAll(views ...*view) []elements {
	asked := len(views)
	views = append(views[:asked:asked], j.unchecked...)
	firstAssumed := len(views)
	views = append(views, j.assumed...)
	j.unchecked, j.assumed = nil, nil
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

	read := make([]elements, len(views))
	for i, v := range views {
		read[i] = elements{v.Type, data[starts[i]:][:v.Rows*v.Cols*v.Type.Size()]}
		switch {
		case i < asked || j.err != nil:
		case i < firstAssumed:
			j.overflowed = j.overflowed || !finite(largest(read[i].realParts()))
		case !moderate(v.Type, read[i].realParts()):
			j.err = errHasty
		}
	}
	return read[:asked]
}

func (j *job) read(a *view) []complex128 { return j.readAll(a)[0].values() }

func (j *job) readReal(a *view) []float64 { return j.readAll(a)[0].realParts() }

// elements are those of a view, by columns, as the device stores them.
type elements struct {
	t    driver.DType
	data []byte
}

func (e elements) values() []complex128 {
	size := e.t.Size()
	values := make([]complex128, len(e.data)/size)
	for i := range values {
		values[i] = core.Decode(e.t, e.data[i*size:])
	}
	return values
}

// realParts makes no call for each element, which in wasm would outlast the GPU's work.
func (e elements) realParts() []float64 {
	switch e.t.Real() {
	case driver.Float32:
		return firstParts[float32](e)
	case driver.Float64:
		return firstParts[float64](e)
	}
	return firstParts[int32](e)
}

func firstParts[T float32 | float64 | int32](e elements) []float64 {
	each := e.t.Size() / e.t.Real().Size()
	first := make([]float64, len(e.data)/e.t.Size())
	parts := make([]T, len(first)*each)
	copy(core.Bytes(parts), e.data)
	for i := range first {
		first[i] = float64(parts[i*each])
	}
	return first
}
