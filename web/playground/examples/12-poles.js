// Feedback poles: Eigenvalues, as a gain rises
// The plant 1 / (s·(s + 4)·(s² + 4s + 20)), as x′ = a·x + b·u and y = c·x.
const a = tm.matrix([
  [0, 1, 0, 0],
  [0, 0, 1, 0],
  [0, 0, 0, 1],
  [0, -80, -36, -8],
]);
const b = tm.matrix([0, 0, 0, 1]);
const c = tm.matrix([[1, 0, 0, 0]]);

// With u = −gain·y, the poles are the eigenvalues of a − gain·b·c.
async function polesAt(gain) {
  const values = await tm.scope(() =>
    tm.linalg.eigValues(a.sub(gain.mulElem(b.matMul(c)))));
  const poles = [...(await values.values())];
  values.dispose(); // what a promise gives belongs to no scope
  return poles;
}
const series = (name, as, poles) =>
  ({ name, as, x: poles.map((s) => s.re), y: poles.map((s) => s.im) });

// A batch of gains gives four poles for each, in no fixed order.
// Each path goes on to the nearest pole that no other has taken.
const all = await polesAt(tm.linspace(0, 500, 126).batched(126));
const paths = all.splice(0, 4).map((s) => [s]);
while (all.length > 0) {
  const next = all.splice(0, 4);
  for (const path of paths) {
    const { re, im } = path.at(-1);
    const distance = (s) => Math.hypot(s.re - re, s.im - im);
    path.push(next.sort((s, t) => distance(t) - distance(s)).pop());
  }
}

await slider("Gain", { min: 0, max: 500, step: 2, value: 150 }, async (k) => {
  const poles = await tm.scope(() => polesAt(tm.full(1, 1, k)));
  plot([
    ...paths.map((path, p) => series(`path ${p + 1}`, "line", path)),
    { name: "edge of stability", x: [0, 0], y: [-4.5, 4.5] },
    series("poles", "points", poles),
  ], { title: "Poles", xLabel: "real part", yLabel: "imaginary part" });

  // By Routh's criterion, a pair crosses the edge at a gain of 260, at ±√10·i.
  const [{ re, im }] = poles.sort((s, t) => t.re - s.re);
  await show({
    "the loop": re > 1e-4 ? "blows up" : re < -1e-4 ? "settles" : "is on edge",
    "growth rate": re,
    frequency: Math.abs(im),
  }, { title: "The rightmost pole" });
});
