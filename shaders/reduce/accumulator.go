package reduce

import (
	"embed"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

//go:embed *.wgsl
var files embed.FS

var (
	sumSource     = kernel.NewSource(files, "sum")
	normSource    = kernel.NewSource(files, "norm")
	extremeSource = kernel.NewSource(files, "extreme")
)

// accumulator describes what a reduction keeps of the values seen so far: the
// State that its source defines.
type accumulator struct {
	source *kernel.Source
	// elem is the type of the values. What a pass leaves for the next has so many fields of type field.
	elem, field driver.DType
	fields      int
	// resumable is set if reducing the results of parts gives the result of the whole.
	// A pass then stores results and not states, so one kernel serves, last or not.
	resumable bool
	// exact is set if the order of the values makes no difference.
	exact bool
}

func accumulatorFor(kind driver.Reduction, t driver.DType) accumulator {
	switch {
	case kind == driver.Sum || kind == driver.Product:
		return accumulator{source: sumSource, elem: t, field: t, fields: 1, resumable: true}
	case kind == driver.Norm:
		return accumulator{source: normSource, elem: t, field: t.Real(), fields: 3}
	case wantsIndex(kind):
		return accumulator{source: extremeSource, elem: t, field: driver.Int32, fields: 3, exact: true}
	}
	return accumulator{source: extremeSource, elem: t, field: t, fields: 1, resumable: true, exact: true}
}

func wantsIndex(kind driver.Reduction) bool { return kind == driver.ArgMin || kind == driver.ArgMax }

// declare gives k all that the accumulator's source refers to.
func (a *accumulator) declare(k *kernel.Kernel, op *driver.Reduce) {
	k.Int("FIELDS", a.fields)
	k.Bool("resumable", a.resumable)
	switch op.Kind {
	case driver.Sum, driver.Product:
		k.Bool("multiplies", op.Kind == driver.Product)
	case driver.Norm:
		// Within 2^±bound, 2³¹ squares neither overflow nor underflow; values
		// beyond get there when scaled by 2^∓shift.
		bound, shift, scale := 44, 88, 0x1p88
		if a.field == driver.Float64 {
			bound, shift, scale = 400, 600, 0x1p600
		}
		// A compiler that regroups could square before it scales. None does so in float64,
		// which only OpenCL has in hardware, and there a fence costs a fifth of the speed.
		k.Bool("may_regroup", a.field != driver.Float64)
		k.Param("bound", bound)
		k.Param("shift", shift)
		k.Scalar("up", a.field, complex(scale, 0))
		k.Scalar("down", a.field, complex(1/scale, 0))
	default:
		k.Bool("wants_index", wantsIndex(op.Kind))
		k.Param("flip", allBitsIf(op.Kind == driver.Min || op.Kind == driver.ArgMin))
		k.Param("nan_key", allBitsIf(!op.SkipNaN))
		k.BoolParam("merge_zeros", wantsIndex(op.Kind))
	}
}

// allBitsIf returns a word of ones if condition holds, and else of zeros.
func allBitsIf(condition bool) int {
	if condition {
		return -1
	}
	return 0
}
