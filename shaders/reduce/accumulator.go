package reduce

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// accumulator is what a reduction keeps of the values seen so far: a State with
// fields f0, f1, ... of one type. Its text defines start(), lift(value, index),
// combine(a, b), and the function called finish.
type accumulator struct {
	name         string
	elem, field  driver.DType
	fields       int
	text, finish string
}

func accumulatorFor(kind driver.Reduction, t driver.DType) accumulator {
	switch kind {
	case driver.Sum:
		return accumulator{"sum", t, t, 1, sumText, "finish"}
	case driver.Norm:
		return accumulator{"norm", t, t.Real(), 3, normText, "finish"}
	case driver.Min, driver.Max:
		if t.Size() == 4 {
			return accumulator{"extreme", t, driver.Int32, 1, keyText + shortExtremeText, "finish"}
		}
		return accumulator{"extreme", t, driver.Int32, 3, keyText + extremeText, "finish_value"}
	}
	return accumulator{"arg_extreme", t, driver.Int32, 3, keyText + extremeText, "finish_index"}
}

// bind passes the parameters that the text reads.
func (a *accumulator) bind(k *kernel.Kernel, op *driver.Reduce) {
	switch op.Kind {
	case driver.Sum:
	case driver.Norm:
		// Within 2^±bound, 2³¹ squares neither overflow nor underflow; values
		// beyond get there when scaled by 2^∓shift.
		bound, shift, scale := 44, 88, 0x1p88
		if a.field == driver.Float64 {
			bound, shift, scale = 400, 600, 0x1p600
		}
		k.Param("bound", bound)
		k.Param("shift", shift)
		k.Scalar("up", a.field, complex(scale, 0))
		k.Scalar("down", a.field, complex(1/scale, 0))
	default:
		k.Param("flip", -kernel.Bit(op.Kind == driver.Min || op.Kind == driver.ArgMin))
		k.Param("nan_key", -kernel.Bit(!op.SkipNaN))
		k.Param("merge_zeros", kernel.Bit(op.Kind == driver.ArgMin || op.Kind == driver.ArgMax))
	}
}

const sumText = `fn start() -> State { return State(); }
fn lift(v: T, index: u32) -> State { return State(v); }
fn combine(a: State, b: State) -> State { return State(T_add(a.f0, b.f0)); }
fn finish(s: State) -> T { return s.f0; }
`

// Blue's algorithm: small, middling and large values each have a sum of squares
// at a scale of their own. NaN and Inf count as large.
const normText = `fn start() -> State { return State(); }

fn lift(v: T, index: u32) -> State {
  let small = T_exponent(v) < -i32(p.bound);
  let large = T_exponent(v) >= i32(p.bound);
  let square = T_abs2(T_fence(T_scale(v, select(select(R_one(), up_value(), small), down_value(), large))));
  return State(select(R(), square, small), select(square, R(), small || large), select(R(), square, large));
}

fn combine(a: State, b: State) -> State { return State(R_add(a.f0, b.f0), R_add(a.f1, b.f1), R_add(a.f2, b.f2)); }

fn finish(s: State) -> R {
  var leading = s.f0;
  var next = R();
  var shift = -i32(p.shift);
  if (!R_is_zero(s.f2)) {
    leading = s.f2;
    next = s.f1;
    shift = i32(p.shift);
  } else if (!R_is_zero(s.f1)) {
    leading = s.f1;
    next = s.f0;
    shift = 0;
  }
  return R_ldexp(R_sqrt(R_add(leading, R_ldexp(next, -2 * i32(p.shift)))), shift);
}
`

// The greatest key wins, and of equal keys the least index. A minimum flips the
// keys; NaN gets the greatest, or the least if it is to be skipped, and both of
// those turn back into NaN.
const keyText = `fn key_of(v: T) -> vec2u { return select(T_key(v) ^ vec2u(p.flip), vec2u(p.nan_key), T_is_nan(v)); }
fn value_of(key: vec2u) -> T { return T_from_key(key ^ vec2u(p.flip)); }
`

// A key of one word without an index is cheap enough to keep up with memory.
const shortExtremeText = `fn start() -> State { return State(); }
fn lift(v: T, index: u32) -> State { return State(i32(key_of(v).y)); }
fn combine(a: State, b: State) -> State { return State(i32(max(u32(a.f0), u32(b.f0)))); }
fn finish(s: State) -> T { return value_of(vec2u(0u, u32(s.f0))); }
`

const extremeText = `fn start() -> State { return State(0, 0, -1); }

fn lift(v: T, index: u32) -> State {
  let key = key_of(select(v, T(), p.merge_zeros != 0u && T_is_zero(v)));
  return State(i32(key.x), i32(key.y), i32(index));
}

fn combine(a: State, b: State) -> State {
  let tie = a.f0 == b.f0 && a.f1 == b.f1;
  let later = u64_lt(vec2u(u32(a.f0), u32(a.f1)), vec2u(u32(b.f0), u32(b.f1))) || (tie && u32(b.f2) < u32(a.f2));
  return State(select(a.f0, b.f0, later), select(a.f1, b.f1, later), select(a.f2, b.f2, later));
}

fn finish_value(s: State) -> T { return value_of(vec2u(u32(s.f0), u32(s.f1))); }
fn finish_index(s: State) -> i32 { return s.f2; }
`
