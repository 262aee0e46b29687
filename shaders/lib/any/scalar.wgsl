// What every type has, in the form that is right for real ones.

struct T_four { x: T, y: T, z: T, w: T }

fn T_one() -> T { return T_from(1.0); }
fn T_re(x: T) -> T { return x; }
fn T_im(x: T) -> T { return T(); }
fn T_conj(x: T) -> T { return x; }
fn T_from_real(x: T) -> T { return x; }
fn T_scale(x: T, r: T) -> T { return T_mul(x, r); }
fn T_abs1(x: T) -> T { return T_abs(x); }
fn T_abs2(x: T) -> T { return T_mul(x, x); }
fn T_ne(a: T, b: T) -> bool { return !T_eq(a, b); }
fn T_fma(a: T, b: T, c: T) -> T { return T_add(T_mul(a, b), c); }

// Arithmetic in integers needs no fence: see hardware/.
fn T_fence(x: T) -> T { return x; }

// i(i + 1) / 2, without overflow on the way.
fn triangle_number(i: u32) -> u32 { return ((i + 1u) >> 1u) * (i | 1u); }
