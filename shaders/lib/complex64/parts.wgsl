// complex64 is a vec2f.

fn T_bits(z: T) -> vec2u { return bitcast<vec2u>(z); }
fn T_from_bits(bits: vec2u) -> T { return bitcast<T>(bits); }
