// Least squares: A curve through noise
const n = 200;
const x = tm.generate(n, 1, (i) => (2 * i) / (n - 1) - 1);
const powers = tm.generate(n, 10, (i, j) => ((2 * i) / (n - 1) - 1) ** j);

// The truth is 1 − 2x + 0.5x² + 3x³, under noise of size 0.1.
const truth = tm.matrix([1, -2, 0.5, 3]);
const y = tm.randomNormal(n, 1, 7);
y.gemm(1, powers.colRange(0, 4), truth, 0.1);
const measured = { name: "measured", x, y, as: "points" };
const labels = { title: "Fit", xLabel: "x", yLabel: "y" };
plot(measured, labels);

await slider("Degree", { min: 0, max: 9, value: 3 }, async (degree) => {
  const a = powers.colRange(0, degree + 1);
  const coefficients = await tm.linalg.lstsq(a, y);
  const fit = a.matMul(coefficients);
  const misses = fit.sub(y);

  plot([measured, { name: "fitted", x, y: fit }], labels);
  show(coefficients.t(), {
    title: "Coefficients",
    header: Array.from({ length: degree + 1 }, (_, j) => `x^${j}`),
  });
  const residual = Math.hypot(...(await misses.data()));
  await show({
    "root mean square residual": residual / Math.sqrt(n),
    rank: coefficients.rank,
  }, { title: "Quality" });
});
