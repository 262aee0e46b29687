// The accumulator of Sum and Product. reduce.inc.wgsl has the kernel, and says how it divides the work.

struct State { total: T }

$if multiplies
fn start() -> State { return State(T_one()); }
fn combine(a: State, b: State) -> State { return State(T_mul(a.total, b.total)); }
$else
fn start() -> State { return State(); }
fn combine(a: State, b: State) -> State { return State(T_add(a.total, b.total)); }
$end

fn lift(v: T, index: u32) -> State { return State(v); }
fn finish(s: State) -> T { return s.total; }

$include "reduce.inc.wgsl"
