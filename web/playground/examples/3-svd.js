// Image compression: The SVD, with a rank slider
// Drop a picture on the page and run again to use your own.
const onGPU = /discrete|integrated/.test(tm.device.kind);
const size = onGPU ? 384 : tm.device.kind === "CPU" ? 240 : 72;
const file = files.findLast((f) => f.type.startsWith("image/"));
// A batch of three matrices: red, green and blue.
const image = file
  ? await load(file, { channels: "rgb", maxSide: size })
  : landscape(size / 1.5, size);
const { rows, cols } = image;
show(image, { title: "Picture", as: "image" }); // replaced below

const { u, s, v } = await tm.linalg.svd(image);
const norm = (m) => m.stacked().norm().item();
const whole = await norm(image);

await slider("Rank", { min: 1, max: s.rows, value: 12 }, (k) =>
  tm.scope(() => {
    const left = u.colRange(0, k).mulElem(s.rowRange(0, k).t());
    const approximation = left.matMul(v.colRange(0, k).t());
    show(approximation.clip(0, 1), { title: "Picture", as: "image" });
    // The singular values left out give the error exactly.
    const leftOut = s.rowRange(k, s.rows).copy();
    return report(k, norm(approximation.sub(image)), norm(leftOut));
  }),
);
show(image, { title: "Original", as: "image" });
plot(s.asRows().vectorNorm("perColumn"), {
  title: "Singular values", yLabel: "norm over the colours", logY: true,
});

async function report(k, error, predicted) {
  await show({
    "% of the numbers": (100 * k * (rows + cols)) / (rows * cols),
    "relative error": (await error) / whole,
    "in theory": (await predicted) / whole,
  }, { title: "Size and error" });
}

function landscape(height, width) {
  const colourAt = (x, y) => {
    const ridge = (level, f) =>
      level + 0.07 * Math.sin(f * x + f) + 0.02 * Math.sin(3.7 * f * x);
    const furrow = 0.06 * Math.sin(60 * (x + y));
    if (y > ridge(0.85, 3)) return [0.04, 0.16, 0.14];
    if (y > ridge(0.7, 5)) return [0.2 + furrow, 0.42 + furrow, 0.22];
    if (y > ridge(0.55, 8)) return [0.4, 0.33, 0.55];
    if (Math.hypot(x - 1.05, y - 0.27) < 0.14) return [1, 0.92, 0.55];
    return [0.3 + 1.1 * y, 0.5 + 0.3 * y, 0.9 - 0.7 * y];
  };
  return tm.generate(3 * height, width, (i, j) =>
    colourAt(j / height, (i % height) / height)[Math.floor(i / height)],
  ).batched(3);
}
