// Counter-based random numbers, as the Random and Shuffle opcodes define them.

fn threefry_round(x: vec2u, rotation: u32) -> vec2u {
  let sum = x.x + x.y;
  return vec2u(sum, ((x.y << rotation) | (x.y >> (32u - rotation))) ^ sum);
}

// Threefry-2x32 with 20 rounds (Salmon, Moraes, Dror and Shaw, 2011).
fn threefry(a: u32, b: u32, key: vec2u) -> vec2u {
  var schedule = vec3u(key, key.x ^ key.y ^ 0x1bd11bdau);
  var x = vec2u(a, b) + key;
  for (var step = 1u; step <= 5u; step++) {
    let r = select(vec4u(17u, 29u, 16u, 24u), vec4u(13u, 15u, 26u, 6u), (step & 1u) == 1u);
    x = threefry_round(threefry_round(threefry_round(threefry_round(x, r.x), r.y), r.z), r.w);
    schedule = schedule.yzx;
    x += vec2u(schedule.x, schedule.y + step);
  }
  return x;
}

fn shuffled(rounds: u32, start: u32, count: u32, key: vec2u) -> u32 {
  let n = max(count, 1u);
  var x = start;
  for (var r = 0u; r < rounds; r++) {
    let partner = (threefry(r, 0xffffffffu, key).x % n + n - x) % n;
    x = select(x, partner, (threefry(r, max(x, partner), key).x & 1u) == 1u);
  }
  return x;
}
