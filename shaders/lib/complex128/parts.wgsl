// complex128 is two float64 values side by side.

fn T_bits(z: T) -> vec4u { return vec4u(R_bits(T_re(z)), R_bits(T_im(z))); }
fn T_from_bits(bits: vec4u) -> T { return T_make(R_from_bits(bits.xy), R_from_bits(bits.zw)); }
