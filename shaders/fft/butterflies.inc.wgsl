// Transforms of a few points, in the registers x0, x1 and so on. The first root of their
// order lies at unit in the table. A compiler is left no choice of which products to fuse
// or how to group a sum, so that the general and specialized kernels give the same bits.

fn times_minus_i(z: T) -> T { return T(z.y, -z.x); }
fn product(a: T, b: T) -> T { return T(R_fma(a.x, b.x, -(a.y * b.y)), R_fma(a.x, b.y, a.y * b.x)); }
fn add_scaled(sum: T, z: T, factor: R) -> T { return T(R_fma(z.x, factor, sum.x), R_fma(z.y, factor, sum.y)); }

// Defines name0, name1, ... as the transform of the n registers from x<first> on, step apart.
$macro power_of_two(name, n, first, step)
  $if n == 1
  let ${name}0 = x${first};
  $else
    $expand power_of_two("${name}e", n / 2, first, 2 * step)
    $expand power_of_two("${name}o", n / 2, first + step, 2 * step)
    $for k in 0..n / 2
      $let odd = "${name}o${k}"
  let ${name}t${k} = ${k == 0 ? odd : 4 * k == n ? "times_minus_i(${odd})" : "product(${odd}, roots_raw_load(${k * step}u * unit))"};
  let ${name}${k} = ${name}e${k} + ${name}t${k};
  let ${name}${k + n / 2} = ${name}e${k} - ${name}t${k};
    $end
  $end
$end

// Defines y0, y1, ... for an odd n. Outputs k and n − k share their products.
$macro odd_prime(n)
  $for r in 1..n / 2 + 1
  let w${r} = roots_raw_load(${r}u * unit);
  let w${n - r} = T(w${r}.x, -w${r}.y);
  let sum${r} = x${r} + x${n - r};
  let difference${r} = times_minus_i(x${r} - x${n - r});
  $end
  $for k in 0..n / 2 + 1
  var y${k} = x0;
    $if k > 0
  var y${n - k} = T();
    $end
    $for r in 1..n / 2 + 1
      $if k == 0
  y0 = T_fence(y0 + sum${r});
      $else
  y${k} = add_scaled(y${k}, sum${r}, w${r * k % n}.x);
  y${n - k} = add_scaled(y${n - k}, difference${r}, w${r * k % n}.y);
      $end
    $end
    $if k > 0
  let cosines${k} = y${k};
  y${k} = cosines${k} - y${n - k};
  y${n - k} += cosines${k};
    $end
  $end
$end

// Replaces the first n registers by their transform.
$macro butterfly(n)
  $if n % 2 == 0
    $expand power_of_two("y", n, 0, 1)
  $else
    $expand odd_prime(n)
  $end
  $for r in 0..n
  x${r} = y${r};
  $end
$end
