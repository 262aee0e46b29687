// Point cloud normals: A batch of eigenproblems
const onGPU = /discrete|integrated/.test(tm.device.kind);
const software = tm.device.kind === "software GPU";
const n = onGPU ? 320 : software ? 96 : 160;
const count = n * n;

// A depth camera's noisy n×n points, of a flower in relief.
function height(x, y) {
  const [r, angle] = [Math.hypot(x, y), Math.atan2(y, x)];
  const edge = 0.36 + 0.07 * Math.cos(7 * angle);
  const petals = 0.02 * Math.tanh((edge - r) / 0.03);
  const heart = 0.06 * Math.exp(-((r / 0.11) ** 4));
  return petals + heart;
}
const place = (p) => [(p % n) / n - 0.5, Math.floor(p / n) / n - 0.5];
const exact = tm.generate(count, 3, (p, axis) =>
  axis < 2 ? place(p)[axis] : height(...place(p)));
const points = exact.add(tm.randomNormal(count, 3, 1).scale(0.1 / n));

// A batch: each point's member has the 25 points around it.
const first = (i) => Math.min(Math.max(i - 2, 0), n - 5);
const indices = tm.generate(count, 25, (p, k) => {
  const row = first(Math.floor(p / n)) + Math.floor(k / 5);
  return row * n + first(p % n) + (k % 5);
}, { type: "int32" }).reshape(-1, 1);
const neighbours = points.gatherRows(indices).batched(count);

// They spread least along the normal: the first eigenvector.
const centred = neighbours.center("perColumn");
const covariances = centred.t().matMul(centred).scale(1 / 25);
const { vectors } = await tm.linalg.eigh(covariances);
const axes = vectors.col(0).asRows();
const normals = axes.mulElem(axes.col(2).sign()); // facing us

const turn = { min: 0, max: 360, value: 225 };
await slider("Direction of the light", turn, (degrees) => tm.scope(() => {
  const angle = (degrees * Math.PI) / 180;
  const [x, y] = [0.8 * Math.cos(angle), 0.8 * Math.sin(angle)];
  const shade = normals.matMul(tm.matrix([x, y, 0.6])).relu();
  const title = "The cloud, lit by its normals";
  return show(shade.reshape(n, n), { title, as: "image" });
}));

// The surface's own normals, from its slopes.
const truth = tm.generate(count, 3, (p, axis) => {
  if (axis === 2) return 1;
  const [[x, y], step] = [place(p), 1e-6];
  const next = axis === 0 ? height(x + step, y) : height(x, y + step);
  return (height(x, y) - next) / step;
});
const cosines = normals.mulElem(truth).sum("perRow")
  .divElem(truth.vectorNorm("perRow"));
const errors = cosines.clip(-1, 1).acos().scale(180 / Math.PI);
show({
  points: count,
  "mean error, degrees": await errors.mean().item(),
  "largest error, degrees": await errors.max().item(),
}, { title: "Against the true normals" });
