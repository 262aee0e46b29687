// True float64: Where float32 fails
// How far does a loaded beam sag? Both types store the matrix
// exactly, but its condition number grows as n⁴.
// WebGPU has no float64: there, tilemat computes it in integers.
const onGPU = /discrete|integrated/.test(tm.device.kind);
const n = onGPU ? 1024 : 256;
const stiffness = (i, j) =>
  i === j && (i === 0 || i === n - 1) ? 5 : ([6, -4, 1][Math.abs(i - j)] ?? 0);
const exact = Array.from({ length: n }, (_, i) => {
  const span = (i + 1) * (n - i);
  return (-span * ((n + 1) ** 2 + 1 + span)) / 24;
});
const sag = -Math.min(...exact);

const curves = [];
for (const type of ["float32", "float64"]) {
  const a = tm.generate(n, n, stiffness, { type });
  const weight = tm.generate(n, 1, () => -1, { type });
  const x = await tm.linalg.solve(a, weight);
  const values = await x.data();
  const error = Math.max(...exact.map((e, i) => Math.abs(values[i] - e)));
  const facts = { "relative error": error / sag, warning: x.warning?.code ?? "none" };
  show(facts, { title: type });
  curves.push({ name: type, y: values.map((v) => v / sag) });

  // That solve also compiled its kernels, so time a second.
  const start = performance.now();
  await (await tm.linalg.solve(a, weight)).data();
  const ms = Number((performance.now() - start).toPrecision(3));
  show({ ...facts, ms }, { title: type });
}

const marks = exact.map((_, i) => i).filter((i) => i % (n / 16) === n / 32);
const y = marks.map((i) => exact[i] / sag);
plot([...curves, { name: "exact", x: marks, y, as: "points" }], { title: "The beam" });
