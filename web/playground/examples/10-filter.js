// Spectral image filter: The FFT, with a cutoff slider
// Drop a picture on the page and run again to use your own.
const size = tm.device.kind === "software GPU" ? 120 : 600;
const file = files.findLast((f) => f.type.startsWith("image/"));
const image = file ? await load(file, { maxSide: size }) : target(size / 1.5, size);
const [rows, cols] = image.shape;
show(image, { title: "Picture", as: "image" }); // replaced below

const spectrum = tm.fft.fft2(image);
// The squared frequency of each element, in cycles per pixel.
const squares = (n) => tm.fft.frequencies(n).link().powScalar(2);
const squared = squares(rows).add(squares(cols).t());
const magnitudes = spectrum.link().abs().real().copy();
const norm = (m) => m.norm().item();
const [imageNorm, spectrumNorm] = [image, magnitudes].map(norm);

const range = { min: 0.01, max: 0.5, step: 0.01, value: 0.08 };
await slider("Cutoff", range, (cutoff) =>
  tm.scope(() => {
    // A Gaussian fades out gently. A sharp edge would ring.
    const gain = squared.scale(-1 / cutoff ** 2).exp().copy();
    const factors = gain.link().convert("complex64");
    const smooth = tm.fft.ifft2(spectrum.mulElem(factors)).real();
    const detail = image.sub(smooth);
    const kept = magnitudes.mulElem(gain);
    const centred = tm.fft.shift(kept.log1p());
    show(smooth, { title: "Picture", as: "image" });
    show(detail, { title: "What is taken out", as: "heatmap" });
    show(centred, { title: "Spectrum", as: "heatmap" });
    return report(norm(detail), norm(magnitudes.sub(kept)));
  }),
);

async function report(lost, cut) {
  const percent = (part, whole) => 100 * (part / whole) ** 2;
  await show({
    "% lost from the picture": percent(await lost, await imageNorm),
    // Parseval's theorem makes the two equal.
    "% cut from the spectrum": percent(await cut, await spectrumNorm),
  }, { title: "Energy" });
}

// Rings that get finer outwards, beside a chequerboard.
function target(height, width) {
  return tm.generate(height, width, (i, j) => {
    const [x, y] = [j / height, i / height];
    const r = Math.hypot(x - 0.5, y - 0.5);
    if (r < 0.45) return 0.5 + 0.5 * Math.cos(height * r ** 2);
    if (x < 1.1) return 0.5;
    return (Math.floor(10 * x) + Math.floor(10 * y)) % 2;
  });
}
