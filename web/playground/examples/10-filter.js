// Spectral image filter: The Fourier transform, with a cutoff slider
// Drop a picture on the page and run again to use your own.
const size = tm.device.kind === "software GPU" ? 120 : 600;
const file = files.findLast((f) => f.type.startsWith("image/"));
const full = file ? await load(file) : target(size / 1.5, size);
const skip = Math.ceil(Math.max(full.rows, full.cols) / size);
const image = full.step(skip, skip);
const [rows, cols] = image.shape;
show(image, { title: "Picture", as: "image" }); // replaced below

const spectrum = tm.fft.fft2(image);
// The squared frequency of each element, in cycles per pixel.
const squares = (n) => tm.fft.frequencies(n).link().powScalar(2);
const squared = squares(rows).add(squares(cols).t());
const magnitudes = spectrum.link().abs().real().copy();
const [imageNorm, spectrumNorm] = [image.norm().item(), magnitudes.norm().item()];

await slider("Cutoff", { min: 0.01, max: 0.5, step: 0.01, value: 0.08 }, (cutoff) =>
  tm.scope(() => {
    // A Gaussian fades the high frequencies out. A sharp edge would ring.
    const gain = squared.scale(-1 / cutoff ** 2).exp().copy();
    const filtered = spectrum.mulElem(gain.link().convert("complex64"));
    const smooth = tm.fft.ifft2(filtered).real();
    const [kept, detail] = [magnitudes.mulElem(gain), image.sub(smooth)];
    show(smooth, { title: "Picture", as: "image" });
    show(detail, { title: "What is taken out", as: "heatmap" });
    show(tm.fft.shift(kept.log1p()), { title: "Spectrum", as: "heatmap" });
    return report(detail.norm().item(), magnitudes.sub(kept).norm().item());
  }),
);

async function report(lost, cut) {
  const percent = async (part, whole) => 100 * ((await part) / (await whole)) ** 2;
  await show({
    "% lost from the picture": await percent(lost, imageNorm),
    // Parseval's theorem makes the two equal.
    "% cut from the spectrum": await percent(cut, spectrumNorm),
  }, { title: "Energy" });
}

// Rings that get finer outwards, beside a chequerboard.
function target(height, width) {
  return tm.generate(height, width, (i, j) => {
    const [x, y] = [j / height, i / height];
    const radius = Math.hypot(x - 0.5, y - 0.5);
    if (radius < 0.45) return 0.5 + 0.5 * Math.cos(height * radius ** 2);
    return x > 1.1 ? (Math.floor(10 * x) + Math.floor(10 * y)) % 2 : 0.5;
  });
}
