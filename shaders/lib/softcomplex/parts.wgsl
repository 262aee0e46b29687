// An emulated part takes two words of the vector.

fn T_re(z: T) -> R { return z.xy; }
fn T_im(z: T) -> R { return z.zw; }
