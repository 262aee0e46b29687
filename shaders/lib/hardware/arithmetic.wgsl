// The real types that the device computes by itself.

fn T_add(a: T, b: T) -> T { return a + b; }
fn T_sub(a: T, b: T) -> T { return a - b; }
fn T_mul(a: T, b: T) -> T { return a * b; }
fn T_div(a: T, b: T) -> T { return a / b; }
fn T_fma(a: T, b: T, c: T) -> T { return fma(a, b, c); }
fn T_sqrt(x: T) -> T { return sqrt(x); }

// x, as a value of unknown origin. A compiler may regroup, distribute or fuse any
// arithmetic, but not across this: it cannot know that the bit joined to x is 0, as
// no grid is 2³¹ workgroups wide.
fn T_fence(x: T) -> T { return T_from_words(T_words(x) | vec2u(0u, p.grid_width >> 31u)); }

// a < b at the least cost, where neither is NaN and the order of −0 and 0 does not matter.
fn T_lt_numbers(a: T, b: T) -> bool { return a < b; }

fn T_from(x: f32) -> T { return T(x); }
fn T_from_i32(x: i32) -> T { return T(x); }
fn T_to_f32(x: T) -> f32 { return f32(x); }
fn T_to_f64(x: T) -> f64 { return f64_from(x); }
fn T_to_i32(x: T) -> i32 { return select(i32(x), 0, T_is_nan(x)); }

// The next two serve the types that float64/ leaves open.
fn T_bits(x: T) -> vec2u { return bitcast<vec2u>(x); }
fn T_from_bits(bits: vec2u) -> T { return bitcast<T>(bits); }
