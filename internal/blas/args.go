package blas

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// The slots of Args.Ints. The options come first, in the order of their values.
const (
	LayoutArg = iota
	TransArg
	UploArg
	DiagArg
	SideArg
	KL    // the diagonals below the main one
	KU    // those above it
	K     // those on the stored side
	Batch // the count of products
	StrideA
	StrideB
	StrideC
	Flag // of a modified rotation
	intSlots
)

// The slots of Args.Scalars and Args.ScalarLists.
const (
	Alpha  = 0
	Beta   = 1
	Cosine = 0
	Sine   = 1
)

// The slots of Args.Views and Args.Offsets. C holds the target or the result.
const (
	A = iota
	B
	C
)

// Ints holds a call's options and integers by slot.
type Ints [intSlots]int

// Scalars holds a call's scalars by slot.
type Scalars [4]complex128

// Args holds the arguments of one call of a routine, each in the slot that its
// Param names.
type Args struct {
	Ints        Ints
	Scalars     Scalars
	Views       [3]driver.Operand
	Offsets     [3][]int
	ScalarLists [2][]complex128
	Window      *Window

	routine *Routine
	// targetsOverlap is set when the two vectors of a swap or rotation do.
	targetsOverlap bool
}

// Run queues the routine as part of c, which keeps any error. The arguments must be
// valid, vectors must be columns, and no target may overlap another argument.
//
// Each routine allocates its scratch before it queues anything, so running out of
// memory leaves the target as it was.
func (r *Routine) Run(c *core.Call, args *Args) {
	if !c.OK() {
		return
	}
	args.routine = r
	for slot := r.scalars; slot <= Beta; slot++ {
		args.Scalars[slot] = 1 // what a routine without α or β amounts to
	}
	r.run(c, args)
}

// scratchLike returns scratch of o's shape and type that runs the same way in
// memory, so that a copy between the two transposes nothing.
func scratchLike(c *core.Call, o driver.Operand) driver.Operand {
	if abs(o.RowStride) < abs(o.ColStride) {
		return c.Scratch(o.Type, o.Cols, o.Rows).T()
	}
	return c.Scratch(o.Type, o.Rows, o.Cols)
}

// clone returns a copy of o in scratchLike.
func clone(c *core.Call, o driver.Operand) driver.Operand {
	dst := scratchLike(c, o)
	c.Run(driver.Copy(dst, o))
	return dst
}

func abs(x int) int { return max(x, -x) }

func isEmpty(o driver.Operand) bool { return o.Rows == 0 || o.Cols == 0 }
