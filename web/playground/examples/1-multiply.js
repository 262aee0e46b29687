// Multiply: Checked and timed
const onGPU = /discrete|integrated/.test(tm.device.kind);
const n = onGPU ? 2048 : tm.device.kind === "CPU" ? 512 : 128;
const a = tm.randomUniform(n, n, 1);
const b = tm.randomUniform(n, n, 2);
const c = a.matMul(b); // queued: only reads wait
show(c.block(0, 0, 24, 48), { title: "A corner of a·b" });

// Check an element of every row in JavaScript.
const [x, y, z] = await Promise.all([a, b, c].map((m) => m.data()));
let error = 0;
for (let i = 0; i < n; i++) {
  const j = (37 * i) % n;
  let sum = 0;
  for (let k = 0; k < n; k++) sum += x[i * n + k] * y[k * n + j];
  error = Math.max(error, Math.abs(z[i * n + j] / sum - 1));
}
const title = `${n}×${n} on ${tm.device.name}`;
const verdict = {
  "relative error": error,
  check: error < n * 2 ** -23 ? "correct" : "WRONG",
};
show(verdict, { title });

// Time ever longer batches, to the end of the work.
let count = 1, ms = 0;
while (ms < 150) {
  count *= 2;
  ms = await timeWarm(() => {
    for (let i = 0; i < count; i++) c.gemm(1, a, b, 0);
    return c.wait();
  });
}
const rounded = (measured) => Number(measured.toPrecision(3));
show({
  "GFLOP/s": rounded((2 * n ** 3 * count) / ms / 1e6),
  "ms a product": rounded(ms / count),
  ...verdict,
}, { title });

// A general kernel stands in while a faster one compiles,
// so only a time with no compiling in it counts.
async function timeWarm(work) {
  for (;;) {
    while (tm.profile().compiling > 0) {
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    const { compilations } = tm.profile();
    const start = performance.now();
    await work();
    const ms = performance.now() - start;
    if (tm.profile().compilations === compilations) return ms;
  }
}
