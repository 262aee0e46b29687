package linalg

import (
	"math"
	"math/bits"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// compileAhead has a GPU start on the kernels of all the stages of an algorithm, by a
// dry run in which reads are made up. Real data may lead down another path, whose
// kernels are then compiled as they are met.
func (j *job) compileAhead(work float64, algorithm func() []*view) {
	if j.OnCPU() {
		return
	}
	// The work tells apart what the inputs do not, such as an SVD with and without vectors.
	class := j.class<<8 + uint64(math.Ilogb(work+1))
	if j.smallDeclined {
		class += 1 << 7
	}
	before := *j
	j.Call.DryRun(class, func() { _, _ = j.runAlgorithm(algorithm) }) // The real run will meet any error.
	*j = before
}

// addToClass makes an input's type, and its sides to a factor of 2, part of the job's class.
func (j *job) addToClass(a *view) {
	j.class = j.class<<13 + uint64(a.Type)<<10 + uint64(bits.Len(uint(a.Rows))<<5+bits.Len(uint(a.Cols)))
}

// pretendRead fills the data of a read as an easy matrix would: magnitudes and pivots
// are 1, and indices and asymmetries 0. Each view's elements begin at its start.
func (j *job) pretendRead(data []byte, starts []int, views []*view) {
	for i, v := range views {
		for at := 0; at < v.Rows*v.Cols && v.Type != driver.Int32 && v != j.asymmetry; at++ {
			core.Encode(v.Type, data[starts[i]+at*v.Type.Size():], 1)
		}
	}
}
