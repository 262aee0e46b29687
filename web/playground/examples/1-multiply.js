// Multiply: Checked and timed
const onGPU = /discrete|integrated/.test(tm.device.kind);
const n = onGPU ? 2048 : tm.device.kind === "CPU" ? 512 : 128;
const a = tm.randomUniform(n, n, 1);
const b = tm.randomUniform(n, n, 2);
const c = a.matMul(b); // queued: only reads wait

// Check an element of every row in JavaScript.
const [x, y, z] = await Promise.all([a, b, c].map((m) => m.data()));
let error = 0;
for (let i = 0; i < n; i++) {
  const j = (37 * i) % n;
  let sum = 0;
  for (let k = 0; k < n; k++) sum += x[i * n + k] * y[k * n + j];
  error = Math.max(error, Math.abs(z[i * n + j] / sum - 1));
}

// Time ever longer batches, to the end of the work.
let count = 1, ms = 0;
while (ms < 150) {
  count *= 2;
  const start = performance.now();
  for (let i = 0; i < count; i++) c.gemm(1, a, b, 0);
  await c.wait();
  ms = performance.now() - start;
}

show({
  "GFLOP/s": (2 * n ** 3 * count) / ms / 1e6,
  "ms a product": ms / count,
  "relative error": error,
  check: error < n * 2 ** -23 ? "correct" : "WRONG",
}, { title: `${n}×${n} on ${tm.device.name}` });
show(c.block(0, 0, 24, 48), { title: "A corner of a·b" });
