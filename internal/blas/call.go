package blas

import "github.com/tilemat/tilemat/internal/driver"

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

// Machine is where a call runs.
type Machine interface {
	Run(op driver.Op) error
	// Temp returns a row-major operand that lasts until the call ends. It holds
	// content, unless that is nil.
	Temp(t driver.DType, rows, cols int, content []byte) (driver.Operand, error)
}

// Args holds the arguments of one call of a routine.
type Args struct {
	Ints        Ints
	Scalars     Scalars
	Views       [3]driver.Operand
	Offsets     [3][]int
	ScalarLists [2][]complex128
	Window      *Window

	routine *Routine
	machine Machine
	// targetsOverlap is set when the two vectors of a swap or rotation do.
	targetsOverlap bool
	// err is the first failure. Once it is set, nothing more is queued; and as each
	// routine takes its temporaries first, lack of memory leaves the target whole.
	err error
}

// Run queues the routine on m. The arguments must be valid, vectors must be
// columns, and no target may overlap another argument.
func (r *Routine) Run(m Machine, c *Args) error {
	c.routine, c.machine = r, m
	for slot := r.scalars; slot <= Beta; slot++ {
		c.Scalars[slot] = 1 // what a routine without α or β amounts to
	}
	r.run(c)
	return c.err
}

func (c *Args) run(op driver.Op) {
	if c.err == nil {
		c.err = c.machine.Run(op)
	}
}

func (c *Args) temp(t driver.DType, rows, cols int) driver.Operand {
	return c.tempHolding(t, rows, cols, nil)
}

func (c *Args) tempHolding(t driver.DType, rows, cols int, content []byte) (o driver.Operand) {
	if c.err == nil {
		o, c.err = c.machine.Temp(t, rows, cols, content)
	}
	return driver.Dense(o.Buf, t, rows, cols)
}

// tempLike returns a temporary of o's shape and type that runs the same way in
// memory, so that a copy between the two transposes nothing.
func (c *Args) tempLike(o driver.Operand) driver.Operand {
	if abs(o.RowStride) < abs(o.ColStride) {
		return c.temp(o.Type, o.Cols, o.Rows).T()
	}
	return c.temp(o.Type, o.Rows, o.Cols)
}

func (c *Args) clone(o driver.Operand) driver.Operand {
	t := c.tempLike(o)
	c.run(driver.Copy(t, o))
	return t
}

func abs(x int) int { return max(x, -x) }

func isEmpty(o driver.Operand) bool { return o.Rows == 0 || o.Cols == 0 }
