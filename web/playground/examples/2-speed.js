// GPU against CPU: Speed as the matrices grow
const series = [];
const results = {};

for (const name of ["cpu", "webgpu"]) {
  try {
    const isOpen = name === tm.device.backend;
    await measure(name, isOpen ? tm : await open({ device: name }));
  } catch (error) {
    if (error.code !== "unavailable") throw error;
    console.log(error.message);
  }
}
show(results, { title: "At best" });

async function measure(name, device) {
  const speeds = { name, x: [], y: [] };
  series.push(speeds);
  let ms = 0;
  // Go on until the next size would be slow here.
  for (let n = 32; n <= 4096 && (n <= 128 || ms < 40); n *= 2) {
    ms = await timeProduct(device, n);
    speeds.x.push(n);
    speeds.y.push((2 * n ** 3) / ms / 1e6);
    plot(series, {
      title: "Products of n×n matrices",
      xLabel: "n", yLabel: "GFLOP/s", logX: true, logY: true,
    });
  }
  const best = Math.max(...speeds.y);
  results[`${name}, GFLOP/s`] = Number(best.toPrecision(3));
}

async function timeProduct(device, n) {
  const a = device.randomUniform(n, n, 1);
  const c = a.matMul(a);
  const [row, col, corner] =
    await Promise.all([a.row(n - 1).data(), a.col(0).data(), c.at(n - 1, 0)]);
  const expected = row.reduce((sum, x, k) => sum + x * col[k], 0);
  const error = Math.abs(corner / expected - 1);
  if (!(error < n * 2 ** -23)) throw new Error("the product is wrong");

  for (let count = 1; ; count *= 2) {
    const ms = await timeWarm(device, () => {
      for (let i = 0; i < count; i++) c.gemm(1, a, a, 0);
      return c.wait();
    });
    if (ms > 50) return ms / count;
  }
}

// A general kernel stands in while a faster one compiles,
// so only a time with no compiling in it counts.
async function timeWarm(device, work) {
  for (;;) {
    while (device.profile().compiling > 0) {
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    const { compilations } = device.profile();
    const start = performance.now();
    await work();
    const ms = performance.now() - start;
    if (device.profile().compilations === compilations) return ms;
  }
}
