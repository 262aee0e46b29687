// Values are sorted as keys: 64-bit unsigned integers, low word first, that rise as
// the values do. A type of 32 bits leaves the low word 0, and compilers drop it.

$if T.type == "i32"
fn key_of(v: T, descending: u32) -> vec2u { return T_key(v) ^ vec2u(0u, 0u - descending); }
fn value_of(key: vec2u, descending: u32) -> T { return T_from_key(key ^ vec2u(0u, 0u - descending)); }
fn class_key(v: T, descending: u32) -> vec2u { return key_of(v, descending); }
fn keys_in_order(a: vec2u, b: vec2u) -> bool { return a.y <= b.y; }
$else
// Counting from −Inf makes the negative NaNs wrap around, to join the others at the top.
fn key_of(v: T, descending: u32) -> vec2u { return u64_sub(T_key(T_flip(v, descending << 31u)), T_key(T_neg(T_inf()))); }
fn value_of(key: vec2u, descending: u32) -> T { return T_flip(T_from_key(u64_add(key, T_key(T_neg(T_inf())))), descending << 31u); }

// The same key for all values that count as equal: both zeros, and every NaN.
fn class_key(v: T, descending: u32) -> vec2u {
  return select(select(key_of(v, descending), key_of(T(), 0u), T_is_zero(v)), key_of(T_nan(), 0u), T_is_nan(v));
}

// Whether the value of a is at most that of b, for any results of key_of.
fn keys_in_order(a: vec2u, b: vec2u) -> bool {
  let zeros = all(a == key_of(T(), 0u)) & all(b == key_of(T(), 1u));
  return !u64_lt(b, a) | u64_lt(key_of(T_inf(), 0u), b) | zeros;
}
$end
